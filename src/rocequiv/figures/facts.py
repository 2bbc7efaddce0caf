"""What a figure and its caption are about: a run, one of its tests, and the measures to show."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rocequiv._base.text import percent
from rocequiv.clustering import Clustering
from rocequiv.figures.catalogue import shown_test
from rocequiv.figures.options import FigureOptions
from rocequiv.results import Results
from rocequiv.results.naming import OF_SCORES, OF_WORDS, Words, display_names, outcome_names, well_known

_TYPICAL = 6
_PAIR_AMONG = 20  # the best measures, among which a telling pair is sought
_TELLING_LOG10_P = -3  # clearly rejected, with T still near its null distribution


@dataclass(frozen=True)
class Facts:
    results: Results
    options: FigureOptions
    test: str

    @cached_property
    def clustering(self) -> Clustering:
        return self.results.clustering(self.test)

    @cached_property
    def group(self) -> dict[str, int]:
        table = self.clustering.table
        return dict(zip(table["measure"], table["group"].tolist(), strict=True))

    @cached_property
    def names(self) -> list[str]:
        """All measures, the best AUROC first."""
        return self.results.measures.index.tolist()

    @cached_property
    def titles(self) -> dict[str, str]:
        """The name that each is shown under."""
        return display_names(self.names, self.results.name)

    @cached_property
    def words(self) -> Words:
        return OF_WORDS if self.results.about_words else OF_SCORES

    @property
    def confidence(self) -> str:
        return percent(self.results.settings["confidence"])

    @cached_property
    def ranks(self) -> dict[str, pd.DataFrame]:
        """For each criterion, the leading one first, its rows of ranks.tsv by measure."""
        parts = self.results.ranks.groupby("criterion", sort=False)
        return {str(criterion): rows.set_index("measure") for criterion, rows in parts}

    @property
    def criterion(self) -> str:
        return next(iter(self.ranks))

    @cached_property
    def chosen(self) -> list[str]:
        """The user's measures, as far as the run has them."""
        return [name for name in dict.fromkeys(self.options.measures) if name in self.names]

    @cached_property
    def selected(self) -> list[str]:
        """The user's measures, or all of a few. Else the best, the well-known, and then the next best.

        The best by a further criterion comes too, if the leading one's best is not on its shortlist.
        """
        ranked = self.ranks[self.criterion].index.tolist()
        if self.chosen or len(ranked) <= _TYPICAL:
            return self.chosen or ranked
        rivals = [table.index[0] for table in self.ranks.values() if not table.at[ranked[0], "shortlist"]]
        wanted = pd.Index([ranked[0], *rivals[:2], *well_known(ranked), *ranked]).unique()
        # Measures that rank alike would hide one another's curves.
        areas = self.results.measures.loc[wanted, ["auroc", "average_precision"]]
        return areas.drop_duplicates().index[:_TYPICAL].tolist()

    @cached_property
    def pair(self) -> list[str]:
        """The user's pair or a telling one, by name as in pairs.tsv. It is the same for both tests."""
        if self.options.pair and set(self.options.pair) <= set(self.names):
            return sorted(self.options.pair)
        pairs, tests = self.results.comparison.pairs, self.results.tests
        test = shown_test("tau", tests)
        rows, best = pairs[pairs["test"] == (test if test in tests else tests[0])], self.names[:_PAIR_AMONG]
        order = np.lexsort(
            (
                (rows["log10_p"] - _TELLING_LOG10_P).abs(),
                ~(rows["a"].isin(best) & rows["b"].isin(best)),
                ~rows["status"].isin(["ok", "small_sample"]),
                rows["status"] == "identical",
            )
        )
        return rows.iloc[order[0]][["a", "b"]].tolist()

    @cached_property
    def breakdown(self) -> pd.DataFrame:
        """The rows of breakdown.tsv for the first criterion that any level is large enough for."""
        table = self.results.breakdown
        present = [criterion for criterion in self.ranks if (table["criterion"] == criterion).any()]
        return table[table["criterion"].isin(present[:1])]

    @property
    def breakdown_criterion(self) -> str:
        return self.breakdown["criterion"].iloc[0] if len(self.breakdown) else self.criterion

    def point(self, name: str, kind: str) -> pd.Series:
        """A row of operating_points.tsv."""
        points = self.results.operating_points
        return points[(points["measure"] == name) & (points["point"] == kind)].iloc[0]

    def rates_text(self, point: pd.Series) -> str:
        if self.words is OF_SCORES:
            return f"sensitivity {point['tpr']:.3f}, specificity {1 - point['fpr']:.3f}"
        return f"TPR {point['tpr']:.3f}, FPR {point['fpr']:.3f}"

    @property
    def point_titles(self) -> tuple[str, str]:
        """The operating points at a fixed level and at a fixed power."""
        level, power = (self.results.settings["curves"][key] for key in ("level", "power"))
        if self.words is OF_SCORES:
            return f"at {percent(1 - level)} specificity", f"at {percent(power)} sensitivity"
        return f"rough translation, level {percent(level)}", f"fine translation, power {percent(power)}"

    @cached_property
    def outcomes(self) -> tuple[str, str]:
        """The user's own labels for the negatives and for the positives, where they say more than 0 and 1."""
        names = outcome_names(self.results)
        return names.negative, names.positive

    @property
    def classes(self) -> list[str]:
        sides = zip(("negatives", "positives"), self.outcomes, strict=True)
        return [f"{side} ({outcome})" if outcome else side for side, outcome in sides]
