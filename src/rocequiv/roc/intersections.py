"""Where two rates cross along a curve."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from rocequiv._base.errors import InputError
from rocequiv.roc.confusion import Confusion
from rocequiv.roc.curve import RocCurve
from rocequiv.roc.rates import point_rate

# A rate may be undefined or touch the other at a point, so each segment is also tried just inside its ends.
_TRIED = np.array([0, 2.0**-20, 1 - 2.0**-20])


@dataclass(frozen=True)
class Crossing:
    """A point where two rates are equal.

    Attributes
    ----------
    value : what both rates are there
    threshold : the score of the candidates at which it happens
    confusion : the counts there
    attained : whether score >= threshold gives exactly these counts. If not, the crossing lies part of
        the way through the candidates with that score, and the counts are interpolated.
    """

    value: float
    threshold: float
    confusion: Confusion
    attained: bool


def crossings(curve: RocCurve, first: str = "PPV", second: str = "TPR") -> list[Crossing]:
    """Every place where the two rates change order, from the highest threshold down.

    Rates that never change order may still meet: then the one result is their last meeting at a
    threshold. Rates that never meet give an empty list.
    """
    one, other = point_rate(first), point_rate(second)
    if one is other:
        raise InputError(f"{first} and {second} are the same rate.")
    last = len(curve.tp) - 1

    def sign(position: ArrayLike) -> np.ndarray:
        counts = _counts_at(curve, position)
        return np.sign(one(counts) - other(counts))

    def root(start: float, end: float) -> float:
        whole = ceil(start)
        if whole <= end and sign(whole) == 0:
            return whole
        before = sign(start)
        middle = (start + end) / 2
        while start < middle < end:
            if sign(middle) == before:
                start = middle
            else:
                end = middle
            middle = (start + end) / 2
        return end

    tried = np.append(np.arange(last)[:, None] + _TRIED, last)
    signs = sign(tried)
    apart = np.flatnonzero(np.abs(signs) == 1)
    changes = np.flatnonzero(np.diff(signs[apart]))
    positions = [root(tried[apart[change]], tried[apart[change + 1]]) for change in changes]
    if not positions:
        meetings = np.flatnonzero(signs[:: len(_TRIED)] == 0)
        positions = meetings[-1:].tolist()
    found = []
    for position in positions:
        counts = _counts_at(curve, position)
        threshold = float(curve.thresholds[ceil(position)])
        attained = position == ceil(position) and not np.isnan(threshold)
        found.append(Crossing(one(counts), threshold, counts, bool(attained)))
    return found


def crossing(curve: RocCurve, first: str = "PPV", second: str = "TPR") -> Crossing:
    """The first of `crossings`. It is an InputError if the rates never meet."""
    found = crossings(curve, first, second)
    if not found:
        raise InputError(f"{first} and {second} never meet on this curve.")
    return found[0]


def _counts_at(curve: RocCurve, position: ArrayLike) -> Confusion:
    """The counts at a fractional index of the curve's points."""
    index = np.minimum(np.asarray(position).astype(np.intp), len(curve.tp) - 2)
    tp, fp = (c[index] + (position - index) * (c[index + 1] - c[index]) for c in (curve.tp, curve.fp))
    return Confusion(tp=tp, fp=fp, tn=curve.fp[-1] - fp, fn=curve.tp[-1] - tp)
