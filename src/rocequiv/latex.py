"""A run's main tables as LaTeX, for `\\input` in a document that loads array, booktabs and longtable."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from rocequiv.equivalence.registry import TESTS
from rocequiv.equivalence.result import LOG10_FLOOR
from rocequiv.errors import InputError, did_you_mean
from rocequiv.figures.catalogue import COMBINED_TABLE, LATEX_TABLES
from rocequiv.files import write_text
from rocequiv.results import Results
from rocequiv.wording import p_text, percent

__all__ = ["COMBINED_TABLE", "LATEX_TABLES", "escape", "latex_table", "write_latex"]

_BEST = 10  # measures whose pairs are listed
_MOST_LISTS = 6
_NAMES_IN_A_ROW = 8  # a page cannot break inside a row
_UNBROKEN = 12  # the most letters of a name between two places where a line may break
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


def _number(value: float, digits: int = 3) -> str:
    return "--" if math.isnan(value) else f"{value:.{digits}f}".replace("-", "$-$")


def _interval(low: float, high: float) -> str:
    return "--" if math.isnan(low + high) else f"({_number(low)}, {_number(high)})"


def _threshold(rule: str, value: float) -> str:
    if math.isnan(value):
        return "--"
    digits, _, exponent = f"{value:.4g}".partition("e") if math.isfinite(value) else (f"{value}", "", "")
    number = digits.replace("inf", r"\infty") + (rf"{{\times}}10^{{{int(exponent)}}}" if exponent else "")
    return rf"${{\{'geq' if rule == '>=' else 'leq'}}}\,{{{number}}}$"


def _p_value(log10_p: float) -> str:
    return r"${\leq}10^{-10^6}$" if log10_p <= LOG10_FLOOR else p_text(log10_p, "latex")


_percent = partial(percent, sign=r"\,\%")


def _text_column(share: float) -> str:
    return rf">{{\raggedright\arraybackslash}}p{{{share:g}\linewidth}}"


def _table(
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


def _measures(results: Results) -> str:
    table = results.measures.join(results.clustering().table.set_index("measure"))
    rows = [
        [
            escape(name),
            _number(row["auroc"]),
            _interval(row["auroc_low"], row["auroc_high"]),
            _number(row["average_precision"]),
            str(row["class"]),
            str(row["group"]),
        ]
        for name, row in table.iterrows()
    ]
    confidence = _percent(results.settings["confidence"])
    caption = (
        f"The measures by the area under their ROC curves (AUROC), with DeLong's {confidence} interval, "
        f"average precision (AP), and class and group under the test {escape(results.tests[0])}."
    )
    head = [["Measure", "AUROC", "Interval", "AP", "Class", "Group"]]
    return _table("measures", caption, _text_column(0.38) + "rcrrr", head, rows)


def _classes(results: Results) -> str:
    clustering, rows = results.clustering(), []
    for number, members in clustering.table.groupby("class"):
        (best,) = members.loc[members["representative"], "measure"]
        others = [escape(name) for name in members["measure"] if name != best]
        cells = [str(number), str(members["group"].iloc[0]), escape(best)]
        cells.append(_number(results.measures.at[best, "auroc"]))
        for start in range(0, max(len(others), 1), _NAMES_IN_A_ROW):
            stop = start + _NAMES_IN_A_ROW
            rows.append([*cells, ", ".join(others[start:stop]) + "," * (stop < len(others))])
            cells = [""] * len(cells)
    adjust = {
        "none": "",
        "holm": " after Holm's adjustment",
        "bh": " after the Benjamini--Hochberg adjustment",
    }
    settings = results.settings
    caption = (
        f"Equivalence classes under the test {escape(results.tests[0])}: the tree of "
        f"{settings['clustering']['linkage']} linkage, cut at the level {settings['alpha']:g}"
        f"{adjust[settings['clustering']['adjust']]}. The representative has the best AUROC of its class."
    )
    head = [["Class", "Group", "Representative", "AUROC", "Other members"]]
    return _table("classes", caption, f"rr{_text_column(0.3)}r{_text_column(0.34)}", head, rows)


def _operating_points(results: Results) -> str:
    points, rows = results.operating_points.set_index(["point", "measure"]).sort_index(), []
    for name in results.measures.index:
        rows.append([escape(name)])
        for point, rate in (("rough_translation", "curve_tpr"), ("fine_translation", "curve_fpr")):
            row = points.loc[point, name]
            rows[-1] += [_threshold(row["rule"], row["threshold"]), _number(row[rate])]
    level, power = (_percent(results.settings["curves"][key]) for key in ("level", "power"))
    caption = (
        f"Operating points: the true positive rate (TPR) at a false positive rate (FPR) of {level}, and the "
        f"FPR at a TPR of {power}. Rates are read off the curve, so within a tie of scores they differ from "
        "those of the threshold."
    )
    head = [
        ["", r"\multicolumn{2}{c}{Rough translation}", r"\multicolumn{2}{c}{Fine translation}"],
        ["Measure", "Threshold", "TPR", "Threshold", "FPR"],
    ]
    return _table("operating-points", caption, _text_column(0.36) + "lrlr", head, rows)


def _n_best(results: Results) -> str:
    table = results.n_best
    lengths = sorted(set(table["n"]))[:_MOST_LISTS]
    precision = table.set_index(["measure", "n"])["precision"].to_dict() if lengths else {}
    rows = [
        [escape(name), *(_number(precision[name, n]) for n in lengths)] for name in results.measures.index
    ]
    caption = f"Precision of the $n$ best candidates. A random ranking has {results.labels.mean():.3f}."
    if not lengths:
        caption += " There are fewer candidates than any of the list lengths asked for."
    head = [["Measure", *(f"$n{{=}}{n}$" if n == lengths[0] else str(n) for n in lengths)]]
    return _table("n-best", caption, _text_column(0.38) + "r" * len(lengths), head, rows)


def _pairs(results: Results) -> str:
    """One measure a class, since the pairs inside a class would all say the same."""
    clustering, pairs = results.clustering(), results.comparison.pairs
    by_class = len(clustering.representatives) > 1
    eligible = set(clustering.representatives if by_class else results.measures.index)
    best = [name for name in results.measures.index if name in eligible][:_BEST]
    among = pairs[pairs["a"].isin(best) & pairs["b"].isin(best)]
    log10_p = among.set_index(["test", "a", "b"])["log10_p"].to_dict()
    area = among.set_index(["a", "b"])["area"].to_dict()
    tests, rows = results.tests, []
    for place, first in enumerate(best[:-1]):
        span = rf"\multicolumn{{{len(tests) + 2}}}{{@{{}}p{{0.8\linewidth}}}}"
        rows.append([rf"{span}{{\raggedright\itshape {escape(first)} against}}"])
        for second in best[place + 1 :]:
            a, b = sorted((first, second))
            p_values = [_p_value(log10_p[test, a, b]) for test in tests]
            rows.append([rf"\quad {escape(second)}", _number(area[a, b]), *p_values])
    of_areas = " and ".join(escape(test) for test in tests if TESTS[test].compares == "areas")
    caption = (
        f"Tests among the {len(best)} best {'class representatives' if by_class else 'measures'}: the area "
        "between the two ROC curves and each test's unadjusted $p$-value. The null hypothesis is that the "
        "curves are equal" + (f", but for {of_areas} that the areas under them are." if of_areas else ".")
    )
    words = [test.rpartition("_") for test in tests]
    head = [
        ["", "", *(escape(a + b) for a, b, _ in words)],
        ["Pair", "Area", *(escape(c) for *_, c in words)],
    ]
    columns = _text_column(0.36 if len(tests) < 5 else 0.2) + "r" * (len(tests) + 1)
    return _table("pairs", caption, columns, head if any(head[0]) else head[1:], rows)


def _combined(results: Results) -> str:
    if results.combined is None:
        raise InputError(f"{COMBINED_TABLE} needs the combined classifier; set combine.enabled.")
    rows = []
    for row in results.combined.to_dict("records"):
        rows.append([escape(row["model"])])
        for column in ("auroc", "average_precision"):
            limits = (row.get(f"{column}_{end}", math.nan) for end in ("low", "high"))
            rows[-1] += [_number(row[column]), _interval(*limits)]
    caption = (
        "Single measures and their combinations, out of fold: AUROC and average precision (AP) with "
        f"{_percent(results.settings['confidence'])} intervals."
    )
    head = [["Model", "AUROC", "Interval", "AP", "Interval"]]
    return _table("combined", caption, _text_column(0.33) + "rcrc", head, rows)


_TABLES: Mapping[str, Callable[[Results], str]] = {
    "measures.tex": _measures,
    "classes.tex": _classes,
    "operating_points.tex": _operating_points,
    "n_best.tex": _n_best,
    "pairs.tex": _pairs,
    COMBINED_TABLE: _combined,
}


def latex_table(name: str, results: Results) -> str:
    """The text of one of `LATEX_TABLES`, or of `COMBINED_TABLE` for a run that has a combined classifier."""
    if name not in _TABLES:
        raise InputError(f"There is no LaTeX table {name!r}.{did_you_mean(name, _TABLES)}")
    return _TABLES[name](results)


def write_latex(name: str, results: Results, path: str | Path) -> None:
    """Write `latex_table(name, results)` as UTF-8."""
    write_text(path, latex_table(name, results))
