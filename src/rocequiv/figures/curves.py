"""The figure of all ROC curves, and what other figures need to draw such curves."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from rocequiv._base.text import capital, counted
from rocequiv.figures.canvas import Canvas, Entries
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.figures.typography import text_width
from rocequiv.plots.parts import padded
from rocequiv.plots.style import GUIDE
from rocequiv.roc import RocCurve

Outlines = dict[str, np.ndarray]  # the points of each measure's curve, as rows (x, y)

_MOST_NUMBERED_GROUPS = 12
_ABBREVIATIONS = {"auroc": "AUROC", "average_precision": "AP"}


def roc(subject: Subject) -> Drawn:
    """A few measures share one panel. With more, one panel has all curves and another names some."""
    has_one_panel = len(subject.selected) == len(subject.names)
    canvas = Canvas(subject.options, "column" if has_one_panel else "page")
    lines = outlines(subject, subject.names)
    if has_one_panel:
        (named,) = canvas.panels(1, 1)
    else:
        everything, named = canvas.panels(2, 2 if canvas.wide else 1)
        _all_by_group(canvas, everything, subject, lines)
        named.set_title(f"(b) Selected {subject.terms.measure}s")
    selected = {name: lines[name] for name in subject.selected}
    named_curves(canvas, named, subject, selected, by_group=not has_one_panel)
    subject.remark_on_missing(canvas, subject.options.measures)
    table = points_table(lines)
    table.insert(1, "group", table["measure"].map(subject.group))
    return canvas, table


def _all_by_group(canvas: Canvas, ax: Axes, subject: Subject, lines: Outlines) -> None:
    roc_frame(ax, subject)
    ax.set_title(f"(a) All {counted(len(lines), subject.terms.measure)}, by group")
    groups = f"groups under the {subject.test_title}"
    if canvas.palette.is_grey:
        thin_curves(ax, lines, ["#C4C4C4"] * len(lines))
        canvas.remark(f"In (a), the numbered black curves are the middle members of the {groups}.")
    else:
        thin_curves(ax, lines, [subject.colour(name) for name in lines])
        canvas.remark(f"The colours, and the numbers in (a), mark the {groups}.")
    count = min(max(subject.group.values()), _MOST_NUMBERED_GROUPS)
    for group in range(1, count + 1):
        members = [name for name in subject.names if subject.group[name] == group]
        middle = members[len(members) // 2]
        line = lines[middle]
        colour = "black" if canvas.palette.is_grey else subject.colour(middle)
        if canvas.palette.is_grey:
            ax.plot(line[:, 0], line[:, 1], color=colour, linewidth=0.6)
        # Each number has its own place along the diagonal, so that no two meet.
        along = 0.4 + 1.2 * (group - 0.5) / count
        x, y = (float(np.interp(along, line.sum(axis=1), rate).clip(0.02, 0.98)) for rate in line.T)
        ring = {"boxstyle": "circle,pad=0.15", "fc": "white", "ec": colour, "lw": 0.8}
        ax.text(x, y, str(group), size=canvas.small, ha="center", va="center", bbox=ring)


def outline(curve: RocCurve, steps: int = 500) -> np.ndarray:
    """Rows (fpr, tpr) of exact points of the curve. The line through them stays within 1 / steps of it."""
    points = np.column_stack([curve.fpr, curve.tpr])[curve.corners]
    if len(points) <= steps:
        return points
    walked = points.sum(axis=1) * steps / 2
    kept = np.diff(np.floor(walked), prepend=-1) > 0
    kept[:-1] |= np.diff(walked) > 0.4  # the start of a long stretch, such as a tie
    kept[-1] = True
    return points[kept]


def outlines(subject: Subject, names: list[str]) -> Outlines:
    """The more curves there are, the fewer points each gets."""
    if len(names) <= 20:
        steps = 500
    elif len(names) <= 150:
        steps = 300
    else:
        steps = 100
    return {name: outline(subject.results.curve(name), steps) for name in names}


def points_table(lines: Outlines, x: str = "fpr", y: str = "tpr") -> pd.DataFrame:
    points = np.concatenate(list(lines.values()))
    names = np.repeat(np.array(list(lines), dtype=object), [len(line) for line in lines.values()])
    return pd.DataFrame({"measure": names, x: points[:, 0], y: points[:, 1]})


def roc_frame(ax: Axes, subject: Subject) -> None:
    ax.plot([0, 1], [0, 1], **{**GUIDE, "linewidth": 0.6})
    ax.set(xlim=padded(), ylim=padded(), xlabel=capital(subject.terms.fpr), ylabel=capital(subject.terms.tpr))


def thin_curves(ax: Axes, lines: Outlines, colours: list[str]) -> None:
    """Many curves without names. The first lies on top."""
    width = float(np.clip(2.2 / len(lines) ** 0.35, 0.25, 0.9))
    curves = LineCollection(list(lines.values())[::-1], colors=colours[::-1], linewidths=width)
    ax.add_collection(curves, autolim=False)


def named_curves(
    canvas: Canvas,
    ax: Axes,
    subject: Subject,
    lines: Outlines,
    further: Entries = (),
    *,
    by_group: bool = False,
) -> None:
    """ROC curves and their key, which ends with the `further` entries."""
    styles = subject.styles(canvas, list(lines), by_group=by_group)
    roc_frame(ax, subject)
    drawn = {name: ax.plot(line[:, 0], line[:, 1], **styles[name])[0] for name, line in lines.items()}
    measure_key(canvas, subject, drawn, "auroc", further)


def measure_key(
    canvas: Canvas, subject: Subject, lines: Mapping[str, Line2D], column: str | None, further: Entries
) -> None:
    """Name the lines of measures, each with its value in a column of measures.tsv, if one is given."""
    values = dict.fromkeys(lines, "")
    if column:
        for name in lines:
            values[name] = f" ({_ABBREVIATIONS[column]} {subject.results.measures.at[name, column]:.3f})"
    room = canvas.key_room - max(text_width(f"x{value}", canvas.small) for value in values.values())
    labels = subject.labels(list(lines), room, canvas.small)
    entries = [(line, labels[name] + values[name]) for name, line in lines.items()]
    canvas.key([*entries, *further])
