"""Means over data sets that each count once, with their errors.

In every array here, a row is one quantity and a column is one data set. NaN marks a data set that lacks it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

from rocequiv._base.errors import InputError
from rocequiv.equivalence.result import SMALL_CLASS
from rocequiv.roc.inputs import check_share
from rocequiv.study.overlap import Overlap

Floats = NDArray[np.float64]

# The fewest data sets for a test about new ones. Two leave one degree of freedom, which says almost nothing.
FEWEST = 3


@dataclass(frozen=True)
class Design:
    """A study's data sets in their order, the degrees of freedom of each, and what they share.

    `is_sample` says whether they stand for other data sets like them. Folds and classes do not.
    """

    datasets: list[str]
    degrees: Floats
    overlap: Overlap
    is_sample: bool = True

    @classmethod
    def of(cls, analyses: Iterable[Mapping[str, Any]], overlap: Overlap, *, is_sample: bool) -> "Design":
        """From the analyses as study.json lists them."""
        degrees: dict[str, float] = {}
        for analysis in analyses:
            dataset = analysis["dataset"]
            degrees[dataset] = min(_degrees(analysis), degrees.get(dataset, np.inf))
        return cls(list(degrees), np.array(list(degrees.values())), overlap, is_sample)

    def spread_out(self, table: pd.DataFrame, keys: str | list[str], column: str) -> pd.DataFrame:
        """One column of a long table, with a row for each key and a column for each data set."""
        wide = table.pivot(index=keys, columns="dataset", values=column)
        return wide.reindex(columns=self.datasets).astype(np.float64)


def _degrees(analysis: Mapping[str, Any]) -> float:
    """A variance from a small class is itself uncertain, even if the rows are independent."""
    smaller_class = min(analysis["positives"], analysis["n"] - analysis["positives"])
    of_rows = smaller_class - 1 if smaller_class < SMALL_CLASS else np.inf
    return min(analysis["df"] or np.inf, of_rows)


def error_on_these(variances: Floats, design: Design) -> tuple[Floats, Floats]:
    """The standard error of a mean over these very data sets, and its degrees of freedom."""
    is_present = ~np.isnan(variances)
    total = np.nansum(variances, axis=1)
    error = np.sqrt(total + design.overlap.covariance(variances)) / is_present.sum(axis=1)
    smallest = np.where(is_present, design.degrees, np.inf).min(axis=1)
    if design.overlap.has_shared_cases:  # the variances are then estimated from the same rows
        return error, smallest
    with np.errstate(invalid="ignore", divide="ignore"):
        satterthwaite = total**2 / np.nansum(variances**2 / design.degrees, axis=1)
    return error, np.where(total > 0, satterthwaite, smallest)


def two_sided_p(estimates: Floats, errors: Floats, degrees: Floats) -> Floats:
    """Student's p. An estimate of 0 has a p of 1, even without any error."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(estimates == 0, 1.0, 2 * special.stdtr(degrees, -np.abs(estimates) / errors))


def interval_of_mean(values: Floats, lows: Floats, highs: Floats, design: Design) -> tuple[Floats, Floats]:
    """The interval of a mean over these data sets, from each one's own interval (Zou and Donner 2008).

    Each side is combined separately, so a value near the end of its range keeps its uneven interval.
    """
    mean = np.nanmean(values, axis=1)
    below, _ = error_on_these((values - lows) ** 2, design)
    above, _ = error_on_these((highs - values) ** 2, design)
    return mean - below, mean + above


def pooled_test(differences: ArrayLike, variances: ArrayLike, confidence: float = 0.95) -> pd.DataFrame:
    """Test whether a difference holds on other data sets like these, by Student's t over the data sets.

    The data sets must be independent. Their spread is taken as at least their own sampling error.

    Parameters
    ----------
    differences, variances : one row for each pair and one column for each data set, with NaN where a data
        set lacks the pair

    Returns
    -------
    One row for each pair: `datasets`, `difference`, `low`, `high`, `p_value`, and the range for a new data
    set, `new_low` to `new_high`. With fewer than three data sets, only the first two are given.

    Examples
    --------
    >>> pooled_test([0.02, 0.05, 0.03, 0.04], [1e-5] * 4)[["difference", "p_value"]].round(4).values.tolist()
    [[0.035, 0.0123]]
    """
    check_share("confidence", confidence)
    d = np.atleast_2d(np.asarray(differences, dtype=np.float64))
    v = np.atleast_2d(np.asarray(variances, dtype=np.float64))
    if d.shape != v.shape or d.ndim > 2 or (v < 0).any() or (np.isnan(d) != np.isnan(v)).any():
        raise InputError("Give one variance, which is not negative, for each difference.")
    return on_new_data(d, v, Overlap.none(d.shape[1]), confidence)


def on_new_data(differences: Floats, variances: Floats, overlap: Overlap, confidence: float) -> pd.DataFrame:
    """As `pooled_test`, for data sets that may share cases or words."""
    count = (~np.isnan(differences)).sum(axis=1)
    k = np.where(count >= FEWEST, count, np.nan)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(differences, axis=1) / count
    between = np.nansum((differences - mean[:, None]) ** 2, axis=1) / (k - 1)
    spread = np.maximum(between, np.nansum(variances, axis=1) / k)
    # An error that the data sets share does not show in their spread.
    error = np.sqrt(spread / k + overlap.covariance(variances) / k**2)
    # Without any spread t is undefined, and only the k signs are known.
    p_of_signs = np.where(mean == 0, 1.0, 2.0 ** (1 - k))
    p = np.where(error == 0, p_of_signs, two_sided_p(mean, error, k - 1))
    quantile = special.stdtrit(k - 1, (1 + confidence) / 2)
    half_range = quantile * np.sqrt(spread + error**2)
    return pd.DataFrame(
        {
            "datasets": count,
            "difference": mean,
            "low": mean - quantile * error,
            "high": mean + quantile * error,
            "p_value": np.where(count >= FEWEST, p, np.nan),
            "new_low": mean - half_range,
            "new_high": mean + half_range,
        }
    )


def means(table: pd.DataFrame, keys: list[str], columns: list[str]) -> pd.DataFrame:
    """The mean of each group. Equal values give that very value, however many there are."""
    values = table[columns].astype(np.float64)
    groups = [table[key] for key in keys]
    grouped = values.groupby(groups, sort=False)
    deviations = values - grouped.transform("first")
    return (grouped.first() + deviations.groupby(groups, sort=False).mean()).reset_index()
