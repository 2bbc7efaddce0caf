"""Figures of the rankings as lists: precision against recall, and against the list's length."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rocequiv.figures.curves import measure_key, points_table
from rocequiv.figures.sheet import Sheet
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.plots.parts import padded
from rocequiv.plots.style import GUIDE
from rocequiv.roc import n_best_precision
from rocequiv.roc import precision_recall as exact_points

_MOST_POINTS = 1000


def precision_recall(subject: Subject) -> Drawn:
    lines = {}
    for name in subject.selected:
        found = exact_points(subject.results.curve(name))
        points = np.column_stack([found.recall, found.precision])[np.diff(found.recall, prepend=0) > 0]
        # The last point in each slice of recall, so that a tie's long step keeps both its ends.
        kept = np.diff(np.floor(points[:, 0] * _MOST_POINTS), append=np.inf) > 0
        kept |= np.diff(points[:, 0], prepend=0) > 1 / _MOST_POINTS
        lines[name] = np.vstack([(0, points[kept][0, 1]), points[kept]])
    sheet, ax = _precision(subject, lines, "average_precision", "steps-pre")
    ax.set(xlabel="Recall", ylabel="Precision", xlim=padded())
    return sheet, points_table(lines, "recall", "precision")


def n_best(subject: Subject) -> Drawn:
    total = len(subject.results.labels)
    shortest = int(np.clip(total // 100, 1, 50))  # the first few are all noise
    lengths = np.unique(np.geomspace(shortest, total, _MOST_POINTS // 2).round())
    curves = {name: subject.results.curve(name) for name in subject.selected}
    lines = {
        name: np.column_stack([lengths, n_best_precision(curve, lengths, confidence=None).precision])
        for name, curve in curves.items()
    }
    sheet, ax = _precision(subject, lines, None, "default")
    ax.set(xlabel="Length of the list, n", ylabel="Precision of the n best", xlim=padded(0, total))
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 2.5, 5, 10]))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    return sheet, points_table(lines, "n", "precision").astype({"n": int})


def _precision(
    subject: Subject, lines: dict[str, np.ndarray], column: str | None, drawstyle: str
) -> tuple[Sheet, Axes]:
    sheet, styles = Sheet(subject.options, "column"), subject.styles(list(lines))
    (ax,) = sheet.panels(1, 1, aspect=0.85)
    drawn = {name: ax.plot(*xy.T, drawstyle=drawstyle, **styles[name])[0] for name, xy in lines.items()}
    prevalence = subject.results.labels.mean()
    baseline = ax.axhline(prevalence, **GUIDE), f"random ranking ({prevalence:.3f})"
    measure_key(sheet, subject, drawn, column, [baseline])
    subject.note_missing(sheet, subject.options.measures)
    ax.set_ylim(padded())
    return sheet, ax
