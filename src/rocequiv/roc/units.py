"""How the rows were sampled: which of them share a word, a gene or a patient, and their sampling weights.

A unit is one value of a grouping column. Every statistic has a part for each row. Summing those parts
within units gives a cluster-robust covariance, which holds for other units too. docs/dependence.md has
the formulas.
"""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv.roc.inputs import as_unit_names, as_weights, check_aligned
from rocequiv.roc.intervals import normal_quantile
from rocequiv.roc.ranking import Ranking, tally

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]

BATCHES = 256
FEW_DEGREES = 10
_LN10 = math.log(10)


def _special() -> Any:
    import scipy.special  # a single curve without units never needs it

    return scipy.special


class Units:
    """The rows' grouping columns and sampling weights. It is false if there is no grouping column.

    `ways` maps each grouping column's name to its rows' units, numbered. Of two columns, one that nests in
    the other is left out. If one unit holds a whole class, an `automatic` column is left out too, and a
    column that the user asked for is refused.
    """

    def __init__(
        self,
        labels: NDArray[np.bool_],
        ways: Mapping[str, Codes],
        automatic: bool = False,
        weights: Floats | None = None,
    ) -> None:
        self.labels = labels
        self.automatic = automatic
        self.weights = weights
        self.ways: dict[str, Codes] = {}
        self.dropped: list[str] = []
        for name, codes in ways.items():
            self._add_column(name, np.unique(codes, return_inverse=True)[1])
        if len(self.ways) == 2:
            finer = max(self.ways, key=lambda name: self.ways[name].max())
            if self._crossed.max() == self.ways[finer].max():
                del self.ways[finer]

    def _add_column(self, name: str, codes: Codes) -> None:
        if self.shares(codes).max() < 1:
            some_unit_repeats = codes.max() + 1 < len(codes)
            if some_unit_repeats:
                self.ways[name] = codes
        elif self.automatic:
            self.dropped.append(name)
        else:
            raise InputError(
                f"dependence: one value of {name!r} holds a whole class, so nothing can be said about "
                "other values. Leave that column out."
            )

    def __bool__(self) -> bool:
        return bool(self.ways)

    def take(self, rows: NDArray[Any]) -> "Units":
        """The units of some of the rows. A column in which one unit then holds a class is dropped."""
        if not self and self.weights is None:
            return self
        ways = {name: codes[rows] for name, codes in self.ways.items()}
        weights = None if self.weights is None else self.weights[rows]
        found = Units(self.labels[rows], ways, automatic=True, weights=weights)
        found.automatic = self.automatic
        return found

    def without_ways(self) -> "Units":
        """The same rows and weights, taken as independent."""
        return INDEPENDENT if self.weights is None else Units(self.labels, {}, weights=self.weights)

    def has_sizes_of(self, other: "Units") -> bool:
        """Whether both have units of the same sizes, in whatever order their rows are."""
        return self._unit_sizes == other._unit_sizes

    @cached_property
    def _unit_sizes(self) -> list[list[int]]:
        return sorted(np.sort(np.bincount(codes)).tolist() for codes in self.ways.values())

    def shares(self, codes: Codes) -> Floats:
        """Shape (2, units): each unit's share of the negatives and of the positives."""
        size = int(codes.max()) + 1
        counts = tally(codes + size * self.labels, self.weights, 2 * size).reshape(2, size)
        totals = counts.sum(axis=1, keepdims=True)
        return counts / np.where(totals > 0, totals, 1)

    def separate_cases(self, class_sizes: tuple[Any, Any]) -> tuple[Any, Any]:
        """How many negatives and positives are surely independent: one for each unit that holds any.

        It serves as the sample size when there are too few errors to show how alike a unit's rows are.
        """
        negatives, positives = np.min([np.array(class_sizes), *self._units_by_class], axis=0).tolist()
        return negatives, positives

    @cached_property
    def _units_by_class(self) -> list[NDArray[np.intp]]:
        return [np.count_nonzero(self.shares(codes), axis=1) for codes in self.ways.values()]

    def count_among(self, rows: NDArray[np.bool_]) -> float:
        """How many units hold any of these rows, in the grouping column that has the fewest."""
        return min((len(np.unique(codes[rows])) for codes in self.ways.values()), default=math.inf)

    def correction(self, labels: NDArray[np.bool_]) -> Floats:
        """Each row's factor for the covariance of independent rows, as in DeLong's variance."""
        if self.weights is None:
            sizes = np.bincount(labels, minlength=2)
            return np.sqrt(sizes / np.maximum(sizes - 1, 1)).take(labels)
        return 1 / np.sqrt(np.maximum(1 - self._share_of_class, 1e-12))

    @cached_property
    def _share_of_class(self) -> Floats:
        """Each row's weight as a share of its class."""
        return self.weights / tally(self.labels, self.weights, 2).take(self.labels)

    @cached_property
    def degrees(self) -> dict[str, float]:
        """Each grouping column's degrees of freedom: about the number of units that carry the variance."""
        degrees = {}
        for name, codes in self.ways.items():
            variances = np.square(self.shares(codes)).sum(axis=0)
            satterthwaite = float(variances.sum() ** 2 / np.sort(variances * variances).sum())
            degrees[name] = min(max(satterthwaite, 2.0), BATCHES)
        return degrees

    @cached_property
    def df(self) -> float:
        """The degrees of freedom of every test and interval. Infinity means the normal law."""
        return min([*self.degrees.values(), self._degrees_of_weights()])

    def _degrees_of_weights(self) -> float:
        """Unequal weights leave fewer rows to estimate a variance. Only that loss is counted here."""
        if self.weights is None or np.ptp(self.weights) == 0:
            return math.inf
        variances = np.sort(self._share_of_class) ** 2
        rows = np.maximum(np.bincount(self.labels, minlength=2), 1.0)
        with_equal_weights = np.sum(rows**-3) / np.sum(1 / rows) ** 2
        loss = float(np.sum(variances**2) / variances.sum() ** 2 - with_equal_weights)
        return max(1 / loss, 2.0) if loss > 1e-9 else math.inf

    @property
    def uses_student(self) -> bool:
        """Whether Student's law stands in for the normal one."""
        return math.isfinite(self.df)

    @property
    def leading(self) -> str:
        """The grouping column with the fewest degrees of freedom, for methods that can allow for only one."""
        return min(self.degrees, key=self.degrees.__getitem__)

    def quantile(self, confidence: float) -> float:
        """The number of standard errors on either side of an estimate."""
        return self.widened(normal_quantile(confidence))

    def widened(self, z: float) -> float:
        """The quantile of Student's law that matches this one of the normal law."""
        return -float(_special().stdtrit(self.df, _special().ndtr(-z))) if self.uses_student else z

    def widening(self, confidence: float) -> float:
        """The factor by which a resample's deviation grows, since the units are few."""
        return self.quantile(confidence) / normal_quantile(confidence)

    def log10_p(self, z: float) -> float:
        """The two-sided p of an estimate that lies z standard errors from 0."""
        if self.uses_student:
            return student_log10_p(z, self.df)
        return (math.log(2) + float(_special().log_ndtr(-abs(z)))) / _LN10

    def students_step(self, log10_p: float) -> float:
        """Correct a p-value that took the covariance as known, when it was estimated from few units."""
        if not self.uses_student or not log10_p:
            return log10_p
        return min(self.log10_p(float(_special().ndtri_exp(log10_p * _LN10 - math.log(2)))), 0.0)

    def level_before_step(self, level: float) -> float:
        """The p that `students_step` turns into this one."""
        if not self.uses_student:
            return level
        return 2 * float(_special().ndtr(_special().stdtrit(self.df, level / 2)))

    @cached_property
    def _crossed(self) -> Codes:
        """Each row's combination of the two columns' units, numbered."""
        first, second = self.ways.values()
        return np.unique(first * (int(second.max()) + 1) + second, return_inverse=True)[1]

    @cached_property
    def _pairs_repeat(self) -> bool:
        return len(self.ways) == 2 and self._crossed.max() + 1 < len(self.labels)

    @cached_property
    def batches(self) -> NDArray[np.int16]:
        """Each row's batch in each grouping column, and then in their combination if that repeats.

        To bound the cost, units are merged into at most 256 batches of similar size. A unit is never split.
        """
        columns = list(self.ways.values())
        if self._pairs_repeat:
            columns.append(self._crossed)
        batches: list[Codes] = []
        first_free = 0
        for codes in columns:
            rank_by_size = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
            turn, place = np.divmod(rank_by_size, BATCHES)
            batch_of_unit = np.where(turn % 2, BATCHES - 1 - place, place)  # forth, and then back
            batches.append(first_free + batch_of_unit[codes])
            first_free = int(batches[-1].max()) + 1
        return np.array(batches, dtype=np.int16)

    @cached_property
    def members(self) -> Floats:
        """Shape (2, batches): the negatives and positives in each batch."""
        size = int(self.batches.max()) + 1
        weights = None if self.weights is None else np.tile(self.weights, len(self.batches))
        counts = tally((self.batches + size * self.labels).ravel(), weights, 2 * size)
        return counts.reshape(2, size).astype(np.float64)

    @cached_property
    def inflation(self) -> Floats:
        """Shape (2, batches): the jackknife's correction for large units."""
        rest = 1 - self.members / tally(self.labels, self.weights, 2)[:, None]
        return np.divide(1, rest, out=np.zeros_like(rest), where=rest > 1e-12)

    @cached_property
    def _batches_of_columns(self) -> int:
        """The number of batches before those of the two columns' combination."""
        return int(self.batches[len(self.ways) - 1].max()) + 1

    def sums(self, parts: Floats) -> Floats:
        """Each batch's corrected sum of its rows' parts, which are centred and weighted already."""
        size = self.members.shape[1]
        by_class = sum(np.bincount(batch + size * self.labels, parts, 2 * size) for batch in self.batches)
        return np.sum(self.inflation * np.reshape(by_class, (2, size)), axis=0, dtype=np.float64)

    def covariance(self, sums: Floats, independent: Any) -> Any:
        """The covariance, from one row of `sums` per batch and the covariance of independent rows."""
        by_column = sums[: self._batches_of_columns]
        total = by_column.T @ by_column
        if len(self.ways) == 1:
            return total
        # Two rows that share both units, and each row with itself, have been counted twice.
        combined = sums[self._batches_of_columns :]
        return total - (combined.T @ combined if self._pairs_repeat else independent)

    def at_least_independent(self, sums: Floats, independent: Floats) -> tuple[Floats, float]:
        """The covariance, unless its trace is below that of independent rows; and the ratio of the traces."""
        sigma = self.covariance(sums, independent)
        trace = float(independent.trace())
        if sigma.trace() > trace > 0:
            return sigma, float(sigma.trace()) / trace
        return independent, 1.0

    def resampling_scale(self, sums: Floats, independent: Any) -> Any:
        """For two grouping columns: the cluster-robust standard error over that of the bootstrap.

        `sums` has one row per batch, and one column for each variance in `independent`.
        """
        by_column = np.square(sums[: self._batches_of_columns]).sum(axis=0)
        twice = np.square(sums[self._batches_of_columns :]).sum(axis=0) if self._pairs_repeat else independent
        robust = np.maximum(by_column - twice, independent)
        resampled = by_column + twice  # the bootstrap adds what the covariance subtracts
        return np.sqrt(np.divide(robust, resampled, out=np.ones_like(robust), where=resampled > robust))

    def design_effect(self, parts: Floats, independent: float) -> float:
        """The variance of a sum of centred parts over that of independent rows, and at least 1."""
        if not self or not independent:
            return 1.0
        return max(float(self.covariance(self.sums(parts), independent)) / independent, 1.0)


INDEPENDENT = Units(np.zeros(0, np.bool_), {})


def student_log10_p(t: float, df: float) -> float:
    """log10 of the two-sided p of Student's t, however small it is."""
    p = 2 * float(_special().stdtr(df, -abs(t)))
    if p > 1e-280:
        return math.log10(p)
    # The incomplete beta function, in logarithms.
    a = df / 2
    x = df / (df + t * t)
    series = math.log(_special().hyp2f1(a + 0.5, 1, a + 1, x) / a) - _special().betaln(a, 0.5)
    return float(a * math.log(x) + 0.5 * math.log1p(-x) + series) / _LN10


def unit_codes(dependence: Any, labels: Any) -> dict[str, Codes]:
    """Each grouping column's units, numbered in the order of their names; -1 where a row has none."""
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
    dependence: Any,
    labels: NDArray[np.bool_],
    order: Codes | None = None,
    *,
    automatic: bool = False,
    sample_weight: Any = None,
) -> Units:
    """The user's `dependence` and `sample_weight`, checked. `dependence` may be None, or Units already.

    A row without a unit becomes a unit of its own. Those are numbered by `order`, the rows' canonical order.
    """
    weights = as_weights(sample_weight, labels)
    if isinstance(dependence, Units):
        if weights is None or weights is dependence.weights:
            return dependence
        return Units(labels, dependence.ways, dependence.automatic, weights)
    ways = unit_codes(dependence, labels)
    for codes in ways.values():
        lacking = np.flatnonzero(codes < 0) if order is None else order[codes[order] < 0]
        codes[lacking] = codes.max() + 1 + np.arange(len(lacking))
    if not ways and weights is None:
        return INDEPENDENT
    return Units(labels, ways, automatic, weights)


def with_shared_weights(ranking: Ranking, units: Units) -> tuple[Ranking, Units]:
    """Both with the sampling weights that either has, so that estimates and their errors always agree."""
    if ranking.weights is None:
        return ranking.with_weights(units.weights), units
    if units.weights is None:
        return ranking, Units(ranking.labels, units.ways, units.automatic, ranking.weights)
    return ranking, units
