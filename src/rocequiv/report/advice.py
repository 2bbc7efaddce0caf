"""What the ranks allow one to advise. The headline and the page put it into words."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rocequiv.results import Results
from rocequiv.roc.units import FEW_DEGREES


@dataclass(frozen=True)
class Upset:
    """A criterion or a level in which a `rival` does clearly better than the overall leader."""

    criterion: str
    own: float
    rival: str
    rivals: float
    by: str = ""
    level: str = ""
    rows: int = 0


class Advice:
    """`tables` has each criterion's ranks, indexed by measure; `table` is that of the leading criterion."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.tables = {
            criterion: results.ranks[results.ranks["criterion"] == criterion].set_index("measure")
            for criterion in results.criteria
        }
        self.criterion = next(iter(self.tables))
        self.table = self.tables[self.criterion]
        self.leader: str = self.table.index[0]
        self.shortlist: list[str] = self.table.index[self.table["shortlist"]].tolist()
        self.df: float | None = results.dependence["df"]
        self.has_few_units = self.df is not None and self.df < FEW_DEGREES
        self.cannot_tell = self.has_few_units and len(self.shortlist) > max(len(self.table) / 2, 1)

    def chance(self, criterion: str, share: float | None = None) -> float:
        """What a random order gives, where this `share` of the rows is positive."""
        if criterion == "partial_auroc":
            return self.results.settings["curves"]["partial_fpr"] ** 2 / 2
        return 0.5 if criterion == "auroc" else share or float(self.results.labels.mean())

    def margin(self, criterion: str) -> float:
        """The loss that does not matter: the setting `margin`, as a share of the criterion's range."""
        settings = self.results.settings
        return settings["margin"] * (settings["curves"]["partial_fpr"] if criterion == "partial_auroc" else 1)

    @property
    def beats_chance(self) -> bool:
        return bool((self.table["low"] > self.chance(self.criterion)).any())

    @cached_property
    def identical(self) -> list[str]:
        """The other measures that give the leader's ranking."""
        if len(self.table) == 1:
            return []
        pairs = self.results.comparison.pairs
        same = pairs[(pairs["status"] == "identical") & (pairs[["a", "b"]] == self.leader).any(axis=1)]
        return [measure for measure in self.table.index[1:] if measure in {*same["a"], *same["b"]}]

    def as_good(self, criterion: str) -> list[str]:
        """Those on the shortlist that are shown to lose no more than the margin; the leader may be one."""
        if self.cannot_tell or not self.beats_chance:
            return []
        table = self.tables[criterion]
        return table.index[table["shortlist"] & (table["behind_at_most"] <= self.margin(criterion))].tolist()

    def for_these_units(self, criterion: str) -> list[str]:
        """The shortlist with the rows taken as independent."""
        return self.results.criteria[criterion]["independent_shortlist"]

    def contenders(self, criterion: str) -> list[str]:
        """The shortlist; where the data cannot tell, that for these very units."""
        table = self.tables[criterion]
        return (
            self.for_these_units(criterion) if self.cannot_tell else table.index[table["shortlist"]].tolist()
        )

    @cached_property
    def disagreements(self) -> list[Upset]:
        """The criteria by which the leader is shown not to be the best."""
        return [
            Upset(criterion, table.at[self.leader, "value"], table.index[0], table["value"].iloc[0])
            for criterion, table in self.tables.items()
            if self.leader not in self.contenders(criterion)
        ]

    @property
    def on_every_shortlist(self) -> list[str]:
        shared = set.intersection(*(set(self.contenders(criterion)) for criterion in self.tables))
        return [measure for measure in self.table.index if measure in shared]

    @cached_property
    def levels(self) -> list[pd.DataFrame]:
        """Each level's part of the breakdown under the leading criterion, indexed by measure, best first."""
        table = self.results.breakdown
        parts = table[table["criterion"] == self.criterion].groupby(["by", "level"], sort=False)
        return [part.set_index("measure") for _, part in parts]

    def upset_in(self, level: pd.DataFrame) -> Upset | None:
        """If the leader is more than the margin behind there, and either shown to be behind, or below chance
        where the level's best is shown to be above."""
        own, best = level.loc[self.leader], level.iloc[0]
        chance = self.chance(self.criterion, own["positives"] / own["n"])
        is_beaten = not own["shortlist"] or own["value"] < chance < best["low"]
        if not is_beaten or best["value"] - own["value"] <= self.margin(self.criterion):
            return None
        return Upset(
            self.criterion, own["value"], best.name, best["value"], own["by"], own["level"], own["n"]
        )

    @cached_property
    def reversals(self) -> list[Upset]:
        """The levels that reverse the advice, the widest gap first."""
        return sorted(
            filter(None, map(self.upset_in, self.levels)), key=lambda upset: upset.own - upset.rivals
        )
