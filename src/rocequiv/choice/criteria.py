"""What measures are ranked by: a criterion's value, and each candidate's part in its error."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError, TooFew, did_you_mean
from rocequiv.roc import RocCurve, partial_auroc
from rocequiv.roc.intervals import newcombe, wilson
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.summary import CurveOptions

Floats = NDArray[np.float64]

DEFAULT_CRITERIA = ("auroc", "average_precision", "precision_at_100")
_TITLES = {"auroc": "AUROC", "average_precision": "average precision", "partial_auroc": "partial AUROC"}


@dataclass(frozen=True)
class Criterion:
    """`estimate` gives the value and the parts. A value lies in [0, top], and rests on `trials` cases."""

    name: str
    estimate: Callable[[Ranking], tuple[float, Floats]]
    trials: Callable[[int, int], int]  # of the numbers of negatives and positives
    top: float = 1.0

    def score_interval(self, share: float, class_sizes: tuple[int, int], z: float) -> tuple[float, float]:
        """An interval for a value, as a share of `top`, that keeps its width at 0 and 1."""
        if self.name == "auroc":
            return newcombe(share, class_sizes, z)
        low, high = wilson(share, self.trials(*class_sizes), z)
        return float(low), float(high)


def list_length(name: str) -> int | None:
    return int(match[1]) if (match := re.fullmatch(r"precision_at_([1-9][0-9]{0,11})", str(name))) else None


def title(name: str) -> str:
    return _TITLES.get(name) or f"precision in the top {list_length(name):,}"


def criterion(name: str, partial_fpr: float = CurveOptions.partial_fpr) -> Criterion:
    if length := list_length(name):
        return Criterion(name, partial(_precision_at, length), lambda n0, n1: length)
    if name == "auroc":
        return Criterion(name, lambda ranking: (ranking.auroc, ranking.auroc_parts()), min)
    if name == "average_precision":
        return Criterion(name, _average_precision, lambda n0, n1: n1)
    if name == "partial_auroc":
        return Criterion(name, partial(_partial_auroc, partial_fpr), min, partial_fpr)
    hint = did_you_mean(str(name), [*_TITLES, "precision_at_100"])
    raise InputError(f"criteria: {name!r} is none of {', '.join(_TITLES)} and precision_at_N.{hint}")


def named(names: str | Iterable[str], partial_fpr: float) -> list[Criterion]:
    chosen = dict.fromkeys([names] if isinstance(names, str) else names)
    if not chosen:
        raise InputError("criteria: name at least one, such as auroc.")
    return [criterion(name, partial_fpr) for name in chosen]


def fitting(names: Sequence[str], rows: int) -> list[str]:
    """The criteria without lists longer than a fifth of the rows, which are no longer the top."""
    return [name for name in names if (list_length(name) or 0) <= rows / 5]


def _centred(parts: Floats, labels: NDArray[np.bool_]) -> Floats:
    return parts - (np.bincount(labels, parts) / np.bincount(labels))[labels * 1]


def _average_precision(ranking: Ranking) -> tuple[float, Floats]:
    curve = RocCurve(ranking)
    length, gained = (curve.fp + curve.tp)[:0:-1], np.diff(ranking.below[1])  # a tie block, lowest first
    precision = curve.tp[:0:-1] / length
    # A candidate is in the list of every positive that is not above it.
    to_hits, to_lengths = np.cumsum(gained / length), np.cumsum(gained * precision / length)
    own = ranking.labels * (precision - curve.average_precision + to_hits)[ranking.block]
    parts = (own - to_lengths[ranking.block]) / ranking.class_sizes[1]
    return curve.average_precision, parts - parts.mean()  # not by class: their sizes vary between units too


def _precision_at(length: int, ranking: Ranking) -> tuple[float, Floats]:
    if length > ranking.n:
        raise TooFew(f"criteria: precision_at_{length} needs that many rows, but there are {ranking.n:,}.")
    edges, cut, reach = ranking.edges, ranking.n - length, length ** (2 / 3)
    low, high = max(cut - reach, 0), min(cut + reach, ranking.n)
    below_low, below_cut, below_high = np.interp([low, cut, high], edges, ranking.below[1])
    inside = ((edges[1:] - cut) / np.diff(edges)).clip(0, 1)[ranking.block]
    parts = (ranking.labels - (below_high - below_low) / (high - low)) * inside / length
    return float(ranking.class_sizes[1] - below_cut) / length, _centred(parts, ranking.labels)


def _partial_auroc(end: float, ranking: Ranking) -> tuple[float, Floats]:
    curve = RocCurve(ranking)

    def mean_shortfall(rates: Floats, limit: float) -> Floats:
        """The mean of max(limit - rate, 0) over each tie block's stretch of the curve."""
        start, stop = np.maximum(limit - rates[:-1], 0), np.maximum(limit - rates[1:], 0)
        width = np.diff(rates)
        inside = np.divide(start - stop, width, out=np.ones(len(width)), where=width > 0)
        return (inside * (start + stop) / 2)[::-1][ranking.block]

    of_negatives = -mean_shortfall(curve.tpr, float(np.interp(end, curve.fpr, curve.tpr)))
    parts = np.where(ranking.labels, mean_shortfall(curve.fpr, end), of_negatives)
    return partial_auroc(curve, fpr=end), _centred(
        parts / np.take(ranking.class_sizes, ranking.labels), ranking.labels
    )
