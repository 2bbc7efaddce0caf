"""Figures of the measures' trees: the dendrogram, the proximity matrix and the bundles."""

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
from rocequiv.figures.rows import LEADING, LEGIBLE, MOST_FOR_A_COLUMN, Rows, dot, strip_above, strip_beside
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.figures.typography import text_width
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
    top = MARGIN + 1.3 * em
    below = 3 * em
    rows = subject.rows(canvas, names, top + below, share=0.3 if canvas.wide else 0.42, tallest=1.4 * em)
    colours = [subject.colour(name) for name in names]
    strip = canvas.place(MARGIN, top, 2.2 * em, rows.height)
    strip_beside(strip, table["group"].tolist(), colours, rows.pitch, canvas.small)
    canvas.title(strip, "Group")
    left = MARGIN + 2.2 * em + rows.label_width + rows.dot + 6
    right = canvas.width - MARGIN - em
    if canvas.wide:
        across = 0.22 * canvas.width
        auroc_panel(canvas.place(right - across, top, across, rows.height), subject, rows, colours, ticks=4)
        right -= across + 1.5 * em
    ax = canvas.place(left, top, right - left, rows.height, below=below)
    _tree(ax, subject, scale, rows)
    label_rows(ax, names, rows.labels, rows.size, gap=rows.dot / 2 + 2)
    label = f"{AXIS_LABELS[scale]}, {subject.test_title}"
    ax.set_xlabel(label, loc="center" if text_width(label, em) < right - left else "right")
    return canvas, _tree_table(subject)


def dendrogram_linear(subject: Subject) -> Drawn:
    return dendrogram(subject, "linear")


def _tree(ax: Axes, subject: Subject, scale: str, rows: Rows) -> None:
    plot_dendrogram(
        ax,
        subject.clustering,
        scale=scale,
        labels=False,
        leaf_size=rows.dot,
        linewidth=rows.line,
        palette=subject.options.palette,
    )


def _cut_key(canvas: Canvas, cut: str, part: str, colour: str, has_members: bool) -> None:
    entries: list[tuple[Artist, str]] = [(Line2D([], [], **CUT), cut)]
    if has_members:
        entries += [
            (Patch(color=colour, alpha=CLASS_ALPHA, linewidth=0), f"{part} with several members"),
            (dot(colour), f"highest AUROC in its {part}"),
            (dot(colour, filled=False), "other member"),
        ]
    canvas.key(entries)


def _tree_key(canvas: Canvas, subject: Subject) -> None:
    table = subject.clustering.table
    cut = subject.clustering.log10_cut
    classes = int(table["class"].max())
    words = f"cut at p = {p_text(cut, 'figure')}: {counted(classes, 'class', 'classes')}"
    _cut_key(canvas, words, "class", TRUNK, classes < len(table))
    adjust = subject.results.settings["clustering"]["adjust"]
    if adjust != "none":
        method = {"holm": "Holm", "bh": "Benjamini-Hochberg"}[adjust]
        canvas.remark(
            f"The cut is the level {subject.results.settings['alpha']:g} after {method} adjustment."
        )
    if not subject.clustering.tree.log10_p.any():
        canvas.note("Every merge is at p = 1, so the tree has no height.")


def _joins(tree: Hierarchy, heights: np.ndarray) -> dict[str, float]:
    """The height at which each leaf joins the one before it. These heights determine the whole tree."""
    first_leaf = list(tree.names)
    joins = {}
    for (upper, lower), height in zip(tree.children.tolist(), heights.tolist(), strict=True):
        first_leaf.append(first_leaf[upper])
        joins[first_leaf[lower]] = height
    return joins


def _tree_table(subject: Subject) -> pd.DataFrame:
    tree = subject.clustering.tree
    table = subject.clustering.table
    joins = _joins(tree, tree.log10_p)
    areas = subject.results.measures[["auroc", "auroc_low", "auroc_high"]]
    return table.assign(join_log10_p=table["measure"].map(joins)).join(areas, on="measure")


def proximity(subject: Subject, scale: str = "log") -> Drawn:
    table = subject.clustering.table
    names = table["measure"].tolist()
    canvas = Canvas(subject.options, "column" if len(names) <= 6 else "page")
    em = canvas.em
    name_share = 0.27 if canvas.wide else 0.3
    cell_width = (0.8 - name_share) * canvas.width / len(names)
    columns_named = cell_width >= 1.25 * min(canvas.small, LEGIBLE)
    strip_height = 1.4 * em
    top = MARGIN + strip_height
    reserved = top + 5.4 * em  # the colour bar, with its labels
    if columns_named:
        reserved += name_share * canvas.width
    else:
        canvas.note("Columns are in the order of the rows. Numbers and frames mark the groups.")
    rows = subject.rows(canvas, names, reserved, name_share, tallest=max(1.2 * em, min(3.2 * em, cell_width)))

    tree_width = 0.15 * canvas.width
    left = MARGIN + em + tree_width + rows.dot / 2 + rows.label_width + 6
    room = canvas.width - MARGIN - 1 - left
    across = min(room, max(rows.height, 3.2 * em * len(names)))
    indent = (room - across) / 2  # centres a small matrix
    left += indent
    tree = canvas.place(MARGIN + em + indent, top, tree_width, rows.height)
    _tree(tree, subject, scale, rows)
    tree.invert_xaxis()
    tree.xaxis.label.set_fontsize(canvas.small)
    strip = canvas.place(left, MARGIN, across, strip_height - 1)
    colours = [subject.colour(name) for name in names]
    strip_above(strip, table["group"].tolist(), colours, across / len(names), canvas.small)
    ax = canvas.place(left, top, across, rows.height)

    gap = rows.label_width + em if columns_named else em
    if indent or not canvas.wide:
        gap = max(gap, 3.2 * em)  # the colour bar reaches under the tree's axis
    bar = min(canvas.inner_width - 2 * em, 26 * em)
    middle = min(left + across / 2, canvas.width - MARGIN - em - bar / 2)
    key = canvas.place(middle - bar / 2, top + rows.height + gap, bar, 0.7 * em, below=2.9 * em)
    plot_proximity(
        ax,
        subject.results.comparison,
        subject.clustering,
        method=subject.test,
        scale=scale,
        labels=rows.labels,
        column_labels=rows.labels if columns_named else False,
        label_size=min(rows.size, across / len(names) / LEADING) if columns_named else rows.size,
        key=key,
        palette=subject.options.palette,
    )
    key.set_xlabel(f"{key.get_xlabel()}, {subject.test_title}")
    if scale == "log":
        values = subject.results.comparison.matrix("log10_p", method=subject.test)
    else:
        values = subject.results.comparison.proximity(method=subject.test)
    ordered = values.loc[names, names].rename_axis(index="measure", columns=None)
    return canvas, ordered.reset_index(allow_duplicates=True)


def proximity_linear(subject: Subject) -> Drawn:
    return proximity(subject, "linear")


def bundles(subject: Subject) -> Drawn:
    results = subject.results
    margin = results.settings["margin"]
    table = results.bundles
    tree = results.area_tree
    names = table["measure"].tolist()
    canvas = Canvas(subject.options, "column" if len(names) <= MOST_FOR_A_COLUMN else "page")
    em = canvas.em
    accent = canvas.palette.accent
    count = int(table["bundle"].max())
    _cut_key(canvas, f"margin {margin:g}: {counted(count, 'bundle')}", "bundle", accent, count < len(names))
    top = MARGIN + 1.3 * em
    below = 3 * em
    rows = subject.rows(canvas, names, top + below, share=0.3 if canvas.wide else 0.36, tallest=1.4 * em)
    strip = canvas.place(MARGIN, top, 2.2 * em, rows.height)
    strip_beside(strip, table["bundle"].tolist(), [accent] * len(names), rows.pitch, canvas.small)
    canvas.title(strip, "Bundle")
    left = MARGIN + 2.2 * em + rows.label_width + rows.dot + 6
    right = canvas.width - MARGIN - 0.5 * em
    if canvas.wide:
        across = 0.17 * canvas.width
        areas_panel = canvas.place(right - across, top, across, rows.height)
        auroc_panel(areas_panel, subject, rows, [TRUNK] * len(names), ticks=3)
        right -= across + 1.5 * em
    across = max(0.09 * canvas.width, 3.4 * em)
    support = canvas.place(right - across, top, across, rows.height)
    thickness = min(0.6 * rows.pitch, 0.7 * em)
    support.hlines(np.arange(len(names)), 0, table["support"], colors="#A0A0A0", linewidth=thickness)
    rows.frame(support)
    support.set(xlim=(0, 1), xlabel="Support")
    support.set_xticks([0, 1])
    support.axvline(1, color=TRUNK, linewidth=0.4, clip_on=False)
    right -= across + 1.2 * em
    ax = canvas.place(left, top, right - left, rows.height, below=below)
    plot_bundles(
        ax,
        tree,
        margin,
        labels=rows.labels,
        label_size=rows.size,
        leaf_size=rows.dot,
        linewidth=rows.line,
        palette=subject.options.palette,
    )
    if right - left < 11 * em:
        ax.set_xlabel(ax.get_xlabel(), loc="right")
    areas = results.measures[["auroc", "auroc_low", "auroc_high"]]
    joins = table["measure"].map(_joins(tree, tree.heights))
    return canvas, table.assign(join_area=joins).join(areas, on="measure")
