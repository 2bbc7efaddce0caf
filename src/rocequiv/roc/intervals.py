"""Intervals for proportions."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocequiv.errors import InputError
from rocequiv.roc.inputs import check_share

MOST_CONFIDENCE = 1 - 1e-15  # beyond it, half of the rest is lost in rounding


def normal_quantile(confidence: float) -> float:
    """The z for which [-z, z] holds that share of the standard normal law."""
    check_share("confidence", confidence)
    if confidence > MOST_CONFIDENCE:
        raise InputError(f"confidence must be at most {MOST_CONFIDENCE!r}, not {confidence!r}.")
    return NormalDist().inv_cdf(0.5 + confidence / 2)


def wilson(share: ArrayLike, trials: ArrayLike, z: float) -> tuple[NDArray, NDArray]:
    """Wilson's score interval, which keeps a width when the share is 0 or 1."""
    p, pull = np.asarray(share, dtype=np.float64), z**2 / np.asarray(trials, dtype=np.float64)
    centre = (p + pull / 2) / (1 + pull)
    half_width = np.sqrt(pull * p * (1 - p) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - half_width, 0, p), np.clip(centre + half_width, p, 1)
