"""The 2x2 tables of all candidates, and what several measures share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv.measures.base import Measure

Floats = NDArray[np.float64]

SIGNATURE = ("f", "f1", "f2", "N")
CELLS = ("a", "b", "c", "d")
LARGEST_COUNT = 2**53 - 1  # beyond it float64 skips whole numbers


@dataclass(frozen=True, eq=False)
class Contingency:
    """The cells of all candidates, as float64 arrays of one length. Build it with `from_frame`.

    a counts the pair xy, b counts x without y, c counts y without x, and d the rest. `list_size` is
    the number of candidates for which `lrc` corrects; None means the number of rows.
    """

    a: Floats
    b: Floats
    c: Floats
    d: Floats
    list_size: int | None = None

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, *, list_size: int | None = None) -> "Contingency":
        """Read the columns f, f1, f2, N or else a, b, c, d.

        Raises InputError, naming the first bad row, unless the counts are whole numbers that give
        four cells of at least 0 and N > 0.
        """
        if list_size is not None and list_size < 1:
            raise InputError(f"list_size must be at least 1, not {list_size}.")
        columns = count_columns(frame)
        if columns is None:
            raise InputError(
                "The counts need the columns f, f1, f2, N or a, b, c, d; "
                f"found {', '.join(map(str, frame.columns)) or 'none'}."
            )
        values = [_counts(frame, name) for name in columns]
        if columns == SIGNATURE:
            f, f1, f2, n = values
            values = [f, f1 - f, f2 - f, (n - f1) - (f2 - f)]
            _refuse(frame, columns, f > f1, "f exceeds f1")
            _refuse(frame, columns, f > f2, "f exceeds f2")
            _refuse(frame, columns, values[3] < 0, "f1 + f2 - f exceeds N")
        a, b, c, d = values
        table = cls(a, b, c, d, list_size)
        _refuse(frame, columns, table.N == 0, "N is 0")
        _refuse(frame, columns, table.N > LARGEST_COUNT, "N is too large to count exactly")
        return table

    def __len__(self) -> int:
        return len(self.a)

    @cached_property
    def R1(self) -> Floats:
        return self.a + self.b

    @cached_property
    def R2(self) -> Floats:
        return self.c + self.d

    @cached_property
    def C1(self) -> Floats:
        return self.a + self.c

    @cached_property
    def C2(self) -> Floats:
        return self.b + self.d

    @cached_property
    def N(self) -> Floats:
        return self.R1 + self.R2

    @cached_property
    def E(self) -> Floats:
        """The expected value of a under independence."""
        return self.R1 * self.C1 / self.N

    @cached_property
    def D(self) -> Floats:
        """a*d - b*c, with its digits and sign intact even where the two products nearly cancel."""
        ad, ad_error = _exact_product(self.a, self.d)
        bc, bc_error = _exact_product(self.b, self.c)
        return (ad - bc) + (ad_error - bc_error)

    @cached_property
    def excess(self) -> Floats:
        """a - E."""
        return self.D / self.N

    @cached_property
    def margin_product(self) -> Floats:
        """R1*R2*C1*C2, grouped so that swapping x and y changes no bit."""
        return (self.R1 * self.R2) * (self.C1 * self.C2)

    @cached_property
    def expected(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The expected values of a, b, c and d."""
        return self.E, self.R1 * self.C2 / self.N, self.R2 * self.C1 / self.N, self.R2 * self.C2 / self.N

    @property
    def cells(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.a, self.b, self.c, self.d

    @cached_property
    def haldane(self) -> "Contingency":
        """The tables with 0.5 added to all four cells of each one that has a zero."""
        half = 0.5 * np.any(np.equal(self.cells, 0), axis=0)
        return Contingency(self.a + half, self.b + half, self.c + half, self.d + half)


def count_columns(frame: pd.DataFrame) -> tuple[str, ...] | None:
    """The four columns of `frame` that hold counts, or None."""
    return next((names for names in (SIGNATURE, CELLS) if set(names) <= set(frame.columns)), None)


def table_measure(
    id: str, name: str, formula: str, function: Callable[[Contingency], Any], **details: Any
) -> Measure:
    """A measure of the 2x2 table, whose infinite and missing values are results and not warnings."""

    def quiet(table: Contingency) -> Floats:
        with np.errstate(all="ignore"):
            return function(table) + np.zeros(len(table))  # a fresh array, without -0.0

    return Measure(id=id, name=name, formula=formula, function=quiet, **details)


def _exact_product(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The rounded product and its rounding error (Dekker's algorithm)."""

    def halves(value: Floats) -> tuple[Floats, Floats]:
        scaled = value * (2.0**27 + 1)
        high = scaled - (scaled - value)
        return high, value - high

    (x1, x2), (y1, y2) = halves(x), halves(y)
    product = x * y
    return product, ((x1 * y1 - product) + x1 * y2 + x2 * y1) + x2 * y2


def _counts(frame: pd.DataFrame, name: str) -> Floats:
    column = frame[name]
    if column.ndim > 1:
        raise InputError(f"The counts have more than one column named {name}.")
    values = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan) + 0.0
    _refuse(frame, (name,), ~np.isfinite(values), f"{name} is not a number")
    _refuse(frame, (name,), values < 0, f"{name} is negative")
    _refuse(frame, (name,), values != np.floor(values), f"{name} is not a whole number")
    _refuse(frame, (name,), values > LARGEST_COUNT, f"{name} is too large to count exactly")
    return values


def _refuse(frame: pd.DataFrame, shown: tuple[str, ...], bad: NDArray[np.bool_], cause: str) -> None:
    rows = np.flatnonzero(bad)
    if len(rows):
        values = ", ".join(f"{name} = {frame[name].iloc[rows[0]]}" for name in shown)
        others = f" The same holds for {len(rows) - 1} more." if len(rows) > 1 else ""
        raise InputError(
            f"Row {rows[0] + 1} of the counts (index {frame.index[rows[0]]}): {cause} ({values}).{others}"
        )
