"""What users stored with a release opens, repeats and applies. record.py wrote it, from made-up data."""

import json
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from running import call, published, read

from rocequiv import score
from rocequiv.combine import Model
from rocequiv.corpus import read_contexts
from rocequiv.figures import LATEX_TABLES, figure_names
from rocequiv.figures.drawing import draw_figure
from rocequiv.latex import latex_table
from rocequiv.report import write_report
from rocequiv.results import Results, applying
from rocequiv.settings import from_file, resolve

RUNS = ("corpus", "table")
HOME = "/home/user/study"
# Another release may draw other resamples for the combined classifier's intervals.
RESAMPLED = [f"average_precision{gain}_{end}" for gain in ("", "_gain") for end in ("low", "high")]


@pytest.fixture
def home(tmp_path):
    with tarfile.open(Path(__file__).parent / "version1" / "stored.tar.xz") as stored:
        stored.extractall(tmp_path / "study", filter="data")
    return tmp_path / "study"


def record_in(home, run):
    """The run's provenance.json, with its inputs where they now lie."""
    record = home / run / "provenance.json"
    moved = record.with_name("moved.json")
    moved.write_text(record.read_text(encoding="utf-8").replace(HOME, str(home)), encoding="utf-8")
    return moved


def corrected_for_small_samples(before, after, smaller_class):
    """The release's table with its two corrections: a floor under the area's bound, and wider
    intervals for an AUROC close to 0 or 1."""
    if "area_upper" in before:
        floor = 1 - 0.05 ** (1 / smaller_class)
        assert floor > 0.02  # the margin, so no pair stays equivalent
        tested = np.where(before["p_value"] <= 0.05, "differ", "undecided")
        verdict = before["verdict"].where(~before["equivalent"], tested)
        return before.assign(area_upper=before["area_upper"].clip(floor), equivalent=False, verdict=verdict)
    if "auroc_low" in before:
        extreme = smaller_class * np.minimum(before["auroc"], 1 - before["auroc"]) < 5
        for end, widened in (("auroc_low", np.minimum), ("auroc_high", np.maximum)):
            before[end] = before[end].where(~extreme, widened(before[end], after[end]))
    return before


def assert_same_table(old, new, smaller_class=None):
    before, after = read(old).drop(columns=RESAMPLED, errors="ignore"), read(new)
    if old.name == "combined.tsv":  # later releases compare further models
        after = after[after["model"].isin(before["model"])].reset_index(drop=True)
    if old.name == "combined_selections.tsv":
        after = after[after["selection"].isin(before["selection"])].reset_index(drop=True)
    if smaller_class:
        before = corrected_for_small_samples(before, after, smaller_class)
    pd.testing.assert_frame_equal(after[list(before)], before, rtol=1e-6, atol=1e-9, obj=old.name)


@pytest.mark.parametrize("run", RUNS)
def test_results_open_whole_and_can_be_drawn_and_reported(home, run):
    results = Results.open(home / run)
    assert set(results.files) == set(published(home / run))
    for name in results.measures.index:
        assert results.curve(name).auroc == results.measures.at[name, "auroc"]
    assert len(results.operating_points) and len(results.n_best) and len(results.bands)
    for test in results.tests:
        assert results.clustering(test).tree.newick() == (home / run / f"by_test/{test}/tree.nwk").read_text()
    for name in figure_names(["tau", "classes", "n_best", "operating_points"], results.tests):
        assert len(draw_figure(name, results)[1])
    assert all("longtable" in latex_table(name, results) for name in LATEX_TABLES)
    write_report(results, home / "again.html", figures={}, about={})
    assert results.measures.index[0] in (home / "again.html").read_text()


@pytest.mark.parametrize("run", RUNS)
def test_a_record_repeats_with_the_same_numbers(home, run):
    call("rocequiv", "run", "--config", record_in(home, run), "-o", home / "again")
    files = json.loads((home / run / "provenance.json").read_bytes())["files"]
    assert set(files) <= set(published(home / "again"))
    assert Results.open(home / "again").settings["dependence"] == "none"
    smaller_class = read(home / run / "candidates.tsv")["label"].value_counts().min()
    for name in files:
        if name.endswith(".tsv") and not name.startswith("figures/"):
            assert_same_table(home / run / name, home / "again" / name, smaller_class)


def test_a_configuration_runs_into_the_releases_own_folder(home):
    before = read(home / "table" / "measures.tsv")
    output = call("rocequiv", "run", "--config", "table.yaml", "-o", "table", cwd=home)
    assert "set aside" not in output.lower()
    pd.testing.assert_frame_equal(read(home / "table" / "measures.tsv")[list(before)], before)


def test_every_setting_keeps_its_name_and_its_default(home):
    old, now = yaml.safe_load((home / "defaults.yaml").read_bytes()), resolve({})
    assert resolve(from_file(home / "defaults.yaml"))
    assert (old.pop("pairs_per_job"), now["pairs_per_job"]) == (1, None)  # still 1, except on a cluster
    for name, value in old.items():
        assert ({key: now[name][key] for key in value} if isinstance(value, dict) else now[name]) == value


def test_the_model_and_the_contexts_give_the_same_answers(home):
    call("rocequiv", "apply", "corpus", "corpus/candidates.tsv", "-o", "now.tsv", cwd=home)
    assert_same_table(home / "applied.tsv", home / "now.tsv")
    results = Results.open(home / "corpus")
    assert set(Model.load(home / "corpus" / "combined_model.json").measures) == set(results.scores)
    contexts = read_contexts(home / "corpus" / "contexts.npz")
    entropy = score(results.candidates, "left_context_entropy", contexts=contexts)
    pd.testing.assert_frame_equal(entropy, results.scores[list(entropy)])


@pytest.mark.parametrize("towards", [-np.inf, np.inf])
def test_applying_does_not_depend_on_a_processors_last_bit(home, towards, monkeypatch):
    def elsewhere(*arguments, **options):
        scores = score(*arguments, **options)
        return scores.where(scores == 0, np.nextafter(scores, towards))

    monkeypatch.setattr(applying, "score", elsewhere)
    new = applying.NewCandidates(home / "corpus", home / "corpus" / "candidates.tsv", {}, None)
    np.testing.assert_allclose(new.by_model().table["log_odds"], read(home / "applied.tsv")["log_odds"])

    stored = Results.open(home / "corpus")
    pmi, point = (
        stored.scores["pmi"],
        stored.operating_points.set_index(["measure", "point"]).loc["pmi", "f1"],
    )
    ranked = new.by_measure("pmi").table.sort_values("line")
    assert list(ranked["selected"]) == list(pmi >= point["threshold"])
    np.testing.assert_allclose(ranked["precision"], [stored.labels[pmi >= each].mean() for each in pmi])
