"""A measure's training distribution, which turns any of its scores into a rank."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

Floats = NDArray[np.float64]

STEPS = 1000


@dataclass(frozen=True, eq=False)
class RankScale:
    """A step function, so that only the order of the scores matters and infinities need no care.

    Attributes
    ----------
    edges : ascending training scores, each the lowest of its step
    counts : the training scores that are missing, that lie below the first edge, and in each step.
        Sampling weights make them fractional. They still add up to the number of training rows
    """

    edges: Floats
    counts: NDArray[Any]

    @classmethod
    def fit(cls, scores: Floats, weights: Floats | None = None) -> "RankScale":
        """Exact ranks for up to STEPS distinct scores; beyond that, steps that narrow towards both ends."""
        edges, ties = np.unique(scores[~np.isnan(scores)] + 0.0, return_counts=True)
        if len(edges) > STEPS:
            positions = (1 - np.cos(np.linspace(0, np.pi, STEPS))) / 2 * (ties.sum() - 1)
            kept = np.zeros(len(edges), dtype=np.bool_)
            kept[np.searchsorted(np.cumsum(ties), np.rint(positions), side="right")] = True
            large = (ties > 1) & (ties > ties.sum() / STEPS)  # these get a step to themselves
            edges = edges[kept | large | np.roll(large, 1)]
        relative = None if weights is None else weights / weights.mean()
        return cls(edges, np.bincount(_steps(edges, scores), relative, minlength=len(edges) + 2))

    def apply(self, scores: Floats, transform: str) -> Floats:
        """Midranks or their normal scores, scaled to mean 0 and, without ties, variance 1."""
        shares = (np.cumsum(self.counts) - (self.counts - 1) / 2) / (self.counts.sum() + 1)
        levels = scipy.special.ndtri(shares) if transform == "normal" else (shares - 0.5) * np.sqrt(12)
        return levels[_steps(self.edges, scores)]


def _steps(edges: Floats, scores: Floats) -> NDArray[np.intp]:
    return np.where(np.isnan(scores), 0, 1 + np.searchsorted(edges, scores, side="right"))
