"""The bootstrap: one set of draws, shared by every measure of the same candidates."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocequiv._base.errors import InputError
from rocequiv._base.memory import require_memory
from rocequiv.roc.curve import RocCurve
from rocequiv.roc.inputs import as_labels, as_weights, check_class_sizes, check_integer
from rocequiv.roc.ranking import WEIGHT_ROUNDING, Ranking, snapped
from rocequiv.roc.units import units_of

_CELLS = 200
_WIDE = 50  # with more points of a curve per point sought, a binary search costs less than a copy
_CHUNK = 32  # resamples counted together, few enough to stay in cache. The draws depend on it.

FPR_GRID = (np.arange(_CELLS) + 0.5) / _CELLS
FPR_GRID.flags.writeable = False


class Resamples:
    """Draws of the rows with replacement, within each class. With `dependence`, whole units are drawn.

    The draws depend only on the order of the labels, the units and the seed, so measures of the same
    candidates stay paired. A row keeps its sampling weight whenever it is drawn. The draws take one byte
    per row and resample, and may be shared between threads.
    """

    def __init__(
        self,
        labels: Any,
        n_resamples: int = 500,
        seed: int = 0,
        *,
        dependence: Any = None,
        sample_weight: Any = None,
    ) -> None:
        check_integer("n_resamples", n_resamples, 2)
        check_integer("seed", seed, 0)
        self.labels = as_labels(labels).copy()
        check_class_sizes(self.labels)
        self.n_resamples = n_resamples
        self.seed = seed
        self.units = units_of(dependence, self.labels, sample_weight=as_weights(sample_weight, labels))
        # A byte for each draw, then one curve's counts of them, and the curves on the grid.
        bytes_per_row = 3.0 if self.units.weights is None else 9.0
        needed = n_resamples * (bytes_per_row * len(self.labels) + 24 * _CELLS)
        what = f"{n_resamples:,} resamples of {len(self.labels):,} rows"
        require_memory(needed, what, "Lower inference.resamples.")
        self._members = np.flatnonzero(~self.labels), np.flatnonzero(self.labels)
        rng = np.random.default_rng(seed)
        self._chunks = [self._draw(rng) for _ in range(0, n_resamples, _CHUNK)]
        self._total_type = np.uint16 if self._largest_class() < 2**16 else np.uint32

    def _largest_class(self) -> int:
        """The most rows that one class has in any resample."""
        if not self.units:
            return max(len(members) for members in self._members)
        return max(draws.sum(axis=0, dtype=np.int64).max() for chunk in self._chunks for draws in chunk)

    def _draw(self, rng: np.random.Generator) -> list[NDArray[np.uint8]]:
        """For each class, how often its rows are drawn in a chunk of resamples; of shape (rows, _CHUNK)."""
        if self.units:
            both = np.array([self._draw_units(rng) for _ in range(_CHUNK)])
            draws = [both[:, members] for members in self._members]
        else:
            draws = [
                np.array([_times_drawn(rng, len(members)) for _ in range(_CHUNK)])
                for members in self._members
            ]
        return [np.ascontiguousarray(rows.T) for rows in draws]

    def _draw_units(self, rng: np.random.Generator) -> NDArray[np.uint8]:
        """With two grouping columns, the draws of a row's units multiply (Owen's pigeonhole bootstrap)."""
        while True:
            draws = np.ones(len(self.labels), np.uint8)
            for codes in self.units.ways.values():
                draws *= _times_drawn(rng, int(codes.max()) + 1)[codes]
            if all(draws[members].any() for members in self._members):
                return draws

    def weights(self) -> NDArray[np.uint8]:
        """Shape (n_resamples, n): how often each candidate is drawn."""
        weights = np.empty((len(self.labels), self.n_resamples), dtype=np.uint8)
        for k, members in enumerate(self._members):
            weights[members] = np.hstack([chunk[k] for chunk in self._chunks])[:, : self.n_resamples]
        return weights.T

    def counts(
        self, ranking: Ranking, points: NDArray[np.intp] | None = None
    ) -> Iterator[tuple[NDArray, NDArray]]:
        """Yield (fp, tp) for a few resamples at a time: one row per resample, one column per point.

        `points` are indexes of the curve's points, and must include its corners, which are the default.
        """
        if not np.array_equal(ranking.labels, self.labels):
            raise InputError("These resamples were drawn for other labels, or for another row order.")
        weights = self.units.weights if ranking.weights is None else ranking.weights
        of_rows = RocCurve(ranking.with_weights(None))
        points = of_rows.corners if points is None else points
        stops = [of_rows.fp[points], of_rows.tp[points]]
        # Sums of weights depend on the order within a tie in their last digit, so that order is fixed.
        is_stable = weights is not None
        best_first = [np.argsort(-ranking.block[members], stable=is_stable) for members in self._members]

        def totals(chunk: list[NDArray[np.uint8]], label: int) -> NDArray:
            draws = chunk[label].take(best_first[label], axis=0)
            if weights is None:
                return _running_counts(draws, stops[label], self._total_type)
            return _running_weights(draws, stops[label], weights[self._members[label][best_first[label]]])

        for number, chunk in enumerate(self._chunks):
            wanted = self.n_resamples - number * _CHUNK
            yield totals(chunk, 0)[:wanted], totals(chunk, 1)[:wanted]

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
    """Interpolate each row of y at the points `at` of the same row of x. A vertical step gives its last y.

    Every row of x holds counts, or sums of weights, that rise from 0. `at` is the same for all rows, or has
    a row for each.
    """
    rows, width = x.shape
    if x.dtype.kind == "f":
        at = np.atleast_1d(at)
        left = _last_by_halving(x, at + WEIGHT_ROUNDING * x[:, -1:])
    else:
        at = np.atleast_1d(snapped(at))
        find_last = _last_by_halving if width > _WIDE * at.shape[-1] else _last_by_lifting
        left = find_last(x, at.astype(np.int64))
    right = np.minimum(left + 1, width - 1)
    row = np.arange(rows)[:, None]
    x0, y0 = x[row, left].astype(np.float64), y[row, left].astype(np.float64)
    run = x[row, right] - x0
    return y0 + (y[row, right] - y0) * np.maximum(at - x0, 0) / np.where(run > 0, run, 1)


def _last_by_lifting(x: NDArray, at: NDArray) -> NDArray:
    """Where each row last holds at most `at`. Each row is lifted above the one before, for one search."""
    rows, width = x.shape
    step = int(x[:, -1].max()) + 1
    kind: Any = np.int32 if rows * step < 2**31 else np.int64
    row = np.arange(rows)[:, None]
    lift = (row * step).astype(kind)
    lifted = x.astype(kind, order="C")
    lifted += lift
    return np.searchsorted(lifted.ravel(), lift + at.astype(kind), side="right") - 1 - row * width


def _last_by_halving(x: NDArray, at: NDArray) -> NDArray:
    """As `_last_by_lifting`, by a binary search that needs no copy of x."""
    rows, width = x.shape
    row = np.arange(rows)[:, None]
    last = np.zeros(np.broadcast_shapes((rows, 1), at.shape), np.intp)
    for power in reversed(range(width.bit_length())):
        further = np.minimum(last + (1 << power), width - 1)
        last = np.where(x[row, further] <= at, further, last)
    return last


def _times_drawn(rng: np.random.Generator, size: int) -> NDArray[np.uint8]:
    """A byte is enough, also for a product of two: 16 draws of one item have a chance below 1/16!."""
    return np.bincount(rng.integers(size, size=size), minlength=size).astype(np.uint8)


def _running_counts(draws: NDArray[np.uint8], stops: NDArray, kind: Any) -> NDArray:
    """Shape (_CHUNK, len(stops)): how often the first `stop` rows are drawn, all together."""
    totals = np.zeros((len(draws) + 1, _CHUNK), dtype=kind)
    totals[1:] = draws
    # No total exceeds its type, so several resamples add up in one 64-bit word without a carry.
    words = totals.view(np.uint64)
    np.cumsum(words, axis=0, out=words)
    return totals.take(stops, axis=0).T


def _running_weights(draws: NDArray[np.uint8], stops: NDArray, weights: NDArray[np.float64]) -> NDArray:
    """As `_running_counts`, where each draw counts with its row's sampling weight."""
    totals = np.zeros((len(draws) + 1, _CHUNK))
    np.cumsum(draws * weights[:, None], axis=0, out=totals[1:])
    return totals.take(stops, axis=0).T
