"""The null distribution that the asymptotic tests share: Q = sum of weights * chi-squared with 1 df.

The exact tail inverts Q's moment generating function along a contour through the saddle point, by
the trapezoid rule (Rice 1980). It works relative to the integrand's value there, so the logarithm
of a tail far below the smallest float is still accurate.
"""

import math

import numpy as np
import scipy  # loads scipy.special on first use, which most jobs never reach
from numpy.typing import ArrayLike, NDArray

from rocequiv._base.errors import InputError
from rocequiv.equivalence.result import LOG10_FLOOR

Floats = NDArray[np.float64]

_STEP = 0.1
_X = np.arange(0, 80, _STEP)
_PATH = (np.cosh(_X) - 1) / 2 + 1j * np.sinh(_X)
_PATH_STEP = _STEP / math.pi * (np.sinh(_X) / 2 + 1j * np.cosh(_X))
_PATH_STEP[0] /= 2  # the contour's two halves are conjugate and share this point
_NO_RATES = np.zeros(2)
_LN10 = math.log(10)
_DRAWS_AT_ONCE = 10_000


def log10_survival(statistic: float, weights: ArrayLike) -> float:
    """log10 P(Q > statistic), at least -1e6."""
    scaled, scale = _scaled(weights)
    return exact_log10_tail(statistic / scale, scaled)


def critical_value(level: float, weights: ArrayLike) -> float:
    """The t with P(Q > t) = level, for a level up to one half."""
    if not 0 < level <= 0.5:
        raise InputError(f"level must lie in (0, 0.5], not {level!r}.")
    scaled, scale = _scaled(weights)
    return exact_quantile(level, scaled) * scale


def _scaled(weights: ArrayLike) -> tuple[Floats, float]:
    values = np.asarray(weights, dtype=np.float64).ravel()
    if not (len(values) and np.isfinite(values).all() and values.min() >= 0 and values.max() > 0):
        raise InputError("weights must be finite and not negative, and at least one must be positive.")
    return values / values.max(), float(values.max())


def exact_log10_tail(t: float, weights: Floats) -> float:
    """As `log10_survival`, for weights whose largest is 1."""
    if t < 1e-30:
        return 0.0
    if t > 1e7:
        return LOG10_FLOOR
    mean = float(weights.sum())
    if t >= mean:
        return max(_Contour(t, weights, _upper_saddle(t, weights, mean)).log_tail(t)[0] / _LN10, LOG10_FLOOR)
    # Below the mean the upper contour meets cancellation when the weights are many; the lower does not.
    log_lower = _Contour(t, weights, _lower_saddle(t, weights)).log_tail(t)[0]
    return math.log1p(-math.exp(log_lower)) / _LN10 + 0.0


def exact_quantile(level: float, weights: Floats) -> float:
    """As `critical_value`, for weights whose largest is 1: Newton's method on the log tail."""
    squares = weights * weights
    mean = float(weights.sum())
    second = float(squares.sum())
    third = float(squares @ weights)
    freedom = second**3 / third**2
    # The start matches three moments.
    t = max(mean + (float(scipy.special.chdtri(freedom, level)) - freedom) * third / second, mean / 4)
    contour = _Contour(t, weights, _upper_saddle(t, weights, mean))
    for _ in range(100):
        log_tail, slope = contour.log_tail(t)
        step = (math.log(level) - log_tail) / slope
        t = max(t + step, t / 2)
        if abs(step) <= 1e-6 * t:  # convergence is quadratic, so about 1e-12 is left
            return t
        if abs(t - contour.t) * contour.width > 0.5:
            contour = _Contour(t, weights, _upper_saddle(t, weights, mean))
    raise ArithmeticError(f"no critical value was found at level {level}")


class _Contour:
    """The integrand on a contour through c, which serves every statistic near t.

    With c > 0 the integral is the upper tail, with c < 0 the lower one.
    """

    def __init__(self, t: float, weights: Floats, c: float) -> None:
        at_c = 1 - 2 * c * weights
        rates = 2 * weights / at_c
        self.t = t
        self.c = c
        self.width = (float(rates @ rates) / 2 + 1 / c**2) ** -0.5
        # Stop where exp(-s t) has fallen to e^-32; no factor of the rest can grow by more than e^0.06.
        reach = math.acosh(1 + 2 * (32 + 0.06 * len(weights)) / (t * self.width))
        points = int(reach / _STEP) + 2
        self.offset = self.width * _PATH[:points]
        # Logarithms are the cost, so they are taken of three factors at a time. Each factor's angle
        # lies between -117 degrees and 0, which leaves no doubt about the branch of such a product.
        in_threes = np.concatenate((rates, _NO_RATES[: -len(rates) % 3])).reshape(3, 1, -1)
        factors = 1 - self.offset[:, None] * in_threes
        products = factors[0] * factors[1] * factors[2]
        angles = np.arctan2(products.imag, products.real)
        angle = angles.sum(axis=1) - 2 * math.pi * (angles > 0.05).sum(axis=1)
        self.exponent = np.log(np.abs(products)).sum(axis=1) * -0.5 - 0.5j * angle
        self.steps = _PATH_STEP[:points] * (math.copysign(self.width, c) / (c + self.offset))
        self.log_mgf = -0.5 * float(np.log(at_c).sum())

    def log_tail(self, t: float) -> tuple[float, float]:
        """The natural logarithm of the tail at t, and its derivative."""
        terms = np.exp(self.exponent - self.offset * t) * self.steps
        integral = terms.sum().imag
        slope = -self.c - (terms @ self.offset).imag / integral
        return self.log_mgf - self.c * t + math.log(integral), slope


def _upper_saddle(t: float, weights: Floats, mean: float) -> float:
    """The c in (0, 1/2) with L'(c) = t + 1/c. Any c gives the same integral, so a rough one serves."""
    # In v = 1/(1 - 2c) the equation is concave and rising: Newton's method climbs to it from below.
    v = max(1 + 1 / (mean + 2), (t + 2) / mean)
    for _ in range(100):
        terms = weights / (weights + v * (1 - weights))
        excess = v * float(terms.sum()) - t - 2 * v / (v - 1)
        step = -excess / (float(terms @ terms) + 2 / (v - 1) ** 2)
        v = max(v + step, (v + 1) / 2)
        if abs(step) < 0.01 * (v - 1):
            break
    return (1 - 1 / v) / 2


def _lower_saddle(t: float, weights: Floats) -> float:
    """The c < 0 with L'(c) = t + 1/c, by Newton's method on a convex, falling function of -c."""
    x = 1 / t
    for _ in range(100):
        terms = weights / (1 + 2 * x * weights)
        step = (float(terms.sum()) + 1 / x - t) / (2 * float(terms @ terms) + 1 / x**2)
        x += step
        if step < 0.01 * x:
            break
    return -x


def simulate(weights: Floats, draws: int, rng: np.random.Generator) -> Floats:
    """Draws of Q, as the talk makes them."""
    sizes = [min(_DRAWS_AT_ONCE, draws - start) for start in range(0, draws, _DRAWS_AT_ONCE)]
    return np.concatenate([np.square(rng.standard_normal((size, len(weights)))) @ weights for size in sizes])


def sampled_log10_tail(statistic: float, sample: Floats) -> float:
    """log10 of (b + 1)/(B + 1). The tolerance keeps statistics equal that differ by rounding alone."""
    reached = int(np.count_nonzero(sample >= statistic * (1 - 1e-10)))
    return math.log10((reached + 1) / (len(sample) + 1))


def sampled_quantile(level: float, sample: Floats) -> float:
    """The value beyond which (b + 1)/(B + 1) is at most the level; inf if the sample is too small."""
    rank = len(sample) - math.floor(level * (len(sample) + 1) + 1e-9)
    return math.inf if rank >= len(sample) else float(np.partition(sample, rank)[rank])
