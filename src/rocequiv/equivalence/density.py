"""A Gaussian kernel density estimate, evaluated at the sample's own points."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_TERMS = 20
_NEIGHBOURS = np.arange(-10, 11)


def silverman_bandwidth(finite: Floats, factor: float, class_size: int) -> float:
    if len(finite) < 2 or finite[0] == finite[-1]:
        return 0.0
    size = float(np.abs(finite[[0, -1]]).max())
    unit = math.ldexp(0.5, math.frexp(size)[1])  # squares of very large or small scores stay in range
    scaled = finite / unit
    lower, upper = np.quantile(scaled, [0.25, 0.75])
    deviation = float(scaled.std(ddof=1))
    spread = min(deviation, float(upper - lower) / 1.34) if upper > lower else deviation
    return factor * spread * class_size**-0.2 * unit


class KernelSums:
    """sum_i exp(-((x - x_i) / bandwidth)^2 / 2) at sample points x, in time independent of the sample.

    The sorted sample is cut into boxes one bandwidth wide, each summed once as a Taylor series about
    its centre (the fast Gauss transform). The result agrees with the direct sum to about 1e-13.
    """

    def __init__(self, sample: Floats, bandwidth: float) -> None:
        self._sample = sample
        self._bandwidth = bandwidth
        with np.errstate(over="ignore", invalid="ignore"):
            box = np.floor((sample - sample[len(sample) // 2]) / bandwidth)
            # Far out in a heavy tail, box numbers lose their last digits, so a wide gap also starts a box.
            starts_box = (box[1:] != box[:-1]) | (np.diff(sample) > bandwidth)
        self._first = np.flatnonzero(np.append(True, starts_box))
        self._origin = sample[self._first]
        offset = (sample - self._origin[np.append(0, starts_box.cumsum())]) / bandwidth - 0.5
        # A last column of zeros stands for the boxes beyond either end.
        self._moments = np.zeros((_TERMS, len(self._first) + 1))
        term = np.exp(-(offset**2) / 2)
        for power in range(_TERMS):
            self._moments[power, :-1] = np.add.reduceat(term, self._first)
            term *= offset / (power + 1)

    def at(self, indices: NDArray[np.intp]) -> Floats:
        boxes = (self._first.searchsorted(indices, "right") - 1)[:, None] + _NEIGHBOURS
        with np.errstate(over="ignore"):
            distance = (self._sample[indices, None] - self._origin.take(boxes, mode="clip")) / self._bandwidth
        distance = (distance - 0.5).clip(-30, 30)
        moments = self._moments.take(boxes.clip(-1, len(self._first)), axis=1, mode="wrap")
        series = moments[-1]
        for moment in moments[-2::-1]:
            series *= distance
            series += moment
        return (series * np.exp(-distance * distance / 2)).sum(axis=1)
