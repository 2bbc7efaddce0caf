"""Figures of the measures in order of merit: their ranks, and their areas."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rocequiv._base.text import rounded_up
from rocequiv.figures.canvas import MARGIN, Canvas
from rocequiv.figures.rows import MOST_FOR_A_COLUMN, Rows, dot
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.figures.typography import heading
from rocequiv.plots.colours import GREY
from rocequiv.plots.ranks import SHORTLISTED, draw_intervals, plot_ranks
from rocequiv.plots.style import GUIDE
from rocequiv.results.naming import criterion_heading

_NARROWEST, _GAP, _LOSS = 5.0, 1.1, 3.6  # in ems: a panel, the gap after it, and the column of losses


def ranks(subject: Subject) -> Drawn:
    """The leading criterion's values, ranks and losses, then the ranks by as many others as fit."""
    leading = subject.ranks[subject.criterion]
    names = leading.index.tolist()
    is_small = len(subject.ranks) == 1 and len(names) <= MOST_FOR_A_COLUMN
    canvas = Canvas(subject.options, "column" if is_small else "page")
    em, share = canvas.em, 0.27 if canvas.wide else 0.33
    canvas.key(
        [
            (dot(SHORTLISTED, line=1.6), "on the shortlist: could be the best"),
            (dot(GREY, filled=False, line=0.7), "behind the best"),
        ]
    )
    room = canvas.inner_width - share * canvas.width - _LOSS * em
    panels = min(max(math.floor(room / (_NARROWEST + _GAP) / em), 1), len(subject.ranks) + 1)
    criteria = list(subject.ranks)[: max(panels - 1, 1)]
    if len(criteria) < len(subject.ranks):
        canvas.note(f"This width has room for {len(criteria)} of the {len(subject.ranks)} criteria.")
    top, below = MARGIN + 2.3 * em, 2.8 * em
    rows = subject.rows(canvas, names, top + below, share, 1.4 * em)
    left = MARGIN + rows.label_width + 3
    across = (canvas.width - MARGIN - left - _LOSS * em + 0.4 * em) / panels - _GAP * em

    def panel(title: str) -> Axes:
        nonlocal left
        ax = canvas.place(left, top, across, rows.height, below=below)
        rows.frame(ax, ruled=True)
        canvas.title(ax, heading(title, across + 0.6 * em, canvas.small), 0.5, "center")
        ax.xaxis.label.set_fontsize(canvas.small)
        left += across + _GAP * em
        return ax

    if panels > 1:
        ax = panel(criterion_heading(subject.criterion))
        value, low, high, marked = (leading[name] for name in ("value", "low", "high", "shortlist"))
        draw_intervals(ax, value, low, high, marked, rows.dot, rows.line)
        value_axis(ax, subject.criterion, low.min(), high.max(), across / em / 3)
        ax.set_xlabel(f"Value, {subject.confidence} CI" if across > 7 * em else "Value")
    for criterion in criteria:
        ax, table = panel(criterion_heading(criterion)), subject.ranks[criterion].loc[names]
        plot_ranks(ax, table.reset_index(), labels=False, dot_size=rows.dot, linewidth=rows.line)
        ax.set_xlabel(f"Rank, {subject.confidence} CI" if across > 7 * em else "Rank")
        if criterion == subject.criterion:
            end = across + (_LOSS + 0.2) * em
            rows.column(ax, leading["behind_at_most"].map(rounded_up).to_dict(), end)
            canvas.title(ax, "Behind\nat most", end / across, "right")
            left += _LOSS * em
    rows.name(canvas.figure.axes[0])
    return canvas, subject.results.ranks


def value_axis(ax: Axes, criterion: str, low: float, high: float, ticks: float) -> None:
    """An x axis for a criterion's values, with a line where AUROC is that of chance."""
    pad = max(0.05 * (high - low), 0.005)
    if criterion == "auroc":
        ax.axvline(0.5, **GUIDE)
    ax.set_xlim(low - pad, high + pad)
    ax.xaxis.set_major_locator(MaxNLocator(int(np.clip(ticks, 3, 8)), steps=[1, 2, 5, 10]))


def auroc(subject: Subject) -> Drawn:
    names = subject.names
    canvas = Canvas(subject.options, "column" if len(names) <= MOST_FOR_A_COLUMN else "page")
    em = canvas.em
    top, below = MARGIN + 1.3 * em, 3 * em
    rows = subject.rows(canvas, names, top + below, 0.42, 1.4 * em)
    left = MARGIN + rows.label_width + 3
    across = canvas.width - left - MARGIN - 6 * em
    ax = canvas.place(left, top, across, rows.height, below=below)
    auroc_panel(ax, subject, names, rows, across / em / 3.5)
    rows.name(ax)
    table = subject.results.measures[["auroc", "auroc_low", "auroc_high"]]
    table = table.assign(group=table.index.map(subject.group))
    for title, texts, end in (
        ("AUROC", table["auroc"].map("{:.3f}".format), across + 2.9 * em),
        ("Group", table["group"].map(str), across + 6 * em),
    ):
        rows.column(ax, texts.to_dict(), end)
        canvas.title(ax, title, end / across, "right")
    return canvas, table.reset_index()


def auroc_panel(
    ax: Axes, subject: Subject, names: list[str], rows: Rows, ticks: float, ink: str = ""
) -> None:
    """Each AUROC with its interval, in one ink or else in its group's colour."""
    table, y = subject.results.measures.loc[names], np.arange(len(names))
    colours = [ink or subject.colour(name) for name in names]
    rows.frame(ax, ruled=True)
    ax.hlines(y, table["auroc_low"], table["auroc_high"], colors=colours, linewidth=rows.line)
    ax.scatter(table["auroc"], y, s=max(0.75 * rows.dot, 1) ** 2, c=colours, linewidths=0, zorder=3)
    value_axis(ax, "auroc", table["auroc_low"].min(), table["auroc_high"].max(), ticks)
    ax.set_xlabel(f"AUROC, {subject.confidence} CI")
