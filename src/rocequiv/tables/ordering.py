"""The canonical order of candidates, and candidates that are repeated."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.tables.cells import Cells
from rocequiv.tables.problems import Problems
from rocequiv.tables.values import as_words

IDENTITY = ("w1", "w2", "pos", "relation")
FRAME_COLUMNS = ("w1", "w2", "f", "f1", "f2", "N", "label", "pos", "relation", "id")
TEXT_COLUMNS = (*IDENTITY, "id")


def canonical_order(frame: pd.DataFrame, scores: pd.DataFrame | None = None) -> NDArray[np.intp]:
    """The row positions that put candidates in canonical order.

    That is by words (in code points), pos, relation, counts, label, the scores in the order of their
    names, and id. It depends neither on the given order nor on an increasing transform of a score.
    """
    columns = {
        name: as_words(Cells.of(frame[name]), str) if name in TEXT_COLUMNS else frame[name].to_numpy()
        for name in FRAME_COLUMNS
        if name in frame
    }
    own = {} if scores is None else {name: scores[name].to_numpy(np.float64) for name in scores}
    return sort_rows(len(frame), columns, own)


def sort_rows(size: int, columns: Mapping[str, Any], scores: Mapping[str, NDArray[Any]]) -> NDArray[np.intp]:
    """`canonical_order` for columns whose text is already coded in sorted order."""

    def keys() -> Iterator[NDArray[Any]]:
        if any(name in columns for name in IDENTITY):
            yield identity(columns[name] for name in IDENTITY if name in columns)
        yield from (columns[name] for name in ("f", "f1", "f2", "N", "label") if name in columns)
        yield from (scores[name] for name in sorted(scores))
        if "id" in columns:
            yield columns["id"].codes

    # Each key is looked at only for the rows that the earlier ones leave tied.
    order, tied, group = np.arange(size), np.arange(size), np.zeros(size, np.intp)
    for key in keys():
        rows = order.take(tied)
        values = key.take(rows)
        by_key = _argsort(values)
        if len(group) and group[-1]:
            by_key = by_key.take(_argsort(group.take(by_key), stable=True))
        order[tied], values = rows.take(by_key), values.take(by_key)
        follows = np.zeros(len(tied) + 1, bool)
        follows[1:-1] = (group[1:] == group[:-1]) & ~_differ(values[1:], values[:-1])
        still = follows[:-1] | follows[1:]
        tied, group = tied[still], np.cumsum(~follows[:-1][still]) - 1
        if not len(tied):
            break
    return order


def _argsort(values: NDArray[Any], *, stable: bool = False) -> NDArray[np.intp]:
    if values.dtype.kind == "i" and len(values) and 0 <= values.min() <= values.max() < 2**16:
        return np.argsort(values.astype(np.uint16), stable=True)  # short integers sort in linear time
    return np.argsort(values, stable=stable)


def identity(columns: Iterable[Cells]) -> NDArray[np.int64]:
    """One integer a row that orders, and tells apart, the rows of these sorted columns."""
    key, span = np.zeros(1, np.int64), 1
    for cells in columns:
        if span * len(cells.values) >= 2**63:
            key, span = np.unique(key, return_inverse=True)[1], len(key)
        key, span = key * len(cells.values) + cells.codes, span * len(cells.values)
    return key


def find_repeats(
    key: NDArray[np.int64],
    values: Mapping[str, NDArray[Any]],
    lines: NDArray[np.intp],
    problems: Problems,
    name_of: Callable[[int], str],
    advice: str = "",
) -> NDArray[np.bool_]:
    """Which rows repeat an earlier row's key. One that differs from it in any of `values` is a problem."""
    repeated = np.zeros(len(key), bool)
    if np.all(np.diff(np.sort(key))):
        return repeated
    _, firsts, groups = np.unique(key, return_index=True, return_inverse=True)
    rows = np.flatnonzero(firsts[groups] != np.arange(len(key)))
    originals = firsts[groups[rows]]
    differences = {name: _differ(column[rows], column[originals]) for name, column in values.items()}

    def describe(at: int) -> str:
        name = next(name for name, differs in differences.items() if differs[at])
        here, there = values[name][rows[at]], values[name][originals[at]]
        return (
            f"{name_of(rows[at])} conflicts with {problems.unit} {lines[originals[at]]}: "
            f"{name} is {here} here and {there} there. Keep one of the two{advice}."
        )

    problems.add_rows(lines[rows], np.any([*differences.values()], axis=0), describe)
    repeated[rows] = True
    return repeated


def _differ(one: NDArray[Any], other: NDArray[Any]) -> NDArray[np.bool_]:
    """Like !=, but two missing scores are the same."""
    return (one != other) & ((one == one) | (other == other))
