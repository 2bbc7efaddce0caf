"""Filling the templates, and making one file of them."""

import base64
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from rocequiv.equivalence.registry import TESTS
from rocequiv.equivalence.result import STATUSES
from rocequiv.figures.catalogue import FIGURES, caption
from rocequiv.files import write_text
from rocequiv.report import payload, wording
from rocequiv.report.cautions import cautions
from rocequiv.report.conclusions import conclusions, interchangeable
from rocequiv.report.methods import methods
from rocequiv.report.overview import Overview
from rocequiv.results import Results
from rocequiv.wording import counted, p_text, percent

_HERE = Path(__file__).parent
_STYLES = ("page.css", "explorer.css", "print.css")
_SCRIPTS = ("dom.js", "data.js", "table.js", "charts.js", "pair.js", "matrix.js", "top.js", "main.js")
MAX_FIGURE_BYTES = 1_500_000


def write_report(
    results: Results, path: str | Path, *, figures: Mapping[str, Path], about: Mapping[str, Any]
) -> None:
    """Write the report as one HTML file that needs no network. The same input gives the same bytes.

    Parameters
    ----------
    figures : SVG files by their figures' names, such as "roc"; other keys are ignored
    about : any of `inputs` (a list of `role`, `name` and `sha256`), `versions` (by name) and `is_example`
    """
    run = Overview(results)
    data = payload.payload(run)
    style = _assets(_STYLES) + _group_styles(data["groupColours"])
    script = f'(() => {{\n"use strict";\n{_assets(_SCRIPTS)}}})();\n'
    paragraph, references = methods(run, about.get("versions", {}).get("rocequiv"))
    page = _environment().get_template("report.html")
    text = page.render(
        run=run,
        about=about,
        conclusions=conclusions(run),
        cautions=cautions(run),
        interchangeable=interchangeable(run),
        measures=_measure_rows(run),
        groups=_groups(run),
        tests=_test_rows(run),
        combined=None if results.combined is None else results.combined.to_dict("records"),
        figures=[_figure(key, Path(figures[key])) for key in figures if key.partition("-")[0] in FIGURES],
        paragraph=paragraph,
        references=references,
        thinned=data["thinned"],
        limits={"detailed": payload.DETAILED, "every_test": payload.EVERY_TEST, "top": payload.TOP},
        policy=f"default-src 'none'; img-src data:; style-src {_digest(style)}; "
        f"script-src {_digest(script)}; base-uri 'none'; form-action 'none'",
        style=Markup(style),
        script=Markup(script),
        # Without "<" nothing in the data can end its element.
        data=Markup(json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")),
    )
    write_text(path, text)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(words=wording, counted=counted, p_text=p_text, percent=percent)
    environment.filters.update(name=wording.name, fixed="{:.3f}".format, whole="{:,}".format)
    return environment


def _assets(files: tuple[str, ...]) -> str:
    return "\n".join((_HERE / "assets" / file).read_text(encoding="utf-8") for file in files)


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _group_styles(colours: list[str]) -> str:
    return "".join(f".group-{i} {{ --group: {colour}; }}\n" for i, colour in enumerate(colours, start=1))


def _figure(key: str, file: Path) -> dict[str, Any]:
    fits = file.stat().st_size <= MAX_FIGURE_BYTES
    source = f"data:image/svg+xml;base64,{base64.b64encode(file.read_bytes()).decode()}" if fits else None
    return {"key": key, "caption": caption(key), "source": source}


def _measure_rows(run: Overview) -> list[dict[str, Any]]:
    table, versus = run.results.measures.join(run.clusters), run.against_best().to_dict("index")
    if run.list_precision:
        table["precision"] = run.list_precision[1]
    rows = []
    for measure, row in table.to_dict("index").items():
        pair = versus.get(measure)
        verdict = pair and wording.standing(pair["status"], pair["rejected"], pair["equivalent"])
        rows.append(run.described[measure] | row | {"name": measure, "pair": pair, "verdict": verdict})
    return rows


def _groups(run: Overview) -> dict[int, list[dict[str, Any]]]:
    groups: dict[int, list[dict[str, Any]]] = {}
    for members in run.classes:
        first, auroc = run.clusters.loc[members[0]], run.results.measures.at[members[0], "auroc"]
        entry = {"number": int(first["class"]), "members": members, "auroc": auroc}
        groups.setdefault(int(first["group"]), []).append(entry)
    return {group: sorted(groups[group], key=lambda entry: entry["number"]) for group in sorted(groups)}


def _test_rows(run: Overview) -> list[dict[str, Any]]:
    rows = []
    for test in run.tests:
        counts = run.pairs[test]["status"].value_counts()
        # The advice for a small sample is a permutation test.
        counts = counts.drop(
            ["ok", "small_sample"] if TESTS[test].null == "permutation" else "ok", errors="ignore"
        )
        rows.append(
            {
                "name": test,
                "hypothesis": TESTS[test].hypothesis,
                "note": TESTS[test].note,
                "rejected": int(run.pairs[test]["rejected"].sum()),
                "disagreement": run.disagreement(test),
                "classes": len(run.results.clustering(test).representatives),
                "statuses": [(int(counts[key]), STATUSES[key]) for key in STATUSES if key in counts],
            }
        )
    return rows
