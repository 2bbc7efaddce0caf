"""The second step of reading: every column gets its role, from the table's first rows."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rocequiv._base.errors import InputError
from rocequiv._base.options import Direction
from rocequiv._base.text import listing
from rocequiv.tables import copies, names, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.count_columns import find_counts
from rocequiv.tables.labels import NO_LABEL, decide, read_votes
from rocequiv.tables.options import TableOptions
from rocequiv.tables.problems import show
from rocequiv.tables.roles import SIGNATURE, RoleFinder, Roles
from rocequiv.tables.score_columns import find_scores
from rocequiv.tables.table import Table


@dataclass(frozen=True)
class Layout:
    """What a table holds. `has_labels` says that it has a label column, filled in or not."""

    has_counts: bool
    has_labels: bool
    scores: dict[str, Direction]  # sorted by name
    has_words: bool = False
    annotators: int = 0  # columns of labels
    any_length: bool = False  # whether its candidates are expressions, which need not be two words
    has_ids: bool = False
    classes: tuple[str, ...] = ()  # if each has its own scores, and none is chosen as positive
    has_sampling_weights: bool = False
    has_earlier_labels: bool = False  # which `annotation.further` adds to; `has_labels` is then false
    depends_on_labels: bool = False  # whether labels from another file could show a score to be their copy


def open_table(
    path: str | Path, options: TableOptions, *, head_only: bool, ignore_labels: bool = True
) -> tuple[Table, Roles]:
    """A table and its roles. Of a workbook, it is the sheet that holds candidates."""

    def holds_candidates(sheet: Table) -> bool:
        roles = find_roles(sheet, ignore_labels=ignore_labels)
        has_scores = roles.scores or roles.others or options.own_scores != "needed"
        return bool(roles.counts or (has_scores and (roles.labels or roles.words or roles.unused_as("ids"))))

    table = Table.open(path, options, head_only=head_only, fits=holds_candidates)
    return table, find_roles(table, ignore_labels=ignore_labels)


def find_roles(table: Table, *, ignore_labels: bool = False) -> Roles:
    options = table.options
    if not table.has_header and not any(options.columns.values()) and not options.score_directions:
        raise table.error(
            f"found no header; the table seems to start with {show(table.first_row_text)}. "
            f"Give the columns' numbers in {options.key('columns')}, "
            f"or set {options.key('header')} or {options.key('separator')}."
        )
    finder = RoleFinder(table, ignore_labels=ignore_labels)
    roles = finder.roles
    finder.find_words(numerals_are_words=all(key in table.keys for key in SIGNATURE[:3]))
    finder.find_further_words()
    if roles.words:
        finder.find_tags()
    finder.find_labels()
    finder.find_sampling_weight()
    find_counts(finder)
    finder.find_expression()
    finder.find_identifier()
    finder.find_carried()
    find_scores(finder)
    if both := set(roles.labels) & set(roles.scores.values()):
        raise table.error(f"column {table.titles(both)} is both the label and in {options.key('scores')}.")
    texts = list(map(table.title, roles.unused_as("text")))
    if roles.counts and not roles.words and (len(texts) >= 2 or {"w1", "w2"} & set(table.keys)):
        roles.warnings.append(
            f"No columns of words were recognised. If they are among {listing(texts)}, "
            f"set {options.key('columns.w1')} and {options.key('columns.w2')}."
        )
    return roles


def optional_from(table: Table, roles: Roles) -> int:
    """The first column in which a row may stop short.

    A row may lack trailing notes. If it lacked a number or a label, the other cells could have shifted.
    """
    notes = {*roles.unused_as("text", "empty"), *roles.undecided}
    return max(set(table.columns) - notes, default=0) + 1


def settle_scores(table: Table, roles: Roles, columns: dict[int, Any]) -> None:
    """Decide about the columns that were empty in the first rows."""
    for column in roles.undecided:
        is_numeric = is_mostly_numeric(columns[column])
        if is_numeric:
            roles.add_score(table, column)
        else:
            roles.unused[column] = "empty" if is_numeric is None else "text"


def is_mostly_numeric(cells: Cells) -> bool | None:
    """None if all cells are empty."""
    sizes = np.bincount(cells.codes, minlength=len(cells.values))
    filled = sizes @ np.array([not numbers.is_missing(text) for text in cells.values], bool)
    numeric = sizes @ np.array([numbers.is_number(text) for text in cells.values], bool)
    return bool(2 * numeric >= filled) if filled else None


def few_valued_scores(table: Table, roles: Roles) -> list[str]:
    """The unlisted scores that have few values in the first rows. Only these can be copies."""
    if not (roles.unlisted and table.options.inspect):
        return []
    first_values = {name: table.label_values(column) for name, column in roles.scores.items()}
    return [name for name, values in first_values.items() if len(values) <= copies.MOST_VALUES]


def may_hold_copies(table: Table, roles: Roles) -> bool:
    """Whether the first rows leave it possible that a score is a copy, so that all rows must decide."""
    suspects = few_valued_scores(table, roles)
    if not suspects:
        return False
    options = table.options
    if not roles.labels or table.complete or options.where or options.unlabelled:
        return True
    cells = {column: Cells.of([row[column] for row in table.rows]) for column in roles.labels}
    try:
        labels = decide(read_votes(table, cells, np.arange(len(table.rows)), [])[0], options.annotators)
    except InputError:
        return True
    labelled = [row for row, label in zip(table.rows, labels, strict=True) if label != NO_LABEL]

    def value_of(text: str) -> float:
        return np.nan if options.is_missing(text) else numbers.value_of(text)

    scores = {name: np.array([value_of(row[at]) for row in labelled]) for name, at in roles.scores.items()}
    return any(
        copies.may_fix_label(scores[name], labels[labels != NO_LABEL])
        or copies.possible_sources(name, scores)
        for name in suspects
    )


def require_something_to_compare(table: Table, roles: Roles) -> None:
    options = table.options
    if not table.rows:
        raise table.error("the table has no rows below its header.")
    if roles.counts or roles.scores or options.long or options.own_scores != "needed":
        return
    key = options.key
    if table.matching(names.DRAWN):
        raise table.error(f"a blind sheet has no counts. Set {key('contexts')}, or give it as {key('gold')}.")
    raise table.error(
        f"found neither counts (f, f1, f2, N or a, b, c, d) nor a column of scores. The columns are "
        f"{table.titles(table.columns)}. Set {key('columns')} or {key('scores')}; "
        f"if the columns are split wrongly, {key('separator')} or {key('header')}."
    )
