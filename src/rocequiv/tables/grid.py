"""A table's body as columns of cells, each row with its line number.

Lines that are not plainly whole rows are looked at one by one and rewritten as strict CSV. pandas
then parses the lot, so an ordinary file never meets a Python loop over its rows.
"""

import io
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.tables import limits, numbers
from rocequiv.tables.dialect import RULE, Dialect
from rocequiv.tables.fields import Splitter
from rocequiv.tables.problems import Problems, counted, show
from rocequiv.tables.source import Source, too_many_rows
from rocequiv.tables.tsv import EXACT_FLOATS, quote

_NEWLINE, _QUOTE = ord("\n"), ord('"')
_CELLS_PER_CHUNK = 4_000_000
_ENOUGH_PROBLEMS = 10_000


@dataclass(frozen=True)
class Cells:
    """A column of text: each row's index into the distinct values, which are all that Python looks at."""

    codes: NDArray[np.intp]
    values: list[str]

    @classmethod
    def of(cls, texts: Any) -> "Cells":
        codes, values = pd.factorize(np.asarray(texts, dtype=object))
        return cls(codes, values.tolist())

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    def take(self, rows: NDArray[Any]) -> "Cells":
        """Some rows, with only the values that they use."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        if used.all():
            return Cells(codes, self.values)
        return Cells((np.cumsum(used) - 1)[codes], [self.values[at] for at in np.flatnonzero(used)])

    def map(self, function: Callable[[str], Any], dtype: Any = bool) -> NDArray[Any]:
        """The function's result for every row."""
        return np.array([function(value) for value in self.values], dtype=dtype)[self.codes]

    def texts(self) -> NDArray[np.object_]:
        return np.array(self.values, dtype=object)[self.codes]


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
        self._mark = dialect.separator.encode()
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
        missing = {column: numbers.MISSING for column in numeric - set(counts)}
        for chunk in self._chunks(parts, dict.fromkeys(texts, object), missing, decimal):
            for column, pieces in parts.items():
                pieces.append(chunk[column].to_numpy())
        unclear = {
            column
            for column in numeric
            if any(piece.dtype.kind not in ("i" if column in counts else "if") for piece in parts[column])
        }
        columns = self.read(unclear) if unclear else {}
        for column in parts.keys() - unclear:
            whole = np.concatenate(parts.pop(column) or [np.zeros(0, np.int64)])
            columns[column] = whole if column in numeric else Cells.of(whole)
        return columns

    def _chunks(
        self, columns: Collection[int], dtype: Any, missing: Any, decimal: str
    ) -> Iterator[pd.DataFrame]:
        if not len(self.lines) or not columns:
            return
        with pd.read_csv(
            io.BytesIO(self._data),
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
            chunksize=max(_CELLS_PER_CHUNK // self.width, 1),
            **EXACT_FLOATS,
        ) as chunks:
            yield from chunks

    def _repair(self, data: bytes) -> tuple[bytes, NDArray[np.intp]]:
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == _NEWLINE) + 1
        starts = np.concatenate([[0], ends])
        skipped = min(self.dialect.first_line - 1, len(ends))
        kept = np.arange(len(ends)) >= skipped
        odd = np.flatnonzero(kept & self._odd_lines(data, starts))

        def line(at: int) -> str | None:
            return data[starts[at] : ends[at] - 1].decode() if at < len(ends) else None

        pieces: list[bytes | memoryview] = []
        problems, done, view = self.source.problems(), skipped, memoryview(data)
        for at in odd.tolist():
            if at < done:
                continue
            cells, more = self._splitter.record(
                line(at) or "", self.width, lambda ahead, at=at: line(at + ahead)
            )  # type: ignore[misc]
            cells = self._fit(at + 1, cells, problems)
            pieces.append(view[starts[done] : starts[at]])
            if cells:
                pieces.append((self.dialect.separator.join(map(self._strict, cells)) + "\n").encode())
            done = at + 1 + more
            kept[at + bool(cells) : done] = False
            if problems.count > _ENOUGH_PROBLEMS:
                problems.count += np.count_nonzero(self._wrong_width[done:])
                break
        problems.raise_if_any()
        return b"".join([*pieces, view[starts[done] :]]), np.flatnonzero(kept) + 1

    def _odd_lines(self, data: bytes, starts: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Lines of the wrong width or with unusual quoting, and those that may be blank or no data."""
        marks = _only(data, _NEWLINE, self._mark[0])
        self._wrong_width = np.diff(np.flatnonzero(marks == _NEWLINE), prepend=-1) != self.width
        odd = self._wrong_width.copy()
        text = np.frombuffer(data, np.uint8)
        if b'"' in data:
            odd |= _unusual_quoting(data, starts, self._mark[0])
        # Rows of empty cells, rules and comments end in, or start with, one of very few characters.
        filler = np.zeros(256, bool)
        filler[list(self._mark + b' \t"-=+:|\n')] = True
        suspects = np.flatnonzero(
            filler[text[starts[1:] - 2]] & (filler | (np.arange(256) == 35))[text[starts[:-1]]]
        )
        idle = re.compile(rb'"?#[^%b\n]*[%b" \t]*\n|[-=+:|%b" \t]*\n' % ((re.escape(self._mark),) * 3))
        odd[
            [
                at
                for at, start in zip(suspects, starts[suspects].tolist(), strict=True)
                if idle.match(data, start)
            ]
        ] = True
        if self.dialect.header_line:  # it comes again in files that were joined
            at = self.dialect.header_line - 1
            header = b"\n" + data[starts[at] : starts[at + 1]]
            position = starts[at + 1] - 2
            while (position := data.find(header, position + 1)) >= 0:
                odd[np.searchsorted(starts, position + 1)] = True
        return odd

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


def _only(data: bytes, *wanted: int) -> NDArray[np.uint8]:
    return np.frombuffer(data.translate(None, bytes(set(range(256)) - set(wanted))), np.uint8)


def _unusual_quoting(data: bytes, starts: NDArray[np.intp], mark: int) -> NDArray[np.bool_]:
    """Lines with any quotation marks other than a pair around a field that holds no separator."""
    text = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(text == _QUOTE)
    lines = np.searchsorted(starts, quotes, side="right") - 1
    skeleton = _only(data, _QUOTE, _NEWLINE, mark)
    places = np.flatnonzero(skeleton == _QUOTE)
    before, after = text[quotes - 1], text[quotes + 1]  # the text ends in a line end, so -1 is one too
    opens = ((before == mark) | (before == _NEWLINE)) & (skeleton[places + 1] == _QUOTE)
    closes = ((after == mark) | (after == _NEWLINE)) & (skeleton[places - 1] == _QUOTE)
    paired = opens[:-1] & closes[1:]
    fine = np.append(paired, False) | np.insert(paired, 0, False)
    return np.bincount(lines[~fine], minlength=len(starts) - 1) > 0


def _collapse_spaces(data: bytes) -> bytes:
    data = data.replace(b"\t", b" ")
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    return data.replace(b"\n ", b"\n").replace(b" \n", b"\n").removeprefix(b" ")
