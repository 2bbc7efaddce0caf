"""The p-value of a vector's squared length, given its covariance."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rocequiv.equivalence import null
from rocequiv.equivalence.options import TestOptions
from rocequiv.equivalence.result import LOG10_FLOOR
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import INDEPENDENT, Units

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Process:
    """A difference that is zero under the null, with its covariance.

    The statistic is `scale * |delta|^2`. A squared norm or an eigenvalue up to `negligible` is zero.
    `resampling_scale` shrinks a bootstrap over two grouping columns to this covariance.
    """

    delta: Floats
    sigma: Floats
    scale: float = 1.0
    negligible: float = 0.0
    fpr_range: tuple[float, float] = (0.0, 1.0)
    units: Units = INDEPENDENT
    design_effect: float = 1.0
    resampling_scale: float = 1.0


def negligible_on_count_scale(ranking: Ranking) -> float:
    """Rounding errors in positions grow with the list; real differences stay many orders above this."""
    mean_weight = ranking.size / ranking.n
    return 1e-18 * max(1.0, (ranking.n / 1e4) ** 2) * mean_weight**2


class QuadraticForm:
    """|delta|^2 referred to its null distribution."""

    def __init__(
        self, process: Process, options: TestOptions, rng: Callable[[], np.random.Generator]
    ) -> None:
        self.fpr_range = process.fpr_range
        self.design_effect = process.design_effect
        self._level = process.units.level_before_step(options.level)
        spectrum = np.linalg.eigvalsh(process.sigma)[::-1]
        largest = float(spectrum[0])
        norm = float(process.delta @ process.delta)
        has_variance = largest > process.negligible
        differs = norm > process.negligible
        self.statistic = norm * process.scale if differs else 0.0
        self.degenerate = differs and not has_variance
        self._unit = largest * process.scale if has_variance else 0.0
        self._weights: Floats = np.empty(0)
        self._sample = None
        simulated = options.null_distribution == "montecarlo"
        if has_variance:
            self._weights = spectrum[spectrum >= 1e-12 * largest][: options.eigenvalues] / largest
            self._sample = null.simulate(self._weights, options.draws, rng()) if simulated else None
        if not differs:
            self.log10_p = 0.0
        elif self.degenerate:
            self.log10_p = -math.log10(options.draws + 1) if simulated else LOG10_FLOOR
        elif self._sample is not None:
            self.log10_p = null.sampled_log10_tail(norm / largest, self._sample)
        else:
            self.log10_p = null.exact_log10_tail(norm / largest, self._weights)
        if simulated or not self.degenerate:
            self.log10_p = process.units.students_step(self.log10_p)

    @property
    def weights(self) -> Floats:
        return self._weights * self._unit

    def critical_value(self) -> float:
        if not self._unit:
            return 0.0
        if self._level < 1e-300:
            return math.inf
        if self._sample is not None:
            return null.sampled_quantile(self._level, self._sample) * self._unit
        return null.exact_quantile(self._level, self._weights) * self._unit


def seconds_per_form(rows: int, options: TestOptions) -> float:
    """Roughly what one covariance and its p-value cost."""
    seconds = 0.0008 * max(1, options.grid / 64) ** 3 + 2e-8 * rows
    if options.null_distribution == "montecarlo":
        seconds += 1e-8 * options.draws * options.grid
    return seconds


NULL_CHOICES = "the number of eigenvalues and the evaluation of the null"
