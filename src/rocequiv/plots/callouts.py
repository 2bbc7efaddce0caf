"""Short texts beside points of a curve, placed where they hide nothing."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from rocequiv.plots.colours import GREY
from rocequiv.plots.style import plain

# The places that are tried around a point, the preferred ones first.
_DIRECTIONS = ((1, -1), (1, 0), (0, -1), (-1, 1), (0, 1), (-1, 0), (1, 1), (-1, -1))
_DISTANCES = (5, 14, 26, 40)  # in points
_POINTER = {"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "shrinkA": 0, "shrinkB": 3}


class Callout(NamedTuple):
    x: float
    y: float
    text: str
    colour: Any


class _Place(NamedTuple):
    """A place for a text. `shift` leads from the point to the middle of `box`; both are in pixels."""

    crosses_a_line: bool
    distance: float
    shift: np.ndarray
    box: Bbox


def add_callouts(ax: Axes, callouts: Sequence[Callout]) -> list[Text]:
    """Write each text near its point and inside the frame. A text that finds no room is left out."""
    ax.apply_aspect()
    dots = ax.transData.transform([(callout.x, callout.y) for callout in callouts])
    room = _Room(ax, dots)
    texts: list[Text] = []
    for callout, dot in zip(callouts, dots, strict=True):
        probe = Text(0, 0, plain(callout.text), fontsize="small", figure=ax.figure)
        size = np.array(probe.get_window_extent().size) + 2 * room.pixels_per_point
        places = room.free_places(dot, size)
        best = min(places, key=lambda place: (place.crosses_a_line, place.distance), default=None)
        if best is None:
            continue
        room.take(dot, best)
        text = ax.annotate(
            plain(callout.text),
            (callout.x, callout.y),
            tuple(best.shift / room.pixels_per_point),
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize="small",
            color=callout.colour,
            arrowprops=_POINTER if best.distance > _DISTANCES[0] else None,
        )
        texts.append(text)
    return texts


class _Room:
    """What is already drawn in an Axes, in pixels."""

    def __init__(self, ax: Axes, dots: np.ndarray) -> None:
        self.pixels_per_point = ax.figure.dpi / 72
        self._frame = ax.get_window_extent()
        self._dots = dots
        self._boxes = [Text.get_window_extent(text) for text in ax.texts]
        if legend := ax.get_legend():
            self._boxes.append(legend.get_window_extent())
        self._lines = [
            line.get_transform().transform_path(line.get_path())
            for line in ax.lines
            if line.get_linestyle() != "None"
        ]
        self._pointers: list[Path] = []

    def free_places(self, dot: np.ndarray, size: np.ndarray) -> Iterator[_Place]:
        for distance in _DISTANCES:
            for direction in np.array(_DIRECTIONS):
                shift = direction * (distance * self.pixels_per_point + size / 2)
                box = Bbox([dot + shift - size / 2, dot + shift + size / 2])
                if self._is_free(box, Path([dot, dot + shift])):
                    crosses = any(line.intersects_bbox(box, filled=False) for line in self._lines)
                    yield _Place(crosses, distance, shift, box)

    def take(self, dot: np.ndarray, place: _Place) -> None:
        self._boxes.append(place.box)
        self._pointers.append(Path([dot, dot + place.shift]))

    def _is_free(self, box: Bbox, pointer: Path) -> bool:
        return (
            self._frame.count_contains(box.corners()) == 4
            and not box.count_overlaps(self._boxes)
            and not box.padded(2 * self.pixels_per_point).count_contains(self._dots)
            and not any(pointer.intersects_bbox(other, filled=False) for other in self._boxes)
            and not any(other.intersects_bbox(box, filled=False) for other in self._pointers)
        )
