"""A sheet of data sets: a column `name`, and one column for each setting."""

from collections.abc import Mapping
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv.plan.records import read_records
from rocequiv.plan.study_names import PATH_KEYS, check_names
from rocequiv.settings import defaults
from rocequiv.settings.layers import at_key, typed_value


def read_sheet(path: str) -> dict[str, dict[str, Any]]:
    """Each data set's settings, by dotted key."""
    header, rows = read_records(path)
    if "name" not in header:
        raise InputError(f"{path}: a sheet of data sets needs a column 'name', and one for each setting.")
    keys = [key for key in header if key != "name"]
    check_names([row["name"] for row in rows], path)
    try:
        for key in keys:
            if not any(row[key] for row in rows):
                _require_known(key)
        return {row["name"]: {key: _value(key, row[key]) for key in keys if row[key]} for row in rows}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _require_known(key: str) -> None:
    """A column without cells sets nothing, but its header may still be a mistake."""
    section, _, inner = key.partition(".")
    usual = defaults()
    if section in usual and not inner:
        return
    if isinstance(usual.get(section), Mapping):
        is_free_map = not usual[section]  # such as `names`, which takes any key
        if is_free_map or inner.partition(".")[0] in usual[section]:
            return
    at_key(key, None, "its header")


def _value(key: str, text: str) -> Any:
    """A cell is read as the value of --set is."""
    if key in PATH_KEYS and not text.startswith("["):
        return text
    return typed_value(text, f"column {key}", key)
