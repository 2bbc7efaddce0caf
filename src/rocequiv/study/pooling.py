"""Means over data sets that each count once, with their errors."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

from rocequiv._base.errors import InputError
from rocequiv.roc.inputs import check_share
from rocequiv.study.overlap import Overlap

Floats = NDArray[np.float64]

# The fewest data sets for a test about new ones. Two leave one degree of freedom, which says almost nothing.
FEWEST = 3


def pooled_test(differences: ArrayLike, variances: ArrayLike, confidence: float = 0.95) -> pd.DataFrame:
    """Test whether a difference holds on other data sets like these, by Student's t over the data sets.

    Their spread is taken as at least their own sampling error.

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
    count = (~np.isnan(d)).sum(axis=1)
    k = np.where(count >= FEWEST, count, np.nan)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(d, axis=1) / count
        between = np.nansum((d - mean[:, None]) ** 2, axis=1) / (k - 1)
        spread = np.sqrt(np.maximum(between, np.nansum(v, axis=1) / k))
        p = 2 * special.stdtr(k - 1, -np.abs(mean) * np.sqrt(k) / spread)
    # Without any spread t is undefined, and only the k signs are known.
    p_of_signs = np.where(mean == 0, 1.0, 2.0 ** (1 - k))
    reach = special.stdtrit(k - 1, (1 + confidence) / 2) * spread
    half_width = reach / np.sqrt(k)
    half_range = reach * np.sqrt(1 + 1 / k)
    return pd.DataFrame(
        {
            "datasets": count,
            "difference": mean,
            "low": mean - half_width,
            "high": mean + half_width,
            "p_value": np.where(spread == 0, p_of_signs, p),
            "new_low": mean - half_range,
            "new_high": mean + half_range,
        }
    )


def error_on_these(variances: Floats, degrees: Floats, overlap: Overlap) -> tuple[Floats, Floats]:
    """The standard error of a mean over these very data sets, and its degrees of freedom.

    `variances` has one row for each mean and one column for each data set, with NaN where it has no value.
    `degrees` has each data set's degrees of freedom, which are infinite for independent rows.
    """
    is_present = ~np.isnan(variances)
    total = np.nansum(variances, axis=1)
    error = np.sqrt(total + overlap.covariance(variances)) / is_present.sum(axis=1)
    smallest = np.where(is_present, degrees, np.inf).min(axis=1)
    if overlap.has_shared_cases:  # the variances are then estimated from the same rows
        return error, smallest
    with np.errstate(invalid="ignore", divide="ignore"):
        satterthwaite = total**2 / np.nansum(variances**2 / degrees, axis=1)
    return error, np.where(total > 0, satterthwaite, smallest)


def means(table: pd.DataFrame, keys: list[str], columns: list[str]) -> pd.DataFrame:
    """The mean of each group. Equal values give that very value, however many there are."""
    values = table[columns].astype(np.float64)
    groups = [table[key] for key in keys]
    grouped = values.groupby(groups, sort=False)
    deviations = values - grouped.transform("first")
    return (grouped.first() + deviations.groupby(groups, sort=False).mean()).reset_index()


def degrees_by_dataset(analyses: Iterable[Mapping[str, Any]]) -> dict[str, float]:
    """The fewest degrees of freedom of each data set's analyses, as study.json lists them."""
    degrees: dict[str, float] = {}
    for analysis in analyses:
        own = analysis["df"] or np.inf
        degrees[analysis["dataset"]] = min(own, degrees.get(analysis["dataset"], np.inf))
    return degrees
