"""How far a study's data sets share their cases or words, so that their errors are related."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from rocequiv.inputs.dependence import column_of
from rocequiv.results import Results
from rocequiv.study.content import Hashes, are_row_numbers, case_names, comparable, hashed

# Scores tell a case apart only if hardly any two rows have the same ones.
_DISTINCT_ROWS = 0.95
# Two languages may share a few names. That does not make them one sample.
_FEW_SHARED_CASES = 0.01


@dataclass(frozen=True)
class Keys:
    """Numbers that stand for something that rows of two data sets can have in common."""

    rows: NDArray[np.intp]
    values: Hashes


@dataclass(frozen=True)
class RowKeys:
    """What the rows of one data set are known by: their `cases`, and their `units`, such as words."""

    size: int
    cases: list[Keys]
    units: list[Keys]

    @classmethod
    def of(cls, results: Results, source: str, shared_rows: str | None = None) -> "RowKeys":
        """`source` identifies the file, as row numbers mean the same case only within one file.

        Data sets with the same `shared_rows` are known to have the same rows.
        """
        rows = results.rows
        names = case_names(rows)
        cases = []
        if shared_rows:
            cases.append(_keys(pd.DataFrame({"rows": shared_rows}, index=rows.index)))
        if names is not None:
            patterns = [column for column in ("pos", "relation") if column in rows]
            cases.append(_keys(names.join(rows[patterns])))
        elif "id" in rows:
            cases.append(_keys(rows[["id"]].assign(source=source)))
        if names is None:
            scores = {name: comparable(results.oriented(name)) for name in sorted(results.directions)}
            by_scores = _keys(pd.DataFrame(scores), keep_missing=True)
            if len(np.unique(by_scores.values)) >= _DISTINCT_ROWS * len(rows):
                cases.append(by_scores)
        units = []
        for column in results.dependence["ways"]:
            values = column_of(rows, column, "dependence")
            # A word that is held fixed is no random draw, so sharing it relates no errors.
            values = values.where(~values.isin(results.fixed_words.get(column, ())))
            scope = source if are_row_numbers(values) else ""
            units.append(_keys(pd.DataFrame({"unit": values, "scope": scope})))
        return cls(len(rows), cases, units)


def _keys(columns: pd.DataFrame, *, keep_missing: bool = False) -> Keys:
    is_known = (columns.notna().all(axis=1) & (columns != "").any(axis=1)).to_numpy() | keep_missing
    known = columns[is_known]
    return Keys(np.flatnonzero(is_known), hashed(known if keep_missing else known.astype(str)))


@dataclass(frozen=True)
class Overlap:
    """`shares[i, j]` is the share of data set i's rows whose case or unit occurs in j. The diagonal is 0."""

    shares: sparse.csr_array
    has_shared_cases: bool = False

    @classmethod
    def none(cls, datasets: int) -> "Overlap":
        return cls(sparse.csr_array((datasets, datasets)))

    @classmethod
    def of(cls, datasets: Sequence[RowKeys]) -> "Overlap":
        sizes = [dataset.size for dataset in datasets]
        of_cases = _shares(sizes, [dataset.cases for dataset in datasets])
        of_either = _shares(sizes, [dataset.cases + dataset.units for dataset in datasets])
        return cls(of_either, bool((of_cases.data > _FEW_SHARED_CASES).any()))

    def largest_shares(self, datasets: Sequence[str]) -> dict[str, float]:
        """For each data set that shares any rows, the largest share that it has in one other."""
        largest = self.shares.max(axis=1).toarray().ravel()
        return {name: float(share) for name, share in zip(datasets, largest, strict=True) if share}

    def covariance(self, variances: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each row of variances, the summed covariance of all ordered pairs of data sets."""
        errors = np.sqrt(np.nan_to_num(variances))
        return ((errors @ self.shares) * errors).sum(axis=1)


def _shares(sizes: Sequence[int], keys: Sequence[list[Keys]]) -> sparse.csr_array:
    count = len(sizes)
    nothing = Keys(np.empty(0, np.intp), np.empty(0, np.uint64))
    rows = [np.concatenate([each.rows for each in [nothing, *own]]) for own in keys]
    values = [np.concatenate([each.values for each in [nothing, *own]]) for own in keys]
    distinct, numbers = np.unique(np.concatenate(values), return_inverse=True)
    owners = np.repeat(np.arange(count), [len(own) for own in values])
    holders = _incidence(numbers, owners, (len(distinct), count))
    parts = []
    for index, own_numbers in enumerate(np.split(numbers, np.cumsum([len(own) for own in values])[:-1])):
        own_keys = _incidence(rows[index], own_numbers, (sizes[index], len(distinct)))
        share = ((own_keys @ holders) > 0).sum(axis=0) / sizes[index]
        share[index] = 0
        parts.append(sparse.csr_array(share[None, :]))
    return sparse.vstack(parts, format="csr")


def _incidence(rows: NDArray[np.intp], columns: NDArray[np.intp], shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
