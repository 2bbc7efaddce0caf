"""The dendrogram with its cut, classes and groups, and the tree of areas with its bundles."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.text import Text
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike

from rocequiv._base.errors import InputError
from rocequiv._base.text import power_of_ten
from rocequiv.plots.colours import palette_named
from rocequiv.plots.parts import Artists
from rocequiv.plots.style import plain

if TYPE_CHECKING:
    from rocequiv.clustering import Clustering
    from rocequiv.clustering.tree import AreaTree, Hierarchy

TRUNK = "#555555"
CUT: Mapping[str, Any] = {"color": "black", "linewidth": 0.7, "linestyle": (0, (4, 2))}
CLASS_ALPHA = 0.22
AXIS_LABELS = {"log": "−log₁₀ p", "linear": "1 − p"}


@dataclass(frozen=True)
class _Leaves:
    """Each list has one entry for each leaf, from top to bottom."""

    names: list[str]
    shaded_parts: list[int]  # the class or bundle
    coloured_parts: list[int]  # a branch has a colour if all its leaves are in one of these
    colours: list[str]
    is_filled: list[bool]


def plot_dendrogram(
    ax: Axes,
    clustering: "Clustering",
    *,
    scale: str = "log",
    labels: bool | Mapping[str, str] = True,
    label_size: float | str = "small",
    leaf_size: float = 4,
    linewidth: float = 0.9,
    palette: str = "colour",
) -> Artists:
    """Draw the tree with its leaves at the left, leaf i of `clustering.table` at y = i from the top.

    Leaves and branches have their group's colour. A class of several measures is shaded up to the
    dashed cut, and its representative's dot is filled.

    Parameters
    ----------
    scale : "log" for -log10 p, spaced as log(1 + height), or "linear" for 1 - p
    labels : False for none, or the text for each measure that is to have one
    label_size, leaf_size, linewidth : in points
    palette : "colour" or "grey"

    Returns
    -------
    Artists with `points["leaves"]`, `areas["branches"]`, `areas["classes"]` and `guides["cut"]`.
    """
    check_scale(scale)
    tree = clustering.tree
    table = clustering.table
    if scale == "log":
        heights = 0.0 - tree.log10_p  # a minus sign alone would give -0.0
        cut = -clustering.log10_cut
    else:
        heights = tree.heights
        cut = 1 - 10**clustering.log10_cut
    leaves = _Leaves(
        names=table["measure"].tolist(),
        shaded_parts=table["class"].tolist(),
        coloured_parts=table["group"].tolist(),
        colours=[palette_named(palette).group(group) for group in table["group"]],
        is_filled=table["representative"].tolist(),
    )
    artists = _draw_tree(ax, tree, heights, cut, leaves, leaf_size, linewidth)
    if scale == "log":
        _compress_heights(ax, max(float(heights.max()), 1.5 * cut, 1))
    else:
        ax.set(xlim=(0, 1.02), xticks=[0, 0.5, 1])
    ax.set_xlabel(AXIS_LABELS[scale])
    artists.texts = label_rows(ax, leaves.names, labels, label_size, gap=leaf_size / 2 + 2)
    return artists


def plot_bundles(
    ax: Axes,
    tree: "AreaTree",
    margin: float,
    *,
    labels: bool | Mapping[str, str] = True,
    label_size: float | str = "small",
    leaf_size: float = 4,
    linewidth: float = 0.9,
    palette: str = "colour",
) -> Artists:
    """Draw the tree of the areas between curves, on a square-root axis, cut into bundles at `margin`.

    The other arguments and the result are as in `plot_dendrogram`; leaves follow `tree.leaf_order`.
    """
    names = [tree.names[leaf] for leaf in tree.leaf_order]
    bundles = tree.cut(margin)[tree.leaf_order]
    leaves = _Leaves(
        names=names,
        shaded_parts=bundles.tolist(),
        coloured_parts=bundles.tolist(),
        colours=[palette_named(palette).accent] * len(names),
        is_filled=(np.diff(bundles, prepend=0) > 0).tolist(),
    )
    artists = _draw_tree(ax, tree, tree.heights, margin, leaves, leaf_size, linewidth)
    end = 1.05 * max(float(tree.heights.max()), 1.5 * margin)
    ax.set_xscale("function", functions=(lambda x: np.sign(x) * np.sqrt(np.abs(x)), lambda x: x * np.abs(x)))
    ticks = [0, margin]
    ticks += [tick for tick in (0.001, 0.01, 0.05, 0.1, 0.2, 0.4, 0.8) if 2 * margin < tick <= end]
    ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.set(xlim=(0, end), xlabel="Area between curves")
    artists.texts = label_rows(ax, names, labels, label_size, gap=leaf_size / 2 + 2)
    return artists


def _draw_tree(
    ax: Axes, tree: "Hierarchy", heights: Any, cut: float, leaves: _Leaves, leaf_size: float, linewidth: float
) -> Artists:
    artists = Artists()
    artists.areas["branches"] = _branches(tree, heights, leaves, linewidth)
    artists.areas["classes"] = _shaded_parts(leaves, cut)
    for collection in artists.areas.values():
        ax.add_collection(collection, autolim=False)
    artists.guides["cut"] = ax.axvline(cut, zorder=1, **CUT)
    count = len(leaves.names)
    artists.points["leaves"] = ax.scatter(
        np.zeros(count),
        np.arange(count),
        s=leaf_size**2,
        facecolors=np.where(leaves.is_filled, leaves.colours, "#FFFFFF").tolist(),
        edgecolors=leaves.colours,
        linewidths=min(0.7, leaf_size / 4),
        zorder=3,
        clip_on=False,
    )
    ax.set(ylim=(count - 0.5, -0.5), yticks=[])
    ax.spines[["left", "top", "right"]].set_visible(False)
    return artists


def _branches(tree: "Hierarchy", heights: Any, leaves: _Leaves, linewidth: float) -> LineCollection:
    """A branch takes its colour from its leaves and not from its height, which may be zero."""
    row_of = {name: row for row, name in enumerate(leaves.names)}
    colour_of: dict[int | None, str] = dict(zip(leaves.coloured_parts, leaves.colours, strict=True))
    # Each node is (x, y, its coloured part or None). The leaves come first, then the merges.
    nodes: list[tuple[float, float, int | None]] = [
        (0.0, row_of[name], leaves.coloured_parts[row_of[name]]) for name in tree.names
    ]
    lines = []
    colours = []
    for height, (first, second) in zip(heights.tolist(), tree.children.tolist(), strict=True):
        _, first_y, first_part = nodes[first]
        _, second_y, second_part = nodes[second]
        middle = (first_y + second_y) / 2
        nodes.append((height, middle, first_part if first_part == second_part else None))
        for x, y, part in (nodes[first], nodes[second]):
            lines.append([(x, y), (height, y), (height, middle)])
            colours.append(colour_of.get(part, TRUNK))
    return LineCollection(lines, colors=colours, linewidths=linewidth, clip_on=False)


def _shaded_parts(leaves: _Leaves, cut: float) -> PolyCollection:
    """A box behind each class or bundle that has several members."""
    boxes = []
    colours = []
    for start, stop in runs(leaves.shaded_parts):
        if stop - start > 1:
            top, bottom = start - 0.4, stop - 0.6
            boxes.append([(0, top), (cut, top), (cut, bottom), (0, bottom)])
            colours.append(leaves.colours[start])
    return PolyCollection(boxes, facecolors=colours, alpha=CLASS_ALPHA, linewidths=0, zorder=0.8)


def check_scale(scale: str) -> None:
    if scale not in AXIS_LABELS:
        raise InputError(f'scale must be "log" or "linear", not {scale!r}.')


def runs(values: ArrayLike) -> list[tuple[int, int]]:
    """Start and stop of each run of equal values."""
    array = np.asarray(values)
    edges = [0, *(np.flatnonzero(array[1:] != array[:-1]) + 1).tolist(), len(array)]
    return list(pairwise(edges))


def label_rows(
    ax: Axes, names: list[str], labels: bool | Mapping[str, str], size: float | str, gap: float = 2
) -> list[Text]:
    """Write names to the left of the rows y = 0, 1, ... Tick labels would cost several times as much."""
    texts = labels if isinstance(labels, Mapping) else {name: name for name in names if labels}
    beside = offset_copy(ax.get_yaxis_transform(), ax.get_figure(root=True), x=-gap, units="points")
    return [
        ax.text(0, row, plain(texts[name]), transform=beside, ha="right", va="center_baseline", size=size)
        for row, name in enumerate(names)
        if name in texts
    ]


def _compress_heights(ax: Axes, top: float) -> None:
    """Space the axis as log(1 + height), because heights reach a million while the cut is near 1."""
    ax.set_xscale("function", functions=(lambda x: np.sign(x) * np.log1p(np.abs(x)), _expand))
    end = float(np.expm1(1.02 * np.log1p(top)))
    if end < 10:
        ticks = [0, 1, 2, 5]
    elif end < 100:
        ticks = [0, 1, 3, 10, 30]
    else:
        ticks = [0, 1, *(10**power for power in range(1, 7))]
    ticks = [tick for tick in ticks if tick <= end]
    ax.set_xticks(ticks, [str(t) if t < 1000 else power_of_ten(len(str(t)) - 1) for t in ticks])
    ax.set_xlim(0, end)


def _expand(x: Any) -> Any:
    return np.sign(x) * np.expm1(np.minimum(np.abs(x), 700))
