"""The facts behind a run's advice: the recommendation, and where it does not hold."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rocequiv.choice.criteria import margin_of
from rocequiv.report import verdicts
from rocequiv.results import Results


@dataclass(frozen=True)
class Reversal:
    """A criterion, or a level of the breakdown, in which a rival clearly beats the recommended measure."""

    criterion: str
    own_value: float
    rival: str
    rival_value: float
    by: str = ""
    level: str = ""


class Advice:
    """`tables` has each criterion's ranks, indexed by measure, and `table` is the leading criterion's.

    `reference` is the measure that the page compares the others with: the recommended one, or the leader.
    """

    def __init__(self, results: Results) -> None:
        self.results = results
        ranks = results.ranks
        self.tables = {
            criterion: ranks[ranks["criterion"] == criterion].set_index("measure")
            for criterion in results.criteria
        }
        self.recommendation = results.recommendation()
        self.criterion = self.recommendation.criterion
        self.table = self.tables[self.criterion]
        self.reference = self.recommendation.recommended or self.recommendation.leader
        self.standings = verdicts.standings(self.recommendation, self.table)
        self.weights = results.weights
        # Under sampling weights, these two describe the whole list and not the labelled rows.
        self.size = float(len(results.labels) if self.weights is None else self.weights.sum())
        self.positive_share = results.prevalence

    @property
    def ignores_shared_words(self) -> bool:
        """Whether the rows are word pairs, and were taken as independent although they may share words."""
        dependence = self.results.dependence
        is_ignored = dependence["setting"] == "none" or bool(dependence["dropped"])
        return self.results.about_words and not dependence["ways"] and is_ignored

    def chance(self, criterion: str, positive_share: float | None = None) -> float:
        """What a random order gives."""
        if criterion == "auroc":
            return 0.5
        if criterion == "partial_auroc":
            return self.results.settings["curves"]["partial_fpr"] ** 2 / 2
        return positive_share or self.positive_share

    @cached_property
    def criteria_reversals(self) -> list[Reversal]:
        """The criteria by which the recommended measure is shown to be more than slightly behind."""
        if not self.recommendation.recommended:
            return []
        found = []
        for criterion, table in self.tables.items():
            own = table.loc[self.reference]
            best = table.iloc[0]
            margin = margin_of(criterion, self.results.settings)
            if not own["shortlist"] and best["value"] - own["value"] > margin:
                found.append(Reversal(criterion, own["value"], table.index[0], best["value"]))
        return found

    @property
    def on_every_shortlist(self) -> list[str]:
        shortlists = [set(table.index[table["shortlist"]]) for table in self.tables.values()]
        return [measure for measure in self.table.index if all(measure in each for each in shortlists)]

    @cached_property
    def levels(self) -> list[pd.DataFrame]:
        """Each level's part of the breakdown under the leading criterion, indexed by measure, best first."""
        table = self.results.breakdown
        parts = table[table["criterion"] == self.criterion].groupby(["by", "level"], sort=False)
        return [part.set_index("measure") for _, part in parts]

    def standing_in(self, level: pd.DataFrame) -> verdicts.Verdict:
        """How the reference measure stands within one level."""
        own = level.loc[self.reference]
        best = level.iloc[0]
        is_close = best["value"] - own["value"] <= self.recommendation.margin
        if not own["shortlist"]:
            return verdicts.SLIGHTLY_BEHIND if is_close else verdicts.BEHIND
        if not is_close and own["value"] < self.chance(self.criterion, own["prevalence"]) < best["low"]:
            return verdicts.BELOW_CHANCE
        return verdicts.COULD_BE_BEST

    @cached_property
    def level_reversals(self) -> list[Reversal]:
        """The levels in which the advice fails, the widest gap first."""
        if not self.recommendation.recommended:
            return []
        found = []
        for level in self.levels:
            if self.standing_in(level) in (verdicts.BEHIND, verdicts.BELOW_CHANCE):
                own = level.loc[self.reference]
                best_value = level["value"].iloc[0]
                found.append(
                    Reversal(
                        self.criterion, own["value"], level.index[0], best_value, own["by"], own["level"]
                    )
                )
        return sorted(found, key=lambda reversal: reversal.own_value - reversal.rival_value)
