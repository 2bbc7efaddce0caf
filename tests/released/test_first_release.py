"""What users stored with the first release opens, repeats and applies. The data are made up."""

import json

import numpy as np
import pandas as pd
import pytest
from running import call, published, read
from scipy.optimize import brentq
from scipy.stats import norm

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
# Intervals that were wrong, or came from other resamples. Their own tests check today's.
CORRECTED = r"^(average_precision(_gain)?|precision|threshold|curve_[ft]pr)_(low|high)$"


def newcombe_interval(area, sizes):
    """Newcombe's (2006) method 5: the areas that lie within 1.96 of their own standard errors."""

    def excess(theta):
        others = sum(sizes) / 2 - 1
        spread = 1 + others * ((1 - theta) / (2 - theta) + theta / (1 + theta))
        return (theta - area) ** 2 - norm.ppf(0.975) ** 2 * theta * (1 - theta) * spread / np.prod(sizes)

    low = brentq(excess, 0, min(area, 1 - 1e-12)) if area > 0 else 0
    high = brentq(excess, max(area, 1e-12), 1) if area < 1 else 1
    return low, high


def corrected_for_small_samples(before, sizes):
    """The release's table with its two corrections: a floor under the area's bound, and wider
    intervals for an AUROC close to 0 or 1."""
    if "area_upper" in before:
        floor = 1 - 0.05 ** (1 / min(sizes))
        assert floor > 0.02  # the margin, so no pair stays equivalent
        tested = np.where(before["p_value"] <= 0.05, "differ", "undecided")
        verdict = before["verdict"].where(~before["equivalent"], tested)
        return before.assign(area_upper=before["area_upper"].clip(floor), equivalent=False, verdict=verdict)
    if "auroc_low" in before:
        for row, area in before["auroc"].items():
            if min(sizes) * min(area, 1 - area) < 5:
                low, high = newcombe_interval(area, sizes)
                before.at[row, "auroc_low"] = min(low, before.at[row, "auroc_low"])
                before.at[row, "auroc_high"] = max(high, before.at[row, "auroc_high"])
    return before


def assert_same_table(old, new, sizes=None):
    before, after = read(old), read(new)
    before = before.drop(columns=before.filter(regex=CORRECTED).columns)
    if old.name == "combined.tsv":  # later releases compare further models
        after = after[after["model"].isin(before["model"])].reset_index(drop=True)
    if old.name == "combined_selections.tsv":
        after = after[after["selection"].isin(before["selection"])].reset_index(drop=True)
    if sizes:
        before = corrected_for_small_samples(before, sizes)
    pd.testing.assert_frame_equal(after[list(before)], before, rtol=1e-6, atol=1e-9, obj=old.name)


@pytest.mark.parametrize("run", RUNS)
def test_results_open_whole_and_can_be_drawn_and_reported(first, run):
    results = Results.open(first / run)
    assert set(results.files) == set(published(first / run)) - {"moved.json"}
    for name in results.measures.index:
        assert results.curve(name).auroc == results.measures.at[name, "auroc"]
    assert len(results.operating_points) and len(results.n_best) and len(results.bands)
    for test in results.tests:
        assert (
            results.clustering(test).tree.newick() == (first / run / f"by_test/{test}/tree.nwk").read_text()
        )
    for name in figure_names(["tau", "classes", "n_best", "operating_points"], results.tests):
        assert len(draw_figure(name, results)[1])
    assert all("longtable" in latex_table(name, results) for name in LATEX_TABLES)
    write_report(results, first / "again.html", figures={}, about={})
    assert results.measures.index[0] in (first / "again.html").read_text()


@pytest.mark.parametrize("run", RUNS)
def test_a_record_repeats_with_the_same_numbers(first, run):
    call("rocequiv", "run", "--config", first / run / "moved.json", "-o", first / "again")
    files = json.loads((first / run / "provenance.json").read_bytes())["files"]
    assert set(files) <= set(published(first / "again"))
    assert Results.open(first / "again").settings["dependence"] == "none"
    sizes = read(first / run / "candidates.tsv")["label"].value_counts().tolist()
    for name in files:
        if name.endswith(".tsv") and not name.startswith("figures/"):
            assert_same_table(first / run / name, first / "again" / name, sizes)


def test_a_configuration_runs_into_the_releases_own_folder(first):
    before = read(first / "table" / "measures.tsv")
    output = call("rocequiv", "run", "--config", "table.yaml", "-o", "table", cwd=first)
    assert "set aside" not in output.lower()
    pd.testing.assert_frame_equal(read(first / "table" / "measures.tsv")[list(before)], before)


def test_its_configuration_is_still_valid(first):
    assert resolve(from_file(first / "defaults.yaml"))["measures"] == resolve({})["measures"]


def test_the_model_and_the_contexts_give_the_same_answers(first):
    call("rocequiv", "apply", "corpus", "corpus/candidates.tsv", "-o", "now.tsv", cwd=first)
    assert_same_table(first / "applied.tsv", first / "now.tsv")
    results = Results.open(first / "corpus")
    assert set(Model.load(first / "corpus" / "combined_model.json").measures) == set(results.scores)
    contexts = read_contexts(first / "corpus" / "contexts.npz")
    entropy = score(results.candidates, "left_context_entropy", contexts=contexts)
    pd.testing.assert_frame_equal(entropy, results.scores[list(entropy)])


@pytest.mark.parametrize("towards", [-np.inf, np.inf])
def test_applying_does_not_depend_on_a_processors_last_bit(first, towards, monkeypatch):
    def elsewhere(*arguments, **options):
        scores = score(*arguments, **options)
        return scores.where(scores == 0, np.nextafter(scores, towards))

    monkeypatch.setattr(applying, "score", elsewhere)
    new = applying.NewCandidates(first / "corpus", first / "corpus" / "candidates.tsv", {}, None)
    np.testing.assert_allclose(new.by_model().table["log_odds"], read(first / "applied.tsv")["log_odds"])

    stored = Results.open(first / "corpus")
    pmi, point = (
        stored.scores["pmi"],
        stored.operating_points.set_index(["measure", "point"]).loc["pmi", "f1"],
    )
    ranked = new.by_measure("pmi").table.sort_values("line")
    assert list(ranked["selected"]) == list(pmi >= point["threshold"])
    np.testing.assert_allclose(ranked["precision"], [stored.labels[pmi >= each].mean() for each in pmi])
