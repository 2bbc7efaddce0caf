"""Single ROC curves: areas, rates, thresholds and their intervals."""

from rocequiv.roc.confusion import Confusion, confusion_matrix
from rocequiv.roc.curve import RocCurve, roc_curve
from rocequiv.roc.resampling import FPR_GRID, Resamples, tpr_on_grid

__all__ = ["FPR_GRID", "Confusion", "Resamples", "RocCurve", "confusion_matrix", "roc_curve", "tpr_on_grid"]
