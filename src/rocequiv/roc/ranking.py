"""The counting core: sort once, find the tie blocks, count each class below each block."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# Two sums of weights count as equal if they differ by less than this share of the total.
WEIGHT_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Ranking:
    """Labelled scores as tie blocks in ascending order. Missing scores form the lowest block.

    With sampling weights, a row of weight w stands for w candidates of the whole list. Every count is
    then a sum of weights, except `n` and `n_missing`, which count rows.

    Attributes
    ----------
    labels : bool array of shape (n,)
    block : integer array of shape (n,), each row's tie block
    values : float array of shape (blocks,), each block's score; NaN for the missing ones
    weights : float array of shape (n,), each row's sampling weight; None if there are none
    """

    labels: NDArray[np.bool_]
    block: NDArray[np.integer]
    values: Floats
    weights: Floats | None = None

    @classmethod
    def of(cls, labels: NDArray[np.bool_], scores: NDArray, weights: Floats | None = None) -> "Ranking":
        """Rank scores that are already validated and oriented (larger means positive)."""
        values, block = np.unique(scores, return_inverse=True)
        values = values.astype(np.float64) + 0.0  # -0.0 ties with 0.0; row order must not pick the sign
        if len(values) and np.isnan(values[-1]):
            values = np.roll(values, 1)
            block = (block + 1) % len(values)
        return cls(labels, block, values, weights)

    def take(self, rows: NDArray[Any]) -> "Ranking":
        """The ranking of some of the rows. It needs no sorting, since the order of the blocks is known."""
        block = self.block[rows]
        used = np.zeros(len(self.values), np.bool_)
        used[block] = True
        weights = None if self.weights is None else self.weights[rows]
        return Ranking(self.labels[rows], (np.cumsum(used) - 1)[block], self.values[used], weights)

    def with_weights(self, weights: Floats | None) -> "Ranking":
        """The same ranking under other sampling weights, or under none."""
        return self if weights is self.weights else Ranking(self.labels, self.block, self.values, weights)

    @cached_property
    def below(self) -> NDArray[Any]:
        """Shape (2, blocks + 1): negatives and positives below each block, then the class sizes."""
        blocks = len(self.values)
        counts = tally(self.block + blocks * self.labels, self.weights, 2 * blocks)
        below = np.zeros((2, blocks + 1), dtype=counts.dtype)
        np.cumsum(counts.reshape(2, blocks), axis=1, out=below[:, 1:])
        return below

    @property
    def edges(self) -> NDArray[Any]:
        """Block j covers [edges[j], edges[j + 1]] of the rank scale [0, size]."""
        return self.below[0] + self.below[1]

    @property
    def n(self) -> int:
        """The number of rows."""
        return len(self.labels)

    @property
    def size(self) -> float:
        """The length of the whole list: the number of rows, or the sum of their weights."""
        return self.n if self.weights is None else sum(self.class_sizes)

    @property
    def class_sizes(self) -> tuple[Any, Any]:
        """The numbers of negatives and of positives in the whole list. Without weights they are integers."""
        return self.below[0, -1].item(), self.below[1, -1].item()

    @cached_property
    def effective_sizes(self) -> tuple[Any, Any]:
        """For each class, how many rows of equal weight would tell as much (Kish's effective size)."""
        if self.weights is None:
            return self.class_sizes
        squares = tally(self.labels, self.weights**2, 2)
        sizes = np.divide(np.square(self.class_sizes), squares, out=np.zeros(2), where=squares > 0)
        negatives, positives = snapped(sizes).tolist()
        return negatives, positives

    @property
    def n_missing(self) -> int:
        """The number of rows without a score."""
        return int(np.count_nonzero(self.block == 0)) if np.isnan(self.values[0]) else 0

    def midranks(self) -> Floats:
        """The middle of each row's tie block on the rank scale."""
        edges = self.edges
        return ((edges[:-1] + edges[1:]) / 2)[self.block]

    def placements(self) -> Floats:
        """DeLong's placement values, whose mean in either class is the AUROC.

        A row's value is the share of the other class against which it is rightly ordered. A tie counts half.
        """
        n0, n1 = self.class_sizes
        middle = (self.below[:, :-1] + self.below[:, 1:]) / 2
        return np.where(self.labels, (middle[0] / n0)[self.block], (1 - middle[1] / n1)[self.block])

    def auroc_parts(self) -> Floats:
        """Each row's part in the AUROC's error. They sum to 0 in either class."""
        return self.weigh((self.placements() - self.auroc) / np.take(self.class_sizes, self.labels))

    @cached_property
    def auroc(self) -> float:
        """The area under the ROC curve. Without weights it is summed in integers, and so rounded once."""
        n0, n1 = self.class_sizes
        twice_the_wins = np.diff(self.below[1]) * (self.below[0, :-1] + self.below[0, 1:])
        return min(twice_the_wins.sum().item() / (2 * n0 * n1), 1.0)

    def weigh(self, values: Floats) -> Floats:
        """Each row's value times its sampling weight."""
        return values if self.weights is None else values * self.weights

    def centred(self, parts: Floats) -> Floats:
        """The parts minus their mean over the whole list, each times its row's weight."""
        return self.weigh(parts - np.average(parts, weights=self.weights))

    def centred_by_class(self, parts: Floats) -> Floats:
        """The parts minus their mean in their own class, each times its row's weight."""
        means = np.bincount(self.labels, self.weigh(parts)) / np.array(self.class_sizes)
        return self.weigh(parts - means.take(self.labels))


def tally(codes: NDArray[Any], weights: Floats | None, length: int) -> NDArray[Any]:
    """For each code, the number of its rows, or the sum of their weights."""
    if weights is None:
        return np.bincount(codes, minlength=length)
    smallest_first = np.argsort(weights)  # so that the order of the rows cannot change a last digit
    return np.bincount(codes[smallest_first], weights[smallest_first], minlength=length)


def typical_weight(weights: Floats | None) -> float:
    """How many candidates one effective row stands for: the sum of the weights over their effective size."""
    return 1.0 if weights is None else float(np.square(weights).sum() / weights.sum())


def snapped(counts: ArrayLike, weighted_steps: Floats | None = None) -> Floats:
    """Move each count onto a step that it nearly equals. Curves jump there: rounding must not pick a side.

    The steps are the whole numbers, or else the ascending sums of weights in `weighted_steps`.
    """
    values = np.asarray(counts, dtype=np.float64)
    if weighted_steps is None:
        whole = np.rint(values)
        return np.where(np.abs(values - whole) <= 1e-9 + 1e-14 * whole, whole, values)
    tolerance = WEIGHT_ROUNDING * weighted_steps[-1]
    step = weighted_steps.take(weighted_steps.searchsorted(values - tolerance), mode="clip")
    return np.where(np.abs(values - step) <= tolerance, step, values)
