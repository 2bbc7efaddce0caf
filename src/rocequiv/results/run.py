"""A run's results as objects, for figures, the report and your own analysis."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.errors import InputError
from rocequiv._base.files import read_json
from rocequiv._base.memory import StoredColumns
from rocequiv.choice.advice import Recommendation
from rocequiv.choice.analysis import Ranks, ranks_of
from rocequiv.choice.breakdown import CACHED_SCORES, Breakdown
from rocequiv.choice.bundles import bundles_table
from rocequiv.choice.criteria import DEFAULT_CRITERIA
from rocequiv.clustering import Clustering, Tree
from rocequiv.clustering.tree import AreaTree
from rocequiv.equivalence import Comparison, TestOptions
from rocequiv.inputs import dependence
from rocequiv.results.reading import ResultFiles
from rocequiv.roc.curve import RocCurve
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.resampling import Resamples
from rocequiv.roc.units import Units
from rocequiv.tables import TEXT_COLUMNS


class Results(ResultFiles):
    """The tables of one run, each read on first use. `Results.open(folder)` reads a results folder.

    `files` maps names such as "pairs.tsv" to paths, and `settings` holds the run's settings.
    """

    @property
    def tests(self) -> list[str]:
        """The tests that were run, the leading one first."""
        return list(self.settings["tests"])

    @property
    def test_options(self) -> TestOptions:
        return TestOptions.from_settings(self.settings)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """summary.json: `lines` and `warnings` about the input, the counts under `table` and `corpus`,
        a description of each of the `measures`, and those that were `left_out`, with the reasons."""
        return read_json(self.file("summary.json"))

    @cached_property
    def candidates(self) -> pd.DataFrame:
        carried = self.summary.get("text_columns", ()) if "summary.json" in self.files else ()
        return self.table("candidates.tsv", *TEXT_COLUMNS, *carried)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The candidates, perhaps without their own scores, of which there may be gigabytes."""
        if "rows.tsv" not in self.files:
            return self.candidates
        return self.table("rows.tsv", *self.summary["text_columns"])

    @cached_property
    def about_words(self) -> bool:
        """Whether the rows are word pairs, and not the cases of a table of scores."""
        has_formulas = any(entry["kind"] != "column" for entry in self.summary["measures"].values())
        return has_formulas or not {"w1", "expression"}.isdisjoint(self.rows)

    @cached_property
    def labels(self) -> np.ndarray:
        return self.rows["label"].to_numpy() == 1

    @cached_property
    def _design(self) -> pd.DataFrame:
        """The rows' units and weights. In an earlier release, a scorer could have the weights' name."""
        if "summary.json" in self.files and dependence.WEIGHT_COLUMN in self.summary.get("measures", ()):
            return self.rows.drop(columns=dependence.WEIGHT_COLUMN, errors="ignore")
        return self.rows

    @cached_property
    def weights(self) -> np.ndarray | None:
        """The rows' sampling weights, or None if the rows are the whole list."""
        return dependence.sampling_weights(self._design)

    @property
    def prevalence(self) -> float:
        """The share of positives in the whole list."""
        return float(np.average(self.labels, weights=self.weights))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """One column for each measure, with the scores as its formula gives them."""
        return self.table("scores.tsv").astype(np.float64)

    @cached_property
    def measures(self) -> pd.DataFrame:
        """measures.tsv indexed by measure, the best AUROC first."""
        return self.table("measures.tsv", "measure").set_index("measure")

    @cached_property
    def operating_points(self) -> pd.DataFrame:
        """Thresholds are on each measure's own scale; `rule` says on which side the positives lie."""
        return self.table("operating_points.tsv", "measure")

    @cached_property
    def n_best(self) -> pd.DataFrame:
        return self.table("n_best.tsv", "measure")

    @cached_property
    def bands(self) -> pd.DataFrame:
        return self.table("bands.tsv", "measure")

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.table("pairs.tsv", "a", "b"), self.measures["auroc"].sort_index())

    @cached_property
    def combined(self) -> pd.DataFrame | None:
        """combined.tsv, or None if no combined classifier was built."""
        return self.table("combined.tsv", "model") if "combined.tsv" in self.files else None

    @cached_property
    def directions(self) -> dict[str, str]:
        """For each measure, whether "higher" or "lower" scores mean positive."""
        return {name: entry["direction"] for name, entry in self.summary["measures"].items()}

    def oriented(self, measure: str) -> np.ndarray:
        """The measure's scores, turned so that larger means positive."""
        if "scores.bin" in self.files:  # only within a run, so that no step has to hold all scores
            stored = StoredColumns(self.file("scores.bin"), list(self.directions), len(self.labels))
            scores = stored.column(measure)
        else:
            scores = self.scores[measure].to_numpy()
        return -scores if self.directions[measure] == "lower" else scores

    def curve(self, measure: str) -> RocCurve:
        """The measure's ROC curve. Its thresholds are on the scale of `oriented`."""
        return RocCurve(self.ranking(measure), self.units)

    def ranking(self, measure: str) -> Ranking:
        return Ranking.of(self.labels, self.oriented(measure), self.weights)

    def name(self, measure: str) -> str:
        """What figures, LaTeX and the report call a measure: the user's name for it, or the catalogue's."""
        return self.settings.get("names", {}).get(measure) or self.summary["measures"][measure]["title"]

    @cached_property
    def dependence(self) -> dict[str, Any]:
        """dependence.json. A run of the first release has none, and took its rows as independent."""
        if "dependence.json" in self.files:
            return read_json(self.file("dependence.json"))
        return dependence.describe(self._design, "none", None)

    @cached_property
    def units(self) -> Units:
        """The dependence and the sampling weights of the run, to pass as `dependence=` with `labels`."""
        return dependence.units_of_run(self._design, self.dependence)

    @cached_property
    def whole_units(self) -> Units:
        """The same with no word held fixed, for folds that must keep every word whole."""
        return dependence.units_of_run(self._design, self.dependence, whole=True)

    @property
    def fixed_words(self) -> dict[str, list[str]]:
        """The commonest words, which were held fixed, for each column that has any."""
        return dependence.fixed_words(self.dependence)

    @cached_property
    def _ranks(self) -> Ranks:
        """What an earlier release did not store is worked out from the scores."""
        if "ranks.tsv" not in self.files:
            return self._rank_again(self.settings.get("criteria", DEFAULT_CRITERIA))
        table = self.table("ranks.tsv", "measure", "same_as")
        differences = self.table("differences.tsv", "a", "b")
        facts = read_json(self.file("ranks.json"))
        if "recommended" in table:
            return Ranks(table, differences, facts)
        added = self._rank_again(list(facts), stored=table)
        return Ranks(added.table, differences, {name: added.facts[name] | facts[name] for name in facts})

    def _rank_again(self, criteria: Sequence[str], stored: pd.DataFrame | None = None) -> Ranks:
        settings = {**self.settings, "criteria": criteria}
        ranking_of = lru_cache(CACHED_SCORES // len(self.labels))(self.ranking)
        return ranks_of(list(self.directions), ranking_of, self.units, settings, self.summary, stored=stored)

    @property
    def ranks(self) -> pd.DataFrame:
        """ranks.tsv, the best first within each criterion."""
        return self._ranks.table

    @property
    def differences(self) -> pd.DataFrame:
        """differences.tsv: each pair's difference in each criterion."""
        return self._ranks.differences

    @property
    def criteria(self) -> dict[str, dict[str, Any]]:
        """The criteria, the leading one first, each with its `design_effect` and `independent_shortlist`."""
        return self._ranks.facts

    @property
    def beats_chance(self) -> bool:
        """Whether some AUROC is shown to be above one half, allowing for the number of scorers."""
        return next(iter(self.criteria.values()))["beats_chance"]

    def recommendation(self, criterion: str | None = None) -> Recommendation:
        """What to use, what is as good and what to avoid; by default under the leading criterion."""
        name = criterion or next(iter(self.criteria))
        if name not in self.criteria:
            raise InputError(f"This run has no criterion {name!r}. It has {', '.join(self.criteria)}.")
        return Recommendation.from_json(self.criteria[name]["recommendation"])

    @cached_property
    def area_tree(self) -> AreaTree:
        """The tree of the areas between curves, which `margin` cuts into bundles."""
        auroc = self.measures["auroc"].sort_index()
        areas = self._pair_areas.to_numpy()[np.triu_indices(len(auroc), 1)]
        return AreaTree.of(list(auroc.index), areas, auroc.to_numpy())

    @cached_property
    def _pair_areas(self) -> pd.DataFrame:
        names = self.measures.index.sort_values()
        pairs = self.comparison.pairs
        a = names.get_indexer(pairs["a"])
        b = names.get_indexer(pairs["b"])
        square = np.zeros((len(names), len(names)))
        square[a, b] = square[b, a] = pairs["area"]
        return pd.DataFrame(square, names, names)

    def areas(self) -> pd.DataFrame:
        """The area between each two curves, as by_area/areas.tsv: in the leaf order of `area_tree`."""
        order = self.area_tree.leaf_order
        square = self._pair_areas.iloc[order, order]
        square.insert(0, "measure", square.index, allow_duplicates=True)
        return square.reset_index(drop=True)

    @cached_property
    def bundles(self) -> pd.DataFrame:
        """bundles.tsv. It is worked out for a run that has none."""
        if "bundles.tsv" in self.files:
            return self.table("bundles.tsv", "measure")
        options = self.test_options
        draws = Resamples(self.labels, options.resamples, options.seed, dependence=self.units)
        resampled = [draws.curves(self.ranking(name)) for name in self.area_tree.names]
        return bundles_table(self.area_tree, resampled, self.settings["margin"])

    @cached_property
    def breakdown(self) -> pd.DataFrame:
        """breakdown.tsv, with each level's `prevalence`. It is empty if nothing was broken down."""
        if "breakdown.tsv" not in self.files:
            return Breakdown().table.assign(prevalence=np.nan)
        table = self.table("breakdown.tsv", "by", "level", "measure", "negatives")
        if "negatives" not in table:
            table["negatives"] = ""
        if "prevalence" not in table:
            table["prevalence"] = table["positives"] / table["n"]
        return table

    @cached_property
    def breakdown_left_out(self) -> dict[str, dict[str, Any]]:
        """For each column: how many `levels` were left out and how many `rows` they hold, the names of those
        that are `too_small` or in which `one_unit` holds a whole class, the number beyond the limit
        (`too_many`), and the number that were `kept`."""
        if "breakdown.json" not in self.files:
            return {}
        left_out = read_json(self.file("breakdown.json"))["left_out"]
        for by, entry in left_out.items():
            if "kept" not in entry:  # an earlier release
                kept = self.breakdown.loc[self.breakdown["by"] == by, "level"].nunique()
                entry.update(too_small=[], one_unit=[], too_many=0, kept=kept)
        return left_out

    @cached_property
    def breakdown_fixed_words(self) -> dict[str, dict[str, dict[str, list[str]]]]:
        """By column and level, the words that were held fixed there, as in `fixed_words`."""
        return (
            read_json(self.file("breakdown.json")).get("fixed", {}) if "breakdown.json" in self.files else {}
        )

    def clustering(self, test: str | None = None) -> Clustering:
        """The tree and its cuts under one test; by default the leading one."""
        folder = f"by_test/{test or self.tests[0]}"
        stored = read_json(self.file(f"{folder}/tree.json"))
        tree = Tree(tuple(stored["names"]), np.array(stored["children"]), np.array(stored["log10_p"]))
        return Clustering(tree, self.table(f"{folder}/clusters.tsv", "measure"), stored["log10_cut"])
