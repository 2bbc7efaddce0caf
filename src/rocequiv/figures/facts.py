"""What a figure and its caption are about: a run, one of its tests, and the measures to show."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rocequiv._base.text import percent
from rocequiv.choice.advice import Recommendation
from rocequiv.clustering import Clustering
from rocequiv.equivalence.registry import TESTS
from rocequiv.figures.options import FigureOptions
from rocequiv.figures.terms import FOR_SCORES, FOR_WORD_PAIRS, Terms, title_of_test
from rocequiv.results import Results
from rocequiv.results.naming import OutcomeNames, display_names, outcome_names, well_known

_MOST_SELECTED = 6
# The default pair is among the best measures. It clearly differs, but T is still near its null distribution.
_PAIR_AMONG_BEST = 20
_PAIR_LOG10_P = -3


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
        """The name that each measure is shown under."""
        return display_names(self.names, self.results.name)

    @cached_property
    def terms(self) -> Terms:
        return FOR_WORD_PAIRS if self.results.about_words else FOR_SCORES

    @property
    def test_title(self) -> str:
        return title_of_test(self.test)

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
    def advice(self) -> Recommendation:
        return self.results.recommendation()

    @cached_property
    def chosen(self) -> list[str]:
        """The measures in figures.measures that the run has."""
        return [name for name in dict.fromkeys(self.options.measures) if name in self.names]

    @cached_property
    def selected(self) -> list[str]:
        """The measures to show where only a few fit: the user's, or else those that the advice names.

        The well-known measures and then the next best fill up. The recommended one comes first.
        """
        if self.chosen:
            return self.chosen
        advice = self.advice
        first = advice.recommended or advice.leader
        ranked = self.ranks[self.criterion].index.tolist()
        shown = ranked
        if len(ranked) > _MOST_SELECTED:
            # The best by another criterion comes too, if the first is not on that criterion's shortlist.
            rivals = [table.index[0] for table in self.ranks.values() if not table.at[first, "shortlist"]]
            to_avoid = list(advice.avoid)
            wanted = [first, advice.leader, *rivals[:1], *to_avoid[:2], *well_known(ranked), *ranked]
            # Near-identical measures would hide one another's curves.
            by_set: dict[str, str] = {}
            for name in wanted:
                by_set.setdefault(advice.same_as[name], name)
            shown = list(by_set.values())[:_MOST_SELECTED]
        return [first, *(name for name in ranked if name in shown and name != first)]

    @cached_property
    def pair(self) -> list[str]:
        """The user's pair or the default one, in the order of pairs.tsv. It is the same for both tests."""
        if self.options.pair and set(self.options.pair) <= set(self.names):
            return sorted(self.options.pair)
        tests = self.results.tests
        test = next((name for name in tests if TESTS[name].tau), tests[0])
        pairs = self.results.comparison.pairs
        rows = pairs[pairs["test"] == test]
        best = self.names[:_PAIR_AMONG_BEST]
        drawbacks = pd.DataFrame(
            {
                "is_identical": rows["status"] == "identical",
                "is_irregular": ~rows["status"].isin(["ok", "small_sample"]),
                "is_not_among_best": ~(rows["a"].isin(best) & rows["b"].isin(best)),
                "distance": (rows["log10_p"] - _PAIR_LOG10_P).abs(),
            }
        )
        chosen_row = drawbacks.sort_values(list(drawbacks), kind="stable").index[0]
        return rows.loc[chosen_row, ["a", "b"]].tolist()

    @cached_property
    def breakdown(self) -> pd.DataFrame:
        """The rows of breakdown.tsv for the first criterion that any level is large enough for."""
        table = self.results.breakdown
        present = [criterion for criterion in self.ranks if (table["criterion"] == criterion).any()]
        return table[table["criterion"].isin(present[:1])]

    def point(self, name: str, kind: str) -> pd.Series:
        """A row of operating_points.tsv."""
        points = self.results.operating_points
        return points[(points["measure"] == name) & (points["point"] == kind)].iloc[0]

    @cached_property
    def outcome(self) -> OutcomeNames:
        return outcome_names(self.results)
