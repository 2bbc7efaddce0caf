"""Choosing what two files without words are joined by: ids, other columns that they share, or the row."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv._base.text import counted, listing
from rocequiv.tables import hints, names
from rocequiv.tables.cells import Cells
from rocequiv.tables.formats.source import Body
from rocequiv.tables.problems import show
from rocequiv.tables.roles import Roles
from rocequiv.tables.table import Table

_MOST_COLUMNS = 30
_MODEL_OUTPUT = re.compile(r".*(pred|yhat|decision|output|guess).*")
_Pair = tuple[int, int]  # a column of ours, and the one of theirs that holds the same


class Cases:
    """A table that is open in full, and those of its columns that can say which case a row is about."""

    def __init__(self, table: Table, roles: Roles) -> None:
        self.table = table
        self.identifiers = list(roles.identifiers)
        taken = {*self.identifiers, *roles.labels, *roles.scores.values(), *roles.others.values()}
        free = [column for column in table.columns if column not in taken and table.sample(column)]
        self.row_numbers = [column for column in free if self._is_row_number(column)][:1]
        describing = [column for column in free if self._describes(column) and column not in self.row_numbers]
        self.describing = describing[:_MOST_COLUMNS]
        self._cells: dict[int, Cells] = {}

    @cached_property
    def body(self) -> Body:
        # Rows that stop short were judged when the table's values were read.
        return self.table.read(
            [*self.identifiers, *self.row_numbers, *self.describing] or [0], optional_from=1
        )

    def cells(self, column: int) -> Cells:
        if column not in self._cells:
            self._cells[column] = self.body.columns[column].replaced(_as_key)
        return self._cells[column]

    def named(self, name: str) -> int | None:
        """The column of this name, if it can serve as a key."""
        usable = [*self.identifiers, *self.describing]
        return next((column for column in self.table.matching(name) if name and column in usable), None)

    def _is_row_number(self, column: int) -> bool:
        name = self.table.names[column]
        is_named_so = names.is_row_number(name) or (column == 0 and self.table.has_header and not name)
        cells = self.table.sample(column)
        return is_named_so and len(set(cells)) == len(cells)

    def _describes(self, column: int) -> bool:
        name = self.table.names[column]
        if not name or _MODEL_OUTPUT.fullmatch(self.table.keys[column]):
            return False
        if not self.table.is_numeric(column):
            return True
        marks_cases = names.is_id(name) or names.is_group(name) or names.is_row_number(name)
        is_index = self.table.keys[column].endswith(("index", "idx"))
        return self.table.holds_counts(column) and (marks_cases or is_index or hints.is_bookkeeping(name))


def _as_key(text: str) -> str:
    """An id as it is compared. pandas writes 17 as 17.0 in a column that has gaps."""
    text = names.word(text)
    return text[:-2] if text.endswith((".0", ",0")) and text[:-2].isdecimal() else text


@dataclass(frozen=True)
class Keys:
    """A key for every row of two files, indexed by the row's line."""

    by: list[str]  # the columns' names, or "row"
    ours: pd.Series
    theirs: pd.Series

    def of_ours(self, lines: NDArray[np.intp]) -> pd.Index:
        return pd.Index(self.ours.loc[lines].to_numpy(), dtype=object)

    def of_theirs(self, lines: NDArray[np.intp]) -> pd.Index:
        return pd.Index(self.theirs.loc[lines].to_numpy(), dtype=object)


def choose_keys(ours: Cases, theirs: Cases, *, by_row: bool = True) -> Keys:
    """Ids come first, with further shared columns while keys repeat. Raises InputError if nothing serves."""
    ids = _id_columns(ours, theirs)
    pairs = _with_further_columns(ours, theirs, ids)
    keys = _keys_of(ours, theirs, pairs) if pairs else None
    if keys and (ids or keys.theirs.is_unique):
        if keys.theirs.is_unique or keys.ours.tolist() != keys.theirs.tolist():
            return keys
        return _row_keys(ours, theirs)  # the same cases in the same order, some of them twice
    if not by_row:
        raise InputError(
            f"{theirs.table.source.place}: the file has no words or ids in common with the candidates. "
            "Give both files words or both ids; input.columns names columns that were not recognised."
        )
    rows = _row_keys(ours, theirs)
    _require_same_order(ours, theirs, rows, pairs)
    return rows


def _id_columns(ours: Cases, theirs: Cases) -> list[_Pair]:
    """The id of either file, if the other has its columns; or else two ids under different names."""
    in_ours = [(ours.named(theirs.table.names[column]), column) for column in theirs.identifiers]
    in_theirs = [(column, theirs.named(ours.table.names[column])) for column in ours.identifiers]
    for pairs in (in_ours, in_theirs):
        if shared := [(left, right) for left, right in pairs if left is not None and right is not None]:
            return shared
    if len(ours.identifiers) == len(theirs.identifiers):
        return list(zip(ours.identifiers, theirs.identifiers, strict=True))
    if len(theirs.identifiers) == 1:  # our ids may stand under a name that was not recognised
        wanted = set(theirs.cells(theirs.identifiers[0]).values) - {""}
        for column in [*ours.identifiers, *ours.describing]:
            values = set(ours.cells(column).values)
            if 2 * len(wanted & values) > min(len(wanted), len(values)) and len(values) > 2:
                return [(column, theirs.identifiers[0])]
    return []


def _with_further_columns(ours: Cases, theirs: Cases, ids: list[_Pair]) -> list[_Pair]:
    """Add shared columns while keys repeat: each time the one that leaves most rows with a partner."""
    size = len(ours.body.lines)
    shared = [(ours.named(theirs.table.names[column]), column) for column in theirs.describing]
    free = [(left, right) for left, right in shared if left is not None and (left, right) not in ids]

    def refined(codes: NDArray[np.intp], pair: _Pair) -> NDArray[np.intp]:
        both = Cells.of(np.concatenate([ours.cells(pair[0]).texts(), theirs.cells(pair[1]).texts()]))
        return pd.factorize(codes * len(both.values) + both.codes)[0]

    def merit(codes: NDArray[np.intp]) -> tuple[int, int]:
        """How many of our rows have a partner, and how many keys the two files have between them."""
        distinct = len(pd.unique(codes[:size])) + len(pd.unique(codes[size:]))
        return int(np.isin(codes[:size], codes[size:]).sum()), distinct

    pairs = list(ids)
    codes = np.zeros(size + len(theirs.body.lines), np.intp)
    for pair in ids:
        codes = refined(codes, pair)
    # Without ids, a column must match most rows before it is believed to hold the same in both files.
    fewest = 0 if ids else min(size, len(codes) - size) // 2
    while free and (distinct := merit(codes)[1]) < len(codes):
        merits = {pair: merit(refined(codes, pair)) for pair in free}
        free = [pair for pair in free if merits[pair][0] > fewest and merits[pair][1] > distinct]
        if free:
            best = max(free, key=merits.__getitem__)
            free.remove(best)
            pairs.append(best)
            codes = refined(codes, best)
    return pairs


def _keys_of(ours: Cases, theirs: Cases, pairs: list[_Pair]) -> Keys:
    by = []
    for left, right in pairs:
        our_name = ours.table.name(left)
        their_name = theirs.table.name(right)
        by.append(
            our_name if names.fold(our_name) == names.fold(their_name) else f"{their_name} = {our_name}"
        )
    return Keys(
        by, _joined(ours, [left for left, _ in pairs]), _joined(theirs, [right for _, right in pairs])
    )


def _joined(cases: Cases, columns: list[int]) -> pd.Series:
    keys = cases.cells(columns[0]).texts()
    for column in columns[1:]:
        keys = keys + "\t" + cases.cells(column).texts()
    return pd.Series(keys, cases.body.lines, dtype=object)


def _row_keys(ours: Cases, theirs: Cases) -> Keys:
    """The rows' positions; or their numbers, if both files have the same ones, as a shuffled index has."""
    size = len(ours.body.lines)
    if size != len(theirs.body.lines):
        raise InputError(
            f"{theirs.table.source.place}: the file has no words or ids in common with "
            f"{ours.table.source.place}, and it cannot be joined row by row: it has "
            f"{counted(len(theirs.body.lines), 'row')}, and the other has {size:,}. "
            "Name the columns that identify a case in input.columns.id."
        )
    if ours.row_numbers and theirs.row_numbers:
        numbered = Keys(["row number"], _joined(ours, ours.row_numbers), _joined(theirs, theirs.row_numbers))
        if numbered.theirs.is_unique and set(numbered.ours) == set(numbered.theirs):
            return numbered
    positions = [f"row {number}" for number in range(1, size + 1)]
    return Keys(
        ["row"],
        pd.Series(positions, ours.body.lines, dtype=object),
        pd.Series(positions, theirs.body.lines, dtype=object),
    )


def _require_same_order(ours: Cases, theirs: Cases, rows: Keys, pairs: list[_Pair]) -> None:
    """A column with the same values in another order shows that the rows do not correspond."""
    partner = pd.Index(rows.theirs).get_indexer(pd.Index(rows.ours))
    differing = []
    for left, right in pairs:
        own = ours.cells(left).texts()
        other = theirs.cells(right).texts()[partner]
        is_drawn_anew = hints.is_bookkeeping(ours.table.names[left]) and ours.table.is_numeric(left)  # folds
        if (own != other).any() and sorted(own) == sorted(other) and not is_drawn_anew:
            differing.append(show(ours.table.names[left]))
    if differing:
        raise InputError(
            f"{theirs.table.source.place}: the rows are not in the order of {ours.table.source.place}, as "
            f"column {listing(differing)} shows. Give both files an id, and name it in input.columns.id."
        )
