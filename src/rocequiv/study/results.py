"""A study's results as objects, with the advice that follows from them."""

import json
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.errors import InputError
from rocequiv.measures import get_measure
from rocequiv.results.naming import display_names, well_known
from rocequiv.results.reading import ResultFiles
from rocequiv.study.earlier import current_differences, current_facts
from rocequiv.study.losses import by_dataset


class Study(ResultFiles):
    """The tables of a study, each read on first use. `Study.open(folder)` reads its results folder.

    Whatever is not a whole table speaks of the leading criterion.
    """

    @cached_property
    def facts(self) -> dict[str, Any]:
        """study.json: `criteria`, `analyses`, those `left_out` with their reasons, `notes` and `measures`."""
        stored = json.loads(self.file("study.json").read_bytes())
        return stored if "beats_chance" in stored else current_facts(stored, self)

    @property
    def criterion(self) -> str:
        return self.facts["criteria"][0]

    @cached_property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(analysis["dataset"] for analysis in self.facts["analyses"]))

    @cached_property
    def varied(self) -> dict[str, list[str]]:
        """The values of each varied key, as text."""
        pairs = dict.fromkeys((key, text) for each in self.facts["analyses"] for key, text in each["varied"])
        return {key: [text for own, text in pairs if own == key] for key, _ in pairs}

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """study.tsv."""
        return self.table("study.tsv", "analysis", "dataset", "measure", "same_as", *self.varied)

    @cached_property
    def measures(self) -> pd.DataFrame:
        """study_measures.tsv."""
        return self.table("study_measures.tsv", "measure")

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """study_pairs.tsv."""
        return self.table("study_pairs.tsv", "a", "b")

    @cached_property
    def differences(self) -> pd.DataFrame:
        """study_differences.tsv."""
        stored = self.table("study_differences.tsv", "a", "b", "dataset")
        return stored if "low" in stored else current_differences(stored, self.facts, self.settings)

    @cached_property
    def together(self) -> pd.DataFrame:
        """study_bundles.tsv."""
        return self.table("study_bundles.tsv", "a", "b")

    @cached_property
    def titles(self) -> dict[str, str]:
        """What each measure is called, by id."""
        titles = {measure: entry["title"] for measure, entry in self.facts["measures"].items()}
        for name, title in self.settings.get("names", {}).items():
            if measure := self.id_of(name):
                titles[measure] = title
        return display_names(titles, titles.__getitem__)

    def id_of(self, name: str) -> str | None:
        """The study's measure with this id or alias, in any letter case."""
        known = self.facts["measures"]
        if name in known:
            return name
        spellings = {measure.casefold(): measure for measure in known}
        try:
            return spellings.get(name.casefold()) or spellings.get(get_measure(name).id)
        except InputError:
            return None

    def definition(self, measure: str) -> dict[str, Any]:
        """The measure's entry in an analysis's summary.json, with its `kind`, `direction` and `formula`."""
        entry = self.facts["measures"][measure]
        if "direction" not in entry:
            raise InputError(
                f"This study is from an earlier release and does not say how {measure} is computed. "
                "Use one of the runs that it was made from."
            )
        return entry

    @property
    def noun(self) -> str:
        return (
            "scorer"
            if all(each["kind"] == "column" for each in self.facts["measures"].values())
            else "measure"
        )

    def leading(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[table["criterion"] == self.criterion]

    def standings(self, criterion: str | None = None) -> pd.DataFrame:
        """Rows of study_measures.tsv by measure. `everywhere` marks those that all data sets have."""
        criterion = criterion or self.criterion
        rows = self.measures[self.measures["criterion"] == criterion].set_index("measure")
        possible = self.ranks.loc[self.ranks["criterion"] == criterion, "dataset"].nunique()
        return rows.assign(everywhere=rows["datasets"] == possible)

    @cached_property
    def common(self) -> list[str]:
        """The measures that every data set has, by rising mean loss."""
        standings = self.standings()
        return standings.index[standings["everywhere"]].tolist()

    @property
    def recommended(self) -> str | None:
        """None if nothing beats chance, or if fewer than two measures are in every data set."""
        if len(self.common) < 2 or not self.facts["beats_chance"]:
            return None
        return self.common[0]

    @cached_property
    def by_dataset(self) -> pd.DataFrame:
        """Each measure's mean `value`, `rank`, `loss` and `shortlist` in each data set."""
        return by_dataset(self.leading(self.ranks))

    @cached_property
    def held_out(self) -> pd.DataFrame:
        """For each `dataset`, the `measure` that all the others would choose, and its `loss` on this one."""
        losses = self.by_dataset.pivot(index="measure", columns="dataset", values="loss").loc[
            sorted(self.common)
        ]
        rows = []
        for dataset in self.datasets if self.common and losses.shape[1] > 1 else ():
            if dataset in losses:
                chosen = losses.drop(columns=dataset).mean(axis=1).idxmin()
                rows.append((dataset, chosen, losses.at[chosen, dataset]))
        return pd.DataFrame(rows, columns=["dataset", "measure", "loss"])

    def against(self, measure: str) -> pd.DataFrame:
        """Rows of study_pairs.tsv as this measure less each other one, by that one."""
        pairs = self.leading(self.pairs)
        first, second = (
            pairs[pairs["a"] == measure].set_index("b"),
            pairs[pairs["b"] == measure].set_index("a"),
        )
        ends = {"difference": "difference", "low": "high", "high": "low"}
        ends |= {"new_low": "new_high", "new_high": "new_low"}
        turned = second.assign(**{new: 0 - second[old] for new, old in ends.items()})
        return pd.concat([first.drop(columns="a"), turned.drop(columns="b")]).rename_axis("measure")

    def forest_pair(self, wanted: Sequence[str] = ()) -> list[str]:
        """That pair if any data set has it; else the best, and a well-known or the next best that differs."""
        if wanted and wanted[1] in self.against(wanted[0]).index:
            return list(wanted)
        order = self.standings().index
        first = next((name for name in order if len(self.against(name))), order[0])
        gaps = self.against(first)["difference"]
        others = [name for name in order if name in gaps]
        known = [name for name in others if name in well_known(others)]
        return [first, next((name for name in [*known, *others] if gaps[name] != 0), others[0])]

    @cached_property
    def overlapping(self) -> list[str]:
        """The data sets that read a file which another reads too."""
        sources = {each["dataset"]: set(each["sources"]) for each in self.facts["analyses"]}
        shared = {
            name for pair in combinations(sources, 2) if sources[pair[0]] & sources[pair[1]] for name in pair
        }
        return [name for name in self.datasets if name in shared]

    def undivided(self, names: list[str]) -> list[tuple[int, int]]:
        """The longest runs of these measures, as first and last place, in which no pair is rejected."""
        place = {name: at for at, name in enumerate(names)}
        pairs = self.leading(self.pairs)
        rejected = pairs[
            (pairs["p_holm"] <= self.settings["alpha"]) & pairs["a"].isin(names) & pairs["b"].isin(names)
        ]
        reach = np.full(len(names), len(names) - 1)
        for a, b in zip(rejected["a"].map(place), rejected["b"].map(place), strict=True):
            reach[: min(a, b) + 1] = np.minimum(reach[: min(a, b) + 1], max(a, b) - 1)
        return [
            (at, int(end)) for at, end in enumerate(reach) if end > at and (at == 0 or end > reach[at - 1])
        ]
