"""One curve's resamples, and the uncertainty read from them."""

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

# From rows of (fp, tp) at a curve's points to some shares, a row each.
Reading = Callable[[NDArray, NDArray], NDArray]
_READ_AT_ONCE = 2_000_000  # counts; so few cost less to read than the many calls for their chunks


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
    ) -> None:
        curve, ranking = curve.given(dependence), curve.ranking
        if resamples is None:
            (ranking,), units = in_order([ranking], curve.units, row_key)
            resamples = Resamples(ranking.labels, n_resamples, seed, dependence=units)
        elif resamples.units and not curve.units:
            curve = curve.given(resamples.units)
        elif not curve.units.has_sizes_of(resamples.units):
            raise InputError("These resamples were drawn with another dependence than the curve's.")
        self.curve = curve
        self._counts = list(resamples.counts(ranking))
        if self._counts[0][0].shape[1] * resamples.n_resamples < _READ_AT_ONCE:
            self._counts = [
                (np.vstack([fp for fp, _ in self._counts]), np.vstack([tp for _, tp in self._counts]))
            ]

    @cached_property
    def curves(self) -> NDArray[np.float32]:
        """Each resampled curve's TPR on FPR_GRID, a row a resample."""
        return self._read(read_grid).astype(np.float32)

    def _read(self, reading: Reading) -> NDArray:
        return np.vstack([reading(fp, tp) for fp, tp in self._counts])


def bootstrap_of(curve: RocCurve, bootstrap: Bootstrap | None) -> Bootstrap:
    """The caller's Bootstrap if it is this curve's, or else the default one if there is none."""
    if bootstrap is None:
        return Bootstrap(curve)
    if not isinstance(bootstrap, Bootstrap) or bootstrap.curve.confusion != curve.confusion:
        raise InputError("bootstrap must be a Bootstrap of this same curve.")
    if curve.units and not curve.units.has_sizes_of(bootstrap.curve.units):
        raise InputError("bootstrap was drawn with another dependence; give it the same.")
    return bootstrap


def with_units(curve: RocCurve, dependence: Any, bootstrap: Bootstrap | None) -> RocCurve:
    """The curve with the units that the caller gave, directly or through a Bootstrap."""
    curve = curve.given(dependence)
    return bootstrap_of(curve, bootstrap).curve if bootstrap is not None else curve


def estimate(
    curve: RocCurve,
    reading: Reading,
    trials: NDArray | int,
    confidence: float | None,
    bootstrap: Bootstrap | None,
) -> tuple[NDArray, NDArray, NDArray]:
    """Shares read off the curve, with their lower and upper limits (NaN without a confidence).

    A binomial interval would ignore that the threshold is estimated too. The bootstrap's percentiles do
    not, and follow the skew beside a large tie, but collapse near 0 and 1. So they are widened to Wilson's
    interval for the number of trials that has the bootstrap's variance (`trials` at a share of 0 or 1).
    """
    share = reading(curve.fp[None], curve.tp[None])[0]
    if confidence is None:
        return share, share * np.nan, share * np.nan
    z = normal_quantile(confidence)
    # A row a share, so that each sum has the same order however many shares are asked for.
    resampled = bootstrap_of(curve, bootstrap)._read(reading).T.copy()
    if curve.units:
        resampled = share[:, None] + curve.units.widening(confidence) * (resampled - share[:, None])
    binomial = share * (1 - share)
    effective = np.where(binomial > 0, binomial / np.maximum(resampled.var(axis=1, ddof=1), 1e-300), trials)
    low, high = wilson(share, effective, z)
    lower, upper = np.quantile(resampled, [(1 - confidence) / 2, (1 + confidence) / 2], axis=1).clip(0, 1)
    return share, np.minimum(low, lower), np.maximum(high, upper)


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
    curve: RocCurve, *, confidence: float = 0.95, bootstrap: Bootstrap | None = None, dependence: Any = None
) -> Band:
    """A simultaneous confidence band for the curve on FPR_GRID, narrow where the curve is well known.

    Its width at each rate is a common multiple of the resamples' spread there, on the arcsine scale.
    """
    check_share("confidence", confidence)
    curve = with_units(curve, dependence, bootstrap)
    negatives, positives = curve.ranking.class_sizes
    scale = positives + 3 / 4

    def angle(tpr: NDArray) -> NDArray:  # Anscombe's transform: a binomial share gets variance 1/(4n)
        return np.arcsin(np.sqrt((tpr.astype(np.float64) * positives + 3 / 8) / scale))

    def back(angles: NDArray) -> NDArray:
        return (np.sin(np.clip(angles, 0, np.pi / 2)) ** 2 * scale - 3 / 8) / positives

    tpr = tpr_on_grid(curve.ranking)
    centre = angle(tpr)
    errors = np.abs(angle(bootstrap_of(curve, bootstrap).curves) - centre)
    # Resamples stop varying where the curve touches 0 or 1, but the truth is no surer there.
    spread = np.maximum(np.sqrt(np.mean(errors**2, axis=0)), 0.5 / positives**0.5)
    multiple = max(np.quantile((errors / spread).max(axis=1), confidence), normal_quantile(confidence))
    multiple *= curve.units.widening(confidence)
    low, high = back(centre - multiple * spread), back(centre + multiple * spread)
    # No resample reaches past the most extreme negative: where the sample may well have none, claim nothing.
    low[(1 - FPR_GRID) ** negatives > (1 - confidence) / 2] = 0
    high[FPR_GRID**negatives > (1 - confidence) / 2] = 1
    # A ROC curve never falls, so each limit also binds its neighbours.
    low, high = np.maximum.accumulate(low), np.minimum.accumulate(high[::-1])[::-1]
    return Band(FPR_GRID, tpr, np.clip(low, 0, tpr), np.clip(high, tpr, 1), confidence)
