"""A grid of shaded cells with named rows and columns, and a scale below it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.colors import Colormap, Normalize
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from rocequiv.figures.canvas import MARGIN, Canvas
from rocequiv.figures.rows import LEADING, LEGIBLE, Rows
from rocequiv.figures.typography import fitted, text_width
from rocequiv.plots.style import plain

MOST_MARKED_CELLS = 20_000
_SHARE_FOR_CELLS = 0.6  # of the figure's width, before the rows' names are known


class Column(NamedTuple):
    """A title above `span` cells."""

    title: str
    span: int = 1


def has_room_for_titles(canvas: Canvas, columns: int) -> bool:
    return _SHARE_FOR_CELLS * canvas.width / columns >= LEADING * LEGIBLE


class Grid:
    """`titles` names each row, in order. If not all rows can be named, those of `first` come first."""

    def __init__(
        self,
        canvas: Canvas,
        titles: Mapping[str, str],
        first: Sequence[str],
        columns: Sequence[Column],
        *,
        row_noun: str,
        is_square: bool = False,
        share_for_names: float = 0.36,
    ) -> None:
        self.canvas = canvas
        em = canvas.em
        count = sum(column.span for column in columns)
        room = _SHARE_FOR_CELLS * canvas.width
        size = float(np.clip(room / len(columns) / LEADING, min(LEGIBLE, canvas.small), canvas.small))
        by_number = {str(number): column.title for number, column in enumerate(columns)}
        labels = list(fitted(by_number, 13 * em, size, by_number).values())
        widest = max(text_width(label, size) for label in labels)
        is_upright = widest + 0.5 * em <= min(room / count, 4 * em)
        top = MARGIN + 4 + (LEADING * size if is_upright else widest)
        tallest = float(np.clip(room / count, 1.5 * em, 3 * em)) if is_square else 1.5 * em
        rows = Rows(canvas, list(titles), titles, first, top + 5 * em, share_for_names, tallest, row_noun)

        left = MARGIN + rows.label_width + 4
        wanted_width = max(4 * em * count, rows.height if is_square else 0)
        width = min(canvas.width - MARGIN - left, wanted_width)
        left += (canvas.width - MARGIN - left - width) / 2
        self.cell_height = rows.pitch
        self.cell_width = width / count
        self.ax = canvas.place(left, top, width, rows.height)
        self.ax.set(xlim=(-0.5, count - 0.5), xticks=[])
        rows.frame(self.ax)
        self.ax.spines[:].set_visible(False)
        rows.name(self.ax)
        self._name_columns(labels, columns, size, rotation=0 if is_upright else 90)
        bar = min(canvas.inner_width - 3 * em, 22 * em)
        self._scale = canvas.place(
            (canvas.width - bar) / 2, top + rows.height + em, bar, 0.7 * em, below=2.9 * em
        )

    def _name_columns(self, labels: list[str], columns: Sequence[Column], size: float, rotation: int) -> None:
        above = offset_copy(self.ax.get_xaxis_transform(), self.canvas.figure, y=3, units="points")
        start = -0.5
        last_named = -np.inf
        for label, column in zip(labels, columns, strict=True):
            middle = start + column.span / 2
            start += column.span
            if (middle - last_named) * self.cell_width >= LEADING * size:
                self.ax.text(
                    middle,
                    1,
                    plain(label),
                    transform=above,
                    rotation=rotation,
                    ha="center",
                    va="bottom",
                    size=size,
                )
                last_named = middle

    def shade(self, values: pd.DataFrame, colours: Colormap, scale: Normalize, label: str) -> None:
        """Shade each cell by its value. A cell without one stays white and gets a cross."""
        cells = values.to_numpy(np.float64)
        colours = colours.with_extremes(bad="white")
        image = self.ax.imshow(cells, colours, norm=scale, aspect="auto", interpolation="none")
        ticks = MaxNLocator(4, steps=[1, 2, 5, 10])
        self.canvas.figure.colorbar(image, self._scale, orientation="horizontal", label=label, ticks=ticks)
        self._is_dark = colours(scale(np.ma.masked_invalid(cells)))[..., :3] @ [0.3, 0.59, 0.11] < 0.55
        if cells.size <= MOST_MARKED_CELLS:
            y, x = np.nonzero(np.isnan(cells))
            self.ax.scatter(x, y, s=self._mark_size**2, c="#767676", marker="x", linewidths=0.5)

    @property
    def _mark_size(self) -> float:
        return min(0.45 * self.cell_height, 0.45 * self.cell_width, 3.0)

    def annotate(
        self, numbers: pd.DataFrame, dotted: pd.DataFrame | None = None, most_decimals: int = 3
    ) -> bool:
        """Write each cell's number if there is room, and say whether there was. `dotted` cells get a dot."""
        size = min(self.canvas.small, self.cell_height / LEADING)
        beside_dot = 0 if dotted is None else self._mark_size + 1
        room = self.cell_width - beside_dot - 2
        decimals = most_decimals if text_width(f"{0:.{most_decimals}f}", size) <= room else 2
        size = min(size, size * room / text_width(f"{0:.{decimals}f}", size))
        has_numbers = size >= min(LEGIBLE, self.canvas.small)
        dot_shift = 0.0
        if has_numbers:
            cells = numbers.to_numpy(np.float64)
            dot_shift = -(text_width(f"{0:.{decimals}f}", size) + 1) / 2 / self.cell_width
            for y, x in np.argwhere(~np.isnan(cells)):
                self.ax.text(
                    x + beside_dot / 2 / self.cell_width,
                    y,
                    f"{cells[y, x]:.{decimals}f}",
                    color="white" if self._is_dark[y, x] else "black",
                    size=size,
                    ha="center",
                    va="center_baseline",
                )
        if dotted is not None and dotted.size <= MOST_MARKED_CELLS:
            y, x = np.nonzero(dotted.eq(True).to_numpy())
            inks = np.where(self._is_dark[y, x], "white", "black").tolist()
            self.ax.scatter(x + dot_shift, y, s=self._mark_size**2, c=inks, linewidths=0)
        return has_numbers

    def divide(self, columns: Sequence[int] = (), rows: Sequence[int] = ()) -> None:
        """Draw white lines between blocks of these sizes."""
        for edge in np.cumsum(columns)[:-1]:
            self.ax.axvline(edge - 0.5, color="white", linewidth=min(1.5, self.cell_width / 4))
        for edge in np.cumsum(rows)[:-1]:
            self.ax.axhline(edge - 0.5, color="white", linewidth=min(2.5, self.cell_height / 4))
