"""Sets of measures that rank the candidates almost identically."""

from collections.abc import Sequence

import numpy as np

from rocequiv._base.memory import scratch
from rocequiv.choice.estimates import RankingOf

LEAST_CORRELATION = 0.999


def near_identical_sets(names: Sequence[str], ranking_of: RankingOf) -> dict[str, int]:
    """The number of each measure's set. Within a set, Spearman's rho is at least 0.999 for every pair."""
    from scipy.cluster import hierarchy

    if len(names) == 1:
        return {names[0]: 1}
    ranks = scratch((len(names), ranking_of(names[0]).n))
    for number, name in enumerate(names):
        ranking = ranking_of(name)
        centred = ranking.midranks() - ranking.size / 2
        if ranking.weights is not None:
            centred *= np.sqrt(ranking.weights)
        ranks[number] = centred / (np.linalg.norm(centred) or 1.0)
    # Rounded, so that a processor's last digits cannot decide which of two equal distances is the smaller.
    distances = (1 - ranks @ ranks.T).clip(0).round(10)
    tree = hierarchy.linkage(distances[np.triu_indices(len(names), 1)], "complete")
    numbers = hierarchy.fcluster(tree, 1 - LEAST_CORRELATION, "distance")
    return dict(zip(names, numbers.tolist(), strict=True))
