import numpy as np
import pytest
from scipy.special import ndtr

from rocequiv import roc_curve
from rocequiv.roc import Bootstrap, Resamples, best_threshold, best_thresholds, optimism


def test_the_correction_against_actually_resampled_rows(tied):
    labels, scores = tied
    resamples = Resamples(labels, 40)
    curve = roc_curve(labels, scores)

    def rates(rows, threshold):
        called = scores[rows] >= threshold
        return np.array([called[labels[rows]].mean(), 1 - called[~labels[rows]].mean()])

    everything = np.arange(len(labels))
    gaps = []
    for draws in resamples.weights():
        rows = everything.repeat(draws)
        chosen = best_threshold(roc_curve(labels[rows], scores[rows]), confidence=None).threshold
        gaps.append(rates(rows, chosen) - rates(everything, chosen))
    point = best_threshold(curve, bootstrap=Bootstrap(curve, resamples))
    expected = np.clip(rates(everything, point.threshold) - 2 ** (1 / 3) * np.mean(gaps, axis=0), 0, 1)
    assert [point.corrected["tpr"].value, point.corrected["spc"].value] == pytest.approx(expected)
    assert point.threshold_interval[0] <= point.threshold <= point.threshold_interval[1]


def test_the_correction_removes_most_of_the_optimism_in_small_samples():
    rng = np.random.default_rng(0)
    labels = np.arange(100) < 40
    apparent = []
    corrected = []
    for _ in range(300):
        curve = roc_curve(labels, rng.normal(0.8 * labels))
        point = best_threshold(curve, bootstrap=Bootstrap(curve, n_resamples=32))
        truth = ndtr(0.8 - point.threshold) + ndtr(point.threshold)
        apparent.append(point.tpr + 1 - point.fpr - truth)
        corrected.append(point.corrected["tpr"].value + point.corrected["spc"].value - truth)
    assert np.mean(apparent) > 0.07
    assert abs(np.mean(corrected)) < np.mean(apparent) / 2


def test_a_perfect_cut_off_keeps_its_uncertainty_and_a_useless_one_has_no_precision():
    labels = np.arange(40) >= 20
    perfect = best_threshold(roc_curve(labels, np.arange(40)))
    assert all(0.75 < rate.low < 0.85 for rate in perfect.corrected.values())
    never = best_threshold(roc_curve(labels, np.zeros(40)))
    assert np.isnan(never.corrected["ppv"]).all() and never.corrected["tpr"].value == 0


def test_no_correction_without_a_confidence_or_with_one_positive():
    curve = roc_curve([0, 0, 1, 0, 1, 1], range(6))
    assert best_threshold(curve).corrected == best_thresholds(curve)[0].corrected != {}
    assert best_threshold(curve, confidence=None).corrected == {}
    assert best_threshold(roc_curve([0, 0, 1], range(3))).corrected == {}


@pytest.mark.parametrize("criterion", ["youden", "closest_to_corner", "f1", "cost"])
def test_searching_only_near_the_best_changes_nothing(criterion, monkeypatch):
    rng = np.random.default_rng(0)
    labels = rng.random(3000) < 0.3
    curve = roc_curve(labels, rng.normal(labels))
    bootstrap = Bootstrap(curve, n_resamples=32)
    found = best_threshold(curve, criterion, bootstrap=bootstrap)
    monkeypatch.setattr(optimism, "_STRIDE", 10_000)
    assert best_threshold(curve, criterion, bootstrap=bootstrap) == found
