"""What more labels would buy, when the recommended measure may lose more than the margin."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from rocequiv._base.memory import scratch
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
        self.ranking = estimates.ranking_of(measure)
        self.variances = estimates.errors[self.number] ** 2
        self.allowance = estimates.allowance[self.number]
        self.of_rows = variances_of_differences(estimates.independent)[self.number]
        self.normal_quantile = float(estimates.normal_quantiles(seed)[self.number])
        # Weights below 1 are only relative, and say nothing of the whole list's length.
        weights = self.ranking.weights
        self.weights = weights if weights is not None and weights.min() >= 1 else None

    def rows_labelled(self, factor: float) -> float:
        """The sample's size once every row's chance is `factor` times as large, but at most 1."""
        if self.weights is None:
            return factor * self.ranking.n
        return float(np.minimum(self.weights, factor).sum())

    def errors_with_more_rows(self, factor: float) -> Floats:
        """More rows of the same list shrink only the variance that independent rows would have."""
        of_units = np.maximum(self.variances - self.of_rows, 0)
        if self.weights is None:
            of_rows = self.of_rows / factor
        else:
            of_rows = self._squared_parts @ (1 / np.minimum(self.weights, factor))
        return np.sqrt(of_rows + of_units + self.allowance / factor**2)

    @cached_property
    def _squared_parts(self) -> Floats:
        """Shape (measures, rows): what each row adds to the variance of the difference from that measure."""
        estimates = self.estimates
        correction = estimates.units.correction(self.ranking.labels)
        own = estimates.criterion.estimate(self.ranking)[1]
        squares = scratch((len(estimates.names), self.ranking.n))
        for number, name in enumerate(estimates.names):
            other = estimates.criterion.estimate(estimates.ranking_of(name))[1]
            squares[number] = ((own - other) * correction) ** 2
        return squares

    def bound_with_more_rows(self, factor: float) -> float:
        units = self.estimates.units
        half_widths = units.widened(self.normal_quantile) * self.errors_with_more_rows(factor)
        return self._bound(half_widths, more_cases=1.0 if units else factor)

    def bound_with_more_units(self, factor: float) -> float:
        df = min(self.estimates.units.df * factor, BATCHES)
        quantile = -special.stdtrit(df, special.ndtr(-self.normal_quantile))
        errors = np.sqrt(self.variances / factor + self.allowance / factor**2)
        return self._bound(quantile * errors, more_cases=factor)

    def _bound(self, half_widths: Floats, more_cases: float) -> float:
        """As `behind_at_most`."""
        estimates = self.estimates
        top = estimates.criterion.top
        bound = float((estimates.lead[self.number] + half_widths).max())
        if estimates.extreme[self.number]:
            trials = estimates.separate_trials * more_cases
            bound = max(bound, top * unseen_share(trials, estimates.confidence))
        return min(bound, top)


def more_labels(estimates: Estimates, measure: str, margin: float, seed: int) -> MoreLabels | None:
    """None for a precision at n without sampling weights, as the n best of more rows are no more certain."""
    if estimates.criterion.length and estimates.units.weights is None:
        return None
    forecast = Forecast(estimates, measure, seed)
    row_factor = _least_factor(forecast.bound_with_more_rows, margin)
    labelled = forecast.ranking.n
    return MoreLabels(
        labelled=labelled,
        further=_rounded_up(forecast.rows_labelled(row_factor) - labelled) if row_factor else None,
        unit_factor=_least_factor(forecast.bound_with_more_units, margin) if estimates.units else None,
        least_bound=forecast.bound_with_more_rows(_LARGEST_FACTOR),
    )


def _least_factor(bound: Callable[[float], float], margin: float) -> float | None:
    """The first factor, in steps of about 2%, at which the bound is within the margin."""
    factors = np.geomspace(1, _LARGEST_FACTOR, 350).round(2).tolist()
    first = bisect_left(factors, True, key=lambda factor: bound(factor) <= margin)
    return factors[first] if first < len(factors) else None


def _rounded_up(count: float) -> int:
    """To two digits, because a forecast is not more exact than that."""
    step = 10 ** max(len(str(math.ceil(count))) - 2, 0)
    return step * math.ceil(count / step)
