"""Telling a file's format by its content, and handing the file to that format's reader."""

from collections.abc import Callable
from pathlib import Path

from rocequiv.tables.formats.parquet import MAGIC, parquet_shape, parts_of, read_parquet
from rocequiv.tables.formats.source import Content, Request
from rocequiv.tables.formats.streams import is_pipe, open_binary
from rocequiv.tables.formats.text import read_text
from rocequiv.tables.formats.workbook import read_xlsx

_READERS: dict[str, Callable[[Request], Content]] = {
    "text": read_text,
    "xlsx": read_xlsx,
    "parquet": read_parquet,
}


def open_content(request: Request) -> Content:
    return _READERS[format_of(request.path)](request)


def format_of(path: str | Path) -> str:
    if is_pipe(path):  # looking would use up its start
        return "text"
    if parts_of(path):
        return "parquet"
    with open_binary(path) as stream:
        start = stream.read(8)
    if start.startswith(b"PK\x03\x04"):
        return "xlsx"
    return "parquet" if start.startswith(MAGIC) else "text"


def stored_shape(path: str | Path) -> tuple[int, int] | None:
    """The numbers of rows and columns, for a format that states them. None for any other file."""
    return parquet_shape(Path(path)) if format_of(path) == "parquet" else None
