import json
import shutil
import tarfile

import pytest
from running import ROOT, call, read, settings

from rocequiv._base.errors import InputError
from rocequiv.cli.comparing import compare_runs
from rocequiv.store import published
from rocequiv.study import Study

POOLED = (
    "study.tsv",
    "study_measures.tsv",
    "study_pairs.tsv",
    "study_differences.tsv",
    "study_bundles.tsv",
    "study_breakdown.tsv",
)


def compare(*arguments, **how):
    return call("rocequiv", "compare", *arguments, *settings(measures=None), **how)


def test_finished_analyses_give_the_study_again(study, tmp_path):
    compare(study.folder, "-o", tmp_path / "again")
    for name in POOLED:
        assert (tmp_path / "again" / name).read_bytes() == (study.folder / name).read_bytes()
    assert Study.open(tmp_path / "again").datasets == study.names


def test_runs_of_one_input_are_one_data_set_under_the_new_settings(study, tmp_path):
    first, other = (study.folder / f"analyses/{name},f=ge1" for name in ("plain", "007"))
    shutil.copytree(first, tmp_path / "twin")
    compare(first, other, tmp_path / "twin", "--set", "criteria=[precision_at_20]", cwd=tmp_path)
    table = read(tmp_path / "study/study.tsv")
    assert set(table["criterion"]) == {"precision_at_20"}
    assert table.groupby("dataset")["analysis"].nunique().to_dict() == {"plain,f=ge1": 2, "007,f=ge1": 1}
    page = (tmp_path / "study/report.html").read_text(encoding="utf-8")
    assert 'href="./analyses/twin/report.html"' in page and str(tmp_path) not in page
    assert 'href="../../report.html"' in (tmp_path / "study/analyses/twin/report.html").read_text("utf-8")
    assert "records `rocequiv compare`" in call(
        "rocequiv", "run", "--config", "study/provenance.json", cwd=tmp_path, status=2
    )


def test_a_released_run_is_ranked_and_its_missing_units_are_named(study, tmp_path):
    with tarfile.open(ROOT / "tests/released/version1/stored.tar.xz") as stored:
        stored.extractall(tmp_path, filter="data")
    output = compare(
        "table",
        "corpus",
        study.folder / "analyses/plain,f=ge1",
        "--set",
        "dependence=[speaker]",
        cwd=tmp_path,
    )
    assert "table: its units were not stored" in output
    table = read(tmp_path / "study/study.tsv").query("criterion == 'auroc' and dataset == 'table'")
    stored = read(tmp_path / "table/measures.tsv").set_index("measure")["auroc"]
    assert table["value"].tolist() == pytest.approx(stored[table["measure"]].tolist())


def test_what_cannot_be_compared_or_replaced(study, tmp_path):
    assert "no finished run here" in compare(tmp_path, status=2, cwd=tmp_path)
    assert "holds a run's results" in compare(study.folder, "-o", study.folder, status=2)
    shutil.copytree(study.folder / "analyses/plain,f=ge1", tmp_path / "edited")
    (tmp_path / "edited/scores.tsv").write_text("pmi\n1\n")
    assert "this result was edited" in compare("edited", status=2, cwd=tmp_path)


def test_a_damaged_record_is_named(shelf, pooled, tmp_path):
    damaged = shutil.copytree(shelf.runs["first"], tmp_path / "damaged")
    record = json.loads((damaged / "provenance.json").read_bytes())
    del record["inputs"]
    (damaged / "provenance.json").write_text(json.dumps(record))
    with pytest.raises(InputError, match="provenance record is damaged"):
        pooled(damaged, "capitals")


def test_the_same_command_finishes_after_a_kill_during_publishing(shelf, tmp_path, monkeypatch):
    runs = [shelf.runs["first"], shelf.runs["capitals"]]
    compare_runs(runs, {}, tmp_path / "study")
    with monkeypatch.context() as killed:
        # What a kill leaves: the replacement is committed, and the old record has left its place.
        killed.setattr(published.Published, "complete", lambda self: [])
        compare_runs(runs, {"margin": 0.05}, tmp_path / "study")
    (tmp_path / "study/provenance.json").unlink()
    compare_runs(runs, {"margin": 0.05}, tmp_path / "study")
    assert Study.open(tmp_path / "study").settings["margin"] == 0.05
