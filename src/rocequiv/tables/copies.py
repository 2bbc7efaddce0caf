"""Columns that only repeat what another one says: copies of the label, and thresholded scores."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.tables.problems import show

Scores = Mapping[str, NDArray[np.float64]]

MOST_VALUES = 10
_FEWEST_REPEATS = 10  # in fewer rows, a real score may fix the label by chance
_FEWEST_ARRANGEMENTS = 10_000  # likewise for a threshold
_FIRST_ROWS = 1000  # most columns are ruled out by these alone


def copies_among(scores: Scores, labels: NDArray[np.int64] | None, suspects: list[str]) -> dict[str, str]:
    """Those of the `suspects` that are copies, each with the reason."""
    if not suspects:
        return {}
    found = {}
    if labels is not None:
        found = {name: "it fixes the label" for name in suspects if fixes_label(scores[name], labels)}
    rest = {name: values for name, values in scores.items() if name not in found}
    for name, source in thresholded_copies(rest).items():
        if name in suspects:
            found[name] = f"it is {show(source)} cut at a threshold"
    return found


def fixes_label(values: NDArray[np.float64], labels: NDArray[np.int64]) -> bool:
    """Whether the column has few values, and no value occurs in both classes."""
    if not may_fix_label(values[:_FIRST_ROWS], labels[:_FIRST_ROWS]) or not may_fix_label(values, labels):
        return False
    scored = ~np.isnan(values)
    has_both_classes = len(pd.unique(labels[scored])) == 2
    return has_both_classes and scored.sum() - len(pd.unique(values[scored])) >= _FEWEST_REPEATS


def may_fix_label(values: NDArray[np.float64], labels: NDArray[np.int64]) -> bool:
    """Whether these rows, which may be only some of the table's, leave that possible."""
    scored = ~np.isnan(values)
    if len(pd.unique(values[scored])) > MOST_VALUES:
        return False
    return not set(pd.unique(values[scored & (labels == 1)])) & set(pd.unique(values[scored & (labels == 0)]))


def thresholded_copies(scores: Scores) -> dict[str, str]:
    """Each column of two values that is another score cut at a threshold, with the name of that score."""
    first_rows = {name: values[:_FIRST_ROWS] for name, values in scores.items()}
    found = {}
    for name, values in scores.items():
        for source in possible_sources(name, first_rows):
            if _is_cut_from(values, scores[source]):
                found[name] = source
                break
    return found


def possible_sources(name: str, scores: Scores) -> list[str]:
    """The scores of which, as far as these rows show, this one may be a thresholded copy."""
    values = scores[name]
    if len(pd.unique(values[~np.isnan(values)])) > 2:
        return []
    return [other for other in scores if other != name and _is_separated(values, scores[other])]


def _is_cut_from(values: NDArray[np.float64], source: NDArray[np.float64]) -> bool:
    both = ~np.isnan(values) & ~np.isnan(source)
    levels, sizes = np.unique(values[both], return_counts=True)
    if len(levels) != 2 or len(pd.unique(source[both])) <= 2:
        return False
    arrangements = math.comb(int(sizes.sum()), min(int(sizes.min()), 20))
    return arrangements >= _FEWEST_ARRANGEMENTS and _is_separated(values, source)


def _is_separated(values: NDArray[np.float64], source: NDArray[np.float64]) -> bool:
    """Whether the source's ranges under the two values at most touch, as they may after rounding."""
    both = ~np.isnan(values) & ~np.isnan(source)
    is_first = values[both] == values[both][:1]
    one = source[both][is_first]
    other = source[both][~is_first]
    return not len(other) or one.max() <= other.min() or other.max() <= one.min()
