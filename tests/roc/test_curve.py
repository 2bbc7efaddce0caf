import subprocess
import sys
from itertools import permutations

import numpy as np
import pytest
from sklearn import metrics

from rocequiv import Confusion, InputError, roc_curve
from rocequiv.roc import partial_auroc, precision_recall


def test_against_scikit_learn(tied):
    curve = roc_curve(*tied)
    expected = metrics.roc_curve(*tied, drop_intermediate=False)
    np.testing.assert_allclose((curve.fpr, curve.tpr, curve.thresholds), expected)
    assert curve.auroc == pytest.approx(metrics.roc_auc_score(*tied))
    assert curve.average_precision == pytest.approx(metrics.average_precision_score(*tied))
    for end in (0.03, 0.1, 0.77, 1):
        area = metrics.roc_auc_score(*tied, max_fpr=end)
        assert partial_auroc(curve, fpr=end, mcclish=True) == pytest.approx(area)
    precision, recall, thresholds = metrics.precision_recall_curve(*tied)
    found = precision_recall(curve)
    np.testing.assert_allclose(
        (found.precision, found.recall, found.thresholds),
        (precision[-2::-1], recall[-2::-1], thresholds[::-1]),
    )


def test_variance_against_all_pairs(tied):
    labels, scores = tied
    wins = (np.sign(scores[labels, None] - scores[~labels]) + 1) / 2
    variance = sum(wins.mean(axis=k).var(ddof=1) / wins.shape[1 - k] for k in (0, 1))
    assert roc_curve(labels, scores).auroc_variance == pytest.approx(variance)


def test_partial_areas_add_up(tied):
    curve = roc_curve(*tied)
    for axis in ("fpr", "tpr"):
        parts = [partial_auroc(curve, **{axis: ends}) for ends in ((0, 0.13), (0.13, 0.5), (0.5, 1))]
        assert sum(parts) == pytest.approx(curve.auroc)
    assert partial_auroc(curve, tpr=0.9) == partial_auroc(curve, tpr=(0.9, 1))


@pytest.mark.parametrize(
    "ranges", [{}, {"fpr": 0.1, "tpr": 0.9}, {"fpr": 0}, {"fpr": 10}, {"tpr": (0.9, 0.2)}, {"fpr": np.nan}]
)
def test_bad_partial_ranges(ranges):
    with pytest.raises(InputError, match="pr"):
        partial_auroc(roc_curve([0, 1], [0, 1]), **ranges)


def test_corners_draw_the_same_curve(tied):
    curve = roc_curve(*tied)
    fp, tp = curve.fp[curve.corners], curve.tp[curve.corners]
    np.testing.assert_allclose(np.interp(curve.fp + curve.tp, fp + tp, tp), curve.tp)
    assert roc_curve([0, 0, 0, 1, 1], range(5)).corners.tolist() == [0, 2, 5]


def test_ties_move_together_in_every_row_order():
    for rows in set(permutations(zip([0, 0, 0, 1, 1, 1], [1, 2, 2, 2, 2, 3], strict=True))):
        curve = roc_curve(*zip(*rows, strict=True))
        assert (curve.fp.tolist(), curve.tp.tolist(), curve.auroc) == ([0, 0, 2, 3], [0, 1, 3, 3], 7 / 9)


@pytest.mark.parametrize("unit", [1e-15, 5e-324, 1e300])
def test_scores_of_any_size_stay_distinct_through_a_file(unit, tmp_path):
    np.savetxt(tmp_path / "scores", unit * np.arange(1, 5))
    curve = roc_curve([0, 0, 1, 1], np.loadtxt(tmp_path / "scores"))
    assert (curve.auroc, curve.n_distinct) == (1, 4)


@pytest.mark.parametrize("score", [1.0, 0.0, -1e300, np.float32(0.1)])
def test_neighbouring_floats_stay_distinct_and_thresholds_separate_them(score):
    scores = np.array([score, np.nextafter(score, type(score)(np.inf))])
    curve = roc_curve([0, 1], scores)
    assert curve.auroc == 1
    assert Confusion.from_scores([0, 1], scores, curve.thresholds) == curve.confusion


def test_infinite_scores_tie_and_reach_both_corners():
    curve = roc_curve([0, 0, 1, 0, 1, 1], [-np.inf, 1, 2, np.inf, np.inf, np.inf])
    assert (curve.fp.tolist(), curve.tp.tolist(), curve.auroc) == ([0, 1, 1, 2, 3], [0, 2, 3, 3, 3], 7 / 9)
    np.testing.assert_array_equal(curve.thresholds, [np.nan, np.inf, 2, 1, -np.inf])


def test_infinite_and_missing_scores_act_as_extreme_ones(tied):
    labels, scores = tied
    odd = scores.copy()
    plain = scores.copy()
    odd[:9] = [np.inf, -np.inf, np.nan] * 3
    plain[:9] = [1e6, -1e6, -2e6] * 3
    curve = roc_curve(labels, odd)
    expected = roc_curve(labels, plain)
    assert curve.confusion == expected.confusion and curve.auroc_interval() == expected.auroc_interval()
    assert (curve.n_missing, curve.n_distinct) == (3, expected.n_distinct - 1)
    assert np.isnan(curve.thresholds[[0, -1]]).all()
    assert Confusion.from_scores(labels, odd, curve.thresholds[1:-1]) == curve.confusion[1:-1]


def test_interval_on_a_large_sample():
    curve = roc_curve(np.repeat([1, 0], 100_000), np.repeat([1, 0, 1, 0], [75_000, 25_000, 25_000, 75_000]))
    assert curve.auroc == 0.75
    assert curve.auroc_variance == pytest.approx(9.37509375094e-07, rel=1e-11, abs=0)
    assert curve.auroc_interval() == pytest.approx((0.748102263543, 0.751897736457), abs=1e-12)


def test_direction_is_never_taken_from_the_data(tied):
    curve = roc_curve([1, 1, 1, 0, 0, 0], [1, 2, 4, 3, 5, 6])
    assert curve.auroc == 1 / 9 and curve.below_chance and "below chance" in repr(curve)
    labels, scores = tied
    assert roc_curve(labels, -scores).auroc == pytest.approx(1 - roc_curve(labels, scores).auroc)


@pytest.mark.parametrize("score", [3, np.inf, None])
@pytest.mark.parametrize("positives", [1, 2, 4])
def test_a_useless_scorer_has_the_prevalence_as_average_precision(score, positives):
    curve = roc_curve(np.arange(5) < positives, [score] * 5)
    assert (curve.average_precision, curve.auroc, curve.below_chance) == (positives / 5, 0.5, False)


def test_intervals_need_two_of_each_class_and_a_share():
    with pytest.raises(InputError, match="at least 2"):
        roc_curve([1, 0, 0], [1, 2, 3]).auroc_interval()
    with pytest.raises(InputError, match="confidence"):
        roc_curve([1, 1, 0, 0], [1, 2, 3, 4]).auroc_interval(95)


def test_import_is_light():
    code = "import sys, rocequiv.roc; print({'pandas', 'matplotlib', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
