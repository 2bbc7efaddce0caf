"""Columns of numbers that are no scorers, and tables that need a setting."""

import re
from itertools import pairwise

from rocequiv.tables import names, numbers
from rocequiv.tables.table import Table

BOOKKEEPING = re.compile(
    r"(?P<fold>(cv)?(fold|split|batch|repeat|replicate|seed)(no|nr|number)?)|(?P<date>.*date|.*timestamp|dob)"
)
WEIGHTS = frozenset({"count", "counts", "n", "cases", "freq", "frequency", "weight", "weights"})
SCORER_NAMES = {"model", "scorer", "method", "measure", "tool", "classifier", "algorithm", "marker"}
_FEWEST_ROW_NUMBERS = 10


def no_score(table: Table, column: int, lists_words: bool) -> str | None:
    """What a column of numbers holds, if both its name and its values say that it is no score."""
    cells, key = table.sample(column), table.keys[column]
    values = list(map(numbers.value_of, cells))
    counts_up = all(later - earlier == 1 for earlier, later in pairwise(values)) and values[0] in (0, 1)
    if re.search("rank|score", key):
        in_order = sorted(values) == values and values[0] == 1
        return "ranks" if key == "rank" and lists_words and in_order else None
    if counts_up and len(cells) >= _FEWEST_ROW_NUMBERS and not any(map(table.sample, range(column))):
        return "row numbers"
    if not (kind := BOOKKEEPING.fullmatch(key)):
        return None
    if kind["fold"]:  # unlike a fold change
        few = all(map(numbers.is_whole, values)) and max(values) <= len(set(values)) < 50
        return "folds or runs" if few else None
    spans = (1e4, 8e4), (1.9e7, 2.1e7), (6e8, 5e12)  # a spreadsheet's days, yyyymmdd, and Unix time
    return "dates" if any(low <= min(values) <= max(values) <= high for low, high in spans) else None


def complements(table: Table, columns: list[int], positive: set[str] | frozenset[str]) -> dict[int, str]:
    """The columns that are 1 less the positive class's probability, each with that reason."""
    stems: dict[str, list[tuple[int, bool]]] = {}
    for column in columns:
        if parts := re.fullmatch(r"(.*?)[ _.(=]*([^\W\d_]+|\d)\)?", table.name(column)):
            stems.setdefault(parts[1], []).append((column, names.label_value(parts[2]) in positive))
    found = {}
    for pair in stems.values():
        if len(pair) == 2 and pair[0][1] != pair[1][1]:
            (other, _), (own, _) = sorted(pair, key=lambda item: item[1])
            sums = [numbers.value_of(row[own]) + numbers.value_of(row[other]) for row in table.rows[:100]]
            if {abs(total - 1) < 0.011 for total in sums if total == total} == {True}:
                found[other] = f"the complement of {table.title(own)}"
    return found
