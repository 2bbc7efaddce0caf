"""The counting core: sort once, find the tie blocks, count each class below each block."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Ranking:
    """Labelled scores as tie blocks in ascending order. Missing scores form the lowest block.

    Attributes
    ----------
    labels : bool array of shape (n,)
    block : integer array of shape (n,), each candidate's tie block
    values : float array of shape (blocks,), each block's score; NaN for the missing ones
    """

    labels: NDArray[np.bool_]
    block: NDArray[np.integer]
    values: NDArray[np.float64]

    @classmethod
    def of(cls, labels: NDArray[np.bool_], scores: NDArray) -> "Ranking":
        """Rank scores that are already validated and oriented (larger means positive)."""
        values, block = np.unique(scores, return_inverse=True)
        values = values.astype(np.float64) + 0.0  # -0.0 ties with 0.0; row order must not pick the sign
        if len(values) and np.isnan(values[-1]):
            values, block = np.roll(values, 1), (block + 1) % len(values)
        return cls(labels, block, values)

    @cached_property
    def below(self) -> NDArray[np.int64]:
        """Shape (2, blocks + 1): negatives and positives below each block, then the class sizes."""
        blocks = len(self.values)
        counts = np.bincount(self.block + blocks * self.labels, minlength=2 * blocks)
        below = np.zeros((2, blocks + 1), dtype=np.int64)
        np.cumsum(counts.reshape(2, blocks), axis=1, out=below[:, 1:])
        return below

    @property
    def edges(self) -> NDArray[np.int64]:
        """Block j covers [edges[j], edges[j + 1]] of the rank scale [0, n]."""
        return self.below[0] + self.below[1]

    @property
    def n(self) -> int:
        return len(self.labels)

    @property
    def size(self) -> float:
        """The length of the whole list."""
        return self.n

    @property
    def class_sizes(self) -> tuple[int, int]:
        """The numbers of negatives and of positives."""
        return int(self.below[0, -1]), int(self.below[1, -1])

    @property
    def n_missing(self) -> int:
        return int(self.edges[1]) if np.isnan(self.values[0]) else 0

    def midranks(self) -> NDArray[np.float64]:
        """The middle of each candidate's tie block on the rank scale."""
        edges = self.edges
        return ((edges[:-1] + edges[1:]) / 2)[self.block]

    def placements(self) -> NDArray[np.float64]:
        """DeLong's placement values: the share of the other class that each candidate is rightly
        ordered against, a tie counting one half. Their mean in either class is the AUROC."""
        n0, n1 = self.class_sizes
        middle = (self.below[:, :-1] + self.below[:, 1:]) / 2
        return np.where(self.labels, (middle[0] / n0)[self.block], (1 - middle[1] / n1)[self.block])

    def auroc_parts(self) -> NDArray[np.float64]:
        """Each candidate's part in the AUROC's error. They sum to 0 in either class."""
        return (self.placements() - self.auroc) / np.take(self.class_sizes, self.labels)

    @cached_property
    def auroc(self) -> float:
        """The area under the ROC curve, summed in integers so that it is correctly rounded."""
        n0, n1 = self.class_sizes
        twice_the_wins = np.diff(self.below[1]) @ (self.below[0, :-1] + self.below[0, 1:])
        return int(twice_the_wins) / (2 * n0 * n1)


def snapped(counts: ArrayLike) -> NDArray[np.float64]:
    """Make nearly whole counts whole: curves jump there, and rounding must not pick the side."""
    values = np.asarray(counts, dtype=np.float64)
    whole = np.rint(values)
    return np.where(np.abs(values - whole) <= 1e-9 + 1e-14 * whole, whole, values)
