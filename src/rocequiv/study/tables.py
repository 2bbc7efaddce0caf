"""A study's tables, from its analyses. Every mean is taken within each data set first."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.files import write_json
from rocequiv.equivalence.multiplicity import adjusted
from rocequiv.study.pooling import means, pooled_test
from rocequiv.tables import write_tsv

_PAIR = ["criterion", "a", "b"]


@dataclass(frozen=True)
class Finished:
    """One analysis. `about` has its `name`, `dataset`, `varied` (keys with texts), `sources` and `report`.

    `summary` and `dependence` are as in those JSON files, and `bundles` gives each measure's number.
    """

    about: Mapping[str, Any]
    summary: Mapping[str, Any]
    dependence: Mapping[str, Any]
    ranks: pd.DataFrame
    differences: pd.DataFrame
    bundles: Mapping[str, int]


def write_study(
    analyses: Iterable[Finished],
    left_out: Sequence[Mapping[str, Any]],
    settings: Mapping[str, Any],
    path_of: Callable[[str], Path],
    notes: Sequence[str] = (),
) -> None:
    """Write `STUDY_TABLES`. A data set's analyses follow one another, and are held only that long."""
    differences, together = [], []
    ranks: list[pd.DataFrame] = []
    described: list[dict[str, Any]] = []
    measures: dict[str, Any] = {}
    for dataset, group in groupby(analyses, lambda analysis: analysis.about["dataset"]):
        own = list(group)
        ranks += map(_ranks, own)
        differences.append(_differences(own).assign(dataset=dataset))
        together.append(means(pd.concat(map(_together, own), ignore_index=True), ["a", "b"], ["share"]))
        described += map(_described, own)
        for analysis in own:
            measures = dict(analysis.summary["measures"]) | measures
    table = pd.concat(ranks, ignore_index=True)
    found = list(table["criterion"].unique())
    criteria = list(dict.fromkeys([*(name for name in settings["criteria"] if name in found), *found]))
    by_pair = _in_order(pd.concat(differences, ignore_index=True), criteria, ["a", "b"])
    shares = pd.concat(together).groupby(["a", "b"])["share"].agg(datasets="size", together="mean")
    write_tsv(table, path_of("study.tsv"))
    write_tsv(
        _in_order(_measures(table), criteria, ["-datasets", "mean_loss", "measure"]),
        path_of("study_measures.tsv"),
    )
    write_tsv(_pairs(by_pair, settings["confidence"]), path_of("study_pairs.tsv"))
    write_tsv(by_pair[[*_PAIR, "dataset", "difference", "standard_error"]], path_of("study_differences.tsv"))
    write_tsv(shares.reset_index(), path_of("study_bundles.tsv"))
    facts = {"criteria": criteria, "analyses": described, "left_out": list(left_out), "notes": list(notes)}
    titles = {name: {key: measures[name][key] for key in ("title", "kind")} for name in sorted(measures)}
    write_json(path_of("study.json"), facts | {"measures": titles})


def _ranks(analysis: Finished) -> pd.DataFrame:
    about, counts = analysis.about, analysis.summary["table"]
    # A dotted key never clashes with a column, and no top-level key has a column's name.
    front = {"analysis": about["name"], "dataset": about["dataset"], **dict(about["varied"])}
    front |= {"n": counts["candidates"], "positives": counts["positives"]}
    return analysis.ranks.assign(**front)[[*front, *analysis.ranks]]


def _described(analysis: Finished) -> dict[str, Any]:
    counts, dependence = analysis.summary["table"], analysis.dependence
    more = {"n": counts["candidates"], "positives": counts["positives"], "df": dependence["df"]}
    return {
        **analysis.about,
        **more,
        "ways": list(dependence["ways"]),
        "warnings": analysis.summary["warnings"],
    }


def _differences(analyses: list[Finished]) -> pd.DataFrame:
    rows = pd.concat((analysis.differences for analysis in analyses), ignore_index=True)
    found = means(rows.assign(variance=rows["standard_error"] ** 2), _PAIR, ["difference", "variance"])
    return found.assign(standard_error=np.sqrt(found["variance"]))


def _together(analysis: Finished) -> pd.DataFrame:
    number = analysis.bundles
    rows = [(a, b, number[a] == number[b]) for a, b in combinations(sorted(number), 2)]
    return pd.DataFrame(rows, columns=["a", "b", "share"])


def by_dataset(table: pd.DataFrame) -> pd.DataFrame:
    """From study.tsv: each measure's mean `value`, `rank`, `loss` and `shortlist` in each data set."""
    best = table.groupby(["analysis", "criterion"])["value"].transform("max")
    with_loss = table.assign(loss=best - table["value"])
    return means(with_loss, ["criterion", "measure", "dataset"], ["value", "rank", "loss", "shortlist"])


def _measures(table: pd.DataFrame) -> pd.DataFrame:
    summaries = {
        "datasets": ("value", "size"),
        **{f"mean_{c}": (c, "mean") for c in ("value", "rank", "loss")},
    }
    summaries |= {"worst_loss": ("loss", "max"), "shortlisted": ("shortlist", "mean")}
    return by_dataset(table).groupby(["criterion", "measure"]).agg(**summaries).reset_index()


def _pairs(by_pair: pd.DataFrame, confidence: float) -> pd.DataFrame:
    parts = []
    for criterion, rows in by_pair.groupby("criterion", sort=False):
        wide = rows.pivot(index=["a", "b"], columns="dataset", values=["difference", "variance"])
        found = pooled_test(wide["difference"], wide["variance"], confidence).set_axis(wide.index)
        tested = found["p_value"].dropna()
        with np.errstate(divide="ignore"):
            holm = np.maximum(10 ** adjusted(np.log10(tested.to_numpy()), "holm"), tested)
        found.insert(found.columns.get_loc("p_value") + 1, "p_holm", holm)
        parts.append(found.reset_index().assign(criterion=criterion)[[*_PAIR, *found]])
    return pd.concat(parts, ignore_index=True)


def _in_order(table: pd.DataFrame, criteria: list[str], keys: list[str]) -> pd.DataFrame:
    """By criterion, and then by these columns; a minus reverses one."""
    placed = table.assign(place=table["criterion"].map(criteria.index))
    columns, rising = ["place", *(key.lstrip("-") for key in keys)], [True, *(key[0] != "-" for key in keys)]
    return placed.sort_values(columns, ascending=rising, kind="stable").drop(columns="place")
