"""The base quantities of the exact families, whose members must rank alike to the last tie.

Each base comes from one division, so equal fractions give equal floats. That alone is not enough: a
member such as lg t or t/(1+t) can map two neighbouring floats to one. So each base is rounded, row
by row, to a grid just coarse enough for every member to keep neighbouring grid points apart.
"""

import numpy as np

from rocequiv.measures.contingency import Contingency, Floats

# Yule's coefficients come closer to 1 than float64 can show. Past this ratio they approach it more
# slowly than their formula, by less than 3e-11, and so leave the odds ratio its leading digits.
_SLOWDOWN_EXPONENT = 36
_SLOWDOWN = 8


def snap(values: Floats, bits: int | np.ndarray) -> Floats:
    """Round to `bits` significant binary digits; `bits` may vary with the binary exponent only."""
    mantissa, exponent = np.frexp(values)
    bits = np.maximum(bits, 1)
    return np.ldexp(np.rint(np.ldexp(mantissa, bits)), exponent - bits)


def _exponent(values: Floats) -> np.ndarray:
    return np.frexp(values)[1]


def ochiai(t: Contingency) -> Floats:
    """a^2/(R1*C1)."""
    return snap(t.a * t.a / (t.R1 * t.C1), 44)


def mi3(t: Contingency) -> Floats:
    """a^3/(R1*C1)."""
    return snap(t.a * t.a * t.a / (t.R1 * t.C1), 43)


def dice(t: Contingency) -> Floats:
    """a/(b+c). Its grid is set by logDice, which flattens as the ratio grows."""
    ratio = t.a / (t.b + t.c)
    return snap(ratio, 45 - np.maximum(_exponent(ratio), 0))


def share(ratio: Floats) -> Floats:
    """ratio/(1 + ratio), which is 1 at infinity."""
    return np.where(ratio > 4, 1 - 1 / (1 + ratio), ratio / (1 + ratio))


def mismatch(t: Contingency) -> Floats:
    """(b+c)/N, on a grid where 1 - t, 1 + t and 1 - 2t are exact."""
    return ((t.b + t.c) / t.N + 1) - 1


def odds(t: Contingency) -> Floats:
    """a*d/(b*c) under Haldane's rule."""
    h = t.haldane
    ratio = h.a * h.d / (h.b * h.c)
    exponent = _exponent(ratio)
    octaves = np.maximum(exponent, 1 - exponent)  # from 1, in either direction
    slowed = _SLOWDOWN_EXPONENT + 3 + (octaves - _SLOWDOWN_EXPONENT + _SLOWDOWN - 1) // _SLOWDOWN
    return snap(ratio, np.minimum(52 - np.where(octaves > _SLOWDOWN_EXPONENT, slowed, octaves), 47))


def yule(ratio: Floats) -> Floats:
    """(ratio - 1)/(ratio + 1)."""
    far, limit = np.maximum(ratio, 1 / ratio), 2.0**_SLOWDOWN_EXPONENT
    far = np.where(far > limit, limit * (far / limit) ** (1 / _SLOWDOWN), far)
    return np.where(far > 4, np.sign(ratio - 1) * (1 - 2 / (far + 1)), (ratio - 1) / (ratio + 1))


def signed_phi_squared(t: Contingency) -> Floats:
    """sgn*D^2/(R1*R2*C1*C2)."""
    return snap(t.D * np.abs(t.D) / t.margin_product, 48)


def phi(t: Contingency) -> Floats:
    squared = signed_phi_squared(t)
    return np.sign(squared) * np.sqrt(np.abs(squared))


def larger_conditional(t: Contingency) -> Floats:
    return t.a / np.minimum(t.R1, t.C1)


def smaller_conditional(t: Contingency) -> Floats:
    return t.a / np.maximum(t.R1, t.C1)


def conviction(t: Contingency) -> Floats:
    """Conviction, at least 1/2. Its grid is set by the certainty factor, 1 - 1/conviction."""
    value = 1 + np.maximum(t.D / (t.N * t.b), t.D / (t.N * t.c))
    return snap(value, 52 - np.maximum(_exponent(value), 0))
