"""What each drawing function is given: the facts, and how their measures are drawn and labelled."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.text import joined
from rocequiv.figures.canvas import Canvas
from rocequiv.figures.facts import Facts
from rocequiv.figures.rows import Rows
from rocequiv.figures.typography import fitted
from rocequiv.plots.colours import palette_named
from rocequiv.plots.style import MARKERS

Drawn = tuple[Canvas, pd.DataFrame]

_MARKER_SPACING = 0.16  # as a share of the panel's diagonal


class Subject(Facts):
    def colour(self, name: str) -> str:
        """The colour of a measure's group."""
        return palette_named(self.options.palette).group(self.group[name])

    def styles(
        self, canvas: Canvas, names: list[str], *, by_group: bool = False
    ) -> dict[str, dict[str, Any]]:
        """The line of each named measure. Where colours repeat, markers help to tell the lines apart."""
        has_markers = len(names) > 2 and (by_group or canvas.palette.is_grey)
        styles = {}
        for index, name in enumerate(names):
            style = canvas.line_style(index, {"linewidth": 1.2})
            if by_group and not canvas.palette.is_grey:
                style["color"] = self.colour(name)
            if has_markers:
                # Each line starts its markers at another place, so that close lines do not hide them.
                first_marker = _MARKER_SPACING * (index + 1) / len(names)
                style.update(
                    linewidth=0.9,
                    marker=MARKERS[index % len(MARKERS)],
                    markersize=3.4,
                    markerfacecolor="white",
                    markeredgewidth=0.7,
                    markevery=(first_marker, _MARKER_SPACING),
                )
            styles[name] = style
        return styles

    def labels(self, names: list[str], room: float, size: float) -> dict[str, str]:
        return fitted(names, room, size, self.titles)

    def rows(self, canvas: Canvas, names: list[str], reserved: float, share: float, tallest: float) -> Rows:
        first = [*self.selected, *self.names]
        return Rows(canvas, names, self.titles, first, reserved, share, tallest, self.terms.measure)

    def remark_on_missing(self, canvas: Canvas, wanted: Sequence[str]) -> None:
        """Say so if a measure that the user asked for was left out of the run."""
        missing = [name for name in wanted if name not in self.names]
        if missing:
            canvas.remark(f"Not among this run's {self.terms.measure}s, so not shown: {joined(missing)}.")


def series_table(series: Mapping[str, Any], **about: str) -> pd.DataFrame:
    """Named lists of points as the columns `series`, `x` and `y`, after one column for each of `about`."""
    parts = (
        pd.DataFrame(np.asarray(points, dtype=np.float64), columns=["x", "y"]).assign(series=name, **about)
        for name, points in series.items()
    )
    return pd.concat(parts, ignore_index=True)[[*about, "series", "x", "y"]]
