"""The stratified bootstrap: one set of draws, shared by every measure of the same candidates."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocequiv.errors import InputError
from rocequiv.memory import require_memory
from rocequiv.roc.curve import RocCurve
from rocequiv.roc.inputs import as_codes, as_labels, check_aligned, check_class_sizes, check_integer
from rocequiv.roc.ranking import Ranking, snapped

_CELLS = 200
_CHUNK = 32  # resamples counted together, few enough to stay in cache. The draws depend on it.

FPR_GRID = (np.arange(_CELLS) + 0.5) / _CELLS
FPR_GRID.flags.writeable = False


class Resamples:
    """Draws of the candidates with replacement, within each class.

    They depend only on the order of the labels and on the seed, so measures of the same candidates
    stay paired. They take one byte a candidate and resample, and may be shared between threads.
    """

    def __init__(self, labels: Any, n_resamples: int = 500, seed: int = 0) -> None:
        check_integer("n_resamples", n_resamples, 2)
        check_integer("seed", seed, 0)
        self.labels = as_labels(labels).copy()
        check_class_sizes(self.labels)
        # A byte for each draw, about two for one curve's counts of them, and the curves on the grid.
        needed = n_resamples * (3.0 * len(self.labels) + 24 * _CELLS)
        require_memory(
            needed, f"{n_resamples:,} resamples of {len(self.labels):,} rows", "Lower inference.resamples."
        )
        self.n_resamples, self.seed = n_resamples, seed
        self._members = np.flatnonzero(~self.labels), np.flatnonzero(self.labels)
        rng = np.random.default_rng(seed)
        self._chunks = [
            [_draw(rng, len(members)) for members in self._members] for _ in range(0, n_resamples, _CHUNK)
        ]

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
            fp, tp = (_running_totals(chunk[k], best_first[k], stops[k])[:wanted] for k in (0, 1))
            yield fp, tp

    def curves(self, ranking: Ranking) -> NDArray[np.float32]:
        """Shape (n_resamples, len(FPR_GRID)): each resampled curve's TPR, read as `tpr_on_grid` does."""
        return np.vstack([read_grid(fp, tp).astype(np.float32) for fp, tp in self.counts(ranking)])


def in_drawing_order(rankings: Sequence[Ranking], row_key: ArrayLike | None = None) -> list[Ranking]:
    """The same rankings with their rows in an order that the caller's own cannot affect.

    Rows go by `row_key` if there is one, then by label and by each ranking in turn. Rows that still tie
    are interchangeable.
    """
    labels = rankings[0].labels
    key = labels.astype(np.int64)
    if row_key is not None:
        check_aligned(y_true=labels, row_key=row_key)
        key += 2 * as_codes(row_key, "row_key")
    for ranking in rankings:
        distinct, key = np.unique(key * len(ranking.values) + ranking.block, return_inverse=True)
        if len(distinct) == len(key):
            break
    order = np.argsort(key)
    labels = labels[order]
    return [Ranking(labels, ranking.block[order], ranking.values) for ranking in rankings]


def tpr_on_grid(ranking: Ranking) -> NDArray[np.float64]:
    """The curve's TPR at each rate of FPR_GRID: ties are diagonals, and a vertical step gives its top."""
    curve = RocCurve(ranking)
    return read_grid(curve.fp[None], curve.tp[None])[0]


def read_grid(fp: NDArray, tp: NDArray) -> NDArray[np.float64]:
    """TPR on FPR_GRID for curves given as rows of counts."""
    return read_off(fp, tp, FPR_GRID * fp[0, -1]) / tp[0, -1]


def read_off(x: NDArray, y: NDArray, at: ArrayLike) -> NDArray[np.float64]:
    """Interpolate each row of y at the points `at` of the same row of x; at a vertical step, its last y.

    Every row of x holds whole numbers that rise from 0 to one common total.
    """
    rows, width = x.shape
    at = snapped(at)
    row = np.arange(rows)[:, None]
    # With each row lifted above the one before, a single search serves them all.
    step = int(x[0, -1]) + 1
    kind: Any = np.int32 if rows * step < 2**31 else np.int64
    lift, lifted = (row * step).astype(kind), x.astype(kind, order="C")
    lifted += lift
    left = np.searchsorted(lifted.ravel(), lift + at.astype(kind), side="right") - 1 - row * width
    right = np.minimum(left + 1, width - 1)
    x0, y0 = x[row, left].astype(np.float64), y[row, left].astype(np.float64)
    return y0 + (y[row, right] - y0) * (at - x0) / np.maximum(x[row, right] - x0, 1)


def _draw(rng: np.random.Generator, size: int) -> NDArray[np.uint8]:
    """Shape (size, _CHUNK). A byte is enough: 256 draws of one candidate have a chance below 1/256!."""
    weights = np.empty((_CHUNK, size), dtype=np.uint8)
    for row in weights:
        row[:] = np.bincount(rng.integers(size, size=size), minlength=size)
    return np.ascontiguousarray(weights.T)


def _running_totals(weights: NDArray[np.uint8], order: NDArray, stops: NDArray) -> NDArray:
    """Shape (_CHUNK, len(stops)): the weight of the first `stop` candidates in that order."""
    totals = np.zeros((len(order) + 1, _CHUNK), dtype=np.uint16 if len(order) < 2**16 else np.uint32)
    totals[1:] = weights.take(order, axis=0)
    # No total exceeds the class size, so several resamples add up in one 64-bit word without a carry.
    words = totals.view(np.uint64)
    np.cumsum(words, axis=0, out=words)
    return totals.take(stops, axis=0).T
