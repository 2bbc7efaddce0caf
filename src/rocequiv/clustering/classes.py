"""Cutting the tree into equivalence classes and groups."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rocequiv.clustering.options import ClusterOptions
from rocequiv.clustering.tree import Tree, build_tree
from rocequiv.equivalence import Comparison
from rocequiv.equivalence.multiplicity import ALPHA, rejected
from rocequiv.roc.inputs import check_integer, check_share


@dataclass(frozen=True, eq=False)
class Clustering:
    """A tree and its two cuts.

    Attributes
    ----------
    table : `measure class group representative`, in the tree's leaf order, as in clusters.tsv.
        Both are numbered from 1, and class 1 holds the best AUROC
    log10_cut : merges whose log10 p lies above this form the classes
    """

    tree: Tree
    table: pd.DataFrame
    log10_cut: float

    @property
    def representatives(self) -> list[str]:
        """Each class's measure with the best AUROC."""
        return self.table.loc[self.table["representative"], "measure"].tolist()


def cluster(
    comparison: Comparison,
    *,
    method: str | None = None,
    alpha: float = ALPHA,
    adjust: str = ClusterOptions.adjust,
    groups: int = ClusterOptions.groups,
    linkage: str = ClusterOptions.linkage,
) -> Clustering:
    """Cluster the scorers of a comparison on 1 - p.

    Under complete linkage no pair inside a class is rejected at `alpha`, after the adjustment
    `adjust` ("none", "holm" or "bh"). Groups are a coarser cut of the same tree and never split a
    class, so there are fewer than `groups` of them when there are fewer classes.
    """
    check_share("alpha", alpha)
    check_integer("groups", groups, 1)
    names = sorted(comparison.auroc.index)
    upper = np.triu_indices(len(names), 1)
    log10_p, status = (
        comparison.matrix(column, method=method).loc[names, names].to_numpy()[upper]
        for column in ("log10_p", "status")
    )
    auroc = comparison.auroc[names].to_numpy()
    tree = build_tree(names, log10_p, status == "identical", auroc, linkage)
    cut = _cut(log10_p, alpha, adjust)
    classes = 1 + int(np.count_nonzero(tree.log10_p <= cut))
    table = pd.DataFrame(
        {"measure": names, "class": tree.partition(classes), "group": tree.partition(min(groups, classes))}
    )
    table = table.iloc[tree.leaf_order].reset_index(drop=True)
    table["representative"] = ~table["class"].duplicated()  # every subtree begins with its best leaf
    return Clustering(tree, table, cut)


def _cut(log10_p: np.ndarray, alpha: float, adjust: str) -> float:
    """The unadjusted log10 p at and below which a pair is rejected; adjustment keeps the order."""
    always_rejected = math.log10(alpha if adjust == "none" else alpha / len(log10_p))
    return float(log10_p[rejected(log10_p, alpha, adjust)].max(initial=always_rejected))
