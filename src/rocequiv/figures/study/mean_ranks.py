"""Demšar's diagram of mean ranks. Each measure has a row, so that many names fit, and bars join rows."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from rocequiv.figures.canvas import MARGIN, Canvas, NothingToDraw
from rocequiv.figures.options import FigureOptions
from rocequiv.figures.rows import MOST_FOR_A_COLUMN, Rows, dot
from rocequiv.figures.study.featured import by_interest
from rocequiv.figures.subject import Drawn
from rocequiv.study.results import Study


def mean_ranks(study: Study, options: FigureOptions) -> Drawn:
    if len(study.common) < 2:
        raise NothingToDraw("Fewer than two measures are in every data set.")
    standings = study.standings()
    table = standings.loc[study.common].sort_values("mean_rank", kind="stable")
    names = table.index.tolist()
    bars = study.undivided(names) if table["top_group_new"].notna().any() else []
    canvas = Canvas(options, "column" if len(names) <= MOST_FOR_A_COLUMN else "page")
    em = canvas.em
    ink = canvas.palette.accent
    _add_key(canvas, has_bars=bool(bars), has_others=not table["top_group"].all())
    if apart := len(standings) - len(names):
        canvas.remark(f"Not shown, because some {study.words.one} lacks them: {apart:,}.")

    rows = Rows(canvas, names, study.titles, by_interest(study), MARGIN + 3 * em, 0.4, 1.5 * em, study.noun)
    left = MARGIN + rows.label_width + 4
    lanes = _lanes(bars)
    lane_count = max(lanes, default=-1) + 1
    for_bars = min(lane_count * 0.6 * em, 0.25 * canvas.width)
    width = canvas.width - MARGIN - left - for_bars - em
    ax = canvas.place(left, MARGIN, width, rows.height, below=3 * em)
    rows.frame(ax, ruled=True)
    rows.name(ax)
    faces = np.where(table["top_group"], ink, "#FFFFFF").tolist()
    positions = np.arange(len(names))
    ax.scatter(
        table["mean_rank"], positions, s=rows.dot**2, c=faces, edgecolors=ink, linewidths=0.7, zorder=3
    )
    ax.set(xlim=(0.7 - 0.02 * len(standings), table["mean_rank"].max() * 1.03 + 0.3), xlabel="Mean rank")
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    if bars:
        side = canvas.place(left + width + 0.7 * em, MARGIN, for_bars, rows.height)
        rows.frame(side)
        side.set(xlim=(-0.5, lane_count - 0.5))
        side.set_axis_off()
        starts, ends = np.array(bars).T
        side.vlines(
            lanes, starts - 0.2, ends + 0.2, color="black", linewidth=min(2, 0.5 * for_bars / lane_count)
        )
    numbers = table[["mean_rank", "top_group"]].assign(
        bars=[_bars_at(row, bars) for row in range(len(names))]
    )
    return canvas, numbers.reset_index()


def _add_key(canvas: Canvas, *, has_bars: bool, has_others: bool) -> None:
    entries: list[tuple[Artist, str]] = [(dot(canvas.palette.accent), "in the top group")]
    if has_others:
        entries.append((dot(canvas.palette.accent, filled=False), "behind"))
    if has_bars:
        entries.append((Line2D([], [], color="black", linewidth=2), "no pair differs on new data"))
    canvas.key(entries)


def _bars_at(row: int, bars: list[tuple[int, int]]) -> str:
    """The numbers of the bars that cover this row."""
    return " ".join(str(number) for number, (start, end) in enumerate(bars, start=1) if start <= row <= end)


def _lanes(bars: list[tuple[int, int]]) -> list[int]:
    """For each bar, the first column in which it touches none of the bars before it."""
    ends: dict[int, int] = {}
    lanes = []
    for start, end in bars:
        lane = next((lane for lane, last in ends.items() if last < start), len(ends))
        ends[lane] = end
        lanes.append(lane)
    return lanes
