"""`antoch`: the test of Antoch, Bětinec, Prchal and Sarda as their talk gives it.

It works on the raw scores and takes them to be independent and continuous.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rocequiv.equivalence.density import KernelSums, silverman_bandwidth
from rocequiv.equivalence.directions import GRID_CHOICES, both_directions
from rocequiv.equivalence.quadratic import NULL_CHOICES, Process, seconds_per_form
from rocequiv.equivalence.record import PairTest
from rocequiv.equivalence.result import RocTestResult
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.equivalence.transformation import Transformation
from rocequiv.roc.ranking import snapped

Floats = NDArray[np.float64]


class _Sample:
    """One class's scores in ascending order, a missing one counting as -inf."""

    def __init__(self, scorer: Scorer, label: int) -> None:
        values = scorer.ranking.values
        self.scores = np.where(np.isnan(values), -np.inf, values).repeat(np.diff(scorer.ranking.below[label]))
        self.size = len(self.scores)
        self.finite_from = int(self.scores.searchsorted(-np.inf, "right"))
        self.finite_to = int(self.scores.searchsorted(np.inf, "left"))
        finite = self.scores[self.finite_from : self.finite_to]
        self.bandwidth = silverman_bandwidth(finite, scorer.options.bandwidth, self.size)
        self.sums = KernelSums(finite, self.bandwidth) if 0 < self.bandwidth < math.inf else None

    def quantile(self, share: float) -> float:
        """inf{z : G(z) > share}."""
        return float(self.scores[min(int(snapped(np.array(share * self.size))), self.size - 1)])

    def reciprocal_density(self, indices: NDArray[np.intp], unit: float) -> Floats | None:
        """1/g at the given order statistics, or None if one is infinite or there is no estimate."""
        if self.sums is None or indices[0] < self.finite_from or indices[-1] >= self.finite_to:
            return None
        sums = self.sums.at(indices - self.finite_from)
        return self.size * (self.bandwidth / unit) * math.sqrt(2 * math.pi) / sums


def _samples(scorer: Scorer) -> tuple[_Sample, _Sample]:
    return _Sample(scorer, 0), _Sample(scorer, 1)


class _Grid:
    def __init__(self, scorer: Scorer) -> None:
        samples = scorer.shared(_samples)
        options = scorer.options
        start = max(sample.quantile(options.trim) for sample in samples)
        end = min(sample.quantile(1 - options.trim) for sample in samples)
        self.empty = not 0 < end - start < math.inf
        if self.empty:
            return
        self.step = (end - start) / options.grid
        self.positions = start + (np.arange(options.grid) + 0.5) * self.step
        self.counts = [sample.scores.searchsorted(self.positions, "right") for sample in samples]
        self.bridges = []
        for sample, counts in zip(samples, self.counts, strict=True):
            shares = counts / sample.size
            bridge = np.minimum.outer(shares, shares) * (1 - np.maximum.outer(shares, shares))
            self.bridges.append(options.c_k / sample.size * bridge)
        negatives = samples[0]
        self.fpr = 1 - self.counts[0] / negatives.size
        low, high = 1 - negatives.scores.searchsorted([end, start]) / negatives.size
        self.fpr_range = float(low), float(high)


def direction(y: Scorer, z: Scorer) -> Transformation | None:
    """y against z, or None where the interval, tau or a density is undefined."""
    grid = y.shared(_Grid)
    samples = z.shared(_samples)
    unit = max(sample.bandwidth for sample in samples)  # p does not depend on z's unit of measurement
    if grid.empty or not 0 < unit < math.inf:
        return None
    taus = []
    sigma = np.zeros_like(grid.bridges[0])
    with np.errstate(over="ignore", invalid="ignore"):
        for sample, counts, bridge in zip(samples, grid.counts, grid.bridges, strict=True):
            spacing = sample.reciprocal_density(counts, unit)
            if spacing is None:
                return None
            taus.append(sample.scores[counts])
            sigma += bridge * (spacing[:, None] * spacing)
        delta = (taus[0] - taus[1]) / unit
        if not np.isfinite(delta @ delta):
            return None
    process = Process(delta, sigma, y.ranking.n * grid.step * unit * unit, fpr_range=grid.fpr_range)
    return Transformation(grid.positions, grid.fpr, (taus[0] / unit, taus[1] / unit), unit, process)


def test(pair: Pair) -> RocTestResult:
    return both_directions("antoch", pair, direction)


TEST = PairTest(
    name="antoch",
    run=test,
    hypothesis="the two ROC curves are equal over the trimmed range (scores taken as independent and untied)",
    symbol="T",
    description="the test of equal ROC curves as printed in the talk (Antoch et al. 2010), which takes the "
    "scores as independent and untied and is not calibrated otherwise ({grid} grid points, {trim} of each "
    "class trimmed at either end, Gaussian kernel with bandwidth factor {bandwidth:g}, kernel constants "
    "{c_k:g}n/n_k, geometric mean over the two directions)",
    note="The test as printed in the talk by Antoch et al. (2010), given for comparison: it is not "
    "calibrated on paired or tied scores. Its p is the geometric mean of the defined directions.",
    seconds=lambda rows, options: 2 * seconds_per_form(0, options),
    null="quadratic",
    caveat="is not calibrated on paired or tied scores",
    own_choices=(GRID_CHOICES, "the bandwidth and the kernel constants", NULL_CHOICES),
    tau=direction,
    no_weights="its printed covariance holds only for a simple random sample",
)
