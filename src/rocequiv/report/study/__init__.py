"""A study's page."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from rocequiv.report.document import Figure, scripts, write_page
from rocequiv.report.references import cited_in
from rocequiv.report.study.advice import StudyAdvice
from rocequiv.report.study.methods import caption, methods
from rocequiv.report.terms import anchor
from rocequiv.study.results import Study


def write_study_report(study: Study, path: str | Path, figures: Mapping[str, Path], version: str) -> None:
    """`figures` are SVG files by name."""
    text, table = methods(study, version), study.leading(study.ranks)
    pair = study.forest_pair(study.settings["figures"]["pair"] or ())
    write_page(
        path,
        Path(__file__).with_name("templates") / "study.html",
        script=scripts(),
        study=study,
        said=StudyAdvice(study),
        figures={name: Figure.of(file, caption(name, study, pair)) for name, file in figures.items()},
        analyses=dict(iter(table.groupby("analysis", sort=False))),
        methods=text,
        references=cited_in(text),
        anchor=anchor,
        quote=quote,
    )
