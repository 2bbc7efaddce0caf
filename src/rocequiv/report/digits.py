"""Rounding to the digits that the page shows, from logarithms so that no p-value underflows."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Rounded = tuple[NDArray[np.int16], NDArray[np.int32]]

P_DIGITS = 3
DIGITS = 4
# These two stand in place of a mantissa.
INFINITE = 32767
MISSING = -32768


def from_log10(log10: ArrayLike, digits: int = P_DIGITS, *, up: ArrayLike = False) -> Rounded:
    """Whole mantissas of `digits` digits, and the powers of ten of their first digits.

    Where `up` holds the value is an upper bound, and is rounded up so that it stays one.
    """
    logs = np.asarray(log10, dtype=np.float64)
    finite = np.where(np.isfinite(logs), logs, 0.0)
    exponent = np.floor(finite)
    scaled = 10 ** (finite - exponent + digits - 1)
    mantissa = np.where(up, np.ceil(scaled - 1e-6), np.rint(scaled))
    carry = mantissa >= 10**digits
    mantissa = np.select(
        [np.isnan(logs), logs == np.inf, logs == -np.inf, carry],
        [MISSING, INFINITE, 0, mantissa / 10],
        mantissa,
    )
    return mantissa.astype(np.int16), (exponent + carry).astype(np.int32)


def from_values(values: ArrayLike) -> Rounded:
    """As `from_log10`, for numbers of either sign."""
    numbers = np.asarray(values, dtype=np.float64)
    with np.errstate(divide="ignore"):
        mantissa, exponent = from_log10(np.log10(np.abs(numbers)), DIGITS)
    return np.where(numbers < 0, -mantissa, mantissa), exponent
