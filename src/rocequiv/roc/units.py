"""Rows that depend on one another, because they share a word, a gene or a patient.

A unit is one value of a column, and a way is one such column. Every statistic has a part for each row;
summing those parts within units gives a covariance that holds for other units too. docs/dependence.md
has the formulas.
"""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv.roc.inputs import as_unit_names, check_aligned
from rocequiv.roc.intervals import normal_quantile

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]

BATCHES = 256
FEW_DEGREES = 10
_LN10 = math.log(10)


def _special() -> Any:
    import scipy.special  # a single curve without units never needs it

    return scipy.special


class Units:
    """The ways in which the rows depend on one another. Without any it is false, and changes nothing.

    `ways` maps each column's name to its rows' units, numbered. Of two ways, one that nests in the other
    is left out. So is an `automatic` way in which one unit holds a whole class; a requested one is refused.
    """

    def __init__(self, labels: NDArray[np.bool_], ways: Mapping[str, Codes], automatic: bool = False) -> None:
        self.labels, self.automatic = labels, automatic
        self.ways: dict[str, Codes] = {}
        self.dropped: list[str] = []
        for name, codes in ways.items():
            codes = np.unique(codes, return_inverse=True)[1]
            if self.shares(codes).max() < 1:
                self.ways |= {name: codes} if codes.max() + 1 < len(codes) else {}
            elif automatic:
                self.dropped.append(name)
            else:
                raise InputError(
                    f"dependence: one value of {name!r} holds a whole class, so nothing can be said about "
                    "other values. Leave that column out."
                )
        if len(self.ways) == 2:
            finer = max(self.ways, key=lambda name: self.ways[name].max())
            if self._crossed.max() == self.ways[finer].max():
                del self.ways[finer]

    def __bool__(self) -> bool:
        return bool(self.ways)

    def take(self, rows: NDArray[Any]) -> "Units":
        """The units of some of the rows. A way in which one of them then holds a class is dropped."""
        found = Units(self.labels[rows], {name: codes[rows] for name, codes in self.ways.items()}, True)
        found.automatic = self.automatic
        return found

    def has_sizes_of(self, other: "Units") -> bool:
        return sorted(self.degrees.values()) == sorted(other.degrees.values())

    def shares(self, codes: Codes) -> Floats:
        """Shape (2, units): each unit's share of the negatives and of the positives."""
        size = int(codes.max()) + 1
        counts = np.bincount(codes + size * self.labels, minlength=2 * size).reshape(2, size)
        return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def separate_cases(self, class_sizes: tuple[int, int]) -> tuple[int, int]:
        """How many negatives and positives are surely independent: one for each unit that holds any.

        This is the sample's size where its errors are too few to show how alike a unit's rows are.
        """
        negatives, positives = np.min([np.array(class_sizes), *self._holding], axis=0).tolist()
        return negatives, positives

    def count_among(self, rows: NDArray[np.bool_]) -> float:
        """How many units hold any of these rows, in the grouping column that has the fewest."""
        return min((len(np.unique(codes[rows])) for codes in self.ways.values()), default=math.inf)

    def correction(self, labels: NDArray[np.bool_]) -> Floats:
        """Each row's factor for the covariance of independent rows, as in DeLong's variance."""
        sizes = np.bincount(labels, minlength=2)
        return np.sqrt(sizes / np.maximum(sizes - 1, 1)).take(labels)

    @cached_property
    def _holding(self) -> list[NDArray[np.intp]]:
        return [np.count_nonzero(self.shares(codes), axis=1) for codes in self.ways.values()]

    @cached_property
    def degrees(self) -> dict[str, float]:
        """Each way's degrees of freedom: about the number of units that carry the variance."""
        weights = {name: np.square(self.shares(codes)).sum(axis=0) for name, codes in self.ways.items()}
        return {
            name: min(max(float(v.sum() ** 2 / np.sort(v * v).sum()), 2.0), BATCHES)
            for name, v in weights.items()
        }

    @property
    def df(self) -> float:
        return min(self.degrees.values(), default=math.inf)

    @property
    def leading(self) -> str:
        """The way with the fewest degrees of freedom, for what can allow for one alone."""
        return min(self.degrees, key=self.degrees.__getitem__)

    def quantile(self, confidence: float) -> float:
        """The number of standard errors on either side of an estimate."""
        z = normal_quantile(confidence)
        return self.widened(z) if self else z

    def widened(self, z: float) -> float:
        """The quantile of Student's law that matches this one of the normal law."""
        return -float(_special().stdtrit(self.df, _special().ndtr(-z))) if self else z

    def widening(self, confidence: float) -> float:
        """The factor by which a resample's deviation grows, since the units are few."""
        return self.quantile(confidence) / normal_quantile(confidence)

    def log10_p(self, z: float) -> float:
        """The two-sided p of an estimate that lies z standard errors from 0."""
        if not self:
            return (math.log(2) + float(_special().log_ndtr(-abs(z)))) / _LN10
        return student_log10_p(z, self.df)

    def students_step(self, log10_p: float) -> float:
        """A p that took the covariance as known, once that is estimated from few units."""
        if not self or not log10_p:
            return log10_p
        return min(self.log10_p(float(_special().ndtri_exp(log10_p * _LN10 - math.log(2)))), 0.0)

    def level_before_step(self, level: float) -> float:
        """The p that `students_step` turns into this one."""
        return 2 * float(_special().ndtr(_special().stdtrit(self.df, level / 2))) if self else level

    @cached_property
    def _crossed(self) -> Codes:
        first, second = self.ways.values()
        return np.unique(first * (int(second.max()) + 1) + second, return_inverse=True)[1]

    @cached_property
    def _pairs_repeat(self) -> bool:
        return len(self.ways) == 2 and self._crossed.max() + 1 < len(self.labels)

    @cached_property
    def batches(self) -> NDArray[np.int16]:
        """Each row's batch in each way, then in their intersection if rows share both units.

        Whole units are dealt into batches, so that the cost does not grow with the vocabulary.
        """
        rows, first = [], 0
        for codes in (*self.ways.values(), *([self._crossed] if self._pairs_repeat else ())):
            turn, place = np.divmod(np.argsort(np.argsort(-np.bincount(codes), kind="stable")), BATCHES)
            rows.append(first + np.where(turn % 2, BATCHES - 1 - place, place)[codes])
            first = int(rows[-1].max()) + 1
        return np.array(rows, dtype=np.int16)

    @cached_property
    def members(self) -> Floats:
        """Shape (2, batches): the negatives and positives in each batch."""
        size = int(self.batches.max()) + 1
        counts = np.bincount((self.batches + size * self.labels).ravel(), minlength=2 * size)
        return counts.reshape(2, size).astype(np.float64)

    @cached_property
    def inflation(self) -> Floats:
        """Shape (2, batches): the jackknife's correction for large units."""
        rest = 1 - self.members / np.bincount(self.labels, minlength=2)[:, None]
        return np.divide(1, rest, out=np.zeros_like(rest), where=rest > 0)

    @cached_property
    def _in_ways(self) -> int:
        return int(self.batches[len(self.ways) - 1].max()) + 1

    def sums(self, parts: Floats) -> Floats:
        """Each batch's corrected sum of its rows' centred parts."""
        size = self.members.shape[1]
        by_class = sum(np.bincount(batch + size * self.labels, parts, 2 * size) for batch in self.batches)
        return np.sum(self.inflation * np.reshape(by_class, (2, size)), axis=0, dtype=np.float64)

    def covariance(self, sums: Floats, independent: Any) -> Any:
        """From a row of `sums` a batch, and the covariance that the rows would have if independent."""
        own, shared = sums[: self._in_ways], sums[self._in_ways :]
        twice = 0 if len(self.ways) == 1 else shared.T @ shared if self._pairs_repeat else independent
        return own.T @ own - twice

    def at_least_independent(self, sums: Floats, independent: Floats) -> tuple[Floats, float]:
        """The covariance, unless its trace is below that of independent rows; and the ratio of the traces."""
        sigma, trace = self.covariance(sums, independent), float(independent.trace())
        return (sigma, float(sigma.trace()) / trace) if sigma.trace() > trace > 0 else (independent, 1.0)

    def design_effect(self, parts: Floats, independent: float) -> float:
        """The variance of a sum of centred parts over that of independent rows, and at least 1."""
        if not self or not independent:
            return 1.0
        return max(float(self.covariance(self.sums(parts), independent)) / independent, 1.0)


INDEPENDENT = Units(np.zeros(0, np.bool_), {})


def student_log10_p(t: float, df: float) -> float:
    """log10 of the two-sided p of Student's t, however small it is."""
    if (p := 2 * float(_special().stdtr(df, -abs(t)))) > 1e-280:
        return math.log10(p)
    a, x = df / 2, df / (df + t * t)  # the incomplete beta function, in logarithms
    series = math.log(_special().hyp2f1(a + 0.5, 1, a + 1, x) / a) - _special().betaln(a, 0.5)
    return float(a * math.log(x) + 0.5 * math.log1p(-x) + series) / _LN10


def unit_codes(dependence: Any, labels: Any) -> dict[str, Codes]:
    """Each way's units, numbered in the order of their names; -1 where a row has none."""
    if isinstance(dependence, Units):
        return dependence.ways
    if dependence is None:
        return {}
    if hasattr(dependence, "columns") or isinstance(dependence, Mapping):
        columns = {str(name): values for name, values in dependence.items()}
    elif not isinstance(dependence, str) and getattr(dependence, "ndim", 1) == 2:
        columns = {f"column {number}": values for number, values in enumerate(dependence.T, 1)}
    else:
        columns = {str(getattr(dependence, "name", None) or "units"): dependence}
    if not 1 <= len(columns) <= 2 or isinstance(dependence, str):
        raise InputError("dependence must be one column with each row's unit, or a DataFrame of one or two.")
    codes = {}
    for name, values in columns.items():
        check_aligned(y_true=labels, dependence=values)
        codes[name] = as_unit_names(values)[1]
    return codes


def units_of(
    dependence: Any, labels: NDArray[np.bool_], order: Codes | None = None, *, automatic: bool = False
) -> Units:
    """A row without a unit is one of its own; these are numbered by `order`, the rows' canonical one."""
    if isinstance(dependence, Units):
        return dependence
    ways = unit_codes(dependence, labels)
    for codes in ways.values():
        lacking = np.flatnonzero(codes < 0) if order is None else order[codes[order] < 0]
        codes[lacking] = codes.max() + 1 + np.arange(len(lacking))
    return Units(labels, ways, automatic) if ways else INDEPENDENT
