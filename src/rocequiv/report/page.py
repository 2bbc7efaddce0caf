"""One run's page, arranged by its reader's questions."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from rocequiv.choice.near_identical import LEAST_CORRELATION
from rocequiv.figures.captions import full_caption
from rocequiv.figures.catalogue import FIGURES
from rocequiv.figures.options import FigureOptions
from rocequiv.measures import notation
from rocequiv.report import cases, combining, listings, payload, picture, verdicts
from rocequiv.report.document import TEMPLATES, Figure, assets, embedded_json, scripts, write_page
from rocequiv.report.methods import methods, tests_left_out
from rocequiv.report.overview import Overview
from rocequiv.report.practice import next_sheet, practice
from rocequiv.report.remarks import remarks
from rocequiv.report.sameness import sameness
from rocequiv.report.terms import anchor, pair_address
from rocequiv.report.wording import grouped
from rocequiv.results import Results
from rocequiv.results.cautions import cautions_of
from rocequiv.results.naming import rule_text

_SCRIPTS = ("data", "charts", "card", "numbers", "matrix", "lists", "main")


def write_report(
    results: Results, path: str | Path, *, figures: Mapping[str, Path], about: Mapping[str, Any]
) -> None:
    """Write the report as one HTML file that needs no network. The same input gives the same bytes.

    Parameters
    ----------
    figures : SVG files by their figures' names, such as "roc"; other keys are ignored
    about : any of `inputs` (a list of `role`, `name` and `sha256`), `versions` (by name), `is_example`,
        `figures` (the options that the figures were drawn with) and, for one analysis of a study, `study`
        (its `dataset`, its `varied` settings as pairs, and the relative address of the study's `report`)
    """
    run = Overview(results)
    data = payload.payload(run)
    version = about.get("versions", {}).get("rocequiv")
    methods_text, references = methods(run, version, is_example=bool(about.get("is_example")))
    colours = [f".group-{group} {{ --group: {ink}; }}\n" for group, ink in enumerate(data["groupColours"], 1)]
    write_page(
        path,
        TEMPLATES / "report.html",
        style=assets(["run.css"]) + "".join(colours),
        script=scripts(_SCRIPTS),
        data=embedded_json(data),
        run=run,
        terms=run.terms,
        advice=run.advice,
        about=about,
        # Sentences
        cautions=grouped(cautions_of(results)),
        practice=practice(run.advice, run.terms) + next_sheet(results),
        sameness=sameness(run),
        remarks=remarks(run),
        combining=combining.combining(run),
        tests_left_out=tests_left_out(run),
        methods=methods_text,
        references=references,
        # Tables and pictures
        curves={measure: picture.curve_path(results.curve(measure)) for measure in run.featured},
        measures=listings.measure_rows(run),
        points=listings.by_measure(results.operating_points, "point", run.featured),
        lists=listings.by_measure(results.n_best, "n", run.featured),
        groups=listings.groups(run),
        tests=listings.test_rows(run),
        figures=_figures(results, figures, FigureOptions.from_config(about.get("figures", {}))),
        # Fixed words, sizes and helpers
        verdicts=verdicts,
        notation=notation,
        least_correlation=LEAST_CORRELATION,
        selections=combining.SELECTIONS,
        learners=combining.LEARNERS,
        plot={"width": picture.WIDTH, "height": picture.HEIGHT},
        limits={
            "detailed": payload.DETAILED,
            "every_test": payload.EVERY_TEST,
            "top": cases.TOP,
            "parting": cases.parting_limit(len(results.labels)),
        },
        thinned=data["thinned"],
        anchor=anchor,
        pair_address=pair_address,
        rule=partial(rule_text, exact=True),
    )


def _figures(results: Results, files: Mapping[str, Path], options: FigureOptions) -> dict[str, Figure]:
    """A figure that had nothing to show left an empty file."""
    return {
        name: Figure.of(file, full_caption(name, results, options, svg=Path(file)))
        for name, file in files.items()
        if name.partition("-")[0] in FIGURES and Path(file).stat().st_size
    }
