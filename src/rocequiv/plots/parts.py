"""What the plots have in common: their result, named series, frames and callouts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from rocequiv._base.errors import InputError
from rocequiv.plots.style import AREA_ALPHA, GREY, add_legend, line_style, plain
from rocequiv.roc import Confusion, RocCurve

Styles = Mapping[Any, Mapping[str, Any]] | None
LegendOptions = bool | Mapping[str, Any]

_DIRECTIONS = ((1, -1), (1, 0), (0, -1), (-1, 1), (0, 1), (-1, 0), (1, 1), (-1, -1))
_DISTANCES = (5, 14, 26, 40)  # in points


@dataclass
class Artists:
    """What a plot drew, for restyling. The dicts are keyed by series name; a lone curve's is ""."""

    lines: dict[Any, Line2D] = field(default_factory=dict)
    areas: dict[Any, Any] = field(default_factory=dict)
    points: dict[Any, Any] = field(default_factory=dict)
    guides: dict[str, Any] = field(default_factory=dict)
    texts: list[Text] = field(default_factory=list)
    legend: Legend | None = None

    def shade(self, ax: Axes, name: Any, x: Any, low: Any, high: Any, **options: Any) -> None:
        """Fill between two limits in the colour of the line of that name."""
        colour = self.lines[name].get_color()
        self.areas[name] = ax.fill_between(x, low, high, color=colour, alpha=AREA_ALPHA, lw=0, **options)

    def finish(self, ax: Axes, legend: LegendOptions, loc: str = "best") -> "Artists":
        """Add the legend, unless it is False; a mapping holds options for `Axes.legend`."""
        if legend is not False:
            self.legend = add_legend(ax, **{"loc": loc, **(legend if isinstance(legend, Mapping) else {})})
        return self


def series(curves: Any, styles: Styles, line: Mapping[str, Any]) -> Iterator[tuple[Any, Any, dict[str, Any]]]:
    """Yield name, curve and line properties for one curve, a list of curves or a mapping of names to them."""
    if isinstance(curves, list | tuple) and all(np.ndim(Confusion.of(each).tp) for each in curves):
        curves = {f"curve {number}": each for number, each in enumerate(curves, 1)}
    elif not isinstance(curves, Mapping) or Confusion.is_mapping(curves):
        curves = {"": curves}
    if not curves:
        raise InputError("There is no curve to plot.")
    for index, (name, curve) in enumerate(curves.items()):
        style = line_style(index, line, (styles or {}).get(name))
        yield name, curve, {**style, "label": plain(style.get("label", name))}


def whole_curve(curve: Any) -> RocCurve:
    """Refuse counts at chosen thresholds where every score is needed."""
    if not isinstance(curve, RocCurve):
        raise InputError(f"This plot needs a RocCurve, not a {type(curve).__name__}.")
    return curve


def padded(low: float = 0, high: float = 1) -> tuple[float, float]:
    """Axis limits that keep a line on the boundary clear of the frame."""
    return low - 0.02 * (high - low), high + 0.02 * (high - low)


def add_headroom(ax: Axes, share: float) -> None:
    """Raise the top of the frame by a share of its height, to make room for a legend."""
    bottom, top = ax.get_ylim()
    ax.set_ylim(bottom, top + share * (top - bottom))


def add_callouts(ax: Axes, callouts: Iterable[tuple[float, float, str, Any]]) -> list[Text]:
    """Write each (x, y, text, colour) near its point, inside the frame and clear of lines and other texts.

    A text that finds no room is left out.
    """
    ax.apply_aspect()
    frame = ax.get_window_extent()
    legend = ax.get_legend()
    taken = [Text.get_window_extent(each) for each in ax.texts]
    taken += [legend.get_window_extent()] if legend else []
    paths = [line.get_transform().transform_path(line.get_path()) for line in ax.lines]
    paths = [path for path, line in zip(paths, ax.lines, strict=True) if line.get_linestyle() != "None"]
    callouts = list(callouts)
    dots = ax.transData.transform([(x, y) for x, y, *_ in callouts]) if callouts else np.empty((0, 2))
    per_point = ax.figure.dpi / 72

    leaders: list[Path] = []

    def is_free(box: Bbox, stroke: Path) -> bool:
        return (
            frame.count_contains(box.corners()) == 4
            and not box.count_overlaps(taken)
            and not box.padded(2 * per_point).count_contains(dots)
            and not any(stroke.intersects_bbox(other, filled=False) for other in taken)
            and not any(other.intersects_bbox(box, filled=False) for other in leaders)
        )

    placed: list[Text] = []
    for (x, y, words, colour), dot in zip(callouts, dots, strict=True):
        probe = Text(0, 0, plain(words), fontsize="small", figure=ax.figure)
        size = np.array(probe.get_window_extent().size) + 2 * per_point
        options = []
        for distance in _DISTANCES:
            for direction in np.array(_DIRECTIONS):
                shift = direction * (distance * per_point + size / 2)
                box = Bbox([dot + shift - size / 2, dot + shift + size / 2])
                if is_free(box, Path([dot, dot + shift])):
                    crosses = any(path.intersects_bbox(box, filled=False) for path in paths)
                    options.append((crosses, distance, shift, box))
        if not options:
            continue
        _, distance, shift, box = min(options, key=lambda option: option[:2])
        leader = {"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "shrinkA": 0, "shrinkB": 3}
        placed.append(
            ax.annotate(
                plain(words),
                (x, y),
                tuple(shift / per_point),
                textcoords="offset points",
                ha="center",
                va="center",
                fontsize="small",
                color=colour,
                arrowprops=leader if distance > _DISTANCES[0] else None,
            )
        )
        taken.append(box)
        leaders.append(Path([dot, dot + shift]))
    return placed
