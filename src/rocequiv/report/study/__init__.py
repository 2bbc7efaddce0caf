"""A study's page, and all else that is drawn from its tables."""

from collections.abc import Mapping
from pathlib import Path

from rocequiv.figures.study import options_of, write_study_figure
from rocequiv.latex.study import write_study_latex
from rocequiv.report.study.page import write_study_report
from rocequiv.store.software import versions
from rocequiv.study.names import STUDY_FIGURES, STUDY_LATEX
from rocequiv.study.results import Study


def present_study(study: Study, folder: Path, version: str | None = None) -> dict[str, Path]:
    """Write a study's figures, LaTeX tables and page from its tables. Return the files by published name.

    `version` is that of the rocequiv that computed the study; by default this one.
    """
    kinds = [*study.settings["figures"]["formats"], "tsv"]
    names = ["report.html", *(f"tables/{table}" for table in STUDY_LATEX)]
    for figure in STUDY_FIGURES:
        paths = {kind: folder / f"figures/{figure}.{kind}" for kind in {*kinds, "svg"}}  # the page needs SVG
        write_study_figure(figure, study, options_of(study), paths)
        names += [f"figures/{figure}.{kind}" for kind in kinds]
    write_overview(
        study, folder, {figure: folder / f"figures/{figure}.svg" for figure in STUDY_FIGURES}, version
    )
    return {name: folder / name for name in names if (folder / name).stat().st_size}


def write_overview(
    study: Study, folder: Path, figures: Mapping[str, Path], version: str | None = None
) -> None:
    """Write report.html and the folder `tables`. `figures` are SVG files by name; empty ones are skipped."""
    drawn = {name: path for name, path in figures.items() if path.stat().st_size}
    write_study_report(study, folder / "report.html", drawn, version or versions()["rocequiv"])
    write_study_latex(study, (folder / "tables").joinpath)
