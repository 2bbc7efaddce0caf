"""Figures with a row a measure: the dendrogram, the proximity matrix and the areas."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from rocequiv.figures.canvas import MARGIN, Canvas
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.figures.typography import text_width
from rocequiv.plots.colours import group_colour
from rocequiv.plots.proximity import plot_proximity
from rocequiv.plots.style import GUIDE
from rocequiv.plots.tree import AXIS_LABELS, CLASS_ALPHA, CUT, TRUNK, label_rows, plot_dendrogram, runs
from rocequiv.wording import p_text, percent

_LEGIBLE = 5.0  # points; the least that journals accept
_LEADING = 1.12
_MOST_FOR_A_COLUMN = 20


class _Rows:
    """The rows' height and labels. Where not all names can be legible, the best measures keep theirs.

    `reserved` is the height that other things need, and `share` the most of the width that names may take.
    """

    def __init__(
        self,
        canvas: Canvas,
        subject: Subject,
        names: list[str],
        reserved: float,
        share: float,
        tallest: float,
    ) -> None:
        legible = min(_LEGIBLE, canvas.small)
        self.pitch = min(
            max(tallest, 6 * canvas.em / len(names)), (canvas.free_height - reserved) / len(names)
        )
        shown = names
        if self.pitch < legible * _LEADING:
            canvas.note(f"Only some of the {len(names):,} measures are named.")
            self.pitch = (canvas.free_height - reserved) / len(names)
            shown = _spaced(names, subject, 1.5 * legible / self.pitch)
        self.size = max(legible, min(canvas.small, self.pitch / _LEADING))
        self.height = self.pitch * len(names)
        self.labels = subject.labels(shown, share * canvas.width, self.size)
        self.label_width = max(text_width(label, self.size) for label in self.labels.values())
        self.dot = min(0.62 * self.pitch, 0.55 * canvas.em)
        self.line = float(np.clip(self.pitch / 7, 0.45, 0.9))


def _spaced(names: list[str], subject: Subject, apart: float) -> list[str]:
    """Names whose rows lie at least `apart`: the selected measures first, then by AUROC."""
    row_of = {name: row for row, name in enumerate(names)}
    free, kept = np.ones(len(names), dtype=bool), []
    for name in [*subject.selected, *subject.names]:
        if free[row_of[name]]:
            kept.append(name)
            free &= np.abs(np.arange(len(names)) - row_of[name]) >= apart
    return kept


def dendrogram(subject: Subject, scale: str = "log") -> Drawn:
    table = subject.clustering.table
    names = table["measure"].tolist()
    canvas = Canvas(subject.options, "column" if len(names) <= _MOST_FOR_A_COLUMN else "page")
    em = canvas.em
    _tree_key(canvas, subject)
    top, below = MARGIN + 1.3 * em, 3 * em
    rows = _Rows(canvas, subject, names, top + below, 0.3 if canvas.wide else 0.42, 1.4 * em)
    strip = canvas.place(MARGIN, top, 2.2 * em, rows.height)
    _group_strip(strip, table, rows.pitch, canvas.small)
    strip.set_title("Group", size=canvas.small, pad=3)
    left = MARGIN + 2.2 * em + rows.label_width + rows.dot + 6
    right = canvas.width - MARGIN - em
    if canvas.wide:
        across = 0.22 * canvas.width
        _areas(canvas.place(right - across, top, across, rows.height), subject, names, rows, 4)
        right -= across + 1.5 * em
    ax = canvas.place(left, top, right - left, rows.height, below=below)
    _tree(ax, subject, scale, rows)
    label_rows(ax, names, rows.labels, rows.size, gap=rows.dot / 2 + 2)
    ax.set_xlabel(
        f"{AXIS_LABELS[scale]}, {subject.test}", loc="center" if right - left > 12 * em else "right"
    )
    return canvas, _tree_table(subject)


def _tree(ax: Axes, subject: Subject, scale: str, rows: _Rows) -> None:
    plot_dendrogram(
        ax, subject.clustering, scale=scale, labels=False, leaf_size=rows.dot, linewidth=rows.line
    )


def _tree_key(canvas: Canvas, subject: Subject) -> None:
    table, cut = subject.clustering.table, subject.clustering.log10_cut
    classes = int(table["class"].max())
    entries: list[tuple[Artist, str]] = [
        (
            Line2D([], [], **CUT),
            f"cut at p = {p_text(cut, 'figure')}: {classes:,} class{'es' * (classes > 1)}",
        )
    ]
    if classes < len(table):
        entries += [
            (Patch(color=TRUNK, alpha=CLASS_ALPHA, linewidth=0), "one class"),
            (Line2D([], [], color=TRUNK, marker="o", markersize=3.5, linestyle="none"), "its best AUROC"),
        ]
    canvas.key(entries)
    adjust = subject.results.settings["clustering"]["adjust"]
    if adjust != "none":
        method = {"holm": "Holm", "bh": "Benjamini-Hochberg"}[adjust]
        canvas.note(f"The cut is the level {subject.results.settings['alpha']:g} after {method} adjustment.")
    if not subject.clustering.tree.log10_p.any():
        canvas.note("Every merge is at p = 1, so the tree has no height.")


def _tree_table(subject: Subject) -> pd.DataFrame:
    """The leaves in order. The height at which each joins the one before determines the whole tree."""
    tree, table = subject.clustering.tree, subject.clustering.table
    first_leaf, joins = list(tree.names), {}
    for (upper, lower), log10_p in zip(tree.children.tolist(), tree.log10_p.tolist(), strict=True):
        first_leaf.append(first_leaf[upper])
        joins[first_leaf[lower]] = log10_p
    areas = subject.results.measures[["auroc", "auroc_low", "auroc_high"]]
    return table.assign(join_log10_p=table["measure"].map(joins)).join(areas, on="measure")


def _group_strip(ax: Axes, table: pd.DataFrame, pitch: float, size: float, *, upright: bool = True) -> None:
    """A bar in each group's colour, with its number where there is room: colours alone fail in grey."""
    groups, bars, colours, end = table["group"].tolist(), [], [], -np.inf
    size = min(size, max(pitch / _LEADING, _LEGIBLE)) if upright else size
    near, far = (0.76, 0.94) if upright else (0.06, 0.28)
    for start, stop in runs(groups):
        a, b, middle = start - 0.38, stop - 0.62, (start + stop - 1) / 2
        bars.append([(near, a), (near, b), (far, b), (far, a)])
        colours.append(group_colour(groups[start]))
        number = str(groups[start])
        half = (size * 1.1 if upright else text_width(number, size) + 1) / 2 / pitch
        if middle - half >= end and (len(number) < 3 or not upright):
            end = middle + half
            if upright:
                ax.text(0.66, middle, number, size=size, ha="right", va="center_baseline")
            else:
                ax.text(middle, 0.42, number, size=size, ha="center", va="baseline")
    corners = np.array(bars)[:, :, :: 1 if upright else -1]
    ax.add_collection(PolyCollection(list(corners), facecolors=colours, linewidths=0), autolim=False)
    if upright:
        ax.set(xlim=(0, 1), ylim=(len(groups) - 0.5, -0.5))
    else:
        ax.set(xlim=(-0.5, len(groups) - 0.5), ylim=(0, 1))
    ax.set_axis_off()


def proximity(subject: Subject, scale: str = "log") -> Drawn:
    table = subject.clustering.table
    names = table["measure"].tolist()
    canvas = Canvas(subject.options, "column" if len(names) <= 6 else "page")
    em, share = canvas.em, 0.27 if canvas.wide else 0.3
    tree_width, strip_height, key_height = 0.15 * canvas.width, 1.4 * em, 4.4 * em
    reserved = MARGIN + strip_height + key_height + em
    columns_named = (0.8 - share) * canvas.width / len(names) >= 1.25 * min(canvas.small, _LEGIBLE)
    reserved += columns_named * share * canvas.width
    tallest = max(1.2 * em, min(3.2 * em, (0.8 - share) * canvas.width / len(names)))
    if not columns_named:
        canvas.note("Columns are in the order of the rows. Numbers and frames mark the groups.")
    rows = _Rows(canvas, subject, names, reserved, share, tallest)
    left = MARGIN + em + tree_width + rows.dot / 2 + rows.label_width + 6
    across = min(canvas.width - MARGIN - 1 - left, max(rows.height, 3.2 * em * len(names)))
    spare = (canvas.width - MARGIN - 1 - left - across) / 2
    left, top = left + spare, MARGIN + strip_height

    tree = canvas.place(MARGIN + em + spare, top, tree_width, rows.height)
    _tree(tree, subject, scale, rows)
    tree.invert_xaxis()
    tree.xaxis.label.set_fontsize(canvas.small)
    strip = canvas.place(left, MARGIN, across, strip_height - 1)
    _group_strip(strip, table, across / len(names), canvas.small, upright=False)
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
        label_size=min(rows.size, across / len(names) / _LEADING) if columns_named else rows.size,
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


def auroc(subject: Subject) -> Drawn:
    canvas, names = Canvas(subject.options, "column"), subject.names
    group_key(canvas, subject, marker="o", markersize=3.5, linestyle="none")
    top, below = MARGIN + 0.5 * canvas.em, 3 * canvas.em
    rows = _Rows(canvas, subject, names, top + below, 0.5, 1.4 * canvas.em)
    left = MARGIN + rows.label_width + 3
    across = canvas.width - left - MARGIN - 2.6 * canvas.em
    ax = canvas.place(left, top, across, rows.height, below=below)
    _areas(ax, subject, names, rows, max(2, min(8, int(across / canvas.em / 3.5))))
    label_rows(ax, names, rows.labels, rows.size)
    numbers = canvas.place(canvas.width - MARGIN, top, MARGIN, rows.height)
    numbers.set(ylim=ax.get_ylim())
    numbers.set_axis_off()
    table = subject.results.measures[["auroc", "auroc_low", "auroc_high"]]
    label_rows(numbers, names, {name: f"{table.at[name, 'auroc']:.3f}" for name in rows.labels}, rows.size, 0)
    return canvas, table.assign(group=table.index.map(subject.group)).reset_index()


def group_key(canvas: Canvas, subject: Subject, **line: object) -> None:
    """Name the groups' colours, unless there are so many that they repeat."""
    count = max(subject.group.values())
    if count <= 12:
        handles = [Line2D([], [], color=group_colour(group)) for group in range(1, count + 1)]
        for handle in handles:
            handle.set(**line)
        canvas.key([(handle, f"group {group}") for group, handle in enumerate(handles, 1)])


def _areas(ax: Axes, subject: Subject, names: list[str], rows: _Rows, ticks: int) -> None:
    table, y = subject.results.measures.loc[names], np.arange(len(names))
    colours = [subject.colour(name) for name in names]
    if len(rows.labels) == len(names):
        ax.hlines(y, 0, 1, transform=ax.get_yaxis_transform(), color="#E8E8E8", linewidth=0.4, zorder=0)
    ax.hlines(y, table["auroc_low"], table["auroc_high"], colors=colours, linewidth=rows.line)
    ax.scatter(table["auroc"], y, s=max(0.75 * rows.dot, 1) ** 2, c=colours, linewidths=0, zorder=3)
    low, high = table["auroc_low"].min(), table["auroc_high"].max()
    pad = max(0.05 * (high - low), 0.005)
    ax.axvline(0.5, **GUIDE)
    ax.set(xlim=(low - pad, high + pad), ylim=(len(names) - 0.5, -0.5), yticks=[])
    ax.set_xlabel(f"AUROC, {percent(subject.results.settings['confidence'])} CI")
    ax.xaxis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    ax.spines[["left", "top", "right"]].set_visible(False)
