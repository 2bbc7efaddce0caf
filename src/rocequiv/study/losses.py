"""Each measure's loss against the best, and the means of losses within and over data sets."""

import numpy as np
import pandas as pd

from rocequiv.study.pooling import Floats, means


def with_losses(ranks: pd.DataFrame) -> pd.DataFrame:
    """study.tsv with each row's `loss`, and with a `rank` among all the measures of its data set.

    An analysis may lack some of its data set's measures, as when two runs compare other scorers on one
    table. Its best is then not the data set's best, so the missing values are estimated first.
    """
    best = ranks.groupby(["analysis", "criterion"])["value"].transform("max")
    rank = ranks["rank"].copy()
    for _, rows in ranks.groupby(["dataset", "criterion"], sort=False):
        if len(rows) == rows["analysis"].nunique() * rows["measure"].nunique():
            continue
        known = rows.pivot(index="analysis", columns="measure", values="value")
        estimates = np.where(known.isna(), _estimated(known.to_numpy()), -np.inf)
        of_each_row = estimates[known.index.get_indexer(rows["analysis"])]
        best[rows.index] = np.maximum(best[rows.index], of_each_row.max(axis=1))
        rank[rows.index] += (of_each_row > rows[["value"]].to_numpy()).sum(axis=1)
    return ranks.assign(loss=best - ranks["value"], rank=rank)


def _estimated(values: Floats) -> Floats:
    """Each measure's value in each analysis, judged from the analyses that have it.

    One analysis may be easier than another. The measures that both have show by how much.
    """
    is_known = (~np.isnan(values)).astype(np.float64)
    known = np.nan_to_num(values)
    shared = is_known @ is_known.T
    easier_by = (known @ is_known.T - is_known @ known.T) / np.maximum(shared, 1)
    return (known.sum(axis=0) + easier_by @ is_known) / is_known.sum(axis=0)


def by_dataset(ranks: pd.DataFrame) -> pd.DataFrame:
    """From study.tsv: each measure's means over the analyses of each data set."""
    columns = ["value", "low", "high", "rank", "loss", "shortlist"]
    return means(with_losses(ranks), ["criterion", "measure", "dataset"], columns)
