"""The facts that several parts of the report draw on."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.report.headline import Headline
from rocequiv.results import Results
from rocequiv.results.pair_decisions import pair_decisions

Flags = NDArray[np.bool_]


class Overview:
    """Measures are numbered by falling AUROC, and pairs (0, 1), (0, 2), (1, 2), (0, 3), ...

    So the pairs among the best k measures come first, and a large run's page can stop there.
    """

    def __init__(self, results: Results) -> None:
        self.results, self.settings = results, results.settings
        self.names: list[str] = results.measures.index.tolist()
        self.headline = Headline(results)
        self.advice, self.terms = self.headline.advice, self.headline.terms
        self.tests = results.tests
        self.leading = self.tests[0]
        self.adjust: str = self.settings["clustering"]["adjust"]
        self.positives = int(results.labels.sum())
        self.negatives = len(results.labels) - self.positives
        self.described = results.summary["measures"]
        self.noun, self.item = self.terms.noun, self.terms.item
        self.worse, self.better = np.tril_indices(len(self.names), -1)

    @cached_property
    def pairs(self) -> dict[str, pd.DataFrame]:
        """For each test its rows of pairs.tsv in this order, with `rejected` and `at_most` added."""
        index = self.results.measures.index
        tables = {}
        for test in self.tests:
            table = pair_decisions(self.results, test)
            a, b = index.get_indexer(table["a"]), index.get_indexer(table["b"])
            tables[test] = table.iloc[np.lexsort((np.minimum(a, b), np.maximum(a, b)))].reset_index(drop=True)
        return tables

    def against_leader(self) -> pd.DataFrame:
        """The leading test's pairs of the recommended measure, indexed by the other one."""
        place = self.names.index(self.advice.leader)
        own = (self.better == place) | (self.worse == place)
        return self.pairs[self.leading][own].set_axis(self.names[:place] + self.names[place + 1 :])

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
    def same_class(self) -> Flags:
        number = self.clusters.loc[self.names, "class"].to_numpy()
        return number[self.better] == number[self.worse]

    @cached_property
    def identical(self) -> list[list[str]]:
        """The sets of measures that give one ranking, the best first."""
        same = (self.pairs[self.leading]["status"] == "identical").to_numpy()
        first = np.arange(len(self.names))
        np.minimum.at(first, self.worse[same], self.better[same])
        sets: dict[int, list[str]] = {}
        for name, number in zip(self.names, first.tolist(), strict=True):
            sets.setdefault(number, []).append(name)
        return [members for members in sets.values() if len(members) > 1]

    @cached_property
    def bundles(self) -> list[list[str]]:
        """The members of each bundle, by falling AUROC."""
        number = self.results.bundles.set_index("measure").loc[self.names, "bundle"]
        return [members.index.tolist() for _, members in number.groupby(number)]

    def disagreement(self, test: str) -> tuple[int, int]:
        """How many pairs only this test rejects, and how many only the leading one does."""
        own, leading = (self.pairs[name]["rejected"] for name in (test, self.leading))
        return int((own & ~leading).sum()), int((leading & ~own).sum())
