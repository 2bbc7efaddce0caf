"""Rows that share their words or their id: repeats, or different cases of one unit."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.questions import Ambiguous, Answer, Question
from rocequiv._base.text import counted
from rocequiv.tables import hints, names
from rocequiv.tables.cells import Cells
from rocequiv.tables.ordering import IDENTITY, ranks
from rocequiv.tables.problems import show
from rocequiv.tables.roles import Roles
from rocequiv.tables.rows import Rows
from rocequiv.tables.table import Table

_MOST_KEY_COLUMNS = 4  # more are ranked first, which takes less memory


class Repeats:
    """A row's identity is its words and tags, or its id. Rows with neither are all different."""

    def __init__(self, table: Table, roles: Roles, rows: Rows) -> None:
        self.table = table
        self.roles = roles
        self.rows = rows
        self.identity = [name for name in (*IDENTITY, "id", names.COPY) if name in rows.frame]
        self.repeating_id: str | None = None  # its name in the frame, if rows that differ share it

    def merge(self) -> int:
        """Keep one of each repeated candidate, and return how many rows were left out."""
        rows = self.rows
        if not self.identity:
            return 0
        shared = self.again()
        if not shared.any():
            return 0
        is_bigram = "w1" in rows.frame
        if is_bigram:  # a bigram is the same whatever its example sentence
            texts = [rows.frame[name] for name in self.roles.carried if name in self.table.options.carried]
        else:  # but a patient's two eyes are different cases
            texts = [rows.raw[column] for column in self.spare_columns()]
            texts += [rows.frame[name] for name in self.roles.carried]
        repeated = self.again(*self.values().values(), *texts)
        if (shared & ~repeated).any() and not is_bigram:
            self.take_id_as_unit()
            return 0
        if repeated.any():
            self._warn_of(repeated)
        left_out = rows.keep(~repeated)
        # Two labels for the same counts are a conflict, whoever gave them.
        if not self.again(*(cells for name, cells in self.values().items() if name != "label")).any():
            self.tell_apart()
        self.refuse(self.again())
        return left_out

    def key(self, *more: Any) -> pd.DataFrame:
        """Each row's identity, with further columns."""
        frame = self.rows.frame
        own = [frame[name] for name in self.identity]
        if "w1" not in frame:  # a row without a name is like no other
            has_name = np.any([cells.map(bool) for cells in own], axis=0)
            own.append(np.where(has_name, 0, self.rows.lines))
        return self.rows.keys(*own, *more)

    def again(self, *more: Any) -> NDArray[np.bool_]:
        """The rows that equal an earlier one in their identity and in these columns."""
        columns = [ranks(list(more))] if len(more) > _MOST_KEY_COLUMNS else more
        return self.key(*columns).duplicated().to_numpy()

    def values(self) -> dict[str, Any]:
        """The columns of numbers, by the names that messages use."""
        values = {name: cells for name, cells in self.rows.frame.items() if not isinstance(cells, Cells)}
        return values | {f"the score {show(name)}": scores for name, scores in self.rows.scores.items()}

    def spare_columns(self) -> list[int]:
        """The named columns that were read as text and have no role."""
        reasons = ("text", "ids", hints.RUNS) if self.table.options.inspect else ("text", "ids")
        read = [at for at in self.roles.unused_as(*reasons) if isinstance(self.rows.raw.get(at), Cells)]
        return [at for at in read if at not in self.roles.identifiers and self.table.names[at]]

    def distinguishing_columns(self, *more: Any) -> list[int]:
        """The columns with few values, such as a tag or a side, within each of which no identity repeats."""
        raw = self.rows.raw
        most = max(2, len(self.rows.lines) / 2)
        columns = [*self.spare_columns(), *self.roles.carried.values()]
        few = [at for at in columns if isinstance(raw[at], Cells) and len(raw[at].values) <= most]
        return [column for column in few if not self.again(raw[column], *more).any()]

    def tell_apart(self, *more: Any) -> None:
        """If identities repeat, add a column to the identity that tells the rows apart."""
        if self.again(*more).any() and (columns := self.distinguishing_columns(*more)):
            self.identity.append(carry(self.table, self.roles, self.rows, columns[0]))
            message = f"Column {self.table.title(columns[0])} tells apart rows with the same words or id."
            if hints.names_runs(self.table.name(columns[0])):  # which is what a seed or a fold is for
                self.rows.note(message)
            else:
                self.roles.warnings.append(message)

    def take_id_as_unit(self) -> None:
        """Rows that differ share an id. All are kept, with the columns that tell them apart."""
        table = self.table
        roles = self.roles
        rows = self.rows
        if "id" not in rows.frame or roles.identifier is None:
            return
        self._ask_about_tasks()
        for column in self.distinguishing_columns()[:1] or self.spare_columns():
            carry(table, roles, rows, column)
        rows.note(f"Rows that differ share a value of {table.titles(roles.identifiers)}. All are kept.")
        self.repeating_id = rename_id(table, roles, rows)

    def refuse(self, conflicts: NDArray[np.bool_], reason: str = "") -> None:
        """Raise an error that names these rows, and the earlier ones with the same identity."""
        rows = self.rows
        problems = self.table.source.problems()

        def describe(row: int) -> str:
            key = self.key()
            first = int((key == key.iloc[row]).all(axis=1).argmax())
            return (
                f"{self._name(row)} conflicts with {problems.unit} {rows.lines[first]}: "
                f"{reason or self._difference(row, first)}. Keep one of the two."
            )

        problems.add_rows(rows.lines, conflicts, describe)
        problems.raise_if_any()

    def _difference(self, row: int, first: int) -> str:
        for name, cells in self.values().items():
            if str(cells[row]) != str(cells[first]):
                return f"{name} is {cells[row]} here and {cells[first]} there"
        return "a column that is kept differs"

    def _name(self, row: int) -> str:
        kind = "candidate" if self.roles.words else "id"
        return f"the {kind} {show(' '.join(self.rows.frame[name][row] for name in self.identity))}"

    def _warn_of(self, repeated: NDArray[np.bool_]) -> None:
        first = int(repeated.argmax())
        place = f"{self.table.source.unit} {self.rows.lines[first]}"
        # Warnings are shown on the report's page, which must hold no ids.
        has_only_words = self.roles.words and "id" not in self.identity
        example = f"{self._name(first)} on {place}" if has_only_words else place
        self.roles.warnings.append(
            f"Left out as repeats of earlier rows: {counted(int(repeated.sum()), 'row')}, such as {example}."
        )

    def _ask_about_tasks(self) -> None:
        """Scores for different tasks are not on one scale, so pooling them compares the tasks."""
        table = self.table
        rows = self.rows
        if not (table.options.inspect and table.options.finds_units and "label" in rows.frame):
            return
        for column in [*self.spare_columns(), *self.roles.carried.values()]:
            if not hints.TASK.fullmatch(table.keys[column]):
                continue
            tasks = rows.raw[column]
            if not isinstance(tasks, Cells):
                continue
            # A column whose values each have one label describes the finding, and names no task.
            with_both_classes = len(rows.keys(tasks, rows.frame["label"]).drop_duplicates()) - len(
                tasks.values
            )
            if 2 * with_both_classes <= len(tasks.values):
                continue
            has_other_label = self.again() & ~self.again(rows.frame["label"])
            if (has_other_label & ~self.again(tasks)).any():
                task = table.name(column)
                unit = table.name(self.roles.identifiers[0])
                cause = f"The same case has different labels under different values of {show(task)}."
                answers = [
                    Answer("each task is a data set of its own", {"study.split": task}),
                    Answer("the tasks are to be pooled", {"dependence": unit}),
                ]
                raise Ambiguous([Question(cause, answers, shared=True)])


def carry(table: Table, roles: Roles, rows: Rows, column: int) -> str:
    """Keep a column of text with the candidates. Return its name among them."""
    name = table.name(column)
    if name in rows.frame and name not in roles.carried:
        name += " (text)"
    if name not in rows.frame:
        roles.carried[name] = column
        rows.frame[name] = rows.raw[column].sorted(names.word)
    return name


def rename_id(table: Table, roles: Roles, rows: Rows) -> str:
    """An id that repeats names a unit and not a row, so it keeps its own name. Return that name."""
    name = table.name(roles.identifiers[0])
    if len(roles.identifiers) > 1 or names.key(name) == "id" or not names.is_id(name):
        return "id"
    roles.carried[name] = roles.identifiers[0]
    rows.frame[name] = rows.frame.pop("id")
    return name
