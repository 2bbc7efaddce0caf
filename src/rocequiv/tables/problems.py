"""The messages about what is wrong with a file, one for each cause."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rocequiv._base.errors import InputError
from rocequiv._base.text import counted

SHOWN = 5


def show(value: str) -> str:
    """A cell or a name, quoted and cut short, for a message."""
    return repr(value if len(value) <= 60 else value[:57] + "...")


@dataclass
class _Cause:
    message: str  # about the first row that has it
    first_lines: list[int] = field(default_factory=list)
    count: int = 0


class Problems:
    """The faults in one file, to be raised together: for each cause its first row, and how many share it."""

    def __init__(self, place: str, unit: str = "line") -> None:
        self.place = place
        self.unit = unit
        self.count = 0
        self._causes: dict[object, _Cause] = {}

    def add(self, line: int, text: str, cause: str) -> None:
        """Note one fault."""
        self.add_rows([line], np.ones(1, bool), text, cause=cause)

    def add_rows(
        self, lines: Any, bad: Any, why: str | Callable[[int], str], column: str = "", cause: str = ""
    ) -> None:
        """Note one kind of fault in each row where `bad` holds. A callable `why` gets a row's position."""
        rows = np.flatnonzero(bad)
        if not len(rows):
            return
        key = cause or len(self._causes)
        if key not in self._causes:
            where = f"{self.place}, {self.unit} {lines[rows[0]]}"
            if column:
                where += f", column {column}"
            text = why if isinstance(why, str) else why(int(rows[0]))
            self._causes[key] = _Cause(f"{where}: {text}")
        known = self._causes[key]
        known.first_lines += [lines[row] for row in rows[: SHOWN - len(known.first_lines)]]
        known.count += len(rows)
        self.count += len(rows)

    def raise_if_any(self, *remedies: dict[str, object]) -> None:
        causes = sorted(self._causes.values(), key=lambda cause: cause.first_lines[0])
        messages = [self._message(cause) for cause in causes[:SHOWN]]
        if len(causes) > SHOWN:
            messages.append(f"... and {counted(len(causes) - SHOWN, 'other problem')}.")
        if messages:
            raise InputError("\n".join(messages)).mended_by(*remedies)

    def _message(self, cause: _Cause) -> str:
        if cause.count == 1:
            return cause.message
        more = counted(cause.count - 1, f"more {self.unit}")
        lines = ", ".join(map(str, cause.first_lines[1:]))
        end = ", ..." if cause.count > SHOWN else "."
        return f"{cause.message} Likewise {more}: {lines}{end}"
