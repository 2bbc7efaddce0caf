"""The ranks and the breakdown of one analysis, under its settings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from rocequiv.choice import criteria
from rocequiv.choice.breakdown import Breakdown, breakdown
from rocequiv.choice.ranks import Estimates
from rocequiv.inputs.dependence import column_of, named_columns
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import Units

_AUTOMATIC = ("pos", "relation", "category")


@dataclass(frozen=True)
class Ranks:
    """ranks.tsv and differences.tsv. `facts` has, for each criterion, the median `design_effect` of its
    differences and the `independent_shortlist`, which holds for these very units."""

    table: pd.DataFrame
    differences: pd.DataFrame
    facts: dict[str, dict[str, Any]]


def chosen_criteria(settings: Mapping[str, Any], rows: int) -> list[criteria.Criterion]:
    names = list(settings["criteria"])
    if tuple(names) == criteria.DEFAULT_CRITERIA:
        names = criteria.fitting(names, rows)
    return [criteria.criterion(name, settings["curves"]["partial_fpr"]) for name in names]


def ranks_of(
    names: Sequence[str], ranking_of: Callable[[str], Ranking], units: Units, settings: Mapping[str, Any]
) -> Ranks:
    """`settings` holds criteria, confidence, seed and curves.partial_fpr."""
    tables, differences, facts = [], [], {}
    for criterion in chosen_criteria(settings, ranking_of(names[0]).n):
        found = Estimates(criterion, sorted(names), ranking_of, units, settings["confidence"])
        tables.append(found.ranks(settings["seed"]))
        differences.append(found.differences())
        plain = found.ranks(settings["seed"], independent=True) if units else tables[-1]
        facts[criterion.name] = {
            "design_effect": found.design_effect,
            "independent_shortlist": plain.loc[plain["shortlist"], "measure"].tolist(),
        }
    return Ranks(pd.concat(tables, ignore_index=True), pd.concat(differences, ignore_index=True), facts)


def breakdown_of(
    candidates: pd.DataFrame,
    names: Sequence[str],
    ranking_of: Callable[[str], Ranking],
    units: Units,
    settings: Mapping[str, Any],
) -> Breakdown:
    """`frequency` names the bands of f, unless the candidates have a column of that name."""
    wanted = named_columns(settings["breakdown"])
    if settings["breakdown"] == "auto":
        wanted = [name for name in _AUTOMATIC if name in candidates] + ["frequency"] * ("f" in candidates)
    source = {"frequency": "f"} if "f" in candidates and "frequency" not in candidates else {}
    columns = {name: column_of(candidates, source.get(name, name), "breakdown") for name in wanted}
    chosen = chosen_criteria(settings, len(candidates))
    return breakdown(
        columns, sorted(names), ranking_of, units, chosen, settings["confidence"], settings["seed"]
    )
