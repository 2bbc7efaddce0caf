"""What the plots have in common: their result, named series and axis limits."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text

from rocequiv._base.errors import InputError
from rocequiv.plots.style import AREA_ALPHA, add_legend, line_style, plain
from rocequiv.roc import Confusion, RocCurve

Styles = Mapping[Any, Mapping[str, Any]] | None
LegendOptions = bool | Mapping[str, Any]


@dataclass
class Artists:
    """What a plot drew, so that you can restyle it. The keys are the series' names, or "" for one curve."""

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
            options = legend if isinstance(legend, Mapping) else {}
            self.legend = add_legend(ax, **{"loc": loc, **options})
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
    """The curve itself. Counts at chosen thresholds are refused, because the plot needs every score."""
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
