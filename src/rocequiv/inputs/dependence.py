"""Which columns of a run's candidates mark dependent rows, and what is then said of them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.errors import InputError
from rocequiv.roc.inputs import as_unit_names
from rocequiv.roc.units import INDEPENDENT, Units, units_of
from rocequiv.tables.names import COPY

_LARGEST = 3
_ENDS = {"first word": 0, "last word": -1}


def named_columns(setting: str | Sequence[str]) -> list[str]:
    """The columns that `dependence` or `breakdown` names itself."""
    return [] if setting in ("auto", "none") else [setting] if isinstance(setting, str) else list(setting)


def column_of(candidates: pd.DataFrame, name: str, key: str) -> pd.Series:
    """A column of candidates.tsv, with None for an empty cell. Words of an expression count as columns."""
    if name in candidates:
        column = candidates[name]
    elif "expression" in candidates and name in (*_ENDS, "w1", "w2"):
        column = candidates["expression"].str.split().str[_ENDS.get(name, -(name == "w2"))]
    else:
        others = ", ".join(str(other) for other in candidates if other != "label")
        raise InputError(f"{key}: the candidates have no column {name!r}. They have {others[:300]}.")
    return column.astype(object).where(column != "", None)


def chosen_columns(
    candidates: pd.DataFrame, setting: str | Sequence[str], repeating: str | None
) -> list[str]:
    """`auto` takes the two words, or else the id that is `repeating`; for weighted rows, nothing."""
    if setting != "auto" or COPY in candidates:
        return named_columns(setting)
    if "w1" in candidates or "expression" in candidates:
        return ["w1", "w2"] if "w1" in candidates else list(_ENDS)
    return [repeating] if repeating else []


def units_in(candidates: pd.DataFrame, columns: Sequence[str], automatic: bool) -> Units:
    if not columns:
        return INDEPENDENT
    labels = candidates["label"].to_numpy() == 1
    ways = {name: column_of(candidates, name, "dependence") for name in columns}
    return units_of(ways, labels, automatic=automatic)


def describe(candidates: pd.DataFrame, setting: str | Sequence[str], repeating: str | None) -> dict[str, Any]:
    """dependence.json: the columns tried, and for each way that is allowed for its units and the largest."""
    columns = chosen_columns(candidates, setting, repeating)
    units, ways = units_in(candidates, columns, setting == "auto"), {}
    for name, codes in units.ways.items():
        values, given = as_unit_names(column_of(candidates, name, "dependence"))
        counts = np.array(
            [
                np.bincount(given[(given >= 0) & own], minlength=len(values))
                for own in (~units.labels, units.labels)
            ]
        )
        weight = np.square(counts / np.bincount(units.labels)[:, None]).sum(axis=0)
        ways[name] = {
            "units": int(codes.max()) + 1,
            "df": units.degrees[name],
            "rows_without_unit": int((given < 0).sum()),
            "largest": [
                {"unit": str(values[at]), "negatives": int(counts[0, at]), "positives": int(counts[1, at])}
                for at in np.argsort(-weight, kind="stable")[:_LARGEST]
            ],
        }
    return {
        "setting": setting,
        "columns": columns,
        "ways": ways,
        "dropped": units.dropped,
        "df": units.df if units else None,
        "leading": units.leading if units else None,
    }


def lines(described: Mapping[str, Any]) -> list[str]:
    """What the console says of it."""
    told = [
        f"One value of {name} holds a whole class, so dependence by {name} is not allowed for."
        for name in described["dropped"]
    ]
    told += [
        f"Rows without a value of {name}, each taken as a unit of its own: {way['rows_without_unit']:,}."
        for name, way in described["ways"].items()
        if way["rows_without_unit"]
    ]
    if described["ways"]:
        told.append(
            f"Rows that share {' or '.join(described['ways'])} are taken as dependent, "
            f"which leaves {described['df']:.1f} degrees of freedom."
        )
    return told
