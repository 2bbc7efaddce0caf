"""Figures with a cell for each measure and analysis, or for each two measures."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from rocequiv.choice.criteria import title
from rocequiv.figures.canvas import MARGIN, Canvas
from rocequiv.figures.options import FigureOptions
from rocequiv.figures.rows import LEADING, LEGIBLE, MOST_FOR_A_COLUMN, Rows, dot
from rocequiv.figures.subject import Drawn
from rocequiv.figures.typography import fitted, text_width
from rocequiv.plots.style import plain
from rocequiv.results.naming import well_known
from rocequiv.study.losses import with_losses
from rocequiv.study.results import Study

_SHADES = colormaps["Blues"].with_extremes(bad="#BBBBBB")
_MOST_DOTS = 20_000


@dataclass(frozen=True)
class _Grid:
    ax: Axes
    key: Axes
    cell_height: float
    cell_width: float

    def shade(self, values: pd.DataFrame, shades: Any, most: float, label: str) -> None:
        cells = values.to_numpy(np.float64)
        image = self.ax.imshow(cells, shades, vmin=0, vmax=most, aspect="auto", interpolation="none")
        beyond = "max" if np.nanmax(cells) > most else "neither"
        self.ax.figure.colorbar(image, self.key, orientation="horizontal", label=label, extend=beyond)


def heat_map(study: Study, options: FigureOptions) -> Drawn:
    table = with_losses(study.leading(study.ranks))
    names = study.standings().index.tolist()
    analyses = table.drop_duplicates("analysis")
    loss, marked = (
        table.pivot(index="measure", columns="analysis", values=column).loc[names, analyses["analysis"]]
        for column in ("loss", "shortlist")
    )
    canvas = Canvas(options, "column" if len(analyses) <= 6 and len(names) <= MOST_FOR_A_COLUMN else "page")
    has_dots = loss.size <= _MOST_DOTS
    if has_dots:
        canvas.key([(dot("#000000"), "on that analysis's shortlist")])
    if loss.isna().any(axis=None):
        canvas.note(f"Grey: the analysis lacks the {study.noun}.")
    blocks = [(name, len(list(own))) for name, own in groupby(analyses["dataset"])]
    is_each_named = 0.6 * canvas.width / len(analyses) >= LEADING * LEGIBLE
    columns = [(name, 1) for name in analyses["analysis"]] if is_each_named else blocks
    grid = _grid(canvas, study, names, columns, {name: name for name, _ in columns})
    limit = max(float(np.nanquantile(loss, 0.9)), 0.001)
    grid.shade(loss, _SHADES.reversed(), limit, f"Loss in {title(study.criterion)}")
    for edge in np.cumsum([size for _, size in blocks])[:-1]:
        grid.ax.axvline(edge - 0.5, color="white", linewidth=min(1.5, grid.cell_width / 4))
    if has_dots:
        y, x = np.nonzero(marked.eq(True).to_numpy())
        size = min(0.45 * grid.cell_height, 0.45 * grid.cell_width, 3.5)
        grid.ax.scatter(x, y, s=size**2, c="black", edgecolors="white", linewidths=size / 7)
    return canvas, table[["analysis", "dataset", "measure", "value", "loss", "shortlist"]]


def together(study: Study, options: FigureOptions) -> Drawn:
    names, pairs = study.standings().index, study.together
    pairs = pairs[pairs["a"].isin(names) & pairs["b"].isin(names)]
    shares = np.where(np.eye(len(names)), 1.0, np.nan)
    a, b = (names.get_indexer(pairs[side]) for side in "ab")
    shares[a, b] = shares[b, a] = pairs["together"]
    order = hierarchy.leaves_list(hierarchy.linkage(squareform(1 - np.nan_to_num(shares)), "average"))
    square = pd.DataFrame(shares, names, names).iloc[order, order]
    canvas = Canvas(options, "column" if len(names) <= 6 else "page")
    if np.isnan(shares).any():
        canvas.note("Grey: no data set has both.")
    is_each_named = 0.6 * canvas.width / len(names) >= LEADING * LEGIBLE
    if not is_each_named:
        canvas.note("Columns are in the order of the rows.")
    columns = [(name, 1) for name in square] if is_each_named else [("", len(names))]
    grid = _grid(canvas, study, square.index.tolist(), columns, study.titles | {"": ""}, is_square=True)
    grid.shade(square, _SHADES, 1, "Share of data sets in one bundle")
    return canvas, square.rename_axis(index="measure", columns=None).reset_index(allow_duplicates=True)


def _grid(
    canvas: Canvas,
    study: Study,
    names: list[str],
    columns: list[tuple[str, int]],
    titles: dict[str, str],
    *,
    is_square: bool = False,
) -> _Grid:
    """With its rows and columns named. A column's name may span several cells."""
    em, count = canvas.em, sum(size for _, size in columns)
    size = max(min(canvas.small, 0.6 * canvas.width / len(columns) / LEADING), min(LEGIBLE, canvas.small))
    labels = fitted([name for name, _ in columns], 13 * em, size, titles)
    top = MARGIN + max(text_width(label, size) for label in labels.values()) + 4
    tallest = max(1.5 * em, min(3 * em, 0.6 * canvas.width / count)) if is_square else 1.5 * em
    first = [*names[:1], *well_known(names), *names]
    rows = Rows(canvas, names, study.titles, first, top + 5 * em, 0.33, tallest, study.noun)
    left = MARGIN + rows.label_width + 4
    across = min(canvas.width - MARGIN - left, max(4 * em * count, rows.height * is_square))
    ax = canvas.place(left, top, across, rows.height)
    ax.set(xlim=(-0.5, count - 0.5), xticks=[])
    rows.frame(ax)
    ax.spines[:].set_visible(False)
    rows.name(ax)
    above, last = offset_copy(ax.get_xaxis_transform(), canvas.figure, y=3, units="points"), -np.inf
    for (name, span), end in zip(columns, np.cumsum([span for _, span in columns]), strict=True):
        middle = end - span / 2 - 0.5
        if (middle - last) * across / count >= LEADING * size:
            ax.text(
                middle,
                1,
                plain(labels[name]),
                transform=above,
                rotation=90,
                ha="center",
                va="bottom",
                size=size,
            )
            last = middle
    bar = min(canvas.inner_width - 3 * em, 22 * em)
    key = canvas.place((canvas.width - bar) / 2, top + rows.height + em, bar, 0.7 * em, below=2.9 * em)
    return _Grid(ax, key, rows.pitch, across / count)
