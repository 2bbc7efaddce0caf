"""One curve's resamples, and the uncertainty read from them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocequiv._base.errors import InputError
from rocequiv.roc.curve import RocCurve
from rocequiv.roc.inputs import check_share
from rocequiv.roc.intervals import normal_quantile, wilson
from rocequiv.roc.ordering import in_order
from rocequiv.roc.resampling import FPR_GRID, Resamples, read_grid, tpr_on_grid
from rocequiv.roc.rescaling import deviation_scale

# From (fp, tp) at a curve's points to some shares. All three have one row per resample.
Reading = Callable[[NDArray, NDArray], NDArray]
_READ_AT_ONCE = 2_000_000  # up to so many counts, one call costs less than a call for each chunk


class Bootstrap:
    """A curve's resampled counts. Pass one to several functions to count only once.

    Without `resamples`, `n_resamples` are drawn from `seed` in a way that ignores row order; see
    `compare` for `row_key`.
    """

    def __init__(
        self,
        curve: RocCurve,
        resamples: Resamples | None = None,
        *,
        n_resamples: int = 500,
        seed: int = 0,
        row_key: ArrayLike | None = None,
        dependence: Any = None,
        sample_weight: Any = None,
    ) -> None:
        curve = curve.given(dependence, sample_weight)
        if resamples is None:
            (ranking,), units = in_order([curve.ranking], curve.units, row_key)
            resamples = Resamples(ranking.labels, n_resamples, seed, dependence=units)
        else:
            curve = _as_resampled(curve, resamples)
            ranking = curve.ranking
        self.curve = curve
        # A resample may have its best threshold at any positive, also inside a vertical run of the curve.
        of_rows = RocCurve(curve.ranking.with_weights(None))
        self.points = np.union1d(of_rows.corners, 1 + np.flatnonzero(np.diff(of_rows.tp)))
        self._counts = list(resamples.counts(ranking, self.points))
        if len(self.points) * resamples.n_resamples < _READ_AT_ONCE:
            fp_chunks, tp_chunks = zip(*self._counts, strict=True)
            self._counts = [(np.vstack(fp_chunks), np.vstack(tp_chunks))]

    @cached_property
    def curves(self) -> NDArray[np.float32]:
        """Each resampled curve's TPR on FPR_GRID, one row per resample."""
        return self.read(read_grid).astype(np.float32)

    def read(self, reading: Reading) -> NDArray:
        """What `reading` makes of each resample's counts at the curve's `points`."""
        return np.vstack([reading(fp, tp) for fp, tp in self._counts])


def _as_resampled(curve: RocCurve, resamples: Resamples) -> RocCurve:
    """The curve with the units and weights of the resamples, where it has none of its own."""
    if curve.ranking.weights is None:
        curve = curve.given(None, resamples.units.weights)
    if resamples.units and not curve.units:
        return curve.given(resamples.units)
    if not curve.units.has_sizes_of(resamples.units):
        raise InputError("These resamples were drawn with another dependence than the curve's.")
    return curve


def bootstrap_of(curve: RocCurve, bootstrap: Bootstrap | None) -> Bootstrap:
    """The caller's Bootstrap, which must be this curve's; or the default one if there is none."""
    if bootstrap is None:
        return Bootstrap(curve)
    if not isinstance(bootstrap, Bootstrap) or not _is_same_curve(curve, bootstrap.curve):
        raise InputError("bootstrap must be a Bootstrap of this same curve.")
    if curve.units and not curve.units.has_sizes_of(bootstrap.curve.units):
        raise InputError("bootstrap was drawn with another dependence; give it the same.")
    return bootstrap


def _is_same_curve(curve: RocCurve, resampled: RocCurve) -> bool:
    if curve.ranking.weights is None and resampled.ranking.weights is not None:
        resampled = RocCurve(resampled.ranking.with_weights(None))
    return curve.confusion == resampled.confusion


def as_sampled(curve: RocCurve, dependence: Any, sample_weight: Any, bootstrap: Bootstrap | None) -> RocCurve:
    """The curve with the units and weights that the caller gave, directly or through a Bootstrap."""
    curve = curve.given(dependence, sample_weight)
    return curve if bootstrap is None else bootstrap_of(curve, bootstrap).curve


def estimate(
    curve: RocCurve,
    reading: Reading,
    trials: float,
    length: float,
    confidence: float | None,
    bootstrap: Bootstrap | None,
) -> tuple[float, tuple[float, float]]:
    """A share that is read off the curve, and its interval (NaN without a confidence).

    A binomial interval would ignore that the threshold is estimated too. The bootstrap's percentiles allow
    for that, and follow the skew beside a large tie, but they collapse near 0 and 1. So they are widened to
    Wilson's interval for the number of trials that has the bootstrap's variance. At a share of 0 or 1 that
    number is `trials`. The share is read where the list has this `length`.
    """
    share = reading(curve.fp[None], curve.tp[None]).item()
    if confidence is None:
        return share, (math.nan, math.nan)
    z = normal_quantile(confidence)
    resampled = bootstrap_of(curve, bootstrap).read(reading).ravel()
    if curve.units.uses_student:
        stretch = curve.units.widening(confidence) * deviation_scale(curve, length)
        resampled = share + stretch * (resampled - share)
    binomial = share * (1 - share)
    if binomial > 0:
        trials = binomial / max(resampled.var(ddof=1), 1e-300)
    low, high = wilson(share, trials, z)
    lower, upper = np.quantile(resampled, [(1 - confidence) / 2, (1 + confidence) / 2]).clip(0, 1)
    return share, (float(min(low, lower)), float(max(high, upper)))


@dataclass(frozen=True, eq=False)
class Band:
    """Limits that hold the true curve at all rates `fpr` at once, around the observed `tpr`."""

    fpr: NDArray[np.float64]
    tpr: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    confidence: float

    @property
    def half_width(self) -> float:
        """Half the band's mean height."""
        return float(np.mean(self.high - self.low) / 2)


def roc_band(
    curve: RocCurve,
    *,
    confidence: float = 0.95,
    bootstrap: Bootstrap | None = None,
    dependence: Any = None,
    sample_weight: Any = None,
) -> Band:
    """A simultaneous confidence band for the curve on FPR_GRID, narrow where the curve is well known.

    Its width at each rate is a common multiple of the resamples' spread there, on the arcsine scale.
    """
    check_share("confidence", confidence)
    curve = as_sampled(curve, dependence, sample_weight, bootstrap)
    negatives, positives = curve.ranking.effective_sizes
    scale = positives + 3 / 4

    def angle(tpr: NDArray) -> NDArray:  # Anscombe's transform: a binomial share gets variance 1/(4n)
        return np.arcsin(np.sqrt((tpr.astype(np.float64) * positives + 3 / 8) / scale))

    def back(angles: NDArray) -> NDArray:
        return (np.sin(np.clip(angles, 0, np.pi / 2)) ** 2 * scale - 3 / 8) / positives

    tpr = tpr_on_grid(curve.ranking)
    centre = angle(tpr)
    errors = np.abs(angle(bootstrap_of(curve, bootstrap).curves) - centre)
    errors *= deviation_scale(curve, FPR_GRID * curve.fp[-1] + tpr * curve.tp[-1])
    # Resamples stop varying where the curve touches 0 or 1, but the true curve is still uncertain there.
    spread = np.maximum(np.sqrt(np.mean(errors**2, axis=0)), 0.5 / positives**0.5)
    multiple = max(np.quantile((errors / spread).max(axis=1), confidence), normal_quantile(confidence))
    multiple *= curve.units.widening(confidence)
    low, high = back(centre - multiple * spread), back(centre + multiple * spread)
    # No resample goes beyond the most extreme negative. Where the sample may well have none, claim nothing.
    low[(1 - FPR_GRID) ** negatives > (1 - confidence) / 2] = 0
    high[FPR_GRID**negatives > (1 - confidence) / 2] = 1
    # A ROC curve never falls, so each limit also binds its neighbours.
    low = np.maximum.accumulate(low)
    high = np.minimum.accumulate(high[::-1])[::-1]
    return Band(FPR_GRID, tpr, np.clip(low, 0, tpr), np.clip(high, tpr, 1), confidence)
