"""Opening a gold list, and finding its columns of words or ids, and of labels."""

import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv.tables import names, numbers
from rocequiv.tables.formats.source import Body
from rocequiv.tables.labels import positive_values
from rocequiv.tables.options import TableOptions, as_list
from rocequiv.tables.roles import RoleFinder, Roles
from rocequiv.tables.table import Table

_NEVER_LABELS = re.compile(r"pos([12]|pattern)?|relation|deprel|f[12]?|freq.*|n|id")
_TICKS = {"x", "*", "✓", "✔"}
_MARKS = _TICKS | names.TRUE | names.FALSE


def open_word_list(
    path: str | Path, shared: TableOptions, *, any_length: bool, head_only: bool
) -> tuple[Table, Roles]:
    """`shared` are the settings of the candidates' table. Its column names count if the list has them."""
    own = shared.for_gold()
    hints = column_names_in(shared, ("w1", "w2", "bigram", "label"))

    def understand(table: Table) -> tuple[Table, Roles]:
        if any_length and table.source.separator == " " and not own.separator:
            table = table.as_whole_lines()
        table = with_columns_that_exist(table, own, hints)
        roles, free = _find_roles(table, any_length)
        if not roles.labels and _holds_longer_expressions(table, free):
            return understand(table.as_whole_lines())
        return table, roles

    table = Table.open(
        path,
        replace(own, columns=hints | dict(own.columns)),
        head_only=head_only,
        fits=lambda sheet: len(understand(sheet)[0].rows) > 1,
        word_list=True,
        fallback_encoding=shared.encoding,
    )
    return understand(table)


def open_case_list(path: str | Path, shared: TableOptions, *, head_only: bool) -> tuple[Table, Roles]:
    """A list for a table without words: labels with ids or in the table's order, or the positives' ids."""
    own = shared.for_gold()
    hints = column_names_in(shared, ("id", "label"))

    def understand(table: Table) -> tuple[Table, Roles]:
        table = with_columns_that_exist(table, replace(own, header=table.options.header), hints)
        finder = RoleFinder(table)
        finder.find_labels()
        finder.find_identifier()
        roles = finder.roles
        free = [column for column in finder.free() if table.sample(column)]
        roles.labels = roles.labels or unnamed_labels(table, free)
        others = [column for column in free if column not in roles.labels]
        if others and not roles.identifiers and not (table.has_header and roles.labels):
            roles.identifiers = others[:1]
        return table, roles

    def open_with(options: TableOptions) -> tuple[Table, Roles]:
        table = Table.open(
            path,
            replace(options, columns=hints | dict(own.columns)),
            head_only=head_only,
            fits=lambda sheet: len(understand(sheet)[0].rows) > 1,
            fallback_encoding=shared.encoding,
        )
        return understand(table)

    table, roles = open_with(own)
    if own.header is None and table.source.header_line and _header_is_an_entry(table, roles):
        return open_with(replace(own, header=False))
    return table, roles


def _header_is_an_entry(table: Table, roles: Roles) -> bool:
    """In a file that is all text, the first line is taken for the header whether it is one or not."""
    if roles.labels:
        return names.label_value(table.names[roles.labels[0]]) in table.label_values(roles.labels[0])
    is_named = table.options.column("id") or any(map(names.is_id, table.names))
    return len(table.columns) == 1 and not is_named


def column_names_in(options: TableOptions, roles: tuple[str, ...]) -> dict[str, Any]:
    """What `input.columns` gives by name. A column's number would mean nothing in another file."""
    given = {role: options.column(role) for role in roles}
    return {role: value for role, value in given.items() if set(map(type, as_list(value))) == {str}}


def with_columns_that_exist(table: Table, own: TableOptions, hints: dict[str, Any]) -> Table:
    """The table under its own settings, and those of the hinted columns that it has."""
    columns = {role: value for role, value in hints.items() if all(map(table.matching, as_list(value)))}
    columns |= {role: value for role, value in own.columns.items() if value is not None}
    return replace(table, options=replace(own, columns=columns))


def _find_roles(table: Table, any_length: bool) -> tuple[Roles, list[int]]:
    """The roles, and the filled columns that have none."""
    finder = RoleFinder(table)
    finder.find_words(numerals_are_words=True)
    finder.find_labels()
    roles = finder.roles
    free = [column for column in finder.free() if table.sample(column) and not _is_numbering(table, column)]
    if not roles.words:
        if len(free) > 2 and all(cell.isdecimal() for cell in table.sample(free[0])):  # row numbers
            free = free[1:]
        roles.words = _unnamed_words(table, free, any_length)
        free = free[len(roles.words) :]
    if not roles.labels:
        roles.labels = unnamed_labels(table, free)
        if roles.labels:
            title = table.title(roles.labels[0])
            roles.warnings.append(f"Column {title} of the gold list is taken for its labels.")
    return roles, free


def _is_numbering(table: Table, column: int) -> bool:
    name = table.names[column]
    return table.has_header and (not name or table.keys[column] == "id" or names.is_row_number(name))


def _unnamed_words(table: Table, free: list[int], any_length: bool) -> dict[str, int]:
    """The words stand first, in one column or in two."""
    if not free:
        raise table.error("the gold list holds no words.")
    cells = table.sample(free[0])
    holds_pairs = 2 * sum(names.split_bigram(cell) is not None for cell in cells) > len(cells)
    if len(free) == 1 or holds_pairs:
        return {"bigram": free[0]}
    marks = _MARKS | (positive_values(table.options) or set())
    if any_length and table.label_values(free[1]) <= marks:
        return {"bigram": free[0]}
    return {"w1": free[0], "w2": free[1]}


def unnamed_labels(table: Table, free: list[int]) -> list[int]:
    """The one free column whose values are those of labels, if there is one."""
    if table.options.column("label") is False:
        return []
    likely = [column for column in free if _holds_labels(table, column)]
    if len(likely) > 1:
        raise _may_hold_labels(table, likely)
    return likely


def _holds_labels(table: Table, column: int) -> bool:
    positive = positive_values(table.options) or set()
    cells = table.sample(column)
    values = table.label_values(column)
    if sum(map(names.is_yes_or_no, cells)) > 0.8 * len(cells) and len(values) <= 6:
        return True
    if values & positive and len(values) <= 20:
        return True
    may_be_grades = bool(table.is_numeric(column)) and not _NEVER_LABELS.fullmatch(table.keys[column])
    return may_be_grades and any(map(numbers.bound, positive))


def _holds_longer_expressions(table: Table, free: list[int]) -> bool:
    """Whether the spaces that seemed to separate columns only separate the words of each entry."""
    if not free or table.source.separator != " " or table.has_header:
        return False
    if table.options.column("label") is False:
        return False
    return not table.is_numeric(free[0]) and len(table.label_values(free[0])) > 2


def possible_label_columns(table: Table, used: list[int]) -> list[int]:
    """In a list without known labels, the columns that `check_for_labels` must see."""
    if table.options.column("label") is False:
        return []
    others = [column for column in table.columns if column not in used]
    return [column for column in others if not _NEVER_LABELS.fullmatch(table.keys[column])]


def check_for_labels(table: Table, body: Body, columns: list[int]) -> None:
    """Taking labelled candidates for a plain list would make every negative a positive."""
    if len(body.lines) <= 3:
        return
    for column in columns:
        values = {names.label_value(text) for text in body.columns[column].values[:20]}
        has_ticks = len(values) == 2 and table.label_values(column) & _TICKS
        grades = [numbers.value_of(text) for text in table.sample(column)]
        counts_up = {later - earlier for earlier, later in pairwise(grades)} == {1}
        has_grades = len(set(grades)) > 2 and all(0 <= grade <= 10 for grade in grades) and not counts_up
        if len(values - {""}) == 2 or has_ticks or has_grades:
            raise _may_hold_labels(table, [column])


def _may_hold_labels(table: Table, columns: list[int]) -> InputError:
    key = table.options.key
    return table.error(
        f"column {table.titles(columns)} may hold labels. If so, set {key('columns.label')} and "
        f"{key('positive')}, which may be a bound such as '<2.5'; if every entry is a positive, set "
        f"{key('columns.label')} to false."
    )
