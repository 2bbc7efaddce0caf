"""The rows that the page lists: each measure's top, and those that two measures rank most differently."""

import math
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.results import Results
from rocequiv.results.cautions import shows_ids
from rocequiv.roc.ranking import Ranking
from rocequiv.tables.names import COPY

Rows = NDArray[np.intp]

TOP = 20
PARTING = 6
# Every pair reads all rows. So the more rows there are, the fewer measures get such lists.
_MOST_MEASURES = 120
_MOST_COMPARISONS = 10**9
_FEWEST_DIGITS = 6
_ALL_DIGITS = 17


def parting_limit(rows: int) -> int:
    """How many of the best measures get lists of the rows on which they part."""
    return min(_MOST_MEASURES, math.isqrt(2 * _MOST_COMPARISONS // rows))


@dataclass(frozen=True)
class Places:
    """Where one measure puts each case, counted from the top. A tie covers the places `first` to `last`."""

    first: NDArray[np.int32]
    last: NDArray[np.int32]


class Cases:
    """The run's rows, but only one of the copies that `input.weight` made of a row.

    A case is a position in `rows`. `stands_for` has how many cases of the whole list each stands for.
    """

    def __init__(self, results: Results) -> None:
        self.results = results
        weights = results.weights
        self.is_weighted = weights is not None or bool(results.settings["input"].get("weight"))
        originals = self._originals()
        self.rows = np.unique(originals, return_index=True)[1]
        self.stands_for = np.bincount(originals, weights)
        self.labels = results.labels[self.rows]

    def _originals(self) -> Rows:
        """A number for each row. Copies of one row get the same."""
        results = self.results
        if not results.settings["input"].get("weight"):
            return np.arange(len(results.labels))
        table = results.rows.drop(columns=COPY, errors="ignore")
        numbers = table.groupby(list(table), dropna=False, sort=False).ngroup().to_numpy()
        lines = self._input_lines()
        scores = map(results.oriented, results.directions)
        for column in scores if lines is None else [lines]:
            codes, values = pd.factorize(column, use_na_sentinel=False)
            numbers = pd.factorize(numbers * len(values) + codes)[0]
        return numbers

    def _input_lines(self) -> NDArray[np.int64] | None:
        """Each row's line in the user's file. A corpus has none, and earlier releases did not store them."""
        if "input_lines.txt" not in self.results.files:
            return None
        lines = self.results.file("input_lines.txt").read_text(encoding="utf-8").split()
        return np.array(lines, dtype=np.int64) if lines else None

    def places(self, ranking: Ranking) -> Places:
        block = ranking.block[self.rows].astype(np.intp)
        above = ranking.edges[-1] - ranking.edges
        first = np.rint(above[block + 1] + 1).astype(np.int32)
        last = np.maximum(np.rint(above[block]).astype(np.int32), first)
        return Places(first, last)

    def places_to_compare(self, ranking: Ranking) -> Places:
        """A case without a score covers every place, so it is neither above nor below any other."""
        places = self.places(ranking)
        is_missing = np.isnan(ranking.values[ranking.block[self.rows]])
        first = np.where(is_missing, 0, places.first)
        last = np.where(is_missing, places.last.max(), places.last)
        # Many of these are held at once, and without ties one array can serve as both.
        return Places(first, first if np.array_equal(first, last) else last)

    def top(self, ranking: Ranking, sign: int) -> dict[str, Any]:
        """The best `cases` with their places and `scores`, and the size of a tie in which the list ends."""
        block = ranking.block[self.rows].astype(np.intp)
        best = fairly_first(-block, self.labels, TOP)
        places = self.places(ranking)
        in_last_tie = block == block[best[-1]]
        cut_tie = None
        if in_last_tie.sum() > in_last_tie[best].sum():
            cut_tie = {
                "size": float(self.stands_for[in_last_tie].sum()),
                "positives": float(self.stands_for[in_last_tie & self.labels].sum()),
            }
        return {
            "cases": best,
            "first": places.first[best].tolist(),
            "last": places.last[best].tolist(),
            "scores": score_texts(sign * ranking.values[block[best]] + 0.0),
            "cutTie": cut_tie,
        }

    def partings(self, places: list[Places]) -> dict[str, NDArray[np.int32]]:
        """For each pair, the cases with the widest gaps between their two ranks. Both must score a case.

        Each array has the shape (pairs, 2, PARTING), and -1 fills it up. Pairs are in the overview's order.
        First come the cases that the earlier measure ranks high, and then those that the later one does.
        """
        shape = (math.comb(len(places), 2), 2, PARTING)
        keys = ("case", "highFirst", "highLast", "lowFirst", "lowLast")
        found = {key: np.full(shape, -1, dtype=np.int32) for key in keys}
        for pair, (later, earlier) in enumerate(zip(*np.tril_indices(len(places), -1), strict=True)):
            for side, (high, low) in enumerate(permutations([places[earlier], places[later]])):
                # A case counts only if its places by the two measures do not overlap.
                is_apart = high.last < low.first
                gaps = ((high.first - low.first) + (high.last - low.last)) * is_apart
                count = min(PARTING, int(np.count_nonzero(is_apart)))
                if not count:
                    continue
                cases = fairly_first(gaps, self.labels, count)
                found["case"][pair, side, :count] = cases
                for name, own in (("high", high), ("low", low)):
                    found[f"{name}First"][pair, side, :count] = own.first[cases]
                    found[f"{name}Last"][pair, side, :count] = own.last[cases]
        return found

    def described(self, cases: Rows) -> dict[str, Any]:
        """What the page says of each of these cases."""
        shown = self.results.rows.iloc[self.rows[cases]]
        return {
            "texts": self._texts(cases),
            "labels": self.labels[cases].astype(int).tolist(),
            "frequencies": shown["f"].astype(int).tolist() if "f" in shown else None,
            "standsFor": self.stands_for[cases].round(1).tolist() if self.is_weighted else None,
        }

    def _texts(self, cases: Rows) -> list[str]:
        """A case's words or its id, with whatever tells it from another of that name; or else its line."""
        table = self.results.rows.iloc[self.rows]
        rows = self.rows[cases]
        lines = self._input_lines()
        if lines is None:
            line_texts = [f"line {row + 2:,} of candidates.tsv" for row in rows]
        else:
            line_texts = [f"line {line:,} of the input" for line in lines[rows]]
        if "w1" in table and "w2" in table:
            names = table["w1"] + " " + table["w2"]
        elif "expression" in table:
            names = table["expression"]
        elif "id" in table and shows_ids(self.results):
            names = table["id"].fillna("")
        else:
            return line_texts
        for column in ("pos", "relation"):
            if column in table:
                is_shared = names.duplicated(keep=False) & (table[column].fillna("") != "")
                names = names.mask(is_shared, names + " (" + table[column] + ")")
        is_shared = names.duplicated(keep=False).to_numpy()[cases]
        return [
            f"{name} ({line})" if shared else name
            for name, line, shared in zip(names.iloc[cases], line_texts, is_shared, strict=True)
        ]


def fairly_first(keys: NDArray[Any], labels: NDArray[np.bool_], count: int) -> Rows:
    """The positions of the least keys.

    Within a tie the classes alternate in proportion, so that any part of the tie gives a true picture.
    """
    count = min(count, len(keys))
    rows = np.flatnonzero(keys <= np.partition(keys, count - 1)[count - 1])
    if len(rows) == count and len(np.unique(keys[rows])) == count:
        return rows[np.argsort(keys[rows])]
    rows = rows[np.lexsort((labels[rows], keys[rows]))]
    starts = np.flatnonzero(np.r_[True, (np.diff(keys[rows]) != 0) | np.diff(labels[rows])])
    sizes = np.diff(starts, append=len(rows))
    share_of_own_class = (np.arange(len(rows)) - np.repeat(starts, sizes) + 0.5) / np.repeat(sizes, sizes)
    return rows[np.lexsort((share_of_own_class, keys[rows]))[:count]]


def score_texts(scores: NDArray[np.float64]) -> list[str]:
    """With as many digits as it takes to tell these scores from one another, and from 1."""
    distinct = {*scores[~np.isnan(scores)].tolist(), 1.0}
    digits = _FEWEST_DIGITS
    while digits < _ALL_DIGITS and len({f"{score:.{digits}g}" for score in distinct}) < len(distinct):
        digits += 1
    return ["missing" if np.isnan(score) else f"{score:.{digits}g}" for score in scores]
