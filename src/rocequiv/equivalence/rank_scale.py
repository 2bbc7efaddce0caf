"""One class of one scorer on the rank scale, where a tie block is a straight stretch.

A candidate's membership at position u is the share of its tie block that lies below u. Within a
class it depends on u only through the class count below u, so a grid is kept as those counts.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rocequiv.equivalence.scorer import Scorer
from rocequiv.roc.ranking import Ranking, snapped
from rocequiv.roc.units import INDEPENDENT, Units

Floats = NDArray[np.float64]


class ClassCount:
    """The number of one class's members below each position, and its inverse."""

    def __init__(self, ranking: Ranking, label: int, units: Units = INDEPENDENT) -> None:
        below, edges = ranking.below[label], ranking.edges
        occupied = np.flatnonzero(below[1:] > below[:-1])
        self.size = int(below[-1])
        rows = np.flatnonzero(ranking.labels == label)
        # No cell parts a tie, so its order is of no account.
        self.order = np.argsort(ranking.block.take(rows))
        self.units = units
        if units:
            self.batches = units.batches.take(rows.take(self.order), axis=1)
        # The next three describe the tie blocks that hold members of the class.
        self.bounds = np.append(below[occupied], self.size).astype(np.float64)
        self._start = edges[occupied].astype(np.float64)
        self._stretch = (edges[occupied + 1] - self._start) / np.diff(self.bounds)

    def at(self, positions: Floats) -> Floats:
        j = np.maximum(self._start.searchsorted(positions, "right") - 1, 0)
        inside = np.maximum(positions - self._start[j], 0) / self._stretch[j]
        return snapped(np.minimum(self.bounds[j] + inside, self.bounds[j + 1]))

    def first_position(self, counts: Floats) -> Floats:
        """The lower end of the stretch where the count has this value."""
        return self._position(counts, self.bounds[1:-1].searchsorted(counts, "left"))

    def last_position(self, counts: Floats) -> Floats:
        """The upper end of the stretch where the count has this value."""
        return self._position(counts, self.block_of(counts))

    def block_of(self, counts: Floats) -> NDArray[np.intp]:
        return self.bounds[1:-1].searchsorted(counts, "right")

    def _position(self, counts: Floats, j: NDArray[np.intp]) -> Floats:
        return self._start[j] + (counts - self.bounds[j]) * self._stretch[j]


def class_counts(scorer: Scorer) -> tuple[ClassCount, ClassCount]:
    return ClassCount(scorer.ranking, 0, scorer.units), ClassCount(scorer.ranking, 1, scorer.units)


class Cut:
    """A class cut by a grid of p counts into at most 2p + 1 cells, each with one membership row."""

    def __init__(self, members: ClassCount, counts: Floats) -> None:
        self.members, self.counts = members, counts
        j = members.block_of(counts)
        below = members.bounds[j]
        # A tie block is a cell of its own only if a count falls inside it.
        edges = np.concatenate((below, members.bounds[j + (counts > below)], (0.0, members.size)))
        edges.sort()
        sizes = edges[1:] - edges[:-1]
        occupied = sizes > 0
        self.sizes = sizes[occupied]
        membership = counts - edges[:-1][occupied, None]
        membership /= self.sizes[:, None]
        self.membership: Floats = membership.clip(0.0, 1.0, out=membership)

    def under(self, members: ClassCount) -> "Cut":
        """The same counts under another scorer. If neither has a tie in the class, the cells are the same."""
        if len(members.bounds) + len(self.members.bounds) < 2 * (members.size + 1):
            return Cut(members, self.counts)
        twin = Cut.__new__(Cut)
        vars(twin).update(members=members, counts=self.counts, sizes=self.sizes, membership=self.membership)
        return twin

    def cells_in_rank_order(self, stride: int = 1) -> NDArray[np.intp]:
        return np.arange(0, stride * len(self.sizes), stride).repeat(self.sizes.astype(np.intp))

    @cached_property
    def cell_of_member(self) -> NDArray[np.int16]:
        cells = np.empty(self.members.size, dtype=np.int16)
        cells[self.members.order] = self.cells_in_rank_order()
        return cells

    @cached_property
    def batch_sums(self) -> Floats:
        """A row a batch of units: the sum of its members' rows."""
        batches = self.members.units.members.shape[1]
        places = self.members.batches + self.cells_in_rank_order(stride=batches)
        table = np.bincount(places.ravel(), minlength=len(self.sizes) * batches)
        return table.reshape(-1, batches).astype(np.float64).T @ self.membership

    @cached_property
    def half_gram(self) -> Floats:
        return (self.membership.T * (self.sizes / 2)) @ self.membership


def difference_gram(y: Cut, z: Cut) -> Floats:
    """The sum over a class of d d^T, where d is a member's row under y less its row under z.

    One two-way count of cells replaces the n-by-p matrix of rows.
    """
    rows, columns = len(z.sizes), len(y.sizes)
    cells = z.cells_in_rank_order(stride=columns)
    cells += y.cell_of_member.take(z.members.order)
    table = np.bincount(cells, minlength=rows * columns).reshape(rows, columns).astype(np.float64)
    half = z.membership * (z.sizes / 2)[:, None]
    half -= table @ y.membership
    half = z.membership.T @ half
    half += y.half_gram
    gram = half + half.T
    if gram.trace() > 4e-6 * y.half_gram.trace():
        return gram
    # Nearly equal rankings: the subtraction left rounding noise, and few cells are occupied.
    in_z, in_y = table.nonzero()
    differences = y.membership[in_y] - z.membership[in_z]
    return (differences.T * table[in_z, in_y]) @ differences
