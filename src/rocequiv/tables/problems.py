"""Wording what is wrong with a file: the first few faults, then a count."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rocequiv.errors import InputError
from rocequiv.wording import counted

SHOWN = 5


def show(value: str) -> str:
    """A cell or a name, quoted and cut short, for a message."""
    return repr(value if len(value) <= 60 else value[:57] + "...")


class Problems:
    """The faults found in one file, to be raised together."""

    def __init__(self, place: str | Path, unit: str = "line") -> None:
        self.place, self.unit = place, unit
        self.count = 0
        self._first: list[tuple[int, str]] = []

    def add(self, line: int, text: str, column: str = "") -> None:
        """Note one fault. `column` is the column as messages name it."""
        self.count += 1
        where = f"{self.place}, {self.unit} {line}" + (f", column {column}" if column else "")
        self._first = sorted([*self._first, (line, f"{where}: {text}")], key=lambda item: item[0])[:SHOWN]

    def add_rows(
        self,
        lines: Sequence[int] | NDArray[np.integer],
        bad: NDArray[np.bool_],
        describe: Callable[[int], str],
        column: str = "",
    ) -> None:
        """Note a fault in each row where `bad` holds; `describe` gets the row's position."""
        rows = np.flatnonzero(bad)
        for row in rows[:SHOWN]:
            self.add(int(lines[row]), describe(int(row)), column)
        self.count += len(rows[SHOWN:])

    def raise_if_any(self) -> None:
        if self.count:
            more = self.count - len(self._first)
            tail = [f"... and {counted(more, 'more problem')}."] if more else []
            raise InputError("\n".join([text for _, text in self._first] + tail))
