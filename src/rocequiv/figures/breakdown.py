"""The figure of the breakdown: a few measures within each level, beside the range of all measures."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.transforms import offset_copy

from rocequiv._base.text import counted
from rocequiv.figures.canvas import MARGIN, Canvas, NothingToDraw
from rocequiv.figures.ranks import value_axis
from rocequiv.figures.rows import dot
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.figures.typography import fitted, shortened, text_width
from rocequiv.plots.style import MARKERS, plain
from rocequiv.plots.tree import TRUNK
from rocequiv.results.naming import criterion_heading

_RANGE_COLOUR = "#E6E6E6"
# Heights in ems.
_LINE = 1.15  # a line of text
_HEADING = 1.5 * _LINE
_STEP = 0.55  # what each measure adds to the row of a level


class _TextColumn(NamedTuple):
    title: str
    texts: list[str]  # one for each level; none if there is no room for the column

    def width(self, canvas: Canvas) -> float:
        if not self.texts:
            return 0
        return max(text_width(text, canvas.small) for text in [self.title, *self.texts]) + canvas.em


def breakdown(subject: Subject) -> Drawn:
    if subject.breakdown.empty:
        raise NothingToDraw("The figure breakdown is left out, because no column has levels to compare.")
    criterion = subject.breakdown["criterion"].iloc[0]
    table = _with_all_rows(subject, criterion)
    canvas = Canvas(subject.options, "page")
    em = canvas.em
    top = MARGIN + 1.3 * em
    below = 3 * em
    names, levels, pitch = _what_fits(canvas, subject, table, top + below)
    _add_keys(canvas, subject, names)

    # The unit of y is one em.
    has_heading = (levels["by"] != levels["by"].shift()) & (levels["by"] != "")
    levels["y"] = (pitch + np.where(has_heading, _HEADING, 0)).cumsum() - pitch / 2
    rows = table.merge(levels[["by", "level", "y"]])
    level_names, counts, winners = _text_columns(canvas, subject, levels, rows)
    left = MARGIN + level_names.width(canvas) + counts.width(canvas)
    across = canvas.width - MARGIN - left - max(winners.width(canvas), em)
    height = levels["y"].iloc[-1] + pitch / 2
    ax = canvas.place(left, top, across, height * em, below=below)
    ax.set(ylim=(height, 0), yticks=[])
    ax.spines[["left", "top", "right"]].set_visible(False)

    for column, x, align in (
        (level_names, MARGIN - left, "left"),
        (counts, -0.5 * em, "right"),
        (winners, across + 0.7 * em, "left"),
    ):
        if column.texts:
            _write(canvas, ax, x, levels["y"], column.texts, ha=align)
            canvas.title(ax, column.title, x / across, align)
    firsts = levels[has_heading]
    headings = [shortened(f"By {by}", left - MARGIN - em, 1.15 * canvas.small) for by in firsts["by"]]
    _write(canvas, ax, MARGIN - left, firsts["y"] - pitch / 2 - 0.55 * _LINE, headings, weight="bold")

    _draw_estimates(canvas, ax, rows, names, pitch)
    named = rows[rows["measure"].isin(names)]
    low = min(named["low"].min(), rows["value"].min())
    high = max(named["high"].max(), rows["value"].max())
    value_axis(ax, criterion, low, high, across / em / 3.5)
    title = f"{criterion_heading(criterion)}, {subject.confidence} CI"
    ax.set_xlabel(title, loc="center" if text_width(title, em) < across else "right")
    return canvas, table


def _with_all_rows(subject: Subject, criterion: str) -> pd.DataFrame:
    """The breakdown, after the same numbers for all rows together. Those have an empty `by`."""
    labels = subject.results.labels
    whole = subject.ranks[criterion].reset_index()
    whole = whole.assign(
        by="",
        level=f"All {subject.terms.row}s",
        n=len(labels),
        positives=labels.sum(),
        prevalence=subject.results.prevalence,
    )
    whole = whole.reindex(columns=subject.breakdown.columns, fill_value="")
    return pd.concat([whole, subject.breakdown], ignore_index=True)


def _what_fits(
    canvas: Canvas, subject: Subject, table: pd.DataFrame, reserved: float
) -> tuple[list[str], pd.DataFrame, float]:
    """The measures and levels that fit on a page, and the height of one level in ems."""
    levels = table.drop_duplicates(["by", "level"])[["by", "level", "n", "positives"]]
    room_for_keys = 8 if canvas.wide else 16  # a guess, since the keys depend on what fits
    headings = levels["by"].nunique() - 1
    room = (canvas.free_height - reserved) / canvas.em - room_for_keys - headings * _HEADING

    if subject.chosen or len(subject.selected) == len(subject.names):
        wanted = subject.selected[: len(MARKERS)]
    else:
        wanted = subject.selected[:4]
    names = wanted[: max(int(room / len(levels) / _STEP - 1), 1)]
    pitch = max(_LINE, _STEP * (len(names) + 1))

    largest = levels["n"].nlargest(max(int(room / pitch), 2)).index
    if len(largest) < len(levels):
        canvas.remark(f"Only the {len(largest) - 1:,} largest of the {len(levels) - 1:,} levels are shown.")
    return names, levels.loc[largest].sort_index(), pitch


def _text_columns(
    canvas: Canvas, subject: Subject, levels: pd.DataFrame, rows: pd.DataFrame
) -> tuple[_TextColumn, _TextColumn, _TextColumn]:
    titles = {str(index): level for index, level in enumerate(levels["level"])}
    level_names = list(fitted(titles, 0.25 * canvas.width, canvas.small, titles).values())
    counts = []
    if canvas.width > 28 * canvas.em:
        counts = [f"{level.positives:,.0f} of {level.n:,.0f}" for level in levels.itertuples()]
    winners = []
    if canvas.wide:
        best = rows.loc[rows.groupby("y")["value"].idxmax(), "measure"].tolist()
        labels = subject.labels(best, 0.24 * canvas.width, canvas.small)
        winners = [labels[name] for name in best]
    return _TextColumn("", level_names), _TextColumn("Positive", counts), _TextColumn("Highest here", winners)


def _write(canvas: Canvas, ax: Axes, x: float, heights: Any, texts: list[str], **font: Any) -> None:
    beside = offset_copy(ax.get_yaxis_transform(), canvas.figure, x=x, units="points")
    for y, text in zip(heights, texts, strict=True):
        ax.text(0, y, plain(text), transform=beside, va="center_baseline", size=canvas.small, **font)


def _draw_estimates(canvas: Canvas, ax: Axes, rows: pd.DataFrame, names: list[str], pitch: float) -> None:
    span = rows.groupby("y")["value"].agg(["min", "max"])
    if rows["measure"].nunique() > len(names):
        thickness = (pitch - 0.3) * canvas.em
        ax.hlines(span.index, span["min"], span["max"], color=_RANGE_COLOUR, linewidth=thickness, zorder=0)
    divider: dict[str, Any] = {"color": "#CCCCCC", "linewidth": 0.3, "zorder": 0}
    ax.hlines(span.index[:-1] + pitch / 2, 0, 1, transform=ax.get_yaxis_transform(), **divider)
    for index, name in enumerate(names):
        own = rows[rows["measure"] == name]
        colour = canvas.palette.series(index)
        y = own["y"] + _STEP * (index - (len(names) - 1) / 2)
        ax.hlines(y, own["low"], own["high"], color=colour, linewidth=0.8)
        ax.scatter(
            own["value"],
            y,
            s=(0.47 * canvas.em) ** 2,
            marker=MARKERS[index],
            facecolors=np.where(own["shortlist"], colour, "#FFFFFF").tolist(),
            edgecolors=colour,
            linewidths=0.7,
            zorder=3,
        )


def _add_keys(canvas: Canvas, subject: Subject, names: list[str]) -> None:
    labels = subject.labels(names, canvas.key_room, canvas.small)
    canvas.key(
        [
            (dot(canvas.palette.series(index), marker=MARKERS[index], line=0.8), labels[name])
            for index, name in enumerate(names)
        ]
    )
    entries: list[tuple[Artist, str]] = [
        (dot(TRUNK), "filled: on that row's shortlist"),
        (dot(TRUNK, filled=False), "hollow: behind its best"),
    ]
    if len(names) < len(subject.names):
        everything = counted(len(subject.names), subject.terms.measure)
        entries.append((Patch(color=_RANGE_COLOUR), f"range of all {everything}"))
    canvas.key(entries)
    too_small = sum(column["levels"] for column in subject.results.breakdown_left_out.values())
    if too_small:
        canvas.remark(f"Left out for having too few positives or negatives: {counted(too_small, 'level')}.")
    subject.remark_on_missing(canvas, subject.options.measures)
