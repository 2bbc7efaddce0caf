"""Precision: how many of the candidates at the top of the list are positive."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocequiv._base.errors import InputError
from rocequiv.roc.areas import checked_range
from rocequiv.roc.bootstrap import Bootstrap, as_sampled
from rocequiv.roc.curve import RocCurve
from rocequiv.roc.inputs import check_class_sizes
from rocequiv.roc.ranking import Ranking, snapped, typical_weight
from rocequiv.roc.resampling import read_off
from rocequiv.roc.shares import EstimatedShare
from rocequiv.roc.units import Units


@dataclass(frozen=True, eq=False)
class PrecisionRecall:
    """Precision and recall at each distinct score, best first, and a random ranking's precision."""

    precision: NDArray[np.float64]
    recall: NDArray[np.float64]
    thresholds: NDArray[np.float64]
    baseline: float


def precision_recall(curve: RocCurve) -> PrecisionRecall:
    """The precision-recall curve. It has no point for the empty list, whose precision is undefined."""
    tp, fp = curve.tp[1:], curve.fp[1:]
    return PrecisionRecall(tp / (tp + fp), curve.tpr[1:], curve.thresholds[1:], curve.prevalence)


def pecina_average_precision(curve: RocCurve, recall: tuple[float, float] = (0.1, 0.9)) -> float:
    """The mean precision over a range of recall, as Pecina and Schlesinger (2006) rank measures.

    Each positive gets the precision at the end of its tie block, so the range (0, 1) gives
    `curve.average_precision`.
    """
    low, high = checked_range("recall", recall)
    widths = np.diff(np.clip(curve.tpr, low, high))
    return float(np.sum(widths * precision_recall(curve).precision) / np.sum(widths))


@dataclass(frozen=True, eq=False)
class NBest:
    """Lists of the n best candidates. Every field but `baseline` has the shape of `n`.

    `tp` is fractional where a list ends inside a tie; `low` and `high` bound the precision;
    `baseline` is the precision of a random ranking.
    """

    n: Any
    tp: Any
    precision: Any
    low: Any
    high: Any
    recall: Any
    baseline: float

    def rows(self) -> list[dict[str, float]]:
        """One flat dict for each n."""
        columns = {
            "n": self.n,
            "tp": self.tp,
            "precision": self.precision,
            "precision_low": self.low,
            "precision_high": self.high,
            "recall": self.recall,
        }
        rows = zip(*(np.ravel(column).tolist() for column in columns.values()), strict=True)
        return [{**dict(zip(columns, row, strict=True)), "baseline": self.baseline} for row in rows]


class _List:
    """The list of the best candidates up to some length.

    Attributes
    ----------
    precision : its share of positives
    listed : how far each row is in it, from 0 to 1
    at_the_end, beyond_the_end : the share of positives on both sides of its end, and just after its end
    """

    def __init__(self, ranking: Ranking, length: float) -> None:
        edges = ranking.edges
        positives = ranking.below[1]
        cut = ranking.size - length
        if ranking.weights is not None:
            cut = snapped(cut, edges).item()
        self.listed = ((edges[1:] - cut) / np.diff(edges)).clip(0, 1)[ranking.block]
        self.precision = min(float(positives[-1] - np.interp(cut, edges, positives)) / length, 1.0)
        per_row = 1.0 if ranking.weights is None else typical_weight(ranking.weights[self.listed > 0])
        reach = per_row * max(length / per_row, 1) ** (2 / 3)
        low, high = max(cut - reach, 0), min(cut + reach, ranking.size)
        below_low, below_cut, below_high = np.interp([low, cut, high], edges, positives).tolist()
        self.at_the_end = (below_high - below_low) / (high - low)
        self.beyond_the_end = (below_cut - below_low) / (cut - low) if cut > low else self.at_the_end


@dataclass(frozen=True, eq=False)
class ListPrecision(EstimatedShare):
    """The precision of a list. `parts_at_a_drop` are the parts if precision drops right at the list's end."""

    parts_at_a_drop: NDArray[np.float64]

    def interval(self, units: Units, confidence: float) -> tuple[float, float]:
        """Wilson's interval, widened to a normal one where the number of positives decides the precision.

        That happens when a strong scorer's list is about as long as there are positives. The variance is then
        far above the binomial one, and does not shrink towards a precision of 1 as Wilson's interval assumes.
        """
        low, high = super().interval(units, confidence)
        binomial = self.value * (1 - self.value) / self.trials
        if np.square(self.parts).sum() <= 2 * binomial:
            return low, high
        variance = max(self._variance(self.parts, units), self._variance(self.parts_at_a_drop, units))
        half_width = units.quantile(confidence) * math.sqrt(variance)
        return max(min(low, self.value - half_width), 0.0), min(max(high, self.value + half_width), 1.0)


def precision_at(ranking: Ranking, length: float) -> ListPrecision:
    """The precision of the list of this length. Every table and figure takes its interval from here."""
    top = _List(ranking, length)

    def parts(pushed_out: float) -> NDArray[np.float64]:
        # A row that enters the list pushes out one at its end, so it counts by how it differs from those.
        # The parts are centred over all rows, because the number of positives varies between samples too.
        return ranking.centred((ranking.labels - pushed_out) * top.listed / length)

    return ListPrecision(ranking, top.precision, parts(top.at_the_end), top.listed, parts(top.beyond_the_end))


def break_even_share(ranking: Ranking) -> EstimatedShare:
    """The precision, and so the recall, of the list that is as long as there are positives."""
    positives = ranking.class_sizes[1]
    top = _List(ranking, positives)
    in_the_list = (ranking.labels - top.at_the_end) * top.listed
    # Each further positive also makes the list longer by one row.
    lengthening = ranking.labels * (top.at_the_end - top.precision)
    parts = ranking.centred((in_the_list + lengthening) / positives)
    return EstimatedShare(ranking, top.precision, parts, top.listed)


def n_best_precision(
    curve: RocCurve,
    n: ArrayLike,
    *,
    confidence: float | None = 0.95,
    bootstrap: Bootstrap | None = None,
    dependence: Any = None,
    sample_weight: Any = None,
) -> NBest:
    """The precision of the n best candidates, for one n or several.

    A list that ends inside a tie gets its share of the tie's positives: the mean over all ways to break
    the tie. The intervals are those of the criterion `precision_at_N`, and `confidence=None` skips them.
    They need no resamples, so `bootstrap` only supplies its units and weights. With sampling weights, n is
    a length in the whole list.
    """
    curve = as_sampled(curve, dependence, sample_weight, bootstrap)
    lengths = _checked_lengths(n, longest_list(curve.ranking))
    tp = positives_among_best(curve, lengths)
    limits = np.full((len(lengths), 2), np.nan)
    if confidence is not None:
        check_class_sizes(curve.ranking.labels)
        ranking, units = curve.in_canonical_order
        for number, length in enumerate(lengths.tolist()):
            limits[number] = precision_at(ranking, length).interval(units, confidence)

    def shaped(column: NDArray) -> Any:
        return column.reshape(np.shape(n)) if np.ndim(n) else column.item()

    return NBest(
        n=shaped(lengths),
        tp=shaped(tp),
        precision=shaped(np.minimum(tp / lengths, 1.0)),
        low=shaped(limits[:, 0]),
        high=shaped(limits[:, 1]),
        recall=shaped(tp / curve.tp[-1]),
        baseline=curve.prevalence,
    )


def positives_among_best(curve: RocCurve, lengths: ArrayLike) -> NDArray[np.float64]:
    """The positives in the lists of these lengths."""
    return read_off((curve.fp + curve.tp)[None], curve.tp[None], lengths)[0]


def longest_list(ranking: Ranking) -> int:
    """The largest n of which there are n best."""
    return math.floor(snapped(ranking.size).item())


def _checked_lengths(n: ArrayLike, longest: int) -> NDArray[np.int64]:
    lengths = np.ravel(n)
    is_number = lengths.dtype.kind in "iuf"
    if not is_number or not np.all((lengths >= 1) & (lengths <= longest) & (lengths == np.round(lengths))):
        raise InputError(f"n must hold whole numbers from 1 to {longest}, not {n!r}.")
    return lengths.astype(np.int64)
