"""What the figures with one row per measure have in common."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D

from rocequiv.figures.canvas import Canvas
from rocequiv.figures.typography import fitted, text_width
from rocequiv.plots.tree import label_rows, runs

LEGIBLE = 5.0  # points; the smallest font that journals accept
LEADING = 1.12  # the height of a line, in ems
MOST_FOR_A_COLUMN = 20  # with more rows, a figure takes the width of a page


class Rows:
    """The height and the labels of the rows. `pitch` is the height of one row.

    Parameters
    ----------
    first : if there is no room to name every row legibly, these are named first
    reserved : the height that the rest of the figure needs
    share : the largest share of the figure's width that the names may take
    tallest : the height of a row when there is plenty of room
    """

    def __init__(
        self,
        canvas: Canvas,
        names: list[str],
        titles: Mapping[str, str],
        first: Sequence[str],
        reserved: float,
        share: float,
        tallest: float,
        noun: str = "measure",
    ) -> None:
        self.names = names
        legible = min(LEGIBLE, canvas.small)
        wanted_pitch = max(tallest, 6 * canvas.em / max(len(names), 2))
        self.pitch = min(wanted_pitch, (canvas.free_height - reserved) / len(names))
        named = names
        if self.pitch < legible * LEADING:
            canvas.remark(f"Only some of the {len(names):,} {noun}s are named.")
            named = _spaced(names, first, 1.5 * legible / self.pitch)
        self.size = max(legible, min(canvas.small, self.pitch / LEADING))
        self.height = self.pitch * len(names)
        self.labels = fitted(named, share * canvas.width, self.size, titles)
        self.dot = min(0.62 * self.pitch, 0.55 * canvas.em)
        self.line = float(np.clip(self.pitch / 7, 0.45, 0.9))

    def frame(self, ax: Axes, *, ruled: bool = False) -> None:
        """Put row i at y = i from the top. Faint lines lead the eye along `ruled` rows."""
        ax.set(ylim=(len(self.names) - 0.5, -0.5), yticks=[])
        ax.spines[["left", "top", "right"]].set_visible(False)
        if ruled and len(self.labels) == len(self.names):
            # One broken line is much quicker to write than a line for each row.
            x = np.tile([0, 1, np.nan], len(self.names))
            y = np.arange(len(self.names)).repeat(3)
            faint: dict[str, Any] = {"color": "#E4E4E4", "linewidth": 0.4, "zorder": 0}
            ax.add_artist(Line2D(x, y, transform=ax.get_yaxis_transform(), **faint))

    def add_to_labels(self, endings: Mapping[str, str]) -> None:
        """Append a short mark to some labels, before they are written."""
        self.labels = {name: label + endings.get(name, "") for name, label in self.labels.items()}

    @property
    def label_width(self) -> float:
        return max(text_width(label, self.size) for label in self.labels.values())

    def name(self, ax: Axes) -> None:
        label_rows(ax, self.names, self.labels, self.size, 3)

    def column(self, ax: Axes, texts: Mapping[str, str], offset: float) -> None:
        """Write a text in each named row. It ends `offset` points to the right of the Axes' left edge."""
        label_rows(ax, self.names, {name: texts[name] for name in self.labels}, self.size, -offset)


def _spaced(names: list[str], first: Sequence[str], apart: float) -> list[str]:
    """Those of `first` whose rows lie at least so many rows apart."""
    row_of = {name: row for row, name in enumerate(names)}
    is_free = np.ones(len(names), dtype=bool)
    kept = []
    for name in first:
        if name in row_of and is_free[row_of[name]]:
            kept.append(name)
            is_free &= np.abs(np.arange(len(names)) - row_of[name]) >= apart
    return kept


def dot(colour: str, *, filled: bool = True, marker: str = "o", line: float = 0) -> Line2D:
    """A marker for a key, on a line of this width."""
    face = colour if filled else "white"
    return Line2D([], [], color=colour, marker=marker, markersize=3.8, mfc=face, mew=0.7, linewidth=line)


def strip_beside(ax: Axes, numbers: list[int], colours: list[str], pitch: float, size: float) -> None:
    """A numbered bar beside the rows of each group or bundle. Both lists have one entry per row."""
    size = min(size, max(pitch / LEADING, LEGIBLE))
    bars = []
    last_end = -np.inf
    for start, stop in runs(numbers):
        top, bottom = start - 0.38, stop - 0.62
        bars.append([(0.76, top), (0.76, bottom), (0.94, bottom), (0.94, top)])
        middle = (top + bottom) / 2
        reach = 0.55 * size / pitch
        if middle - reach >= last_end and numbers[start] < 100:
            ax.text(0.66, middle, str(numbers[start]), size=size, ha="right", va="center_baseline")
            last_end = middle + reach
    _add_bars(ax, bars, [colours[start] for start, _ in runs(numbers)])
    ax.set(xlim=(0, 1), ylim=(len(numbers) - 0.5, -0.5))


def strip_above(ax: Axes, numbers: list[int], colours: list[str], pitch: float, size: float) -> None:
    """As `strip_beside`, for the columns of a matrix."""
    bars = []
    last_end = -np.inf
    for start, stop in runs(numbers):
        left, right = start - 0.38, stop - 0.62
        bars.append([(left, 0.06), (right, 0.06), (right, 0.28), (left, 0.28)])
        middle = (left + right) / 2
        reach = (text_width(str(numbers[start]), size) + 1) / 2 / pitch
        if middle - reach >= last_end:
            ax.text(middle, 0.42, str(numbers[start]), size=size, ha="center", va="baseline")
            last_end = middle + reach
    _add_bars(ax, bars, [colours[start] for start, _ in runs(numbers)])
    ax.set(xlim=(-0.5, len(numbers) - 0.5), ylim=(0, 1))


def _add_bars(ax: Axes, bars: list[Any], colours: list[str]) -> None:
    ax.add_collection(PolyCollection(bars, facecolors=colours, linewidths=0), autolim=False)
    ax.set_axis_off()
