"""The ranks, the recommendations and the breakdown of one analysis, under its settings."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd

from rocequiv.choice import criteria
from rocequiv.choice.advice import Recommendation, preferred, recommend
from rocequiv.choice.breakdown import Breakdown, FixedWords, breakdown
from rocequiv.choice.chance import beats_chance
from rocequiv.choice.estimates import Estimates, RankingOf
from rocequiv.choice.levels import PATTERN_COLUMNS, Codes
from rocequiv.choice.more_labels import more_labels
from rocequiv.choice.near_identical import near_identical_sets
from rocequiv.inputs import dependence
from rocequiv.roc.curve import RocCurve
from rocequiv.roc.precision import longest_list, n_best_precision
from rocequiv.roc.units import Units


@dataclass(frozen=True)
class Ranks:
    """ranks.tsv, differences.tsv and ranks.json.

    `facts` has an entry for each criterion, with the median `design_effect` of its differences, the
    `independent_shortlist`, whether any scorer `beats_chance`, and the `recommendation`.
    """

    table: pd.DataFrame
    differences: pd.DataFrame
    facts: dict[str, dict[str, Any]]


def chosen_criteria(settings: Mapping[str, Any], size: float) -> list[criteria.Criterion]:
    """The criteria for a list of this size. Only the default ones are left out if they do not fit."""
    names = list(settings["criteria"])
    if tuple(names) == criteria.DEFAULT_CRITERIA:
        names = criteria.fitting(names, size)
    return criteria.named(names, settings["curves"]["partial_fpr"])


class Adviser:
    """Recommends a measure under any criterion, from the facts that all criteria share.

    `settings` holds confidence, seed, margin, prefer and curves.partial_fpr. `summary` is summary.json,
    which says what each measure needs and how the directions were found.
    """

    def __init__(
        self,
        names: Sequence[str],
        ranking_of: RankingOf,
        units: Units,
        settings: Mapping[str, Any],
        summary: Mapping[str, Any],
    ) -> None:
        self.settings = settings
        self.needs = {name: entry.get("needs") for name, entry in summary.get("measures", {}).items()}
        self.aurocs = Estimates(
            criteria.criterion("auroc"), sorted(names), ranking_of, units, settings["confidence"]
        )
        both_sides = bool(summary.get("directions_from_data"))
        self.beats_chance = beats_chance(self.aurocs, settings["seed"], both_sides=both_sides)
        self.sets = near_identical_sets(self.aurocs.names, ranking_of)

    def estimates(self, criterion: criteria.Criterion) -> Estimates:
        aurocs = self.aurocs
        if criterion.name == "auroc":
            return aurocs
        return Estimates(criterion, aurocs.names, aurocs.ranking_of, aurocs.units, aurocs.confidence)

    def recommend(self, ranks: pd.DataFrame) -> Recommendation:
        """From the ranks under one criterion."""
        criterion = ranks["criterion"].iloc[0]
        units = self.aurocs.units
        return recommend(
            ranks.set_index("measure"),
            criterion=criterion,
            margin=criteria.margin_of(criterion, self.settings),
            prefer=preferred(self.settings.get("prefer"), self.aurocs.names),
            sets=self.sets,
            counts_only=[name for name, needs in self.needs.items() if needs == "counts"],
            needs_more=[name for name, needs in self.needs.items() if needs == "contexts"],
            beats_chance=self.beats_chance,
            df=units.df if units else None,
        )


def with_recommendation(ranks: pd.DataFrame, recommendation: Recommendation) -> pd.DataFrame:
    return ranks.assign(
        recommended=ranks["measure"] == recommendation.recommended,
        same_as=ranks["measure"].map(recommendation.same_as),
    )


def ranks_of(
    names: Sequence[str],
    ranking_of: RankingOf,
    units: Units,
    settings: Mapping[str, Any],
    summary: Mapping[str, Any] | None = None,
    *,
    stored: pd.DataFrame | None = None,
) -> Ranks:
    """Rank by each of the setting `criteria`, and recommend a measure. See `Adviser` for the arguments.

    `stored` holds the ranks of an earlier release, which are then kept in place of new ones.
    """
    adviser = Adviser(names, ranking_of, units, settings, summary or {})
    seed = settings["seed"]
    tables = []
    differences = []
    facts = {}
    for criterion in chosen_criteria(settings, longest_list(ranking_of(names[0]))):
        estimates = adviser.estimates(criterion)
        if stored is None:
            table = _with_digits_of_n_best(estimates.ranks(seed), estimates)
        else:
            table = stored[stored["criterion"] == criterion.name]
        recommendation = _with_forecast(adviser.recommend(table), estimates, seed)
        tables.append(with_recommendation(table, recommendation))
        differences.append(estimates.differences())
        facts[criterion.name] = {
            "design_effect": estimates.design_effect,
            "independent_shortlist": estimates.independent_shortlist(seed)
            if units
            else recommendation.shortlist,
            "beats_chance": adviser.beats_chance,
            "recommendation": asdict(recommendation),
        }
    return Ranks(pd.concat(tables, ignore_index=True), pd.concat(differences, ignore_index=True), facts)


def _with_digits_of_n_best(ranks: pd.DataFrame, estimates: Estimates) -> pd.DataFrame:
    """n_best.tsv adds up the rows in another order, and the two tables should agree to the last digit."""
    length = estimates.criterion.length
    if not length:
        return ranks
    curves = (RocCurve(estimates.ranking_of(name), estimates.units) for name in ranks["measure"])
    lists = [n_best_precision(curve, length, confidence=estimates.confidence) for curve in curves]
    return ranks.assign(
        value=[each.precision for each in lists],
        low=[each.low for each in lists],
        high=[each.high for each in lists],
    )


def _with_forecast(recommendation: Recommendation, estimates: Estimates, seed: int) -> Recommendation:
    if recommendation.status not in ("open", "few_units"):
        return recommendation
    measure = recommendation.recommended or recommendation.leader
    return replace(recommendation, more_labels=more_labels(estimates, measure, recommendation.margin, seed))


def breakdown_of(
    candidates: pd.DataFrame,
    names: Sequence[str],
    ranking_of: RankingOf,
    units: Units,
    settings: Mapping[str, Any],
) -> Breakdown:
    def word_units_of(rows: Codes) -> tuple[Units, FixedWords]:
        described = dependence.describe(candidates.iloc[rows], "auto", [])
        return dependence.units_of_run(candidates.iloc[rows], described), dependence.fixed_words(described)

    fixes_words = settings.get("dependence") == "auto" and dependence.word_columns(candidates)
    return breakdown(
        _breakdown_columns(candidates, settings["breakdown"]),
        sorted(names),
        ranking_of,
        units,
        patterns={name: candidates[name] for name in PATTERN_COLUMNS if name in candidates},
        chosen=chosen_criteria(settings, longest_list(ranking_of(names[0]))),
        confidence=settings["confidence"],
        seed=settings["seed"],
        word_units_of=word_units_of if fixes_words else None,
    )


def _breakdown_columns(candidates: pd.DataFrame, setting: str | Sequence[str]) -> dict[str, pd.Series]:
    """`frequency` means the bands of f, unless the candidates have a column of that name."""
    wanted = dependence.named_columns(setting)
    if setting == "auto":
        wanted = [name for name in (*PATTERN_COLUMNS, "category") if name in candidates]
        if "f" in candidates:
            wanted.append("frequency")
    sources = {"frequency": "f"} if "f" in candidates and "frequency" not in candidates else {}
    return {name: dependence.column_of(candidates, sources.get(name, name), "breakdown") for name in wanted}
