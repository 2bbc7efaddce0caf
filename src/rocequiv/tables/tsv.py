"""The format of every result table: UTF-8, tab-separated, one header row, exact floats."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.files import atomic

MISSING = "NA"
# From 3.1 on pandas always reads floats exactly, and warns of this option.
_PANDAS = tuple(int(part) for part in pd.__version__.split(".")[:2])
EXACT_FLOATS = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}
_CELLS_PER_BLOCK = 500_000
_NEEDS_QUOTES = re.compile(r'[\t\n\r]|^["\ufeff]')
# Text that a spreadsheet would run as a formula, after any apostrophes that protect it already.
_FORMULA = re.compile(r"'*(?:=.|[-+@].*[(|])", re.DOTALL)


def protected(text: str) -> str:
    """The text with an apostrophe in front, if a spreadsheet would otherwise run it."""
    return "'" + text if _FORMULA.match(text) else text


def restored(text: str) -> str:
    """The text as it was before `protected`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def quote(text: str) -> str:
    """The text as a quoted field."""
    return '"' + text.replace('"', '""') + '"'


def field(text: str) -> str:
    """The text as a tab-separated field, quoted only if it would not survive otherwise."""
    return quote(text) if _NEEDS_QUOTES.search(text) else text


def _cell(value: object) -> str:
    if isinstance(value, str):
        return field(protected(value))
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if value is None or value is pd.NA or value != value:
        return MISSING
    return repr(float(value)) if isinstance(value, float | np.floating) else _cell(str(value))


def _cells(column: pd.Series) -> list[str]:
    kind = column.dtype.kind if isinstance(column.dtype, np.dtype) else "O"
    if kind in "iu":
        return list(map(str, column.tolist()))
    if kind != "f":
        return list(map(_cell, column.tolist()))
    # repr is the cost, and scores are heavily tied. Bit patterns keep -0.0 apart from 0.0.
    codes, distinct = pd.factorize(np.ascontiguousarray(column.to_numpy(np.float64)).view(np.int64))
    values = distinct.view(np.float64)
    texts = np.array(list(map(repr, values.tolist())), dtype=object)
    texts[np.isnan(values)] = MISSING
    return texts[codes].tolist()


def _lines(columns: list[list[str]]) -> bytes:
    if len(columns) == 1:  # readers skip a blank line
        columns = [[cell if cell.strip() else quote(cell) for cell in columns[0]]]
    return ("\n".join(map("\t".join, zip(*columns, strict=True))) + "\n").encode()


def write_tsv(frame: pd.DataFrame, path: str | Path) -> None:
    """Write the frame, without its index, atomically.

    Floats read back exactly, missing values are NA, and booleans are true and false. Text that a
    spreadsheet would run as a formula gets an apostrophe in front, which `read_tsv` takes off.
    """

    def columns_between(start: int, stop: int) -> list[pd.Series]:
        return [column for _, column in frame.iloc[start:stop].items()]

    write_blocks(frame.columns, len(frame), columns_between, path)


def write_blocks(
    names: Any, rows: int, between: Callable[[int, int], Iterable[Any]], path: str | Path
) -> None:
    """As `write_tsv`, for a table that is not in memory. `between(start, stop)` gives those rows' columns."""
    step = max(_CELLS_PER_BLOCK // max(len(names), 1), 1)
    with atomic(path) as partial, partial.open("wb") as out:
        out.write(_lines([[_cell(str(name))] for name in names]))
        for start in range(0, rows, step):
            columns = [pd.Series(column, copy=False) for column in between(start, start + step)]
            out.write(_lines([_cells(column) for column in columns]))


def read_tsv(path: str | Path, text_columns: Iterable[str] = ()) -> pd.DataFrame:
    """Read what `write_tsv` wrote.

    The columns named in `text_columns` (those that exist) stay text, even `NA`, `007` or an empty
    cell. The others become numbers or booleans if they can, with NA as missing.
    """
    first = pd.read_csv(path, sep="\t", header=None, nrows=1, dtype=object, na_filter=False, compression=None)
    names = [restored(name) for name in first.iloc[0]]
    texts = set(text_columns)
    # Columns go by number, since pandas would rename an empty or repeated name.
    frame = pd.read_csv(
        path,
        sep="\t",
        header=0,
        names=range(len(names)),
        index_col=False,
        dtype={number: str for number, name in enumerate(names) if name in texts},
        keep_default_na=False,
        na_values={number: [MISSING] for number, name in enumerate(names) if name not in texts},
        low_memory=False,
        compression=None,
        **EXACT_FLOATS,
    )
    for number, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            cells = frame[number].unique()
            changed = {
                cell: restored(cell) for cell in cells if isinstance(cell, str) and cell.startswith("'")
            }
            if changed:
                frame[number] = frame[number].map(changed).fillna(frame[number]).astype(dtype)
    frame.columns = names
    return frame
