from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from rocequiv import InputError
from rocequiv.roc import FPR_GRID, Resamples, resampling, roc_curve
from rocequiv.roc.resampling import tpr_on_grid


def slow_grid(labels, scores):
    """Walk the segments in exact arithmetic."""
    curve = roc_curve(labels, scores)
    segments = list(pairwise(zip(curve.fp.tolist(), curve.tp.tolist(), strict=True)))
    heights = []
    for cell in range(200):
        x = Fraction((2 * cell + 1) * int(curve.fp[-1]), 400)
        (x0, y0), (x1, y1) = next(s for s in segments if s[0][0] <= x < s[1][0])
        heights.append(float((y0 + (y1 - y0) * (x - x0) / (x1 - x0)) / int(curve.tp[-1])))
    return heights


@pytest.mark.parametrize(("negatives", "decimals"), [(2, 3), (37, 0), (400, 1), (400, 2)])
def test_curves_against_actually_resampled_rows(negatives, decimals):
    rng = np.random.default_rng(negatives)
    labels = rng.permutation(np.arange(negatives + 25) < 25)
    scores = np.round(rng.normal(labels), decimals)
    scores[:4] = np.nan, np.nan, np.inf, -np.inf
    ranking = roc_curve(labels, scores).ranking
    resamples = Resamples(labels, 35, seed=3)
    curves = resamples.curves(ranking)
    weights = resamples.weights()
    assert curves.shape == (35, len(FPR_GRID)) and curves.dtype == np.float32
    np.testing.assert_allclose(tpr_on_grid(ranking), slow_grid(labels, scores), atol=1e-14)
    for row in (0, 31, 34):
        expected = slow_grid(labels.repeat(weights[row]), scores.repeat(weights[row]))
        np.testing.assert_allclose(curves[row], expected, atol=1e-7)


@pytest.mark.parametrize("negatives", [2**16 - 1, 2**16])
def test_counts_do_not_overflow(negatives):
    labels = np.arange(negatives + 50) < 50
    scores = np.round(np.random.default_rng(0).normal(labels), 1)
    resamples = Resamples(labels, 2)
    drawn = resamples.weights()[1]
    expected = tpr_on_grid(roc_curve(labels.repeat(drawn), scores.repeat(drawn)).ranking)
    np.testing.assert_allclose(resamples.curves(roc_curve(labels, scores).ranking)[1], expected, atol=1e-7)


def test_draws_are_stratified_uniform_and_seeded():
    labels = np.arange(60) % 3 == 0
    weights = Resamples(labels, 2000).weights()
    assert set(weights[:, labels].sum(axis=1)) == {20} and set(weights[:, ~labels].sum(axis=1)) == {40}
    np.testing.assert_allclose(weights.mean(axis=0), 1, atol=0.1)
    assert np.array_equal(weights[:50], Resamples(labels, 50).weights())
    assert not np.array_equal(weights[:50], Resamples(labels, 50, seed=1).weights())


def test_refusals():
    with pytest.raises(InputError, match="other labels"):
        Resamples([0, 0, 1, 1]).curves(roc_curve([0, 1, 0, 1], [1, 2, 3, 4]).ranking)
    with pytest.raises(InputError, match="at least 2"):
        Resamples([0, 0, 1])
    with pytest.raises(InputError, match="n_resamples"):
        Resamples([0, 0, 1, 1], 0)


def test_wide_curves_are_read_as_narrow_ones_are(monkeypatch):
    rng = np.random.default_rng(0)
    x, y = (np.cumsum(rng.integers(0, 3, (5, 300)) * (np.arange(300) > 0), axis=1) for _ in "xy")
    points = [np.linspace(0, 1, 41) * x[:, -1:], [0, 7, 7.5, 200]]
    monkeypatch.setattr(resampling, "_WIDE", 1000)
    narrow = [resampling.read_off(x, y, at) for at in points]
    monkeypatch.setattr(resampling, "_WIDE", 0)
    for at, expected in zip(points, narrow, strict=True):
        np.testing.assert_array_equal(resampling.read_off(x, y, at), expected)
