"""One run's page, arranged by its reader's five questions."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from rocequiv.figures.captions import full_caption
from rocequiv.figures.catalogue import FIGURES
from rocequiv.figures.options import FigureOptions
from rocequiv.measures import notation
from rocequiv.report import cases, listings, payload
from rocequiv.report.cautions import cautions, remarks
from rocequiv.report.conclusions import combining, sameness
from rocequiv.report.document import TEMPLATES, Figure, assets, scripts, write_page
from rocequiv.report.methods import methods
from rocequiv.report.overview import Overview
from rocequiv.report.terms import anchor, pair_address
from rocequiv.results import Results
from rocequiv.results.naming import rule_text

_SCRIPTS = ("address", "data", "table", "charts", "pair", "matrix", "top", "main")


def write_report(
    results: Results, path: str | Path, *, figures: Mapping[str, Path], about: Mapping[str, Any]
) -> None:
    """Write the report as one HTML file that needs no network. The same input gives the same bytes.

    Parameters
    ----------
    figures : SVG files by their figures' names, such as "roc"; other keys are ignored
    about : any of `inputs` (a list of `role`, `name` and `sha256`), `versions` (by name), `is_example`
        and `figures`, the options that the figures were drawn with
    """
    run = Overview(results)
    data, measures = payload.payload(run), listings.measure_rows(run)
    pictured, options = listings.pictured(measures), FigureOptions.from_config(about.get("figures", {}))
    featured = [row["id"] for row in pictured]
    text, references = methods(run, about.get("versions", {}).get("rocequiv"))
    colours = enumerate(data["groupColours"], start=1)
    write_page(
        path,
        TEMPLATES / "report.html",
        style=assets(["explorer.css"]) + "".join(f".group-{i} {{ --group: {ink}; }}\n" for i, ink in colours),
        script=scripts(_SCRIPTS),
        run=run,
        terms=run.terms,
        advice=run.advice,
        about=about,
        said=run.headline.parts(),
        sameness=sameness(run),
        combining=list(combining(run)),
        cautions=cautions(results),
        remarks=remarks(run),
        measures=measures,
        pictured=pictured,
        points=listings.by_measure(results.operating_points, "point", featured),
        lists=listings.by_measure(results.n_best, "n", featured),
        groups=listings.groups(run),
        tests=listings.test_rows(run),
        figures={
            name: Figure.of(file, full_caption(name, results, options))
            for name, file in figures.items()
            if name.partition("-")[0] in FIGURES
        },
        methods=text,
        references=references,
        notation=notation,
        anchor=anchor,
        pair_address=pair_address,
        rule=partial(rule_text, exact=True),
        thinned=data["thinned"],
        limits={"detailed": payload.DETAILED, "every_test": payload.EVERY_TEST, "top": cases.TOP}
        | {"parting": cases.parting_limit(len(results.labels))},
        # Without "<" nothing in the data can end its element.
        data=Markup(json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")),
    )
