"""A figure of an exact width: panels on top, then keys and notes, which so never hide data."""

import math
from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import ScalarFormatter
from matplotlib.transforms import offset_copy

from rocequiv.figures.options import POINTS_PER_MM, WIDTHS, FigureOptions
from rocequiv.figures.typography import shortened, text_width, wrapped
from rocequiv.plots.style import plain

Entries = Sequence[tuple[Artist, str]]

MARGIN = 3.0
_PAGE_HEIGHT = 230 * POINTS_PER_MM
_SMALL = 0.833  # Matplotlib's "small"
_HANDLE, _HANDLE_GAP, _COLUMN_GAP = 2.6, 0.6, 1.6  # in ems


class Canvas:
    """Lengths are in points, and positions count from the top left corner.

    Add either one grid of `panels` or any number of Axes by `place`, then call `finish`.
    """

    def __init__(self, options: FigureOptions, suitable_width: str) -> None:
        self.width = options.width_in_points(suitable_width)
        self.em = float(options.font_size)
        self.small = _SMALL * self.em
        self.figure = Figure(figsize=(self.width / 72, 1), dpi=144)
        FigureCanvasAgg(self.figure)
        self._body = 0.0
        self._grid: list[list[Axes]] = []
        self._aspect = 1.0
        self._placed: dict[Axes, tuple[float, float, float, float]] = {}
        self._footer: list[tuple[Legend | Text, float, float]] = []  # with the gap above and the height

    @property
    def wide(self) -> bool:
        """Whether two panels fit side by side."""
        return self.width >= 42 * self.em

    @property
    def inner_width(self) -> float:
        return self.width - 2 * MARGIN

    @property
    def free_height(self) -> float:
        """What the keys and notes so far leave of a page; a poster's page is higher."""
        page = _PAGE_HEIGHT * max(1, self.width / (WIDTHS["page"] * POINTS_PER_MM))
        return max(page - self._footer_height, page / 2)

    @property
    def _footer_height(self) -> float:
        return MARGIN + sum(gap + height for _, gap, height in self._footer)

    def panels(self, count: int, columns: int, *, aspect: float = 1) -> list[Axes]:
        """A grid of Axes whose height is `aspect` times their width."""
        axes = [self.figure.add_axes((0, 0, 1, 1)) for _ in range(count)]
        self._grid, self._aspect = (
            [axes[start : start + columns] for start in range(0, count, columns)],
            aspect,
        )
        for ax in axes:
            ax.locator_params(nbins=6)  # left to follow the size, ticks would change after the layout
        return axes

    def place(self, left: float, top: float, width: float, height: float, *, below: float = 0) -> Axes:
        """An Axes at a fixed position, with room `below` for its labels."""
        ax = self.figure.add_axes((0, 0, 1, 1))
        self._placed[ax] = left, top, width, height
        self._body = max(self._body, top + height + below)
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
        widths = [text_width(text, self.small) + (_HANDLE + _HANDLE_GAP) * self.small for text in labels]

        def width_in(columns: int) -> float:
            rows, longer = divmod(len(widths), columns)
            starts = [column * rows + min(column, longer) for column in range(columns + 1)]
            widest = (max(widths[starts[column] : starts[column + 1]]) for column in range(columns))
            return sum(widest) + (columns - 1) * _COLUMN_GAP * self.small

        most = max((c for c in range(1, len(widths) + 1) if width_in(c) < self.inner_width - 2), default=1)
        legend = self.figure.legend(
            [handle for handle, _ in entries],
            [plain(label) for label in labels],
            loc="upper center",
            ncols=math.ceil(len(widths) / math.ceil(len(widths) / most)),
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

    def note(self, text: str, *, joined: bool = False) -> None:
        """Add a remark below the panels; a `joined` one goes on from the one before."""
        lines = plain("\n".join(wrapped(text, self.inner_width - 2, self.small)))
        self._add_to_footer(self.figure.text(0.5, 0, lines, size=self.small, ha="center", va="top"), joined)

    def _add_to_footer(self, item: Legend | Text, joined: bool = False) -> None:
        gap = (0.2 if joined else 0.6) * self.em
        self._footer.append((item, gap, item.get_window_extent().height * 72 / self.figure.dpi))

    def finish(self) -> Figure:
        """Fix the height and every position, so that all formats get one layout."""
        if self._grid:
            self._arrange_panels()
        height = self._body + self._footer_height
        self.figure.set_size_inches(self.width / 72, height / 72)
        for ax, (left, top, across, down) in self._placed.items():
            ax.set_position(
                (left / self.width, 1 - (top + down) / height, across / self.width, down / height)
            )
        for ax in self.figure.axes:
            if ax.axison:
                _thin_ticks(ax, 0.3 * self.em * self.figure.dpi / 72)
        top = self._body
        for item, gap, down in self._footer:
            top += gap
            if isinstance(item, Legend):
                item.set_bbox_to_anchor((0.5, 1 - top / height))
            else:
                item.set_y(1 - top / height)
            top += down
        if hasattr(Text, "set_fontfeatures"):  # since Matplotlib 3.11
            # A ligature, as in "fisher", would make a PDF embed the font a second time.
            for text in self.figure.findobj(Text):
                text.set_fontfeatures(["-liga"])
        return self.figure

    def _arrange_panels(self) -> None:
        """Margins follow from the labels' texts, which Matplotlib's layout engines would draw repeatedly."""
        lefts = [
            max(self._left_of(row[column]) for row in self._grid if column < len(row))
            for column in range(len(self._grid[0]))
        ]
        gap = 0.9 * self.em
        across = (self.inner_width - sum(lefts)) / len(lefts) - gap
        down = across * self._aspect
        for row in self._grid:
            top = self._body + MARGIN + max(self._above(ax) for ax in row)
            for column, ax in enumerate(row):
                left = MARGIN + sum(lefts[: column + 1]) + column * (across + gap)
                self._placed[ax] = left, top, across, down
            self._body = top + down + max(self._below(ax) for ax in row)

    def _left_of(self, ax: Axes) -> float:
        widths = (text_width(text, self.small) + 0.7 * self.em for text in _tick_texts(ax.yaxis))
        return max(widths, default=0) + _lines(ax.get_ylabel()) * 1.2 * self.em + 3 * bool(ax.get_ylabel())

    def _above(self, ax: Axes) -> float:
        title = _lines(ax.get_title("left")) * 1.2 * self.em
        has_power = bool(_tick_texts(ax.yaxis) and ax.yaxis.get_major_formatter().get_offset())
        return title + 0.3 * self.em + 1.2 * self.em * has_power

    def _below(self, ax: Axes) -> float:
        label = _lines(ax.get_xlabel()) * 1.2 * self.em + 3 * bool(ax.get_xlabel())
        return (1.7 if _tick_texts(ax.xaxis) else 0.3) * self.em + label


def _lines(text: str) -> int:
    return len(text.splitlines())


def _tick_texts(axis: Axis) -> list[str]:
    shown = axis.get_tick_params()
    if not shown.get("labelleft", shown.get("labelbottom", True)):
        return []
    low, high = sorted(axis.get_view_interval())
    places = axis.get_majorticklocs()
    texts = axis.get_major_formatter().format_ticks(list(places))
    return [text for place, text in zip(places, texts, strict=True) if low <= place <= high]


def _thin_ticks(ax: Axes, gap: float) -> None:
    """Drop ticks of the x axis whose labels would touch the one before or leave the figure."""
    low, high = sorted(ax.get_xlim())
    labels = [label for label in ax.get_xticklabels() if low <= label.get_position()[0] <= high]
    if not labels or labels[0].get_rotation():
        return
    boxes = [label.get_window_extent().padded(gap / 2) for label in labels]
    kept: list[int] = []
    for index, box in enumerate(boxes):
        if box.x1 - gap / 2 <= ax.figure.bbox.x1 and not (kept and box.overlaps(boxes[kept[-1]])):
            kept.append(index)
    if len(kept) < len(labels):
        ticks = [labels[index].get_position()[0] for index in kept]
        texts = [labels[index].get_text() for index in kept]
        # An automatic formatter has to stay, for the power of ten that it may show beside the axis.
        ax.set_xticks(ticks, None if isinstance(ax.xaxis.get_major_formatter(), ScalarFormatter) else texts)
