"""Intervals for proportions."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocequiv._base.errors import InputError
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
    p = np.asarray(share, dtype=np.float64)
    pull = z**2 / np.asarray(trials, dtype=np.float64)
    centre = (p + pull / 2) / (1 + pull)
    half_width = np.sqrt(pull * p * (1 - p) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - half_width, 0, p), np.clip(centre + half_width, p, 1)


def modified_wilson(share: float, trials: float, z: float) -> tuple[float, float]:
    """Wilson's interval, with the correction of Brown, Cai and DasGupta (2001) near 0 and 1.

    After one rare event, Wilson's interval excludes small chances too readily. A Poisson bound does not.
    """
    low, high = (float(limit) for limit in wilson(share, trials, z))
    rare = trials * min(share, 1 - share)
    if rare > 0 and is_extreme(share, trials):
        from scipy.special import gammaincinv

        fewest = float(gammaincinv(rare, 2 * NormalDist().cdf(-z))) / trials
        return (min(low, fewest), high) if share < 0.5 else (low, max(high, 1 - fewest))
    return low, high


def is_extreme(share: float, trials: float) -> bool:
    """Whether so few trials fall on one side that a standard error says too little."""
    return trials * min(share, 1 - share) < 5


def unseen_share(size: float, confidence: float) -> float:
    """The share of a population that a sample of this size may well have missed altogether."""
    return 1 - (1 - confidence) ** (1 / size)


def newcombe(area: float, class_sizes: tuple[float, float], z: float) -> tuple[float, float]:
    """Newcombe's (2006) score interval for an AUROC, which keeps a width at 0 and 1."""
    others = sum(class_sizes) / 2 - 1
    pairs = math.prod(class_sizes)

    def is_too_far(theta: float) -> bool:
        variance = (
            theta * (1 - theta) * (1 + others * ((1 - theta) / (2 - theta) + theta / (1 + theta))) / pairs
        )
        return (theta - area) ** 2 > z * z * variance

    def limit(outside: float) -> float:
        inside = area
        for _ in range(60):
            middle = (inside + outside) / 2
            if is_too_far(middle):
                outside = middle
            else:
                inside = middle
        return outside

    return limit(0.0), limit(1.0)
