"""A study's sheet of data sets, in any format that a table may have."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv.settings import defaults
from rocequiv.tables import numbers
from rocequiv.tables.options import TableOptions
from rocequiv.tables.problems import show
from rocequiv.tables.table import Table

_TOTAL = re.compile(r"(grand )?totals?:?|sum(me|ma)?:?|gesamt:?|celkem:?", re.IGNORECASE)


def read_records(path: str | Path) -> tuple[list[str], list[dict[str, str]]]:
    """The column names, spelled as the settings are, and each row's cells by those names."""
    table = Table.open(path, TableOptions(), header_cell="name")
    columns = [column for column in table.columns if table.names[column].strip()]
    header = [_as_setting(table.names[column].strip()) for column in columns]
    if len(set(header)) < len(header):
        raise InputError(f"{table.source.place}: two columns have the same name.")
    if not columns:
        return [], []
    body = table.read(columns, optional_from=1)
    kinds = {key: _number_type(key) for key in header}
    records = []
    for row, line in enumerate(body.lines):
        place = f"{table.source.place}, {table.source.unit} {line}"
        record = {}
        for key, column in zip(header, columns, strict=True):
            text = unicodedata.normalize("NFC", body.columns[column][row].strip())
            kind = kinds[key]
            record[key] = _as_number(text, key, kind, place) if kind else text
        if any(record.values()):
            records.append(record)
    if len(records) > 1 and _holds_totals(records[-1]):
        records.pop()
    return header, records


def _as_setting(title: str) -> str:
    """A title such as INPUT.CANDIDATES as the key that it means. The user's own names keep their case."""
    section: Any = {"name": None, **defaults()}
    parts = []
    for part in title.split("."):
        known = list(section) if isinstance(section, Mapping) else []
        spellings = [key for key in known if key.casefold() == part.casefold()]
        if spellings and part not in known:
            part = spellings[0]
        section = section[part] if part in known else None
        parts.append(part)
    return ".".join(parts)


def _number_type(key: str) -> type | None:
    """int or float for a setting that is a number. Labels and values to match against cells stay as typed."""
    if key.startswith("input."):
        return int if key in ("input.N", "input.header") else None
    default: Any = defaults()
    for part in key.split("."):
        if not isinstance(default, Mapping) or part not in default:
            return None
        default = default[part]
    if default is None:  # such as annotation.sample
        return int
    return type(default) if type(default) in (int, float) else None


def _as_number(text: str, key: str, kind: type, place: str) -> str:
    """A number as spreadsheets write it, such as 0,02 or 1200.0, in the spelling of the settings."""
    readings = sorted({value for value in numbers.readings(text) if value is not None}, key=abs)
    if text.isdecimal() or not readings:
        return text
    if len(readings) == 1 or kind is float:
        return numbers.plain_text(readings[0])
    if key == "input.N" or not readings[0].is_integer():
        return numbers.plain_text(readings[1])
    raise InputError(
        f"{place}, column {show(key)}: {show(text)} may be {readings[0]:g} or {readings[1]:g}. "
        "Write the number with digits only."
    )


def _holds_totals(record: dict[str, str]) -> bool:
    """Whether the row is named like a row of totals, and has only numbers beside that name."""
    others = [text for text in record.values() if text and not _TOTAL.fullmatch(text)]
    is_named = any(map(_TOTAL.fullmatch, record.values()))
    return is_named and all(map(numbers.is_number, others))
