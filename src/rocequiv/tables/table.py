"""Step one of reading: a file of any format as named columns of cells, with their line numbers."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.text import counted, listing
from rocequiv.tables import names, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.formats.opening import open_content
from rocequiv.tables.formats.source import Body, Content, Mend, Request, Selection, Source
from rocequiv.tables.options import Reference, TableOptions
from rocequiv.tables.problems import show
from rocequiv.tables.tsv import restored

_SAMPLE_CELLS = 100
_TOP_LEVEL_SETTINGS = ("dependence", "breakdown", "study.split")  # that name columns from outside `input`


@dataclass(frozen=True, eq=False)
class Table:
    """An open table: its names, its first rows, and `read` for the rest. Columns are numbered from 0."""

    content: Content
    options: TableOptions
    # Finding the roles asks these of each column many times.
    _samples: dict[int, list[str]] = field(default_factory=dict, init=False, repr=False)
    _numeric: dict[int, bool | None] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def open(
        cls,
        path: str | Path,
        options: TableOptions,
        *,
        head_only: bool = False,
        fits: Callable[["Table"], bool] | None = None,
        **details: Any,
    ) -> "Table":
        """Open a file of any format.

        With `head_only`, only the names and the first rows need to be loaded. `fits` tells which sheets
        of a workbook hold such a table. `details` are further fields of `Request`.
        """

        def sheet_fits(content: Content) -> bool:
            return fits is None or fits(cls(content, options))

        return cls(open_content(Request(path, options, head_only, fits=sheet_fits, **details)), options)

    def read(
        self,
        texts: Collection[int],
        counts: Collection[int] = (),
        scores: Collection[int] = (),
        *,
        decimal: str = ".",
        optional_from: int | None = None,
        mend: Mend | None = None,
    ) -> Body:
        """These columns of all rows. `Selection` explains the arguments."""
        body = self.content.read(Selection(texts, counts, scores, decimal, optional_from, mend))
        for column, cells in body.columns.items():
            if isinstance(cells, Cells) and any(value.startswith("'") for value in cells.values):
                body.columns[column] = cells.replaced(restored)
        return body

    def as_whole_lines(self) -> "Table":
        """The same file, with spaces no longer taken for separators."""
        return replace(self, content=self.content.as_whole_lines())

    @cached_property
    def names(self) -> list[str]:
        """The columns' names; empty for a column that has none."""
        return list(map(restored, self.content.names))

    @cached_property
    def rows(self) -> list[list[str]]:
        """The first rows, by which the columns are judged. They do not depend on `head_only`."""
        return [list(map(restored, row)) for row in self.content.first_rows()]

    @property
    def source(self) -> Source:
        return self.content.source

    @property
    def complete(self) -> bool:
        """Whether `read` gives all the rows. It may not if the table was opened with `head_only`."""
        return self.content.complete

    @property
    def warnings(self) -> list[str]:
        return list(self.content.warnings)

    @property
    def first_row_text(self) -> str:
        return self.content.first_row_text()

    @property
    def columns(self) -> range:
        return range(len(self.names))

    @property
    def has_header(self) -> bool:
        return any(self.names)

    @cached_property
    def keys(self) -> list[str]:
        return [names.key(name) for name in self.names]

    def levels(self, column: int) -> list[str] | None:
        """The levels of an ordered categorical column, lowest first. None for any other column."""
        return self.content.levels.get(column)

    def sample(self, column: int) -> list[str]:
        """The column's first cells that hold anything."""
        if column not in self._samples:
            cells = (row[column].strip() for row in self.rows if not self.options.is_missing(row[column]))
            self._samples[column] = list(islice(cells, _SAMPLE_CELLS))
        return list(self._samples[column])

    def is_numeric(self, column: int) -> bool | None:
        """Whether the column's first cells are mostly numbers; None if they are all empty."""
        if column not in self._numeric:
            self._numeric[column] = numbers.mostly_numbers(self.sample(column))
        return self._numeric[column]

    def holds_counts(self, column: int) -> bool:
        cells = self.sample(column)
        return 2 * sum(any(map(numbers.is_whole, numbers.readings(cell))) for cell in cells) >= len(cells)

    def label_values(self, column: int) -> set[str]:
        return set(map(names.label_value, self.sample(column)))

    def name(self, column: int) -> str:
        return self.names[column] or f"column {column + 1}"

    def title(self, column: int) -> str:
        """How messages name the column, after the word "column"."""
        return show(self.names[column]) if self.names[column] else str(column + 1)

    def titles(self, columns: Iterable[int]) -> str:
        return listing(map(self.title, columns), 20)

    def error(self, text: str, *remedies: dict[str, Any]) -> InputError:
        """An error about the columns, placed at the header. Each remedy holds settings that may mend it."""
        place = self.source.place
        if self.source.header_line:
            place += f", {self.source.unit} {self.source.header_line}"
        settings = [{self.options.key(key): value for key, value in remedy.items()} for remedy in remedies]
        return InputError(f"{place}: {text}").mended_by(*settings)

    def matching(self, name: str) -> list[int]:
        """The columns with this name: exactly, or else in any letter case."""
        found = [column for column in self.columns if names.fold(self.name(column)) == names.fold(name)]
        return [column for column in found if self.name(column) == name] or found

    def locate(self, reference: Reference, setting: str) -> int:
        """The column that a setting names or numbers."""
        key = setting if setting in _TOP_LEVEL_SETTINGS else self.options.key(setting)
        if isinstance(reference, int) and reference <= len(self.columns):
            return reference - 1
        found = self.matching(str(reference))
        if isinstance(reference, int) and not found:
            raise self.error(f"{key} is {reference}, but there are {counted(len(self.columns), 'column')}.")
        if len(found) > 1:
            raise self.error(f"several columns are named {show(str(reference))}. Give {key} as a number.")
        if not found and not self.has_header:
            raise self.error(
                f"found no header with the column {show(str(reference))} ({key}). "
                f"Give the column's number, or set {self.options.key('header')} to the header's line."
            )
        if not found:
            raise self.error(
                f"no column {show(str(reference))} ({key}). The columns are {self.titles(self.columns)}."
                + did_you_mean(str(reference), filter(None, self.names))
            )
        return found[0]

    def by_alias(self, aliases: Iterable[str], free: Iterable[int]) -> list[int]:
        """The free columns that bear the first of the aliases to occur; several if that is ambiguous."""
        free = list(free)
        for alias in aliases:
            if found := [column for column in free if self.keys[column] == alias]:
                spelled = "N" if alias == "n" else alias
                return [column for column in found if self.names[column] == spelled] or found
        return []

    def single(self, found: list[int], role: str) -> int:
        """The one column found for a role."""
        if len(found) > 1:
            places = listing(f"{column + 1} ({show(self.name(column))})" for column in found)
            choice = f"Choose with {self.options.key('columns.' + role)}."
            raise self.error(f"the columns {places} could each be {role}. {choice}")
        return found[0]
