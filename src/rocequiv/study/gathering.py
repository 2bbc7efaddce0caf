"""What a study takes from the analyses of one data set."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from rocequiv.results import Results
from rocequiv.results.cautions import cautions_of
from rocequiv.study.chance import aurocs_of
from rocequiv.study.members import Member
from rocequiv.study.overlap import RowKeys
from rocequiv.study.pooling import means
from rocequiv.study.tables import PAIR


@dataclass
class Dataset:
    """The gathered parts of a data set's analyses. `spelling` gives each measure's name in the study."""

    name: str
    spelling: Mapping[str, str]
    analyses: list[dict[str, Any]] = field(default_factory=list)  # as study.json lists them
    measures: dict[str, dict[str, Any]] = field(default_factory=dict)
    ranks: list[pd.DataFrame] = field(default_factory=list)
    aurocs: list[pd.DataFrame] = field(default_factory=list)
    keys: RowKeys = field(default_factory=lambda: RowKeys(0, [], []))  # of its largest analysis
    has_fitted_directions: bool = False
    _differences: list[pd.DataFrame] = field(default_factory=list)
    _together: list[pd.DataFrame] = field(default_factory=list)

    def add(self, member: Member) -> None:
        """Raises TooFew, and adds nothing, if the analysis has too little for the criteria."""
        results = member.open()
        self.ranks.append(self._labelled(results.ranks, member, results))
        self.aurocs.append(self._respelt(aurocs_of(results)).assign(dataset=self.name))
        self._differences.append(self._respelt_pairs(results.differences))
        self._together.append(self._bundled(results))
        self.analyses.append(_described(member, results))
        self.has_fitted_directions |= bool(results.summary.get("directions_from_data"))
        for name, entry in results.summary["measures"].items():
            self.measures.setdefault(self.spelling[name], entry)
        if len(results.rows) > self.keys.size:
            self.keys = RowKeys.of(results, " ".join(member.sources))

    def average(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Each pair's mean difference, and its share of analyses in one bundle. The parts are let go."""
        rows = pd.concat(self._differences, ignore_index=True)
        rows["variance"] = rows["standard_error"] ** 2
        differences = means(rows, PAIR, ["difference", "variance", "low", "high"])
        differences["standard_error"] = np.sqrt(differences["variance"])
        together = means(pd.concat(self._together, ignore_index=True), ["a", "b"], ["share"])
        self._differences.clear()
        self._together.clear()
        return differences.assign(dataset=self.name), together

    def _respelt(self, table: pd.DataFrame) -> pd.DataFrame:
        columns = [column for column in ("measure", "same_as") if column in table]
        return table.assign(**{column: table[column].map(self.spelling) for column in columns})

    def _labelled(self, table: pd.DataFrame, member: Member, results: Results) -> pd.DataFrame:
        counts = results.summary["table"]
        # A dotted key never clashes with a column, and no top-level key has a column's name.
        front: dict[str, Any] = {"analysis": member.name, "dataset": self.name, **dict(member.varied)}
        front |= {"n": counts["candidates"], "positives": counts["positives"]}
        return self._respelt(table).assign(**front)[[*front, *table]]

    def _respelt_pairs(self, table: pd.DataFrame) -> pd.DataFrame:
        """A pair is listed in the order of its names, which another spelling may reverse."""
        a = table["a"].map(self.spelling)
        b = table["b"].map(self.spelling)
        is_kept = a < b
        return table.assign(
            a=a.where(is_kept, b),
            b=b.where(is_kept, a),
            difference=table["difference"].where(is_kept, 0 - table["difference"]),
            low=table["low"].where(is_kept, 0 - table["high"]),
            high=table["high"].where(is_kept, 0 - table["low"]),
        )

    def _bundled(self, results: Results) -> pd.DataFrame:
        tree = results.area_tree
        names = [self.spelling[name] for name in tree.names]
        bundle = dict(zip(names, tree.cut(results.settings["margin"]).tolist(), strict=True))
        rows = [(a, b, bundle[a] == bundle[b]) for a, b in combinations(sorted(bundle), 2)]
        return pd.DataFrame(rows, columns=["a", "b", "share"])


def _described(member: Member, results: Results) -> dict[str, Any]:
    counts = results.summary["table"]
    return {
        "name": member.name,
        "dataset": member.dataset,
        "varied": member.varied,
        "sources": member.sources,
        "report": member.report,
        "n": counts["candidates"],
        "positives": counts["positives"],
        "df": results.dependence["df"],
        "ways": list(results.dependence["ways"]),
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
