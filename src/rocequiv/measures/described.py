"""A run's measure again, from its description in summary.json or in a saved model."""

from collections.abc import Mapping
from typing import Any

from rocequiv.measures.base import Measure
from rocequiv.measures.formulas import formula_measures
from rocequiv.measures.registry import REGISTRY, get_measure

KEYS = ("kind", "direction", "formula", "uses", "parts", "needs")


def measure_from(name: str, described: Mapping[str, Any]) -> Measure:
    if described["kind"] != "formula":
        return get_measure(name)
    formulas = {**dict(described.get("parts", ())), name: described["formula"]}
    return formula_measures(formulas, columns_used(described))[-1]


def columns_used(described: Mapping[str, Any]) -> list[str]:
    """The score columns that a formula needs."""
    in_contexts = described.get("needs") == "contexts"
    return [name for name in described.get("uses", ()) if not (in_contexts and _is_context_measure(name))]


def _is_context_measure(name: str) -> bool:
    return name in REGISTRY and REGISTRY[name].needs == "contexts"
