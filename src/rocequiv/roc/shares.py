"""A share of some of the rows, such as a precision, and the one interval that all such shares get."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rocequiv.roc.intervals import is_extreme, modified_wilson
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import Units

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class EstimatedShare:
    """A share with what its interval needs.

    Attributes
    ----------
    value : the share
    parts : each row's part in its error, times its sampling weight. They sum to 0
    counted : how far each row belongs to those of which it is a share, from 0 to 1
    """

    ranking: Ranking
    value: float
    parts: Floats
    counted: Floats

    @property
    def trials(self) -> float:
        """The effective number of rows on which the share rests."""
        weights = self.ranking.weigh(self.counted)
        return float(weights.sum() ** 2 / np.square(weights).sum())

    def effective_trials(self, units: Units) -> float:
        """The number of independent trials whose share would have the same variance."""
        variance = self._variance(self.parts, units)
        binomial = self.value * (1 - self.value)
        size = binomial / variance if binomial > 1e-12 and variance > 0 else np.inf
        if is_extreme(self.value, self.trials) or size == np.inf:
            # So few rows fall on one side that they cannot show the variance.
            return min(size, self.trials, units.count_among(self.counted > 0))
        return size

    def interval(self, units: Units, confidence: float) -> tuple[float, float]:
        """Wilson's interval for the effective number of trials."""
        return modified_wilson(self.value, self.effective_trials(units), units.quantile(confidence))

    def _variance(self, parts: Floats, units: Units) -> float:
        independent = float(np.square(parts * units.correction(self.ranking.labels)).sum())
        return independent * units.design_effect(parts, independent)


def share_among(ranking: Ranking, is_hit: NDArray[np.bool_], among: NDArray[np.bool_]) -> EstimatedShare:
    """The share of hits among some of the rows."""
    counted = among.astype(np.float64)
    weights = ranking.weigh(counted)
    value = float(np.average(is_hit, weights=weights))
    return EstimatedShare(ranking, value, (is_hit - value) * weights / weights.sum(), counted)
