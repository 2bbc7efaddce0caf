"""A study's page, and all else that is drawn from its tables."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from rocequiv.figures.study import options_of, write_study_figure
from rocequiv.latex.study import write_study_latex
from rocequiv.report.document import Figure, scripts, write_page
from rocequiv.report.references import cited_in
from rocequiv.report.study.advice import StudyAdvice
from rocequiv.report.study.methods import caption, methods
from rocequiv.report.terms import anchor
from rocequiv.store.software import versions
from rocequiv.study.names import STUDY_FIGURES, STUDY_LATEX
from rocequiv.study.results import Study


def present_study(study: Study, folder: Path) -> dict[str, Path]:
    """Write a study's figures, LaTeX tables and page from its tables. Return the files by published name."""
    kinds = [*study.settings["figures"]["formats"], "tsv"]
    names = ["report.html", *(f"tables/{table}" for table in STUDY_LATEX)]
    for figure in STUDY_FIGURES:
        paths = {kind: folder / f"figures/{figure}.{kind}" for kind in {*kinds, "svg"}}  # the page needs SVG
        write_study_figure(figure, study, options_of(study), paths)
        names += [f"figures/{figure}.{kind}" for kind in kinds]
    write_overview(study, folder, {figure: folder / f"figures/{figure}.svg" for figure in STUDY_FIGURES})
    return {name: folder / name for name in names}


def write_overview(study: Study, folder: Path, figures: Mapping[str, Path]) -> None:
    """Write report.html and the folder `tables`. `figures` are SVG files by name."""
    write_study_report(study, folder / "report.html", figures, versions()["rocequiv"])
    write_study_latex(study, (folder / "tables").joinpath)


def write_study_report(study: Study, path: str | Path, figures: Mapping[str, Path], version: str) -> None:
    text = methods(study, version)
    pair = study.forest_pair(options_of(study).pair)
    write_page(
        path,
        Path(__file__).with_name("templates") / "study.html",
        script=scripts(),
        study=study,
        said=StudyAdvice(study),
        figures={name: Figure.of(file, caption(name, study, pair)) for name, file in figures.items()},
        analyses=dict(iter(study.leading(study.ranks).groupby("analysis", sort=False))),
        methods=text,
        references=cited_in(text),
        anchor=anchor,
        quote=quote,
    )
