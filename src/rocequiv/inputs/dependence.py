"""Which columns of a run's candidates group its rows, and what dependence.json records of them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv._base.text import counted, joined
from rocequiv.inputs.words import commonest_words, without
from rocequiv.roc.inputs import as_unit_names, as_weights
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import Units, units_of

Setting = str | Sequence[str]

WEIGHT_COLUMN = "sampling_weight"
# These settings find the columns by themselves. Only "auto" holds the commonest words fixed.
_AUTOMATIC = ("auto", "words_or_id")
_WORD_POSITIONS = {"first word": 0, "last word": -1, "w1": 0, "w2": -1}
_LARGEST_RECORDED = 3
_MOST_NAMED = 12


def named_columns(setting: Setting) -> list[str]:
    """The columns that the setting `dependence` or `breakdown` names itself."""
    if setting in (*_AUTOMATIC, "none"):
        return []
    return [setting] if isinstance(setting, str) else list(setting)


def found_columns(table: Mapping[str, Any]) -> list[str]:
    """The grouping columns that were found in the input. `table` is that entry of summary.json."""
    if "units" in table:
        return list(table["units"])
    return [table["unit"]] if table.get("unit") else []


def column_of(candidates: pd.DataFrame, name: str, key: str) -> pd.Series:
    """A column of candidates.tsv, with None for an empty cell. Words of an expression count as columns.

    `key` is the setting that asked for it.
    """
    if name in candidates:
        column = candidates[name]
    elif "expression" in candidates and name in _WORD_POSITIONS:
        column = candidates["expression"].str.split().str[_WORD_POSITIONS[name]]
    else:
        others = ", ".join(str(other) for other in candidates if other != "label")
        raise InputError(f"{key}: the candidates have no column {name!r}. They have {others[:300]}.")
    return column.astype(object).where(column != "", None)


def word_columns(candidates: pd.DataFrame) -> list[str]:
    if "w1" in candidates:
        return ["w1", "w2"]
    return ["first word", "last word"] if "expression" in candidates else []


def chosen_columns(candidates: pd.DataFrame, setting: Setting, found: Setting | None) -> list[str]:
    """`auto` takes the two words, or without words the grouping columns that were `found` in the input."""
    if setting not in _AUTOMATIC:
        return named_columns(setting)
    return word_columns(candidates) or ([found] if isinstance(found, str) else list(found or ()))


def units_in(
    candidates: pd.DataFrame,
    columns: Sequence[str],
    automatic: bool,
    fixed: Mapping[str, list[str]] | None = None,
) -> Units:
    """The units of these columns. Each row of a `fixed` word is a unit of its own in that word's column."""
    groups = {name: column_of(candidates, name, "dependence") for name in columns}
    for name, words in (fixed or {}).items():
        groups[name] = without(groups[name], words)
    return units_of(
        groups or None, _labels(candidates), automatic=automatic, sample_weight=sampling_weights(candidates)
    )


def units_of_run(candidates: pd.DataFrame, described: Mapping[str, Any], *, whole: bool = False) -> Units:
    """The units that dependence.json describes. With `whole`, no word is held fixed."""
    fixed = {} if whole else fixed_words(described)
    return units_in(candidates, described["columns"], described["setting"] in _AUTOMATIC, fixed)


def fixed_words(described: Mapping[str, Any]) -> dict[str, list[str]]:
    """From dependence.json, the words that were held fixed, for each column that has any."""
    fixed = {name: way.get("fixed") for name, way in described["ways"].items()}
    fixed |= described.get("fixed_in_other_columns", {})
    return {name: fixed[name] for name in described["columns"] if fixed.get(name)}


def describe(candidates: pd.DataFrame, setting: Setting, found: Setting | None) -> dict[str, Any]:
    """dependence.json: the `columns` that were tried, and under `ways` those that are allowed for.

    A column that groups no rows once its words are fixed is no longer among `ways`. Its words are listed
    under `fixed_in_other_columns`.
    """
    columns = chosen_columns(candidates, setting, found)
    fixed = {}
    if setting == "auto":
        for name in word_columns(candidates):
            words = column_of(candidates, name, "dependence")
            fixed[name] = commonest_words(words, _labels(candidates), sampling_weights(candidates))
    units = units_in(candidates, columns, setting in _AUTOMATIC, fixed)
    return {
        "setting": setting,
        "columns": columns,
        "ways": {name: _describe_column(candidates, name, units, fixed.get(name, [])) for name in units.ways},
        "fixed_in_other_columns": {
            name: words for name, words in fixed.items() if words and name not in units.ways
        },
        "dropped": units.dropped,
        "df": units.df if units else None,
        "leading": units.leading if units else None,
        **_describe_weights(units),
    }


def _describe_weights(units: Units) -> dict[str, Any]:
    """Unequal sampling weights cost degrees of freedom too, even without a grouping column."""
    if units.weights is None:
        return {}
    ranking = Ranking.of(units.labels, np.zeros(len(units.labels)), units.weights)
    return {
        "weights_df": units.df if units.uses_student else None,
        "effective_sizes": list(ranking.effective_sizes),
    }


def sampling_weights(candidates: pd.DataFrame) -> NDArray[np.float64] | None:
    return as_weights(candidates.get(WEIGHT_COLUMN), candidates["label"])


def _labels(candidates: pd.DataFrame) -> NDArray[np.bool_]:
    return candidates["label"].to_numpy() == 1


def _describe_column(candidates: pd.DataFrame, name: str, units: Units, fixed: list[str]) -> dict[str, Any]:
    column = column_of(candidates, name, "dependence")
    values, codes = as_unit_names(without(column, fixed))
    labels = units.labels
    has_unit = codes >= 0
    negatives = np.bincount(codes[has_unit & ~labels], minlength=len(values))
    positives = np.bincount(codes[has_unit & labels], minlength=len(values))
    # The first place is that of the rows without a value.
    influence = np.square(units.shares(codes + 1)).sum(axis=0)[1:]
    largest = np.argsort(-influence, kind="stable")[:_LARGEST_RECORDED]
    return {
        "units": int(units.ways[name].max()) + 1,
        "df": units.degrees[name],
        "rows_without_unit": int(column.isna().sum()),
        "fixed": fixed,
        "largest": [
            {"unit": values[unit], "negatives": int(negatives[unit]), "positives": int(positives[unit])}
            for unit in largest
        ],
    }


def lines(described: Mapping[str, Any]) -> list[str]:
    """What the console says about dependence.json."""
    messages = [
        f"One value of {name} holds a whole class, so dependence by {name} is not allowed for."
        for name in described["dropped"]
    ]
    for name, way in described["ways"].items():
        if lacking := way["rows_without_unit"]:
            rows = counted(lacking, "row has", "rows have")
            messages.append(f"{rows} no value of {name}. Each such row is taken as a unit of its own.")
    for name, words in fixed_words(described).items():
        quoted = joined((f"“{word}”" for word in words), most=_MOST_NAMED)
        messages.append(f"The commonest words of {name} are held fixed: {quoted}.")
    if described["ways"]:
        messages.append(
            f"Rows that share {' or '.join(described['ways'])} are taken as dependent, "
            f"which leaves {described['df']:.1f} degrees of freedom."
        )
    return messages
