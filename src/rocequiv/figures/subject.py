"""What a figure is about: a run, one of its tests, and the measures to show."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rocequiv.clustering import Clustering
from rocequiv.figures.canvas import Canvas
from rocequiv.figures.options import FigureOptions
from rocequiv.figures.typography import fitted, shortened
from rocequiv.plots.colours import group_colour
from rocequiv.plots.style import LINE_STYLES
from rocequiv.results import Results

Drawn = tuple[Canvas, pd.DataFrame]

_TYPICAL = 6


@dataclass(frozen=True)
class Subject:
    results: Results
    options: FigureOptions
    test: str

    @cached_property
    def clustering(self) -> Clustering:
        return self.results.clustering(self.test)

    @cached_property
    def group(self) -> dict[str, int]:
        table = self.clustering.table
        return dict(zip(table["measure"], table["group"].tolist(), strict=True))

    @cached_property
    def names(self) -> list[str]:
        """All measures, the best AUROC first."""
        return self.results.measures.index.tolist()

    @cached_property
    def chosen(self) -> list[str]:
        """The user's measures, as far as the run has them."""
        return [name for name in dict.fromkeys(self.options.measures) if name in self.names]

    @cached_property
    def selected(self) -> list[str]:
        """The user's measures; else all of a few, or the best of groups whose areas lie far apart."""
        if self.chosen or len(self.names) <= _TYPICAL:
            return self.chosen or self.names
        table = self.clustering.table
        for part in ("group", "class", "measure"):
            leaders = set(table.drop_duplicates(part)["measure"])
            if len(leaders) >= 3:
                break
        areas = self.results.measures["auroc"]
        picked, left = self.names[:1], [name for name in self.names[1:] if name in leaders]
        while left and len(picked) < _TYPICAL:
            apart = np.abs(areas[left].to_numpy()[:, None] - areas[picked].to_numpy()).min(axis=1)
            picked.append(left.pop(int(apart.argmax())))
        return sorted(picked, key=self.names.index)

    def colour(self, name: str) -> str:
        return group_colour(self.group[name])

    def styles(self, names: list[str]) -> dict[str, dict[str, Any]]:
        """Each measure's line: its group's colour, and dashes that tell it from the others in grey."""
        return {
            name: {
                "color": self.colour(name),
                "linestyle": LINE_STYLES[i % len(LINE_STYLES)],
                "linewidth": 1.2,
            }
            for i, name in enumerate(names)
        }

    def labels(self, names: list[str], room: float, size: float) -> dict[str, str]:
        return fitted(names, room, size, self.names)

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
