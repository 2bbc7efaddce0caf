import json

import psutil
import pytest

from rocequiv._base.errors import NO_MEMORY
from rocequiv.jobs import workers
from rocequiv.jobs.arrays import save_rows


@pytest.fixture
def gather(tmp_path, monkeypatch):
    """Run a real step in a worker, and return the workers that are then alive."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "summary.json").write_text(json.dumps({"measures": ["a", "b"]}))
    save_rows(tmp_path / "pair.json", [["nbest", "a", "b", 1.0, -2.0, 1.0, "ok", 1.0]])
    settings = {"tests": ["nbest"], "alpha": 0.05, "margin": 0.02, "clustering": {"adjust": "none"}}
    key = json.dumps({"step": "gather", "settings": settings, "job": {"files": {}}, "upstream": []})

    def run(pair="pair.json"):
        workers.run_in_worker({"pairs": [pair], "summary": "summary.json"}, ["pairs.tsv"], key, ["log"])
        assert "0.01" in (tmp_path / "pairs.tsv").read_text()
        return [child for child in psutil.Process().children() if "LokyProcess" in " ".join(child.cmdline())]

    return run


def test_a_worker_is_reused_and_outlives_a_failure_and_its_death_is_explained(gather, tmp_path):
    (first,) = gather()
    with pytest.raises(FileNotFoundError):
        gather("absent.json")
    assert gather() == [first]
    first.kill()
    with pytest.raises(RuntimeError):
        gather()
    assert (tmp_path / "log").read_text().startswith(NO_MEMORY)
    assert first not in gather()
