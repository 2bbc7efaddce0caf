"""JSON and JSON Lines. Nested fields become columns with names such as meta.score."""

import json
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from rocequiv._base.errors import InputError
from rocequiv._base.maps import flattened
from rocequiv._base.text import listing
from rocequiv.tables import limits
from rocequiv.tables.formats.arrays import array_names
from rocequiv.tables.formats.source import Content, Request, Source
from rocequiv.tables.formats.streams import read_bytes
from rocequiv.tables.formats.typed import TypedContent
from rocequiv.tables.problems import show

_BLANK = re.compile(r"[\s\ufeff\x1a]*")  # also the byte-order marks of files that were joined
_Columns = dict[str, list[Any]]


def read_json(request: Request) -> Content:
    """The whole file is always read, because any record may bring a new field."""
    place = str(request.path)
    text, encoding = _decoded(request)
    try:
        lines, values = _parse(text, place)
        if len(values) > 1:
            source = Source(place, "jsonl", encoding=encoding)
            return _content(source, _from_list(values, request), lines)
        return _content(Source(place, "json", encoding=encoding), _from_document(values[0], request), None)
    except RecursionError:
        raise InputError(f"{place}: the JSON is nested too deeply to be a table.") from None


def _content(source: Source, columns: _Columns, lines: Sequence[int] | None) -> Content:
    values = list(columns.values())
    if not values:
        raise InputError(f"{source.place}: the JSON holds no table.")

    def fetch(column: int, rows: int | None) -> pd.Series:
        return pd.Series(values[column][:rows], dtype=object)

    return TypedContent(source, list(columns), len(values[0]), fetch, lines=lines)


def _decoded(request: Request) -> tuple[str, str]:
    data = read_bytes(request.path, limits.MAX_JSON_BYTES)
    if data.count(b"\n{") > limits.MAX_ROWS:  # records of JSON Lines, counted before the long parsing
        limits.check_size(request.path, data.count(b"\n{"))
    encoding: str = json.detect_encoding(data)
    if encoding == "utf-8" and request.options.encoding:  # a byte-order mark overrides the setting
        encoding = request.options.encoding
    try:
        return data.decode(encoding), encoding.removesuffix("-sig")
    except UnicodeError:
        setting = request.options.key("encoding")
        raise InputError(
            f"{request.path}: the text is not valid {encoding}. The file is damaged, or is in another "
            f"encoding: set {setting}."
        ) from None


def _parse(text: str, place: str) -> tuple[list[int], list[Any]]:
    """The JSON values that follow one another in the text, and the line at which each starts."""
    decoder = json.JSONDecoder()
    lines = []
    values = []
    line = 1
    previous = 0
    position = _after_blanks(text, 0)
    while position < len(text):
        line += text.count("\n", previous, position)
        previous = position
        try:
            value, end = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, character {error.colno}"
            raise InputError(f"{place}, {where}: this is not valid JSON ({error.msg}).") from None
        except ValueError:
            raise InputError(f"{place}, line {line}: a number has too many digits.") from None
        lines.append(line)
        values.append(value)
        position = _after_blanks(text, end)
    return lines, values


def _after_blanks(text: str, position: int) -> int:
    blanks = _BLANK.match(text, position)
    return blanks.end() if blanks else position


def _from_document(document: Any, request: Request) -> _Columns:
    """The table in one JSON value, in any of the shapes that pandas, R and people write."""
    if not isinstance(document, dict):
        return _from_list(document if isinstance(document, list) else [], request)
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return _from_split(document, request)
    if document.keys() == {"schema", "data"} and isinstance(document["data"], list):  # pandas' orient="table"
        return _from_list(document["data"], request)

    if _has_an_entry_per_id(document):
        return _from_map(document, request)
    lists = {name: value for name, value in flattened(document) if isinstance(value, list) and value}
    tables = [name for name, value in lists.items() if isinstance(value[0], dict)]
    if len(tables) > 1:
        raise InputError(
            f"{request.path}: the fields {listing(map(show, tables))} each hold a table. "
            "Save each in a file of its own."
        )
    if tables:
        return _from_list(lists[tables[0]], request)
    return _from_columns(lists, request) if lists else _from_map(document, request)


def _has_an_entry_per_id(document: dict[str, Any]) -> bool:
    """Whether the values are records with the same fields, or many short lists."""
    values = list(document.values())
    if len(values) < 2:
        return False
    if all(isinstance(value, dict) for value in values):
        return all(value.keys() == values[0].keys() for value in values)
    if not all(isinstance(value, list) and len(value) < len(values) for value in values):
        return False
    return not any(isinstance(item, dict) for item in values[0])


def _from_list(items: list[Any], request: Request) -> _Columns:
    """Rows that are all records, all lists of cells, or all single values."""
    limits.check_size(request.path, len(items))
    first_kind = _kind(items[0]) if items else ""
    for number, item in enumerate(items, 1):
        if _kind(item) != first_kind:
            raise InputError(
                f"{request.path}: item {number:,} is {_kind(item)}, but the first is {first_kind}."
            )
    if not items or isinstance(items[0], dict):
        return _from_records(items, request)
    rows = items if isinstance(items[0], list) else [[item] for item in items]
    limits.check_size(request.path, len(rows), len(rows[0]))
    if len(rows[0]) > 1 and all(isinstance(cell, str) for cell in rows[0]) and not request.word_list:
        return _from_split({"columns": rows[0], "data": rows[1:]}, request)
    names = array_names(pd.DataFrame(rows, dtype=object), request.options)
    return _from_split({"columns": names, "data": rows}, request)


def _kind(item: Any) -> str:
    if isinstance(item, list):
        return f"a list of {len(item):,}"
    return "an object" if isinstance(item, dict) else "a single value"


def _from_records(records: list[dict[str, Any]], request: Request) -> _Columns:
    columns: _Columns = {}
    for row, record in enumerate(records):
        for name, value in flattened(record):
            if name not in columns:
                limits.check_size(request.path, len(records), len(columns) + 1)
                limits.check_bytes(request.path, len(records) * len(columns), limits.MAX_JSON_BYTES)
                columns[name] = [None] * len(records)
            columns[name][row] = value
    return columns


def _from_columns(lists: _Columns, request: Request) -> _Columns:
    """A list for each column. Short lists, such as the names of the classes, describe the table."""
    longest = max(lists, key=lambda name: len(lists[name]))
    size = len(lists[longest])
    for name, values in lists.items():
        if size > len(values) > size / 2:
            raise InputError(
                f"{request.path}: the list {show(name)} has {len(values):,} values, but {show(longest)} has "
                f"{size:,}. Each list needs one value for each case."
            )
    return {name: values for name, values in lists.items() if len(values) == size}


def _from_split(document: dict[str, Any], request: Request) -> _Columns:
    """The names once, and a list of cells for each row: pandas' orient="split"."""
    names = list(map(str, document["columns"]))
    rows = document["data"]
    if len(set(names)) < len(names):
        raise InputError(f"{request.path}: two columns have the same name.")
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or len(row) != len(names):
            raise InputError(f"{request.path}, row {number}: expected a list of {len(names):,} values.")
    index = document.get("index")
    columns = {"": index} if isinstance(index, list) and len(index) == len(rows) else {}
    return columns | {name: [row[column] for row in rows] for column, name in enumerate(names)}


def _from_map(document: dict[str, Any], request: Request) -> _Columns:
    """A value or a record for each id; or, as pandas writes by default, a map of rows for each column."""
    values = list(document.values())
    are_maps = bool(values) and all(isinstance(value, dict) for value in values)
    if are_maps and len(values[0]) > len(values):  # a table has more rows than columns
        rows = list(dict.fromkeys(row for column in values for row in column))
        limits.check_size(request.path, len(rows), len(values))
        return {"": rows} | {name: [column.get(row) for row in rows] for name, column in document.items()}
    return {"id": list(document)} | _from_list(values, request)
