import tarfile
from pathlib import Path

import pytest

RECORDED_HOME = "/home/user/study"


def unpack(version, folder):
    """What a release stored. Its records name their inputs by absolute paths, so these are brought here."""
    with tarfile.open(Path(__file__).parent / version / "stored.tar.xz") as stored:
        stored.extractall(folder, filter="data")
    for record in folder.rglob("provenance.json"):
        moved = record.read_text(encoding="utf-8").replace(RECORDED_HOME, str(folder))
        record.with_name("moved.json").write_text(moved, encoding="utf-8")
    return folder


@pytest.fixture
def first(tmp_path):
    """The files of the first release, 58899da."""
    return unpack("version1", tmp_path / "first")


@pytest.fixture
def second(tmp_path):
    """The files of release f544a07."""
    return unpack("version2", tmp_path / "second")
