"""A study's results as objects, with the advice that follows from them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.errors import InputError
from rocequiv._base.files import read_json
from rocequiv.choice.advice import Recommendation
from rocequiv.measures.registry import find_measure
from rocequiv.results.naming import display_names
from rocequiv.results.reading import ResultFiles
from rocequiv.study.earlier import Completed, completed
from rocequiv.study.gathering import BREAKDOWN_TEXTS
from rocequiv.study.losses import by_dataset
from rocequiv.study.naming import DatasetWords
from rocequiv.study.pairs import is_beaten, turned

_VISIBLE_DIFFERENCE = 0.001  # a smaller one is that of near-identical measures, and shows as 0.000


class Study(ResultFiles):
    """The tables of a study, each read on first use. `Study.open(folder)` reads its results folder.

    Anything that is not a whole table is about the leading criterion.
    """

    @cached_property
    def _stored_facts(self) -> dict[str, Any]:
        return read_json(self.file("study.json"))

    @cached_property
    def _earlier(self) -> Completed | None:
        if "recommendations" in self._stored_facts:
            return None
        return completed(self, self._stored_facts, self.ranks)

    @property
    def facts(self) -> dict[str, Any]:
        """study.json: the `criteria`, `measures` and `analyses`, those `left_out`, and the conclusions."""
        return self._earlier.facts if self._earlier else self._stored_facts

    @property
    def criterion(self) -> str:
        """The leading criterion."""
        return self._stored_facts["criteria"][0]

    @cached_property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(analysis["dataset"] for analysis in self._stored_facts["analyses"]))

    @cached_property
    def varied(self) -> dict[str, list[str]]:
        """The values of each varied key, as text."""
        values: dict[str, dict[str, None]] = {}
        for analysis in self._stored_facts["analyses"]:
            for key, text in analysis["varied"]:
                values.setdefault(key, {})[text] = None
        return {key: list(texts) for key, texts in values.items()}

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """study.tsv: every analysis's ranks."""
        return self.table("study.tsv", "analysis", "dataset", "measure", "same_as", *self.varied)

    @cached_property
    def measures(self) -> pd.DataFrame:
        """study_measures.tsv: each measure's means, its top groups, and whether it is recommended."""
        if self._earlier:
            return self._earlier.measures
        return self.table("study_measures.tsv", "measure").astype({"top_group_new": "boolean"})

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """study_pairs.tsv: each pair's mean difference, on these data sets and on new ones."""
        return self._earlier.pairs if self._earlier else self.table("study_pairs.tsv", "a", "b")

    @cached_property
    def differences(self) -> pd.DataFrame:
        """study_differences.tsv: each pair's difference in each data set."""
        if self._earlier:
            return self._earlier.differences
        return self.table("study_differences.tsv", "a", "b", "dataset")

    @cached_property
    def together(self) -> pd.DataFrame:
        """study_bundles.tsv: the share of data sets in which each pair lies in one bundle."""
        return self.table("study_bundles.tsv", "a", "b")

    @cached_property
    def breakdown(self) -> pd.DataFrame:
        """study_breakdown.tsv: every analysis's breakdown."""
        if self._earlier:
            return self._earlier.breakdown
        return self.table("study_breakdown.tsv", *BREAKDOWN_TEXTS)

    @cached_property
    def titles(self) -> dict[str, str]:
        """What each measure is called, by its id."""
        titles = {measure: entry["title"] for measure, entry in self._stored_facts["measures"].items()}
        for name, title in self.settings.get("names", {}).items():
            if measure := self.id_of(name):
                titles[measure] = title
        return display_names(titles, titles.__getitem__)

    def id_of(self, name: str) -> str | None:
        """The study's measure with this id or alias, in any letter case."""
        known = self._stored_facts["measures"]
        if name in known:
            return name
        spellings = {measure.casefold(): measure for measure in known}
        built_in = find_measure(name)
        return spellings.get(name.casefold()) or (spellings.get(built_in.id) if built_in else None)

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
        """The word for what is compared: "measure", or "scorer" if all are the user's own columns."""
        kinds = {entry["kind"] for entry in self._stored_facts["measures"].values()}
        return "scorer" if kinds == {"column"} else "measure"

    @cached_property
    def words(self) -> DatasetWords:
        """What the data sets are called: they may be the folds or the classes of one table."""
        return DatasetWords.of(self.facts["parts"])

    def leading(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table's rows for the leading criterion."""
        return table[table["criterion"] == self.criterion]

    def standings(self, criterion: str | None = None) -> pd.DataFrame:
        """Rows of study_measures.tsv by measure. `everywhere` marks those that all data sets have."""
        criterion = criterion or self.criterion
        rows = self.measures[self.measures["criterion"] == criterion].set_index("measure")
        possible = self.ranks.loc[self.ranks["criterion"] == criterion, "dataset"].nunique()
        return rows.assign(everywhere=rows["datasets"] == possible)

    @cached_property
    def common(self) -> list[str]:
        """The measures that every data set has, the least mean loss first."""
        standings = self.standings()
        return standings.index[standings["everywhere"]].tolist()

    def recommendation(self, criterion: str | None = None) -> Recommendation | None:
        """What to use, what is as good and what to avoid. None if fewer than two are in every data set."""
        stored = self.facts["recommendations"]
        name = criterion or self.criterion
        if name not in stored:
            raise InputError(f"This study has no criterion {name!r}. It has {', '.join(stored)}.")
        return Recommendation.from_json(stored[name]) if stored[name] else None

    @property
    def recommended(self) -> str | None:
        """None if nothing beats chance, or if fewer than two measures are in every data set."""
        recommendation = self.recommendation()
        return recommendation.recommended if recommendation else None

    @cached_property
    def by_dataset(self) -> pd.DataFrame:
        """Each measure's mean `value`, `low`, `high`, `rank`, `loss` and `shortlist` in each data set."""
        return by_dataset(self.leading(self.ranks))

    @cached_property
    def held_out(self) -> pd.DataFrame:
        """For each `dataset`, the `measure` that loses least on all others, and its `loss` on this one."""
        losses = self.by_dataset.pivot(index="measure", columns="dataset", values="loss")
        losses = losses.loc[sorted(self.common)]
        rows = []
        if len(losses) > 1 and losses.shape[1] > 1 and not self.facts["parts"]:
            for dataset in filter(losses.columns.__contains__, self.datasets):
                chosen = losses.drop(columns=dataset).mean(axis=1).idxmin()
                rows.append((dataset, chosen, losses.at[chosen, dataset]))
        return pd.DataFrame(rows, columns=["dataset", "measure", "loss"])

    def against(self, measure: str) -> pd.DataFrame:
        """Rows of study_pairs.tsv as this measure minus each other one, indexed by that one."""
        return _starting_with(measure, self.leading(self.pairs)).set_index("b").rename_axis("measure")

    def between(self, first: str, second: str) -> pd.DataFrame:
        """Rows of study_differences.tsv as the first measure minus the second, indexed by data set."""
        rows = _starting_with(first, self.leading(self.differences))
        return rows[rows["b"] == second].set_index("dataset")

    def forest_pair(self, wanted: Sequence[str] = ()) -> list[str]:
        """That pair if some data set has it. Else the recommended measure and a telling rival, if any."""
        if wanted and wanted[1] in self.against(wanted[0]).index:
            return list(wanted)
        order = self.standings().index.tolist()
        recommendation = self.recommendation()
        rivals = order
        if recommendation and recommendation.recommended:
            order = [recommendation.recommended, *order]
            rivals = [*recommendation.undecided, *reversed(recommendation.avoid), *rivals]
        for first in order:
            gaps = self.against(first)["difference"]
            if present := [name for name in rivals if name in gaps]:
                telling = [name for name in present if abs(gaps[name]) >= _VISIBLE_DIFFERENCE]
                return [first, (telling or present)[0]]
        return []

    def undivided(self, names: list[str]) -> list[tuple[int, int]]:
        """The longest stretches of these measures in which no pair differs on new data sets.

        Each is given by its first and last position.
        """
        place = {name: position for position, name in enumerate(names)}
        pairs = self.leading(self.pairs)
        pairs = pairs[pairs["a"].isin(names) & pairs["b"].isin(names)]
        rejected = pairs[is_beaten(pairs["p_value"], self.settings["alpha"], len(names))]
        ends = np.full(len(names), len(names) - 1)
        for a, b in zip(rejected["a"].map(place), rejected["b"].map(place), strict=True):
            upper, lower = sorted((a, b))
            ends[: upper + 1] = np.minimum(ends[: upper + 1], lower - 1)
        return [
            (start, int(end))
            for start, end in enumerate(ends)
            if end > start and (start == 0 or end > ends[start - 1])
        ]


def _starting_with(measure: str, pairs: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([pairs[pairs["a"] == measure], turned(pairs[pairs["b"] == measure])])
