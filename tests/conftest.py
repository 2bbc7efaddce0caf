import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def reference_file():
    """Return a function that finds a reference data file, or skips the test."""
    folder = Path(os.environ.get("ROCEQUIV_TEST_DATA", ROOT.parent / "shared" / "data"))

    def find(name):
        if not (folder / name).is_file():
            pytest.skip(f"reference data {name} not found: set ROCEQUIV_TEST_DATA to its folder")
        return (folder / name).resolve()

    return find
