import shutil
from types import SimpleNamespace

import pytest
import running


@pytest.fixture
def clone(tmp_path):
    """A copy of the project, whose source can be edited."""
    path = tmp_path / "clone"
    for name in ("src", "workflow", "scripts", "profiles", "envs"):
        shutil.copytree(running.ROOT / name, path / name, ignore=shutil.ignore_patterns("__pycache__"))
    # Without the remembered digests, a copy would parse all its source again.
    (path / "src/rocequiv/__pycache__").mkdir()
    for digests in (running.ROOT / "src/rocequiv/__pycache__").glob("*.json"):
        shutil.copy(digests, path / "src/rocequiv/__pycache__")
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(running.ROOT / name, path)

    def edit(name, old, new):
        file = path / "src" / "rocequiv" / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    return SimpleNamespace(path=path, env={"PYTHONPATH": str(path / "src")}, edit=edit)
