"""Ranks with their intervals, and the shortlist."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rocequiv._base.errors import InputError
from rocequiv.plots.colours import GREY, palette_named
from rocequiv.plots.parts import Artists
from rocequiv.plots.tree import label_rows

if TYPE_CHECKING:
    import pandas as pd


def plot_ranks(
    ax: Axes,
    ranks: "pd.DataFrame",
    *,
    labels: bool | Mapping[str, str] = True,
    label_size: float | str = "small",
    dot_size: float = 4,
    linewidth: float = 0.9,
    palette: str = "colour",
) -> Artists:
    """Draw each measure's rank with its interval, row i at y = i from the top. The shortlist is filled.

    `ranks` is the result of `rank`, or the rows of ranks.tsv, for one criterion. `labels` is False for none,
    or the text for each measure that is to have one. `palette` is "colour" or "grey".

    Returns
    -------
    Artists with `points["estimates"]` and `areas["intervals"]`.
    """
    if ranks["criterion"].nunique() != 1:
        raise InputError("ranks must hold the rows of one criterion.")
    artists = draw_intervals(
        ax,
        ranks["rank"],
        ranks["rank_low"],
        ranks["rank_high"],
        marked=ranks["shortlist"],
        colour=palette_named(palette).accent,
        dot_size=dot_size,
        linewidth=linewidth,
    )
    last = max(len(ranks), ranks["rank_high"].max())  # the rows may be only some of the measures
    steps: Any = MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]).tick_values(0, last)
    pad = max(0.06 * last, 0.4)
    ax.set_xticks([1, *(step for step in steps if 1 < step <= last)])
    ax.set(xlim=(1 - pad, last + pad), ylim=(len(ranks) - 0.5, -0.5), yticks=[], xlabel="Rank")
    ax.spines[["left", "top", "right"]].set_visible(False)
    artists.texts = label_rows(ax, ranks["measure"].tolist(), labels, label_size)
    return artists


def draw_intervals(
    ax: Axes, value: Any, low: Any, high: Any, *, marked: Any, colour: str, dot_size: float, linewidth: float
) -> Artists:
    """A dot on a line for each row: filled and bold where it is `marked`, otherwise hollow and thin."""
    artists = Artists()
    y = np.arange(len(value))
    colours = np.where(marked, colour, GREY).tolist()
    widths = np.where(marked, 1.8, 0.8) * linewidth
    artists.areas["intervals"] = ax.hlines(y, low, high, colors=colours, linewidths=widths)
    artists.points["estimates"] = ax.scatter(
        value,
        y,
        s=dot_size**2,
        facecolors=np.where(marked, colour, "#FFFFFF").tolist(),
        edgecolors=colours,
        linewidths=min(0.7, dot_size / 4),
        zorder=3,
    )
    return artists
