from itertools import permutations

import numpy as np
import pytest
from coverage_of_intervals import CASES, MEAN
from scipy.special import ndtr
from scipy.stats import binomtest

from rocequiv import InputError, roc_curve
from rocequiv.roc import n_best_precision, pecina_average_precision


def test_n_best_is_the_mean_over_all_ways_to_break_ties():
    labels = np.array([1, 0, 1, 0, 0, 1])
    scores = np.array([3, 2, 2, 2, 1, 1])
    n = np.arange(1, 7)
    hits = np.mean([labels[np.lexsort((order, -scores))].cumsum() for order in permutations(range(6))], 0)
    found = n_best_precision(roc_curve(labels, scores), n)
    np.testing.assert_allclose([found.tp, found.precision, found.recall], [hits, hits / n, hits / 3])
    assert found.baseline == 0.5 and np.all((found.low <= found.precision) & (found.precision <= found.high))
    assert n_best_precision(roc_curve(labels, scores), 2).rows() == found.rows()[1:2]


def test_a_list_of_one_class_and_the_whole_list_get_wilsons_interval():
    labels = np.arange(1000) >= 800
    scores = np.arange(1000)
    found = n_best_precision(roc_curve(labels, scores), [50, 1000])
    expected = [binomtest(*counts).proportion_ci(method="wilson") for counts in [(50, 50), (200, 1000)]]
    np.testing.assert_allclose(np.transpose([found.low, found.high]), expected, atol=1e-4)


@pytest.mark.parametrize("case", ["continuous", "five levels", "two levels"])
def test_the_interval_covers_when_the_number_of_positives_is_random(case):
    cuts = CASES[case].cuts
    _, fpr, tpr = CASES[case].true_curve()
    truth = np.interp(100, 450 * fpr + 150 * tpr, 150 * tpr) / 100
    rng = np.random.default_rng(3)
    held = []
    for _ in range(1500):
        labels = rng.random(600) < 0.25
        scores = rng.normal(MEAN * labels)
        curve = roc_curve(labels, scores if cuts is None else np.searchsorted(cuts, scores))
        found = n_best_precision(curve, 100)
        held.append(found.low <= truth <= found.high)
    assert 0.93 <= np.mean(held) <= 0.98


@pytest.mark.parametrize(("prevalence", "shift"), [(0.1, 4), (0.09, 6)])
def test_the_interval_covers_when_a_strong_scorer_runs_out_of_positives(prevalence, shift):
    thresholds = np.linspace(12, -6, 20_001)
    tp = 1000 * prevalence * ndtr(shift - thresholds)
    truth = np.interp(100, tp + 1000 * (1 - prevalence) * ndtr(-thresholds), tp) / 100
    rng = np.random.default_rng(4)
    held = []
    for _ in range(1000):
        labels = rng.random(1000) < prevalence
        found = n_best_precision(roc_curve(labels, rng.normal(shift * labels)), 100)
        held.append(found.low <= truth <= found.high)
    assert np.mean(held) >= 0.93


@pytest.mark.parametrize("n", [0, 5, 1.5, [1, np.nan], "2"])
def test_bad_lengths(n):
    with pytest.raises(InputError, match="from 1 to 4"):
        n_best_precision(roc_curve([0, 0, 1, 1], range(4)), n)


def test_pecinas_average_against_its_definition(tied):
    labels, scores = tied
    precisions = [labels[scores >= score].mean() for score in np.sort(scores[labels])[::-1]]
    tenths = np.repeat(precisions, 10)[len(precisions) : -len(precisions)]
    curve = roc_curve(labels, scores)
    assert pecina_average_precision(curve) == pytest.approx(tenths.mean())
    assert pecina_average_precision(curve, (0, 1)) == pytest.approx(curve.average_precision)
