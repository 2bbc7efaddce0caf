"""Figures of the measures from best to worst: their ranks, and their areas."""

import math
from collections import Counter

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rocequiv._base.text import joined, rounded_up
from rocequiv.figures.canvas import MARGIN, Canvas
from rocequiv.figures.rows import MOST_FOR_A_COLUMN, Rows, dot
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.figures.typography import heading
from rocequiv.plots.colours import GREY
from rocequiv.plots.ranks import draw_intervals, plot_ranks
from rocequiv.plots.style import GUIDE
from rocequiv.results.naming import criterion_heading

# Widths in ems.
_NARROWEST_PANEL = 5.0
_GAP = 1.1
_LOSS_COLUMN = 3.6

_MOST_NAMED_IN_CAPTION = 4


def ranks(subject: Subject) -> Drawn:
    """The leading criterion's values, ranks and losses, and then the ranks by as many others as fit.

    Near-identical measures share one row.
    """
    leading = subject.ranks[subject.criterion]
    leading = leading[leading.index.isin(subject.advice.same_as.values())]
    names = leading.index.tolist()
    is_small = len(subject.ranks) == 1 and len(names) <= MOST_FOR_A_COLUMN
    canvas = Canvas(subject.options, "column" if is_small else "page")
    em = canvas.em
    _explain_ranks(canvas, subject)
    name_share = 0.3 if canvas.wide else 0.46
    room = canvas.inner_width - name_share * canvas.width - _LOSS_COLUMN * em
    fitting = math.floor(room / (_NARROWEST_PANEL + _GAP) / em)
    criteria = list(subject.ranks)[: max(fitting - 1, 1)]
    shows_values = fitting > 1
    panels = len(criteria) + 1 if shows_values else 1
    top = MARGIN + 2.3 * em
    below = 2.8 * em
    rows = subject.rows(canvas, names, top + below, name_share - 2 * em / canvas.width, tallest=1.4 * em)
    rows.add_to_labels(_marks(subject))
    left = MARGIN + rows.label_width + 3
    across = (canvas.width - MARGIN - left - (_LOSS_COLUMN - 0.4) * em) / panels - _GAP * em
    interval = f", {subject.confidence} CI" if across > 7 * em else ""

    def next_panel(criterion: str) -> Axes:
        nonlocal left
        ax = canvas.place(left, top, across, rows.height, below=below)
        rows.frame(ax, ruled=True)
        if subject.advice.recommended:
            row = names.index(subject.advice.recommended)
            ax.axhspan(row - 0.5, row + 0.5, color=canvas.palette.accent, alpha=0.15, linewidth=0, zorder=0)
        canvas.title(
            ax, heading(criterion_heading(criterion), across + 0.6 * em, canvas.small), 0.5, "center"
        )
        ax.xaxis.label.set_fontsize(canvas.small)
        left += across + _GAP * em
        return ax

    if shows_values:
        ax = next_panel(subject.criterion)
        draw_intervals(
            ax,
            leading["value"],
            leading["low"],
            leading["high"],
            marked=leading["shortlist"],
            colour=canvas.palette.accent,
            dot_size=rows.dot,
            linewidth=rows.line,
        )
        value_axis(ax, subject.criterion, leading["low"].min(), leading["high"].max(), across / em / 3)
        ax.set_xlabel(f"Value{interval}")
    for criterion in criteria:
        ax = next_panel(criterion)
        table = subject.ranks[criterion].loc[names].reset_index()
        plot_ranks(
            ax, table, labels=False, dot_size=rows.dot, linewidth=rows.line, palette=subject.options.palette
        )
        ax.set_xlabel(f"Rank{interval}")
        if criterion == subject.criterion:
            end = across + (_LOSS_COLUMN + 0.2) * em
            rows.column(ax, leading["behind_at_most"].map(rounded_up).to_dict(), end)
            canvas.title(ax, "Behind\nat most", end / across, "right")
            left += _LOSS_COLUMN * em
    rows.name(canvas.figure.axes[0])
    return canvas, subject.results.ranks


def _marks(subject: Subject) -> dict[str, str]:
    """What follows a name: how many other measures its row stands for, and a star if it is recommended."""
    set_sizes = Counter(subject.advice.same_as.values())
    marks = {name: f" (+{size - 1})" for name, size in set_sizes.items() if size > 1}
    if recommended := subject.advice.recommended:
        marks[recommended] = marks.get(recommended, "") + " ★"
    return marks


def _explain_ranks(canvas: Canvas, subject: Subject) -> None:
    entries: list[tuple[Artist, str]] = [
        (dot(canvas.palette.accent, line=1.6), "on the shortlist: could be the best"),
        (dot(GREY, filled=False, line=0.7), "behind the best"),
    ]
    if subject.advice.recommended:
        star = dot("black", marker="*")
        star.set(markersize=6, markeredgewidth=0.3)
        entries.append((star, "recommended"))
    canvas.key(entries)
    hidden = {name: shown for name, shown in subject.advice.same_as.items() if name != shown}
    if hidden:
        canvas.note(f"(+k): the row also stands for k {subject.terms.measure}s with almost the same ranking.")
    if 0 < len(hidden) <= _MOST_NAMED_IN_CAPTION:
        titles = subject.titles
        canvas.remark(
            joined(f"{titles[name]} is in the row of {titles[shown]}" for name, shown in hidden.items()) + "."
        )


def value_axis(ax: Axes, criterion: str, low: float, high: float, ticks: float) -> None:
    """An x axis for a criterion's values, with a line at the AUROC of chance."""
    pad = max(0.05 * (high - low), 0.005)
    if criterion == "auroc":
        ax.axvline(0.5, **GUIDE)
    ax.set_xlim(low - pad, high + pad)
    ax.xaxis.set_major_locator(MaxNLocator(int(np.clip(ticks, 3, 8)), steps=[1, 2, 5, 10]))


def auroc(subject: Subject) -> Drawn:
    names = subject.names
    canvas = Canvas(subject.options, "column" if len(names) <= MOST_FOR_A_COLUMN else "page")
    em = canvas.em
    top = MARGIN + 1.3 * em
    below = 3 * em
    rows = subject.rows(canvas, names, top + below, share=0.42, tallest=1.4 * em)
    left = MARGIN + rows.label_width + 3
    across = canvas.width - left - MARGIN - 6 * em
    ax = canvas.place(left, top, across, rows.height, below=below)
    auroc_panel(ax, subject, rows, [subject.colour(name) for name in names], ticks=across / em / 3.5)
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


def auroc_panel(ax: Axes, subject: Subject, rows: Rows, colours: list[str], ticks: float) -> None:
    """The AUROC of each row, with its interval."""
    table = subject.results.measures.loc[rows.names]
    y = np.arange(len(table))
    rows.frame(ax, ruled=True)
    ax.hlines(y, table["auroc_low"], table["auroc_high"], colors=colours, linewidth=rows.line)
    ax.scatter(table["auroc"], y, s=max(0.75 * rows.dot, 1) ** 2, c=colours, linewidths=0, zorder=3)
    value_axis(ax, "auroc", table["auroc_low"].min(), table["auroc_high"].max(), ticks)
    ax.set_xlabel(f"AUROC, {subject.confidence} CI")
