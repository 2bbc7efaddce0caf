"""The figures, LaTeX tables and page of one finished run, made as the workflow's steps make them."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from loky import ProcessPoolExecutor

from rocequiv.figures import COMBINED_TABLE, LATEX_TABLES, FigureOptions, figure_names
from rocequiv.figures.drawing import write_if_not_empty
from rocequiv.jobs.workers import ONE_THREAD, end_with
from rocequiv.latex import write_latex
from rocequiv.measures.registry import find_measure
from rocequiv.plan.inputs import without_paths
from rocequiv.report import write_report
from rocequiv.results import Results
from rocequiv.settings import Settings

_FEWEST_FIGURES_PER_PROCESS = 6  # starting a process costs as much as drawing about three


@dataclass(frozen=True)
class RunDrawing:
    """What is drawn for one run, or for one analysis of a study.

    Attributes
    ----------
    source, checksums : the folder of the published tables, and their recorded checksums
    settings : the run's complete settings, with the new presentation
    record : its provenance.json
    in_study : its place in a study, if it has one
    target : an empty folder for the new files
    """

    source: Path
    checksums: Mapping[str, str]
    settings: Settings
    record: Mapping[str, Any]
    in_study: Mapping[str, Any] | None
    target: Path

    def open(self) -> Results:
        files = {name: self.source / name for name in self.checksums}
        return Results(files, without_paths(self.settings), self.checksums)

    @property
    def figures(self) -> list[str]:
        return figure_names(self.settings["figures"]["draw"], self.open().tests)

    @property
    def tables(self) -> list[str]:
        if not self.settings["figures"]["latex"]:
            return []
        return [*LATEX_TABLES, COMBINED_TABLE] if "combined.tsv" in self.checksums else list(LATEX_TABLES)

    def written(self) -> dict[str, Path]:
        """The files to publish, by name. A figure with nothing to show has left empty ones."""
        kinds = [*self.settings["figures"]["formats"], "tsv"]
        names = [f"figures/{figure}.{kind}" for figure in self.figures for kind in kinds]
        names += [f"tables/{table}" for table in self.tables]
        names.append("report.html")
        return {name: self.target / name for name in names if (self.target / name).stat().st_size}

    def write(self, figures: Sequence[str], *, with_page: bool) -> list[str]:
        """Write these figures, and perhaps the tables and the page, which needs all figures."""
        results = self.open()
        style = self._style(results)
        kinds = {*style["formats"], "svg", "tsv"}  # the page needs SVG
        messages = []
        for figure in figures:
            paths = {kind: self.target / f"figures/{figure}.{kind}" for kind in kinds}
            messages += write_if_not_empty(figure, results, FigureOptions.from_config(style), paths)
        if with_page:
            for table in self.tables:
                write_latex(table, results, self.target / "tables" / table)
            drawn = {figure: self.target / f"figures/{figure}.svg" for figure in self.figures}
            write_report(results, self.target / "report.html", figures=drawn, about=self._about(style))
        return messages

    def _style(self, results: Results) -> dict[str, Any]:
        """The section `figures`, with ids in place of aliases."""
        style = dict(self.settings["figures"])
        for key in ("measures", "pair"):
            style[key] = [id_among(name, planned_measures(results)) or name for name in style[key] or ()]
        return style

    def _about(self, style: dict[str, Any]) -> dict[str, Any]:
        """The page names the software that computed the numbers, which need not be today's."""
        versions = {
            name: value for name, value in self.record["versions"].items() if name != "conda_environment"
        }
        versions["python"] = ".".join(versions["python"].split(".")[:2])
        reading = self.settings["input"]
        return {
            "inputs": [
                {"role": item["role"], "name": Path(item["path"]).name, "sha256": item["sha256"]}
                for item in self.record["inputs"]
            ],
            "is_example": not (reading["candidates"] or reading["corpus"]),
            "versions": versions,
            "figures": style,
            "study": self.in_study,
        }


def planned_measures(results: Results) -> list[str]:
    """The run's measures, and those that it had to leave out."""
    return [*results.summary["measures"], *results.summary.get("left_out", ())]


def id_among(name: str, measures: Collection[str]) -> str | None:
    """The one of `measures` that has this id or alias."""
    if name in measures:
        return name
    built_in = find_measure(name)
    return built_in.id if built_in and built_in.id in measures else None


def draw_all(drawings: Sequence[RunDrawing], cores: int) -> list[str]:
    """Write all files of these runs. Return messages for the user."""
    figure_count = sum(len(drawing.figures) for drawing in drawings)
    processes = max(1, min(cores, figure_count // _FEWEST_FIGURES_PER_PROCESS))
    if processes == 1 or len(drawings) > 1:
        return _perform([partial(run.write, run.figures, with_page=True) for run in drawings], processes)
    (run,) = drawings
    shares = [run.figures[start::processes] for start in range(processes)]
    messages = _perform([partial(run.write, share, with_page=False) for share in shares], processes)
    run.write([], with_page=True)
    return messages


def _perform(tasks: Sequence[Callable[[], list[str]]], processes: int) -> list[str]:
    """This process takes its share of the tasks too, as it has already loaded the libraries."""
    if processes == 1:
        return [message for task in tasks for message in task()]
    own = tasks[::processes]
    with ProcessPoolExecutor(
        processes - 1, env=ONE_THREAD, initializer=end_with, initargs=(os.getpid(),)
    ) as pool:
        jobs = [pool.submit(task) for task in tasks if task not in own]
        try:
            messages = [message for task in own for message in task()]
            return messages + [message for job in jobs for message in job.result()]
        except BaseException:  # also Ctrl-C: the remaining tasks need not finish
            pool.shutdown(kill_workers=True)
            raise
