"""A table's header and first rows, and looking columns up in them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.text import counted, listing
from rocequiv.tables import names, numbers
from rocequiv.tables.formats.dialect import Dialect, find_dialect
from rocequiv.tables.formats.fields import Splitter
from rocequiv.tables.formats.grid import Grid
from rocequiv.tables.formats.source import Source, load
from rocequiv.tables.options import Reference, TableOptions
from rocequiv.tables.problems import show

_SAMPLE_CELLS = 100


class Body(NamedTuple):
    lines: Any
    columns: dict[int, Any]
    comments: int


@dataclass(frozen=True, eq=False)
class Table:
    """What the start of a file shows. Columns are referred to by their index from 0."""

    source: Source
    dialect: Dialect
    options: TableOptions

    @classmethod
    def of(cls, source: Source, options: TableOptions, *, word_list: bool = False) -> "Table":
        return cls(source, find_dialect(source, options, word_list=word_list), options)

    @classmethod
    def open(
        cls,
        path: str | Path,
        options: TableOptions,
        *,
        head_only: bool = False,
        fits: Callable[["Table"], bool] | None = None,
    ) -> "Table":
        def sheet_fits(source: Source) -> bool:
            try:
                return fits is None or fits(cls.of(source, options))
            except InputError:
                return False

        table = cls.of(load(path, options, head_only, sheet_fits), options)
        separator = table.dialect.separator if table.source.format == "text" else None
        source = replace(table.source, separator=separator, header_line=table.dialect.header_line)
        return replace(table, source=source)

    def read(
        self,
        texts: Any,
        counts: Any = (),
        scores: Any = (),
        *,
        decimal: str = ".",
        optional_from: int | None = None,
    ) -> Body:
        optional_from = len(self.names) if optional_from is None else optional_from
        grid = self.source.typed or Grid(self.source, self.dialect, optional_from)
        columns = grid.read(texts, counts, scores, decimal)
        return Body(grid.lines, columns, grid.comments)

    def levels(self, column: int) -> list[str] | None:
        return None

    @property
    def names(self) -> list[str]:
        return self.dialect.names

    @property
    def complete(self) -> bool:
        return self.source.complete

    @property
    def first_row_text(self) -> str:
        return next((line for line in self.source.head[self.dialect.first_line - 1 :] if line.strip()), "")

    @property
    def warnings(self) -> list[str]:
        source, found = self.source, []
        if source.guessed:
            cells = "\n".join(source.head).translate(dict.fromkeys(map(ord, ',;|"'), " ")).split()
            examples = listing(map(show, [*dict.fromkeys(cell for cell in cells if not cell.isascii())][:3]))
            guess = f"{source.encoding}, which gives {examples}" if examples else source.encoding
            advice = f"If that is wrong, set {self.options.key('encoding')}."
            found.append(f"The encoding is guessed to be {guess}. {advice}")
        if source.other_sheets:
            others = listing(map(show, source.other_sheets))
            advice = f"To choose another, set {self.options.key('sheet')}."
            found.append(f"The sheet {show(str(source.sheet))} is read, not {others}. {advice}")
        return found

    @property
    def columns(self) -> range:
        return range(len(self.dialect.names))

    @property
    def has_header(self) -> bool:
        return any(self.dialect.names)

    @cached_property
    def keys(self) -> list[str]:
        return [names.key(name) for name in self.dialect.names]

    @cached_property
    def rows(self) -> list[list[str]]:
        """The first rows that are sound enough to judge the columns by."""
        head, width, rows = self.source.head, len(self.columns), []
        splitter, at = Splitter(self.dialect.separator), self.dialect.first_line - 1
        while at < len(head):
            cells, more = splitter.record(head, at, width)
            filled = [cell for cell in cells if cell.strip()]
            comment = filled and filled[0].startswith("#") and (len(filled) == 1 or len(cells) != width)
            if filled and not comment and cells != self.dialect.names:
                rows.append(cells + [""] * (width - len(cells)))
            at += 1 + more
        return rows

    def sample(self, column: int) -> list[str]:
        """The column's first cells that hold anything."""
        cells = (row[column].strip() for row in self.rows if not self.options.is_missing(row[column]))
        return list(islice(cells, _SAMPLE_CELLS))

    def is_numeric(self, column: int) -> bool | None:
        """Whether the column's first cells are mostly numbers; None if they are all empty."""
        return numbers.mostly_numbers(self.sample(column))

    def holds_counts(self, column: int) -> bool:
        cells = self.sample(column)
        return 2 * sum(any(map(numbers.is_whole, numbers.readings(cell))) for cell in cells) >= len(cells)

    def label_values(self, column: int) -> set[str]:
        return set(map(names.label_value, self.sample(column)))

    def name(self, column: int) -> str:
        return self.dialect.names[column] or f"column {column + 1}"

    def title(self, column: int) -> str:
        """How messages name the column, after the word "column"."""
        return show(self.dialect.names[column]) if self.dialect.names[column] else str(column + 1)

    def titles(self, columns: Iterable[int]) -> str:
        return listing(map(self.title, columns), 20)

    def error(self, text: str, *remedies: dict[str, Any]) -> InputError:
        """An error about the columns, placed at the header. Each remedy holds settings that may mend it."""
        line = None if self.source.typed else self.dialect.header_line
        error = InputError(f"{self.source.place}{f', {self.source.unit} {line}' if line else ''}: {text}")
        return error.mended_by(*({self.options.key(key): each[key] for key in each} for each in remedies))

    def matching(self, name: str) -> list[int]:
        """The columns with this name: exactly, or else in any letter case."""
        found = [column for column in self.columns if names.fold(self.name(column)) == names.fold(name)]
        return [column for column in found if self.name(column) == name] or found

    def locate(self, reference: Reference, setting: str) -> int:
        """The column that a setting names or numbers."""
        key = setting if setting in ("dependence", "breakdown") else self.options.key(setting)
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
                + did_you_mean(str(reference), filter(None, self.dialect.names))
            )
        return found[0]

    def by_alias(self, aliases: Iterable[str], free: Iterable[int]) -> list[int]:
        """The free columns that bear the first of the aliases to occur; several if that is ambiguous."""
        free = list(free)
        for alias in aliases:
            if found := [column for column in free if self.keys[column] == alias]:
                spelled = "N" if alias == "n" else alias
                return [column for column in found if self.dialect.names[column] == spelled] or found
        return []

    def single(self, found: list[int], role: str) -> int:
        """The one column found for a role."""
        if len(found) > 1:
            places = listing(f"{column + 1} ({show(self.name(column))})" for column in found)
            choice = f"Choose with {self.options.key('columns.' + role)}."
            raise self.error(f"the columns {places} could each be {role}. {choice}")
        return found[0]
