"""The combined classifier: several measures in, one ranking out, judged out of fold."""

from rocequiv.combine.assignment import assign_folds
from rocequiv.combine.evaluation import Combination, cross_validate, merge_folds
from rocequiv.combine.folds import FoldResult, fit_fold, fit_model
from rocequiv.combine.model import Model
from rocequiv.combine.options import LEARNERS, SELECTIONS, TRANSFORMS, CombineOptions, SelectionSettings

__all__ = [
    "LEARNERS",
    "SELECTIONS",
    "TRANSFORMS",
    "Combination",
    "CombineOptions",
    "FoldResult",
    "Model",
    "SelectionSettings",
    "assign_folds",
    "cross_validate",
    "fit_fold",
    "fit_model",
    "merge_folds",
]
