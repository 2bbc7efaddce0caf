"""The figure of one pair's test: the curves, tau_0 and tau_1, and T against its null distribution."""

from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rocequiv._base.errors import InputError
from rocequiv._base.text import p_text, percent
from rocequiv.equivalence import (
    RocTestResult,
    TauProcess,
    critical_value,
    log10_survival,
    roc_test,
    tau_process,
)
from rocequiv.equivalence.result import LOG10_FLOOR, STATUSES
from rocequiv.figures.canvas import Canvas
from rocequiv.figures.curves import outlines, roc_frame
from rocequiv.figures.subject import Drawn, Subject, series_table
from rocequiv.figures.typography import text_width
from rocequiv.plots.colours import GREY
from rocequiv.plots.style import AREA_ALPHA
from rocequiv.plots.tau import plot_tau, plot_tau_difference

_NULL_BINS = 200


def _outcome(subject: Subject, a: str, b: str, computed: RocTestResult) -> dict[str, Any]:
    """The pair's row of pairs.tsv: a simulated null would not give the same numbers again."""
    pairs = subject.results.comparison.pairs
    rows = pairs[(pairs["test"] == subject.test) & (pairs["a"] == a) & (pairs["b"] == b)]
    if len(rows):
        return rows.iloc[0].to_dict()
    logs = {f"log10_p{way}": getattr(computed, f"log10_pvalue{way}") for way in ("", "_ab", "_ba")}
    return vars(computed) | logs


def tau(subject: Subject) -> Drawn:
    results, canvas, names = subject.results, Canvas(subject.options, "page"), subject.pair
    how: dict[str, Any] = {
        "method": subject.test,
        "options": results.test_options,
        "dependence": results.units,
    }
    computed = roc_test(results.labels, *map(results.oriented, names), **how)
    outcome = _outcome(subject, names[0], names[1], computed)
    own_p = outcome["log10_p_ab"]
    if outcome["status"] == "one_direction" and np.isnan(own_p):
        names, own_p = names[::-1], outcome["log10_p_ba"]
    process = None
    if outcome["status"] != "fallback_nbest":
        with suppress(InputError):
            process = tau_process(results.labels, *map(results.oriented, names), **how)

    axes = canvas.panels(4, 1 + canvas.wide, aspect=0.75 if canvas.wide else 0.45)
    titles = "(a) ROC curves", "(b) Transformations", "(c) Their difference", "(d) Null distribution"
    for ax, title in zip(axes, titles, strict=True):
        ax.set_title(title)
    numbers = _curves(canvas, axes[0], subject, names)
    if process is None:
        for ax in axes[1:3]:
            _say(ax, "τ is undefined\nfor this pair")
    else:
        numbers |= _transformations(canvas, axes[1], axes[2], subject, process)
        axes[1].set(xlabel=_scale(subject, names[0], "A"), ylabel=_scale(subject, names[1], "B"))
        axes[2].set_xlabel(axes[1].get_xlabel())
    weights = computed.weights
    if outcome["status"] == "fallback_nbest" or weights is None or not len(weights):
        _say(
            axes[3],
            "T is undefined" if outcome["status"] == "fallback_nbest" else "T is 0, with\nno variance",
        )
    else:
        numbers |= _null(canvas, axes[3], weights, outcome, results.test_options.level)

    verdict = f"{subject.test}: {_p_is(outcome['log10_p'])} for the pair"
    canvas.note(verdict + ("." if np.isnan(own_p) else f"; {_p_is(own_p)} for A against B alone."))
    if outcome["status"] != "ok":
        canvas.note(f"Status {outcome['status']}: {STATUSES[outcome['status']]}.", joined=True)
    if subject.test == "antoch" and results.units:
        canvas.note(f"This test and its band take the {subject.words.row}s as independent.")
    if subject.test not in results.tests:
        canvas.note(f"{subject.test} is not among this run's tests; it was computed for this figure.")
    subject.note_missing(canvas, subject.options.pair)
    numbers["log10_p"] = [(outcome["log10_p"], np.nan)]
    return canvas, series_table(numbers, test=subject.test, a=names[0], b=names[1])


def _scale(subject: Subject, name: str, letter: str) -> str:
    if subject.test != "antoch":
        return f"Rank by {letter} / n"
    negated = subject.results.measures.at[name, "direction"] == "lower"
    return f"{'Negated score' if negated else 'Score'} of {letter}"


def _p_is(log10_p: float) -> str:
    return f"p {'≤' if log10_p <= LOG10_FLOOR else '='} {p_text(log10_p, 'figure')}"


def _say(ax: Axes, text: str) -> None:
    ax.text(0.5, 0.5, text, transform=ax.transAxes, ha="center", va="center")
    ax.set(xticks=[], yticks=[])


def _curves(canvas: Canvas, ax: Axes, subject: Subject, names: list[str]) -> dict[str, Any]:
    lines = outlines(subject, names)
    styles = subject.styles(names)
    labels = subject.labels(names, canvas.key_room - text_width("A: x", canvas.small), canvas.small)
    roc_frame(ax, subject)
    lettered = list(zip("AB", names, strict=True))
    canvas.key([(ax.plot(*lines[n].T, **styles[n])[0], f"{letter}: {labels[n]}") for letter, n in lettered])
    return {f"roc_{letter.lower()}": lines[name] for letter, name in lettered}


def _transformations(
    canvas: Canvas, both: Axes, gap: Axes, subject: Subject, tau: TauProcess
) -> dict[str, Any]:
    styles: dict[str, Any] = {
        "tau0": {"color": GREY, "linestyle": "solid"},
        "tau1": {"color": "black", "linestyle": (0, (3, 2))},
    }
    lines = plot_tau(both, tau, difference=False, styles=styles, legend=False, linewidth=1.1).lines
    drawn = plot_tau_difference(gap, tau, legend=False, linewidth=0.9)
    entries = [(line, str(line.get_label())) for line in lines.values()]
    entries.append(
        (drawn.areas["difference"], f"{percent(subject.results.settings['confidence'])} simultaneous band")
    )
    canvas.key([*entries, *((dots, "band excludes 0") for dots in drawn.points.values())])
    columns = {"tau0": tau.tau0, "tau1": tau.tau1, "difference": tau.difference}
    columns |= {"band_low": tau.difference - tau.band, "band_high": tau.difference + tau.band}
    return {name: np.column_stack([tau.position, y]) for name, y in columns.items()}


def _null(
    canvas: Canvas, ax: Axes, weights: np.ndarray, outcome: dict[str, Any], level: float
) -> dict[str, Any]:
    statistic, critical = outcome["statistic"], outcome["critical_value"]
    far = critical_value(min(level, 0.005), weights)
    visible = statistic <= 4 * far
    end = 1.08 * max(far, statistic * visible, critical if np.isfinite(critical) else 0)
    edges = np.linspace(0, end, _NULL_BINS + 1)
    survival = 10 ** np.array([log10_survival(edge, weights) for edge in edges])
    x, density = (edges[1:] + edges[:-1]) / 2, (-np.diff(survival) / np.diff(edges)).clip(0)
    ax.plot(x, density, color=GREY, linewidth=1.1)
    ax.fill_between(x, density, color=GREY, alpha=AREA_ALPHA, linewidth=0)
    ax.fill_between(x, density, where=x >= critical, color=GREY, linewidth=0)
    limit = ax.axvline(min(critical, 2 * end), color="black", linewidth=0.8, linestyle="dotted")
    if visible:
        mark = ax.axvline(statistic, color="black", linewidth=1.4, clip_on=False)
    else:
        (mark,) = ax.plot(0.97, 0.1, ">", color="black", markersize=5, transform=ax.transAxes)
    ax.set(xlim=(0, end), ylim=(0, 1.08 * density.max()), xlabel="T", ylabel="Density")
    canvas.key(
        [
            (mark, f"T = {statistic:.4g}" + ("" if visible else ", beyond the axis")),
            (limit, f"critical value {critical:.4g} at {percent(level)}"),
        ]
    )
    marks = {"statistic": [(statistic, np.nan)], "critical_value": [(critical, np.nan)]}
    return {"null_density": np.column_stack([x, density]), **marks}
