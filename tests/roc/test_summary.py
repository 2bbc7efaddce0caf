import json

import numpy as np
import pytest
from coverage_of_intervals import coverage

from rocequiv import InputError, roc_curve
from rocequiv.equivalence import effect_size
from rocequiv.roc import Bootstrap, Resamples, at_power, roc_band, summarise


def as_text(summary):
    arrays = summary.resampled[::50].tolist(), summary.band_low.tolist(), summary.band_high.tolist()
    return json.dumps([summary.row, summary.operating_points, summary.n_best, *arrays])


def test_nothing_depends_on_row_order(tied):
    labels, scores = tied
    order = np.random.default_rng(1).permutation(len(labels))
    one, other = (summarise(roc_curve(labels[o], scores[o]), n_best=[10]) for o in (order, order[::-1]))
    assert as_text(one) == as_text(other)


def test_summary_holds_what_the_single_functions_give(tied):
    curve = roc_curve(*tied)
    resamples = Resamples(tied[0], 100)
    found = summarise(curve, resamples, confidence=0.9, power=0.8, n_best=(20, 5, 5000))
    given = {"confidence": 0.9, "bootstrap": Bootstrap(curve, resamples)}
    assert list(found.row)[:4] == ["auroc", "auroc_low", "auroc_high", "average_precision"]
    assert (found.row["auroc_low"], found.row["auroc_high"]) == curve.auroc_interval(0.9)
    assert np.array_equal(found.resampled, resamples.curves(curve.ranking))
    assert np.array_equal(found.band_low, roc_band(curve, **given).low)
    fine = {"point": "fine_translation", **at_power(curve, 0.8, **given).row()}
    np.testing.assert_equal(found.operating_points[1], fine)
    assert len({tuple(point) for point in found.operating_points}) == 1
    assert [row["n"] for row in found.n_best] == [5, 20]


@pytest.mark.parametrize(
    "scores",
    [[1] * 4, [None] * 4, [1, 2, 3, 4], [4, 3, 2, 1], [None, np.inf, -np.inf, np.inf]],
    ids=["constant", "missing", "perfect", "reversed", "extreme"],
)
def test_degenerate_curves(scores):
    curve = roc_curve([0, 0, 1, 1], scores)
    found = summarise(curve)
    band = roc_band(curve)
    assert np.isfinite(list(found.row.values())).all() and found.n_best == []
    assert np.all((band.low >= 0) & (band.low <= band.tpr) & (band.tpr <= band.high) & (band.high <= 1))
    assert band.half_width > 0.3  # four candidates say next to nothing


def test_another_curves_bootstrap_is_refused():
    with pytest.raises(InputError, match="same curve"):
        roc_band(roc_curve([0, 0, 1, 1], range(4)), bootstrap=Bootstrap(roc_curve([0, 1, 0, 1], range(4))))


@pytest.mark.parametrize("case", ["continuous", "one column", "two columns", "sampling weights"])
def test_intervals_cover_in_a_short_simulation(case):
    shares = coverage(case, runs=60, resamples=96).drop(["degrees of freedom", "bound on the area"])
    assert shares.min() >= 0.85  # 3.5 standard errors below 0.95
    assert 0.93 <= shares.mean() <= 0.98


def test_two_columns_without_effect_widen_nothing_much():
    """Their bootstrap has three times the variance, so it would widen everything by a factor of 1.7."""
    rng = np.random.default_rng(0)
    labels = rng.random(3000) < 0.3
    a, b = rng.normal(labels, size=(2, 3000))

    def widths(dependence):
        found = summarise(roc_curve(labels, a, dependence=dependence))
        rough, fine, *_ = found.operating_points
        size = effect_size(labels, a, b, dependence=dependence)
        return np.array(
            [
                found.row["band_half_width"],
                rough["curve_tpr_high"] - rough["curve_tpr_low"],
                fine["curve_fpr_high"] - fine["curve_fpr_low"],
                size.area_upper - size.area,
            ]
        )

    np.testing.assert_allclose(widths(rng.integers(200, size=(3000, 2))), widths(None), rtol=0.2)
