"""Tables with several classes, in which each scorer has a column for each class."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable

from rocequiv._base.text import listing
from rocequiv.tables import names, numbers
from rocequiv.tables.options import as_list
from rocequiv.tables.problems import show
from rocequiv.tables.table import Table

ClassColumns = dict[str, dict[str, int]]  # by scorer, and then by class as the header spells it

_CLASS_LAST = re.compile(r"(?P<scorer>.*?)[ _.:=(\[-]*(?<![^\W_])(?P<class>[^\W_]+)[)\]]?")
_CLASS_FIRST = re.compile(r"(?P<class>[^\W_]+)[ _.:-]+(?P<scorer>.+)")
_NUMBER_LAST = re.compile(r"(?P<scorer>.*\D)(?P<class>\d+)")
_OUTPUTS = re.compile(r"(?i)prob|logit|class")
_UNNAMED = "score"


def find_class_columns(table: Table, label: int | None, free: Iterable[int]) -> ClassColumns:
    """The columns of class scores; empty if the table has none.

    Without a `label` column, the only class that is known is `input.positive`.
    """
    options = table.options
    if options.class_columns is False or not (options.inspect or options.class_columns):
        return {}
    cells = map(str, as_list(options.positive)) if label is None else (row[label] for row in table.rows)
    seen = {names.label_value(text) for text in cells if not options.is_missing(text)}
    if not seen:
        return {}
    numeric = [column for column in free if column != label and table.is_numeric(column)]
    if options.class_columns:
        found = _complete(_by_scorer(table, numeric, _pattern_of(options.class_columns, seen)), seen, least=2)
        if not found:
            raise table.error(
                f"no columns are named like {options.class_columns!r} ({options.key('class_columns')}) "
                f"for the classes {listing(map(show, sorted(seen)))}."
            )
        return found
    for pattern in (*_patterns_for(seen), _NUMBER_LAST):
        found = _complete(_by_scorer(table, numeric, pattern), seen, least=3)
        if found and _are_class_scores(table, found, seen):
            return found
    return {}


def _patterns_for(seen: set[str]) -> list[re.Pattern[str]]:
    """A class whose name has several words, such as "not sure", can only be found by that name."""
    known = _any_of(seen)
    return [
        re.compile(pattern.pattern.replace("(?P<class>", f"(?P<class>(?i:{known})|"))
        for pattern in (_CLASS_LAST, _CLASS_FIRST)
    ]


def _pattern_of(template: str, seen: set[str]) -> re.Pattern[str]:
    known = _any_of(seen)
    pattern = re.escape(template).replace(r"\{class\}", rf"(?P<class>{known}|[^\W_]+)")
    return re.compile(pattern.replace(r"\{scorer\}", "(?P<scorer>.+?)", 1), re.IGNORECASE)


def _any_of(texts: set[str]) -> str:
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))


def _by_scorer(table: Table, columns: list[int], pattern: re.Pattern[str]) -> ClassColumns:
    found: ClassColumns = defaultdict(dict)
    for column in columns:
        if match := pattern.fullmatch(table.name(column)):
            scorer = (match.groupdict().get("scorer") or "").strip(" .") or _UNNAMED
            found[scorer][match["class"]] = column
    return found


def _complete(found: ClassColumns, seen: set[str], least: int) -> ClassColumns:
    """The scorers that have a column for each class that the first rows show, and for `least` classes."""
    return {
        scorer: columns
        for scorer, columns in found.items()
        if len(columns) >= least and seen <= set(map(names.label_value, columns))
    }


def _are_class_scores(table: Table, found: ClassColumns, seen: set[str]) -> bool:
    """Three models may be called m0, m1 and m2, beside labels of 0 and 1 or grades from 0 to 2."""
    if all(sum_to_one(table, list(columns.values())) for columns in found.values()):
        return True
    if len(seen) < 3:
        # A long table may be sorted by its label, so that the first rows show only some classes.
        return not any(numbers.is_number(value) or names.is_yes_or_no(value) for value in seen)
    has_named_classes = not any(map(numbers.is_number, seen))
    return has_named_classes or len(found) > 1 or all(map(_OUTPUTS.search, found))


def sum_to_one(table: Table, columns: list[int]) -> bool:
    """Whether the columns add up to 1 in the first rows, apart from rounding."""
    sums = [sum(numbers.value_of(row[column]) for column in columns) for row in table.rows[:100]]
    rounding = 0.0055 * len(columns)
    return {abs(total - 1) < rounding for total in sums if not math.isnan(total)} == {True}
