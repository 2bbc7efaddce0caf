"""Association measures: the registry, users' formulas and scoring."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rocequiv.measures.base import Measure
from rocequiv.measures.context import ContextSettings, ContextStatistics
from rocequiv.measures.contingency import Contingency
from rocequiv.measures.formulas import formula_measures
from rocequiv.measures.registry import REGISTRY, SETS, Selection, get_measure, select
from rocequiv.measures.scoring import orient, score
from rocequiv.options import Direction

if TYPE_CHECKING:
    from rocequiv.measures.catalogue import catalogue_table, catalogue_text

__all__ = [
    "REGISTRY",
    "SETS",
    "ContextSettings",
    "ContextStatistics",
    "Contingency",
    "Direction",
    "Measure",
    "Selection",
    "catalogue_table",
    "catalogue_text",
    "formula_measures",
    "get_measure",
    "orient",
    "score",
    "select",
]


def __getattr__(name: str) -> Any:
    # Loaded late, or `python -m rocequiv.measures.catalogue` would run the module twice.
    if name in ("catalogue_table", "catalogue_text"):
        return getattr(import_module("rocequiv.measures.catalogue"), name)
    raise AttributeError(f"module 'rocequiv.measures' has no attribute {name!r}")
