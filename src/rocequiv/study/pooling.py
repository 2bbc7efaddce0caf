"""A difference between two measures, pooled over data sets that each count once."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from rocequiv._base.errors import InputError
from rocequiv.roc.inputs import check_share

FEWEST = 3  # data sets for a test; two give one degree of freedom, and so say nothing of their spread


def pooled_test(differences: ArrayLike, variances: ArrayLike, confidence: float = 0.95) -> pd.DataFrame:
    """Student's t over data sets, whose spread is taken as at least their own sampling error.

    Both arrays have a row for each pair and a column for each data set, with NaN where a data set lacks
    the pair. The result has a row for each pair: `datasets`, `difference`, `low`, `high`, `p_value`, and
    the range for a new data set, `new_low` to `new_high`. Below three data sets only the first two are given.

    >>> pooled_test([0.02, 0.05, 0.03, 0.04], [1e-5] * 4)[["difference", "p_value"]].round(4).values.tolist()
    [[0.035, 0.0123]]
    """
    check_share("confidence", confidence)
    d, v = (np.atleast_2d(np.asarray(values, dtype=np.float64)) for values in (differences, variances))
    if d.shape != v.shape or d.ndim > 2 or (v < 0).any() or (np.isnan(d) != np.isnan(v)).any():
        raise InputError("Give one variance, which is not negative, for each difference.")
    count = (~np.isnan(d)).sum(axis=1)
    k = np.where(count >= FEWEST, count, np.nan)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(d, axis=1) / count
        between = np.nansum((d - mean[:, None]) ** 2, axis=1) / (k - 1)
        spread = np.sqrt(np.maximum(between, np.nansum(v, axis=1) / k))
        p = 2 * special.stdtr(k - 1, -np.abs(mean) * np.sqrt(k) / spread)
    # Without any spread t is undefined, and all that is known is the k signs.
    p = np.where(spread == 0, np.where(mean == 0, 1.0, 2.0 ** (1 - k)), p)
    reach = special.stdtrit(k - 1, (1 + confidence) / 2) * spread
    own, new = reach / np.sqrt(k), reach * np.sqrt(1 + 1 / k)
    columns = {"datasets": count, "difference": mean, "low": mean - own, "high": mean + own, "p_value": p}
    return pd.DataFrame(columns | {"new_low": mean - new, "new_high": mean + new})


def means(table: pd.DataFrame, keys: list[str], columns: list[str]) -> pd.DataFrame:
    """The mean of each group, such that equal values give that very value, however many there are."""
    values = table[columns].astype(np.float64)
    groups = [table[key] for key in keys]
    first = values.groupby(groups, sort=False)
    return (
        first.first() + (values - first.transform("first")).groupby(groups, sort=False).mean()
    ).reset_index()
