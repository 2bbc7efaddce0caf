"""Ranks with their intervals, and the shortlist."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rocequiv._base.errors import InputError
from rocequiv.plots.colours import COLOURS, GREY
from rocequiv.plots.parts import Artists
from rocequiv.plots.tree import label_rows

if TYPE_CHECKING:
    import pandas as pd

SHORTLISTED = COLOURS[0]


def plot_ranks(
    ax: Axes,
    ranks: "pd.DataFrame",
    *,
    labels: bool | Mapping[str, str] = True,
    label_size: float | str = "small",
    dot_size: float = 4,
    linewidth: float = 0.9,
) -> Artists:
    """Draw each measure's rank with its interval, row i at y = i from the top. The shortlist's are filled.

    `ranks` is the result of `rank`, or the rows of ranks.tsv, for one criterion. `labels` is False for none,
    or the text for each measure that is to have one.

    Returns
    -------
    Artists with `points["estimates"]` and `areas["intervals"]`.
    """
    if ranks["criterion"].nunique() != 1:
        raise InputError("ranks must hold the rows of one criterion.")
    rank, low, high, marked = (ranks[name] for name in ("rank", "rank_low", "rank_high", "shortlist"))
    artists, count = draw_intervals(ax, rank, low, high, marked, dot_size, linewidth), len(ranks)
    steps: Any = MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]).tick_values(0, count)
    pad = max(0.06 * count, 0.4)
    ax.set_xticks([1, *(step for step in steps if 1 < step <= count)])
    ax.set(xlim=(1 - pad, count + pad), ylim=(count - 0.5, -0.5), yticks=[], xlabel="Rank")
    ax.spines[["left", "top", "right"]].set_visible(False)
    artists.texts = label_rows(ax, ranks["measure"].tolist(), labels, label_size)
    return artists


def draw_intervals(
    ax: Axes, value: Any, low: Any, high: Any, marked: Any, dot_size: float, linewidth: float
) -> Artists:
    """A dot on a line for each row: filled and bold where it is `marked`, and else hollow and thin."""
    artists, y, inks = Artists(), np.arange(len(value)), np.where(marked, SHORTLISTED, GREY).tolist()
    widths = np.where(marked, 1.8, 0.8) * linewidth
    artists.areas["intervals"] = ax.hlines(y, low, high, colors=inks, linewidths=widths)
    artists.points["estimates"] = ax.scatter(
        value,
        y,
        s=dot_size**2,
        facecolors=np.where(marked, SHORTLISTED, "#FFFFFF").tolist(),
        edgecolors=inks,
        linewidths=min(0.7, dot_size / 4),
        zorder=3,
    )
    return artists
