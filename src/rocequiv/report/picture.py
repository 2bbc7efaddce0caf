"""The first screen's picture: the ROC curves of the featured measures, as paths for inline SVG."""

import numpy as np
from numpy.typing import NDArray

from rocequiv.roc.curve import RocCurve

# The plotting area within the picture's viewBox, which templates/advice.html draws around.
WIDTH = 420
HEIGHT = 290
_POINTS = 300


def curve_path(curve: RocCurve) -> str:
    """The origin is at the upper left corner of the plotting area."""
    kept = thin(curve, _POINTS)
    points = zip(WIDTH * curve.fpr[kept], HEIGHT * (1 - curve.tpr[kept]), strict=True)
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def thin(curve: RocCurve, points: int) -> NDArray[np.intp]:
    """About `points` of the curve's own points. A long tie keeps both ends, and so its true shape."""
    if len(curve.fpr) <= points:
        return np.arange(len(curve.fpr))
    along = (curve.fpr + curve.tpr) * (points / 2)
    keep = np.diff(np.floor(along), prepend=-1) > 0
    keep[:-1] |= np.diff(along) > 1
    keep[-1] = True
    return np.flatnonzero(keep)
