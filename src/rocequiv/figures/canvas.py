"""A figure of an exact width. Keys and notes go below the panels, so that they never hide data."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import offset_copy

from rocequiv._base.errors import InputError
from rocequiv.figures.fonts import families_for
from rocequiv.figures.options import POINTS_PER_MM, WIDTHS, FigureOptions
from rocequiv.figures.ticks import PlainPowers, thin_ticks, tick_texts
from rocequiv.figures.typography import shortened, text_width, wrapped
from rocequiv.plots.colours import palette_named
from rocequiv.plots.style import line_style, plain

Entries = Sequence[tuple[Artist, str]]

MARGIN = 3.0
_PAGE_HEIGHT = 230 * POINTS_PER_MM
_SMALL = 0.833  # Matplotlib's "small"
# The parts of a key, in ems.
_HANDLE = 2.6
_HANDLE_GAP = 0.6
_COLUMN_GAP = 1.6


class NothingToDraw(InputError):
    """The results are sound, but this figure would be empty."""


class _Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class _FooterItem(NamedTuple):
    artist: Legend | Text
    gap_above: float
    height: float


class Canvas:
    """Lengths are in points, and positions count from the top left corner. An em is the font size.

    Add either one grid with `panels` or any number of Axes with `place`. Then call `finish`.
    """

    def __init__(self, options: FigureOptions, suitable_width: str) -> None:
        self.width = options.width_in_points(suitable_width)
        self.em = float(options.font_size)
        self.small = _SMALL * self.em
        self.palette = palette_named(options.palette)
        self.figure = Figure(figsize=(self.width / 72, 1), dpi=144)
        FigureCanvasAgg(self.figure)
        self._body_height = 0.0
        self._grid: list[list[Axes]] = []
        self._aspect = 1.0
        self._boxes: dict[Axes, _Box] = {}
        self._footer: list[_FooterItem] = []
        self._remarks: list[str] = []

    @property
    def wide(self) -> bool:
        """Whether two panels fit side by side."""
        return self.width >= 42 * self.em

    @property
    def inner_width(self) -> float:
        return self.width - 2 * MARGIN

    @property
    def free_height(self) -> float:
        """The height of a page minus the keys and notes so far. A wider figure has a higher page."""
        page = _PAGE_HEIGHT * max(1, self.width / (WIDTHS["page"] * POINTS_PER_MM))
        return max(page - self._footer_height, page / 2)

    @property
    def _footer_height(self) -> float:
        return MARGIN + sum(item.gap_above + item.height for item in self._footer)

    def line_style(self, index: int, overrides: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The dashes of a series, counted from 0, and its colour in this figure's palette."""
        return line_style(index, {"color": self.palette.series(index)}, overrides)

    def panels(self, count: int, columns: int, *, aspect: float = 1) -> list[Axes]:
        """A grid of Axes whose height is `aspect` times their width."""
        axes = [self._new_axes() for _ in range(count)]
        self._grid = [axes[start : start + columns] for start in range(0, count, columns)]
        self._aspect = aspect
        for ax in axes:
            # Otherwise the ticks would follow the size, and change after the layout.
            ax.locator_params(nbins=6)
        return axes

    def place(self, left: float, top: float, width: float, height: float, *, below: float = 0) -> Axes:
        """An Axes at a fixed position, with room `below` for its labels."""
        ax = self._new_axes()
        self._boxes[ax] = _Box(left, top, width, height)
        self._body_height = max(self._body_height, top + height + below)
        return ax

    def _new_axes(self) -> Axes:
        ax = self.figure.add_axes((0, 0, 1, 1))
        ax.xaxis.set_major_formatter(PlainPowers())
        ax.yaxis.set_major_formatter(PlainPowers())
        return ax

    def title(self, ax: Axes, text: str, x: float = 0, align: str = "left") -> None:
        """A small heading above an Axes, at a share `x` of its width."""
        above = offset_copy(ax.transAxes, self.figure, y=0.4 * self.em, units="points")
        ax.text(x, 1, text, transform=above, size=self.small, ha=align, va="baseline", linespacing=1.1)

    @property
    def key_room(self) -> float:
        """The width of the longest label that a key can hold."""
        return self.inner_width - (_HANDLE + _HANDLE_GAP + 1) * self.small

    def key(self, entries: Entries) -> None:
        """Add a legend below the panels, in as many columns as fit."""
        labels = [shortened(label, self.key_room, self.small) for _, label in entries]
        legend = self.figure.legend(
            [handle for handle, _ in entries],
            [plain(label) for label in labels],
            loc="upper center",
            ncols=self._key_columns(labels),
            fontsize=self.small,
            frameon=False,
            borderpad=0,
            borderaxespad=0,
            labelspacing=0.35,
            handlelength=_HANDLE,
            handletextpad=_HANDLE_GAP,
            columnspacing=_COLUMN_GAP,
        )
        self._add_to_footer(legend)

    def _key_columns(self, labels: list[str]) -> int:
        widths = [text_width(label, self.small) + (_HANDLE + _HANDLE_GAP) * self.small for label in labels]
        most = 1
        for columns in range(2, len(labels) + 1):
            widest = [column.max() for column in np.array_split(widths, columns)]
            if sum(widest) + (columns - 1) * _COLUMN_GAP * self.small < self.inner_width - 2:
                most = columns
        return even_columns(len(labels), most)

    def note(self, text: str, *, joined: bool = False) -> None:
        """Write a sentence below the panels. A `joined` one follows the one before without a gap."""
        lines = plain("\n".join(wrapped(text, self.inner_width - 2, self.small)))
        self._add_to_footer(self.figure.text(0.5, 0, lines, size=self.small, ha="center", va="top"), joined)

    def remark(self, text: str) -> None:
        """Add a sentence to the figure's caption, such as what it leaves out. It is not drawn."""
        self._remarks.append(text)

    def _add_to_footer(self, artist: Legend | Text, joined: bool = False) -> None:
        _choose_fonts(artist)
        gap = (0.2 if joined else 0.6) * self.em
        height = artist.get_window_extent().height * 72 / self.figure.dpi
        self._footer.append(_FooterItem(artist, gap, height))

    def finish(self) -> Figure:
        """Fix the height and every position, so that all formats get the same layout."""
        if self._grid:
            self._arrange_panels()
        height = self._body_height + self._footer_height
        self.figure.set_size_inches(self.width / 72, height / 72)
        for ax, box in self._boxes.items():
            bottom = 1 - (box.top + box.height) / height
            ax.set_position((box.left / self.width, bottom, box.width / self.width, box.height / height))
        _choose_fonts(self.figure)
        for ax in self.figure.axes:
            if ax.axison:
                thin_ticks(ax, 0.3 * self.em * self.figure.dpi / 72)
        top = self._body_height
        for item in self._footer:
            top += item.gap_above
            if isinstance(item.artist, Legend):
                item.artist.set_bbox_to_anchor((0.5, 1 - top / height))
            else:
                item.artist.set_y(1 - top / height)
            top += item.height
        self.figure.set_label(" ".join(self._remarks))
        return self.figure

    def _arrange_panels(self) -> None:
        """Work out the margins from the labels' texts. Matplotlib's layout engines would draw repeatedly."""
        columns = len(self._grid[0])
        lefts = [
            max(self._left_of(row[column]) for row in self._grid if column < len(row))
            for column in range(columns)
        ]
        gap = 0.9 * self.em
        width = (self.inner_width - sum(lefts)) / columns - gap
        height = width * self._aspect
        for row in self._grid:
            top = self._body_height + MARGIN + max(self._above(ax) for ax in row)
            for column, ax in enumerate(row):
                left = MARGIN + sum(lefts[: column + 1]) + column * (width + gap)
                self._boxes[ax] = _Box(left, top, width, height)
            self._body_height = top + height + max(self._below(ax) for ax in row)

    def _left_of(self, ax: Axes) -> float:
        widths = (text_width(text, self.small) + 0.7 * self.em for text in tick_texts(ax.yaxis))
        return max(widths, default=0) + self._label_height(ax.get_ylabel())

    def _above(self, ax: Axes) -> float:
        lines = len(ax.get_title("left").splitlines())
        if tick_texts(ax.yaxis) and ax.yaxis.get_major_formatter().get_offset():
            lines += 1  # for the power of ten
        return (1.2 * lines + 0.3) * self.em

    def _below(self, ax: Axes) -> float:
        ticks = 1.7 if tick_texts(ax.xaxis) else 0.3
        return ticks * self.em + self._label_height(ax.get_xlabel())

    def _label_height(self, label: str) -> float:
        return len(label.splitlines()) * 1.2 * self.em + 3 if label else 0


def even_columns(count: int, most: int) -> int:
    """The fewest columns that hold `count` things in as few rows as `most` columns would."""
    rows = math.ceil(count / max(most, 1))
    return math.ceil(count / rows)


def _choose_fonts(artist: Artist) -> None:
    for text in artist.findobj(Text):
        text.set_fontfamily(families_for(text.get_text()))
        # A ligature, as in "fisher", would make a PDF embed the font a second time.
        text.set_fontfeatures(["-liga"])
