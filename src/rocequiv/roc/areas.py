"""Areas under part of a ROC curve."""

from typing import Any

import numpy as np

from rocequiv._base.errors import InputError
from rocequiv.roc.curve import RocCurve
from rocequiv.roc.inputs import check_share

Range = float | tuple[float, float]


def partial_auroc(
    curve: RocCurve, *, fpr: Range | None = None, tpr: Range | None = None, mcclish: bool = False
) -> float:
    """The area under the curve over a range of FPR, or to the right of it over a range of TPR.

    Parameters
    ----------
    fpr, tpr : (low, high), or one number. Give one of the two.
        `fpr=0.1` means (0, 0.1) and `tpr=0.9` means (0.9, 1).
    mcclish : bool
        Rescale so that chance gives 0.5 and a perfect curve 1. Below chance the result is below 0.5.
    """
    if (fpr is None) == (tpr is None):
        raise InputError("Give a range of either fpr or tpr.")
    if fpr is not None:
        low, high = checked_range("fpr", (0, fpr) if np.isscalar(fpr) else fpr)
        x = curve.fpr
        y = curve.tpr
        chance = (low + high) / 2
    else:
        low, high = checked_range("tpr", (tpr, 1) if np.isscalar(tpr) else tpr)
        x = curve.tpr
        y = 1 - curve.fpr
        chance = 1 - (low + high) / 2
    inside = np.clip(x, low, high)
    used = np.flatnonzero(np.diff(inside) > 0)
    along = ((inside[used] + inside[used + 1]) / 2 - x[used]) / (x[used + 1] - x[used])
    area = float(np.sum(np.diff(inside)[used] * (y[used] + along * (y[used + 1] - y[used]))))
    return (1 + (area / (high - low) - chance) / (1 - chance)) / 2 if mcclish else area


def checked_range(name: str, ends: Any) -> tuple[float, float]:
    """Return (low, high) within [0, 1], or raise an InputError."""
    if np.shape(ends) != (2,):
        raise InputError(f"{name} must be a range (low, high), not {ends!r}.")
    for end in ends:
        check_share(name, end, ends=True)
    if ends[0] >= ends[1]:
        raise InputError(f"The range of {name} must run from low to high, not from {ends[0]} to {ends[1]}.")
    return float(ends[0]), float(ends[1])
