"""Ranks, bundles and breakdowns against their definitions."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from made_up_results import analyse
from sklearn.metrics import average_precision_score, roc_auc_score

from rocequiv import bundle, compare, rank
from rocequiv.combine.folds import assign_folds, describe_folds
from rocequiv.report.headline import sentences
from rocequiv.roc.units import Units

QUICK = {"tests": ["delong"], "inference": {"resamples": 20}}


@pytest.fixture(scope="module")
def data():
    rng, y = np.random.default_rng(0), np.arange(1500) % 3 == 0
    common = rng.normal(size=1500)
    shifts = {"best": 1.5, "near": 1.5, "middle": 1.0, "poor": 0.3, "poorer": 0.28}
    return y, pd.DataFrame(
        {name: common + 0.2 * rng.normal(size=1500) + shift * y for name, shift in shifts.items()}
    )


@pytest.mark.parametrize(
    ("criterion", "reference"),
    [
        ("auroc", roc_auc_score),
        ("average_precision", average_precision_score),
        ("precision_at_400", lambda y, scores: y[np.argsort(-scores.to_numpy())[:400]].mean()),
    ],
)
def test_values_ranks_and_the_shortlist(data, criterion, reference):
    y, scores = data
    table = rank(y, scores, criterion=criterion).set_index("measure")
    assert table["value"].to_dict() == pytest.approx({name: reference(y, scores[name]) for name in scores})
    assert set(table.index[table["shortlist"]]) == {"best", "near"}
    assert table.loc["middle", ["rank_low", "rank", "rank_high"]].tolist() == [3, 3, 3]
    assert (table["behind_at_most"] >= table["value"].max() - table["value"]).all()


def test_no_two_curves_of_a_bundle_are_farther_apart_than_the_margin(data):
    table = bundle(*data, resamples=50).set_index("measure")
    areas = compare(*data).pairs.set_index(["a", "b"])["area"]
    for a, b in combinations(sorted(table.index), 2):
        assert (table.at[a, "bundle"] == table.at[b, "bundle"]) == (areas[a, b] <= 0.02)
    assert table["bundle"].nunique() == 3 and table.at["middle", "support"] == 1
    assert (
        bundle(*data, margin=areas["best", "near"] * 1.05, resamples=50)
        .set_index("measure")
        .at["best", "support"]
        < 0.7
    )


def test_folds_keep_units_whole_or_say_that_they_cannot(data):
    y = data[0]
    for codes, words in (
        (np.arange(1500) // 10, "kept the rows of one ward together"),
        (np.where(y, np.arange(1500) % 1497 == 0, np.arange(1500) % 2), None),
    ):
        units = Units(y, {"ward": codes.astype(np.intp)}, automatic=True)
        folds = assign_folds(y, 5, dependence=units)
        is_whole = pd.Series(folds).groupby(codes).nunique().max() == 1
        assert is_whole if words else folds.max() < 5 or not is_whole
        assert ("together" in describe_folds(folds, units)) == is_whole


def test_unfiltered_french_cannot_tell_and_a_pattern_reverses_the_order(reference_file, tmp_path):
    corpus = [str(reference_file(f"parseme/fr-{part}.cupt.xz")) for part in ("dev", "test")]
    measures = ["pmi", "log_dice", "t_score", "g2_signed", "delta_p_y_given_x"]
    results = analyse(
        tmp_path,
        "",
        input={"candidates": None, "corpus": corpus},
        extract={"min_frequency": 2},
        measures=measures,
        **QUICK,
    )
    level = results.breakdown.query("criterion == 'auroc' and level == 'VERB NOUN' and measure == 'log_dice'")
    assert (results.measures.at["log_dice", "auroc"], level["value"].item()) == pytest.approx(
        (0.663, 0.361), abs=5e-4
    )
    assert results.dependence["df"] == pytest.approx(4.6, abs=0.05)
    text = " ".join(sentences(results))
    assert (
        text.startswith("These data cannot tell") and "extract.pos_patterns" in text and "as good" not in text
    )
