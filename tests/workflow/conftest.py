import fcntl
import shutil
from types import SimpleNamespace

import pytest
import running


@pytest.fixture(scope="session")
def first_run(tmp_path_factory, worker_id):
    """One finished run on two cores, a job a pair, which all test processes share and none changes."""
    base = tmp_path_factory.getbasetemp()
    home = (base if worker_id == "master" else base.parent) / "first-run"
    home.mkdir(exist_ok=True)
    table, folder, output = home / "table.tsv", home / "results", home / "output.txt"
    with (home / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not output.exists():
            running.write(running.counts_table(), table)
            output.write_text(running.run(table, folder, "-c", 2, *running.settings()))
    return SimpleNamespace(table=table, folder=folder, output=output.read_text())


@pytest.fixture
def earlier(first_run, tmp_path):
    """A copy of that run, to change."""
    return shutil.copytree(first_run.folder, tmp_path / "results")
