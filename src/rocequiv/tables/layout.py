"""Opening a candidate table, and what its first rows say that it offers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rocequiv._base.options import Direction
from rocequiv.tables import names, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.options import TableOptions
from rocequiv.tables.roles import Roles, find_roles
from rocequiv.tables.table import Table


@dataclass(frozen=True)
class Layout:
    """What a table offers. `has_labels` says that it has a label column, filled in or not."""

    has_counts: bool
    has_labels: bool
    scores: dict[str, Direction]  # sorted by name
    has_words: bool = False
    annotators: int = 0  # columns of labels
    any_length: bool = False  # whether its candidates are expressions, which need not be two words


def open_table(
    path: str | Path, options: TableOptions, *, head_only: bool, ignore_labels: bool = True
) -> tuple[Table, Roles]:
    def fits(sheet: Table) -> bool:
        roles = find_roles(sheet, ignore_labels=ignore_labels)
        scored = roles.scores or roles.others or options.own_scores != "needed"
        return bool(roles.counts or (scored and (roles.labels or roles.words or roles.unused_as("ids"))))

    table = Table.open(path, options, head_only=head_only, fits=fits)
    return table, find_roles(table, ignore_labels=ignore_labels)


def optional_from(table: Table, roles: Roles) -> int:
    # A row may stop before trailing notes. If it lacked a number or a label, the rest could have shifted.
    notes = {*roles.unused_as("text", "empty"), *roles.undecided}
    return max(set(table.columns) - notes, default=0) + 1


def settle_scores(table: Table, roles: Roles, columns: dict[int, Any]) -> None:
    """Decide about the columns that were empty in the first rows."""
    for column in roles.undecided:
        if numeric := is_mostly_numeric(columns[column]):
            roles.add_score(table, column)
        else:
            roles.unused[column] = "empty" if numeric is None else "text"


def is_mostly_numeric(cells: Cells) -> bool | None:
    sizes = np.bincount(cells.codes, minlength=len(cells.values))
    filled = sizes @ np.array([not numbers.is_missing(text) for text in cells.values], bool)
    numeric = sizes @ np.array([numbers.is_number(text) for text in cells.values], bool)
    return bool(2 * numeric >= filled) if filled else None


def check_offer(table: Table, roles: Roles) -> None:
    if not table.rows:
        raise table.error("the table has no rows below its header.")
    if not (roles.counts or roles.scores or table.options.long or table.options.own_scores != "needed"):
        key = table.options.key
        if table.matching(names.DRAWN):
            raise table.error(
                f"a blind sheet has no counts. Set {key('contexts')}, or give it as {key('gold')}."
            )
        raise table.error(
            f"found neither counts (f, f1, f2, N or a, b, c, d) nor a column of scores. The columns are "
            f"{table.titles(table.columns)}. Set {key('columns')} or {key('scores')}; "
            f"if the columns are split wrongly, {key('separator')} or {key('header')}."
        )
