"""Text and numbers as LaTeX."""

import math
import re
import unicodedata

from rocequiv._base.text import p_text, percent
from rocequiv.equivalence.result import LOG10_FLOOR
from rocequiv.results.naming import printable

_LONGEST_UNBROKEN = 12  # letters between two places where a line may break
_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    # pdfLaTeX does not know these as text.
    "−": "$-$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    # These would be read as options of the \\ that ends the row before.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    # These would form ligatures.
    **{sign: f"{sign}{{}}" for sign in "-,"},
}
# Nor does it know Greek letters, which names such as χ² and S100β use as symbols.
_GREEK_SYMBOLS = {
    "λ": r"$\lambda$",  # Unicode spells it "lamda"
    **{letter: f"$\\{unicodedata.name(letter).split()[-1].lower()}$" for letter in "αβγδεζηθικμνξπρστυφχψω"},
    **{letter: f"$\\{unicodedata.name(letter).split()[-1].title()}$" for letter in "ΓΔΘΞΠΣΦΨΩ"},
}
_GREEK_WORD = re.compile("[\u0370-\u03ff]{3}")


def escape(text: str) -> str:
    """LaTeX that prints the text as typed, and lets a long word break."""
    escapes = _ESCAPES if _GREEK_WORD.search(text) else _ESCAPES | _GREEK_SYMBOLS
    parts = []
    unbroken = 0
    for letter in printable(unicodedata.normalize("NFC", text)):
        # A break must not separate a letter from its marks, nor the letters of a script that joins them.
        if unbroken >= _LONGEST_UNBROKEN and letter.isascii():
            parts.append(r"\allowbreak{}")
            unbroken = 0
        parts.append(escapes.get(letter, letter))
        if letter in " -":  # a line may break here anyway
            unbroken = 0
        elif letter == "_" and unbroken:
            unbroken = _LONGEST_UNBROKEN  # a good place for a break
        else:
            unbroken += 1
    return "".join(parts)


def bold(text: str) -> str:
    return rf"\textbf{{{text}}}"


def spanning(text: str, columns: int) -> str:
    """A heading over several columns."""
    return rf"\multicolumn{{{columns}}}{{c}}{{{text}}}"


def number(value: float, digits: int = 3) -> str:
    return "--" if math.isnan(value) else f"{value:z.{digits}f}".replace("-", "$-$")


def interval(low: float, high: float) -> str:
    return "--" if math.isnan(low + high) else f"({number(low)}, {number(high)})"


def threshold(rule: str, value: float) -> str:
    if math.isnan(value):
        return "--"
    if 1000 <= abs(value) < 1e7:
        shown = f"{value:,.0f}".replace(",", "{,}")
    else:
        digits, _, exponent = f"{value:.4g}".partition("e")
        shown = digits.replace("inf", r"\infty")
        if exponent:
            shown += rf"{{\times}}10^{{{int(exponent)}}}"
    sign = r"\geq" if rule == ">=" else r"\leq"
    return rf"${{{sign}}}\,{{{shown}}}$"


def p_value(log10_p: float) -> str:
    if math.isnan(log10_p):
        return "--"
    return r"${\leq}10^{-10^6}$" if log10_p <= LOG10_FLOOR else p_text(log10_p, "latex")


def per_cent(share: float) -> str:
    return percent(share, sign=r"\,\%")


def text_column(share: float) -> str:
    """A column that takes this share of the line, and whose text wraps."""
    return rf">{{\raggedright\arraybackslash}}p{{{share:.3g}\linewidth}}"
