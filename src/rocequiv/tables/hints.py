"""Columns of numbers that are no scores: row numbers, folds, seeds, dates and codes."""

import re
from itertools import pairwise

from rocequiv.tables import names, numbers
from rocequiv.tables.classes import sum_to_one
from rocequiv.tables.options import as_list
from rocequiv.tables.table import Table

_NUMBERED = "(no|nr|number|id|idx|index)?"
FOLD = re.compile(f"(cv|k|outer|test)?(fold|split|resample){_NUMBERED}")
# Under each value of these, the same cases are scored again.
REPEAT = re.compile(f"(cv|random)?(seed|repeat|repetition|rep){_NUMBERED}|randomstate")
# Under each value of these, the cases may be the same or may be new.
RUN = re.compile(f"(run|replicate|iteration|iter|trial){_NUMBERED}")
TASK = re.compile(f"(task|endpoint|assay|target|disease|finding|pathology)(name)?{_NUMBERED}")
WEIGHTS = frozenset({"count", "counts", "n", "cases", "freq", "frequency", "weight", "weights"})
SCORER_NAMES = frozenset(
    {"model", "scorer", "method", "measure", "tool", "classifier", "algorithm", "marker"}
)
RUNS = "folds or runs"

_BOOKKEEPING = re.compile(
    r"(?P<fold>(cv)?(fold|split|batch|repeat|replicate|seed)(no|nr|number)?)|(?P<date>.*date|.*timestamp|dob)"
)
_DATES = ((1e4, 8e4), (1.9e7, 2.1e7), (6e8, 5e12))  # a spreadsheet's days, yyyymmdd, and Unix time
_FEWEST_ROW_NUMBERS = 10
_MOST_RUNS = 100


def is_bookkeeping(name: str) -> bool:
    return bool(_BOOKKEEPING.fullmatch(names.key(name)))


def names_scorers(name: str) -> bool:
    return names.key(name).removesuffix("name") in SCORER_NAMES


def names_runs(name: str) -> bool:
    return any(pattern.fullmatch(names.key(name)) for pattern in (FOLD, REPEAT, RUN))


def no_score(table: Table, column: int, lists_words: bool) -> str | None:
    """What a column of numbers holds, if both its name and its values say that it is no score."""
    key = table.keys[column]
    values = list(map(numbers.value_of, table.sample(column)))
    if table.options.inspect and (reason := holds_categories(table, column)):
        return reason
    if re.search("rank|score", key):
        in_order = sorted(values) == values and values[0] == 1
        return "ranks" if key == "rank" and lists_words and in_order else None
    counts_up = values[0] in (0, 1) and all(later - earlier == 1 for earlier, later in pairwise(values))
    if counts_up and len(values) >= _FEWEST_ROW_NUMBERS and not any(map(table.sample, range(column))):
        return "row numbers"
    kind = _BOOKKEEPING.fullmatch(key)
    if not kind:
        return None
    if kind["fold"]:  # a fold change has the same name, and other values
        are_few = all(map(numbers.is_whole, values)) and max(values) <= len(set(values)) < 50
        return RUNS if are_few else None
    return "dates" if any(low <= min(values) <= max(values) <= high for low, high in _DATES) else None


def holds_categories(table: Table, column: int) -> str | None:
    """What the column holds, if its numbers are only names: of folds, seeds, tasks or sites."""
    key = table.keys[column]
    cells = table.sample(column)
    for name, wanted in table.options.where.items():
        is_by_value = as_list(wanted) and not any(map(numbers.bound, as_list(wanted)))
        if is_by_value and table.matching(name) == [column]:
            return table.options.key("where")
    values = set(map(numbers.value_of, cells))
    if not all(map(numbers.is_whole, values)):
        return None
    if all(map(str.isdigit, cells)) and any(re.match(r"0\d", cell) for cell in cells):
        return "codes"
    if REPEAT.fullmatch(key) and re.search("seed|state", key):
        return RUNS
    is_consecutive = max(values) - min(values) < len(values)
    is_named = names_runs(key) or key == "task"
    return RUNS if is_named and is_consecutive and max(values) <= _MOST_RUNS else None


def complements(table: Table, columns: list[int], positive: set[str] | frozenset[str]) -> dict[int, str]:
    """The columns that hold 1 minus the positive class's probability, each with that reason."""
    by_stem: dict[str, list[tuple[bool, int]]] = {}
    for column in columns:
        if parts := re.fullmatch(r"(.*?)[ _.(=]*([^\W\d_]+|\d)\)?", table.name(column)):
            by_stem.setdefault(parts[1], []).append((names.label_value(parts[2]) in positive, column))
    found = {}
    for pair in by_stem.values():
        if sorted(is_positive for is_positive, _ in pair) == [False, True]:
            other, own = (column for _, column in sorted(pair))
            if sum_to_one(table, [own, other]):
                found[other] = f"the complement of {table.title(own)}"
    return found
