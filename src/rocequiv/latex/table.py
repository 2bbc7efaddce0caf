"""A table's cells, and the two LaTeX environments that can hold them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Row = Sequence[str]

_SMALL = r"\footnotesize\setlength{\tabcolsep}{4pt}"
# A float cannot break across pages, so a long table becomes several. Both numbers allow for a small page.
_LINES_IN_A_FLOAT = 44
_LETTERS_IN_A_LINE = 30


@dataclass(frozen=True)
class Table:
    """All fields are LaTeX. `columns` is the column specification, and `head` holds the heading's rows."""

    label: str
    caption: str
    columns: str
    head: Sequence[Row]
    rows: Sequence[Row]

    def as_latex(self, settings: Mapping[str, Any]) -> str:
        """In the style that the settings give as figures.table_style."""
        is_tabular = settings.get("figures", {}).get("table_style") == "tabular"
        lines = self._as_floats() if is_tabular else self._as_longtable()
        return "".join(f"{line}\n" for line in lines)

    @property
    def _caption(self) -> str:
        return rf"\caption{{{self.caption}}}\label{{tab:rocequiv-{self.label}}}"

    @property
    def _heading(self) -> list[str]:
        return [r"\toprule", *map(_line, self.head), r"\midrule"]

    def _as_longtable(self) -> list[str]:
        return [
            r"% Needs \usepackage[T1]{fontenc} and \usepackage{array,booktabs,longtable}.",
            rf"\begingroup{_SMALL}\setlength{{\LTcapwidth}}{{\linewidth}}",
            rf"\begin{{longtable}}{{@{{}}{self.columns}@{{}}}}",
            rf"{self._caption} \\",
            *self._heading,
            r"\endfirsthead",
            *self._heading,
            r"\endhead",
            r"\bottomrule",
            r"\endfoot",
            *map(_line, self.rows),
            r"\end{longtable}",
            r"\endgroup",
        ]

    def _as_floats(self) -> list[str]:
        lines = [r"% Needs \usepackage[T1]{fontenc} and \usepackage{array,booktabs}."]
        continued = rf"\tablename~\ref{{tab:rocequiv-{self.label}}} (continued)\par"
        for number, rows in enumerate(self._parts()):
            lines += [
                r"\begin{table*}[tp]\centering",
                continued if number else self._caption,
                rf"\smallskip{_SMALL}",
                rf"\begin{{tabular}}{{@{{}}{self.columns}@{{}}}}",
                *self._heading,
                *map(_line, rows),
                r"\bottomrule",
                r"\end{tabular}",
                r"\end{table*}",
            ]
        return lines

    def _parts(self) -> Iterator[list[Row]]:
        part: list[Row] = []
        height = 0
        for row in self.rows:
            follows_subheading = bool(part) and len(part[-1]) < len(row)
            if part and height + _lines_of(row) > _LINES_IN_A_FLOAT and not follows_subheading:
                yield part
                part = []
                height = 0
            part.append(row)
            height += _lines_of(row)
        yield part


def _line(row: Row) -> str:
    return " & ".join(row) + r" \\"


def _lines_of(row: Row) -> int:
    """An estimate from the longest cell, without its commands."""
    letters = max(len(re.sub(r"\\[a-zA-Z]+|[{}$]", "", cell)) for cell in row)
    return max(1, math.ceil(letters / _LETTERS_IN_A_LINE))
