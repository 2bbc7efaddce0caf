"""Publish a study of runs that are already finished."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.files import read_json
from rocequiv.cli.finished_runs import FinishedRuns
from rocequiv.report.study import present_study
from rocequiv.report.study.links import copy_page
from rocequiv.store import provenance, software
from rocequiv.store.access import ResultsFolder
from rocequiv.study.names import STUDY_TABLES
from rocequiv.study.results import Study
from rocequiv.study.writing import write_study


def compare_runs(folders: Sequence[Path], given: Mapping[str, Any], output: Path) -> list[str]:
    """Publish the study in `output`, and return messages about any files that were set aside.

    `given` holds only the settings that the user gave to this command.
    """
    runs = FinishedRuns(folders, given)
    folder = ResultsFolder(output)
    folder.require_ours_or_empty()
    with folder.locked(), folder.scratch() as scratch:
        if folder.published.known() and "compared" not in read_json(folder.root / provenance.NAME):
            raise InputError(f"{output}: this folder holds a run's results. Choose another with -o.")
        files = _write(runs, scratch)
        folder.require_free([*files, provenance.NAME], ())
        return folder.published.replace(files, _record(runs, folder), ())


def _write(runs: FinishedRuns, scratch: Path) -> dict[str, Path]:
    write_study(runs.members, runs.settings, scratch.joinpath, notes=runs.notes)
    tables = {name: scratch / name for name in STUDY_TABLES}
    study = Study(tables, runs.settings)
    files = tables | present_study(study, scratch)
    # With its own copies of the runs' pages, the folder can be moved without breaking a link.
    pages = {run.member.name: run.results.files.get("report.html") for run in runs.runs}
    for analysis in study.facts["analyses"]:
        if page := pages[analysis["name"]]:
            files[analysis["report"]] = scratch / analysis["report"]
            copy_page(page, files[analysis["report"]], analysis)
    return files


def _record(runs: FinishedRuns, folder: ResultsFolder) -> dict[str, Any]:
    tables = [run.folder / name for run in runs.runs for name in ("candidates.tsv", "scores.tsv")]
    inputs = [{"role": "run", "path": str(path), "sha256": folder.checksum(path)} for path in tables]
    record = provenance.description_of(runs.settings, inputs, software.versions())
    return record | {"compared": [str(run.folder) for run in runs.runs]}
