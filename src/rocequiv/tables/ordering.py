"""The canonical order of candidates."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv.tables.cells import Cells

IDENTITY = ("w1", "w2", "expression", "pos", "relation")
NUMBER_COLUMNS = ("f", "f1", "f2", "N", "label")
FRAME_COLUMNS = ("w1", "w2", "expression", *NUMBER_COLUMNS, "pos", "relation", "id")
TEXT_COLUMNS = (*IDENTITY, "id")

_LEADING_KEYS = 3


def in_file_order(columns: Any) -> list[str]:
    """Our own columns, then those that are carried along, which are text."""
    own = [name for name in FRAME_COLUMNS if name in columns]
    return own + sorted(set(columns) - set(FRAME_COLUMNS))


def sort_rows(columns: Mapping[str, Any], scores: Mapping[str, NDArray[Any]]) -> NDArray[np.intp]:
    """The row positions that put candidates in canonical order.

    That is by words (in code points), pos, relation, counts, label, the scores in the order of their
    names, id and any other column. It depends neither on the given order nor on an increasing transform
    of a score. Columns of text must come from `Cells.sorted`.
    """
    first = [name for name in (*IDENTITY, *NUMBER_COLUMNS) if name in columns]
    keys = [columns[name] for name in first]
    keys += [scores[name] for name in sorted(scores)]
    keys += [columns[name] for name in in_file_order(columns) if name not in first]
    return _order(_as_arrays(keys))


def ranks(columns: Sequence[Any]) -> NDArray[np.intp]:
    """For each row, how many rows sort before it. Equal rows have the same rank."""
    keys = _as_arrays(columns)
    order = _order(keys)
    first_of_equals = np.where(_repeats_previous(order, keys), 0, np.arange(len(order)))
    rank = np.empty_like(order)
    rank[order] = np.maximum.accumulate(first_of_equals)
    return rank


def _as_arrays(columns: Sequence[Any]) -> list[NDArray[Any]]:
    return [column.codes if isinstance(column, Cells) else column for column in columns]


def _order(keys: list[NDArray[Any]]) -> NDArray[np.intp]:
    """As `np.lexsort`, with the first key leading.

    There may be a thousand scores, and the first few keys settle nearly every row. So only the rows
    that tie in those are sorted by all the keys.
    """
    leading = keys[:_LEADING_KEYS]
    order = np.lexsort(leading[::-1])
    repeats = _repeats_previous(order, leading)
    tied = repeats | np.roll(repeats, -1)
    rows = order[tied]
    for key in reversed(keys):  # one key at a time, so that the scores are never copied all at once
        rows = rows[np.argsort(key[rows], kind="stable")]
    order[tied] = rows
    return order


def _repeats_previous(order: NDArray[np.intp], keys: list[NDArray[Any]]) -> NDArray[np.bool_]:
    """Whether each row in this order equals the row before it. Missing values equal each other."""
    same = np.arange(len(order)) > 0
    for key in keys:
        values = key[order]
        missing = np.isnan(values)
        same[1:] &= (values[1:] == values[:-1]) | (missing[1:] & missing[:-1])
    return same
