"""Counts, lists, shares and p-values as text, for the console, the report, figures and LaTeX."""

import math
from collections.abc import Iterable

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def counted(number: int, noun: str, plural: str = "") -> str:
    """Such as "1 row" or "2,000 rows"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[str], most: int = 8) -> str:
    """The first few items, then how many more there are."""
    items = list(items)
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def percent(share: float, sign: str = "%") -> str:
    return f"{100 * share:.10g}{sign}"


def power_of_ten(exponent: int) -> str:
    """Such as 10⁻³, which any font can set without a formula."""
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def p_text(log10_p: float, notation: str = "text", *, at_most: bool = False) -> str:
    """A p-value, however small. It is rounded up where it is only a bound.

    The notation "text" has three digits, "figure" two and "latex" one or, from 0.001, three decimals.

    >>> [p_text(-7.6, notation) for notation in ("text", "figure")]
    ['2.51e-8', '2.5 × 10⁻⁸']
    """
    digits = {"text": 3, "figure": 2, "latex": 1}[notation]
    mantissa, exponent = _rounded(log10_p, digits, at_most)
    value = mantissa * 10.0**exponent
    if notation == "figure":
        text = f"{value:.2g}" if log10_p > -4 else scientific(log10_p)
    elif notation == "latex":
        text = f"{10**log10_p:.3f}" if log10_p >= -3 else rf"${mantissa:g}{{\cdot}}10^{{{exponent}}}$"
    else:
        text = f"{mantissa:.2f}e{exponent}" if exponent < -3 else f"{value:.{2 - exponent}f}"
    return f"at most {text}" if at_most else text


def scientific(log10: float) -> str:
    """The number with this logarithm, such as 2.5 × 10⁻⁸."""
    mantissa, exponent = _rounded(log10, 2)
    return ("" if mantissa == 1 else f"{mantissa:g} × ") + power_of_ten(exponent)


def _rounded(log10: float, digits: int, up: bool = False) -> tuple[float, int]:
    exponent = math.floor(log10)
    unit = 10 ** (digits - 1)
    scaled = 10 ** (log10 - exponent + digits - 1)
    mantissa = (math.ceil(scaled - 1e-6) if up else round(scaled)) / unit
    return (mantissa / 10, exponent + 1) if mantissa >= 10 else (mantissa, exponent)


def rounded_up(bound: float) -> str:
    """An upper bound to three decimals, so that it is still one."""
    return f"{max(math.ceil(1000 * bound - 1e-9), 0) / 1000:.3f}"


def joined(items: Iterable[str], most: int = 6) -> str:
    """Such as "a, b and c". Semicolons separate names that hold commas."""
    items = list(items)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1:,} more"]
    comma = "; " if any("," in item for item in items[:-1]) else ", "
    return " and ".join(filter(None, [comma.join(items[:-1]), *items[-1:]]))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
