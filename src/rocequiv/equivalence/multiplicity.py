"""Adjustment for testing many pairs, in log space so that no p-value underflows."""

import math
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError

Floats = NDArray[np.float64]

Adjustment = Literal["none", "holm", "bh"]
ADJUSTMENTS = get_args(Adjustment)
ALPHA = 0.05


def adjusted(log10_p: Floats, adjust: str) -> Floats:
    """log10 of the Holm or Benjamini-Hochberg values."""
    if adjust not in ADJUSTMENTS:
        raise InputError(f"adjust must be one of {', '.join(ADJUSTMENTS)}, not {adjust!r}.")
    if adjust == "none":
        return log10_p
    order = np.argsort(log10_p, kind="stable")
    count = len(log10_p)
    rank = np.arange(1, count + 1)
    if adjust == "holm":
        values = np.maximum.accumulate(log10_p[order] + np.log10(count + 1 - rank))
    else:
        values = np.minimum.accumulate((log10_p[order] + np.log10(count / rank))[::-1])[::-1]
    result = np.empty(count)
    result[order] = np.minimum(values, 0.0)
    return result


def rejected(log10_p: Floats, alpha: float, adjust: str) -> NDArray[np.bool_]:
    """Where the adjusted p is at most alpha, allowing for the rounding of the logarithms."""
    return adjusted(log10_p, adjust) <= math.log10(alpha) + 1e-14
