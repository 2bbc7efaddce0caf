"""Figures of the rankings as lists: precision against recall, and against the length of the list."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter

from rocequiv._base.text import capital
from rocequiv.figures.canvas import Canvas, even_columns
from rocequiv.figures.curves import measure_key, points_table
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.plots.colours import GREY
from rocequiv.plots.parts import padded
from rocequiv.plots.precision import log_lengths, plot_precision_recall
from rocequiv.plots.style import AREA_ALPHA, GUIDE, plain
from rocequiv.roc import n_best_precision
from rocequiv.roc.precision import longest_list

_MOST_BANDS = 3  # more in one panel cannot be told apart
_LENGTHS = 150
_OTHER_MEASURES: dict[str, Any] = {"color": "#9A9A9A", "linewidth": 0.4}


def precision_recall(subject: Subject) -> Drawn:
    canvas = Canvas(subject.options, "column")
    (ax,) = canvas.panels(1, 1, aspect=0.85)
    curves = {name: subject.results.curve(name) for name in subject.selected}
    styles = subject.styles(canvas, subject.selected)
    drawn = plot_precision_recall(ax, curves, styles=styles, legend=False, most_points=1000)
    ax.set(box_aspect=None, xlabel=capital(subject.terms.recall), ylabel=capital(subject.terms.precision))
    baseline = drawn.guides["baseline"]
    measure_key(canvas, subject, drawn.lines, "average_precision", [(baseline, baseline.get_label())])
    subject.remark_on_missing(canvas, subject.options.measures)
    lines = {name: np.asarray(line.get_xydata()) for name, line in drawn.lines.items()}
    return canvas, points_table(lines, "recall", "precision")


def n_best(subject: Subject) -> Drawn:
    """A few measures share one panel. With more, each has its own, with the others faint behind it."""
    lists = {name: _precisions(subject, name) for name in subject.selected}
    # In grey, bands that overlap cannot be told apart at all.
    has_one_panel = len(lists) <= (1 if subject.options.palette == "grey" else _MOST_BANDS)
    canvas = Canvas(subject.options, "column" if has_one_panel else "page")
    baseline = subject.results.prevalence
    guides = [
        (Patch(color=GREY, alpha=AREA_ALPHA, linewidth=0), f"{subject.confidence} pointwise interval"),
        (Line2D([], [], **GUIDE), f"random ranking ({baseline:.3f})"),
    ]
    if has_one_panel:
        measure_key(canvas, subject, _one_panel(canvas, subject, lists), None, guides)
    else:
        _panel_for_each(canvas, subject, lists)
        others = Line2D([], [], **_OTHER_MEASURES)
        canvas.key([(others, f"the other panels' {subject.terms.measure}s"), *guides])
    table = pd.concat(lists.values(), ignore_index=True)
    for ax in canvas.figure.axes:
        ax.axhline(baseline, **GUIDE)
        _scale_axes(ax, table)
    subject.remark_on_missing(canvas, subject.options.measures)
    return canvas, table


def _precisions(subject: Subject, name: str) -> pd.DataFrame:
    """The lengths include those of n_best.tsv, so the band passes through that table's intervals."""
    results = subject.results
    curve = results.curve(name)
    longest = longest_list(curve.ranking)
    shortest = int(np.clip(longest // 20, 1, 10))  # the first few are only noise
    tabulated = [n for n in results.n_best["n"].unique() if n >= shortest]
    lengths = np.unique([*np.round(np.geomspace(shortest, longest, _LENGTHS)), *tabulated])
    found = n_best_precision(curve, lengths, confidence=results.settings["confidence"])
    return pd.DataFrame(
        {"measure": name, "n": found.n, "precision": found.precision, "low": found.low, "high": found.high}
    )


def _one_panel(canvas: Canvas, subject: Subject, lists: dict[str, pd.DataFrame]) -> dict[str, Line2D]:
    (ax,) = canvas.panels(1, 1, aspect=0.8)
    ax.set(xlabel=f"The n highest {subject.terms.row}s", ylabel=capital(subject.terms.precision))
    lines = {}
    for name, style in subject.styles(canvas, list(lists)).items():
        rows = lists[name]
        lines[name] = _line_with_band(ax, rows, style)
        if len(lists) > 1:  # in EPS, one band hides another, and only its edges remain
            edges = rows[["low", "high"]]
            ax.plot(rows["n"], edges, color=style["color"], linestyle=style["linestyle"], linewidth=0.3)
    return lines


def _panel_for_each(canvas: Canvas, subject: Subject, lists: dict[str, pd.DataFrame]) -> None:
    columns = even_columns(len(lists), int(canvas.width / canvas.em / 17))
    axes = canvas.panels(len(lists), columns, aspect=0.8 if columns > 1 else 0.35)
    titles = subject.labels(list(lists), (canvas.width - 5 * canvas.em) / columns - canvas.em, canvas.em)
    last_row = (len(lists) - 1) // columns
    for index, (ax, name) in enumerate(zip(axes, lists, strict=True)):
        for other, rows in lists.items():
            if other != name:
                ax.plot(rows["n"], rows["precision"], **_OTHER_MEASURES)
        colour = canvas.palette.accent if canvas.palette.is_grey else canvas.palette.series(index)
        _line_with_band(ax, lists[name], {"color": colour, "linewidth": 1.2})
        ax.set_title(plain(titles[name]))
        if index % columns == 0:
            ax.set_ylabel("Precision" if subject.results.about_words else "PPV")
        else:
            ax.tick_params(labelleft=False)
        if index // columns == last_row:
            ax.set_xlabel(f"The n highest {subject.terms.row}s")


def _line_with_band(ax: Axes, rows: pd.DataFrame, style: dict[str, Any]) -> Line2D:
    ax.fill_between(rows["n"], rows["low"], rows["high"], color=style["color"], alpha=AREA_ALPHA, linewidth=0)
    (line,) = ax.plot(rows["n"], rows["precision"], **style)
    return line


def _scale_axes(ax: Axes, table: pd.DataFrame) -> None:
    longest = int(table["n"].max())
    log_lengths(ax, int(table["n"].min()), longest)
    top = min(1, math.ceil(10 * table["high"].max()) / 10)
    ax.set_ylim(padded(0, top))
    if longest >= 10_000:  # written in full, the last tick would run into the next panel's first
        ax.xaxis.set_major_formatter(EngFormatter(sep=""))
