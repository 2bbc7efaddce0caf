"""The proximity matrix in the order of the tree's leaves."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import BoundaryNorm, ListedColormap, Normalize
from matplotlib.patheffects import withStroke

from rocequiv._base.text import p_text
from rocequiv.plots.colours import Palette, palette_named
from rocequiv.plots.parts import Artists
from rocequiv.plots.style import plain
from rocequiv.plots.tree import check_scale, label_rows, runs

if TYPE_CHECKING:
    from rocequiv.clustering import Clustering
    from rocequiv.equivalence import Comparison

_STEPS = (3, 10, 30, 100)  # in -log10 p
_PIXELS = 700


def plot_proximity(
    ax: Axes,
    comparison: "Comparison",
    clustering: "Clustering",
    *,
    method: str | None = None,
    scale: str = "log",
    labels: bool | Mapping[str, str] = True,
    column_labels: bool | Mapping[str, str] = False,
    label_size: float | str = "small",
    key: Axes | None = None,
    palette: str = "colour",
) -> Artists:
    """Shade each pair by its p-value, the darker the more alike, and frame each group in its colour.

    Rows lie as in `plot_dendrogram`, so the two can stand side by side.

    Parameters
    ----------
    method : the test; by default the comparison's first
    scale : "log" shades p in steps, the darkest being the pairs that the cut does not reject;
        "linear" shades 1 - p continuously
    labels, column_labels : False for none, or the text for each measure that is to have one
    key : an Axes for a horizontal colour bar
    palette : "colour" or "grey"

    Returns
    -------
    Artists with `areas["cells"]` and `areas["groups"]`.
    """
    check_scale(scale)
    colours = palette_named(palette)
    names = clustering.table["measure"].tolist()
    groups = clustering.table["group"].tolist()
    log10_p = comparison.matrix("log10_p", method=method).loc[names, names].to_numpy()
    shades = colormaps["gray" if colours.is_grey else "bone"]
    ticks = {}
    if scale == "log":
        edges = [0.0, -clustering.log10_cut, *(step for step in _STEPS if step > 0.5 - clustering.log10_cut)]
        values = np.searchsorted(edges[1:], -log10_p, side="right") + 0.5
        # The jump in lightness after the first step shows the cut, also in grey.
        not_rejected = "#222222" if colours.is_grey else "#14213D"
        steps = ListedColormap([not_rejected, *shades(np.linspace(0.56, 0.99, len(edges) - 1))])
        shading = ScalarMappable(BoundaryNorm(range(len(edges) + 1), len(edges)), steps)
        ticks = {step: p_text(-edge, "figure") for step, edge in enumerate(edges)}
        ticks[len(edges)] = "0"
    else:
        values = 1 - 10**log10_p
        shading = ScalarMappable(Normalize(0, 1), ListedColormap(shades(np.linspace(0.1, 0.97))))
    artists = Artists()
    # Vector formats embed this image as it is. Repeated pixels keep cells sharp in viewers that smooth it.
    times = max(1, _PIXELS // len(names))
    pixels = shading.to_rgba(values, bytes=True).repeat(times, axis=0).repeat(times, axis=1)
    end = len(names) - 0.5
    artists.areas["cells"] = ax.imshow(
        pixels, extent=(-0.5, end, end, -0.5), aspect="auto", interpolation="none"
    )
    artists.areas["groups"] = _group_frames(groups, colours)
    ax.add_collection(artists.areas["groups"], autolim=False)
    ax.set(xticks=[], yticks=[])
    artists.texts = label_rows(ax, names, labels, label_size)
    if column_labels:
        texts = column_labels if isinstance(column_labels, Mapping) else {name: name for name in names}
        shown = {column: plain(texts[name]) for column, name in enumerate(names) if name in texts}
        ax.set_xticks(list(shown), list(shown.values()), rotation=90, size=label_size)
        ax.tick_params(length=0)
    if key is not None:
        title = "p" if scale == "log" else "1 − p"
        bar = key.figure.colorbar(shading, cax=key, orientation="horizontal", label=title)
        if ticks:
            bar.set_ticks(list(ticks), labels=list(ticks.values()))
    return artists


def _group_frames(groups: list[int], palette: Palette) -> PolyCollection:
    squares = []
    colours = []
    for start, stop in runs(groups):
        near, far = start - 0.5, stop - 0.5
        squares.append([(near, near), (near, far), (far, far), (far, near)])
        colours.append(palette.group(groups[start]))
    frames = PolyCollection(
        squares, facecolors="none", edgecolors=colours, linewidths=1.1, clip_on=False, zorder=3
    )
    if palette.is_grey:
        # Any grey would vanish on some cells, but a black line with a white edge shows on all of them.
        frames.set(
            edgecolor="black", linewidth=0.7, path_effects=[withStroke(linewidth=2, foreground="white")]
        )
    return frames
