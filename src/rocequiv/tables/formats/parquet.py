"""Parquet: one file, or a folder of parts as Spark, Dask and Arrow write it."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pandas as pd

from rocequiv._base.errors import InputError
from rocequiv._base.text import listing
from rocequiv.tables.formats.signatures import PARQUET
from rocequiv.tables.formats.source import Content, Request, Source, missing_extra
from rocequiv.tables.formats.typed import TypedContent, parsing
from rocequiv.tables.problems import show

_UNNAMED_INDEX = re.compile(r"__index_level_\d+__|__null_dask_index__")
_NO_PARTITION_VALUE = "__HIVE_DEFAULT_PARTITION__"


def parts_of(folder: str | Path) -> list[Path]:
    """The files of a Parquet table that is stored as a folder, in order. Empty for any other path."""
    parts = []
    for path in sorted(Path(folder).rglob("*")):
        # Names such as _SUCCESS and .part-0.crc are the writer's own records.
        is_record = any(name.startswith(("_", ".")) for name in path.relative_to(folder).parts)
        if path.is_file() and not is_record:
            with path.open("rb") as file:
                if not (file.read(4) == PARQUET or path.suffix == ".parquet"):
                    return []
            parts.append(path)
    return parts


class _Part:
    """One file. Folders on its path such as site=A give it further columns."""

    def __init__(self, path: Path, folders: tuple[str, ...]) -> None:
        from pyarrow.parquet import read_metadata

        self.path = path
        self._metadata = read_metadata(path)
        self.rows = self._metadata.num_rows
        schema = self._metadata.schema.to_arrow_schema()
        index = [
            name for name in (schema.pandas_metadata or {}).get("index_columns", []) if name in schema.names
        ]
        self._fields: dict[str, str] = {}  # for each column, the stored field that holds it
        self.ordered = set()
        for field in sorted(schema, key=lambda field: field.name not in index):  # the index first, as in CSV
            for leaf in _leaves(field):
                if leaf.name in self._fields:
                    raise InputError(f"{path}: two columns are named {show(leaf.name)}. Rename one.")
                self._fields[leaf.name] = field.name
                if getattr(leaf.type, "ordered", False):
                    self.ordered.add(leaf.name)
        pairs = [folder.split("=", 1) for folder in folders if "=" in folder]
        self._constants = {unquote(name): unquote(value) for name, value in pairs}
        self.names = list(dict.fromkeys([*self._fields, *self._constants]))

    def column(self, name: str, rows: int | None) -> pd.Series:
        """The whole column, or only its first rows."""
        import pyarrow
        from pyarrow.parquet import ParquetFile

        if name not in self._fields:
            value = self._constants[name]
            size = min(rows or self.rows, self.rows)
            return pd.Series([None if value == _NO_PARTITION_VALUE else value] * size, dtype=object)
        with ParquetFile(self.path, metadata=self._metadata) as file:
            field = [self._fields[name]]
            if rows and self.rows > rows:
                table = pyarrow.Table.from_batches([next(file.iter_batches(rows, columns=field))])
            else:
                table = file.read(field)
        while name not in table.column_names:
            table = table.flatten()
        values = table[name]
        if values.type == pyarrow.float32():  # the same as in typed.py, but Arrow does it faster
            values = values.cast(pyarrow.string()).cast(pyarrow.float64())
        return values.to_pandas(integer_object_nulls=True)


def _leaves(field: Any) -> list[Any]:
    """The field itself, or a struct's fields under names such as meta.score."""
    from pyarrow import types

    if not types.is_struct(field.type):
        return [field]
    return [leaf for child in field.flatten() for leaf in _leaves(child)]


def _open_parts(path: Path, source: Source) -> list[_Part]:
    try:
        import pyarrow.parquet  # noqa: F401
    except ImportError:
        raise missing_extra(path, "Parquet", "parquet") from None
    with parsing(source):
        if not path.is_dir():
            return [_Part(path, ())]
        parts = [_Part(file, file.relative_to(path).parts[:-1]) for file in parts_of(path)]
    for part in parts:
        if differing := sorted(set(part.names) ^ set(parts[0].names)):
            raise InputError(
                f"{path}: {parts[0].path.name} and {part.path.name} are not parts of one table, since only "
                f"one has the column {listing(map(show, differing), 3)}. Give the files one by one."
            )
    return parts


def parquet_shape(path: Path) -> tuple[int, int]:
    """The numbers of rows and columns, from the footers alone."""
    parts = _open_parts(path, Source(str(path), "parquet"))
    return sum(part.rows for part in parts), len(parts[0].names)


def read_parquet(request: Request) -> Content:
    source = Source(str(request.path), "parquet")
    parts = _open_parts(Path(request.path), source)
    names = parts[0].names
    filled = [part for part in parts if part.rows] or parts[:1]

    def fetch(column: int, rows: int | None) -> pd.Series:
        pieces = []
        fetched = 0
        with parsing(source):
            for part in filled:
                pieces.append(part.column(names[column], rows))
                fetched += len(pieces[-1])
                if rows and fetched >= rows:
                    break
            return pd.concat(pieces, ignore_index=True)

    with parsing(source):
        levels = {
            names.index(name): filled[0].column(name, 1).cat.categories.tolist() for name in filled[0].ordered
        }
    titles = ["" if _UNNAMED_INDEX.fullmatch(name) else name for name in names]
    return TypedContent(source, titles, sum(part.rows for part in parts), fetch, levels=levels)
