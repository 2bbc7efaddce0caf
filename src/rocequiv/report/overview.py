"""The facts that several parts of a run's page draw on."""

from functools import cached_property

import numpy as np
import pandas as pd
from markupsafe import Markup
from numpy.typing import NDArray

from rocequiv.report.advice import Advice
from rocequiv.report.headline import Headline
from rocequiv.report.terms import Terms
from rocequiv.results import Results
from rocequiv.results.pair_decisions import pair_decisions

_FEWEST_FEATURED = 6


class Overview:
    """Measures are numbered by falling AUROC, and pairs as (0, 1), (0, 2), (1, 2), (0, 3), ...

    So the pairs among the best k measures come first, and a large run's page can stop there.
    `earlier` and `later` hold the two numbers of each pair.
    """

    def __init__(self, results: Results) -> None:
        self.results = results
        self.settings = results.settings
        self.advice = Advice(results)
        self.terms = Terms(results)
        self.noun = self.terms.noun
        self.item = self.terms.item
        self.names: list[str] = results.measures.index.tolist()
        self.described = results.summary["measures"]
        self.tests = results.tests
        self.leading = self.tests[0]
        self.adjust: str = self.settings["clustering"]["adjust"]
        self.positives = int(results.labels.sum())
        self.negatives = len(results.labels) - self.positives
        self.later, self.earlier = np.tril_indices(len(self.names), -1)

    @cached_property
    def headline(self) -> list[Markup]:
        return Headline(self.advice, self.terms).sentences()

    @cached_property
    def featured(self) -> list[str]:
        """The measures that the headline names, filled up with the best, in the leading criterion's order.

        Near-identical measures are featured once, unless the headline gives them different standings.
        """
        advice = self.advice
        same_as = advice.recommendation.same_as
        chosen: dict[tuple[str, bool], str] = {}
        for measure in [advice.reference, *self.terms.named_in(self.headline)]:
            chosen.setdefault((same_as[measure], bool(advice.table.at[measure, "shortlist"])), measure)
        featured = set(chosen.values())
        for measure in advice.table.index:
            if len(featured) >= _FEWEST_FEATURED:
                break
            if all(same_as[other] != same_as[measure] for other in featured):
                featured.add(same_as[measure])
        order = sorted(advice.table.index, key=lambda measure: measure != advice.reference)
        return [measure for measure in order if measure in featured]

    @property
    def first_pair(self) -> list[str]:
        """The pair that the page opens with: the reference, and the next featured measure."""
        others = [measure for measure in (*self.featured, *self.names) if measure != self.advice.reference]
        return [self.advice.reference, others[0]]

    @cached_property
    def near_identical_sets(self) -> list[list[str]]:
        """The sets of two or more, each beginning with the measure that stands for it."""
        same_as = self.advice.recommendation.same_as
        sets: dict[str, list[str]] = {}
        for measure in self.advice.table.index:
            members = sets.setdefault(same_as[measure], [same_as[measure]])
            if measure != members[0]:
                members.append(measure)
        return [members for members in sets.values() if len(members) > 1]

    def near_identical(self, measure: str) -> list[str]:
        """The other members of a measure's near-identical set."""
        members = next((members for members in self.near_identical_sets if measure in members), [])
        return [other for other in members if other != measure]

    def in_pair_order(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table with one row for each pair `a` and `b`, in the order of the pairs' numbers."""
        a = self.results.measures.index.get_indexer(table["a"])
        b = self.results.measures.index.get_indexer(table["b"])
        return table.iloc[np.lexsort((np.minimum(a, b), np.maximum(a, b)))].reset_index(drop=True)

    @cached_property
    def pairs(self) -> dict[str, pd.DataFrame]:
        """Each test's `pair_decisions`."""
        return {test: self.in_pair_order(pair_decisions(self.results, test)) for test in self.tests}

    @cached_property
    def differences(self) -> dict[str, pd.DataFrame]:
        """Each criterion's rows of differences.tsv."""
        parts = self.results.differences.groupby("criterion", sort=False)
        return {criterion: self.in_pair_order(rows) for criterion, rows in parts}

    def pair_number(self, one: str, other: str) -> int:
        earlier, later = sorted([self.names.index(one), self.names.index(other)])
        return later * (later - 1) // 2 + earlier

    @cached_property
    def clusters(self) -> pd.DataFrame:
        """clusters.tsv indexed by measure, in the tree's leaf order."""
        return self.results.clustering().table.set_index("measure")

    @cached_property
    def classes(self) -> list[list[str]]:
        """The members of each class, its representative first; the best representative first."""
        ranked = self.clusters.loc[self.names].sort_values("representative", ascending=False, kind="stable")
        return [members.index.tolist() for _, members in ranked.groupby("class", sort=False)]

    @cached_property
    def same_class(self) -> NDArray[np.bool_]:
        number = self.clusters.loc[self.names, "class"].to_numpy()
        return number[self.earlier] == number[self.later]

    @cached_property
    def is_identical(self) -> NDArray[np.bool_]:
        return (self.pairs[self.leading]["status"] == "identical").to_numpy()

    @cached_property
    def identical(self) -> list[list[str]]:
        """The sets of measures that give one ranking, the best first."""
        first_member = np.arange(len(self.names))
        np.minimum.at(first_member, self.later[self.is_identical], self.earlier[self.is_identical])
        sets: dict[int, list[str]] = {}
        for name, number in zip(self.names, first_member.tolist(), strict=True):
            sets.setdefault(number, []).append(name)
        return [members for members in sets.values() if len(members) > 1]

    @cached_property
    def bundles(self) -> list[list[str]]:
        """The members of each bundle, by falling AUROC."""
        number = self.results.bundles.set_index("measure").loc[self.names, "bundle"]
        return [members.index.tolist() for _, members in number.groupby(number)]

    def disagreement(self, test: str) -> tuple[int, int]:
        """How many pairs only this test rejects, and how many only the leading one does."""
        own = self.pairs[test]["rejected"]
        leading = self.pairs[self.leading]["rejected"]
        return int((own & ~leading).sum()), int((leading & ~own).sum())
