"""A study of finished runs, ranked and bundled again under one set of settings."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError, TooFew
from rocequiv._base.files import digest, read_json
from rocequiv.choice.analysis import ranks_of
from rocequiv.choice.bundles import area_tree
from rocequiv.equivalence import TestOptions
from rocequiv.equivalence.scorer import Scorer
from rocequiv.figures.options import FigureOptions
from rocequiv.figures.study import write_study_figure
from rocequiv.inputs import dependence
from rocequiv.latex.study import write_study_latex
from rocequiv.plan.datasets import blaming, value_texts
from rocequiv.report.study import write_study_report
from rocequiv.results import Results
from rocequiv.settings import Settings, defaults, merged
from rocequiv.store import provenance, software
from rocequiv.store.access import ResultsFolder
from rocequiv.study.names import STUDY_FIGURES, STUDY_LATEX, STUDY_TABLES
from rocequiv.study.results import Study
from rocequiv.study.tables import Finished, write_study

# What can change the candidates or their scores, and so tells a data set's analyses apart.
_SHAPING = ("input", "extract", "contexts")
_PLACES = ("input.candidates", "input.corpus", "input.contexts")


@dataclass
class _Run:
    folder: Path
    results: Results
    record: Mapping[str, Any]
    group: Any  # runs with the same are analyses of one data set
    name: str = ""
    dataset: str = ""

    @property
    def sources(self) -> list[str]:
        return sorted(
            file["sha256"] for file in self.record["inputs"] if file["role"] in ("candidates", "corpus")
        )


def compare_runs(folders: Sequence[Path], settings: Settings, output: Path) -> list[str]:
    """Publish the study in `output`. Return what to tell of any files that were set aside."""
    runs = _named([run for folder in dict.fromkeys(map(Path.resolve, folders)) for run in _runs_in(folder)])
    kinds = [*settings["figures"]["formats"], "tsv"]
    names = [*STUDY_TABLES, "report.html", *(f"tables/{name}" for name in STUDY_LATEX)]
    names += [f"figures/{figure}.{kind}" for figure in STUDY_FIGURES for kind in kinds]
    folder = ResultsFolder(output)
    folder.require_ours_or_empty()
    if folder.published.known() and "compared" not in read_json(folder.root / provenance.NAME):
        raise InputError(f"{output}: this folder holds a run's results. Choose another with -o.")
    folder.require_free([*names, provenance.NAME], ())
    with folder.locked(), tempfile.TemporaryDirectory(dir=folder.state) as place:
        work = Path(place)
        _write(runs, settings, work, folder.root)
        inputs = [
            {"role": "run", "path": str(run.folder / name), "sha256": folder.checksum(run.folder / name)}
            for run in runs
            for name in ("candidates.tsv", "scores.tsv")
        ]
        record = provenance.question(settings, inputs, software.versions())
        record["compared"] = [str(run.folder) for run in runs]
        return folder.published.replace({name: work / name for name in names}, record, ())


def _write(runs: list[_Run], settings: Settings, work: Path, home: Path) -> None:
    left_out: list[dict[str, str]] = []
    notes: list[str] = []
    varied = _varied(runs)

    def finished() -> Iterator[Finished]:
        for run, own in zip(runs, varied, strict=True):
            report = os.path.relpath(run.folder / "report.html", home) * ("report.html" in run.results.files)
            about = {"name": run.name, "dataset": run.dataset, "varied": own}
            with blaming(str(run.folder)):
                try:
                    yield _again(run, about | {"sources": run.sources, "report": report}, settings, notes)
                except TooFew as error:
                    left_out.append({"name": run.name, "dataset": run.dataset, "reason": str(error)})
        if len(left_out) == len(runs):
            raise InputError(f"No run has enough to compare. {runs[0].name}: {left_out[0]['reason']}")

    write_study(finished(), left_out, settings, work.joinpath, notes)
    study = Study({name: work / name for name in STUDY_TABLES}, settings)
    style = {
        key: value for key, value in settings["figures"].items() if key not in ("draw", "formats", "latex")
    }
    for name in STUDY_FIGURES:
        paths = {
            kind: work / f"figures/{name}.{kind}" for kind in {*settings["figures"]["formats"], "svg", "tsv"}
        }
        write_study_figure(name, study, FigureOptions.from_config(style), paths)
    figures = {name: work / f"figures/{name}.svg" for name in STUDY_FIGURES}
    write_study_report(study, work / "report.html", figures, software.versions()["rocequiv"])
    write_study_latex(study, (work / "tables").joinpath)


def _runs_in(folder: Path) -> list[_Run]:
    """One run, or a study's analyses, which keep their data sets."""
    results, record = Results.open(folder), read_json(folder / provenance.NAME)
    if "study.json" in results.files and "compared" not in record:
        runs = []
        for analysis in Study.open(folder).facts["analyses"]:
            (run,) = _runs_in(folder / "analyses" / analysis["name"])
            run.dataset = analysis["dataset"]
            runs.append(run)
            run.group = digest([run.sources, run.dataset])
        return runs
    if "pairs.tsv" not in results.files:
        raise InputError(f"{folder}: these results hold no labelled candidates with two or more scores.")
    run = _Run(folder, results, record, None)
    run.group = digest([run.sources, results.settings["input"].get("where") or {}])
    return [run]


def _named(runs: list[_Run]) -> list[_Run]:
    """A run by its folder, with as many parents as it takes, and a data set by its first run."""
    runs = list({run.folder: run for run in runs}.values())
    depth = 1
    while len({run.folder.parts[-depth:] for run in runs}) < len(runs):
        depth += 1
    datasets: dict[Any, str] = {}
    for run in runs:
        run.name = "/".join(run.folder.parts[-depth:])
        is_free = run.dataset and run.dataset not in datasets.values()
        run.dataset = datasets.setdefault(run.group, run.dataset if is_free else run.name)
    order = list(datasets)
    return sorted(runs, key=lambda run: order.index(run.group))


def _varied(runs: list[_Run]) -> list[list[tuple[str, str]]]:
    """For each run, the settings in which the runs of some data set differ."""
    complete = [merged(defaults(), run.results.settings) for run in runs]
    keys = [f"{section}.{key}" for section in _SHAPING for key in defaults()[section]]
    found: list[list[tuple[str, str]]] = [[] for _ in runs]
    for key in (key for key in keys if key not in _PLACES):
        section, _, inner = key.partition(".")
        values = [settings[section][inner] for settings in complete]
        if len({(run.group, digest(value)) for run, value in zip(runs, values, strict=True)}) > len(
            {run.group for run in runs}
        ):
            distinct = list({digest(value): value for value in values}.values())
            texts = dict(zip(map(digest, distinct), value_texts(key, distinct), strict=True))
            for own, value in zip(found, values, strict=True):
                own.append((key, texts[digest(value)]))
    return found


def _again(run: _Run, about: dict[str, Any], settings: Settings, notes: list[str]) -> Finished:
    results = Results.open(run.folder)  # anew, so that its scores are let go afterwards
    setting, rows = settings["dependence"], results.rows
    own = dependence.named_columns(results.settings.get("dependence", "auto"))
    setting = own if setting == "auto" and own else setting
    try:
        described = dependence.describe(rows, setting, results.summary["table"].get("unit"))
    except InputError:
        if all(column in rows for column in dependence.named_columns(setting)):
            raise
        described = dependence.describe(rows, "none", None)
    is_unknown = "dependence.json" not in results.files and setting != "none"
    if not described["columns"] and (dependence.named_columns(setting) or is_unknown):
        notes.append(
            f"{run.name}: its units were not stored, so its rows are taken "
            "as independent. If some share a unit, "
            "run it again with that column under dependence."
        )
    units = dependence.units_in(rows, described["columns"], setting == "auto")
    names = sorted(results.directions)
    rankings = {name: results.ranking(name) for name in names}
    ranks = ranks_of(names, rankings.__getitem__, units, settings)
    options = TestOptions.from_settings(settings)
    tree = area_tree([Scorer(name, rankings[name], options) for name in names])
    bundles = dict(zip(names, tree.cut(settings["margin"]).tolist(), strict=True))
    return Finished(about, results.summary, described, ranks.table, ranks.differences, bundles)
