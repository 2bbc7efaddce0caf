"""The body of a text table as columns of cells, each row with its line number.

Lines that are not plainly whole rows are looked at one by one and rewritten as strict CSV. pandas then
parses them all.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, islice, repeat
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.text import counted
from rocequiv.tables import limits, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.formats.dialect import RULE, Dialect
from rocequiv.tables.formats.fields import MOST_LINES_IN_A_FIELD, Splitter
from rocequiv.tables.formats.lines import Lines
from rocequiv.tables.formats.source import Body, Selection, Source
from rocequiv.tables.problems import show
from rocequiv.tables.tsv import EXACT_FLOATS, quote

_CELLS_PER_CHUNK = 1_000_000
_ENOUGH_PROBLEMS = 10_000


class Grid:
    """One pass over the rows below the header."""

    def __init__(self, source: Source, lines: Lines, dialect: Dialect, selection: Selection) -> None:
        self._source = source
        self._lines = lines
        self._dialect = dialect
        self._selection = selection
        self._width = len(dialect.names)
        self._splitter = Splitter(dialect.separator)
        self._problems = source.problems()
        self._comments = 0
        self._line_numbers = [np.zeros(0, np.intp)]  # an array for each chunk

    def read(self) -> Body:
        selection = self._selection
        numeric = selection.numeric
        chunks: dict[int, list[Any]] = {column: [] for column in {*selection.texts, *numeric}}
        for rows in self._strict_chunks():
            for column, values in self._parse(rows).items():
                chunks[column].append(values.to_numpy(copy=True) if column in numeric else values)
        self._problems.raise_if_any()
        line_numbers = np.concatenate(self._line_numbers)
        limits.check_size(self._source.place, len(line_numbers))

        columns: dict[int, Any] = {}
        for column in list(chunks):
            pieces = chunks.pop(column)
            plain_kinds = "i" if column in selection.counts else "if"
            if column not in numeric:
                columns[column] = Cells.of(pd.concat(pieces) if pieces else [])
            elif all(piece.dtype.kind in plain_kinds for piece in pieces):
                columns[column] = np.concatenate([np.zeros(0, np.int64), *pieces])
        if not_plain := numeric - columns.keys():
            as_text = replace(selection, texts=not_plain, counts=(), scores=())
            columns |= Grid(self._source, self._lines, self._dialect, as_text).read().columns
        return Body(line_numbers, columns, self._comments)

    def _parse(self, rows: list[str]) -> pd.DataFrame:
        selection = self._selection
        return pd.read_csv(
            io.BytesIO("\n".join([*rows, ""]).encode()),
            sep=self._dialect.separator,
            lineterminator="\n",
            names=range(self._width),
            index_col=False,
            usecols=sorted({*selection.texts, *selection.numeric}),
            dtype=dict.fromkeys(selection.texts, str),
            keep_default_na=False,
            na_values=dict.fromkeys(selection.numeric - set(selection.counts), numbers.MISSING),
            decimal=selection.decimal,
            skip_blank_lines=False,
            low_memory=False,
            **EXACT_FLOATS,
        )

    def _strict_chunks(self) -> Iterator[list[str]]:
        """The rows as strict CSV, a chunk at a time. After a problem it only looks for further ones."""
        size = max(_CELLS_PER_CHUNK // self._width, 1000)
        first_line = self._dialect.first_line
        unread = islice(self._lines, first_line - 1, None)
        # The chunk, and the lines after it that a quoted field may run on to.
        lines = list(islice(unread, MOST_LINES_IN_A_FIELD))
        used = 0  # how many of these lines belong to rows that were read already
        while lines and self._problems.count < _ENOUGH_PROBLEMS:
            lines += islice(unread, size)
            if self._dialect.separator == " ":
                lines = list(map(self._splitter.tidy, lines))
            rows = lines[:size]
            is_row = np.arange(len(rows)) >= used
            for at in self._doubtful(rows):
                if not is_row[at]:
                    continue
                cells, further_lines = self._splitter.record(lines, at, self._width)
                cells = self._fit(first_line + at, cells)
                rows[at] = self._dialect.separator.join(map(self._strict, cells))
                used = at + 1 + further_lines
                is_row[at] = bool(cells)
                is_row[at + 1 : used] = False
            self._line_numbers.append(first_line + np.flatnonzero(is_row))
            lines = lines[size:]
            first_line += size
            used -= size
            if is_row.any() and not self._problems.count:
                yield rows if is_row.all() else list(compress(rows, is_row.tolist()))

    def _doubtful(self, lines: list[str]) -> list[int]:
        """The positions of the lines that are not plainly whole rows."""
        separator = self._dialect.separator
        mark = re.escape(separator)
        text = "\n".join(lines)
        whole = np.fromiter(map(str.count, lines, repeat(separator)), np.intp) == self._width - 1
        if '"' in text:
            cell = f'(?:"[^"]*"|[^"{mark}]*)'
            well_quoted = re.compile(f"{cell}(?:{mark}{cell}){{{self._width - 1}}}").fullmatch
            quoted = [at for at, line in enumerate(lines) if '"' in line]
            whole[quoted] = [bool(well_quoted(lines[at])) for at in quoted]

        suspects = ['"?#', f'[-=+:|{mark}" \t]*$']  # a comment; a drawn line or an empty row
        if header_line := self._dialect.header_line:  # the header comes again in files that were joined
            suspects.append(re.escape(self._splitter.tidy(self._lines.head[header_line - 1])[:40]))
        at = 0
        counted_to = 0
        for suspect in re.finditer(f"(?m)\n(?={'|'.join(suspects)})", "\n" + text):
            at += text.count("\n", counted_to, suspect.start())
            counted_to = suspect.start()
            whole[at] = False
        return np.flatnonzero(~whole).tolist()

    def _fit(self, line: int, cells: list[str]) -> list[str]:
        """The row at the table's width, or [] if it is no row."""
        bare = [cell.strip() for cell in cells]
        filled = [cell for cell in bare if cell]
        is_header = filled == [name for name in self._dialect.names if name]
        if not filled or is_header or RULE.fullmatch("".join(filled)):
            return []
        if filled[0].startswith("#") and (len(filled) == 1 or self._is_spaced_comment(bare)):
            self._comments += 1
            return []
        optional_from = self._selection.optional_from
        long_enough = len(cells) >= (self._width if optional_from is None else optional_from)
        # The rows of a sheet end anywhere, and notes may stand beside the table.
        if self._source.sheet is not None or (long_enough and not any(bare[self._width :])):
            return (cells + [""] * self._width)[: self._width]
        if self._selection.mend and (mended := self._selection.mend(line, cells)) is not None:
            return mended
        row = show(self._dialect.separator.join(cells))
        message = f"{counted(len(cells), 'field')}, expected {self._width}: {row}."
        self._problems.add(line, message, cause="width")
        return []

    def _is_spaced_comment(self, cells: list[str]) -> bool:
        spaced = cells[0].startswith(("# ", "##")) or (cells[0] == "#" and self._dialect.separator == " ")
        return spaced and len(cells) != self._width

    def _strict(self, cell: str) -> str:
        return quote(cell) if '"' in cell or "\n" in cell or self._dialect.separator in cell else cell
