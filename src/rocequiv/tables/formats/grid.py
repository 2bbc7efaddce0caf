"""A table's body as columns of cells, each row with its line number.

Lines that are not plainly whole rows are looked at one by one and rewritten as strict CSV. pandas then
parses them all.
"""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress, islice, repeat
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.text import counted
from rocequiv.tables import limits, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.formats.dialect import RULE, Dialect
from rocequiv.tables.formats.fields import MOST_LINES_IN_A_FIELD, Splitter
from rocequiv.tables.formats.source import Source
from rocequiv.tables.problems import Problems, show
from rocequiv.tables.tsv import EXACT_FLOATS, quote

_CELLS_PER_CHUNK = 1_000_000
_ENOUGH_PROBLEMS = 10_000
_Mend = Callable[[int, list[str]], list[str] | None] | None


class Grid:
    """The rows below the header.

    A row may stop short only in columns from `optional_from` on. `ragged` is asked about any other
    row of the wrong width, and returns the cells to use, or [] to pass over it, or None for an error.
    """

    def __init__(self, source: Source, dialect: Dialect, optional_from: int, ragged: _Mend = None) -> None:
        self.source, self.dialect, self.width, self.comments = source, dialect, len(dialect.names), 0
        self._optional_from = optional_from
        self._ragged, self._splitter = ragged, Splitter(dialect.separator)
        self.lines = np.zeros(0, np.intp)  # known once `read` has run

    def read(self, texts: Any, counts: Any = (), scores: Any = (), decimal: str = ".") -> dict[int, Any]:
        """The columns with these indices: Cells, or arrays for counts and scores that are plain numbers."""
        numeric = {*counts, *scores} - set(texts)
        parts: dict[int, list[Any]] = {column: [] for column in {*texts, *numeric}}
        parse = partial(
            pd.read_csv,
            sep=self.dialect.separator,
            lineterminator="\n",
            names=range(self.width),
            index_col=False,
            usecols=sorted(parts),
            dtype=dict.fromkeys(texts, str),
            keep_default_na=False,
            na_values=dict.fromkeys(numeric - set(counts), numbers.MISSING),
            decimal=decimal,
            skip_blank_lines=False,
            low_memory=False,
            **EXACT_FLOATS,
        )
        for rows in self._strict_rows():
            for column, values in parse(io.BytesIO("\n".join([*rows, ""]).encode())).items():
                parts[column].append(values.to_numpy(copy=True) if column in numeric else values)
        columns: dict[int, Any] = {}
        for column in list(parts):
            pieces = parts.pop(column)
            if column not in numeric:
                columns[column] = Cells.of(pd.concat(pieces) if pieces else [])
            elif all(piece.dtype.kind in ("i" if column in counts else "if") for piece in pieces):
                columns[column] = np.concatenate([np.zeros(0, np.int64), *pieces])
        unclear = numeric - columns.keys()
        return columns | (self.read(unclear) if unclear else {})

    def _strict_rows(self) -> Iterator[list[str]]:
        source, problems, self.comments = self.source.lines(), self.source.problems(), 0
        first, size = self.dialect.first_line, max(_CELLS_PER_CHUNK // self.width, 1000)
        lines, kept, done = list(islice(source, first - 1, first - 1 + MOST_LINES_IN_A_FIELD)), [], 0
        while lines and problems.count < _ENOUGH_PROBLEMS:
            lines += islice(source, size)  # with some to look ahead at
            lines = list(map(self._splitter.tidy, lines)) if self.dialect.separator == " " else lines
            rows = lines[:size]
            is_row = np.arange(len(rows)) >= done
            for at in self._doubtful(rows):
                if is_row[at]:
                    cells, more = self._splitter.record(lines, at, self.width)
                    done, cells = at + 1 + more, self._fit(first + at, cells, problems)
                    rows[at] = self.dialect.separator.join(map(self._strict, cells))
                    is_row[at + bool(cells) : done] = False
            kept.append(first + np.flatnonzero(is_row))
            lines, first, done = lines[size:], first + size, done - size
            if is_row.any() and not problems.count:
                yield rows if is_row.all() else list(compress(rows, is_row.tolist()))
        problems.raise_if_any()
        self.lines = np.concatenate([np.zeros(0, np.intp), *kept])
        limits.check_size(self.source.place, len(self.lines))

    def _doubtful(self, lines: list[str]) -> list[int]:
        """The positions of the lines that are not plainly whole rows."""
        mark, header, text = re.escape(self.dialect.separator), self.dialect.header_line, "\n".join(lines)
        whole = np.fromiter(map(str.count, lines, repeat(self.dialect.separator)), np.intp) == self.width - 1
        if '"' in text:
            cell = f'(?:"[^"]*"|[^"{mark}]*)'
            well_quoted = re.compile(f"{cell}(?:{mark}{cell}){{{self.width - 1}}}").fullmatch
            quoted = [at for at, line in enumerate(lines) if '"' in line]
            whole[quoted] = [bool(well_quoted(lines[at])) for at in quoted]
        # Comments, rules, empty rows, and the header again in files that were joined.
        again = re.escape(self._splitter.tidy(self.source.head[header - 1])[:40]) if header else "#"
        at = since = 0
        for suspect in re.finditer(f'(?m)\n(?="?#|[-=+:|{mark}" \t]*$|{again})', "\n" + text):
            at, since = at + text.count("\n", since, suspect.start()), suspect.start()
            whole[at] = False
        return np.flatnonzero(~whole).tolist()

    def _fit(self, line: int, cells: list[str], problems: Problems) -> list[str]:
        """The row at the table's width, or [] if it is no row."""
        bare = [cell.strip() for cell in cells]
        filled = [cell for cell in bare if cell]
        if not filled or RULE.fullmatch("".join(filled)) or filled == [*filter(None, self.dialect.names)]:
            return []
        if filled[0].startswith("#") and (len(filled) == 1 or self._is_spaced_comment(bare)):
            self.comments += 1
            return []
        is_sheet = self.source.format == "xlsx"  # its rows end anywhere, and notes may stand beside it
        if is_sheet or (self._optional_from <= len(cells) and not any(bare[self.width :])):
            return (cells + [""] * self.width)[: self.width]
        if self._ragged and (mended := self._ragged(line, cells)) is not None:
            return mended
        row = show(self.dialect.separator.join(cells))
        problems.add(line, f"{counted(len(cells), 'field')}, expected {self.width}: {row}.", cause="width")
        return []

    def _is_spaced_comment(self, cells: list[str]) -> bool:
        spaced = cells[0].startswith(("# ", "##")) or (cells[0] == "#" and self.dialect.separator == " ")
        return spaced and len(cells) != self.width

    def _strict(self, cell: str) -> str:
        return quote(cell) if '"' in cell or "\n" in cell or self.dialect.separator in cell else cell
