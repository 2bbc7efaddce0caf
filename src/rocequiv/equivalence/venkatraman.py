"""`venkatraman`: the permutation test of Venkatraman and Begg (1996), with ties shared fairly."""

import numpy as np
from numpy.typing import NDArray

from rocequiv.equivalence import null
from rocequiv.equivalence.record import PairTest
from rocequiv.equivalence.result import RocTestResult
from rocequiv.equivalence.scorer import Pair

_CELLS_AT_ONCE = 1 << 15  # candidates times permutations; a batch stays in the processor's cache


class _Swapper:
    """Computes E for batches of swaps by counting: the pooled midranks are sorted once."""

    def __init__(self, pair: Pair) -> None:
        labels = pair.a.ranking.labels
        self.n = len(labels)
        midranks = np.concatenate((pair.a.ranking.midranks(), pair.b.ranking.midranks()))
        levels, level = np.unique(midranks, return_inverse=True)
        self.levels = len(levels)
        a, b = level[: self.n], level[self.n :]
        order = np.lexsort((b, a, labels))  # so that a swap means the same in any row order
        self.a, self.a_to_b = a[order], (b - a)[order]
        self.unit = pair.units.ways[pair.units.leading][order] if pair.units else None
        self.negatives = pair.a.ranking.class_sizes[0]
        self.pooled = np.bincount(level, minlength=self.levels)
        self.pooled_positives = np.bincount(level[np.tile(labels, 2)], minlength=self.levels)

    def statistics(self, swaps: NDArray[np.uint8]) -> NDArray[np.float64]:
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
        # A positive that falls below the cut-off pushes a negative above it: two errors.
        return 2 * np.abs(gap.reshape(batch, self.n).cumsum(axis=1)[:, :-1]).sum(axis=1)


def _positives_by_position(positives: NDArray[np.intp], members: NDArray[np.intp]) -> NDArray[np.float64]:
    """The share of positives at each rank, spread evenly over every tie block."""
    return (positives / np.maximum(members, 1)).ravel().repeat(members.ravel())


def test(pair: Pair) -> RocTestResult:
    swapper, rng, total = _Swapper(pair), pair.rng("venkatraman"), pair.options.permutations
    observed = float(swapper.statistics(np.zeros((1, swapper.n), dtype=np.uint8))[0])
    observed = observed if observed > 1e-9 else 0.0
    batch = max(1, _CELLS_AT_ONCE // swapper.n)
    parts, swapped = [], swapper.n if swapper.unit is None else int(swapper.unit.max()) + 1
    for done in range(0, total, batch):
        bits = rng.integers(256, size=(min(batch, total - done), (swapped + 7) // 8), dtype=np.uint8)
        swaps = np.unpackbits(bits, axis=1, count=swapped)
        parts.append(swapper.statistics(swaps if swapper.unit is None else swaps.take(swapper.unit, axis=1)))
    sample = np.concatenate(parts)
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
)
