"""A study's sheet of data sets, in any format that a table may have."""

import re
import unicodedata
from pathlib import Path

from rocequiv._base.errors import InputError
from rocequiv.tables.formats.dialect import find_dialect
from rocequiv.tables.formats.grid import Grid
from rocequiv.tables.formats.source import load
from rocequiv.tables.options import TableOptions

_HEADER = re.compile(r"(?!#)(.*[\t,;| \"])?name([\t,;| \"]|$)", re.IGNORECASE)


def read_records(path: str | Path) -> tuple[list[str], list[dict[str, str]]]:
    """The column names, and each row's cells by them."""
    source = load(path, TableOptions(), False, lambda sheet: True)
    lines = (number for number, line in enumerate(source.head, 1) if _HEADER.match(line))
    dialect = find_dialect(source, TableOptions(header=next(lines, None)))
    names = {at: name.strip() for at, name in enumerate(dialect.names) if name.strip()}
    header = ["name" if name.casefold() == "name" else name for name in names.values()]
    if len(set(header)) < len(header):
        raise InputError(f"{source.place}: two columns have the same name.")
    grid = source.typed or Grid(source, dialect, 1)
    columns = grid.read(list(names)) if names else {}
    cells = (
        [unicodedata.normalize("NFC", columns[at][row].strip()) for at in names]
        for row in range(len(grid.lines) if names else 0)
    )
    return header, [dict(zip(header, row, strict=True)) for row in cells if any(row)]
