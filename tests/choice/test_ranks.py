"""Ranks and bundles against their definitions."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from rocequiv import bundle, compare, rank, roc_curve
from rocequiv.choice.bundles import bundles_table
from rocequiv.choice.estimates import _simultaneous_quantiles
from rocequiv.clustering.tree import AreaTree
from rocequiv.combine.assignment import assign_folds, describe_folds
from rocequiv.roc import n_best_precision
from rocequiv.roc.units import Units


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    y = np.arange(1500) % 3 == 0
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
    barely_together = bundle(*data, margin=areas["best", "near"] * 1.05, resamples=50).set_index("measure")
    assert barely_together.at["best", "support"] < 0.7


@pytest.mark.parametrize(("measures", "dunnett"), [(2, 1.960), (3, 2.212), (6, 2.511)])
def test_equally_noisy_measures_get_the_quantile_of_dunnetts_table(measures, dunnett):
    differs = ~np.eye(measures, dtype=bool)
    quantiles = _simultaneous_quantiles(np.eye(measures), differs, confidence=0.95, seed=0)
    assert quantiles == pytest.approx(dunnett, abs=0.08)  # three standard errors of the simulation


def test_support_counts_the_resamples_that_keep_a_bundle():
    tree = AreaTree.of(["a", "b", "c"], np.array([0.01, 0.3, 0.3]), np.array([0.9, 0.89, 0.6]))
    as_found, all_alone, all_together = [0.9, 0.89, 0.6], [0.9, 0.8, 0.6], [0.9, 0.9, 0.9]
    heights = np.array([as_found, all_alone, all_alone, all_together])
    flat_curves = [np.repeat(own[:, None], 5, axis=1) for own in heights.T]
    support = bundles_table(tree, flat_curves, margin=0.02).set_index("measure")["support"]
    assert support.to_dict() == {"a": 0.5, "b": 0.5, "c": 0.75}


def test_folds_keep_units_whole(data):
    y = data[0]
    ward = np.arange(1500) // 10
    units = Units(y, {"ward": ward}, automatic=True)
    folds = assign_folds(y, 5, dependence=units)
    assert pd.Series(folds).groupby(ward).nunique().max() == 1
    assert "together" in describe_folds(folds, units)


def test_folds_do_not_claim_to_keep_units_whole_when_they_cannot(data):
    y = data[0]
    ward = np.where(y, np.arange(1500) % 1497 == 0, np.arange(1500) % 2).astype(np.intp)
    units = Units(y, {"ward": ward}, automatic=True)
    folds = assign_folds(y, 5, dependence=units)
    is_whole = pd.Series(folds).groupby(ward).nunique().max() == 1
    assert ("together" in describe_folds(folds, units)) == is_whole


@pytest.mark.parametrize("dependence", [None, np.arange(1500) // 7])
def test_precision_at_n_has_the_interval_of_the_table_of_lists(data, analysed, dependence):
    y, scores = data
    tied = scores.round()
    table = analysed(y, tied, criteria=["precision_at_100"], dependence=dependence).table
    for row in table.itertuples():
        listed = n_best_precision(roc_curve(y, tied[row.measure], dependence=dependence), 100)
        assert (row.value, row.low, row.high) == (listed.precision, listed.low, listed.high)
