"""A figure's facts, with how its measures are drawn and labelled."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rocequiv.figures.canvas import Canvas
from rocequiv.figures.facts import Facts
from rocequiv.figures.rows import Rows
from rocequiv.figures.typography import fitted, shortened
from rocequiv.plots.colours import group_colour
from rocequiv.plots.style import line_style

Drawn = tuple[Canvas, pd.DataFrame]


class Subject(Facts):
    def colour(self, name: str) -> str:
        return group_colour(self.group[name])

    def styles(self, names: list[str]) -> dict[str, dict[str, Any]]:
        """Each named measure's line: a colour, and dashes that tell it from the others in grey."""
        return {name: line_style(index, {"linewidth": 1.2}) for index, name in enumerate(names)}

    def labels(self, names: list[str], room: float, size: float) -> dict[str, str]:
        return fitted(names, room, size, self.titles)

    def rows(self, canvas: Canvas, names: list[str], reserved: float, share: float, tallest: float) -> Rows:
        first = [*self.selected, *self.names]
        return Rows(canvas, names, self.titles, first, reserved, share, tallest, self.words.measure)

    def note_missing(self, canvas: Canvas, wanted: tuple[str, ...]) -> None:
        """Say so if a measure that the user asked for was left out of the run."""
        missing = [shortened(name, 15 * canvas.em, canvas.small) for name in wanted if name not in self.names]
        if missing:
            canvas.note(f"Not among this run's measures, so not shown: {', '.join(missing)}.")


def series_table(series: Mapping[str, Any], **about: str) -> pd.DataFrame:
    """Named lists of points as `series x y`, after columns that say what they are about."""
    parts = (
        pd.DataFrame(np.asarray(points, dtype=np.float64), columns=["x", "y"]).assign(series=name, **about)
        for name, points in series.items()
    )
    return pd.concat(parts, ignore_index=True)[[*about, "series", "x", "y"]]
