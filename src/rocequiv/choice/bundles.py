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
    """Of scorers in the order of their names."""
    areas = np.array([area_between(Pair(a, b)) for a, b in combinations(scorers, 2)])
    return AreaTree.of([s.name for s in scorers], areas, np.array([s.ranking.auroc for s in scorers]))


def bundles_table(tree: AreaTree, resampled: Sequence[Any], margin: float) -> pd.DataFrame:
    """As bundles.tsv. `resampled` has each leaf's curves on the shared resamples."""
    number = tree.cut(margin)
    table = pd.DataFrame(
        {"measure": tree.names, "bundle": number, "support": _support(number, resampled, margin)}
    )
    table = table.iloc[tree.leaf_order].reset_index(drop=True)
    return table.assign(representative=~table["bundle"].duplicated())  # every subtree begins with its best


def _support(number: NDArray[np.intp], resampled: Sequence[Any], margin: float) -> NDArray[np.float64]:
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import pdist

    mates = number == number[:, None]
    others, kept, count = mates.sum(axis=1) - 1, np.zeros(len(number)), len(resampled[0])
    for resample in range(count):
        curves = np.array([own[resample] for own in resampled])
        merges = hierarchy.linkage(pdist(curves, "cityblock") / curves.shape[1], "complete")
        part = hierarchy.fcluster(merges, margin, "distance")
        together = part == part[:, None]
        staying = ((together & mates).sum(axis=1) - 1) / np.maximum(others, 1)
        kept += np.where(others, staying, together.sum(axis=1) == 1)
    return kept / count


def bundle(
    y_true: ArrayLike,
    scores: "pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike",
    *,
    margin: float = DEFAULT_MARGIN,
    dependence: Any = None,
    pos_label: Any = None,
    row_key: ArrayLike | None = None,
    resamples: int = TestOptions.resamples,
    seed: int = TestOptions.seed,
) -> pd.DataFrame:
    """Sort scorers into bundles, within which no two curves have more than `margin` between them.

    The arguments are as in `compare`. The result is as in bundles.tsv: a scorer's `support` is the mean
    share of resamples in which it stays with each other member of its bundle, or stays alone.

    Examples
    --------
    >>> y = [0, 1] * 50
    >>> bundle(y, {"a": y, "b": [2 * label for label in y], "c": range(100)})["bundle"].tolist()
    [1, 1, 2]
    """
    check_share("margin", margin)
    how: dict[str, Any] = {"pos_label": pos_label, "dependence": dependence, "row_key": row_key}
    options = TestOptions(resamples=resamples, seed=seed)
    scorers = make_scorers(y_true, named_columns(scores), options, resample=True, **how)
    return bundles_table(area_tree(scorers), [scorer.resampled for scorer in scorers], margin)
