"""Rows that stand for more than one case: counts of cases, and the sampling weights of a sheet."""

from collections.abc import Iterable

import numpy as np

from rocequiv._base.questions import Ambiguous, Answer, Question
from rocequiv.tables import hints, names
from rocequiv.tables.cells import Cells
from rocequiv.tables.drawn import FilledSheet
from rocequiv.tables.gold import Gold
from rocequiv.tables.options import TableOptions
from rocequiv.tables.problems import show
from rocequiv.tables.roles import Roles
from rocequiv.tables.rows import Rows
from rocequiv.tables.table import Table

_FEWEST_ROWS = 6


def sheet_cells(table: Table, roles: Roles, rows: Rows) -> list[str]:
    """If the table is an annotation sheet, the record of the draw in each labelled row."""
    columns = [rows.raw.get(column) for column in table.matching(names.DRAWN)]
    if not roles.labels or not columns or not isinstance(columns[0], Cells):
        return []
    labelled = ~np.all([rows.raw[column].map(table.options.is_missing) for column in roles.labels], axis=0)
    if table.options.unlabelled == "negative" and labelled.any():
        labelled[:] = True
    return columns[0].texts()[labelled].tolist()


def weigh_by_sheet(rows: Rows, cells: Iterable[str], options: TableOptions) -> None:
    """Give each row the weight that follows from its record of the draw, which `cells` holds."""
    if options.sampling_weight is not None or not options.inspect:
        return
    weights = FilledSheet(rows.drawn).weights(gaps_are_random=options.unlabelled is not None)
    if weights:
        rows.frame[names.SAMPLING_WEIGHT] = np.array([weights.get(cell, 1.0) for cell in cells])
        rows.note("The rows are a sample. Each is weighted, so that the results describe the whole list.")


def weigh_by_gold(rows: Rows, gold: Gold, lines: Iterable[int], options: TableOptions) -> None:
    """As `weigh_by_sheet`, if the gold list is a sheet. `lines` holds each row's line in it."""
    rows.drawn = gold.drawn
    if gold.drawn:
        cell_on = dict(zip(gold.frame["line"], gold.drawn, strict=True))
        weigh_by_sheet(rows, (cell_on.get(line, "") for line in lines), options)


def check_for_case_counts(table: Table, roles: Roles, rows: Rows) -> None:
    """An unlisted column of whole numbers with a name such as "count" may be a weight and no score."""
    key = table.options.key
    if not roles.unlisted or roles.words or table.options.weight:
        return
    for name, column in roles.scores.items():
        if table.keys[column] not in hints.WEIGHTS or not table.holds_counts(column):
            continue
        if table.options.inspect and _is_frequency_table(rows, name):
            cause = (
                f"The table looks like a frequency table: the same scores occur once in each class, "
                f"and {show(name)} holds whole numbers."
            )
            answers = [
                Answer(f"{show(name)} says how many cases a row stands for", {key("weight"): name}),
                Answer(f"{show(name)} is a score", {key("scores"): list(roles.scores)}),
            ]
            raise Ambiguous([Question(cause, answers)])
        roles.warnings.append(
            f"Column {table.title(column)} is taken for a score. If it says how many cases a row stands "
            f"for, set {key('weight')}."
        )


def _is_frequency_table(rows: Rows, count: str) -> bool:
    others = [values for name, values in rows.scores.items() if name != count]
    if not others or "label" not in rows.frame or "id" in rows.frame or len(rows.lines) < _FEWEST_ROWS:
        return False
    in_both_classes = rows.keys(*others).duplicated(keep=False).mean() >= 0.5
    return in_both_classes and not rows.keys(*others, rows.frame["label"]).duplicated().any()
