import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
import running
from filelock import FileLock


@pytest.fixture(scope="session")
def reference_file():
    """Return a function that finds a reference data file, or skips the test."""
    folder = Path(os.environ.get("ROCEQUIV_TEST_DATA", running.ROOT.parent / "shared" / "data"))

    def find(name):
        if not (folder / name).is_file():
            pytest.skip(f"reference data {name} not found: set ROCEQUIV_TEST_DATA to its folder")
        return (folder / name).resolve()

    return find


@pytest.fixture(scope="session")
def first_run(tmp_path_factory, worker_id):
    """One finished run with one job per pair. All test processes share it, and none changes it."""
    base = tmp_path_factory.getbasetemp()
    home = (base if worker_id == "master" else base.parent) / "first-run"
    home.mkdir(exist_ok=True)
    table, folder, output = home / "table.tsv", home / "results", home / "output.txt"
    with FileLock(home / "lock"):
        if not output.exists():
            running.write(running.counts_table(), table)
            output.write_text(running.run(table, folder, "-c", 2, *running.settings()))
    return SimpleNamespace(table=table, folder=folder, output=output.read_text())


@pytest.fixture
def earlier(first_run, tmp_path):
    """A copy of that run, to change."""
    return shutil.copytree(first_run.folder, tmp_path / "results")


@pytest.fixture(autouse=True)
def wide_console(monkeypatch):
    """The console wraps its sentences at the terminal's width, and tests look for whole phrases."""
    monkeypatch.setenv("COLUMNS", "1000")
