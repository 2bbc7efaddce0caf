"""The rows that the page lists: each measure's top, and those on which two measures part."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv.results import Results
from rocequiv.results.cautions import shows_ids
from rocequiv.roc.ranking import Ranking

Rows = NDArray[np.intp]

TOP, PARTING = 20, 6
# Every pair reads all rows, so the more rows, the fewer of the best measures get such lists.
_MOST_MEASURES, _MOST_COMPARISONS = 120, 10**9


def fairly_first(keys: NDArray[Any], labels: NDArray[np.bool_], count: int) -> Rows:
    """The rows with the least keys. Within a tie the classes alternate in proportion, so that any part
    of it gives a true picture."""
    count = min(count, len(keys))
    rows = np.flatnonzero(keys <= np.partition(keys, count - 1)[count - 1])
    if len(rows) == count and len(np.unique(keys[rows])) == count:
        return rows[np.argsort(keys[rows])]
    rows = rows[np.lexsort((labels[rows], keys[rows]))]
    starts = np.flatnonzero(np.r_[True, (np.diff(keys[rows]) != 0) | np.diff(labels[rows])])
    sizes = np.diff(starts, append=len(rows))
    share = (np.arange(len(rows)) - np.repeat(starts, sizes) + 0.5) / np.repeat(sizes, sizes)
    return rows[np.lexsort((share, keys[rows]))[:count]]


def parting_limit(rows: int) -> int:
    return min(_MOST_MEASURES, math.isqrt(2 * _MOST_COMPARISONS // rows))


def top(ranking: Ranking, sign: int) -> dict[str, Any]:
    """The best `rows` with their `ranks` and `scores`, and the size and positives of a tie that is cut."""
    place = len(ranking.values) - 1 - ranking.block.astype(np.intp)
    rows, sizes = fairly_first(place, ranking.labels, TOP), np.bincount(place)
    passed, last = np.cumsum(sizes), place[rows[-1]]
    values = sign * ranking.values[ranking.block[rows]] + 0.0
    tie = [int(sizes[last]), int(ranking.labels[place == last].sum())]
    return {
        "rows": rows,
        "ranks": (passed - sizes + 1)[place[rows]].tolist(),
        "scores": ["missing" if np.isnan(x) else f"{x:.6g}" for x in values],
        "cutTie": tie if passed[last] > len(rows) else None,
    }


def ranks_from_the_top(ranking: Ranking) -> NDArray[np.int32]:
    """Tied rows get the middle of their places."""
    return np.floor(ranking.n + 1 - ranking.midranks()).astype(np.int32)


def partings(ranks: list[NDArray[np.int32]], labels: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Rows, their ranks by one measure and their ranks by the other, each of shape (pairs, 2, PARTING).

    Pairs are in the overview's order. First come the rows that the better measure favours. -1 fills up.
    """
    found = np.full((3, math.comb(len(ranks), 2), 2, PARTING), -1, dtype=np.int32)
    for pair, (worse, better) in enumerate(zip(*np.tril_indices(len(ranks), -1), strict=True)):
        for side, (high, low) in enumerate([(ranks[better], ranks[worse]), (ranks[worse], ranks[better])]):
            gap = high - low
            if gap.min() < 0:
                rows = fairly_first(gap, labels, PARTING)
                rows = rows[gap[rows] < 0]
                found[:, pair, side, : len(rows)] = rows, high[rows], low[rows]
    return found


def described(results: Results, rows: Rows) -> dict[str, Any]:
    """What the page says of each of these rows: its text, its label and perhaps its frequency."""
    shown = results.rows.iloc[rows]
    naming = ("expression", "id") if shows_ids(results) else ("expression",)
    named = [column for column in naming if column in shown]
    if "w1" in shown and "w2" in shown:
        texts = (shown["w1"] + " " + shown["w2"]).tolist()
    elif named:
        texts = shown[named[0]].fillna("").tolist()
    elif "input_lines.txt" in results.files:
        lines = results.file("input_lines.txt").read_text().split()
        texts = [f"line {int(lines[row]):,} of the input" for row in rows]
    else:
        texts = [f"line {row + 2:,} of candidates.tsv" for row in rows]
    frequencies = shown["f"].astype(int).tolist() if "f" in shown else None
    return {"texts": texts, "labels": results.labels[rows].astype(int).tolist(), "frequencies": frequencies}
