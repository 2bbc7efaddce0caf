"""The figure of one pair's test: the curves, tau_0 and tau_1, and T against its null distribution."""

from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rocequiv._base.errors import InputError
from rocequiv._base.text import capital, p_text, percent
from rocequiv.equivalence import (
    RocTestResult,
    TauProcess,
    critical_value,
    log10_survival,
    roc_test,
    tau_process,
)
from rocequiv.equivalence.result import LOG10_FLOOR
from rocequiv.figures.canvas import Canvas
from rocequiv.figures.curves import outlines, roc_frame
from rocequiv.figures.subject import Drawn, Subject, series_table
from rocequiv.figures.typography import text_width
from rocequiv.plots.colours import GREY
from rocequiv.plots.style import AREA_ALPHA
from rocequiv.plots.tau import plot_tau, plot_tau_difference
from rocequiv.results.naming import number_text

_NULL_BINS = 200
_NOTES_BY_STATUS = {
    "identical": "The two rankings are the same, so p is 1.",
    "small_sample": "One class is too small for this p to be reliable.",
    "one_direction": "T is defined in this direction only.",
    "fallback_nbest": "T is undefined in both directions, so p is that of the n-best test.",
    "degenerate": "The curves differ, but the estimated variance is zero.",
}


def tau(subject: Subject) -> Drawn:
    results = subject.results
    a, b = subject.pair
    how: dict[str, Any] = {
        "method": subject.test,
        "options": results.test_options,
        "dependence": results.units,
    }
    computed = roc_test(results.labels, results.oriented(a), results.oriented(b), **how)
    row = _row_of_pair(subject, a, b, computed)
    one_way_p = row["log10_p_ab"]
    if row["status"] == "one_direction" and np.isnan(one_way_p):
        a, b = b, a
        one_way_p = row["log10_p_ba"]
    has_statistic = row["status"] != "fallback_nbest"
    process = None
    if has_statistic:
        with suppress(InputError):
            process = tau_process(results.labels, results.oriented(a), results.oriented(b), **how)

    canvas = Canvas(subject.options, "page")
    axes = canvas.panels(4, 2, aspect=0.75) if canvas.wide else canvas.panels(4, 1, aspect=0.45)
    curves, transformations, difference, null = axes
    curves.set_title("(a) ROC curves")
    transformations.set_title("(b) Transformations")
    difference.set_title("(c) Their difference")
    null.set_title("(d) Null distribution")

    numbers = _draw_curves(canvas, curves, subject, {"A": a, "B": b})
    if process is None:
        _write_instead(transformations, "τ is undefined\nfor this pair")
        _write_instead(difference, "τ is undefined\nfor this pair")
    else:
        numbers |= _draw_transformations(canvas, transformations, difference, subject, process)
        transformations.set(xlabel=_axis_label(subject, a, "A"), ylabel=_axis_label(subject, b, "B"))
        difference.set_xlabel(transformations.get_xlabel())
    if not has_statistic:
        _write_instead(null, "T is undefined")
    elif computed.weights is None or not len(computed.weights):
        _write_instead(null, "T is 0, with\nno variance")
    else:
        numbers |= _draw_null(canvas, null, computed.weights, row, results.test_options.level)
    _add_notes(canvas, subject, row, one_way_p)
    numbers["log10_p"] = [(row["log10_p"], np.nan)]
    return canvas, series_table(numbers, test=subject.test, a=a, b=b)


def _row_of_pair(subject: Subject, a: str, b: str, computed: RocTestResult) -> dict[str, Any]:
    """The row of pairs.tsv, if there is one. A simulated null would not give the same numbers again."""
    pairs = subject.results.comparison.pairs
    rows = pairs[(pairs["test"] == subject.test) & (pairs["a"] == a) & (pairs["b"] == b)]
    if len(rows):
        return rows.iloc[0].to_dict()
    return {
        "status": computed.status,
        "statistic": computed.statistic,
        "critical_value": computed.critical_value,
        "log10_p": computed.log10_pvalue,
        "log10_p_ab": computed.log10_pvalue_ab,
        "log10_p_ba": computed.log10_pvalue_ba,
    }


def _add_notes(canvas: Canvas, subject: Subject, row: dict[str, Any], one_way_p: float) -> None:
    verdict = f"{capital(subject.test_title)}: {_p_is(row['log10_p'])} for the pair"
    if not np.isnan(one_way_p):
        verdict += f"; {_p_is(one_way_p)} for A against B alone"
    canvas.note(f"{verdict}.")
    if row["status"] in _NOTES_BY_STATUS:
        canvas.note(_NOTES_BY_STATUS[row["status"]], joined=True)
    if subject.test == "antoch" and subject.results.units:
        canvas.remark(f"This test and its band take the {subject.terms.row}s as independent.")
    if subject.test not in subject.results.tests:
        canvas.remark("This test is not among the run's tests; it was computed for this figure.")
    subject.remark_on_missing(canvas, subject.options.pair)


def _axis_label(subject: Subject, name: str, letter: str) -> str:
    if subject.test != "antoch":
        return f"Rank by {letter} / n"
    if subject.results.directions[name] == "lower":
        return f"Negated score of {letter}"
    return f"Score of {letter}"


def _p_is(log10_p: float) -> str:
    sign = "≤" if log10_p <= LOG10_FLOOR else "="
    return f"p {sign} {p_text(log10_p, 'figure')}"


def _write_instead(ax: Axes, text: str) -> None:
    ax.text(0.5, 0.5, text, transform=ax.transAxes, ha="center", va="center")
    ax.set(xticks=[], yticks=[])


def _draw_curves(canvas: Canvas, ax: Axes, subject: Subject, by_letter: dict[str, str]) -> dict[str, Any]:
    names = list(by_letter.values())
    lines = outlines(subject, names)
    styles = subject.styles(canvas, names)
    labels = subject.labels(names, canvas.key_room - text_width("A: x", canvas.small), canvas.small)
    roc_frame(ax, subject)
    entries = []
    for letter, name in by_letter.items():
        (line,) = ax.plot(lines[name][:, 0], lines[name][:, 1], **styles[name])
        entries.append((line, f"{letter}: {labels[name]}"))
    canvas.key(entries)
    return {f"roc_{letter.lower()}": lines[name] for letter, name in by_letter.items()}


def _draw_transformations(
    canvas: Canvas, both: Axes, difference: Axes, subject: Subject, process: TauProcess
) -> dict[str, Any]:
    styles: dict[str, Any] = {
        "tau0": {"color": GREY, "linestyle": "solid"},
        "tau1": {"color": "black", "linestyle": (0, (3, 2))},
    }
    lines = plot_tau(both, process, difference=False, styles=styles, legend=False, linewidth=1.1).lines
    drawn = plot_tau_difference(difference, process, legend=False, linewidth=0.9)
    entries = [(line, str(line.get_label())) for line in lines.values()]
    entries.append((drawn.areas["difference"], f"{subject.confidence} simultaneous band"))
    if "apart" in drawn.points:
        entries.append((drawn.points["apart"], "band excludes 0"))
    canvas.key(entries)
    columns = {
        "tau0": process.tau0,
        "tau1": process.tau1,
        "difference": process.difference,
        "band_low": process.difference - process.band,
        "band_high": process.difference + process.band,
    }
    return {name: np.column_stack([process.position, y]) for name, y in columns.items()}


def _draw_null(
    canvas: Canvas, ax: Axes, weights: np.ndarray, row: dict[str, Any], level: float
) -> dict[str, Any]:
    statistic = row["statistic"]
    critical = row["critical_value"]
    far_tail = critical_value(min(level, 0.005), weights)
    is_on_axis = statistic <= 4 * far_tail
    shown = [far_tail]
    if is_on_axis:
        shown.append(statistic)
    if np.isfinite(critical):
        shown.append(critical)
    end = 1.08 * max(shown)

    edges = np.linspace(0, end, _NULL_BINS + 1)
    survival = 10 ** np.array([log10_survival(edge, weights) for edge in edges])
    x = (edges[1:] + edges[:-1]) / 2
    density = (-np.diff(survival) / np.diff(edges)).clip(0)
    ax.plot(x, density, color=GREY, linewidth=1.1)
    ax.fill_between(x, density, color=GREY, alpha=AREA_ALPHA, linewidth=0)
    ax.fill_between(x, density, where=x >= critical, color=GREY, linewidth=0)
    limit = ax.axvline(min(critical, 2 * end), color="black", linewidth=0.8, linestyle="dotted")
    label = f"T = {number_text(statistic)}"
    if is_on_axis:
        mark = ax.axvline(statistic, color="black", linewidth=1.4, clip_on=False)
    else:
        (mark,) = ax.plot(0.97, 0.1, ">", color="black", markersize=5, transform=ax.transAxes)
        label += ", beyond the axis"
    ax.set(xlim=(0, end), ylim=(0, 1.08 * density.max()), xlabel="T", ylabel="Density")
    canvas.key([(mark, label), (limit, f"critical value {number_text(critical)} at {percent(level)}")])
    return {
        "null_density": np.column_stack([x, density]),
        "statistic": [(statistic, np.nan)],
        "critical_value": [(critical, np.nan)],
    }
