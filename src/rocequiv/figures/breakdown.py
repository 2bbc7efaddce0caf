"""The figure of the breakdown: a few measures within each level, beside the range of all."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.transforms import offset_copy

from rocequiv._base.text import capital, counted
from rocequiv.figures.canvas import MARGIN, Canvas
from rocequiv.figures.ranks import value_axis
from rocequiv.figures.rows import dot
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.figures.typography import fitted, shortened, text_width
from rocequiv.plots.colours import COLOURS
from rocequiv.plots.style import MARKERS, plain
from rocequiv.plots.tree import TRUNK
from rocequiv.results.naming import criterion_heading

_RANGE = "#E6E6E6"
_TYPICAL = 4
_LINE, _STEP = 1.15, 0.55  # in ems: a line of text, and what each measure adds to a level's row


def breakdown(subject: Subject) -> Drawn:
    table = _with_all_rows(subject)
    levels = table.drop_duplicates(["by", "level"])[["by", "level", "n", "positives"]]
    canvas = Canvas(subject.options, "page" if len(levels) > 1 else "column")
    em, columns = canvas.em, levels["by"].nunique() - 1
    top, below = MARGIN + 1.3 * em, 3 * em
    # The keys and notes are not made yet, since they depend on what fits.
    room = (canvas.free_height - top - below) / em - (8 if canvas.wide else 16) - columns * 1.5 * _LINE
    names = subject.chosen[: len(MARKERS)] or subject.selected[: _TYPICAL if len(subject.names) > 6 else 6]
    names = names[: max(int((room / len(levels) - _STEP) / _STEP), 1)]
    pitch = max(_LINE, _STEP * (len(names) + 1))
    shown = levels.loc[levels["n"].nlargest(max(int(room / pitch), 2)).index].sort_index()
    _keys(canvas, subject, names, len(levels) - len(shown))

    first = (shown["by"] != shown["by"].shift()) & (shown["by"] != "")
    shown["y"] = (pitch + 1.5 * _LINE * first).cumsum() - pitch / 2
    rows = table.merge(shown[["by", "level", "y"]])
    best = rows.loc[rows.groupby("y")["value"].idxmax()]
    counts = [f"{positives:,} of {n:,}" for positives, n in zip(shown["positives"], shown["n"], strict=True)]
    titles = {str(index): level for index, level in enumerate(shown["level"])}
    labels = list(fitted(titles, 0.25 * canvas.width, canvas.small, titles).values())
    winners = subject.labels(best["measure"].tolist(), 0.24 * canvas.width, canvas.small)
    texts = {"": labels, "Positive": counts if canvas.width > 28 * em else []}
    texts["Highest here"] = [winners[name] for name in best["measure"]] if canvas.wide else []
    widths = [
        max(text_width(text, canvas.small) for text in [title, *column]) + em if column else 0
        for title, column in texts.items()
    ]
    left = MARGIN + widths[0] + widths[1]
    across = canvas.width - MARGIN - left - max(widths[2], em)
    height = shown["y"].iloc[-1] + pitch / 2
    ax = canvas.place(left, top, across, height * em, below=below)
    ax.set(ylim=(height, 0), yticks=[])
    ax.spines[["left", "top", "right"]].set_visible(False)

    places = ((MARGIN - left, "left"), (-0.5 * em, "right"), (across + 0.7 * em, "left"))
    for (title, column), (x, align) in zip(texts.items(), places, strict=True):
        if column:
            _write(canvas, ax, x, shown["y"], column, ha=align)
            canvas.title(ax, title, x / across, align)
    headings = [shortened(f"By {by}", left - MARGIN - em, 1.15 * canvas.small) for by in shown["by"][first]]
    _write(canvas, ax, MARGIN - left, shown["y"][first] - pitch / 2 - 0.55 * _LINE, headings, weight="bold")
    _estimates(canvas, ax, rows, names, pitch)
    own = rows[rows["measure"].isin(names)]
    low, high = min(own["low"].min(), rows["value"].min()), max(own["high"].max(), rows["value"].max())
    value_axis(ax, subject.breakdown_criterion, low, high, across / em / 3.5)
    title = f"{criterion_heading(subject.breakdown_criterion)}, {subject.confidence} CI"
    ax.set_xlabel(title, loc="center" if text_width(title, em) < across else "right")
    return canvas, table


def _with_all_rows(subject: Subject) -> pd.DataFrame:
    """The breakdown, after the same numbers for all rows together, which have no `by`."""
    labels, table = subject.results.labels, subject.breakdown
    whole = subject.ranks[subject.breakdown_criterion].reset_index()
    whole = whole.assign(by="", level=f"All {subject.words.row}s", n=len(labels), positives=labels.sum())
    return pd.concat([whole[table.columns], *[table] * bool(len(table))], ignore_index=True)


def _write(canvas: Canvas, ax: Axes, x: float, heights: Any, texts: list[str], **font: Any) -> None:
    beside = offset_copy(ax.get_yaxis_transform(), canvas.figure, x=x, units="points")
    for y, text in zip(heights, texts, strict=True):
        ax.text(0, y, plain(text), transform=beside, va="center_baseline", size=canvas.small, **font)


def _estimates(canvas: Canvas, ax: Axes, rows: pd.DataFrame, names: list[str], pitch: float) -> None:
    span = rows.groupby("y")["value"].agg(["min", "max"])
    if rows["measure"].nunique() > len(names):
        thickness = (pitch - 0.3) * canvas.em
        ax.hlines(span.index, span["min"], span["max"], color=_RANGE, linewidth=thickness, zorder=0)
    between: dict[str, Any] = {"color": "#CCCCCC", "linewidth": 0.3, "zorder": 0}
    ax.hlines(span.index[:-1] + pitch / 2, 0, 1, transform=ax.get_yaxis_transform(), **between)
    for index, name in enumerate(names):
        own, ink = rows[rows["measure"] == name], COLOURS[index]
        y = own["y"] + _STEP * (index - (len(names) - 1) / 2)
        ax.hlines(y, own["low"], own["high"], color=ink, linewidth=0.8)
        faces = np.where(own["shortlist"], ink, "#FFFFFF").tolist()
        marks: dict[str, Any] = {"marker": MARKERS[index], "edgecolors": ink, "linewidths": 0.7, "zorder": 3}
        ax.scatter(own["value"], y, s=(0.47 * canvas.em) ** 2, facecolors=faces, **marks)


def _keys(canvas: Canvas, subject: Subject, names: list[str], without_room: int) -> None:
    labels, words = subject.labels(names, canvas.key_room, canvas.small), subject.words
    canvas.key([(dot(COLOURS[i], marker=MARKERS[i], line=0.8), labels[name]) for i, name in enumerate(names)])
    entries: list[tuple[Artist, str]] = [
        (dot(TRUNK), "filled: on that row's shortlist"),
        (dot(TRUNK, filled=False), "hollow: behind its best"),
    ]
    if len(names) < len(subject.names):
        entries.append((Patch(color=_RANGE), f"range of all {counted(len(subject.names), words.measure)}"))
    canvas.key(entries)
    too_small = sum(left["levels"] for left in subject.results.breakdown_left_out.values())
    if subject.breakdown.empty:
        reason = "no two levels are large enough" if too_small else "no column has levels to compare"
        canvas.note(f"There is nothing to break the {words.row}s down by: {reason}.")
    elif too_small:
        canvas.note(capital(f"left out for too few of a class: {counted(too_small, 'level')}."))
    if without_room:
        canvas.note(f"The page has no room for the {counted(without_room, 'smallest level')}.")
    subject.note_missing(canvas, subject.options.measures)
