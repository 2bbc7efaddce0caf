import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rocequiv._base.errors import NO_MEMORY
from rocequiv._base.files import write_text
from rocequiv.jobs import workers
from rocequiv.store import work

STEP = """
import os

def run(job):
    job.outputs[0].write_text(str(os.getpid()))
    if job.details["is_killed"]:
        os.kill(os.getpid(), 9)
"""


@pytest.fixture
def run_job(tmp_path, monkeypatch):
    """Run a made-up step in a worker, and return that worker's process id."""
    (tmp_path / "made_up.py").write_text(STEP)
    (tmp_path / "sitecustomize.py").write_text(
        f"import rocequiv.steps; rocequiv.steps.__path__.append({str(tmp_path)!r})"
    )
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{Path(workers.__file__).parents[2]}")
    monkeypatch.chdir(tmp_path)
    stage = Path("work/made-0123456789abcdef")
    write_text(stage / "input", "text")
    work.record([stage / "input"])
    pool = workers.Workers(1)

    def run(needed="input", is_killed=False):
        details = {"files": {}, "is_killed": is_killed}
        key = json.dumps({"step": "made_up", "settings": {}, "job": details, "upstream": []})
        job = {"needed": str(stage / needed)}, [str(stage / "output")], key, ["log"]
        with ThreadPoolExecutor() as threads:  # as in Snakemake
            threads.submit(pool.run, *job).result()
        return int((stage / "output").read_text())

    return run


def test_a_worker_is_reused_and_outlives_a_failure_and_its_death_is_explained(run_job, tmp_path):
    first = run_job()
    with pytest.raises(FileNotFoundError):
        run_job(needed="absent")
    assert run_job() == first
    with pytest.raises(RuntimeError):
        run_job(is_killed=True)
    assert (tmp_path / "log").read_text().startswith(NO_MEMORY)
    assert run_job() != first
