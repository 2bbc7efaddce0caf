"""What the reader of every format is asked for, and what it gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv.tables.options import TableOptions
from rocequiv.tables.problems import Problems

FORMAT_NAMES = {
    "text": "text",
    "nsp": "Ngram Statistics Package output",
    "xlsx": "Excel workbook",
    "xls": "Excel 97 workbook",
    "ods": "OpenDocument spreadsheet",
    "parquet": "Parquet",
    "json": "JSON",
    "jsonl": "JSON Lines",
    "npy": "NumPy array",
    "stata": "Stata",
    "spss": "SPSS",
}

# Gets the line and the cells of a row with the wrong number of cells.
# Returns the cells to use, [] to skip the row, or None if it is an error.
Mend = Callable[[int, list[str]], list[str] | None]


@dataclass(frozen=True)
class Request:
    """A file to read, and how."""

    path: str | Path
    options: TableOptions
    head_only: bool = False  # only the names and the first rows are needed
    word_list: bool = False  # the file may be all words, and often has no header
    header_cell: str | None = None  # the first line with this cell is the header
    fallback_encoding: str | None = None  # used, in place of a guess, for text that is not Unicode
    fits: Callable[["Content"], bool] | None = None  # tells which sheets of a workbook hold such a table


@dataclass(frozen=True)
class Source:
    """Where a table came from, and how it was stored."""

    place: str  # how messages name the file
    format: str  # a key of FORMAT_NAMES
    sheet: str | None = None
    encoding: str | None = None
    guessed: bool = False  # whether the encoding is a guess
    separator: str | None = None  # only for the format "text"
    header_line: int | None = None
    sample_size: int | None = None  # N, if the format states it

    @property
    def unit(self) -> str:
        """What the numbers in messages count."""
        return "line" if self.format in ("text", "nsp", "jsonl") else "row"

    def problems(self) -> Problems:
        return Problems(self.place, self.unit)


@dataclass(frozen=True)
class Selection:
    """The columns to read, by their index from 0. The last three fields concern only lines of text."""

    texts: Collection[int]
    counts: Collection[int] = ()
    scores: Collection[int] = ()
    decimal: str = "."
    optional_from: int | None = None  # a row may lack this column and those after it
    mend: Mend | None = None

    @property
    def numeric(self) -> set[int]:
        return {*self.counts, *self.scores} - set(self.texts)


@dataclass(frozen=True)
class Body:
    """The rows below the header.

    A column is `Cells`, or an array if it was selected as counts or scores and holds only plain numbers.
    """

    lines: NDArray[np.intp]  # each row's line in the file, or its number from 1
    columns: dict[int, Any]
    comments: int = 0  # lines that were skipped


class Content(ABC):
    """An open table. All but `read` is the same however much of the file was loaded."""

    source: Source
    names: list[str]  # empty for a column without a name
    complete: bool = True  # whether `read` gives all the rows
    levels: Mapping[int, list[str]] = {}  # of the ordered categorical columns, lowest first
    warnings: Sequence[str] = ()

    @abstractmethod
    def first_rows(self) -> list[list[str]]:
        """The first rows as text, by which the columns are judged."""

    @abstractmethod
    def read(self, selection: Selection) -> Body:
        """The selected columns of all rows."""

    def first_row_text(self) -> str:
        return "".join("\t".join(row) for row in self.first_rows()[:1])

    def as_whole_lines(self) -> "Content":
        """The same file, with spaces no longer taken for separators."""
        return self


def missing_extra(path: str | Path, format_name: str, extra: str) -> InputError:
    return InputError(
        f'{path}: the format {format_name} needs the extra "{extra}": pip install ".[{extra}]". '
        "Or save the table as CSV."
    )
