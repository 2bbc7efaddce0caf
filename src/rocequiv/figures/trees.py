"""Figures of the measures' trees: the dendrogram, the proximity matrix and the bundles."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from rocequiv._base.text import counted, p_text
from rocequiv.clustering.tree import Hierarchy
from rocequiv.figures.canvas import MARGIN, Canvas
from rocequiv.figures.ranks import auroc_panel
from rocequiv.figures.rows import LEADING, LEGIBLE, MOST_FOR_A_COLUMN, Rows, dot, numbered_strip
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.plots.colours import COLOURS
from rocequiv.plots.proximity import plot_proximity
from rocequiv.plots.tree import (
    AXIS_LABELS,
    CLASS_ALPHA,
    CUT,
    TRUNK,
    label_rows,
    plot_bundles,
    plot_dendrogram,
)


def dendrogram(subject: Subject, scale: str = "log") -> Drawn:
    table = subject.clustering.table
    names = table["measure"].tolist()
    canvas = Canvas(subject.options, "column" if len(names) <= MOST_FOR_A_COLUMN else "page")
    em = canvas.em
    _tree_key(canvas, subject)
    top, below = MARGIN + 1.3 * em, 3 * em
    rows = subject.rows(canvas, names, top + below, 0.3 if canvas.wide else 0.42, 1.4 * em)
    strip = canvas.place(MARGIN, top, 2.2 * em, rows.height)
    numbered_strip(strip, table["group"].tolist(), rows.pitch, canvas.small)
    canvas.title(strip, "Group")
    left = MARGIN + 2.2 * em + rows.label_width + rows.dot + 6
    right = canvas.width - MARGIN - em
    if canvas.wide:
        across = 0.22 * canvas.width
        auroc_panel(canvas.place(right - across, top, across, rows.height), subject, names, rows, 4)
        right -= across + 1.5 * em
    ax = canvas.place(left, top, right - left, rows.height, below=below)
    _tree(ax, subject, scale, rows)
    label_rows(ax, names, rows.labels, rows.size, gap=rows.dot / 2 + 2)
    ax.set_xlabel(
        f"{AXIS_LABELS[scale]}, {subject.test}", loc="center" if right - left > 12 * em else "right"
    )
    return canvas, _tree_table(subject)


def _tree(ax: Axes, subject: Subject, scale: str, rows: Rows) -> None:
    plot_dendrogram(
        ax, subject.clustering, scale=scale, labels=False, leaf_size=rows.dot, linewidth=rows.line
    )


def _cut_key(canvas: Canvas, cut: str, part: str, colour: str, has_members: bool) -> None:
    entries: list[tuple[Artist, str]] = [(Line2D([], [], **CUT), cut)]
    if has_members:
        entries += [
            (Patch(color=colour, alpha=CLASS_ALPHA, linewidth=0), f"a {part} of several"),
            (dot(colour), f"highest AUROC in its {part}"),
            (dot(colour, filled=False), "other member"),
        ]
    canvas.key(entries)


def _tree_key(canvas: Canvas, subject: Subject) -> None:
    table, cut = subject.clustering.table, subject.clustering.log10_cut
    classes = int(table["class"].max())
    words = f"cut at p = {p_text(cut, 'figure')}: {counted(classes, 'class', 'classes')}"
    _cut_key(canvas, words, "class", TRUNK, classes < len(table))
    adjust = subject.results.settings["clustering"]["adjust"]
    if adjust != "none":
        method = {"holm": "Holm", "bh": "Benjamini-Hochberg"}[adjust]
        canvas.note(f"The cut is the level {subject.results.settings['alpha']:g} after {method} adjustment.")
    if not subject.clustering.tree.log10_p.any():
        canvas.note("Every merge is at p = 1, so the tree has no height.")


def _joins(tree: Hierarchy, heights: np.ndarray) -> dict[str, float]:
    """The height at which each leaf joins the one before, which determines the whole tree."""
    first_leaf, joins = list(tree.names), {}
    for (upper, lower), height in zip(tree.children.tolist(), heights.tolist(), strict=True):
        first_leaf.append(first_leaf[upper])
        joins[first_leaf[lower]] = height
    return joins


def _tree_table(subject: Subject) -> pd.DataFrame:
    tree, table = subject.clustering.tree, subject.clustering.table
    joins = _joins(tree, tree.log10_p)
    areas = subject.results.measures[["auroc", "auroc_low", "auroc_high"]]
    return table.assign(join_log10_p=table["measure"].map(joins)).join(areas, on="measure")


def proximity(subject: Subject, scale: str = "log") -> Drawn:
    table = subject.clustering.table
    names = table["measure"].tolist()
    canvas = Canvas(subject.options, "column" if len(names) <= 6 else "page")
    em, share = canvas.em, 0.27 if canvas.wide else 0.3
    tree_width, strip_height, key_height = 0.15 * canvas.width, 1.4 * em, 4.4 * em
    reserved = MARGIN + strip_height + key_height + em
    columns_named = (0.8 - share) * canvas.width / len(names) >= 1.25 * min(canvas.small, LEGIBLE)
    reserved += columns_named * share * canvas.width
    tallest = max(1.2 * em, min(3.2 * em, (0.8 - share) * canvas.width / len(names)))
    if not columns_named:
        canvas.note("Columns are in the order of the rows. Numbers and frames mark the groups.")
    rows = subject.rows(canvas, names, reserved, share, tallest)
    left = MARGIN + em + tree_width + rows.dot / 2 + rows.label_width + 6
    across = min(canvas.width - MARGIN - 1 - left, max(rows.height, 3.2 * em * len(names)))
    spare = (canvas.width - MARGIN - 1 - left - across) / 2
    left, top = left + spare, MARGIN + strip_height

    tree = canvas.place(MARGIN + em + spare, top, tree_width, rows.height)
    _tree(tree, subject, scale, rows)
    tree.invert_xaxis()
    tree.xaxis.label.set_fontsize(canvas.small)
    strip = canvas.place(left, MARGIN, across, strip_height - 1)
    numbered_strip(strip, table["group"].tolist(), across / len(names), canvas.small, upright=False)
    ax = canvas.place(left, top, across, rows.height)
    below = max(columns_named * (rows.label_width + em), 0 if canvas.wide and not spare else 3.2 * em, em)
    bar = min(canvas.inner_width - 2 * em, 26 * em)
    middle = min(left + across / 2, canvas.width - MARGIN - em - bar / 2)
    key = canvas.place(middle - bar / 2, top + rows.height + below, bar, 0.7 * em, below=2.9 * em)
    plot_proximity(
        ax,
        subject.results.comparison,
        subject.clustering,
        method=subject.test,
        scale=scale,
        labels=rows.labels,
        column_labels=columns_named and rows.labels,
        label_size=min(rows.size, across / len(names) / LEADING) if columns_named else rows.size,
        key=key,
    )
    key.set_xlabel(f"{key.get_xlabel()}, {subject.test}")
    comparison, test = subject.results.comparison, subject.test
    values = (
        comparison.matrix("log10_p", method=test) if scale == "log" else comparison.proximity(method=test)
    )
    ordered = values.loc[names, names].rename_axis(index="measure", columns=None)
    return canvas, ordered.reset_index(allow_duplicates=True)


dendrogram_linear, proximity_linear = (partial(figure, scale="linear") for figure in (dendrogram, proximity))


def bundles(subject: Subject) -> Drawn:
    results, margin = subject.results, subject.results.settings["margin"]
    table, tree = results.bundles, results.area_tree
    names = table["measure"].tolist()
    canvas = Canvas(subject.options, "column" if len(names) <= MOST_FOR_A_COLUMN else "page")
    em, count = canvas.em, int(table["bundle"].max())
    _cut_key(
        canvas, f"margin {margin:g}: {counted(count, 'bundle')}", "bundle", COLOURS[0], count < len(names)
    )
    top, below = MARGIN + 1.3 * em, 3 * em
    rows = subject.rows(canvas, names, top + below, 0.3 if canvas.wide else 0.36, 1.4 * em)
    strip = canvas.place(MARGIN, top, 2.2 * em, rows.height)
    numbered_strip(strip, table["bundle"].tolist(), rows.pitch, canvas.small, colour=COLOURS[0])
    canvas.title(strip, "Bundle")
    left, right = MARGIN + 2.2 * em + rows.label_width + rows.dot + 6, canvas.width - MARGIN - 0.5 * em
    if canvas.wide:
        across = 0.17 * canvas.width
        auroc_panel(canvas.place(right - across, top, across, rows.height), subject, names, rows, 3, TRUNK)
        right -= across + 1.5 * em
    across = max(0.09 * canvas.width, 3.4 * em)
    support = canvas.place(right - across, top, across, rows.height)
    bars: dict[str, Any] = {"colors": "#A0A0A0", "linewidth": min(0.6 * rows.pitch, 0.7 * em)}
    support.hlines(np.arange(len(names)), 0, table["support"], **bars)
    rows.frame(support)
    support.set(xlim=(0, 1), xlabel="Support")
    support.set_xticks([0, 1])
    support.axvline(1, color=TRUNK, linewidth=0.4, clip_on=False)
    right -= across + 1.2 * em
    ax = canvas.place(left, top, right - left, rows.height, below=below)
    plot_bundles(
        ax, tree, margin, labels=rows.labels, label_size=rows.size, leaf_size=rows.dot, linewidth=rows.line
    )
    if right - left < 11 * em:
        ax.set_xlabel(ax.get_xlabel(), loc="right")
    areas = results.measures[["auroc", "auroc_low", "auroc_high"]]
    joins = table["measure"].map(_joins(tree, tree.heights))
    return canvas, table.assign(join_area=joins).join(areas, on="measure")
