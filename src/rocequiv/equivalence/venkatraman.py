"""`venkatraman`: the permutation test of Venkatraman and Begg (1996), with ties shared fairly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv.equivalence import null
from rocequiv.equivalence.record import PairTest
from rocequiv.equivalence.result import RocTestResult
from rocequiv.equivalence.scorer import Pair
from rocequiv.roc.ranking import snapped

Floats = NDArray[np.float64]
Counts = tuple[NDArray[Any], NDArray[Any]]

_CELLS_AT_ONCE = 1 << 15  # candidates times permutations; a batch stays in the processor's cache


class _Swapper:
    """Computes E for batches of swaps by counting, so that the pooled midranks are sorted only once."""

    def __init__(self, pair: Pair) -> None:
        ranking = pair.a.ranking
        labels = ranking.labels
        self.n = ranking.n
        midranks = np.concatenate((ranking.midranks(), pair.b.ranking.midranks()))
        if ranking.weights is not None:  # equal midranks must tie, in whatever order their weights were added
            midranks = snapped(midranks, np.unique(midranks))
        levels, level = np.unique(midranks, return_inverse=True)
        self.levels = len(levels)
        a, b = level[: self.n], level[self.n :]
        order = np.lexsort((b, a, labels))  # so that a swap means the same in any row order
        self.a = a[order]
        self.a_to_b = (b - a)[order]
        self.unit = pair.units.ways[pair.units.leading][order] if pair.units else None
        self.weights = None if ranking.weights is None else ranking.weights[order]
        self.negatives = int(np.count_nonzero(~labels))
        self.pooled = np.bincount(level, minlength=self.levels)
        self.pooled_positives = np.bincount(level[np.tile(labels, 2)], minlength=self.levels)

    def draw(self, count: int, rng: np.random.Generator) -> NDArray[np.uint8]:
        """Shape (count, n): 1 where a row's two ranks change places. The rows of a unit swap together."""
        coins = self.n if self.unit is None else int(self.unit.max()) + 1
        bits = rng.integers(256, size=(count, (coins + 7) // 8), dtype=np.uint8)
        swaps = np.unpackbits(bits, axis=1, count=coins)
        return swaps if self.unit is None else swaps.take(self.unit, axis=1)

    def statistics(self, swaps: NDArray[np.uint8]) -> Floats:
        """E for each row of swaps."""
        members, positives = self._count(swaps)
        if self.weights is not None:
            return _weighted_statistics((members, positives), self._count(1 - swaps))
        gap = _positives_by_position(positives, members)
        gap -= _positives_by_position(self.pooled_positives - positives, self.pooled - members)
        # A positive that falls below the cut-off pushes a negative above it, which makes two errors.
        return 2 * np.abs(gap.reshape(len(swaps), self.n).cumsum(axis=1)[:, :-1]).sum(axis=1)

    def _count(self, swaps: NDArray[np.uint8]) -> Counts:
        """For each row of swaps, the candidates and the positives at each level of the first ranking."""
        batch = len(swaps)
        level = swaps * self.a_to_b
        level += self.a
        level += self.levels * np.arange(batch)[:, None]

        def count_from(first: int) -> NDArray[Any]:
            weights = None if self.weights is None else np.tile(self.weights[first:], batch)
            return np.bincount(level[:, first:].ravel(), weights, batch * self.levels).reshape(batch, -1)

        return count_from(0), count_from(self.negatives)


def _positives_by_position(positives: NDArray[np.intp], members: NDArray[np.intp]) -> Floats:
    """The share of positives at each rank, spread evenly over every tie block."""
    return (positives / np.maximum(members, 1)).ravel().repeat(members.ravel())


def _weighted_statistics(first: Counts, second: Counts) -> Floats:
    """E as an integral over the rank scale, since weighted rows do not end at whole ranks."""
    statistics = np.empty(len(first[0]))
    for number in range(len(statistics)):
        ends_a, below_a = (np.append(0, counts[number].cumsum()) for counts in first)
        ends_b, below_b = (np.append(0, counts[number].cumsum()) for counts in second)
        ends = np.sort(np.concatenate((ends_a, ends_b)), stable=True)  # which merges two sorted runs quickly
        gap = np.interp(ends, ends_a, below_a) - np.interp(ends, ends_b, below_b)
        statistics[number] = 2 * absolute_area(ends, gap)
    return statistics


def absolute_area(x: Floats, y: Floats) -> float:
    """The area between the x-axis and the line through these points, on whichever side it lies."""
    left, right = np.abs(y[:-1]), np.abs(y[1:])
    crossing = np.divide(left * right, left + right, out=np.zeros(len(left)), where=y[:-1] * y[1:] < 0)
    return float(np.diff(x) @ ((left + right) / 2 - crossing))


def test(pair: Pair) -> RocTestResult:
    swapper = _Swapper(pair)
    observed = float(swapper.statistics(np.zeros((1, swapper.n), dtype=np.uint8))[0])
    mean_weight = pair.a.ranking.size / swapper.n
    if observed <= 1e-9 * mean_weight**2:
        observed = 0.0
    rng = pair.rng("venkatraman")
    total = pair.options.permutations
    batch = max(1, _CELLS_AT_ONCE // swapper.n)
    counts = [min(batch, total - done) for done in range(0, total, batch)]
    sample = np.concatenate([swapper.statistics(swapper.draw(count, rng)) for count in counts])
    return RocTestResult(
        "venkatraman",
        observed,
        null.sampled_log10_tail(observed, sample),
        null.sampled_quantile(pair.options.level, sample),
        null_sample=sample,
        design_effect=np.nan if pair.units else 1.0,
    )


TEST = PairTest(
    name="venkatraman",
    run=test,
    hypothesis="the two ROC curves are equal at every cut-off (the two rankings are exchangeable)",
    symbol="E",
    description="a permutation test of equal ROC curves (Venkatraman and Begg 1996; {permutations:,} "
    "permutations)",
    note="A permutation test, and the one to prefer when a class is small.",
    seconds=lambda rows, options: 2e-8 * options.permutations * rows,
    null="permutation",
    own_choices=("the treatment of ties in the permutation test",),
    no_weights="",
)
