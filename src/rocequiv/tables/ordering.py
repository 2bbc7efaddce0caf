"""The canonical order of candidates."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.tables.cells import Cells

IDENTITY = ("w1", "w2", "expression", "pos", "relation")
NUMBER_COLUMNS = ("f", "f1", "f2", "N", "label")
FRAME_COLUMNS = ("w1", "w2", "expression", *NUMBER_COLUMNS, "pos", "relation", "id")
TEXT_COLUMNS = (*IDENTITY, "id")


def in_file_order(columns: Any) -> list[str]:
    """Our own columns, then those that are carried along, which are text."""
    return [*(name for name in FRAME_COLUMNS if name in columns), *sorted(set(columns) - set(FRAME_COLUMNS))]


def canonical_order(frame: pd.DataFrame, scores: pd.DataFrame | None = None) -> NDArray[np.intp]:
    """The row positions that put candidates in canonical order.

    That is by words (in code points), pos, relation, counts, label, the scores in the order of their
    names, id and any other column. It depends neither on the given order nor on an increasing transform
    of a score.
    """
    columns = {name: frame[name].to_numpy() for name in NUMBER_COLUMNS if name in frame}
    columns |= {name: Cells.of(frame[name]).sorted(str) for name in frame if name not in columns}
    return sort_rows(columns, {} if scores is None else {n: scores[n].to_numpy(float) for n in scores})


def sort_rows(columns: Mapping[str, Any], scores: Mapping[str, NDArray[Any]]) -> NDArray[np.intp]:
    """`canonical_order` for columns whose text is already coded in sorted order."""
    first = [columns[name] for name in (*IDENTITY, *NUMBER_COLUMNS) if name in columns]
    last = [columns[name] for name in in_file_order(columns) if name not in (*IDENTITY, *NUMBER_COLUMNS)]
    rank = ranks([*first, *(scores[name] for name in sorted(scores)), *last])
    return np.argsort(rank * len(rank) + np.arange(len(rank)))  # stable, and faster than a stable sort


def ranks(columns: list[Any]) -> NDArray[np.intp]:
    """How many rows sort before each. Only ties go on to the next column, so no copy of all is made."""
    keys = [getattr(column, "codes", column) for column in columns]
    rank, tied = np.zeros(len(keys[0]), np.intp), np.arange(len(keys[0]))
    for column, key in zip(columns, keys, strict=True):
        if not len(tied):
            break
        if isinstance(column, Cells):  # one key sorts several times as fast as two
            tied = tied[np.argsort(rank[tied] * len(column.values) + key[tied])]
        else:
            tied = tied[np.lexsort((key[tied], rank[tied]))]
        old, values, at = rank[tied], key[tied], np.arange(len(tied))
        old_start = np.r_[True, old[1:] != old[:-1]]
        start = old_start | np.r_[True, (values[1:] != values[:-1]) & ~np.isnan(values[:-1])]
        rank[tied] += np.maximum.accumulate(at * start) - np.maximum.accumulate(at * old_start)
        tied = tied[~(start & np.r_[start[1:], True])]
    return rank
