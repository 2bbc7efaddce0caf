"""A study's tables of measures and of pairs. Every mean is taken within each data set first."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rocequiv.equivalence.multiplicity import adjusted
from rocequiv.study.losses import by_dataset
from rocequiv.study.pooling import pooled_test

PAIR = ["criterion", "a", "b"]


def measures_table(ranks: pd.DataFrame, criteria: Sequence[str]) -> pd.DataFrame:
    """study_measures.tsv, from study.tsv."""
    table = by_dataset(ranks).groupby(["criterion", "measure"])
    summary = table.agg(
        datasets=("value", "size"),
        mean_value=("value", "mean"),
        mean_rank=("rank", "mean"),
        mean_loss=("loss", "mean"),
        worst_loss=("loss", "max"),
        shortlisted=("shortlist", "mean"),
    ).reset_index()
    ordered = summary.sort_values(["datasets", "mean_loss", "measure"], ascending=[False, True, True])
    return by_criterion(ordered, criteria)


def pairs_table(differences: pd.DataFrame, confidence: float) -> pd.DataFrame:
    """study_pairs.tsv, from each data set's `difference` and `variance`."""
    parts = []
    for criterion, rows in differences.groupby("criterion", sort=False):
        wide = rows.pivot(index=["a", "b"], columns="dataset", values=["difference", "variance"])
        pairs = pooled_test(wide["difference"], wide["variance"], confidence).set_axis(wide.index)
        pairs.insert(pairs.columns.get_loc("p_value") + 1, "p_holm", _holm(pairs["p_value"]))
        parts.append(pairs.reset_index().assign(criterion=criterion)[[*PAIR, *pairs]])
    return pd.concat(parts, ignore_index=True)


def _holm(p_values: pd.Series) -> pd.Series:
    tested = p_values.dropna()
    with np.errstate(divide="ignore"):
        holm = 10 ** adjusted(np.log10(tested.to_numpy()), "holm")
    return np.maximum(holm, tested)  # the way through logarithms may round a p down


def by_criterion(table: pd.DataFrame, criteria: Sequence[str]) -> pd.DataFrame:
    """The rows in the order of the criteria, and otherwise as they were."""
    places = {criterion: place for place, criterion in enumerate(criteria)}
    return table.sort_values("criterion", key=lambda column: column.map(places), kind="stable")
