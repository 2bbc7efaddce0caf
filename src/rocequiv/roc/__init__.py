"""Single ROC curves: areas, rates, thresholds and their intervals."""

from rocequiv.roc.areas import partial_auroc
from rocequiv.roc.bootstrap import Band, Bootstrap, roc_band
from rocequiv.roc.confusion import Confusion, confusion_matrix
from rocequiv.roc.curve import RocCurve, roc_curve
from rocequiv.roc.intersections import Crossing, crossing, crossings
from rocequiv.roc.precision import (
    NBest,
    PrecisionRecall,
    n_best_precision,
    pecina_average_precision,
    precision_recall,
)
from rocequiv.roc.rates import RATES, Rate, rate, rate_meanings, rate_names, rate_table
from rocequiv.roc.resampling import FPR_GRID, Resamples
from rocequiv.roc.summary import CurveSummary, summarise
from rocequiv.roc.thresholds import (
    OperatingPoint,
    at_level,
    at_power,
    best_threshold,
    best_thresholds,
    break_even,
)

__all__ = [
    "FPR_GRID",
    "RATES",
    "Band",
    "Bootstrap",
    "Confusion",
    "Crossing",
    "CurveSummary",
    "NBest",
    "OperatingPoint",
    "PrecisionRecall",
    "Rate",
    "Resamples",
    "RocCurve",
    "at_level",
    "at_power",
    "best_threshold",
    "best_thresholds",
    "break_even",
    "confusion_matrix",
    "crossing",
    "crossings",
    "n_best_precision",
    "partial_auroc",
    "pecina_average_precision",
    "precision_recall",
    "rate",
    "rate_meanings",
    "rate_names",
    "rate_table",
    "roc_band",
    "roc_curve",
    "summarise",
]
