"""A table's rows on their way to candidates, and the settings that choose among them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import TooFew
from rocequiv._base.options import Direction
from rocequiv._base.text import listing
from rocequiv.tables import limits, names, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.labels import NO_LABEL, matcher, spelled
from rocequiv.tables.options import as_list
from rocequiv.tables.ordering import FRAME_COLUMNS, NUMBER_COLUMNS, TEXT_COLUMNS, ranks, sort_rows
from rocequiv.tables.problems import show

_TOTAL = re.compile(r"(grand )?totals?|sum(me|ma)?|mean|average|median|sd|gesamt|celkem|součet|průměr")


@dataclass
class Rows:
    """Every column, whether Cells or an array, has an entry for each row that is still in."""

    lines: NDArray[np.intp]
    raw: dict[int, Any] = field(default_factory=dict)  # by their place in the file
    frame: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    votes: dict[str, NDArray[np.int8]] = field(default_factory=dict)  # by annotator
    directions: dict[str, Direction] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)  # fields of the Summary
    drawn: list[str] = field(default_factory=list)  # the cells of names.DRAWN in the labelled rows
    place: str = "the candidates"  # how messages name them

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Rows":
        """Valid candidates. Rows without a label go, unless no row has one."""
        rows = cls(np.arange(len(frame)))
        for name in (name for name in (*FRAME_COLUMNS, "category") if name in frame):
            if name in NUMBER_COLUMNS:
                rows.frame[name] = frame[name].astype(np.float64).fillna(NO_LABEL).to_numpy(np.int64)
            else:
                rows.frame[name] = Cells.of(frame[name].fillna("").astype(str)).sorted(str)
        if np.any(labelled := rows.frame.get("label", NO_LABEL) != NO_LABEL):
            rows.facts["unlabelled"] = rows.keep(labelled)
        else:
            rows.frame.pop("label", None)
        return rows

    def keep(self, rows: NDArray[Any]) -> int:
        """Keep these rows, given as a mask or by position. Return how many fewer there are."""
        before, self.lines = len(self.lines), self.lines[rows]
        if rows.dtype != bool or len(self.lines) < before:
            groups: tuple[dict[Any, Any], ...] = self.raw, self.frame, self.scores, self.votes
            for group in groups:
                for name in group:
                    group[name] = group[name][rows]
        return before - len(self.lines)

    def keys(self, *columns: Any) -> pd.DataFrame:
        """Columns in a form whose rows pandas can compare."""
        return pd.DataFrame(dict(enumerate(getattr(each, "codes", each) for each in columns)), copy=False)

    def write_out(self, weights: NDArray[np.int64]) -> None:
        """Repeat each row for as many cases as it stands for."""
        limits.check_size(self.place, weights.sum(dtype=float), len(self.scores), "the weights add up to ")
        self.keep(np.repeat(np.arange(len(weights)), weights))
        if named := [self.frame[name] for name in TEXT_COLUMNS if name in self.frame]:
            # Numbered within each name, or they would read back as repeats.
            self.frame.pop(names.COPY, None)
            copies = ranks([*named, np.argsort(sort_rows(self.frame, self.scores))]) - ranks(named)
            numerals = [str(copy + 1) for copy in range(copies.max(initial=0) + 1)]
            self.frame[names.COPY] = Cells(copies, numerals).sorted(str)


def meeting(where: Mapping[str, Any], column_of: Callable[[str], Any], size: int, place: str) -> Any:
    """The rows that `input.where` keeps."""
    kept = np.ones(size, bool)
    for name, wanted in where.items():
        if not as_list(wanted):
            continue
        cells = column_of(name)
        if not isinstance(cells, Cells):
            codes, distinct = pd.factorize(cells, use_na_sentinel=False)
            cells = Cells(codes, list(map(repr, distinct.tolist())))
        exact = {names.word(value) for value in as_list(wanted) if isinstance(value, str)}
        present = set(map(names.word, cells.values))
        # Letter case counts where a value occurs as it was typed.
        loose = spelled([value for value in as_list(wanted) if value not in present])
        fits = matcher(loose, set(map(names.label_value, present)))
        kept &= cells.map(lambda text: names.word(text) in exact or fits(names.label_value(text)))  # noqa: B023
        if not kept.any():
            raise TooFew(
                f"{place}: input.where keeps no row, once {show(name)} must be "
                f"{listing(map(repr, as_list(wanted)))}. It holds {listing(map(show, sorted(present)))}."
            )
    return kept


def last_row_sums_up(rows: Rows, labels: list[int]) -> bool:
    """Whether the last row is one of totals, by two of three signs: its name, its label and its numbers."""
    alone = {at: cells[-1] for at, cells in rows.raw.items() if isinstance(cells, Cells) and _is_new(cells)}
    named = any(_TOTAL.fullmatch(names.fold(text).rstrip(":")) for text in alone.values())
    odd = any(not names.is_yes_or_no(alone[column]) for column in labels if column in alone)
    if not (named or odd) or len(rows.lines) < 5:
        return False
    columns = (c.map(numbers.value_of, float) if isinstance(c, Cells) else c for c in rows.raw.values())
    with np.errstate(all="ignore"):
        sums = [np.isclose(c[-1], np.nansum(c[:-1]), rtol=2e-3) for c in columns if abs(c[-1]) > 0]
    return named + odd + (len(sums) > 1 and 2 * sum(sums) > len(sums)) >= 2


def _is_new(cells: Cells) -> bool:
    return np.count_nonzero(cells.codes == cells.codes[-1]) == 1
