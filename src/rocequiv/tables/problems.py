"""Wording what is wrong with a file: each cause once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rocequiv._base.errors import InputError
from rocequiv._base.text import counted

SHOWN = 5


def show(value: str) -> str:
    """A cell or a name, quoted and cut short, for a message."""
    return repr(value if len(value) <= 60 else value[:57] + "...")


class Problems:
    """The faults in one file, to be raised together: for each cause its first, and how many share it."""

    def __init__(self, place: str, unit: str = "line") -> None:
        self.place, self.unit = place, unit
        self.count = 0
        self._causes: dict[object, tuple[str, list[int], int]] = {}

    def add(self, line: int, text: str, cause: str) -> None:
        """Note one fault."""
        self.add_rows([line], np.ones(1, bool), text, cause=cause)

    def add_rows(
        self, lines: Any, bad: Any, why: str | Callable[[int], str], column: str = "", cause: str = ""
    ) -> None:
        """Note one kind of fault in each row where `bad` holds. A callable `why` gets a position."""
        if len(rows := np.flatnonzero(bad)):
            where = f"{self.place}, {self.unit} {lines[rows[0]]}" + (f", column {column}" if column else "")
            key, first = cause or len(self._causes), why if isinstance(why, str) else why(int(rows[0]))
            text, some, count = self._causes.get(key) or (f"{where}: {first}", [], 0)
            some = [*some, *(lines[row] for row in rows[:SHOWN])][:SHOWN]
            self._causes[key] = text, some, count + len(rows)
            self.count += len(rows)

    def raise_if_any(self, *remedies: dict[str, object]) -> None:
        told = []
        for text, (_, *others), count in sorted(self._causes.values(), key=lambda cause: cause[1][0]):
            some = ", ".join(map(str, others)) + (", ..." if count > SHOWN else ".")
            told.append(text + f" Likewise {counted(count - 1, f'more {self.unit}')}: {some}" * bool(others))
        if told:
            rest = [f"... and {counted(len(told) - SHOWN, 'other problem')}."] * (len(told) > SHOWN)
            raise InputError("\n".join(told[:SHOWN] + rest)).mended_by(*remedies)
