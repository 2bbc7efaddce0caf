"""Finding a table's separator and header from its first lines."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from rocequiv._base.errors import InputError
from rocequiv.tables import limits, names, numbers
from rocequiv.tables.formats.fields import Splitter
from rocequiv.tables.formats.source import Source
from rocequiv.tables.options import SEPARATORS, TableOptions, as_list

_SAMPLE_ROWS = 60
_NSP_NAMES = ["w1", "w2", "f", "f1", "f2"]
RULE = re.compile(r"(?=.*(---|===))[-=+:|\s]*|```\w*")  # a line drawn under a header, or a code fence


class Dialect(NamedTuple):
    """How a table is laid out. Without a header, every name is empty."""

    separator: str
    names: list[str]
    header_line: int | None  # counted from 1
    first_line: int  # the data start here or later


class _Row(NamedTuple):
    line: int
    cells: list[str]
    comment: bool

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


class _Start:
    """The first lines under the separator, and the header among them."""

    def __init__(self, source: Source, separator: str, options: TableOptions, word_list: bool) -> None:
        self.separator, self.word_list = separator, word_list
        asked = [name for value in options.columns.values() for name in as_list(value)]
        asked += [name for name, _ in options.score_directions or []]
        self._asked = {names.fold(name) for name in asked if isinstance(name, str)}
        self.rows = _sample(source.head, Splitter(separator), _skipped(options))
        body = [row for row in self.rows if not row.comment] or self.rows
        self._body = body[len(body) // 3 :]  # past any title
        widths = Counter(len(row.cells) for row in self._body)
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)
        self._usual_width = self.width
        if source.format == "xlsx":  # rows end at their last filled cell
            self.width = max(widths, default=0)
        self.regular = sum(len(row.cells) > 1 for row in self._body) / max(len(self._body), 1)
        self._valued = [at for at in range(min(self.width, 40)) if _mostly_values(self._column(at))]
        if word_list and self.width == 2 and not any(" " in row.cells[0] for row in self._body):
            self._valued = []  # numerals are words here
        self.header, self.first = self._find_header()

    def _column(self, at: int, but: _Row | None = None) -> list[str]:
        return [row.cells[at] for row in self._body if row is not but and at < len(row.cells)]

    def _find_header(self) -> tuple[_Row | None, int]:
        """The header, if any, and the line of the first data row."""
        if self.word_list and (named := next(filter(self._names_words, self.rows[:20]), None)):
            return named, named.line + 1
        data = next((at for at, row in enumerate(self.rows) if self._is_data(row)), None)
        if data is None and self.word_list:
            return None, 1
        above = self.rows[:data]
        if data is not None and not self._valued:
            return None, self.rows[data].line
        fitting = [row for row in above if self._fits(row)]
        # The nearest line wins a tie; but where no row looks like data, the first does.
        best = max(fitting if data is None else reversed(fitting), key=self._rank, default=None)
        if best and (self._hits(best) or not best.comment):
            return best, best.line + 1
        return None, 1 if data is None else self.rows[data].line

    def _rank(self, row: _Row) -> tuple[int, bool, int]:
        return self._hits(row), not row.comment, min(row.filled, self.width)

    def _fits(self, row: _Row) -> bool:
        cells = _uncommented(row, self.separator)
        wide_enough = len(cells) >= self._usual_width - 1 or self._hits(row) >= 2
        narrow_enough = len(cells) <= self.width or not row.comment
        return wide_enough and narrow_enough and row.filled >= min(2, self.width)

    def _hits(self, row: _Row) -> int:
        return len(set(filter(self._is_name, _uncommented(row, self.separator)[:200] + row.cells[-20:])))

    def _is_name(self, cell: str) -> bool:
        return names.is_known(cell) or names.fold(cell) in self._asked

    def _is_data(self, row: _Row) -> bool:
        if row.comment and (len(row.cells) != self.width or row.filled < 2):
            return False
        cells = {column: row.cells[column] for column in self._valued if column < len(row.cells)}
        words = [cell for column, cell in cells.items() if not self._is_value_in(column, row)]
        if any(map(self._is_name, words)):
            return False
        values = len(cells) - len(words)
        gaps = sum(numbers.is_missing(word) or bool(numbers.bound(word)) for word in words)
        if row.comment:
            return values > 0 and values + gaps == len(self._valued)
        return values > 0 and 2 * values > len(self._valued) - gaps and 2 * row.filled >= min(self.width, 4)

    def _is_value_in(self, column: int, row: _Row) -> bool:
        """f, n, t and y are labels only among labels of their kind; above numbers they are names."""
        cell = row.cells[column]
        if numbers.is_number(cell) or not names.is_yes_or_no(cell):
            return numbers.is_number(cell)
        alike = (text for text in self._column(column, but=row) if (len(text) == 1) == (len(cell) == 1))
        return any(text.isalpha() and names.is_yes_or_no(text) for text in alike)

    def _names_words(self, row: _Row) -> bool:
        keys = {names.key(cell) for cell in _uncommented(row, self.separator) if cell}
        if all(keys & set(names.ALIASES[role]) for role in ("w1", "w2")):
            return True
        if self._asked and self._asked <= set(map(names.fold, row.cells)):
            return True
        first = row is next((other for other in self.rows if not other.comment), None)
        pair = any(keys >= set(pair) for pair in names.WORD_PAIRS)
        return first and (pair or (bool(keys & set(names.ALIASES["bigram"])) and self.separator != " "))


def _skipped(options: TableOptions) -> int:
    return max((options.header or 0) - 1, 0)


def _mostly_values(cells: list[str]) -> bool:
    cells = [cell for cell in cells if not (numbers.is_missing(cell) or numbers.bound(cell))]
    return 2 * sum(numbers.is_number(cell) or names.is_yes_or_no(cell) for cell in cells) > len(cells)


def _sample(head: list[str], splitter: Splitter, skip: int) -> list[_Row]:
    rows, plain = [], 0
    for number, line in enumerate(head[skip:], skip + 1):
        if line.count(splitter.separator) > 10 * limits.MAX_COLUMNS:
            line = line[: 10 * limits.MAX_COLUMNS]
        cells = [cell.strip() for cell in splitter.split(line)]
        if any(cells) and not RULE.fullmatch(line):
            rows.append(_Row(number, cells, cells[0].startswith("#")))
            plain += not rows[-1].comment
            if plain == _SAMPLE_ROWS:
                break
    return rows


def _uncommented(row: _Row, separator: str) -> list[str]:
    """The cells of a header that may be written as a comment."""
    first = row.cells[0].lstrip("# ")
    if row.comment and not first and separator == " ":
        return row.cells[1:]
    return [first, *row.cells[1:]] if row.comment and names.is_known(first) else row.cells


def _separator(head: list[str], skip: int) -> str:
    lines = [line for line in head[skip:] if line.strip() and not RULE.fullmatch(line)]
    lines = ([line for line in lines if not line.lstrip('" ').startswith("#")] or lines)[:_SAMPLE_ROWS]
    lines = lines[: 1 + 100_000 // max([1, *map(len, lines)])]
    lines = [re.sub(" +", " ", line[:20_000].strip(" ")) for line in lines]
    marks = [mark for mark in SEPARATORS.values() if 3 * sum(mark in line for line in lines) > len(lines)]
    if len(marks) < 2:  # nothing to choose, and the detector is slow to import
        return marks[0] if marks else "\t"
    return _detected("\n".join(lines), *marks)


@lru_cache(maxsize=8)  # a study plans and reads one file many times
def _detected(sample: str, *marks: str) -> str:
    from clevercsv import Detector

    found = Detector().detect(sample, list(marks))
    return (found and found.delimiter) or marks[0]


def find_dialect(source: Source, options: TableOptions, *, word_list: bool = False) -> Dialect:
    """Work out the layout. A `word_list` may be all words, and often has no header."""
    if source.format == "nsp":
        return Dialect("\t", _NSP_NAMES, None, 1)
    if source.typed:
        return Dialect("\t", source.typed.names, 1, 2)
    fixed = source.separator or options.separator_mark
    start = _Start(source, fixed or _separator(source.head, _skipped(options)), options, word_list)
    if not fixed and start.regular <= 0.5:  # a single column
        start = _Start(source, "\t", options, word_list)
    header, first, setting = start.header, start.first, options.key("header")
    if not start.rows:
        line = f" from line {options.header} on ({setting})" if options.header else ""
        raise InputError(f"{source.place}: the file is empty{line}.")
    if options.header is False or options.header == 0:
        header, first = None, first if header is None else 1
    elif options.header:
        header = start.rows[0]
        if header.line != options.header and options.header is not True:
            raise InputError(f"{source.place}, line {options.header}: empty, but set as {setting}.")
    titles = [""] * start.width
    if header:
        titles, first = _titles(header, start, source), header.line + 1
    if len(titles) > limits.MAX_COLUMNS:
        raise InputError(f"{source.place}: more than the limit of {limits.MAX_COLUMNS:,} columns.")
    return Dialect(start.separator, titles, header.line if header else None, first)


def _titles(header: _Row, start: _Start, source: Source) -> list[str]:
    titles = _uncommented(header, start.separator)
    below = [row.cells for row in start.rows if row.line > header.line and len(row.cells) == start.width]
    # R leaves out the name of its column of row names.
    if len(titles) == start.width - 1 and source.format == "text" and below:
        row_names = [cells[0] for cells in below]
        if len(set(row_names)) == len(row_names) and all(cells[-1] for cells in below):
            return ["", *titles]
    padding = start.width - len(titles)
    spare = source.format == "xlsx" or not any(any(cells[len(titles) :]) for cells in below)
    return titles + [""] * (padding if spare else 0)
