from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from rocequiv import Confusion, InputError, rate, roc_curve
from rocequiv.roc import at_level, at_power, best_threshold, best_thresholds, break_even, crossing, crossings

GAINS = {
    "youden": lambda c: Fraction(c.tp, c.tp + c.fn) - Fraction(c.fp, c.fp + c.tn),
    "closest_to_corner": lambda c: -(Fraction(c.fn, c.tp + c.fn) ** 2) - Fraction(c.fp, c.fp + c.tn) ** 2,
    "f1": lambda c: Fraction(2 * c.tp, 2 * c.tp + c.fp + c.fn),
    "cost": lambda c: -(c.fp + 3 * c.fn),
}


@pytest.mark.parametrize("criterion", GAINS)
def test_best_thresholds_against_exact_search(tied, criterion):
    gains = {t: GAINS[criterion](Confusion.from_scores(*tied, t)) for t in {np.inf, *tied[1]}}
    expected = sorted((t for t, gain in gains.items() if gain == max(gains.values())), reverse=True)
    curve = roc_curve(*tied)
    costs = {"cost_fn": 3} if criterion == "cost" else {}
    assert [point.threshold for point in best_thresholds(curve, criterion, **costs)] == expected
    assert best_threshold(curve, criterion, **costs).threshold == expected[0]


def test_equal_optima_survive_rounding_and_even_prevalence_gives_youden():
    curve = roc_curve([0, 1] * 10, range(20))
    assert len(best_thresholds(curve)) == 10
    curve = roc_curve([0, 0, 0, 1, 0, 0, 1, 1], range(8))
    assert best_threshold(curve, "cost", prevalence=0.5).threshold == best_threshold(curve).threshold == 6
    assert best_threshold(curve, "cost", prevalence=0.9).threshold == 3


@pytest.mark.parametrize("share", [0, 0.05, 0.5, 0.95, 1])
def test_level_and_power_against_direct_search(tied, share):
    y, scores = tied
    curve = roc_curve(y, scores)
    cuts = [np.inf, *scores]
    rough = at_level(curve, share, confidence=None)
    fine = at_power(curve, share, confidence=None)
    assert rough.threshold == min(t for t in cuts if np.mean(scores[~y] >= t) <= share)
    assert fine.threshold == max(t for t in cuts if np.mean(scores[y] >= t) >= share)
    assert rough.confusion == Confusion.from_scores(y, scores, rough.threshold)
    assert fine.confusion == Confusion.from_scores(y, scores, fine.threshold)
    assert rough.tpr == pytest.approx(np.interp(share + 1e-12, curve.fpr, curve.tpr), abs=1e-9)
    assert fine.fpr == pytest.approx(np.interp(share - 1e-12, curve.tpr, curve.fpr), abs=1e-9)


def test_a_level_or_power_met_exactly_is_not_lost_to_rounding():
    curve = roc_curve([0, 1] * 100, range(200))
    for count in range(101):
        assert at_level(curve, count / 100, confidence=None).confusion.fp == count
        assert at_power(curve, count / 100, confidence=None).confusion.tp == count


def test_threshold_intervals_are_binomial_order_statistics():
    curve = roc_curve([0] * 400 + [1] * 20, [*-np.arange(1, 401), *range(20)])
    fewest, most = stats.binom.interval(0.95, 400, 0.05)
    assert at_level(curve).threshold_interval == (-(most + 1), -fewest)
    assert at_power(curve).threshold_interval == (-np.inf, 20 - stats.binom.ppf(0.025, 20, 0.95))


def test_a_perfect_sample_keeps_its_uncertainty():
    point = at_level(roc_curve([0] * 40 + [1] * 20, range(60)))
    assert point.tpr_interval == pytest.approx(stats.binomtest(20, 20).proportion_ci(method="wilson"))


def test_precision_meets_recall_at_the_number_of_positives_in_every_small_ranking():
    for labels, scores in product(product([0, 1], repeat=5), ([5, 4, 3, 2, 1], [3, 2, 2, 2, 1], [1] * 5)):
        if 0 < sum(labels) < 5:
            curve = roc_curve(labels, scores)
            expected = np.interp(sum(labels), curve.tp + curve.fp, curve.tpr)
            assert crossing(curve).value == pytest.approx(expected, abs=1e-14)
            assert break_even(curve, confidence=None).tpr == pytest.approx(expected)


def test_crossing_inside_a_tie_and_at_a_threshold():
    inside = crossing(roc_curve([1, 1, 0, 0, 0], [3, 2, 2, 2, 1]))
    assert (inside.value, inside.threshold, inside.attained) == (pytest.approx(2 / 3), 2, False)
    at = crossing(roc_curve([1, 0, 1, 0], [4, 3, 2, 1]))
    assert (at.value, at.threshold, at.attained) == (0.5, 3, True)


def test_rates_are_equal_at_every_crossing_and_none_is_missed(tied):
    curve = roc_curve(*tied)
    for first, second in combinations(rate(["SPC", "PPV", "F1", "NPV"]), 2):
        found = crossings(curve, first.name, second.name)
        signs = np.sign(first(curve) - second(curve))
        assert len(found) >= np.count_nonzero(np.diff(signs[np.abs(signs) == 1]))
        for each in found:
            assert second(each.confusion) == pytest.approx(each.value, abs=1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda curve: crossing(curve, "TPR", "recall"), "same rate"),
        (lambda curve: crossing(curve, "TPR", "AUROC"), "whole curve"),
        (lambda curve: crossing(curve, "PPV", "MCC"), "never meet"),
        (lambda curve: best_threshold(curve, "yuden"), "Did you mean 'youden'"),
        (lambda curve: best_threshold(curve, cost_fn=2), 'criterion="cost"'),
        (lambda curve: best_threshold(curve, "cost", cost_fn=-2), "positive numbers"),
        (lambda curve: at_level(curve, 5), "level"),
        (lambda curve: at_power(curve, 95), "power"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call(roc_curve([0, 0, 1, 1], [1, 1, 1, 1]))
