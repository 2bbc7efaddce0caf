"""The jobs that a run has handed to a cluster. They can outlive the process that submitted them."""

import os
import threading
import time
from pathlib import Path

from rocequiv._base.files import read_json, write_json
from rocequiv._base.text import counted, listing

# Tells a submitted job which run it belongs to.
RUN_VARIABLE = "ROCEQUIV_RUN"


class Submissions:
    """A record of the folder's latest run on a cluster, with the ids of its unfinished jobs."""

    def __init__(self, state_folder: Path) -> None:
        self._file = state_folder / "submitted.json"
        self._run = 0
        self._ids: list[str] = []
        self._lock = threading.Lock()

    def leftover_message(self) -> str | None:
        """What to say if an earlier run ended without waiting for its jobs or cancelling them."""
        ids = read_json(self._file).get("jobs")
        if not ids:
            return None
        return (
            f"An earlier run left {counted(len(ids), 'job')} on the cluster: {listing(ids, 50)}. "
            "Such jobs may still be queued or running. They do no harm, and you can cancel them."
        )

    def begin_run(self, *, submits_jobs: bool) -> None:
        """From now on, the jobs of earlier runs are out of date. The folder must be locked."""
        earlier = read_json(self._file).get("run", 0)
        if submits_jobs or earlier:
            self._run = max(time.time_ns(), earlier + 1)
            os.environ[RUN_VARIABLE] = str(self._run)
            self._save()

    def is_late_job(self) -> bool:
        """In a submitted job: whether another run has begun since the one that submitted it."""
        own = os.environ.get(RUN_VARIABLE)
        return own is not None and read_json(self._file).get("run", 0) > int(own)

    def update(self, ids: list[str]) -> None:
        with self._lock:
            self._ids = ids
            self._save()

    def _save(self) -> None:
        write_json(self._file, {"run": self._run, "jobs": self._ids})
