"""Which figures and LaTeX tables there are. Their names depend on the settings alone, never on the data."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.text import capital
from rocequiv.equivalence.registry import TESTS
from rocequiv.figures.terms import FOR_WORD_PAIRS, Terms, title_of_test

DEFAULT_FIGURES = ("ranks", "dendrogram", "proximity", "roc")
LATEX_TABLES = (
    "measures.tex",
    "classes.tex",
    "operating_points.tex",
    "n_best.tex",
    "pairs.tex",
    "ranks.tex",
    "bundles.tex",
)
COMBINED_TABLE = "combined.tex"
TAU_TESTS = tuple(name for name, test in TESTS.items() if test.tau)


@dataclass(frozen=True)
class FigureKind:
    """`draw` is "module:function". The function turns a `Subject` into a `Canvas` and its numbers.

    `caption` may hold the fields of `Terms`, such as {measure}. If it holds {test}, the figure can be
    drawn for each test, under a name such as "dendrogram-nbest".
    """

    draw: str
    caption: str


_READING_A_TREE = (
    "The dashed line cuts the tree into equivalence classes. Classes with several members are shaded, and a "
    "filled dot marks the best AUROC in each. The numbered bars mark the groups, which a higher cut gives."
)
_READING_A_MATRIX = (
    "Darker cells are more alike. Rows and columns follow the dendrogram beside them, and frames mark its "
    "groups."
)
FIGURES = {
    "ranks": FigureKind(
        "rocequiv.figures.ranks:ranks",
        "The rank of each {measure} by each criterion shown, with its confidence interval. Filled dots mark "
        "the shortlist: the {measure}s that could be the best.",
    ),
    "dendrogram": FigureKind(
        "rocequiv.figures.trees:dendrogram",
        "The {measure}s clustered by the p-values of the {test}, on the axis −log10 p. " + _READING_A_TREE,
    ),
    "proximity": FigureKind(
        "rocequiv.figures.trees:proximity",
        "The p-value of the {test} for every pair of {measure}s. " + _READING_A_MATRIX,
    ),
    "roc": FigureKind("rocequiv.figures.curves:roc", "The ROC curves of all {measure}s."),
    "bundles": FigureKind(
        "rocequiv.figures.trees:bundles",
        "The {measure}s clustered by the area between their ROC curves. The dashed line cuts the tree at the "
        "margin into bundles. The bars show how well the resamples support the place of each {measure}.",
    ),
    "breakdown": FigureKind(
        "rocequiv.figures.breakdown:breakdown",
        "Selected {measure}s within each level of the breakdown, with confidence intervals. Filled markers "
        "are on the level's shortlist.",
    ),
    "distributions": FigureKind(
        "rocequiv.figures.single:distributions",
        "The scores of one {measure} in the two classes, with a {threshold}, and the ROC curve that results "
        "from moving the {threshold}.",
    ),
    "operating_points": FigureKind(
        "rocequiv.figures.single:operating_points",
        "One ROC curve with its simultaneous confidence band, and the points of {fixed_fpr} and {fixed_tpr} "
        "with their intervals.",
    ),
    "dendrogram_linear": FigureKind(
        "rocequiv.figures.trees:dendrogram_linear",
        "The {measure}s clustered by the p-values of the {test}, on the axis 1 − p. " + _READING_A_TREE,
    ),
    "proximity_linear": FigureKind(
        "rocequiv.figures.trees:proximity_linear",
        "The proximity 1 − p of the {test} for every pair of {measure}s. " + _READING_A_MATRIX,
    ),
    "classes": FigureKind(
        "rocequiv.figures.panels:classes",
        "The ROC curves of selected equivalence classes under the {test}. The shaded area spans the curves "
        "of all {measure}s.",
    ),
    "groups": FigureKind(
        "rocequiv.figures.panels:groups",
        "The ROC curves of each group under the {test}. The shaded area spans the curves of all {measure}s.",
    ),
    "tau": FigureKind(
        "rocequiv.figures.pair:tau",
        "The {test} for one pair: (a) the two ROC curves; (b) the quantile transformations τ0 and τ1, which "
        "coincide where the curves do; (c) their difference; (d) the null distribution, with T and the "
        "critical value.",
    ),
    "precision_recall": FigureKind(
        "rocequiv.figures.lists:precision_recall", "{precision} against {recall} for selected {measure}s."
    ),
    "n_best": FigureKind(
        "rocequiv.figures.lists:n_best",
        "The {precision} of the n highest {row}s for selected {measure}s, with pointwise confidence "
        "intervals.",
    ),
    "auroc": FigureKind(
        "rocequiv.figures.ranks:auroc",
        "The area under the ROC curve of each {measure}, with its confidence interval.",
    ),
}
_BY_TEST = [name for name, kind in FIGURES.items() if "{test}" in kind.caption]


def figure_names(draw: str | Sequence[str], tests: Sequence[str]) -> list[str]:
    """The names of the figures that the setting `figures.draw` asks for, the default figures first.

    `draw` is "all", a name or a list of either. A name such as "dendrogram" shows the leading test, and
    "dendrogram-nbest" shows another of `tests`.
    """
    everything = list(FIGURES)
    if "antoch" in tests:
        everything += [f"{kind}-antoch" for kind in _BY_TEST if shown_test(kind, tests) != "antoch"]
    names = list(DEFAULT_FIGURES)
    for name in [draw] if isinstance(draw, str) else draw:
        if name == "all":
            names += everything
        else:
            shown_test(name, tests)  # refuses a wrong name
            names.append(name)
    return list(dict.fromkeys(names))


def shown_test(name: str, tests: Sequence[str]) -> str:
    """The test that a figure shows in a run of these tests."""
    kind, test = split_name(name)
    possible = [each for each in tests if kind != "tau" or each in TAU_TESTS]
    if test is None:
        return possible[0] if possible else TAU_TESTS[0]
    if test in possible:
        return test
    if kind == "tau" and test in tests:
        raise InputError(f"figures.draw: there is no {name!r}; only {' and '.join(TAU_TESTS)} have tau.")
    hint = did_you_mean(name, [f"{kind}-{each}" for each in possible])
    raise InputError(
        f"figures.draw: {name!r} needs the test {test!r}, but `tests` holds {', '.join(tests)}.{hint}"
    )


def split_name(name: str) -> tuple[str, str | None]:
    """A figure's kind, and the test that its name gives, if any."""
    kind, hyphen, test = str(name).partition("-")
    if kind not in (_BY_TEST if hyphen else FIGURES):
        hint = did_you_mean(str(name), ["all", *FIGURES, *(f"{each}-antoch" for each in _BY_TEST)])
        raise InputError(
            f"figures.draw: there is no figure {name!r}.{hint} The figures are {', '.join(FIGURES)}."
        )
    return kind, test if hyphen else None


def caption(name: str) -> str:
    """What the figure shows, as plain text."""
    kind, test = split_name(name)
    if test:
        return description(kind, FOR_WORD_PAIRS, title_of_test(test))
    return description(kind, FOR_WORD_PAIRS, "test of equal curves" if kind == "tau" else "leading test")


def description(kind: str, terms: Terms, test_title: str) -> str:
    return capital(FIGURES[kind].caption.format(test=test_title, **asdict(terms)))
