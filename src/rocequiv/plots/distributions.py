"""The scores of the two classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rocequiv._base.errors import InputError
from rocequiv.plots.parts import Artists, LegendOptions, Styles, add_headroom, whole_curve
from rocequiv.plots.style import GUIDE, line_style, plain
from rocequiv.roc import RocCurve


def plot_score_distributions(
    ax: Axes,
    curve: RocCurve,
    *,
    bins: Any = 40,
    names: Sequence[str] = ("negative", "positive"),
    threshold: float | None = None,
    normalise: bool = True,
    styles: Styles = None,
    legend: LegendOptions = True,
    **line: Any,
) -> Artists:
    """Draw a histogram of each class's scores, as shares of the class or, without `normalise`, as counts.

    `bins` is their number or their edges. The legend counts the scores that are missing, infinite or
    beyond the edges. `styles` holds line properties by class name.
    """
    ranking = whole_curve(curve).ranking
    if len(set(names)) != 2 or len(names) != 2:
        raise InputError("names must hold two different names, the negative class's first.")
    finite = np.isfinite(ranking.values)
    try:
        edges = np.histogram_bin_edges(ranking.values[finite], bins)
    except (TypeError, ValueError) as error:
        raise InputError(f"The scores cannot be cut into bins={bins!r}: {error}") from None
    artists = Artists()
    for label, name in enumerate(names):
        rows_at_each_score = np.diff(ranking.below[label])
        counts, _ = np.histogram(ranking.values[finite], edges, weights=rows_at_each_score[finite])
        size = ranking.class_sizes[label]
        # The positives get the first colour.
        style = line_style(1 - label, {"label": name}, line, (styles or {}).get(name))
        style["label"] = plain(style["label"])
        hidden = round(size - counts.sum())
        if hidden:
            style["label"] += f" ({hidden:,} of {size:,.0f} not shown)"
        heights = counts / size if normalise else counts
        x = edges.repeat(2)
        y = np.pad(heights.repeat(2), 1)
        (artists.lines[name],) = ax.plot(x, y, **style)
        artists.shade(ax, name, x, 0, y)
    if threshold is not None and np.isfinite(threshold):
        artists.guides["threshold"] = ax.axvline(threshold, label=f"threshold {threshold:.3g}", **GUIDE)
    ax.set(xlabel="Score", ylabel="Share of the class" if normalise else "Candidates")
    ax.set_ylim(bottom=0)
    if legend is not False:
        add_headroom(ax, 0.2)
    return artists.finish(ax, legend, "upper right")
