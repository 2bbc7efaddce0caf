"""Finding a table's separator and header from its first lines."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from rocequiv._base.errors import InputError
from rocequiv.tables import limits, names, numbers
from rocequiv.tables.formats.fields import Splitter
from rocequiv.tables.formats.source import Request, Source
from rocequiv.tables.options import SEPARATORS, TableOptions, as_list

RULE = re.compile(r"(?=.*(---|===))[-=+:|\s]*|```\w*")  # a line drawn under a header, or a code fence
_SAMPLE_ROWS = 60
_SAMPLE_COLUMNS = 40


class Dialect(NamedTuple):
    """How a table is laid out. Without a header, every name is empty."""

    separator: str
    names: list[str]
    header_line: int | None  # counted from 1
    first_line: int  # the data start here or later


def find_dialect(request: Request, source: Source, head: list[str], separator: str | None = None) -> Dialect:
    """Work out the layout from the first lines. Give `separator` if the format fixes it."""
    options = request.options
    wanted_line = options.header or _line_with(request.header_cell, head)
    skip = wanted_line - 1 if wanted_line else 0
    separator = separator or options.separator_mark
    sample = _Sample(request, source, head, separator or _find_separator(head[skip:]), skip)
    if not separator and sample.is_one_column():
        sample = _Sample(request, source, head, "\t", skip)
    setting = options.key("header")
    if not sample.rows:
        where = f" from line {options.header} on ({setting})" if options.header else ""
        raise InputError(f"{source.place}: the file is empty{where}.")

    header, first_line = sample.find_header()
    if wanted_line:
        header = sample.rows[0]
        if header.line != wanted_line and wanted_line is not True:
            raise InputError(f"{source.place}, line {wanted_line}: empty, but set as {setting}.")
    elif header and options.header is not None:  # the settings say that there is no header
        header = None
        first_line = 1
    if header:
        dialect = Dialect(sample.separator, sample.column_names(header), header.line, header.line + 1)
    else:
        dialect = Dialect(sample.separator, [""] * sample.width, None, first_line)
    limits.check_size(source.place, 0, len(dialect.names))
    return dialect


def _line_with(cell: str | None, head: list[str]) -> int | None:
    """The first line that has this cell and is no comment."""
    if cell is None:
        return None
    pattern = re.compile(rf'(?!#)(.*[\t,;| "])?{re.escape(cell)}([\t,;| "]|$)', re.IGNORECASE)
    return next((number for number, line in enumerate(head, 1) if pattern.match(line)), None)


def _find_separator(head: list[str]) -> str:
    lines = [line for line in head if line.strip() and not RULE.fullmatch(line)]
    without_comments = [line for line in lines if not line.lstrip('" ').startswith("#")]
    lines = (without_comments or lines)[:_SAMPLE_ROWS]
    longest = max(map(len, lines), default=1)
    lines = lines[: 1 + 100_000 // longest]  # the detector is slow on a long sample
    lines = [re.sub(" +", " ", line[:20_000].strip(" ")) for line in lines]
    marks = [mark for mark in SEPARATORS.values() if 3 * sum(mark in line for line in lines) > len(lines)]
    if len(marks) < 2:  # nothing to choose, and the detector is slow to import
        return marks[0] if marks else "\t"
    return _detected("\n".join(lines), tuple(marks))


@lru_cache(maxsize=8)  # a study plans and reads one file many times
def _detected(sample: str, marks: tuple[str, ...]) -> str:
    from clevercsv import Detector

    found = Detector().detect(sample, list(marks))
    return (found and found.delimiter) or marks[0]


class _Row(NamedTuple):
    line: int
    cells: list[str]
    is_comment: bool

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


class _Sample:
    """The first rows as one separator splits them. A "value" is a number or a label such as yes."""

    def __init__(self, request: Request, source: Source, head: list[str], separator: str, skip: int) -> None:
        self.separator = separator
        self.rows = _split_rows(head, Splitter(separator), skip)
        self._word_list = request.word_list
        self._is_sheet = source.sheet is not None
        self._names_in_settings = _names_in(request.options)

        body = [row for row in self.rows if not row.is_comment] or self.rows
        self._body = body[len(body) // 3 :]  # past any title
        widths = Counter(len(row.cells) for row in self._body)
        self._usual_width = max(widths, key=lambda width: (widths[width], width), default=0)
        # The rows of a sheet end at their last filled cell.
        self.width = max(widths, default=0) if self._is_sheet else self._usual_width

        columns = range(min(self.width, _SAMPLE_COLUMNS))
        self._value_columns = [column for column in columns if _mostly_values(self._cells_of(column))]
        if self._word_list and self.width == 2 and not any(" " in row.cells[0] for row in self._body):
            self._value_columns = []  # numerals are words here

    def is_one_column(self) -> bool:
        return 2 * sum(len(row.cells) > 1 for row in self._body) <= len(self._body)

    def find_header(self) -> tuple[_Row | None, int]:
        """The header, if there is one, and the line at which the data start."""
        if self._word_list and (named := next(filter(self._names_words, self.rows[:20]), None)):
            return named, named.line + 1
        first_data = next((at for at, row in enumerate(self.rows) if self._is_data(row)), None)
        if first_data is None and self._word_list:
            return None, 1
        possible = [row for row in self.rows[:first_data] if self._may_be_header(row)]
        if first_data is not None:
            possible.reverse()  # the line nearest to the data wins a tie
        best = max(possible, key=self._merit, default=None)
        if best and (self._known_names(best) or not best.is_comment):
            return best, best.line + 1
        return None, 1 if first_data is None else self.rows[first_data].line

    def column_names(self, header: _Row) -> list[str]:
        titles = self._uncommented(header)
        below = [row.cells for row in self.rows if row.line > header.line and len(row.cells) == self.width]
        # R leaves out the name of its column of row names.
        if len(titles) == self.width - 1 and not self._is_sheet and below:
            row_names = [cells[0] for cells in below]
            if len(set(row_names)) == len(row_names) and all(cells[-1] for cells in below):
                return ["", *titles]
        if self._is_sheet or not any(any(cells[len(titles) :]) for cells in below):
            return titles + [""] * (self.width - len(titles))
        return titles

    def _cells_of(self, column: int, without: _Row | None = None) -> list[str]:
        return [row.cells[column] for row in self._body if row is not without and column < len(row.cells)]

    def _merit(self, row: _Row) -> tuple[int, bool, int]:
        return self._known_names(row), not row.is_comment, min(row.filled, self.width)

    def _may_be_header(self, row: _Row) -> bool:
        cells = self._uncommented(row)
        wide_enough = len(cells) >= self._usual_width - 1 or self._known_names(row) >= 2
        narrow_enough = len(cells) <= self.width or not row.is_comment
        return wide_enough and narrow_enough and row.filled >= min(2, self.width)

    def _known_names(self, row: _Row) -> int:
        cells = self._uncommented(row)[:200] + row.cells[-20:]
        return len(set(filter(self._is_name, cells)))

    def _is_name(self, cell: str) -> bool:
        return names.is_known(cell) or names.fold(cell) in self._names_in_settings

    def _is_data(self, row: _Row) -> bool:
        if row.is_comment and (len(row.cells) != self.width or row.filled < 2):
            return False
        columns = [column for column in self._value_columns if column < len(row.cells)]
        words = [row.cells[column] for column in columns if not self._is_value_in(column, row)]
        values = len(columns) - len(words)
        if not values or any(map(self._is_name, words)):
            return False
        gaps = sum(numbers.is_missing(word) or bool(numbers.bound(word)) for word in words)
        if row.is_comment:
            return values + gaps == len(self._value_columns)
        return 2 * values > len(self._value_columns) - gaps and 2 * row.filled >= min(self.width, 4)

    def _is_value_in(self, column: int, row: _Row) -> bool:
        """f, n, t and y are labels only among labels of their kind; above numbers they are names."""
        cell = row.cells[column]
        if numbers.is_number(cell):
            return True
        if not names.is_yes_or_no(cell):
            return False
        alike = [text for text in self._cells_of(column, without=row) if (len(text) == 1) == (len(cell) == 1)]
        return any(text.isalpha() and names.is_yes_or_no(text) for text in alike)

    def _names_words(self, row: _Row) -> bool:
        """Whether this row of a word list is a header that names its columns of words."""
        keys = {names.key(cell) for cell in self._uncommented(row) if cell}
        if all(keys & set(names.ALIASES[role]) for role in ("w1", "w2")):
            return True
        if self._names_in_settings and self._names_in_settings <= set(map(names.fold, row.cells)):
            return True
        if row is not next((other for other in self.rows if not other.is_comment), None):
            return False  # the names below are common words, so they count only in the first row
        names_a_pair = any(keys >= set(pair) for pair in names.WORD_PAIRS)
        return names_a_pair or (bool(keys & set(names.ALIASES["bigram"])) and self.separator != " ")

    def _uncommented(self, row: _Row) -> list[str]:
        """The cells of a header that may be written as a comment."""
        first = row.cells[0].lstrip("# ")
        if row.is_comment and not first and self.separator == " ":
            return row.cells[1:]
        return [first, *row.cells[1:]] if row.is_comment and names.is_known(first) else row.cells


def _names_in(options: TableOptions) -> set[str]:
    references = [name for value in options.columns.values() for name in as_list(value)]
    references += [name for name, _ in options.score_directions or []]
    return {names.fold(name) for name in references if isinstance(name, str)}


def _mostly_values(cells: list[str]) -> bool:
    cells = [cell for cell in cells if not (numbers.is_missing(cell) or numbers.bound(cell))]
    return 2 * sum(numbers.is_number(cell) or names.is_yes_or_no(cell) for cell in cells) > len(cells)


def _split_rows(head: list[str], splitter: Splitter, skip: int) -> list[_Row]:
    rows = []
    wanted = _SAMPLE_ROWS  # comments do not count
    for number, line in enumerate(head[skip:], skip + 1):
        if line.count(splitter.separator) > 10 * limits.MAX_COLUMNS:
            line = line[: 10 * limits.MAX_COLUMNS]
        cells = [cell.strip() for cell in splitter.split(line)]
        if not any(cells) or RULE.fullmatch(line):
            continue
        rows.append(_Row(number, cells, is_comment=cells[0].startswith("#")))
        if not rows[-1].is_comment:
            wanted -= 1
        if not wanted:
            break
    return rows
