"""`antoch_paired`: the talk's statistic on the rank scale, with the covariance of paired, tied scores."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rocequiv.equivalence import nbest
from rocequiv.equivalence.directions import GRID_CHOICES, Transformation, both_directions
from rocequiv.equivalence.quadratic import NULL_CHOICES, Process, negligible_on_count_scale, seconds_a_form
from rocequiv.equivalence.rank_scale import ClassCount, Cut, class_counts, difference_gram
from rocequiv.equivalence.record import PairTest
from rocequiv.equivalence.result import RocTestResult
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.roc.ranking import snapped

Floats = NDArray[np.float64]


class _ClassGrid:
    """A class's counts at the grid, with the window of counts over which a spacing is taken."""

    def __init__(self, members: ClassCount, positions: Floats) -> None:
        counts = members.at(positions)
        self.cut = Cut(members, counts)
        reach = np.minimum(counts, members.size - counts) ** (2 / 3)
        low = snapped(np.maximum(counts - reach, 0.5))
        high = snapped(np.minimum(counts + reach, members.size - 0.5))
        # In a tiny class the window can close up inside its first or last member, where the slope
        # is constant; any window inside that member then gives it.
        closed = high - low < 1e-6
        middle = np.floor(counts) + 0.5
        low, high = np.where(closed, middle - 0.25, low), np.where(closed, middle + 0.25, high)
        self.window = high - low
        self.counts_and_low = np.concatenate((counts, low))
        self.counts_and_high = np.concatenate((counts, high))


class _Grid:
    def __init__(self, scorer: Scorer) -> None:
        classes, trim = scorer.shared(class_counts), scorer.options.trim
        start = max(k.last_position(snapped(np.array([trim * k.size])))[0] for k in classes)
        end = min(k.first_position(snapped(np.array([(1 - trim) * k.size])))[0] for k in classes)
        self.empty = end - start <= 1e-9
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
    n, points = y.ranking.n, len(grid.positions)
    taus, sigma, sums, units, effect = [], np.zeros((points, points)), [], y.units, 1.0
    for label, (own, other) in enumerate(zip(grid.classes, z.shared(class_counts), strict=True)):
        first, last = other.first_position(own.counts_and_low), other.last_position(own.counts_and_high)
        taus.append(np.minimum(np.maximum(grid.positions, first[:points]), last[:points]))
        spacing, cut = (last[points:] - first[points:]) / own.window, own.cut.under(other)
        gram = difference_gram(own.cut, cut)
        gram *= spacing[:, None] * spacing
        sigma += gram
        if units:
            sums.append((own.cut.batch_sums - cut.batch_sums) * spacing * units.inflation[label, :, None])
    if units:
        sigma, effect = units.at_least_independent(sums[0] - sums[1], sigma)
    negligible = negligible_on_count_scale(n)
    process = Process(taus[0] - taus[1], sigma, grid.step / n**2, negligible, grid.fpr_range, units, effect)
    return Transformation(grid.positions / n, grid.fpr, (taus[0], taus[1]), 1 / n, process)


def test(pair: Pair) -> RocTestResult:
    result = both_directions("antoch_paired", pair, direction)
    # tau is unstable where a class is sparse, so a rejection needs nbest's consent.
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
    seconds=lambda rows, options: 3 * seconds_a_form(rows, options),
    null="quadratic",
    own_choices=("the paired form of the talk's test", "the n-best test", GRID_CHOICES, NULL_CHOICES),
    tau=direction,
)
