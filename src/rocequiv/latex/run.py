"""A run's main tables as LaTeX, for `\\input` in a document that loads array, booktabs and longtable."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.files import write_text
from rocequiv._base.text import rounded_up
from rocequiv.choice.criteria import title
from rocequiv.equivalence.registry import TESTS
from rocequiv.figures.catalogue import COMBINED_TABLE
from rocequiv.latex import typeset
from rocequiv.latex.typeset import escape
from rocequiv.results import Results

_BEST = 10  # measures whose pairs are listed
_MOST_LISTS = 6
_NAMES_IN_A_ROW = 8  # a page cannot break inside a row


def _name(results: Results, measure: str) -> str:
    return escape(results.name(measure))


def _noun(results: Results) -> str:
    return "measure" if results.about_words else "scorer"


def _allowance(results: Results) -> str:
    ways = " or ".join(map(escape, results.dependence["ways"]))
    return f" Intervals allow for rows that share {ways}." if ways else ""


def _measures(results: Results) -> str:
    table = results.measures.join(results.clustering().table.set_index("measure"))
    rows = [
        [
            _name(results, name),
            typeset.number(row["auroc"]),
            typeset.interval(row["auroc_low"], row["auroc_high"]),
            typeset.number(row["average_precision"]),
            str(row["class"]),
            str(row["group"]),
        ]
        for name, row in table.iterrows()
    ]
    confidence = typeset.per_cent(results.settings["confidence"])
    caption = (
        f"The {_noun(results)}s by the area under their ROC curves (AUROC), with its {confidence} interval, "
        f"average precision (AP), and class and group under the test {escape(results.tests[0])}."
        + _allowance(results)
    )
    head = [[_noun(results).title(), "AUROC", "Interval", "AP", "Class", "Group"]]
    return typeset.long_table("measures", caption, typeset.text_column(0.38) + "rcrrr", head, rows)


def _classes(results: Results) -> str:
    clustering, rows = results.clustering(), []
    for number, members in clustering.table.groupby("class"):
        (best,) = members.loc[members["representative"], "measure"]
        others = [_name(results, name) for name in members["measure"] if name != best]
        cells = [str(number), str(members["group"].iloc[0]), _name(results, best)]
        cells.append(typeset.number(results.measures.at[best, "auroc"]))
        for start in range(0, max(len(others), 1), _NAMES_IN_A_ROW):
            stop = start + _NAMES_IN_A_ROW
            rows.append([*cells, "; ".join(others[start:stop]) + ";" * (stop < len(others))])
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
    return typeset.long_table(
        "classes", caption, f"rr{typeset.text_column(0.3)}r{typeset.text_column(0.34)}", head, rows
    )


def _operating_points(results: Results) -> str:
    points, rows = results.operating_points.set_index(["point", "measure"]).sort_index(), []
    for name in results.measures.index:
        rows.append([_name(results, name)])
        for point, rate in (("rough_translation", "curve_tpr"), ("fine_translation", "curve_fpr")):
            row = points.loc[point, name]
            rows[-1] += [typeset.threshold(row["rule"], row["threshold"]), typeset.number(row[rate])]
    level, power = (typeset.per_cent(results.settings["curves"][key]) for key in ("level", "power"))
    caption = (
        f"Operating points: the true positive rate (TPR) at a false positive rate (FPR) of {level}, and the "
        f"FPR at a TPR of {power}. Rates are read off the curve, so within a tie of scores they differ from "
        "those of the threshold."
    )
    uses = ("Rough translation", "Fine translation") if results.about_words else ("Fixed FPR", "Fixed TPR")
    cut = "Threshold" if results.about_words else "Cut-off"
    head = [
        ["", *(rf"\multicolumn{{2}}{{c}}{{{use}}}" for use in uses)],
        [_noun(results).title(), cut, "TPR", cut, "FPR"],
    ]
    return typeset.long_table("operating-points", caption, typeset.text_column(0.36) + "lrlr", head, rows)


def _n_best(results: Results) -> str:
    table = results.n_best
    lengths = sorted(set(table["n"]))[:_MOST_LISTS]
    precision = table.set_index(["measure", "n"])["precision"].to_dict() if lengths else {}
    rows = [
        [_name(results, name), *(typeset.number(precision[name, n]) for n in lengths)]
        for name in results.measures.index
    ]
    items = "candidates" if results.about_words else "cases"
    caption = f"Precision of the $n$ best {items}. A random ranking has {results.labels.mean():.3f}."
    if not lengths:
        caption += f" There are fewer {items} than any of the list lengths asked for."
    head = [[_noun(results).title(), *(f"$n{{=}}{n}$" if n == lengths[0] else str(n) for n in lengths)]]
    return typeset.long_table("n-best", caption, typeset.text_column(0.38) + "r" * len(lengths), head, rows)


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
        rows.append([rf"{span}{{\raggedright\itshape {_name(results, first)} against}}"])
        for second in best[place + 1 :]:
            a, b = sorted((first, second))
            p_values = [typeset.p_value(log10_p[test, a, b]) for test in tests]
            rows.append([rf"\quad {_name(results, second)}", typeset.number(area[a, b]), *p_values])
    of_areas = " and ".join(escape(test) for test in tests if TESTS[test].compares == "areas")
    caption = (
        f"Tests among the {len(best)} best "
        f"{'class representatives' if by_class else _noun(results) + 's'}: the area "
        "between the two ROC curves and each test's unadjusted $p$-value. The null hypothesis is that the "
        "curves are equal" + (f", but for {of_areas} that the areas under them are." if of_areas else ".")
    )
    words = [test.rpartition("_") for test in tests]
    head = [
        ["", "", *(escape(a + b) for a, b, _ in words)],
        ["Pair", "Area", *(escape(c) for *_, c in words)],
    ]
    columns = typeset.text_column(0.36 if len(tests) < 5 else 0.2) + "r" * (len(tests) + 1)
    return typeset.long_table("pairs", caption, columns, head if any(head[0]) else head[1:], rows)


def _ranks(results: Results) -> str:
    criterion = next(iter(results.criteria))
    rows = [
        [
            _name(results, row.measure),
            typeset.number(row.value),
            typeset.interval(row.low, row.high),
            f"{row.rank} ({row.rank_low}--{row.rank_high})",
            rounded_up(row.behind_at_most),
            "yes" if row.shortlist else "no",
        ]
        for row in results.ranks[results.ranks["criterion"] == criterion].itertuples()
    ]
    caption = (
        f"The {_noun(results)}s by {title(criterion)}, with "
        f"{typeset.per_cent(results.settings['confidence'])} "
        "intervals for the value and for the rank, and an upper bound on the loss against the truly best. "
        f"The shortlist holds those that could be the best.{_allowance(results)}"
    )
    head = [[_noun(results).title(), "Value", "Interval", "Rank", "Loss", "Shortlist"]]
    return typeset.long_table("ranks", caption, typeset.text_column(0.34) + "rcrrc", head, rows)


def _bundles(results: Results) -> str:
    rows = [
        [
            str(row.bundle),
            _name(results, row.measure) + "$^*$" * row.representative,
            typeset.number(results.measures.at[row.measure, "auroc"]),
            typeset.number(row.support, 2),
        ]
        for row in results.bundles.itertuples()
    ]
    caption = (
        "Bundles: within each, no two ROC curves enclose an area above "
        f"{results.settings['margin']:g}. Support "
        "says how far resamples keep a member with the same others. A star marks a bundle's highest AUROC."
    )
    head = [["Bundle", _noun(results).title(), "AUROC", "Support"]]
    return typeset.long_table("bundles", caption, f"r{typeset.text_column(0.5)}rr", head, rows)


def _combined(results: Results) -> str:
    if results.combined is None:
        raise InputError(f"{COMBINED_TABLE} needs the combined classifier; set combine.enabled.")
    rows = []
    for row in results.combined.to_dict("records"):
        rows.append([escape(row["model"])])
        for column in ("auroc", "average_precision"):
            limits = (row.get(f"{column}_{end}", math.nan) for end in ("low", "high"))
            rows[-1] += [typeset.number(row[column]), typeset.interval(*limits)]
    caption = (
        "Single measures and their combinations, out of fold: AUROC and average precision (AP) with "
        f"{typeset.per_cent(results.settings['confidence'])} intervals."
    )
    head = [["Model", "AUROC", "Interval", "AP", "Interval"]]
    return typeset.long_table("combined", caption, typeset.text_column(0.33) + "rcrc", head, rows)


_TABLES: Mapping[str, Callable[[Results], str]] = {
    "measures.tex": _measures,
    "classes.tex": _classes,
    "operating_points.tex": _operating_points,
    "n_best.tex": _n_best,
    "pairs.tex": _pairs,
    "ranks.tex": _ranks,
    "bundles.tex": _bundles,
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
