"""Whether pooling the folds of a cross-validation reverses the order that holds within them.

Each fold has its own fitted model, whose scores may lie on their own scale. A pooled curve then compares
scores across scales, and punishes a model that is better in every fold.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rocequiv.results.run import Results


def reversal_by_pooling(results: Results) -> Iterator[str]:
    """A caution about the clearest reversal, if there is one. One that concerns the leader comes first."""
    column = results.summary["table"].get("fold")
    if not column or len(results.directions) < 2 or {"scores.tsv", "scores.bin"}.isdisjoint(results.files):
        return
    within = mean_auroc_within(results, column)
    if within is None:
        return
    pooled = results.measures["auroc"]
    names = pooled.index
    # A row's measure leads a column's measure by these amounts.
    lead_pooled = np.subtract.outer(pooled.to_numpy(), pooled.to_numpy())
    lead_within = np.subtract.outer(within[names].to_numpy(), within[names].to_numpy())
    swing = np.where((lead_pooled > 0) & (lead_within < 0), lead_pooled - lead_within, 0)
    rows = np.flatnonzero(swing.max(axis=1) > results.settings["margin"])
    if not len(rows):
        return
    favoured = names[rows[0]]  # the table has the best AUROC first
    better = names[swing[rows[0]].argmax()]
    yield (
        f"Pooling the folds reverses the order. On all rows together, {results.name(favoured)} has an AUROC "
        f"of {pooled[favoured]:.3f} and {results.name(better)} has {pooled[better]:.3f}. Within the folds, "
        f"their means are {within[favoured]:.3f} and {within[better]:.3f}. If each fold has its own fitted "
        f"model, compare within the folds: add --set study.split={column} to the command."
    )


def mean_auroc_within(results: Results, column: str) -> pd.Series | None:
    """Each measure's mean AUROC over the folds that have both classes. None if fewer than two have."""
    labels = results.labels
    folds = results.rows.groupby(column, sort=True).indices.values()
    usable = [rows for rows in folds if 0 < labels[rows].sum() < len(rows)]
    if len(usable) < 2:
        return None
    means = {}
    for name in results.directions:
        ranking = results.ranking(name)
        means[name] = np.mean([ranking.take(rows).auroc for rows in usable])
    return pd.Series(means)
