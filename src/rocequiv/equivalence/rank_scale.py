"""One class of one scorer on the rank scale, where a tie block is a straight stretch.

A candidate's membership at position u is the share of its tie block that lies below u. Within a
class it depends on u only through the class count below u, so a grid is kept as those counts.
With sampling weights, positions and counts are sums of weights.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocequiv.equivalence.scorer import Scorer
from rocequiv.roc.ranking import Ranking, snapped, typical_weight
from rocequiv.roc.units import INDEPENDENT, Units

Floats = NDArray[np.float64]


class ClassCount:
    """The number of one class's members below each position, and its inverse."""

    def __init__(self, ranking: Ranking, label: int, units: Units = INDEPENDENT) -> None:
        rows = np.flatnonzero(ranking.labels == label)
        blocks = ranking.block.take(rows)
        # No cell splits a tie, so the order within one matters only for the rounding of weights.
        self.order = np.argsort(blocks, stable=ranking.weights is not None)
        ascending = rows.take(self.order)
        self.size = ranking.class_sizes[label]
        self.units = units
        if units:
            self.batches = units.batches.take(ascending, axis=1)
        self.weights = None if ranking.weights is None else ranking.weights.take(ascending)
        self.squared_weights = None if self.weights is None else self.weights**2
        self.per_row = typical_weight(self.weights)
        # The rest describes the tie blocks that hold members of the class.
        rows_per_block = np.bincount(blocks)
        occupied = np.flatnonzero(rows_per_block)
        self.row_bounds = np.append(0, rows_per_block[occupied].cumsum()).astype(np.int32)
        self.bounds = np.append(ranking.below[label, occupied], self.size).astype(np.float64)
        edges = ranking.edges
        self._start = edges[occupied].astype(np.float64)
        self._stretch = (edges[occupied + 1] - self._start) / np.diff(self.bounds)

    def snapped(self, counts: ArrayLike) -> Floats:
        """The counts, with those that differ from a tie block's end by rounding alone moved onto it."""
        return snapped(counts, None if self.weights is None else self.bounds)

    def at(self, positions: Floats) -> Floats:
        """The count below each position."""
        j = np.maximum(self._start.searchsorted(positions, "right") - 1, 0)
        inside = np.maximum(positions - self._start[j], 0) / self._stretch[j]
        return self.snapped(np.minimum(self.bounds[j] + inside, self.bounds[j + 1]))

    def first_position(self, counts: Floats) -> Floats:
        """The lower end of the stretch where the count has this value."""
        return self._position(counts, self.bounds[1:-1].searchsorted(counts, "left"))

    def last_position(self, counts: Floats) -> Floats:
        """The upper end of the stretch where the count has this value."""
        return self._position(counts, self.block_of(counts))

    def block_of(self, counts: Floats) -> NDArray[np.intp]:
        return self.bounds[1:-1].searchsorted(counts, "right")

    @property
    def is_one_row_per_count(self) -> bool:
        """Whether the class has neither ties nor weights."""
        return self.weights is None and len(self.bounds) == self.size + 1

    def _position(self, counts: Floats, j: NDArray[np.intp]) -> Floats:
        return self._start[j] + (counts - self.bounds[j]) * self._stretch[j]


def class_counts(scorer: Scorer) -> tuple[ClassCount, ClassCount]:
    return ClassCount(scorer.ranking, 0, scorer.units), ClassCount(scorer.ranking, 1, scorer.units)


class Cut:
    """A class cut by a grid of p counts into at most 2p + 1 cells, each with one row of memberships.

    `rows` holds each cell's number of rows, and `squares` the sum of their squared weights.
    """

    def __init__(self, members: ClassCount, counts: Floats) -> None:
        self.members = members
        self.counts = counts
        j = members.block_of(counts)
        # A tie block is a cell of its own only if a count falls inside it.
        ends = np.concatenate((j, j + (counts > members.bounds[j]), (0, len(members.bounds) - 1)))
        ends.sort()
        occupied = ends[1:] > ends[:-1]
        first, last = ends[:-1][occupied], ends[1:][occupied]
        self.rows = members.row_bounds[last] - members.row_bounds[first]
        below = members.bounds[first]
        sizes = members.bounds[last] - below
        self.squares = sizes
        if members.squared_weights is not None:
            self.squares = np.add.reduceat(members.squared_weights, members.row_bounds[first])
        membership = counts - below[:, None]
        membership /= sizes[:, None]
        self.membership: Floats = membership.clip(0.0, 1.0, out=membership)

    def under(self, members: ClassCount) -> "Cut":
        """The same counts under another scorer. Without ties and weights, the cells are the same too."""
        if not (members.is_one_row_per_count and self.members.is_one_row_per_count):
            return Cut(members, self.counts)
        twin = Cut.__new__(Cut)
        twin.members = members
        twin.counts = self.counts
        twin.rows = self.rows
        twin.squares = self.squares
        twin.membership = self.membership
        return twin

    def cells_in_rank_order(self, stride: int = 1) -> NDArray[np.intp]:
        return np.arange(0, stride * len(self.rows), stride).repeat(self.rows)

    @cached_property
    def cell_of_member(self) -> NDArray[np.int16]:
        cells = np.empty(len(self.members.order), dtype=np.int16)
        cells[self.members.order] = self.cells_in_rank_order()
        return cells

    @cached_property
    def batch_sums(self) -> Floats:
        """For each batch of units, the weighted sum of its members' memberships."""
        members = self.members
        batches = members.units.members.shape[1]
        places = members.batches + self.cells_in_rank_order(stride=batches)
        weights = None if members.weights is None else np.tile(members.weights, len(places))
        table = np.bincount(places.ravel(), weights, minlength=len(self.rows) * batches)
        return table.reshape(-1, batches).astype(np.float64).T @ self.membership

    @cached_property
    def half_gram(self) -> Floats:
        return (self.membership.T * (self.squares / 2)) @ self.membership


def difference_gram(y: Cut, z: Cut) -> Floats:
    """The sum over a class of d d^T, where d is a row's weight times its memberships under y minus under z.

    One two-way count of cells replaces the n-by-p matrix of memberships.
    """
    rows, columns = len(z.rows), len(y.rows)
    cells = z.cells_in_rank_order(stride=columns)
    cells += y.cell_of_member.take(z.members.order)
    counts = np.bincount(cells, z.members.squared_weights, minlength=rows * columns)
    table = counts.reshape(rows, columns).astype(np.float64)
    half = z.membership * (z.squares / 2)[:, None]
    half -= table @ y.membership
    half = z.membership.T @ half
    half += y.half_gram
    gram = half + half.T
    if gram.trace() > 4e-6 * y.half_gram.trace():
        return gram
    # The rankings are nearly equal, so the subtraction left rounding noise. But few cells are occupied.
    in_z, in_y = table.nonzero()
    differences = y.membership[in_y] - z.membership[in_z]
    return (differences.T * table[in_z, in_y]) @ differences


def centred_difference_gram(y: Cut, z: Cut) -> Floats:
    """As `difference_gram`, after the differences have been centred within the class."""
    delta = y.counts - z.counts
    mean = delta / y.members.size
    gram = difference_gram(y, z)
    if y.members.weights is None:
        return gram - delta[:, None] * mean
    cross = np.outer(y.squares @ y.membership - z.squares @ z.membership, mean)
    return gram - cross - cross.T + y.squares.sum() * np.outer(mean, mean)
