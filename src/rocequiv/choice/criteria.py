"""The criteria by which measures are ranked. Each gives a value, and each row's part in its error."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError, TooFew, did_you_mean
from rocequiv.roc import RocCurve, partial_auroc
from rocequiv.roc.intervals import newcombe, wilson
from rocequiv.roc.precision import longest_list, precision_at
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.summary import CurveOptions

Floats = NDArray[np.float64]

DEFAULT_CRITERIA = ("auroc", "average_precision", "precision_at_100")
_TITLES = {"auroc": "AUROC", "average_precision": "average precision", "partial_auroc": "partial AUROC"}


@dataclass(frozen=True)
class Criterion:
    """One criterion.

    Attributes
    ----------
    estimate : gives a ranking's value, and each row's part in the error of that value
    trials : from the effective sizes of the two classes, the number of cases on which a value rests
    top : the largest possible value
    """

    name: str
    estimate: Callable[[Ranking], tuple[float, Floats]]
    trials: Callable[[float, float], float]
    top: float = 1.0

    @property
    def length(self) -> int | None:
        """The n of a precision at n."""
        return list_length(self.name)

    def score_interval(self, share: float, class_sizes: tuple[float, float], z: float) -> tuple[float, float]:
        """An interval that keeps a width at 0 and 1. The value and the limits are shares of `top`."""
        if self.name == "auroc":
            return newcombe(share, class_sizes, z)
        low, high = wilson(share, self.trials(*class_sizes), z)
        return float(low), float(high)


def list_length(name: str) -> int | None:
    """The n in the name precision_at_n, or None for any other name."""
    match = re.fullmatch(r"precision_at_([1-9][0-9]{0,11})", str(name))
    return int(match[1]) if match else None


def title(name: str) -> str:
    return _TITLES.get(name) or f"precision in the top {list_length(name):,}"


def criterion(name: str, partial_fpr: float = CurveOptions.partial_fpr) -> Criterion:
    if length := list_length(name):
        return Criterion(name, partial(_precision_at, length), trials=lambda negatives, positives: length)
    if name == "auroc":
        return Criterion(name, _auroc, trials=min)
    if name == "average_precision":
        return Criterion(name, _average_precision, trials=lambda negatives, positives: positives)
    if name == "partial_auroc":
        return Criterion(name, partial(_partial_auroc, partial_fpr), trials=min, top=partial_fpr)
    hint = did_you_mean(str(name), [*_TITLES, "precision_at_100"])
    raise InputError(f"criteria: {name!r} is none of {', '.join(_TITLES)} and precision_at_N.{hint}")


def named(names: str | Iterable[str], partial_fpr: float) -> list[Criterion]:
    chosen = dict.fromkeys([names] if isinstance(names, str) else names)
    if not chosen:
        raise InputError("criteria: name at least one, such as auroc.")
    return [criterion(name, partial_fpr) for name in chosen]


def fitting(names: Sequence[str], size: float) -> list[str]:
    """Leave out the precision of lists longer than a fifth of all candidates, as these are not the top."""
    return [name for name in names if (list_length(name) or 0) <= size / 5]


def margin_of(name: str, settings: Mapping[str, Any]) -> float:
    """The loss that does not matter. The setting `margin` is a share of the criterion's range."""
    if name == "partial_auroc":
        return settings["margin"] * settings["curves"]["partial_fpr"]
    return settings["margin"]


def _auroc(ranking: Ranking) -> tuple[float, Floats]:
    return ranking.auroc, ranking.auroc_parts()


def _average_precision(ranking: Ranking) -> tuple[float, Floats]:
    curve = RocCurve(ranking)
    # For each tie block, the lowest first: the list that ends with it, and its own positives.
    length = (curve.fp + curve.tp)[:0:-1]
    precision = curve.tp[:0:-1] / length
    positives = np.diff(ranking.below[1])

    # A candidate is in the list of every positive that is not above it.
    effect_on_hits = np.cumsum(positives / length)
    effect_on_lengths = np.cumsum(positives * precision / length)
    as_positive = ranking.labels * (precision - curve.average_precision + effect_on_hits)[ranking.block]
    parts = (as_positive - effect_on_lengths[ranking.block]) / ranking.class_sizes[1]
    # Centred over all rows, not within each class, because the number of positives varies too.
    return curve.average_precision, ranking.centred(parts)


def _precision_at(length: int, ranking: Ranking) -> tuple[float, Floats]:
    if length > (longest := longest_list(ranking)):
        counted_as = "there are" if ranking.weights is None else "the sampling weights add up to"
        raise TooFew(f"criteria: precision_at_{length} needs that many rows, but {counted_as} {longest:,}.")
    found = precision_at(ranking, length)
    return found.value, found.parts


def _partial_auroc(end: float, ranking: Ranking) -> tuple[float, Floats]:
    curve = RocCurve(ranking)
    tpr_at_end = float(np.interp(end, curve.fpr, curve.tpr))
    of_positives = _mean_shortfall(curve.fpr, end)[ranking.block]
    of_negatives = -_mean_shortfall(curve.tpr, tpr_at_end)[ranking.block]
    parts = np.where(ranking.labels, of_positives, of_negatives) / np.take(
        ranking.class_sizes, ranking.labels
    )
    return partial_auroc(curve, fpr=end), ranking.centred_by_class(parts)


def _mean_shortfall(rates: Floats, limit: float) -> Floats:
    """The mean of max(limit - rate, 0) over each tie block's stretch of the curve, the lowest block first."""
    start = np.maximum(limit - rates[:-1], 0)
    stop = np.maximum(limit - rates[1:], 0)
    width = np.diff(rates)
    share_below_limit = np.divide(start - stop, width, out=np.ones(len(width)), where=width > 0)
    return (share_below_limit * (start + stop) / 2)[::-1]
