"""What a study takes from the analyses of one data set."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from rocequiv.results import Results
from rocequiv.results.cautions import cautions_of
from rocequiv.study.chance import aurocs_of
from rocequiv.study.members import Member
from rocequiv.study.origin import origin_of
from rocequiv.study.overlap import RowKeys
from rocequiv.study.pairs import PAIR, turned
from rocequiv.study.pooling import means

BREAKDOWN_TEXTS = ("analysis", "dataset", "by", "level", "measure", "negatives")
_DIFFERENCES = [*PAIR, "dataset", "difference", "standard_error", "low", "high"]


class Dataset:
    """The gathered results of a data set's analyses. `add` each of them, and then call `average`.

    Attributes
    ----------
    spelling : each measure's name in the study
    analyses, measures : as study.json lists them
    keys : what the rows of its largest analysis are known by
    differences, together : each pair's mean difference, and its share of analyses in one bundle
    """

    def __init__(self, name: str, spelling: Mapping[str, str]) -> None:
        self.name = name
        self.spelling = spelling
        self.analyses: list[dict[str, Any]] = []
        self.measures: dict[str, dict[str, Any]] = {}
        self.ranks: list[pd.DataFrame] = []
        self.breakdowns: list[pd.DataFrame] = []
        self.aurocs: list[pd.DataFrame] = []
        self.keys = RowKeys(0, [], [])
        self.has_fitted_directions = False
        self.differences = pd.DataFrame(columns=_DIFFERENCES)
        self.together = pd.DataFrame(columns=["a", "b", "share"])
        self._differences: list[pd.DataFrame] = []
        self._together: list[pd.DataFrame] = []
        self._errors: list[pd.DataFrame] = []

    def add(self, member: Member) -> None:
        """Raises TooFew, and adds nothing, if the analysis has too little for the criteria."""
        results = member.open()
        ranks = self._respelt(results.ranks)
        counts = results.summary["table"]
        place = {"analysis": member.name, "dataset": self.name}
        sizes = {"n": counts["candidates"], "positives": counts["positives"]}
        # A dotted key never clashes with a column, and no top-level key has a column's name.
        self.ranks.append(_with_front(ranks, place | dict(member.varied) | sizes))
        # Without weights the prevalence follows from the counts, and breakdown.tsv does not have it.
        derived = ["prevalence"] if results.weights is None else []
        breakdown = results.breakdown.drop(columns=derived, errors="ignore")
        self.breakdowns.append(_with_front(self._respelt(breakdown), place))
        self.aurocs.append(self._respelt(aurocs_of(results)).assign(dataset=self.name))
        self.analyses.append(_described(member, results))
        self.has_fitted_directions |= bool(results.summary.get("directions_from_data"))
        for name, entry in results.summary["measures"].items():
            self.measures.setdefault(self.spelling[name], entry)
        if len(results.rows) > self.keys.size:
            self.keys = RowKeys.of(results, " ".join(member.sources), member.shared_rows)
        quantile = results.units.quantile(results.settings["confidence"])
        half_widths = np.maximum(ranks["high"] - ranks["value"], ranks["value"] - ranks["low"])
        self._errors.append(ranks.assign(half_width=half_widths, error=half_widths / quantile))
        if len(results.directions) > 1:
            self._differences.append(self._respelt_pairs(_differences_of(results, quantile)))
            self._together.append(self._bundled(results))

    def average(self) -> None:
        """Fill `differences` and `together`. Each analysis's own pairs are let go, as they may be many."""
        if len(self.analyses) > 1 and len({(each["n"], each["positives"]) for each in self.analyses}) == 1:
            self._add_pairs_across_analyses()
        if self._differences:
            rows = pd.concat(self._differences, ignore_index=True)
            rows["variance"] = rows["standard_error"] ** 2
            table = means(rows, PAIR, ["difference", "variance", "low", "high"])
            table = table.assign(dataset=self.name, standard_error=np.sqrt(table["variance"]))
            self.differences = table[_DIFFERENCES]
        if self._together:
            self.together = means(pd.concat(self._together, ignore_index=True), ["a", "b"], ["share"])
        self._differences.clear()
        self._together.clear()
        self._errors.clear()

    def _add_pairs_across_analyses(self) -> None:
        """Compare two scorers of the same rows that no one analysis has both of.

        Their correlation is unknown, so the error of their difference is taken at its largest: the sum.
        """
        if all(ranks["measure"].nunique() == len(self.measures) for ranks in self.ranks):
            return
        errors = pd.concat(self._errors, ignore_index=True)
        own = means(errors, ["criterion", "measure"], ["value", "half_width", "error"])
        pairs = own.merge(own, on="criterion", suffixes=("_a", "_b"))
        pairs = pairs.rename(columns={"measure_a": "a", "measure_b": "b"}).query("a < b")
        known = {tuple(row) for table in self._differences for row in table[PAIR].to_numpy()}
        pairs = pairs[[tuple(row) not in known for row in pairs[PAIR].to_numpy()]]
        difference = pairs["value_a"] - pairs["value_b"]
        half_width = pairs["half_width_a"] + pairs["half_width_b"]
        if len(pairs):
            added = pairs[PAIR].assign(
                difference=difference,
                standard_error=pairs["error_a"] + pairs["error_b"],
                low=difference - half_width,
                high=difference + half_width,
            )
            self._differences.append(added)

    def _respelt(self, table: pd.DataFrame) -> pd.DataFrame:
        columns = [column for column in ("measure", "same_as") if column in table]
        return table.assign(**{column: table[column].map(self.spelling) for column in columns})

    def _respelt_pairs(self, table: pd.DataFrame) -> pd.DataFrame:
        """A pair is listed in the order of its names, which another spelling may reverse."""
        pairs = table.assign(a=table["a"].map(self.spelling), b=table["b"].map(self.spelling))
        is_in_order = pairs["a"] < pairs["b"]
        return pd.concat([pairs[is_in_order], turned(pairs[~is_in_order])])

    def _bundled(self, results: Results) -> pd.DataFrame:
        tree = results.area_tree
        names = [self.spelling[name] for name in tree.names]
        bundle = dict(zip(names, tree.cut(results.settings["margin"]).tolist(), strict=True))
        rows = [(a, b, bundle[a] == bundle[b]) for a, b in combinations(sorted(bundle), 2)]
        return pd.DataFrame(rows, columns=["a", "b", "share"])


def _differences_of(results: Results, quantile: float) -> pd.DataFrame:
    """Under sampling weights an interval may be wider than its standard error implies. The wider counts."""
    table = results.differences
    if results.weights is None:
        return table
    half_widths = np.maximum(table["high"] - table["difference"], table["difference"] - table["low"])
    return table.assign(standard_error=np.maximum(table["standard_error"], half_widths / quantile))


def _with_front(table: pd.DataFrame, front: Mapping[str, Any]) -> pd.DataFrame:
    return table.assign(**front)[[*front, *table]]


def _described(member: Member, results: Results) -> dict[str, Any]:
    counts = results.summary["table"]
    return {
        "name": member.name,
        "dataset": member.dataset,
        "varied": member.varied,
        "sources": member.sources,
        "report": member.report,
        "part": member.part,
        "n": counts["candidates"],
        "positives": counts["positives"],
        "df": results.units.df if np.isfinite(results.units.df) else None,
        "ways": list(results.dependence["ways"]),
        "fixed_words": results.fixed_words,
        "has_sampling_weights": results.weights is not None,
        "data": origin_of(results),
        "warnings": results.summary["warnings"],
        "cautions": [asdict(caution) for caution in cautions_of(results)],
    }


def public_reason(message: str) -> str:
    """Why an analysis is left out, without the paths and the cells of the table that the message quotes."""
    if sizes := re.search(r"([\d,]+) positive and ([\d,]+) negative", message):
        return f"It has {sizes[1]} positive and {sizes[2]} negative rows, and needs at least 2 of each."
    if sizes := re.search(r"labels make ([\d,]+) of the ([\d,]+) candidates", message):
        return f"Of its {sizes[2]} candidates {sizes[1]} are positive, and each class needs at least 2."
    if length := re.search(r"precision_at_\d+", message):
        return f"It has too few rows for the criterion {length[0]}."
    if "are constant on" in message:
        return "Too few of its measures vary."
    keys = dict.fromkeys(re.findall(r"\b(?:input\.(?:where|missing)|extract\.[a-z_]+)\b", message))
    return f"It has too few rows under {' and '.join(keys) or 'these settings'}."
