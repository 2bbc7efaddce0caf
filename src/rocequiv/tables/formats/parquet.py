"""Parquet files, whose columns already have types."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.errors import InputError
from rocequiv.tables import limits
from rocequiv.tables.cells import Cells
from rocequiv.tables.formats.streams import starts_with
from rocequiv.tables.problems import show
from rocequiv.tables.tsv import field

MAGIC = b"PAR1\x15"
_HEAD_ROWS = 200


class ParquetTable:
    """It stands in for a `Grid`, and gives its first rows as text, so roles are found as in any table."""

    comments = 0

    def __init__(self, path: str | Path) -> None:
        try:
            from pyarrow.parquet import ParquetFile
        except ImportError:
            raise InputError(f'{path}: Parquet needs the extra "parquet": pip install ".[parquet]"') from None
        self._path = path
        with self._reading():
            self._file = ParquetFile(path)
        self.names, rows = self._file.schema_arrow.names, self._file.metadata.num_rows
        limits.check_size(path, rows, len(self.names))
        self.lines = np.arange(1, rows + 1)

    def head(self) -> list[str]:
        with self._reading():  # a column at a time, since each brings a whole page into memory
            starts = [next(self._file.iter_batches(_HEAD_ROWS, columns=[name]), None) for name in self.names]
            columns = [[_text(value) for value in start[0].to_pylist()] if start else [] for start in starts]
        rows = self.names, *zip(*columns, strict=True)
        return ["\t".join(field(" ".join(cell.splitlines())) for cell in row) for row in rows]

    def read(self, texts: Any, counts: Any = (), scores: Any = (), decimal: str = ".") -> dict[int, Any]:
        columns: dict[int, Any] = {}
        for column in {*texts, *counts, *scores}:
            with self._reading():
                values = self._file.read([self.names[column]])[0].to_numpy()
                if column not in texts and values.dtype.kind in ("i" if column in counts else "iuf"):
                    columns[column] = values.astype(np.int64 if column in counts else np.float64)
                else:
                    codes, distinct = pd.factorize(values)
                    cells = Cells(codes % (len(distinct) + 1), [*map(_text, distinct.tolist()), ""])
                    columns[column] = cells[:]
        return columns

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:  # pyarrow raises whatever its parsers do
            why = f"the Parquet file is damaged, or is no flat table ({show(str(error))})"
            raise InputError(f"{self._path}: {why}.") from None


def shape(path: str | Path) -> tuple[int, int] | None:
    """The rows and columns of a Parquet file, from its footer; None for any other file."""
    table = ParquetTable(path) if starts_with(path, MAGIC) else None
    return (len(table.lines), len(table.names)) if table else None


def _text(value: Any) -> str:
    if isinstance(value, float):  # a fourth decimal keeps 1.234 from passing for thousands
        return str(int(value)) if value.is_integer() else repr(value) + "0" * (repr(value)[-4:-3] == ".")
    return "" if value is None else str(value)
