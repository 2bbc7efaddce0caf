"""What the figures with a row a measure have in common."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D

from rocequiv.figures.canvas import Canvas
from rocequiv.figures.typography import fitted, text_width
from rocequiv.plots.colours import group_colour
from rocequiv.plots.tree import label_rows, runs

LEGIBLE = 5.0  # points; the least that journals accept
LEADING = 1.12
MOST_FOR_A_COLUMN = 20


class Rows:
    """The rows' height and labels. Where not all names can be legible, those that come `first` keep theirs.

    `reserved` is the height that other things need, and `share` the most of the width that names may take.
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
        legible, self.names = min(LEGIBLE, canvas.small), names
        self.pitch = min(
            max(tallest, 6 * canvas.em / max(len(names), 2)), (canvas.free_height - reserved) / len(names)
        )
        shown = names
        if self.pitch < legible * LEADING:
            canvas.note(f"Only some of the {len(names):,} {noun}s are named.")
            self.pitch = (canvas.free_height - reserved) / len(names)
            shown = _spaced(names, first, 1.5 * legible / self.pitch)
        self.size = max(legible, min(canvas.small, self.pitch / LEADING))
        self.height = self.pitch * len(names)
        self.labels = fitted(shown, share * canvas.width, self.size, titles)
        self.label_width = max(text_width(label, self.size) for label in self.labels.values())
        self.dot = min(0.62 * self.pitch, 0.55 * canvas.em)
        self.line = float(np.clip(self.pitch / 7, 0.45, 0.9))

    def frame(self, ax: Axes, *, ruled: bool = False) -> None:
        """Put row i at y = i from the top. Faint lines lead the eye along `ruled` rows."""
        ax.set(ylim=(len(self.names) - 0.5, -0.5), yticks=[])
        ax.spines[["left", "top", "right"]].set_visible(False)
        if ruled and len(self.labels) == len(self.names):
            faint: dict[str, Any] = {"color": "#E4E4E4", "linewidth": 0.4, "zorder": 0}
            ax.hlines(np.arange(len(self.names)), 0, 1, transform=ax.get_yaxis_transform(), **faint)

    def name(self, ax: Axes) -> None:
        label_rows(ax, self.names, self.labels, self.size, 3)

    def column(self, ax: Axes, texts: Mapping[str, str], offset: float) -> None:
        """Write a text in each named row, ending `offset` points right of the Axes' left edge."""
        label_rows(ax, self.names, {name: texts[name] for name in self.labels}, self.size, -offset)


def _spaced(names: list[str], first: Sequence[str], apart: float) -> list[str]:
    """Names whose rows lie at least `apart`."""
    row_of = {name: row for row, name in enumerate(names)}
    free, kept = np.ones(len(names), dtype=bool), []
    for name in first:
        if name in row_of and free[row_of[name]]:
            kept.append(name)
            free &= np.abs(np.arange(len(names)) - row_of[name]) >= apart
    return kept


def dot(colour: str, *, filled: bool = True, marker: str = "o", line: float = 0) -> Line2D:
    """A marker for a key, on a line of this width."""
    face = colour if filled else "white"
    return Line2D([], [], color=colour, marker=marker, markersize=3.8, mfc=face, mew=0.7, linewidth=line)


def numbered_strip(
    ax: Axes, groups: list[int], pitch: float, size: float, *, upright: bool = True, colour: str = ""
) -> None:
    """A bar for each group, with its number where there is room: colours alone fail in grey."""
    bars, colours, end = [], [], -np.inf
    size = min(size, max(pitch / LEADING, LEGIBLE)) if upright else size
    near, far = (0.76, 0.94) if upright else (0.06, 0.28)
    for start, stop in runs(groups):
        a, b, middle = start - 0.38, stop - 0.62, (start + stop - 1) / 2
        bars.append([(near, a), (near, b), (far, b), (far, a)])
        colours.append(colour or group_colour(groups[start]))
        number = str(groups[start])
        half = (size * 1.1 if upright else text_width(number, size) + 1) / 2 / pitch
        if middle - half >= end and (len(number) < 3 or not upright):
            end = middle + half
            if upright:
                ax.text(0.66, middle, number, size=size, ha="right", va="center_baseline")
            else:
                ax.text(middle, 0.42, number, size=size, ha="center", va="baseline")
    corners = np.array(bars)[:, :, :: 1 if upright else -1]
    ax.add_collection(PolyCollection(list(corners), facecolors=colours, linewidths=0), autolim=False)
    if upright:
        ax.set(xlim=(0, 1), ylim=(len(groups) - 0.5, -0.5))
    else:
        ax.set(xlim=(-0.5, len(groups) - 0.5), ylim=(0, 1))
    ax.set_axis_off()
