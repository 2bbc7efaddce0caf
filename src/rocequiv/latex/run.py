"""A run's main tables as LaTeX, for `\\input` in a paper."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.files import write_text
from rocequiv._base.text import rounded_up
from rocequiv.choice.criteria import title
from rocequiv.equivalence.registry import TESTS
from rocequiv.figures.catalogue import COMBINED_TABLE
from rocequiv.figures.terms import FOR_SCORES, FOR_WORD_PAIRS, Terms, title_of_test
from rocequiv.latex import typeset
from rocequiv.latex.table import Table
from rocequiv.latex.typeset import escape, text_column
from rocequiv.results import Results

_MOST_COMPARED = 10  # measures whose pairs are listed
_MOST_LENGTHS = 6
_NAMES_IN_A_ROW = 8  # a page cannot break inside a row
_ADJUSTMENTS = {
    "none": "",
    "holm": " after Holm's adjustment",
    "bh": " after the Benjamini--Hochberg adjustment",
}


def latex_table(name: str, results: Results) -> str:
    """The text of one of `LATEX_TABLES`, or of `COMBINED_TABLE` for a run that has a combined classifier.

    Its style is that of figures.table_style in `results.settings`.
    """
    if name not in _TABLES:
        raise InputError(f"There is no LaTeX table {name!r}.{did_you_mean(name, _TABLES)}")
    return _TABLES[name](results).as_latex(results.settings)


def write_latex(name: str, results: Results, path: str | Path) -> None:
    """Write `latex_table(name, results)` as UTF-8."""
    write_text(path, latex_table(name, results))


def _name(results: Results, measure: str) -> str:
    return escape(results.name(measure))


def _terms(results: Results) -> Terms:
    return FOR_WORD_PAIRS if results.about_words else FOR_SCORES


def _confidence(results: Results) -> str:
    return typeset.per_cent(results.settings["confidence"])


def _leading_test(results: Results) -> str:
    return escape(title_of_test(results.tests[0]))


def _about_the_sample(results: Results) -> str:
    """The sentences that end the caption of a table with intervals."""
    text = ""
    if columns := list(results.dependence["ways"]):
        shared = "a word" if columns == ["w1", "w2"] else f"their {' or '.join(map(escape, columns))}"
        text += f" Intervals allow for {_terms(results).row}s that share {shared}."
    if results.weights is not None:
        text += " All estimates use the sampling weights."
    return text


def _measures(results: Results) -> Table:
    noun = _terms(results).measure
    table = results.measures.join(results.clustering().table.set_index("measure"))
    return Table(
        label="measures",
        caption=f"The {noun}s by the area under their ROC curves (AUROC), with its {_confidence(results)} "
        f"interval, their average precision (AP), and their class and group under the "
        f"{_leading_test(results)}.{_about_the_sample(results)}",
        columns=text_column(0.38) + "rcrrr",
        head=[[noun.title(), "AUROC", "Interval", "AP", "Class", "Group"]],
        rows=[
            [
                _name(results, name),
                typeset.number(row["auroc"]),
                typeset.interval(row["auroc_low"], row["auroc_high"]),
                typeset.number(row["average_precision"]),
                str(row["class"]),
                str(row["group"]),
            ]
            for name, row in table.iterrows()
        ],
    )


def _classes(results: Results) -> Table:
    rows = []
    for number, members in results.clustering().table.groupby("class"):
        (best,) = members.loc[members["representative"], "measure"]
        auroc = typeset.number(results.measures.at[best, "auroc"])
        cells = [str(number), str(members["group"].iloc[0]), _name(results, best), auroc]
        others = [_name(results, name) for name in members["measure"] if name != best]
        for start in range(0, max(len(others), 1), _NAMES_IN_A_ROW):
            stop = start + _NAMES_IN_A_ROW
            ending = ";" if stop < len(others) else ""
            rows.append([*cells, "; ".join(others[start:stop]) + ending])
            cells = [""] * len(cells)
    clustering = results.settings["clustering"]
    return Table(
        label="classes",
        caption=f"Equivalence classes under the {_leading_test(results)}: the tree of "
        f"{clustering['linkage']} linkage, cut at the level {results.settings['alpha']:g}"
        f"{_ADJUSTMENTS[clustering['adjust']]}. The representative has the best AUROC of its class.",
        columns=f"rr{text_column(0.3)}r{text_column(0.34)}",
        head=[["Class", "Group", "Representative", "AUROC", "Other members"]],
        rows=rows,
    )


def _operating_points(results: Results) -> Table:
    points = results.operating_points.set_index(["point", "measure"]).sort_index()
    rows = []
    for name in results.measures.index:
        rough = points.loc["rough_translation", name]
        fine = points.loc["fine_translation", name]
        rows.append(
            [
                _name(results, name),
                typeset.threshold(rough["rule"], rough["threshold"]),
                typeset.number(rough["curve_tpr"]),
                typeset.threshold(fine["rule"], fine["threshold"]),
                typeset.number(fine["curve_fpr"]),
            ]
        )
    terms = _terms(results)
    level = typeset.per_cent(results.settings["curves"]["level"])
    power = typeset.per_cent(results.settings["curves"]["power"])
    uses = ("Rough translation", "Fine translation") if results.about_words else ("Fixed FPR", "Fixed TPR")
    threshold = terms.threshold.capitalize()
    return Table(
        label="operating-points",
        caption=f"Operating points: the true positive rate (TPR) at a false positive rate (FPR) of {level}, "
        f"and the FPR at a TPR of {power}. Rates are read off the curve, so where scores are tied they "
        f"differ from those of the {terms.threshold}.",
        columns=text_column(0.36) + "lrlr",
        head=[
            ["", *(typeset.spanning(use, 2) for use in uses)],
            [terms.measure.title(), threshold, "TPR", threshold, "FPR"],
        ],
        rows=rows,
    )


def _n_best(results: Results) -> Table:
    terms = _terms(results)
    lengths = sorted(set(results.n_best["n"]))[:_MOST_LENGTHS]
    baseline = results.prevalence
    caption = f"The {terms.precision} of the $n$ highest {terms.row}s. A random ranking has {baseline:.3f}."
    head = [terms.measure.title(), *map(str, lengths)]
    precision = {}
    if lengths:
        precision = results.n_best.set_index(["measure", "n"])["precision"].to_dict()
        head[1] = f"$n{{=}}{lengths[0]}$"
    else:
        caption += f" There are fewer {terms.row}s than any of the list lengths asked for."
    return Table(
        label="n-best",
        caption=caption,
        columns=text_column(0.38) + "r" * len(lengths),
        head=[head],
        rows=[
            [_name(results, name), *(typeset.number(precision[name, n]) for n in lengths)]
            for name in results.measures.index
        ],
    )


def _pairs(results: Results) -> Table:
    """Only one measure of each class, since the others would all give the same rows."""
    tests = results.tests
    representatives = results.clustering().representatives
    if len(representatives) > 1:
        best = [name for name in results.measures.index if name in representatives][:_MOST_COMPARED]
        compared = "class representatives"
    else:
        best = results.measures.index[:_MOST_COMPARED].tolist()
        compared = f"{_terms(results).measure}s"
    pairs = results.comparison.pairs
    pairs = pairs[pairs["a"].isin(best) & pairs["b"].isin(best)]
    log10_p = pairs.set_index(["test", "a", "b"])["log10_p"].to_dict()
    area = pairs.set_index(["a", "b"])["area"].to_dict()
    whole_row = rf"\multicolumn{{{len(tests) + 2}}}{{@{{}}p{{0.8\linewidth}}}}"
    rows = []
    for place, first in enumerate(best[:-1]):
        rows.append([rf"{whole_row}{{\raggedright\itshape {_name(results, first)} against}}"])
        for second in best[place + 1 :]:
            a, b = sorted((first, second))
            p_values = [typeset.p_value(log10_p[test, a, b]) for test in tests]
            rows.append([rf"\quad {_name(results, second)}", typeset.number(area[a, b]), *p_values])

    caption = (
        f"Tests among the {len(best)} best {compared}: the area between the two ROC curves, and the "
        "unadjusted $p$-value of each test. The null hypothesis is that the curves are equal."
    )
    for test in tests:
        if TESTS[test].compares == "areas":
            caption += f" For the {escape(title_of_test(test))}, it is that the areas under them are equal."
    # A title of two words takes two rows.
    titles = [title_of_test(test).removesuffix(" test").rpartition(" ") for test in tests]
    upper = ["", "", *(escape(first_word) for first_word, _, _ in titles)]
    lower = ["Pair", "Area", *(escape(last_word) for _, _, last_word in titles)]
    return Table(
        label="pairs",
        caption=caption,
        columns=text_column(0.36 if len(tests) < 5 else 0.2) + "r" * (len(tests) + 1),
        head=[upper, lower] if any(upper) else [lower],
        rows=rows,
    )


def _ranks(results: Results) -> Table:
    noun = _terms(results).measure
    advice = results.recommendation()
    set_sizes = Counter(advice.same_as.values())
    ranks = results.ranks[results.ranks["criterion"] == advice.criterion]
    rows = []
    for row in ranks[ranks["measure"].isin(set_sizes)].itertuples():
        name = _name(results, row.measure)
        if row.measure == advice.recommended:
            name = typeset.bold(name)
        if set_sizes[row.measure] > 1:
            name += f" (+{set_sizes[row.measure] - 1})"
        rows.append(
            [
                name,
                typeset.number(row.value),
                typeset.interval(row.low, row.high),
                f"{row.rank} ({row.rank_low}--{row.rank_high})",
                rounded_up(row.behind_at_most),
                "yes" if row.shortlist else "no",
            ]
        )
    caption = (
        f"The {noun}s by {title(advice.criterion)}, with {_confidence(results)} intervals for the value and "
        "for the rank, and an upper bound on the loss against the truly best. The shortlist holds those "
        "that could be the best."
    )
    if advice.recommended:
        caption += f" The recommended {noun} is in bold."
    if len(rows) < len(ranks):
        caption += f" A row marked (+$k$) also stands for $k$ {noun}s whose rankings are almost the same."
    return Table(
        label="ranks",
        caption=caption + _about_the_sample(results),
        columns=text_column(0.34) + "rcrrc",
        head=[[noun.title(), "Value", "Interval", "Rank", "Loss", "Shortlist"]],
        rows=rows,
    )


def _bundles(results: Results) -> Table:
    return Table(
        label="bundles",
        caption="Bundles: within each, the area between any two ROC curves is at most "
        f"{results.settings['margin']:g}. Support says how well the resamples keep a member together with "
        "the same others. A star marks the highest AUROC of a bundle.",
        columns=f"r{text_column(0.5)}rr",
        head=[["Bundle", _terms(results).measure.title(), "AUROC", "Support"]],
        rows=[
            [
                str(row.bundle),
                _name(results, row.measure) + ("$^*$" if row.representative else ""),
                typeset.number(results.measures.at[row.measure, "auroc"]),
                typeset.number(row.support, 2),
            ]
            for row in results.bundles.itertuples()
        ],
    )


def _combined(results: Results) -> Table:
    if results.combined is None:
        raise InputError(f"{COMBINED_TABLE} needs the combined classifier; set combine.enabled.")
    rows = []
    for row in results.combined.to_dict("records"):
        cells = [escape(row["model"])]
        for column in ("auroc", "average_precision"):
            cells.append(typeset.number(row[column]))
            cells.append(
                typeset.interval(row.get(f"{column}_low", math.nan), row.get(f"{column}_high", math.nan))
            )
        rows.append(cells)
    return Table(
        label="combined",
        caption=f"Single {_terms(results).measure}s and their combinations, on held-out folds: AUROC and "
        f"average precision (AP) with {_confidence(results)} intervals.",
        columns=text_column(0.33) + "rcrc",
        head=[["Model", "AUROC", "Interval", "AP", "Interval"]],
        rows=rows,
    )


_TABLES: Mapping[str, Callable[[Results], Table]] = {
    "measures.tex": _measures,
    "classes.tex": _classes,
    "operating_points.tex": _operating_points,
    "n_best.tex": _n_best,
    "pairs.tex": _pairs,
    "ranks.tex": _ranks,
    "bundles.tex": _bundles,
    COMBINED_TABLE: _combined,
}
