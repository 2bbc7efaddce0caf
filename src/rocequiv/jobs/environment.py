"""The software of jobs that run under conda, which is not that of Snakemake's own process.

This is kept apart from `job`, because every step's digest covers all that `job` imports.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rocequiv._base.files import read_json, write_json
from rocequiv.store import software, work

_FILE = ".environment.json"


def record_environment(output: str) -> None:
    """Note this process's software in the folder of the stage that writes this file."""
    place = work.place_of(output)
    file = Path(place.root, "work", place.stage, _FILE)
    if not file.exists():
        write_json(file, software.installed())
        work.record([file])


def recorded_environment(stage_folders: Iterable[Path]) -> dict[str, Any]:
    """What a job noted in one of these folders, as an entry for provenance.json. Empty without conda."""
    for folder in stage_folders:
        if environment := read_json(folder / _FILE):
            return {"job_environment": environment}
    return {}
