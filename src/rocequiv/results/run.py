"""A run's results as objects, for figures, the report and your own analysis."""

import json
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.memory import StoredColumns
from rocequiv.choice.analysis import Ranks, ranks_of
from rocequiv.choice.breakdown import Breakdown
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
        """summary.json: `lines` and `warnings` about the input, `table` and `corpus` in figures,
        `measures` described by name, and `left_out` with the reasons."""
        return json.loads(self.file("summary.json").read_bytes())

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
    def scores(self) -> pd.DataFrame:
        """A column a measure, as its formula gives it."""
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
        if "scores.bin" in self.files:  # within a run, so that no step need hold all scores
            scores = StoredColumns(self.file("scores.bin"), list(self.directions), len(self.labels)).column(
                measure
            )
        else:
            scores = self.scores[measure].to_numpy()
        return -scores if self.directions[measure] == "lower" else scores

    def curve(self, measure: str) -> RocCurve:
        """Its thresholds are on the oriented scale."""
        return RocCurve(self.ranking(measure), self.units)

    def ranking(self, measure: str) -> Ranking:
        return Ranking.of(self.labels, self.oriented(measure))

    def name(self, measure: str) -> str:
        """What figures, LaTeX and the report call a measure: the user's name for it, or the catalogue's."""
        return self.settings.get("names", {}).get(measure) or self.summary["measures"][measure]["title"]

    @cached_property
    def dependence(self) -> dict[str, Any]:
        """dependence.json. A run of version 0.1.0 has none, and took its rows as independent."""
        if "dependence.json" in self.files:
            return json.loads(self.file("dependence.json").read_bytes())
        return dependence.describe(self.rows, "none", None)

    @cached_property
    def units(self) -> Units:
        """The dependence that the run allowed for, to pass as `dependence=` with `labels`."""
        columns = self.dependence["columns"]
        return dependence.units_in(self.rows, columns, self.dependence["setting"] == "auto")

    @cached_property
    def _ranks(self) -> Ranks:
        if "ranks.tsv" not in self.files:
            settings = {"criteria": DEFAULT_CRITERIA, **self.settings}
            return ranks_of(list(self.directions), self.ranking, self.units, settings)
        facts = json.loads(self.file("ranks.json").read_bytes())
        return Ranks(self.table("ranks.tsv", "measure"), self.table("differences.tsv", "a", "b"), facts)

    @property
    def ranks(self) -> pd.DataFrame:
        """ranks.tsv, the best first within each criterion. It is worked out for a run that has none."""
        return self._ranks.table

    @property
    def differences(self) -> pd.DataFrame:
        return self._ranks.differences

    @property
    def criteria(self) -> dict[str, dict[str, Any]]:
        """The criteria, the leading one first, each with its `design_effect` and `independent_shortlist`."""
        return self._ranks.facts

    @cached_property
    def area_tree(self) -> AreaTree:
        """The tree of the areas between curves, which `margin` cuts into bundles."""
        auroc = self.measures["auroc"].sort_index()
        areas = self._pair_areas.to_numpy()[np.triu_indices(len(auroc), 1)]
        return AreaTree.of(list(auroc.index), areas, auroc.to_numpy())

    @cached_property
    def _pair_areas(self) -> pd.DataFrame:
        names, pairs = self.measures.index.sort_values(), self.comparison.pairs
        a, b = (names.get_indexer(pairs[side]) for side in "ab")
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
        """breakdown.tsv, which is empty if there was nothing to break down by."""
        if "breakdown.tsv" not in self.files:
            return Breakdown().table
        return self.table("breakdown.tsv", "by", "level", "measure")

    @cached_property
    def breakdown_left_out(self) -> dict[str, dict[str, int]]:
        """For each column, how many `levels` had too few of a class, and how many `rows` they hold."""
        stored = "breakdown.json" in self.files
        return json.loads(self.file("breakdown.json").read_bytes())["left_out"] if stored else {}

    def clustering(self, test: str | None = None) -> Clustering:
        """The tree and its cuts under one test; by default the leading one."""
        folder = f"by_test/{test or self.tests[0]}"
        stored = json.loads(self.file(f"{folder}/tree.json").read_bytes())
        tree = Tree(tuple(stored["names"]), np.array(stored["children"]), np.array(stored["log10_p"]))
        return Clustering(tree, self.table(f"{folder}/clusters.tsv", "measure"), stored["log10_cut"])
