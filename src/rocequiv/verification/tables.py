"""Two versions of one result table: are their numbers the same but for rounding?

Rows are matched by what they are about, not by their position, because rounding can swap two rows whose
values are nearly equal. For the same reason, places in an order are not compared: the values behind them are.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from rocequiv._base.text import counted
from rocequiv.tables import read_tsv

# Two numbers are the same if they differ by at most this share of the larger one. A number near 0 is often
# the difference of two larger ones, so it is measured against _SMALLEST_SCALE.
TOLERANCE = 1e-6
_SMALLEST_SCALE = 0.01

# Training a neural network magnifies rounding. So a network is compared by its AUROC and average precision,
# within this distance, and not by its output for each row.
NETWORK_TOLERANCE = 0.01
_NETWORK_OUTPUTS = r"^(probability|combined|\w+_network)$"

_TEXT_KEYS = ("analysis", "dataset", "test", "criterion", "by", "level", "model", "selection", "point")
_NAMES = ("measure", "a", "b")
_NUMBER_KEYS = {"n_best.tsv": "n", "bands.tsv": "fpr", "combined_selections.tsv": "fold"}
# These have one row for each candidate, in an order that the input alone decides.
_BY_POSITION = ("candidates.tsv", "scores.tsv", "combined_predictions.tsv", "disagreements.tsv")
_PLACES = ("rank", "representative")
_PARTITIONS = ("class", "group", "bundle")


@dataclass(frozen=True)
class Difference:
    """`size` is on the scale of TOLERANCE, and infinite where no number can say it."""

    table: str
    size: float
    description: str


def read_result(folder: Path, name: str) -> pd.DataFrame:
    """A result table, indexed by the columns that say what a row is about.

    The number of a class, group or bundle is replaced by its members.
    """
    file = Path(name).name
    if file in _BY_POSITION or file.startswith("to_annotate"):
        table = read_tsv(folder / name, ("w1", "w2"))
        if file == "combined_predictions.tsv":
            table = table.drop(columns=table.filter(regex=_NETWORK_OUTPUTS).columns)
        return table.set_axis(pd.RangeIndex(2, len(table) + 2, name="line"))
    table = read_tsv(folder / name, (*_TEXT_KEYS, *_NAMES))
    wanted = (*_TEXT_KEYS, *_NAMES, _NUMBER_KEYS.get(file))
    if file in ("proximity.tsv", "areas.tsv"):  # their other columns have the names of measures
        return table.set_index(table.columns[0])
    if file == "bands.tsv":
        table["fpr"] = table["fpr"].round(6)
    for column in _PARTITIONS:
        if column in table and "measure" in table:
            members = table.groupby(column)["measure"].transform(lambda names: ", ".join(sorted(names)))
            table[column] = members
    keys = [column for column in table if column in wanted]
    if keys and not table.duplicated(keys).any():
        table = table.set_index(keys)
    return table.drop(columns=list(_PLACES), errors="ignore")


def largest_difference(name: str, one: pd.DataFrame, other: pd.DataFrame) -> Difference | None:
    """The worst disagreement in the columns that both have; None if there is not even one of rounding."""
    unmatched = one.index.symmetric_difference(other.index)
    if len(unmatched):
        example = row_name(one.index, unmatched[0])
        return Difference(
            name, np.inf, f"{counted(len(unmatched), 'row')} in one folder only, such as {example}"
        )
    found = _in_columns(name, one, other.loc[one.index])
    return max(found, key=lambda difference: difference.size, default=None)


def _in_columns(name: str, one: pd.DataFrame, other: pd.DataFrame) -> Iterator[Difference]:
    for column in one.columns.intersection(other.columns):
        first, second = one[column], other[column]
        equal = ((first == second) | (first.isna() & second.isna())).to_numpy(bool)
        is_numeric = first.dtype.kind in "if" and second.dtype.kind in "if"
        if is_numeric and Path(name).name == "combined.tsv":
            is_close = (first - second).abs() <= NETWORK_TOLERANCE
            equal = equal | ((one["learner"] == "network") & is_close).to_numpy(bool)
        if equal.all():
            continue
        sizes = _sizes(first.to_numpy(float), second.to_numpy(float)) if is_numeric else np.inf
        sizes = np.where(equal, 0, sizes)
        row = int(sizes.argmax())
        values = f"{str(first.iloc[row])[:60]} against {str(second.iloc[row])[:60]}"
        if np.isfinite(sizes[row]):
            values += f", a difference of {abs(first.iloc[row] - second.iloc[row]):.2g}"
        yield Difference(
            name, sizes[row], f"{row_name(one.index, one.index[row])}, column {column}: {values}"
        )


def _sizes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore", over="ignore"):
        sizes = np.abs(first - second) / np.maximum(np.abs(first), np.abs(second)).clip(_SMALLEST_SCALE)
    return np.where(np.isnan(sizes), np.inf, sizes)


def row_name(index: pd.Index, key: object) -> str:
    values = key if isinstance(key, tuple) else (key,)
    return ", ".join(f"{name or 'row'} {value}" for name, value in zip(index.names, values, strict=True))
