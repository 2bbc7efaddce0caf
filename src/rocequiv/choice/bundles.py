"""Bundles: curves that lie within the margin of one another, and how often resamples agree."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rocequiv.clustering.tree import AreaTree
from rocequiv.equivalence import TestOptions
from rocequiv.equivalence.api import make_scorers
from rocequiv.equivalence.comparison import named_columns
from rocequiv.equivalence.effects import DEFAULT_MARGIN, area_between
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.roc.inputs import check_share


def area_tree(scorers: Sequence[Scorer]) -> AreaTree:
    """The tree of the areas between curves. The scorers must be in the order of their names."""
    areas = np.array([area_between(Pair(a, b)) for a, b in combinations(scorers, 2)])
    aurocs = np.array([scorer.ranking.auroc for scorer in scorers])
    return AreaTree.of([scorer.name for scorer in scorers], areas, aurocs)


def bundles_table(tree: AreaTree, resampled: Sequence[Any], margin: float) -> pd.DataFrame:
    """As bundles.tsv. `resampled` has each leaf's curves on the shared resamples."""
    numbers = tree.cut(margin)
    support = _support(numbers, resampled, margin)
    table = pd.DataFrame({"measure": tree.names, "bundle": numbers, "support": support})
    table = table.iloc[tree.leaf_order].reset_index(drop=True)
    # Every subtree begins with its best measure.
    return table.assign(representative=~table["bundle"].duplicated())


def _support(numbers: NDArray[np.intp], resampled: Sequence[Any], margin: float) -> NDArray[np.float64]:
    """For each measure, the mean share of resamples in which it stays with each partner, or stays alone."""
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import pdist

    in_same_bundle = numbers == numbers[:, None]
    partners = in_same_bundle.sum(axis=1) - 1
    resamples = len(resampled[0])
    total = np.zeros(len(numbers))
    for resample in range(resamples):
        curves = np.array([own[resample] for own in resampled])
        areas = pdist(curves, "cityblock") / curves.shape[1]
        if areas.min() > margin:  # all stay alone, which is usual among a few scorers
            total += partners == 0
            continue
        numbers_here = hierarchy.fcluster(hierarchy.linkage(areas, "complete"), margin, "distance")
        together = numbers_here == numbers_here[:, None]
        share_kept = ((together & in_same_bundle).sum(axis=1) - 1) / np.maximum(partners, 1)
        is_alone = together.sum(axis=1) == 1
        total += np.where(partners > 0, share_kept, is_alone)
    return total / resamples


def bundle(
    y_true: ArrayLike,
    scores: "pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike",
    *,
    margin: float = DEFAULT_MARGIN,
    dependence: Any = None,
    sample_weight: ArrayLike | None = None,
    pos_label: Any = None,
    row_key: ArrayLike | None = None,
    resamples: int = TestOptions.resamples,
    seed: int = TestOptions.seed,
) -> pd.DataFrame:
    """Sort scorers into bundles, within which the area between any two curves is at most `margin`.

    The arguments are as in `compare`. The result is as in bundles.tsv: a scorer's `support` is the mean
    share of resamples in which it stays with each other member of its bundle, or stays alone.

    Examples
    --------
    >>> y = [0, 1] * 50
    >>> bundle(y, {"a": y, "b": [2 * label for label in y], "c": range(100)})["bundle"].tolist()
    [1, 1, 2]
    """
    check_share("margin", margin)
    scorers = make_scorers(
        y_true,
        named_columns(scores),
        TestOptions(resamples=resamples, seed=seed),
        resample=True,
        pos_label=pos_label,
        dependence=dependence,
        sample_weight=sample_weight,
        row_key=row_key,
    )
    return bundles_table(area_tree(scorers), [scorer.resampled for scorer in scorers], margin)
