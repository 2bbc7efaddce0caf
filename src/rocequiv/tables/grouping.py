"""Finding the grouping columns, whose equal values mark dependent rows, in a table without words."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.questions import Ambiguous, Answer, Question
from rocequiv._base.text import joined
from rocequiv.tables import hints, names
from rocequiv.tables.cells import Cells
from rocequiv.tables.long import lists_same_cases
from rocequiv.tables.ordering import ranks
from rocequiv.tables.problems import show
from rocequiv.tables.repeats import carry, rename_id
from rocequiv.tables.roles import Roles
from rocequiv.tables.rows import Rows, positions_within
from rocequiv.tables.table import Table

_FEWEST_REPEATED_VALUES = 10
_NESTED_SHARE = 0.9  # less than 1, since real ids have typos
_MOST_FOLDS = 100
_MOST_COLUMNS = 100  # of unlisted numbers; reading thousands as text would be slow
_MOST_ANSWERS = 4
_CASE = "case"


@dataclass(frozen=True, eq=False)
class _Grouping:
    column: int
    cells: Cells  # with placeholders such as ? made empty
    counted: NDArray[np.bool_]  # the rows that count, which written-out copies do not

    @cached_property
    def units(self) -> NDArray[np.intp]:
        """Each counted row's unit. A row without a value is a unit of its own."""
        own = len(self.cells.values) + np.arange(len(self.counted))
        return pd.factorize(np.where(self.cells.map(bool), self.cells.codes, own)[self.counted])[0]

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.units)

    def is_nested_in(self, other: "_Grouping") -> bool:
        """Whether rows that share a unit here also share one there."""
        rows = len(self.units)
        crossed = len(pd.unique(self.units * len(other.sizes) + other.units))
        return rows - crossed >= _NESTED_SHARE * (rows - len(self.sizes))


def columns_to_inspect(table: Table, roles: Roles) -> list[int]:
    """The columns without a role that may group the rows. They must be read as text."""
    if not table.options.inspect or roles.words:
        return []
    columns = roles.unused_as("text", "ids", "codes", "row numbers", hints.RUNS)
    if table.options.finds_units and not roles.counts:
        columns += filter(table.holds_counts, roles.unused_as("numbers")[:_MOST_COLUMNS])
    return sorted(columns)


def find_units(table: Table, roles: Roles, rows: Rows) -> list[str]:
    """The names of at most two grouping columns, which are added to the rows' frame."""
    kept: list[_Grouping] = []
    for grouping in sorted(_groupings(table, roles, rows), key=lambda each: len(each.sizes)):
        if not any(map(grouping.is_nested_in, kept)):
            kept.append(grouping)
    if len(kept) > 2:
        raise Ambiguous([_which_two([table.name(grouping.column) for grouping in kept])])
    found = []
    for grouping in kept:
        if grouping.column == roles.identifier and len(roles.identifiers) == 1 and "id" in rows.frame:
            name = rename_id(table, roles, rows)
        else:
            name = carry(table, roles, rows, grouping.column)
        rows.frame[name] = grouping.cells
        found.append(name)
    return found or _cases_of_repeats(table, roles, rows)


def find_fold(table: Table, roles: Roles, rows: Rows) -> str | None:
    """The name of a column of cross-validation folds, which is added to the rows' frame."""
    for column in [*columns_to_inspect(table, roles), *roles.carried.values()]:
        cells = rows.raw.get(column)
        if hints.FOLD.fullmatch(table.keys[column]) and isinstance(cells, Cells):
            return carry(table, roles, rows, column) if 1 < len(cells.values) <= _MOST_FOLDS else None
    return None


def _groupings(table: Table, roles: Roles, rows: Rows) -> list[_Grouping]:
    counted = _first_copies(rows)
    labels = rows.frame["label"][counted]
    columns = [*roles.identifiers, *columns_to_inspect(table, roles), *roles.carried.values()]
    found = []
    for column in dict.fromkeys(columns):
        cells = rows.raw.get(column)
        is_bookkeeping = table.name(column) == names.COPY or hints.names_runs(table.name(column))
        if not isinstance(cells, Cells) or column in roles.scores.values() or is_bookkeeping:
            continue
        if len(cells.values) == len(rows.lines):
            continue
        grouping = _Grouping(column, cells.sorted(names.id_value), counted)
        is_the_id = roles.identifiers == [column]
        if np.count_nonzero(grouping.sizes > 1) < (1 if is_the_id else _FEWEST_REPEATED_VALUES):
            continue
        positives = np.bincount(grouping.units, labels)
        largest_share = max(
            positives.max() / max(labels.sum(), 1),
            (grouping.sizes - positives).max() / max((1 - labels).sum(), 1),
        )
        name = table.names[column]
        if column in roles.identifiers or names.is_id(name) or names.is_group(name):
            is_grouping = is_the_id or largest_share < 1
        else:
            # A column in which one value holds most of a class describes the label, as a diagnosis does.
            is_grouping = largest_share <= 0.5 and np.all((positives == 0) | (positives == grouping.sizes))
        if is_grouping:
            found.append(grouping)
    return found


def _first_copies(rows: Rows) -> NDArray[np.bool_]:
    """All rows, or one copy of each if the table is a candidates.tsv whose weights were written out."""
    if names.COPY not in rows.frame:
        return np.ones(len(rows.lines), bool)
    columns = [cells for name, cells in rows.frame.items() if name != names.COPY]
    return ~pd.Index(ranks([*columns, *rows.scores.values()])).duplicated()


def _which_two(columns: list[str]) -> Question:
    cause = (
        f"Rows share values in {joined(map(show, columns))}, and none of these columns is nested in another. "
        "The tests can allow for two of them."
    )
    pairs = list(combinations(columns, 2))[:_MOST_ANSWERS]
    answers = [Answer(f"rows depend on {show(a)} and {show(b)}", {"dependence": [a, b]}) for a, b in pairs]
    return Question(cause, answers)


def _cases_of_repeats(table: Table, roles: Roles, rows: Rows) -> list[str]:
    """Without ids, the rows under each seed or repeat may be the same cases, scored again."""
    if roles.identifiers:
        return []
    labels = rows.frame["label"]
    for column in [*columns_to_inspect(table, roles), *roles.carried.values()]:
        cells = rows.raw.get(column)
        is_repeat = hints.REPEAT.fullmatch(table.keys[column])
        if not (is_repeat or hints.RUN.fullmatch(table.keys[column])) or not isinstance(cells, Cells):
            continue
        sizes = np.bincount(cells.codes)
        if len(sizes) < 2 or sizes.min() < 4:
            continue
        changes_of_label = np.count_nonzero(np.diff(labels[cells.codes == 0]))
        if lists_same_cases(rows, cells) and changes_of_label > 2:  # sorted labels would agree anyway
            return [_number_the_cases(table, roles, rows, column)]
        have_same_classes = np.ptp(sizes) == 0 and np.ptp(np.bincount(cells.codes, labels)) == 0
        if is_repeat or have_same_classes:
            raise Ambiguous([_same_cases_or_not(table.name(column))])
    return []


def _number_the_cases(table: Table, roles: Roles, rows: Rows, column: int) -> str:
    position = positions_within(rows.raw[column])
    cases = position.max() + 1
    carry(table, roles, rows, column)
    name = _CASE if _CASE not in (*rows.frame, *rows.scores) else f"{_CASE}_id"
    rows.frame[name] = Cells(position, [str(number + 1) for number in range(cases)]).sorted(str)
    rows.note(
        f"Each value of {table.title(column)} has the same {cases:,} labels in the same order, "
        "so these are taken as the same cases, scored again."
    )
    return name


def _same_cases_or_not(column: str) -> Question:
    cause = (
        f"The rows under each value of {show(column)} may be the same cases, scored again, but no id says "
        "which belong together. A column of ids would settle this."
    )
    answers = [
        Answer("each value is analysed as a data set of its own", {"study.split": column}),
        Answer("the rows are all different cases", {"dependence": "none"}),
    ]
    return Question(cause, answers, shared=True)
