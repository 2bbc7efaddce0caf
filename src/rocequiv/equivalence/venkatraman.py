"""`venkatraman`: the permutation test of Venkatraman and Begg (1996), with ties shared fairly."""

import numpy as np
from numpy.typing import NDArray

from rocequiv.equivalence import null
from rocequiv.equivalence.record import PairTest
from rocequiv.equivalence.result import RocTestResult
from rocequiv.equivalence.scorer import Pair

Floats = NDArray[np.float64]

_CELLS_AT_ONCE = 1 << 15  # candidates times permutations; a batch stays in the processor's cache


class _Swapper:
    """Computes E for batches of swaps by counting, so that the pooled midranks are sorted only once."""

    def __init__(self, pair: Pair) -> None:
        ranking = pair.a.ranking
        labels = ranking.labels
        self.n = ranking.n
        midranks = np.concatenate((ranking.midranks(), pair.b.ranking.midranks()))
        levels, level = np.unique(midranks, return_inverse=True)
        self.levels = len(levels)
        a, b = level[: self.n], level[self.n :]
        order = np.lexsort((b, a, labels))  # so that a swap means the same in any row order
        self.a = a[order]
        self.a_to_b = (b - a)[order]
        self.unit = pair.units.ways[pair.units.leading][order] if pair.units else None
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
        batch = len(swaps)
        level = swaps * self.a_to_b
        level += self.a
        level += self.levels * np.arange(batch)[:, None]
        members, positives = (
            np.bincount(part.ravel(), minlength=batch * self.levels).reshape(batch, -1)
            for part in (level, level[:, self.negatives :])
        )
        gap = _positives_by_position(positives, members)
        gap -= _positives_by_position(self.pooled_positives - positives, self.pooled - members)
        # A positive that falls below the cut-off pushes a negative above it, which makes two errors.
        return 2 * np.abs(gap.reshape(batch, self.n).cumsum(axis=1)[:, :-1]).sum(axis=1)


def _positives_by_position(positives: NDArray[np.intp], members: NDArray[np.intp]) -> Floats:
    """The share of positives at each rank, spread evenly over every tie block."""
    return (positives / np.maximum(members, 1)).ravel().repeat(members.ravel())


def test(pair: Pair) -> RocTestResult:
    swapper = _Swapper(pair)
    observed = float(swapper.statistics(np.zeros((1, swapper.n), dtype=np.uint8))[0])
    if observed <= 1e-9:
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
    no_weights="it swaps each row's two ranks, which is unfair if one of them decided the row's chance",
)
