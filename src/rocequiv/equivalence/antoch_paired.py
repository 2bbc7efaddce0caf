"""`antoch_paired`: the talk's statistic on the rank scale, with the covariance of paired, tied scores."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rocequiv.equivalence import nbest
from rocequiv.equivalence.directions import GRID_CHOICES, both_directions
from rocequiv.equivalence.quadratic import NULL_CHOICES, Process, negligible_on_count_scale, seconds_per_form
from rocequiv.equivalence.rank_scale import ClassCount, Cut, class_counts, difference_gram
from rocequiv.equivalence.record import PairTest
from rocequiv.equivalence.result import RocTestResult
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.equivalence.transformation import Transformation

Floats = NDArray[np.float64]


class _ClassGrid:
    """A class's counts at the grid, with the window of counts over which a spacing is taken."""

    def __init__(self, members: ClassCount, positions: Floats) -> None:
        counts = members.at(positions)
        self.cut = Cut(members, counts)
        # The window's width is set in effective rows. Without weights, each count is one such row.
        row = members.per_row
        reach = row * (np.minimum(counts, members.size - counts) / row) ** (2 / 3)
        low = members.snapped(np.maximum(counts - reach, row / 2))
        high = members.snapped(np.minimum(counts + reach, members.size - row / 2))
        # In a tiny class the window can close up inside its first or last member, where the slope
        # is constant; any window inside that member then gives it.
        closed = high - low < 1e-6 * row
        middle = (np.floor(counts / row) + 0.5) * row
        low = np.where(closed, middle - row / 4, low)
        high = np.where(closed, middle + row / 4, high)
        self.window = high - low
        self.counts_and_low = np.concatenate((counts, low))
        self.counts_and_high = np.concatenate((counts, high))


class _Grid:
    """Evenly spaced positions over the range where one scorer's trimmed classes overlap."""

    def __init__(self, scorer: Scorer) -> None:
        classes = scorer.shared(class_counts)
        trim = scorer.options.trim
        start = max(k.last_position(k.snapped([trim * k.size]))[0] for k in classes)
        end = min(k.first_position(k.snapped([(1 - trim) * k.size]))[0] for k in classes)
        self.empty = end - start <= 1e-9 * (scorer.ranking.size / scorer.ranking.n)
        if self.empty:
            return
        self.step = float(end - start) / scorer.options.grid
        self.positions = start + (np.arange(scorer.options.grid) + 0.5) * self.step
        self.classes = [_ClassGrid(members, self.positions) for members in classes]
        negatives = classes[0]
        self.fpr = 1 - self.classes[0].cut.counts / negatives.size
        low, high = 1 - negatives.at(np.array([end, start])) / negatives.size
        self.fpr_range = float(low), float(high)


def direction(y: Scorer, z: Scorer) -> Transformation | None:
    """y against z, or None where y's classes do not overlap after trimming."""
    grid = y.shared(_Grid)
    if grid.empty:
        return None
    units = y.units
    points = len(grid.positions)
    sigma = np.zeros((points, points))
    taus = []
    sums = []
    for label, (own, other) in enumerate(zip(grid.classes, z.shared(class_counts), strict=True)):
        first, last = _stretches(own, other)
        taus.append(np.minimum(np.maximum(grid.positions, first[:points]), last[:points]))
        spacing = (last[points:] - first[points:]) / own.window
        cut = own.cut.under(other)
        gram = difference_gram(own.cut, cut)
        gram *= spacing[:, None] * spacing
        sigma += gram
        if units:
            sums.append((own.cut.batch_sums - cut.batch_sums) * spacing * units.inflation[label, :, None])
    effect = 1.0
    if units:
        sigma, effect = units.at_least_independent(sums[0] - sums[1], sigma)
    size = y.ranking.size
    process = Process(
        taus[0] - taus[1],
        sigma,
        scale=grid.step / size**2,
        negligible=negligible_on_count_scale(y.ranking),
        fpr_range=grid.fpr_range,
        units=units,
        design_effect=effect,
    )
    return Transformation(grid.positions / size, grid.fpr, (taus[0], taus[1]), 1 / size, process)


def _stretches(own: _ClassGrid, other: ClassCount) -> tuple[Floats, Floats]:
    """Where the other scorer first reaches the counts and their windows, and where it last has them."""
    lows, highs = own.counts_and_low, own.counts_and_high
    if other.weights is not None:  # the two scorers add up the same weights in different orders
        lows, highs = other.snapped(lows), other.snapped(highs)
    return other.first_position(lows), other.last_position(highs)


def test(pair: Pair) -> RocTestResult:
    result = both_directions("antoch_paired", pair, direction)
    # tau is unstable where a class is sparse, so a pair is rejected only if nbest rejects it too.
    return replace(result, log10_pvalue=max(result.log10_pvalue, pair.shared(nbest.form).log10_p))


TEST = PairTest(
    name="antoch_paired",
    run=test,
    hypothesis="the two ROC curves are equal over the trimmed range (paired scores, on the rank scale)",
    symbol="T",
    description="a test of equal ROC curves that takes the statistic of a talk (Antoch et al. 2010) to the "
    "rank scale, with the covariance of paired, tied scores ({grid} grid points, {trim} of each class "
    "trimmed at either end); its p-value is the larger of the geometric mean over the two directions and "
    "the p-value of the n-best test",
    note="Its p is the larger of the two directions' geometric mean and the p of nbest, so the statistic "
    "against its critical value does not decide alone.",
    seconds=lambda rows, options: 3 * seconds_per_form(rows, options),
    null="quadratic",
    own_choices=("the paired form of the talk's test", "the n-best test", GRID_CHOICES, NULL_CHOICES),
    tau=direction,
    no_weights="",
)
