"""The combined classifier: one ranking from several measures, judged by cross-validation."""

from rocequiv.combine.assignment import assign_folds
from rocequiv.combine.evaluation import Combination, cross_validate, merge_folds
from rocequiv.combine.folds import FoldResult, fit_fold, fit_model
from rocequiv.combine.model import Model
from rocequiv.combine.options import CombineOptions

__all__ = [
    "Combination",
    "CombineOptions",
    "FoldResult",
    "Model",
    "assign_folds",
    "cross_validate",
    "fit_fold",
    "fit_model",
    "merge_folds",
]
