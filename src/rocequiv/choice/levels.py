"""The levels of a column, such as its tag patterns or frequency bands, each with its rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.equivalence.result import SMALL_CLASS
from rocequiv.roc.inputs import as_unit_names

Codes = NDArray[np.intp]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

NO_VALUE = "(none)"
PATTERN_COLUMNS = ("pos", "relation")
_MOST_NUMBERS = 12  # a column with more different numbers is cut into bands
_BANDS = 4
_USUAL_SHARE = 0.8  # of a category's positives, which its usual patterns cover


@dataclass(frozen=True)
class Level:
    """`negatives` is empty, except for a category: then it says which negatives were taken."""

    name: str
    rows: Codes
    negatives: str = ""


def levels_of(
    column: pd.Series,
    labels: Mask,
    weights: Floats | None,
    patterns: Mapping[str, pd.Series],
    *,
    banded: bool = False,
) -> list[Level]:
    """The levels of one column.

    If no negative has a value, the levels are categories of the positives, such as reflexive verbs. Each
    is compared with the negatives that look like it in the columns of `patterns`. Otherwise a measure would
    get credit for telling tag patterns apart, which a filter does better.
    """
    weights = np.ones(len(labels)) if weights is None else weights
    names, codes = _numbered(column, weights, banded)
    order = np.argsort(codes, kind="stable")
    without_value, *rows = np.split(order, np.searchsorted(codes[order], range(len(names))))
    if (codes[~labels] < 0).all():
        numbered = {name: as_unit_names(values) for name, values in patterns.items()}
        return [
            _category(name, own, labels, weights, numbered) for name, own in zip(names, rows, strict=True)
        ]
    levels = list(map(Level, names, rows))
    if len(without_value):
        levels.append(Level(NO_VALUE, without_value))
    return levels


def _numbered(column: pd.Series, weights: Floats, banded: bool) -> tuple[list[str], Codes]:
    """The levels' names, and each row's place among them; -1 for a row without a value."""
    names, codes = as_unit_names(column)
    numbers = pd.to_numeric(pd.Series(names, dtype=object), errors="coerce").to_numpy(np.float64)
    is_numeric = len(names) > 0 and np.isfinite(numbers).all()
    if is_numeric and (banded or len(names) > _MOST_NUMBERS):
        return _bands(np.append(numbers, np.nan)[codes], weights)
    return names, codes


def _bands(values: Floats, weights: Floats) -> tuple[list[str], Codes]:
    """Cut numbers into bands of about equal size in the whole list."""
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]  # NaN sorts last
    known = values[order]
    passed = np.cumsum(weights[order])
    # Each quantile is the lower of its two neighbours.
    positions = np.arange(1, _BANDS) / _BANDS * (passed[-1] - weights.min())
    ends = np.unique([*known[np.searchsorted(passed, positions, "right")], known[-1]])
    names = []
    for start, stop in pairwise([0, *np.searchsorted(known, ends, "right")]):
        low, high = known[start], known[stop - 1]
        names.append(f"{low:.10g}" if low == high else f"{low:.10g} to {high:.10g}")
    return names, np.where(np.isnan(values), -1, np.searchsorted(ends, values))


def _category(
    name: str,
    positives: Codes,
    labels: Mask,
    weights: Floats,
    patterns: Mapping[str, tuple[list[str], Codes]],
) -> Level:
    """The negatives must look alike in all pattern columns or, if that leaves too few, in one of them."""
    alike = {}
    for column, (values, codes) in patterns.items():
        usual = _usual(codes[positives], weights[positives], len(values))
        is_alike = np.isin(codes, usual)
        if usual and not is_alike[~labels].all():
            alike[f"{column}: {', '.join(values[code] for code in usual)}"] = is_alike
    for conditions in (list(alike), *([condition] for condition in alike)):
        negatives = np.flatnonzero(np.all([~labels, *(alike[each] for each in conditions)], axis=0))
        if len(negatives) >= SMALL_CLASS:
            break
    return Level(name, np.union1d(positives, negatives), "; ".join(conditions) or "all")


def _usual(codes: Codes, weights: Floats, size: int) -> list[int]:
    """The commonest values, which together cover most of these rows. Equally common ones go together."""
    counts = np.bincount(codes[codes >= 0], weights[codes >= 0], minlength=size)
    if not counts.any():
        return []
    order = np.argsort(-counts, kind="stable")
    last = order[np.searchsorted(np.cumsum(counts[order]), _USUAL_SHARE * counts.sum())]
    return order[counts[order] >= counts[last]].tolist()
