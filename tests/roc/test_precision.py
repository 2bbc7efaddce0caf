from itertools import permutations

import numpy as np
import pytest
from scipy.stats import binomtest

from rocequiv import InputError, roc_curve
from rocequiv.roc import n_best_precision, pecina_average_precision


def test_n_best_is_the_mean_over_all_ways_to_break_ties():
    labels, scores, n = np.array([1, 0, 1, 0, 0, 1]), np.array([3, 2, 2, 2, 1, 1]), np.arange(1, 7)
    hits = np.mean([labels[np.lexsort((order, -scores))].cumsum() for order in permutations(range(6))], 0)
    found = n_best_precision(roc_curve(labels, scores), n)
    np.testing.assert_allclose([found.tp, found.precision, found.recall], [hits, hits / n, hits / 3])
    assert found.baseline == 0.5 and np.all((found.low <= found.precision) & (found.precision <= found.high))
    assert n_best_precision(roc_curve(labels, scores), 2).rows() == found.rows()[1:2]


def test_a_list_that_holds_a_whole_class_keeps_its_uncertainty():
    labels, scores = np.arange(100) >= 80, np.arange(100)
    most = binomtest(20, 20).proportion_ci(method="wilson").low * 20
    best = n_best_precision(roc_curve(labels, scores), [50, 100])
    np.testing.assert_allclose([best.low, best.high], [[most / 50, 0.2], [0.4, 0.2]])
    worst = n_best_precision(roc_curve(~labels, scores), 50)
    assert (worst.low, worst.high) == pytest.approx((0.6, 1 - most / 50))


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
