"""Formats whose columns have types already. They read as the same data frame would, saved as CSV."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv.tables import limits, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.formats.lines import HEAD_LINES
from rocequiv.tables.formats.source import FORMAT_NAMES, Body, Content, Selection, Source
from rocequiv.tables.problems import show

_HEAD_CELLS = 200_000
_FEWEST_HEAD_ROWS = 200
_NUMERIC_OBJECTS = ("integer", "floating", "mixed-integer-float")


class TypedContent(Content):
    """`fetch(column, rows)` gives a column as a Series: at least its first rows, or all if `rows` is None."""

    def __init__(
        self,
        source: Source,
        names: Sequence[Any],
        rows: int,
        fetch: Callable[[int, int | None], pd.Series],
        *,
        levels: Mapping[int, Sequence[Any]] | None = None,
        lines: Sequence[int] | None = None,
    ) -> None:
        limits.check_size(source.place, rows, len(names))
        self.source = source
        self.names = [_text(name).strip() for name in names]
        self.levels = {column: list(map(_text, values)) for column, values in (levels or {}).items()}
        self._fetch = fetch
        self._lines = np.arange(1, rows + 1) if lines is None else np.array(lines, np.intp)

    def first_rows(self) -> list[list[str]]:
        count = min(HEAD_LINES, max(_FEWEST_HEAD_ROWS, _HEAD_CELLS // max(len(self.names), 1)))
        columns = []
        for column in range(len(self.names)):
            values = self._fetch(column, count).iloc[:count]
            columns.append(_cells(values, numbers.unambiguous_text).texts().tolist())
        return [list(row) for row in zip(*columns, strict=True)]

    def read(self, selection: Selection) -> Body:
        numeric = selection.numeric
        columns: dict[int, Any] = {}
        for column in {*selection.texts, *numeric}:
            values = self._fetch(column, None)
            if column in numeric and column in selection.counts and values.dtype.kind == "i":
                columns[column] = values.to_numpy(np.int64, copy=True)
            elif column in numeric and column not in selection.counts and _holds_numbers(values):
                columns[column] = _doubles(values)
            else:
                as_text = numbers.unambiguous_text if column in numeric else numbers.plain_text
                columns[column] = _cells(values, as_text)
        return Body(self._lines, columns)


def from_frame(source: Source, frame: pd.DataFrame, lines: Sequence[int] | None = None) -> Content:
    """The table in a data frame, without its index."""
    levels = {}
    for column, dtype in enumerate(frame.dtypes):
        if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
            levels[column] = dtype.categories.tolist()

    def fetch(column: int, rows: int | None) -> pd.Series:
        return frame.iloc[:rows, column]

    return TypedContent(source, list(frame.columns), len(frame), fetch, levels=levels, lines=lines)


@contextmanager
def parsing(source: Source) -> Iterator[None]:
    """Turn whatever a library raises for a damaged file into one message."""
    try:
        yield
    except (MemoryError, InputError):
        raise
    except Exception as error:
        name = FORMAT_NAMES[source.format]
        cause = show(str(error))
        raise InputError(f"{source.place}: the {name} file is damaged or truncated ({cause}).") from None


def _holds_numbers(values: pd.Series) -> bool:
    if values.dtype != object:
        return values.dtype.kind in "iuf"
    if pd.api.types.infer_dtype(values, skipna=True) not in _NUMERIC_OBJECTS:
        return False
    return not (values.dropna().abs() > np.finfo(float).max).any()  # Python's integers have no limit


def _doubles(values: pd.Series) -> NDArray[np.float64]:
    """A float32 becomes the decimal number that it prints as, so 0.1 stays 0.1."""
    if values.dtype in (np.float16, np.float32):
        distinct, codes = np.unique(values.to_numpy(), return_inverse=True)
        return distinct.astype(str).astype(np.float64)[codes]
    return values.to_numpy(np.float64, copy=True, na_value=np.nan)


def _cells(values: pd.Series, float_text: Callable[[float], str]) -> Cells:
    if values.dtype.kind == "f":
        values = pd.Series(_doubles(values))
    elif values.dtype.kind in "mM":
        values = values.astype(str).where(values.notna())
    elif values.dtype == object:  # a list or a map cannot be hashed
        cells = [_text(value) if isinstance(value, list | dict | np.ndarray) else value for value in values]
        values = pd.Series(cells, dtype=object)
    codes, distinct = pd.factorize(values)
    texts = [float_text(value) if isinstance(value, float) else _text(value) for value in distinct.tolist()]
    # A missing value has the code -1, which picks the empty text at the end.
    return Cells.of([*texts, ""])[codes]


def _text(value: Any) -> str:
    if isinstance(value, float):
        return numbers.plain_text(value)
    if isinstance(value, np.ndarray):
        value = value.tolist()
    data = value if isinstance(value, bytes) else str(value).encode(errors="replace")
    return data.replace(b"\0", b" ").decode(errors="backslashreplace")
