"""The bootstrap: one set of draws, shared by every measure of the same candidates."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocequiv._base.errors import InputError
from rocequiv._base.memory import require_memory
from rocequiv.roc.curve import RocCurve
from rocequiv.roc.inputs import as_labels, check_class_sizes, check_integer
from rocequiv.roc.ranking import Ranking, snapped
from rocequiv.roc.units import units_of

_CELLS = 200
_WIDE = 50  # points of a curve for each one sought, beyond which copying them costs more than halving
_CHUNK = 32  # resamples counted together, few enough to stay in cache. The draws depend on it.

FPR_GRID = (np.arange(_CELLS) + 0.5) / _CELLS
FPR_GRID.flags.writeable = False


class Resamples:
    """Draws of the candidates with replacement, within each class; or with `dependence`, of their units.

    They depend only on the order of the labels, the units and the seed, so measures of the same
    candidates stay paired. They take one byte a candidate and resample, and may be shared between threads.
    """

    def __init__(self, labels: Any, n_resamples: int = 500, seed: int = 0, *, dependence: Any = None) -> None:
        check_integer("n_resamples", n_resamples, 2)
        check_integer("seed", seed, 0)
        self.labels = as_labels(labels).copy()
        check_class_sizes(self.labels)
        # A byte for each draw, about two for one curve's counts of them, and the curves on the grid.
        needed = n_resamples * (3.0 * len(self.labels) + 24 * _CELLS)
        what = f"{n_resamples:,} resamples of {len(self.labels):,} rows"
        require_memory(needed, what, "Lower inference.resamples.")
        self.n_resamples, self.seed, self.units = n_resamples, seed, units_of(dependence, self.labels)
        self._members = np.flatnonzero(~self.labels), np.flatnonzero(self.labels)
        rng = np.random.default_rng(seed)
        self._chunks = [self._draw(rng) for _ in range(0, n_resamples, _CHUNK)]
        totals = (weights.sum(axis=0, dtype=np.int64).max() for chunk in self._chunks for weights in chunk)
        self._total_type = (
            np.uint16 if (max(totals) if self.units else max(map(len, self._members))) < 2**16 else np.uint32
        )

    def _draw(self, rng: np.random.Generator) -> list[NDArray[np.uint8]]:
        """For each class the weights of a chunk of resamples, of shape (members, _CHUNK)."""
        if self.units:
            both = np.array([self._draw_units(rng) for _ in range(_CHUNK)])
            weights = [both[:, members] for members in self._members]
        else:
            weights = [
                np.array([_times_drawn(rng, len(members)) for _ in range(_CHUNK)])
                for members in self._members
            ]
        return [np.ascontiguousarray(rows.T) for rows in weights]

    def _draw_units(self, rng: np.random.Generator) -> NDArray[np.uint8]:
        """With two ways a row's weight is the product of its units' (Owen's pigeonhole bootstrap)."""
        while True:
            weights = np.ones(len(self.labels), np.uint8)
            for codes in self.units.ways.values():
                weights *= _times_drawn(rng, int(codes.max()) + 1)[codes]
            if all(weights[members].any() for members in self._members):
                return weights

    def weights(self) -> NDArray[np.uint8]:
        """Shape (n_resamples, n): how often each candidate is drawn."""
        weights = np.empty((len(self.labels), self.n_resamples), dtype=np.uint8)
        for k, members in enumerate(self._members):
            weights[members] = np.hstack([chunk[k] for chunk in self._chunks])[:, : self.n_resamples]
        return weights.T

    def counts(self, ranking: Ranking, *, corners: bool = True) -> Iterator[tuple[NDArray, NDArray]]:
        """Yield (fp, tp) for a few resamples at a time: a row a resample, a column a point of the curve.

        With `corners`, the points inside a horizontal or vertical run are left out.
        """
        if not np.array_equal(ranking.labels, self.labels):
            raise InputError("These resamples were drawn for other labels, or for another row order.")
        curve = RocCurve(ranking)
        best_first = [np.argsort(-ranking.block[members]) for members in self._members]
        stops = [counts[curve.corners] if corners else counts for counts in (curve.fp, curve.tp)]
        for number, chunk in enumerate(self._chunks):
            wanted = self.n_resamples - number * _CHUNK
            fp, tp = (
                _running_totals(chunk[k], best_first[k], stops[k], self._total_type)[:wanted] for k in (0, 1)
            )
            yield fp, tp

    def curves(self, ranking: Ranking) -> NDArray[np.float32]:
        """Shape (n_resamples, len(FPR_GRID)): each resampled curve's TPR, read as `tpr_on_grid` does."""
        return np.vstack([read_grid(fp, tp).astype(np.float32) for fp, tp in self.counts(ranking)])


def tpr_on_grid(ranking: Ranking) -> NDArray[np.float64]:
    """The curve's TPR at each rate of FPR_GRID: ties are diagonals, and a vertical step gives its top."""
    curve = RocCurve(ranking)
    return read_grid(curve.fp[None], curve.tp[None])[0]


def read_grid(fp: NDArray, tp: NDArray) -> NDArray[np.float64]:
    """TPR on FPR_GRID for curves given as rows of counts."""
    return read_off(fp, tp, FPR_GRID * fp[:, -1:]) / tp[:, -1:]


def read_off(x: NDArray, y: NDArray, at: ArrayLike) -> NDArray[np.float64]:
    """Interpolate each row of y at the points `at` of the same row of x; at a vertical step, its last y.

    Every row of x holds whole numbers that rise from 0. `at` is the same for all, or has a row for each.
    """
    rows, width = x.shape
    at = np.atleast_1d(snapped(at))
    row = np.arange(rows)[:, None]
    left = (_last_by_halving if width > _WIDE * at.shape[-1] else _last_by_lifting)(x, at.astype(np.int64))
    right = np.minimum(left + 1, width - 1)
    x0, y0 = x[row, left].astype(np.float64), y[row, left].astype(np.float64)
    return y0 + (y[row, right] - y0) * (at - x0) / np.maximum(x[row, right] - x0, 1)


def _last_by_lifting(x: NDArray, at: NDArray) -> NDArray:
    """Where each row last holds at most `at`. Each is lifted above the one before, for one search."""
    (rows, width), step = x.shape, int(x[:, -1].max()) + 1
    kind: Any = np.int32 if rows * step < 2**31 else np.int64
    row = np.arange(rows)[:, None]
    lift, lifted = (row * step).astype(kind), x.astype(kind, order="C")
    lifted += lift
    return np.searchsorted(lifted.ravel(), lift + at.astype(kind), side="right") - 1 - row * width


def _last_by_halving(x: NDArray, at: NDArray) -> NDArray:
    """The same without a copy of x."""
    (rows, width), row = x.shape, np.arange(len(x))[:, None]
    last = np.zeros(np.broadcast_shapes((rows, 1), at.shape), np.intp)
    for power in reversed(range(width.bit_length())):
        further = np.minimum(last + (1 << power), width - 1)
        last = np.where(x[row, further] <= at, further, last)
    return last


def _times_drawn(rng: np.random.Generator, size: int) -> NDArray[np.uint8]:
    """A byte is enough, also for a product of two: 16 draws of one item have a chance below 1/16!."""
    return np.bincount(rng.integers(size, size=size), minlength=size).astype(np.uint8)


def _running_totals(weights: NDArray[np.uint8], order: NDArray, stops: NDArray, kind: Any) -> NDArray:
    """Shape (_CHUNK, len(stops)): the weight of the first `stop` candidates in that order."""
    totals = np.zeros((len(order) + 1, _CHUNK), dtype=kind)
    totals[1:] = weights.take(order, axis=0)
    # No total exceeds its type, so several resamples add up in one 64-bit word without a carry.
    words = totals.view(np.uint64)
    np.cumsum(words, axis=0, out=words)
    return totals.take(stops, axis=0).T
