"""Handing a file to the reader of its format. The content decides, not the file's name."""

from collections.abc import Callable
from pathlib import Path

from rocequiv._base.errors import InputError
from rocequiv.tables import limits
from rocequiv.tables.formats import signatures
from rocequiv.tables.formats.arrays import npy_shape, read_npy
from rocequiv.tables.formats.json_values import read_json
from rocequiv.tables.formats.parquet import parquet_shape, parts_of, read_parquet
from rocequiv.tables.formats.source import Content, Request
from rocequiv.tables.formats.stata_spss import read_spss, read_stata
from rocequiv.tables.formats.streams import is_pipe, open_binary
from rocequiv.tables.formats.text import read_text
from rocequiv.tables.formats.workbook import read_ods, read_xls, read_xlsx

_READERS: dict[str, Callable[[Request], Content]] = {
    "text": read_text,
    "xlsx": read_xlsx,
    "xls": read_xls,
    "ods": read_ods,
    "parquet": read_parquet,
    "json": read_json,
    "npy": read_npy,
    "stata": read_stata,
    "spss": read_spss,
}


def open_content(request: Request) -> Content:
    return _READERS[format_of(request.path)](request)


def format_of(path: str | Path) -> str:
    """The name of the file's reader. Raises InputError for a known format that has none."""
    if is_pipe(path):  # looking would use up its start
        return "text"
    if parts_of(path):
        return "parquet"
    with open_binary(path) as stream:
        start = stream.read(signatures.START_BYTES)
        if start.startswith(signatures.ZIP):
            return signatures.format_of_zip(path, start + stream.read(limits.MAX_WORKBOOK_BYTES))
    return signatures.format_by_start(path, start)


def stored_shape(path: str | Path) -> tuple[int, int] | None:
    """The numbers of rows and columns, for a format that states them. None for any other file."""
    try:
        found = format_of(path)
    except InputError:  # it may be no table at all, such as contexts.npz
        return None
    if found == "parquet":
        return parquet_shape(Path(path))
    return npy_shape(path) if found == "npy" else None
