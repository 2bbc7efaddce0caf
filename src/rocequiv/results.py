"""A run's results as objects, for figures, the report and your own analysis."""

import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rocequiv.clustering import Clustering, Tree
from rocequiv.equivalence import Comparison, TestOptions
from rocequiv.errors import InputError
from rocequiv.files import checksum
from rocequiv.roc.curve import RocCurve
from rocequiv.roc.ranking import Ranking
from rocequiv.tables import TEXT_COLUMNS, read_tsv

__all__ = ["Results"]


class Results:
    """The tables of one run, each read on first use. `Results.open(folder)` reads a results folder.

    `files` maps names such as "pairs.tsv" to paths, and `settings` holds the run's settings. A file that
    does not have its entry in `checksums` was edited, and reading it is an InputError.
    """

    def __init__(
        self,
        files: Mapping[str, str | Path],
        settings: Mapping[str, Any],
        checksums: Mapping[str, str] | None = None,
    ) -> None:
        self._checksums = dict(checksums or {})
        self.files = {name: Path(path) for name, path in files.items()}
        self.settings = settings

    @classmethod
    def open(cls, folder: str | Path) -> "Results":
        try:
            record = json.loads(Path(folder, "provenance.json").read_bytes())
            return cls(
                {name: Path(folder, name) for name in record["files"]},
                record["settings"],
                record.get("checksums"),
            )
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(
                f"{folder}: there is no finished run here (no readable provenance.json)."
            ) from None

    def table(self, name: str, *text_columns: str) -> pd.DataFrame:
        return read_tsv(self.file(name), text_columns)

    def file(self, name: str) -> Path:
        """The path of one result."""
        if name not in self.files:
            raise InputError(f"This run did not produce {name}.")
        if name in self._checksums and checksum(self.files[name]) != self._checksums[name]:
            raise InputError(
                f"{self.files[name]}: this result was edited. Repeat the run, which sets yours aside."
            )
        return self.files[name]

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
        return self.table("candidates.tsv", *TEXT_COLUMNS)

    @cached_property
    def labels(self) -> np.ndarray:
        return self.candidates["label"].to_numpy() == 1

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
        scores = self.scores[measure].to_numpy()
        return -scores if self.directions[measure] == "lower" else scores

    def curve(self, measure: str) -> RocCurve:
        """Its thresholds are on the oriented scale."""
        return RocCurve(Ranking.of(self.labels, self.oriented(measure)))

    def clustering(self, test: str | None = None) -> Clustering:
        """The tree and its cuts under one test; by default the leading one."""
        folder = f"by_test/{test or self.tests[0]}"
        stored = json.loads(self.file(f"{folder}/tree.json").read_bytes())
        tree = Tree(tuple(stored["names"]), np.array(stored["children"]), np.array(stored["log10_p"]))
        return Clustering(tree, self.table(f"{folder}/clusters.tsv", "measure"), stored["log10_cut"])
