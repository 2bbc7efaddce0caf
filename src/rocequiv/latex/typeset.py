"""Text, numbers and tables as LaTeX."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from functools import partial

from rocequiv._base.text import p_text, percent
from rocequiv.equivalence.result import LOG10_FLOOR

_UNBROKEN = 12  # the most letters of a name between two places where a line may break
_SIGNS = {"χ": r"\chi", "τ": r"\tau", "Δ": r"\Delta", "−": "-", "≥": r"\geq", "≤": r"\leq"}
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
    # Signs in the catalogue's names, which pdfLaTeX does not know as text.
    **{sign: f"${command}$" for sign, command in _SIGNS.items()},
    # These would form ligatures, or be read as options of the \\ that ends the row before.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    **{sign: f"{sign}{{}}" for sign in "-,"},
}


def escape(text: str) -> str:
    """LaTeX that prints the text as typed, and lets a long word break."""
    parts, run = [], 0
    for letter in unicodedata.normalize("NFC", text):
        if run >= _UNBROKEN and not unicodedata.combining(letter):
            parts.append(r"\allowbreak{}")
            run = 0
        parts.append(_ESCAPES.get(letter, letter) if letter.isprintable() else " ")
        run = _UNBROKEN if letter == "_" and run else 0 if letter == " " else run + 1
    return "".join(parts)


def number(value: float, digits: int = 3) -> str:
    return "--" if math.isnan(value) else f"{value:.{digits}f}".replace("-", "$-$")


def interval(low: float, high: float) -> str:
    return "--" if math.isnan(low + high) else f"({number(low)}, {number(high)})"


def threshold(rule: str, value: float) -> str:
    if math.isnan(value):
        return "--"
    digits, _, exponent = f"{value:.4g}".partition("e") if math.isfinite(value) else (f"{value}", "", "")
    shown = digits.replace("inf", r"\infty") + (rf"{{\times}}10^{{{int(exponent)}}}" if exponent else "")
    return rf"${{\{'geq' if rule == '>=' else 'leq'}}}\,{{{shown}}}$"


def p_value(log10_p: float) -> str:
    return r"${\leq}10^{-10^6}$" if log10_p <= LOG10_FLOOR else p_text(log10_p, "latex")


per_cent = partial(percent, sign=r"\,\%")


def text_column(share: float) -> str:
    return rf">{{\raggedright\arraybackslash}}p{{{share:g}\linewidth}}"


def long_table(
    label: str, caption: str, columns: str, head: list[list[str]], rows: Iterable[Sequence[str]]
) -> str:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(cells) + r" \\"

    heading = [r"\toprule", *map(line, head), r"\midrule"]
    lines = [
        r"% Needs \usepackage[T1]{fontenc} and \usepackage{array,booktabs,longtable}.",
        r"\begingroup\footnotesize\setlength{\tabcolsep}{4pt}\setlength{\LTcapwidth}{\linewidth}",
        rf"\begin{{longtable}}{{@{{}}{columns}@{{}}}}",
        rf"\caption{{{caption}}}\label{{tab:rocequiv-{label}}} \\",
        *[*heading, r"\endfirsthead", *heading, r"\endhead", r"\bottomrule", r"\endfoot"],
        *map(line, rows),
        r"\end{longtable}",
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"
