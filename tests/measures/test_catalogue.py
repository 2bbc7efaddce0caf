import subprocess
import sys
from pathlib import Path

from rocequiv.measures import REGISTRY
from rocequiv.measures.catalogue import catalogue_text


def test_the_committed_page_is_current():
    command = [sys.executable, "-W", "error::RuntimeWarning", "-m", "rocequiv.measures.catalogue"]
    page = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    committed = (Path(__file__).parents[2] / "docs" / "measures.md").read_text(encoding="utf-8")
    assert page == committed, "run: python -m rocequiv.measures.catalogue > docs/measures.md"
    assert all(f"| `{id}` | {measure.name} |" in page for id, measure in REGISTRY.items())


def test_the_text_is_aligned():
    header, *lines = catalogue_text().splitlines()
    for line, measure in zip(lines[: len(REGISTRY)], REGISTRY.values(), strict=True):
        assert line[header.index("measure") :].split()[0] == measure.id
        assert line[header.index("formula") :] == measure.formula
