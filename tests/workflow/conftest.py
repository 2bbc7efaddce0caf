import shutil
from types import SimpleNamespace

import pytest
import running
from filelock import FileLock


@pytest.fixture(scope="session")
def first_run(tmp_path_factory, worker_id):
    """One finished run on two cores, a job a pair, which all test processes share and none changes."""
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


@pytest.fixture
def clone(tmp_path):
    """A copy of the project, whose source can be edited."""
    path = tmp_path / "clone"
    for name in ("src", "workflow", "scripts", "profiles", "envs"):
        shutil.copytree(running.ROOT / name, path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(running.ROOT / name, path)

    def edit(name, old, new):
        file = path / "src" / "rocequiv" / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    return SimpleNamespace(path=path, env={"PYTHONPATH": str(path / "src")}, edit=edit)
