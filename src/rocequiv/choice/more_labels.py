"""What more labels would buy, when the recommended measure may lose more than the margin."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from rocequiv.choice.estimates import Estimates, Floats, variances_of_differences
from rocequiv.roc.intervals import unseen_share
from rocequiv.roc.units import BATCHES

_LARGEST_FACTOR = 1000.0  # a sample says nothing of one that is larger still


@dataclass(frozen=True)
class MoreLabels:
    """A forecast, which assumes that the differences stay as they were observed.

    Attributes
    ----------
    labelled : the number of rows now
    further : how many more labelled rows of the same list would bring the bound under the margin.
        None if no number would
    unit_factor : how many times as many words or patients would, each with as many rows as now.
        None if the rows are independent, or if a thousand times as many would not
    least_bound : the bound that remains however many rows of the same list are labelled
    """

    labelled: int
    further: int | None
    unit_factor: float | None
    least_bound: float


class Forecast:
    """The errors of one measure's differences from all others, in a larger sample."""

    def __init__(self, estimates: Estimates, measure: str, seed: int) -> None:
        self.estimates = estimates
        self.number = estimates.names.index(measure)
        self.labelled = estimates.ranking_of(measure).n
        self.variances = estimates.errors[self.number] ** 2
        self.of_rows = variances_of_differences(estimates.independent)[self.number]
        self.normal_quantile = float(estimates.normal_quantiles(seed)[self.number])

    def errors_with_more_rows(self, factor: float) -> Floats:
        """More rows of the same list shrink only the variance that independent rows would have."""
        of_units = np.maximum(self.variances - self.of_rows, 0)
        return np.sqrt(self.of_rows / factor + of_units)

    def bound_with_more_rows(self, factor: float) -> float:
        units = self.estimates.units
        half_widths = units.widened(self.normal_quantile) * self.errors_with_more_rows(factor)
        return self._bound(half_widths, more_cases=1.0 if units else factor)

    def bound_with_more_units(self, factor: float) -> float:
        df = min(self.estimates.units.df * factor, BATCHES)
        quantile = -special.stdtrit(df, special.ndtr(-self.normal_quantile))
        return self._bound(quantile * np.sqrt(self.variances / factor), more_cases=factor)

    def _bound(self, half_widths: Floats, more_cases: float) -> float:
        """As `behind_at_most`."""
        estimates = self.estimates
        top = estimates.criterion.top
        bound = float((estimates.lead[self.number] + half_widths).max())
        if estimates.extreme[self.number]:
            trials = math.floor(estimates.separate_trials * more_cases)
            bound = max(bound, top * unseen_share(trials, estimates.confidence))
        return min(bound, top)


def more_labels(estimates: Estimates, measure: str, margin: float, seed: int) -> MoreLabels | None:
    """None for a precision at n, since more rows make it another quantity, and no more certain."""
    if estimates.criterion.length:
        return None
    forecast = Forecast(estimates, measure, seed)
    row_factor = _least_factor(forecast.bound_with_more_rows, margin)
    return MoreLabels(
        labelled=forecast.labelled,
        further=_rounded_up((row_factor - 1) * forecast.labelled) if row_factor else None,
        unit_factor=_least_factor(forecast.bound_with_more_units, margin) if estimates.units else None,
        least_bound=forecast.bound_with_more_rows(_LARGEST_FACTOR),
    )


def _least_factor(bound: Callable[[float], float], margin: float) -> float | None:
    """The first factor, in steps of about 2%, at which the bound is within the margin."""
    factors = np.geomspace(1, _LARGEST_FACTOR, 350).round(2).tolist()
    return next((factor for factor in factors if bound(factor) <= margin), None)


def _rounded_up(count: float) -> int:
    """To two digits, because a forecast is not more exact than that."""
    step = 10 ** max(len(str(math.ceil(count))) - 2, 0)
    return step * math.ceil(count / step)
