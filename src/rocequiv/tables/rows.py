"""A table's rows on their way to candidates."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.options import Direction
from rocequiv._base.text import counted
from rocequiv.tables import limits, names, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.labels import NO_LABEL
from rocequiv.tables.ordering import FRAME_COLUMNS, NUMBER_COLUMNS, TEXT_COLUMNS, ranks, sort_rows

_TOTAL = re.compile(r"(grand )?totals?|sum(me|ma)?|mean|average|median|sd|gesamt|celkem|součet|průměr")
_FEWEST_ROWS_WITH_TOTALS = 5


@dataclass
class Rows:
    """Every column, whether Cells or an array, has one entry for each row that is still in."""

    lines: NDArray[np.intp]
    raw: dict[int, Any] = field(default_factory=dict)  # as read, by their place in the file
    frame: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    votes: dict[str, NDArray[np.int8]] = field(default_factory=dict)  # by annotator
    directions: dict[str, Direction] = field(default_factory=dict)
    declared: set[str] = field(default_factory=set)  # scores of other files whose direction is given
    facts: dict[str, Any] = field(default_factory=dict)  # fields of the Summary
    # The cells of names.DRAWN in all of a sheet's labelled rows.
    drawn: list[str] = field(default_factory=list)
    place: str = "the candidates"  # how messages name them

    @classmethod
    def of(cls, frame: pd.DataFrame, *, unlabelled_are_negative: bool = False) -> "Rows":
        """The rows of valid candidates. Those without a label are left out, unless no row has one."""
        rows = cls(np.arange(len(frame)))
        for name in (*FRAME_COLUMNS, "category"):
            if name in frame and name in NUMBER_COLUMNS:
                rows.frame[name] = frame[name].astype(np.float64).fillna(NO_LABEL).to_numpy(np.int64)
            elif name in frame:
                rows.frame[name] = Cells.of(frame[name].fillna("").astype(str)).sorted(str)
        if names.SAMPLING_WEIGHT in frame:
            rows.frame[names.SAMPLING_WEIGHT] = frame[names.SAMPLING_WEIGHT].to_numpy(np.float64)
        labelled = rows.frame.get("label", NO_LABEL) != NO_LABEL
        if np.any(labelled):
            if unlabelled_are_negative:
                rows.frame["label"] = rows.with_negatives(rows.frame["label"])
            rows.facts["unlabelled"] = rows.keep(rows.frame["label"] != NO_LABEL)
        else:
            rows.frame.pop("label", None)
        return rows

    def keep(self, rows: NDArray[Any]) -> int:
        """Keep these rows, given as a mask or by position. Return how many fewer there are."""
        before = len(self.lines)
        self.lines = self.lines[rows]
        if rows.dtype != bool or len(self.lines) < before:
            groups: tuple[dict[Any, Any], ...] = self.raw, self.frame, self.scores, self.votes
            for group in groups:
                for name in group:
                    group[name] = group[name][rows]
        return before - len(self.lines)

    def keys(self, *columns: Any) -> pd.DataFrame:
        """Columns in a form whose rows pandas can compare."""
        return pd.DataFrame(dict(enumerate(getattr(each, "codes", each) for each in columns)), copy=False)

    def note(self, text: str) -> None:
        """Add a line to the account of what was understood."""
        self.facts.setdefault("notes", []).append(text)

    def with_negatives(self, labels: NDArray[np.int64]) -> NDArray[np.int64]:
        """The labels under `input.unlabelled: negative`."""
        unlabelled = labels == NO_LABEL
        if unlabelled.any():
            self.note(f"Counted as negative: {counted(int(unlabelled.sum()), 'row')} with no label.")
        return np.where(unlabelled, 0, labels)

    def write_out(self, weights: NDArray[np.int64], units: Iterable[str] = ()) -> None:
        """Repeat each row for as many cases as it stands for."""
        limits.check_size(self.place, weights.sum(dtype=float), len(self.scores), "the weights add up to ")
        self.keep(np.repeat(np.arange(len(weights)), weights))
        named = [self.frame[name] for name in dict.fromkeys([*TEXT_COLUMNS, *units]) if name in self.frame]
        if named:
            # The copies are numbered within each name, or they would read back as repeats.
            self.frame.pop(names.COPY, None)
            place_in_order = np.argsort(sort_rows(self.frame, self.scores))
            copies = ranks([*named, place_in_order]) - ranks(named)
            numerals = [str(copy + 1) for copy in range(copies.max(initial=0) + 1)]
            self.frame[names.COPY] = Cells(copies, numerals).sorted(str)


def positions_within(column: Cells) -> NDArray[np.intp]:
    """Each row's position, from 0, among the rows that have the same value."""
    return pd.Series(column.codes).groupby(column.codes).cumcount().to_numpy()


def last_row_sums_up(rows: Rows, labels: list[int]) -> bool:
    """Whether the last row holds totals, by two of three signs: its name, its label and its numbers."""
    if len(rows.lines) < _FEWEST_ROWS_WITH_TOTALS:
        return False
    texts = {column: cells for column, cells in rows.raw.items() if isinstance(cells, Cells)}
    unique = {column: cells[-1] for column, cells in texts.items() if _last_is_unique(cells)}
    has_name = any(_TOTAL.fullmatch(names.fold(text).rstrip(":")) for text in unique.values())
    has_odd_label = any(not names.is_yes_or_no(unique[column]) for column in labels if column in unique)
    if has_name == has_odd_label:
        return has_name
    are_sums = []
    for cells in rows.raw.values():
        values = cells.map(numbers.value_of, float) if isinstance(cells, Cells) else cells
        with np.errstate(all="ignore"):
            if abs(values[-1]) > 0:
                are_sums.append(np.isclose(values[-1], np.nansum(values[:-1]), rtol=2e-3))
    return len(are_sums) > 1 and 2 * sum(are_sums) > len(are_sums)


def _last_is_unique(cells: Cells) -> bool:
    return np.count_nonzero(cells.codes == cells.codes[-1]) == 1
