"""One ROC curve, its area and the area's interval."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv.roc.confusion import Confusion
from rocequiv.roc.inputs import as_weights, check_class_sizes, check_index, rank
from rocequiv.roc.intervals import is_extreme, newcombe
from rocequiv.roc.ordering import in_order, row_order
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import INDEPENDENT, Units, units_of, with_shared_weights


@dataclass(frozen=True, eq=False, repr=False)
class RocCurve:
    """An exact ROC curve: the point (0, 0), then a point for each distinct score, best first.

    Point i counts the candidates with score >= thresholds[i]. Tied scores make one diagonal segment.
    With sampling weights, all counts are sums of weights, and so describe the whole list.
    """

    ranking: Ranking
    units: Units = INDEPENDENT

    def __post_init__(self) -> None:
        ranking, units = with_shared_weights(self.ranking, self.units)
        object.__setattr__(self, "ranking", ranking)
        object.__setattr__(self, "units", units)

    def given(self, dependence: Any, sample_weight: Any = None) -> "RocCurve":
        """The curve of the same scores under these units and sampling weights. None keeps what it has."""
        if dependence is None and sample_weight is None:
            return self
        ranking = self.ranking
        if sample_weight is not None:
            ranking = ranking.with_weights(as_weights(sample_weight, ranking.labels))
        if dependence is None:
            return RocCurve(ranking, Units(ranking.labels, self.units.ways, weights=ranking.weights))
        order = row_order([ranking], dependence)
        return RocCurve(ranking, units_of(dependence, ranking.labels, order, sample_weight=ranking.weights))

    @cached_property
    def fp(self) -> NDArray[Any]:
        """False positives at each point."""
        return self.ranking.below[0, -1] - self.ranking.below[0, ::-1]

    @cached_property
    def tp(self) -> NDArray[Any]:
        """True positives at each point."""
        return self.ranking.below[1, -1] - self.ranking.below[1, ::-1]

    @cached_property
    def fpr(self) -> NDArray[np.float64]:
        """The false positive rate at each point, from 0 to 1."""
        return self.fp / self.fp[-1]

    @cached_property
    def tpr(self) -> NDArray[np.float64]:
        """The true positive rate at each point, from 0 to 1."""
        return self.tp / self.tp[-1]

    @cached_property
    def thresholds(self) -> NDArray[np.float64]:
        """+inf, then the distinct scores in descending order.

        NaN marks a point that no threshold gives: (0, 0) when a score is +inf, since that score passes
        every threshold, and (1, 1) when scores are missing, since they pass none.
        """
        values = self.ranking.values
        return np.concatenate([[np.nan if values[-1] == np.inf else np.inf], values[::-1]])

    @cached_property
    def confusion(self) -> Confusion:
        """The four counts at every point, as arrays, with their thresholds."""
        fp, tp = self.fp, self.tp
        return Confusion(tp=tp, fp=fp, tn=fp[-1] - fp, fn=tp[-1] - tp, threshold=self.thresholds)

    @cached_property
    def corners(self) -> NDArray[np.intp]:
        """Indexes of the points left once each horizontal or vertical run is cut to its two ends."""
        flat = np.diff(self.tp) == 0
        upright = np.diff(self.fp) == 0
        inside_a_run = (flat[:-1] & flat[1:]) | (upright[:-1] & upright[1:])
        return np.flatnonzero(np.concatenate([[True], ~inside_a_run, [True]]))

    @property
    def auroc(self) -> float:
        """The area under the curve. A tie between a positive and a negative counts one half."""
        return self.ranking.auroc

    @cached_property
    def average_precision(self) -> float:
        """The mean over the positives of the precision at the end of their tie blocks."""
        precision = self.tp[1:] / (self.tp[1:] + self.fp[1:])
        return float(np.sum(np.diff(self.tp) * precision) / self.tp[-1])

    @property
    def prevalence(self) -> float:
        """The share of positives: the precision of a random ranking."""
        return self.ranking.class_sizes[1] / self.ranking.size

    @property
    def n_missing(self) -> int:
        """The number of missing scores. They rank last, tied."""
        return self.ranking.n_missing

    @property
    def n_distinct(self) -> int:
        """The number of distinct scores, the missing ones apart."""
        return int(np.count_nonzero(~np.isnan(self.ranking.values)))

    @property
    def below_chance(self) -> bool:
        """Whether the area is below one half. A curve is never turned over to hide that."""
        return self.auroc < 0.5

    @cached_property
    def auroc_variance(self) -> float:
        """DeLong's variance of the area. It needs 2 candidates in each class."""
        check_class_sizes(self.ranking.labels)
        if self.ranking.weights is not None:
            ranking, units = self.in_canonical_order
            return float(np.square(ranking.auroc_parts() * units.correction(ranking.labels)).sum())
        n0, n1 = self.ranking.class_sizes
        # Summed over tie blocks, not rows, so that row order cannot touch the last digit.
        of_negatives = (self.tpr[:-1] + self.tpr[1:]) / 2 - self.auroc
        of_positives = 1 - (self.fpr[:-1] + self.fpr[1:]) / 2 - self.auroc
        return float(
            np.sum(np.diff(self.fp) * of_negatives**2) / (n0 * (n0 - 1))
            + np.sum(np.diff(self.tp) * of_positives**2) / (n1 * (n1 - 1))
        )

    @cached_property
    def in_canonical_order(self) -> tuple[Ranking, Units]:
        """The rows in an order of their own, so that the caller's order cannot change a sum's last digit."""
        (ranking,), units = in_order([self.ranking], self.units)
        return ranking, units

    @cached_property
    def design_effect(self) -> float:
        """The variance of the area over DeLong's, which takes the rows as independent."""
        if not self.units:
            return 1.0
        ranking, units = self.in_canonical_order
        return units.design_effect(ranking.auroc_parts(), self.auroc_variance)

    def auroc_interval(
        self, confidence: float = 0.95, *, dependence: Any = None, sample_weight: Any = None
    ) -> tuple[float, float]:
        """DeLong's interval for the area, cut to [0, 1]. Close to 0 or 1 it is widened to Newcombe's."""
        curve = self.given(dependence, sample_weight)
        area = curve.auroc
        sizes = curve.ranking.effective_sizes
        quantile = curve.units.quantile(confidence)
        half_width = quantile * (curve.design_effect * curve.auroc_variance) ** 0.5
        low, high = max(area - half_width, 0.0), min(area + half_width, 1.0)
        if is_extreme(area, min(sizes)):
            lower, upper = newcombe(area, curve.units.separate_cases(sizes), quantile)
            return min(low, lower), max(high, upper)
        return low, high

    def __repr__(self) -> str:
        negatives, positives = self.ranking.class_sizes
        facts = [f"auroc={self.auroc:.4f}", f"positives={positives:.10g}", f"negatives={negatives:.10g}"]
        if self.ranking.weights is not None:
            facts.append(f"weighted from {self.ranking.n} rows")
        if self.n_missing:
            facts.append(f"missing={self.n_missing}")
        if self.below_chance:
            facts.append("below chance")
        return f"RocCurve({', '.join(facts)})"


def roc_curve(
    y_true: Any, y_score: Any, *, pos_label: Any = None, dependence: Any = None, sample_weight: Any = None
) -> RocCurve:
    """Compute the exact ROC curve of one scorer.

    Parameters
    ----------
    y_true : list, array or Series of shape (n,)
        Labels. Both classes must occur.
    y_score : list, array or Series of shape (n,), or one column of shape (n, 1)
        Larger means positive. Infinities are ordinary scores; missing scores rank below all others.
    pos_label : optional
        The positive label, unless labels are False/True, 0/1 or -1/1.
    dependence : optional
        Each row's unit, such as its patient, or a DataFrame of one or two such columns. Every interval and
        band of this curve then allows for rows that share a unit.
    sample_weight : optional
        Each row's sampling weight: 1 / its chance of being in the sample. The curve then describes the
        whole list, and its intervals allow for the weights. A weight is not a count of independent cases.

    Examples
    --------
    >>> roc_curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).auroc
    0.75
    """
    check_index(y_true, dependence)
    ranking = rank(y_true, y_score, pos_label=pos_label)
    return RocCurve(ranking).given(dependence, as_weights(sample_weight, y_true))
