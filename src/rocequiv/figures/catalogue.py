"""Which figures and LaTeX tables there are. The names depend on settings alone, never on data."""

from collections.abc import Sequence
from dataclasses import dataclass

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv.equivalence.registry import TESTS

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
    """`draw` names, as "module:function", what turns a `Subject` into a `Canvas` and its numbers.

    A figure whose caption mentions {test} can be drawn for each test, as in "dendrogram-nbest".
    """

    draw: str
    caption: str


_TREE = (
    "The measures clustered by the p-values of {test}, on the axis {axis}. The dashed line cuts the tree "
    "into equivalence classes; those with several members are shaded, and a filled dot marks each class's "
    "best AUROC. Colours and numbers mark the groups, a coarser cut."
)
_MATRIX = (
    "{value} of {test} for every pair of measures, the darker the more alike. Rows and columns follow the "
    "dendrogram beside them, and frames mark its groups."
)
FIGURES = {
    "ranks": FigureKind(
        "rocequiv.figures.ranks:ranks",
        "Each measure's rank by each criterion, with its confidence "
        "interval. Filled dots mark the shortlist: "
        "the measures that could be the best.",
    ),
    "dendrogram": FigureKind("rocequiv.figures.trees:dendrogram", _TREE.replace("{axis}", "−log10 p")),
    "proximity": FigureKind("rocequiv.figures.trees:proximity", _MATRIX.replace("{value}", "The p-value")),
    "roc": FigureKind(
        "rocequiv.figures.curves:roc",
        "The ROC curves of all measures in their groups' colours, and selected ones by name.",
    ),
    "bundles": FigureKind(
        "rocequiv.figures.trees:bundles",
        "The measures clustered by the area between their ROC curves. The dashed line cuts the tree at the "
        "margin into bundles, and bars show how far resamples support each measure's place.",
    ),
    "breakdown": FigureKind(
        "rocequiv.figures.breakdown:breakdown",
        "Selected measures within each level of the breakdown, with confidence intervals. Filled markers are "
        "on the level's shortlist.",
    ),
    "distributions": FigureKind(
        "rocequiv.figures.single:distributions",
        "One measure's scores in the two classes with a threshold, and the ROC curve that results from "
        "moving the threshold.",
    ),
    "operating_points": FigureKind(
        "rocequiv.figures.single:operating_points",
        "One ROC curve with its simultaneous confidence band, and the points of rough translation (a fixed "
        "level) and fine translation (a fixed power) with their intervals.",
    ),
    "dendrogram_linear": FigureKind(
        "rocequiv.figures.trees:dendrogram_linear", _TREE.replace("{axis}", "1 − p")
    ),
    "proximity_linear": FigureKind(
        "rocequiv.figures.trees:proximity_linear", _MATRIX.replace("{value}", "The proximity 1 − p")
    ),
    "classes": FigureKind(
        "rocequiv.figures.curves:classes",
        "The ROC curves of selected equivalence classes under {test}. The grey area spans the curves of all "
        "measures.",
    ),
    "groups": FigureKind(
        "rocequiv.figures.curves:groups",
        "The ROC curves of each group under {test}. The grey area spans the curves of all measures.",
    ),
    "tau": FigureKind(
        "rocequiv.figures.pair:tau",
        "{test} for one pair: the two ROC curves; the quantile transformations τ0 and τ1, which coincide "
        "where the curves do; their difference; and the null distribution with T and the critical value.",
    ),
    "precision_recall": FigureKind(
        "rocequiv.figures.lists:precision_recall", "Precision against recall for selected measures."
    ),
    "n_best": FigureKind(
        "rocequiv.figures.lists:n_best",
        "The precision of the n best candidates for selected measures, with pointwise confidence intervals.",
    ),
    "auroc": FigureKind(
        "rocequiv.figures.ranks:auroc",
        "The area under each measure's ROC curve, with its confidence interval.",
    ),
}
_BY_TEST = [name for name, kind in FIGURES.items() if "{test}" in kind.caption]


def figure_names(draw: str | Sequence[str], tests: Sequence[str]) -> list[str]:
    """The file stems that the setting `figures.draw` asks for, the default figures first.

    `draw` is "all", a name or a list of either. A name such as "dendrogram" shows the leading test, and
    "dendrogram-nbest" another of `tests`.
    """
    everything = list(FIGURES)
    if "antoch" in tests:
        everything += [f"{kind}-antoch" for kind in _BY_TEST if shown_test(kind, tests) != "antoch"]
    names = list(DEFAULT_FIGURES)
    for name in [draw] if isinstance(draw, str) else draw:
        if name != "all":
            shown_test(name, tests)
        names += everything if name == "all" else [name]
    return list(dict.fromkeys(names))


def shown_test(name: str, tests: Sequence[str]) -> str:
    """The test that a figure shows in a run of these tests."""
    kind, test = split_name(name)
    possible = [each for each in tests if kind != "tau" or each in TAU_TESTS]
    if test is None:
        return possible[0] if possible else TAU_TESTS[0]
    if test not in possible:
        if kind == "tau" and test in tests:
            raise InputError(f"figures.draw: there is no {name!r}; only {' and '.join(TAU_TESTS)} have tau.")
        hint = did_you_mean(name, [f"{kind}-{each}" for each in possible])
        raise InputError(
            f"figures.draw: {name!r} needs the test {test!r}, but `tests` holds {', '.join(tests)}.{hint}"
        )
    return test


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
    unnamed = "the test of equal curves" if kind == "tau" else "the leading test"
    text = FIGURES[kind].caption.format(test=f"the test {test}" if test else unnamed)
    return text[0].upper() + text[1:]
