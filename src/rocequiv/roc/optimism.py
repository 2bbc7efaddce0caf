"""What to expect on new data from a cut-off that was chosen on these data.

The sample's rates at its own best cut-off are too good. Each resample chooses its own best cut-off, and the
sample then serves as its new data. The mean gap between the two estimates the optimism (Efron 1983).
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocequiv.roc.bootstrap import Bootstrap
from rocequiv.roc.intervals import modified_wilson
from rocequiv.roc.rescaling import deviation_scale
from rocequiv.roc.shares import share_among

Floats = NDArray[np.float64]

# The loss of each cut-off, from its false and true positives and the numbers of negatives and positives.
Loss = Callable[[NDArray, NDArray, NDArray, NDArray], NDArray]

CORRECTED_RATES = ("tpr", "spc", "ppv", "npv")
_STRIDE = 16

# A resample has the sample's noise and its own, so 2^(2/3) times the optimism. The gap shows half of that.
_WHOLE_OPTIMISM = 2 ** (1 / 3)


class Estimate(NamedTuple):
    """A value with the limits of its confidence interval."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


class ResampledChoice:
    """The cut-off that each resample would choose by one loss, and how optimistic its rates are."""

    def __init__(self, bootstrap: Bootstrap, loss: Loss) -> None:
        self.curve = curve = bootstrap.curve
        self._scales: dict[int, float] = {}
        points = bootstrap.points
        # A point that adds no positive to the one before it cannot be the best.
        can_be_best = np.flatnonzero(np.append(True, np.diff(curve.tp[points]) > 0))

        def choose(fp: NDArray, tp: NDArray) -> NDArray:
            negatives = fp[:, -1:].astype(np.float64)
            positives = tp[:, -1:].astype(np.float64)
            near = _near_the_best(fp, tp, can_be_best, loss)
            losses = loss(fp[:, near], tp[:, near], negatives, positives)
            best = near[is_least(losses).argmax(axis=1)][:, None]
            own_fp, own_tp = (np.take_along_axis(counts, best, axis=1) for counts in (fp, tp))
            return np.hstack([points[best], _rates(own_fp, own_tp, negatives, positives)])

        found = bootstrap.read(choose)
        self._chosen = found[:, 0].astype(np.intp)
        in_sample = _rates(
            curve.fp[self._chosen, None], curve.tp[self._chosen, None], *curve.ranking.class_sizes
        )
        gaps = found[:, 1:] - in_sample
        defined = np.maximum(np.count_nonzero(~np.isnan(gaps), axis=0), 1)
        self._optimism = _WHOLE_OPTIMISM * np.nansum(gaps, axis=0) / defined

    def corrected_rates(self, point: int, confidence: float) -> dict[str, Estimate]:
        """Sensitivity, specificity and the predictive values at the sample's best point, minus optimism."""
        ranking, units = self.curve.in_canonical_order
        positive = ranking.labels
        called = ranking.block >= len(ranking.values) - point
        is_right = called == positive
        among = {"tpr": positive, "spc": ~positive, "ppv": called, "npv": ~called}
        # The optimism of a best cut-off grows with the 4/3 power of the noise.
        optimism = self._optimism * self._scale(point) ** (4 / 3)
        rates = {}
        for name, gap in zip(CORRECTED_RATES, optimism, strict=True):
            rates[name] = Estimate()
            if among[name].any():
                share = share_among(ranking, is_right, among[name])
                value = float(np.clip(share.value - gap, 0, 1))
                low, high = modified_wilson(value, share.effective_trials(units), units.quantile(confidence))
                rates[name] = Estimate(value, low, high)
        return rates

    def threshold_interval(self, point: int, confidence: float) -> tuple[float, float]:
        """Where the population's best cut-off may lie: the percentiles of the resamples' choices."""
        curve = self.curve
        lengths = curve.fp + curve.tp
        stretch = curve.units.widening(confidence) * self._scale(point)
        tails = [(1 - confidence) / 2, (1 + confidence) / 2]
        deviations = np.quantile(lengths[self._chosen], tails, method="inverted_cdf") - lengths[point]
        ends = lengths[point] + stretch * np.array([min(deviations[0], 0), max(deviations[1], 0)])
        nearest = np.rint(np.interp(ends, lengths, np.arange(len(lengths)))).astype(np.intp)
        high, low = curve.thresholds[nearest].tolist()
        # NaN marks an end of the curve that no threshold gives.
        if math.isnan(low):
            low = -math.inf if nearest[1] else math.inf
        if math.isnan(high):
            high = -math.inf if nearest[0] else math.inf
        return low, high

    def _scale(self, point: int) -> float:
        if point not in self._scales:
            length = self.curve.fp[point] + self.curve.tp[point]
            self._scales[point] = deviation_scale(self.curve, length).item()
        return self._scales[point]


def _near_the_best(fp: NDArray, tp: NDArray, columns: NDArray[np.intp], loss: Loss) -> NDArray[np.intp]:
    """A stretch of `columns` that surely holds every resample's best point. It saves most of the work."""
    knots = np.append(columns[::_STRIDE], columns[-1])
    sizes = fp[:, -1:].astype(np.float64), tp[:, -1:].astype(np.float64)
    reached = loss(fp[:, knots], tp[:, knots], *sizes).min(axis=1, keepdims=True)
    # No point between two knots has fewer false positives than the first, or more true ones than the second.
    at_best = loss(fp[:, knots[:-1]], tp[:, knots[1:]], *sizes)
    promising = np.flatnonzero((at_best <= reached * (1 + 1e-9)).any(axis=0))
    return columns[promising[0] * _STRIDE : (promising[-1] + 1) * _STRIDE + 1]


def is_least(losses: NDArray) -> NDArray[np.bool_]:
    """Where each row has its least loss. Equal losses may differ by rounding."""
    return losses <= losses.min(axis=-1, keepdims=True) * (1 + 1e-12)


def _rates(fp: NDArray, tp: NDArray, negatives: NDArray, positives: NDArray) -> Floats:
    """The columns of CORRECTED_RATES, from columns of counts."""
    tp = tp.astype(np.float64)
    tn = negatives - fp
    with np.errstate(invalid="ignore"):
        return np.hstack([tp / positives, tn / negatives, tp / (tp + fp), tn / (tn + positives - tp)])
