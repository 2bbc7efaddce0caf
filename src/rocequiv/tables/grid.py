"""A table's body as columns of cells, each row with its line number.

Lines that are not plainly whole rows are looked at one by one and rewritten as strict CSV. pandas
then parses the lot, so an ordinary file never meets a Python loop over its rows.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.tables import limits, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.dialect import RULE, Dialect
from rocequiv.tables.fields import Splitter
from rocequiv.tables.problems import Problems, show
from rocequiv.tables.scanning import scan
from rocequiv.tables.source import Source, too_many_rows
from rocequiv.tables.tsv import EXACT_FLOATS, quote
from rocequiv.wording import counted

_CELLS_PER_CHUNK = 500_000
_SHORT_TEXT = "S64"  # a column with anything longer is read again, more slowly
_ENOUGH_PROBLEMS = 10_000


class _Feed:
    """Hands bytes to pandas, which would decode and encode them again if they came from a BytesIO."""

    def __init__(self, data: memoryview) -> None:
        self._rest = data

    def read(self, size: int) -> bytes:
        piece, self._rest = self._rest[:size], self._rest[size:]
        return bytes(piece)

    def __iter__(self) -> Iterator[bytes]:  # pandas takes only iterables for files
        return iter(partial(self.read, 1 << 16), b"")


class Grid:
    """The rows below the header.

    A row may stop short only in columns from `optional_from` on. `ragged` is asked about any other
    row of the wrong width, and returns the cells to use, or [] to pass over it, or None for an error.
    """

    def __init__(
        self,
        source: Source,
        dialect: Dialect,
        optional_from: int,
        ragged: Callable[[int, list[str]], list[str] | None] | None = None,
    ) -> None:
        self.source, self.dialect = source, dialect
        self.width = len(dialect.names)
        self.comments = 0
        self._optional_from = 0 if source.format == "xlsx" else optional_from
        self._ragged = ragged
        self._splitter = Splitter(dialect.separator)
        data = _collapse_spaces(source.data) if dialect.separator == " " else source.data
        self._data, self.lines = self._repair(data)
        if len(self.lines) > limits.MAX_ROWS:
            raise too_many_rows(source.place)

    def read(
        self,
        texts: Collection[int],
        counts: Collection[int] = (),
        scores: Collection[int] = (),
        decimal: str = ".",
    ) -> dict[int, Any]:
        """The columns with these indices: Cells, or an array for counts and scores that are plain numbers."""
        numeric = {*counts, *scores} - set(texts)
        parts: dict[int, list[NDArray[Any]]] = {column: [] for column in {*texts, *numeric}}
        missing = dict.fromkeys(numeric - set(counts), numbers.MISSING)
        for chunk in self._chunks(parts, dict.fromkeys(texts, _SHORT_TEXT), missing, decimal):
            for column, pieces in parts.items():
                values = chunk[column].to_numpy()
                pieces.append(values if column in numeric else _narrowed(values))
        columns: dict[int, Any] = {}
        for column in list(parts):
            pieces = parts.pop(column)
            if column not in numeric:
                whole = np.concatenate(pieces or [np.zeros(0, "S8")])
                cut_short = whole.dtype == _SHORT_TEXT and whole.view(np.uint8)[63::64].any()
                columns[column] = self._long_texts(column) if cut_short else Cells.of_bytes(whole)
            elif all(piece.dtype.kind in ("i" if column in counts else "if") for piece in pieces):
                columns[column] = np.concatenate(pieces or [np.zeros(0, np.int64)])
        unclear = numeric - columns.keys()
        return columns | (self.read(unclear) if unclear else {})

    def _long_texts(self, column: int) -> Cells:
        return Cells.of(
            np.concatenate([chunk[column].to_numpy() for chunk in self._chunks([column], object, {}, ".")])
        )

    def _chunks(
        self, columns: Collection[int], dtype: Any, missing: Any, decimal: str
    ) -> Iterator[pd.DataFrame]:
        if not len(self.lines) or not columns:
            return
        with pd.read_csv(
            _Feed(self._data),
            sep=self.dialect.separator,
            lineterminator="\n",
            header=None,
            names=range(self.width),
            index_col=False,
            usecols=sorted(columns),
            dtype=dtype,
            na_filter=bool(missing),
            keep_default_na=False,
            na_values=missing,
            decimal=decimal,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=max(_CELLS_PER_CHUNK // self.width, 1000),
            **EXACT_FLOATS,
        ) as chunks:
            yield from chunks

    def _repair(self, data: bytes) -> tuple[memoryview, NDArray[np.intp]]:
        found = scan(data, self.dialect.separator, self.width, self.dialect.header_line)
        starts, size = found.starts, len(found.odd)
        done = min(self.dialect.first_line - 1, size)
        kept = np.arange(size) >= done

        def line(at: int, ahead: int = 0) -> str | None:
            at += ahead
            return data[starts[at] : starts[at + 1] - 1].decode() if at < size else None

        mended, problems, view = bytearray(), self.source.problems(), memoryview(data)
        for at in np.flatnonzero(kept & found.odd).tolist():
            if at < done:
                continue
            cells, more = self._splitter.record(line(at) or "", self.width, partial(line, at))
            mended += view[starts[done] : starts[at]]
            if cells := self._fit(at + 1, cells, problems):
                mended += (self.dialect.separator.join(map(self._strict, cells)) + "\n").encode()
            done = at + 1 + more
            kept[at + bool(cells) : done] = False
            if problems.count > _ENOUGH_PROBLEMS:
                problems.count += int(np.count_nonzero(found.wrong_width[done:]))
                break
        problems.raise_if_any()
        body = view[starts[done] :]
        if mended:
            mended += body
            body = memoryview(mended)
        return body, np.flatnonzero(kept) + 1

    def _fit(self, line: int, cells: list[str], problems: Problems) -> list[str]:
        """The row at the table's width, or [] if it is no row."""
        bare = [cell.strip() for cell in cells]
        filled = [cell for cell in bare if cell]
        if (
            not filled
            or RULE.fullmatch("".join(filled))
            or filled == [name for name in self.dialect.names if name]
        ):
            return []
        if filled[0].startswith("#") and (len(filled) == 1 or self._is_spaced_comment(bare)):
            self.comments += 1
            return []
        if self._optional_from <= len(cells) <= self.width or (
            len(cells) > self.width and not any(bare[self.width :])
        ):
            return (cells + [""] * self.width)[: self.width]
        if self.source.format == "xlsx":  # notes beside the table
            return cells[: self.width]
        if self._ragged and (mended := self._ragged(line, cells)) is not None:
            return mended
        row = show(self.dialect.separator.join(cells))
        problems.add(line, f"{counted(len(cells), 'field')}, expected {self.width}: {row}.")
        return []

    def _is_spaced_comment(self, cells: list[str]) -> bool:
        spaced = cells[0].startswith(("# ", "##")) or (cells[0] == "#" and self.dialect.separator == " ")
        return spaced and len(cells) != self.width

    def _strict(self, cell: str) -> str:
        return quote(cell) if '"' in cell or "\n" in cell or self.dialect.separator in cell else cell


def _narrowed(texts: NDArray[Any]) -> NDArray[np.bytes_]:
    """The strings at the least multiple of 8 bytes that holds them."""
    parts = np.ascontiguousarray(texts, _SHORT_TEXT).view(np.uint64).reshape(len(texts), -1)
    used = next((at for at in range(1, parts.shape[1]) if not parts[:, at].any()), parts.shape[1])
    return np.ascontiguousarray(parts[:, :used]).view(f"S{8 * used}").ravel()


def _collapse_spaces(data: bytes) -> bytes:
    data = data.replace(b"\t", b" ")
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    return data.replace(b"\n ", b"\n").replace(b" \n", b"\n").removeprefix(b" ")
