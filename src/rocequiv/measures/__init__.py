"""Association measures: the registry, users' formulas and scoring."""

from rocequiv._base.options import Direction
from rocequiv.measures.base import Measure
from rocequiv.measures.context import ContextSettings, ContextStatistics
from rocequiv.measures.contingency import Contingency
from rocequiv.measures.formulas import formula_measures
from rocequiv.measures.registry import REGISTRY, SETS, Selection, get_measure, select
from rocequiv.measures.scoring import orient, score

__all__ = [
    "REGISTRY",
    "SETS",
    "ContextSettings",
    "ContextStatistics",
    "Contingency",
    "Direction",
    "Measure",
    "Selection",
    "formula_measures",
    "get_measure",
    "orient",
    "score",
    "select",
]
