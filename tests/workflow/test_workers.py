import json
import signal

import pytest
import running

from rocequiv.plan import Plan
from rocequiv.steps import workers


@pytest.fixture
def ingest(tmp_path, monkeypatch):
    """Run a real step in a worker, and return that worker."""
    monkeypatch.chdir(tmp_path)
    table = running.write(running.counts_table(), tmp_path / "table.tsv")
    stage = Plan({"input": {"candidates": str(table)}}).ingest
    outputs = [f"work/{stage.folder}/{name}" for name in ("candidates.tsv", "columns.npz", "input.json")]

    def run(path=table):
        (tmp_path / outputs[2]).unlink(missing_ok=True)
        workers.run_in_worker(
            {"candidates": str(path), "gold": [], "contexts": []}, outputs, stage.key(), ["log"]
        )
        assert json.loads((tmp_path / outputs[2]).read_text())["table"]["candidates"] == 240
        return workers._idle[-1]

    yield run
    workers._dismiss_all()


def test_a_worker_is_reused_outlives_a_failure_and_is_replaced_once_it_has_ended(ingest):
    first = ingest()
    with pytest.raises(RuntimeError, match=r"absent\.tsv"):
        ingest("absent.tsv")
    assert ingest() is first
    assert first.wait(timeout=60) == 0
    second = ingest()
    assert second is not first
    second.send_signal(signal.SIGKILL)
    with pytest.raises(RuntimeError, match="status -9"):
        ingest()
