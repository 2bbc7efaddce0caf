"""How far to shrink a resampled curve's deviations when the rows have two grouping columns.

The bootstrap for two columns adds the variance of independent rows, where the cluster-robust covariance
subtracts it. So it varies too much, by up to a factor of 3. The factor differs along the curve.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocequiv.roc.curve import RocCurve
from rocequiv.roc.ranking import Ranking, typical_weight

Floats = NDArray[np.float64]


def deviation_scale(curve: RocCurve, lengths: ArrayLike) -> Floats:
    """The factor at each point of the curve, where a point is given by the length of its list."""
    if len(curve.units.ways) < 2:
        return np.ones(np.size(lengths))
    ranking, units = curve.in_canonical_order
    positions = ranking.size - np.atleast_1d(lengths)
    counter = _Counter(ranking, positions)
    sizes = np.array(ranking.class_sizes)[:, None]
    shares = _below(ranking, positions) / sizes
    factors = _across_the_curve(ranking, positions) / sizes

    # A row's part is its class's factor times (how far it lies below the position - its class's share).
    wholly, partly = counter.count(units.batches, ranking.weights)
    deviations = wholly + counter.inside * partly - units.members[:, :, None] * shares[:, None]
    sums = np.einsum("kbp,kb,kp->bp", deviations, units.inflation, factors)

    squared_weights = ranking.weigh(ranking.weigh(np.ones(ranking.n)))
    wholly, partly = (
        each[:, 0] for each in counter.count(np.zeros((1, ranking.n), np.intp), squared_weights)
    )
    above = np.bincount(ranking.labels, squared_weights)[:, None] - wholly - partly
    squares = wholly * (1 - shares) ** 2 + partly * (counter.inside - shares) ** 2 + above * shares**2
    return units.resampling_scale(sums, np.sum(factors**2 * squares, axis=0))


class _Counter:
    """Counts rows at many positions of the rank scale at once. `inside` is each one's place in its block."""

    def __init__(self, ranking: Ranking, positions: Floats) -> None:
        edges = ranking.edges
        blocks = (edges.searchsorted(positions, "right") - 1).clip(0, len(ranking.values) - 1)
        self.inside = (positions - edges[blocks]) / np.diff(edges)[blocks]
        ends = np.union1d(blocks, blocks + 1)
        self._labels = ranking.labels
        self._cells = len(ends) + 1
        self._cell_of_row = ends.searchsorted(np.arange(len(ranking.values)), "right")[ranking.block]
        self._last_cell_below = ends.searchsorted(blocks)

    def count(self, groups: NDArray[Any], weights: Floats | None) -> tuple[NDArray[Any], NDArray[Any]]:
        """The rows below each position's tie block, and those in it; of shape (2, groups, positions).

        `groups` has one row of group numbers for each grouping of the rows.
        """
        size = int(groups.max()) + 1
        places = (groups + size * self._labels) * self._cells + self._cell_of_row
        repeated = None if weights is None else np.tile(weights, len(groups))
        table = np.bincount(places.ravel(), repeated, 2 * size * self._cells).reshape(2, size, -1)
        return table.cumsum(axis=2)[:, :, self._last_cell_below], table[:, :, self._last_cell_below + 1]


def _below(ranking: Ranking, positions: Floats) -> Floats:
    """Shape (2, positions): the negatives and the positives below each position."""
    return np.array([np.interp(positions, ranking.edges, counts) for counts in ranking.below])


def _across_the_curve(ranking: Ranking, positions: Floats) -> Floats:
    """Shape (2, positions): the direction at right angles to the curve, in which its errors are seen."""
    per_row = typical_weight(ranking.weights)
    to_nearer_end = np.minimum(positions, ranking.size - positions)
    reach = per_row * np.maximum(to_nearer_end / per_row, 30) ** (2 / 3)
    gained = _below(ranking, positions + reach) - _below(ranking, positions - reach)
    run, rise = gained / np.array(ranking.class_sizes)[:, None]
    return np.array([-rise, run])
