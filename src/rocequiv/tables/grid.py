"""A table's body as columns of cells, each row with its line number.

Lines that are not plainly whole rows are looked at one by one and rewritten as strict CSV. pandas then
parses them all.
"""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from rocequiv.tables import limits, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.dialect import RULE, Dialect
from rocequiv.tables.fields import MOST_LINES_IN_A_FIELD, Splitter
from rocequiv.tables.problems import Problems, show
from rocequiv.tables.source import Source
from rocequiv.tables.tsv import EXACT_FLOATS, quote
from rocequiv.wording import counted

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
            dtype=dict.fromkeys(texts, object),
            keep_default_na=False,
            na_values=dict.fromkeys(numeric - set(counts), numbers.MISSING),
            decimal=decimal,
            skip_blank_lines=False,
            low_memory=False,
            **EXACT_FLOATS,
        )
        for rows in self._strict_rows():
            for column, values in parse(io.StringIO("\n".join(rows) + "\n")).items():
                parts[column].append(values.to_numpy(copy=True))
        columns: dict[int, Any] = {}
        for column in list(parts):
            pieces = parts.pop(column)
            if column not in numeric:
                columns[column] = Cells.of(np.concatenate([[], *pieces]))
            elif all(piece.dtype.kind in ("i" if column in counts else "if") for piece in pieces):
                columns[column] = np.concatenate([np.zeros(0, np.int64), *pieces])
        unclear = numeric - columns.keys()
        return columns | (self.read(unclear) if unclear else {})

    def _strict_rows(self) -> Iterator[list[str]]:
        mark, header = self.dialect.separator, self.dialect.header_line
        tidy, cell = self._splitter.tidy, f'(?:"[^"]*"|[^"{re.escape(mark)}]*)'
        well_quoted = re.compile(f"{cell}(?:{re.escape(mark)}{cell}){{{self.width - 1}}}").fullmatch
        # Comments, rules, empty rows, and the header again in files that were joined.
        again = re.escape(tidy(self.source.head[header - 1])[:40]) if header else "#"
        suspect = re.compile(f'"?#|[-=+:|{re.escape(mark)}" \t]*$|{again}').match
        source, problems, self.comments = self.source.lines(), self.source.problems(), 0
        first, size = self.dialect.first_line, max(_CELLS_PER_CHUNK // self.width, 1000)
        lines, kept, done = list(islice(source, first - 1, first - 1 + MOST_LINES_IN_A_FIELD)), [], 0
        while lines and problems.count < _ENOUGH_PROBLEMS:
            lines += islice(source, size)  # with some to look ahead at
            lines = list(map(tidy, lines)) if mark == " " else lines
            rows, numbered = [], []
            for at, line in enumerate(lines[:size]):
                if at < done:
                    continue
                whole = well_quoted(line) if '"' in line else line.count(mark) == self.width - 1
                if not whole or suspect(line):
                    cells, more = self._splitter.record(lines, at, self.width)
                    done, cells = at + 1 + more, self._fit(first + at, cells, problems)
                    if not cells:
                        continue
                    line = mark.join(map(self._strict, cells))
                rows.append(line)
                numbered.append(at)
            kept.append(first + np.array(numbered, np.intp))
            lines, first, done = lines[size:], first + size, done - size
            yield from [rows] if rows and not problems.count else []
        problems.raise_if_any()
        self.lines = np.concatenate([np.zeros(0, np.intp), *kept])
        limits.check_size(self.source.place, len(self.lines))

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
