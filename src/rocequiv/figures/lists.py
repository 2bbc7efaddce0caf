"""Figures of the rankings as lists: precision against recall, and against the list's length."""

from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from rocequiv.figures.canvas import Canvas
from rocequiv.figures.curves import measure_key, points_table
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.plots.precision import plot_n_best, plot_precision_recall


def precision_recall(subject: Subject) -> Drawn:
    canvas, lines = _precision(subject, plot_precision_recall, "average_precision", most_points=1000)
    return canvas, points_table(lines, "recall", "precision")


def n_best(subject: Subject) -> Drawn:
    shortest = int(np.clip(len(subject.results.labels) // 100, 1, 50))  # the first few are all noise
    canvas, lines = _precision(subject, plot_n_best, None, n_min=shortest, most_points=500)
    axis = canvas.figure.axes[0].xaxis
    axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter("{x:,.0f}")
    return canvas, points_table(lines, "n", "precision").astype({"n": int})


def _precision(
    subject: Subject, plot: Any, column: str | None, **how: Any
) -> tuple[Canvas, dict[str, np.ndarray]]:
    canvas, names = Canvas(subject.options, "column"), subject.selected
    (ax,) = canvas.panels(1, 1, aspect=0.85)
    curves = {name: subject.results.curve(name) for name in names}
    drawn = plot(ax, curves, styles=subject.styles(names), legend=False, **how)
    ax.set_box_aspect(None)
    baseline = drawn.guides["baseline"]
    measure_key(canvas, subject, drawn.lines, column, [(baseline, baseline.get_label())])
    subject.note_missing(canvas, subject.options.measures)
    return canvas, {name: line.get_xydata() for name, line in drawn.lines.items()}
