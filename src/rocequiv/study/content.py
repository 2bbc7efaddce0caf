"""What an analysis holds, whatever its file's name, format and row order."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.results import Results

Hashes = NDArray[np.uint64]

_WORDS_OF_A_CASE = ("w1", "w2", "expression")
# Row numbers stay dense when a filter or missing scores remove some rows. Real ids are seldom so dense.
_DENSITY_OF_ROW_NUMBERS = 0.1


@dataclass(frozen=True)
class Content:
    """Checksums by which two analyses of the same data are recognised.

    Attributes
    ----------
    cases : of the words or ids with their labels; None if the rows have neither
    scores : of each scorer's values with the labels, by its name in lower case
    directions : "higher" or "lower", by each scorer's name as it is spelt here
    declared : the scorers whose direction the user stated
    """

    cases: str | None
    scores: dict[str, str]
    directions: dict[str, str]
    declared: frozenset[str]

    @classmethod
    def of(cls, results: Results) -> "Content":
        labels = results.labels
        scores = {}
        for name, direction in results.directions.items():
            oriented = results.oriented(name)
            values = oriented if direction == "higher" else -oriented
            scores[name.casefold()] = _checksum(hashed(comparable(values)), labels)
        cases = case_names(results.rows)
        summary = results.summary
        undeclared = {*summary.get("assumed_directions", ()), *summary.get("directions_from_data", ())}
        return cls(
            cases=None if cases is None else _checksum(hashed(cases), labels),
            scores=scores,
            directions=results.directions,
            declared=frozenset(results.directions.keys() - undeclared),
        )

    def is_same_data(self, other: "Content") -> bool:
        """Equal ids and labels are not enough: other models may have scored the same cases."""
        if self.cases and other.cases and self.cases != other.cases:
            return False
        shared = self.scores.keys() & other.scores.keys()
        if not shared:
            return self.cases is not None and self.cases == other.cases
        return all(self.scores[name] == other.scores[name] for name in shared)


def case_names(rows: pd.DataFrame) -> pd.DataFrame | None:
    """The columns that name each case: its words, or else an id that is no row number."""
    if words := [column for column in _WORDS_OF_A_CASE if column in rows]:
        return rows[words]
    if "id" in rows and not are_row_numbers(rows["id"]):
        return rows[["id"]]
    return None


def are_row_numbers(ids: pd.Series) -> bool:
    """Whether these ids count from 0 or 1, so that the same ones in another table mean other cases."""
    distinct = pd.Series(ids.dropna().unique()).astype(str)
    if distinct.empty or not distinct.str.fullmatch(r"[0-9]{1,15}").all():
        return False
    return len(distinct) >= _DENSITY_OF_ROW_NUMBERS * distinct.astype(np.int64).max()


def comparable(scores: NDArray[np.float64]) -> pd.Series:
    """The scores without their last digits, which a file's format or another processor may change."""
    with np.errstate(over="ignore"):
        single = scores.astype(np.float32) + np.float32(0)  # adding 0 turns -0.0 into 0.0
    return pd.Series(np.where(np.isnan(single), np.float32("nan"), single))


def hashed(values: pd.Series | pd.DataFrame) -> Hashes:
    """One number for each row, which is the same in every process."""
    return pd.util.hash_pandas_object(values, index=False).to_numpy()


def _checksum(rows: Hashes, labels: NDArray[np.bool_]) -> str:
    negatives = np.sort(rows[~labels]).tobytes()
    positives = np.sort(rows[labels]).tobytes()
    return hashlib.sha256(negatives + b"|" + positives).hexdigest()
