"""Figures of many ROC curves: all of them, by class and by group."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from rocequiv._base.text import counted
from rocequiv.figures.canvas import Canvas, Entries
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.figures.typography import text_width
from rocequiv.plots.parts import padded
from rocequiv.plots.style import GUIDE, plain
from rocequiv.results.naming import capital
from rocequiv.roc import RocCurve

_MOST_CLASSES, _MOST_GROUPS, _MOST_NUMBERED = 6, 24, 12


def outline(curve: RocCurve, steps: int = 500) -> np.ndarray:
    """Rows (fpr, tpr): exact points of the curve, whose polygon stays within 1 / steps of it."""
    points = np.column_stack([curve.fpr, curve.tpr])[curve.corners]
    if len(points) <= steps:
        return points
    walked = points.sum(axis=1) * steps / 2
    kept = np.diff(np.floor(walked), prepend=-1) > 0
    kept[:-1] |= np.diff(walked) > 0.4  # the start of a long stretch, such as a tie
    kept[-1] = True
    return points[kept]


def outlines(subject: Subject, names: list[str]) -> dict[str, np.ndarray]:
    steps = 500 if len(names) <= 20 else 300 if len(names) <= 150 else 100
    return {name: outline(RocCurve(subject.results.ranking(name)), steps) for name in names}


def points_table(lines: dict[str, np.ndarray], x: str = "fpr", y: str = "tpr") -> pd.DataFrame:
    points = np.concatenate(list(lines.values()))
    names = np.repeat(np.array(list(lines), dtype=object), [len(line) for line in lines.values()])
    return pd.DataFrame({"measure": names, x: points[:, 0], y: points[:, 1]})


def roc_frame(ax: Axes, subject: Subject) -> None:
    ax.plot([0, 1], [0, 1], **{**GUIDE, "linewidth": 0.6})
    ax.set(xlim=padded(), ylim=padded(), xlabel=capital(subject.words.fpr), ylabel=capital(subject.words.tpr))


def measure_key(canvas: Canvas, subject: Subject, lines: dict, column: str | None, further: Entries) -> None:
    """Name the lines of measures, each with its value in a column of measures.tsv."""
    words = {"auroc": "AUROC", "average_precision": "AP"}
    values = {
        name: f" ({words[column]} {subject.results.measures.at[name, column]:.3f})" if column else ""
        for name in lines
    }
    room = canvas.key_room - max(text_width(f"x{value}", canvas.small) for value in values.values())
    labels = subject.labels(list(lines), room, canvas.small)
    canvas.key([*((line, labels[name] + values[name]) for name, line in lines.items()), *further])


def named_curves(
    canvas: Canvas, ax: Axes, subject: Subject, lines: dict[str, np.ndarray], further: Entries = ()
) -> None:
    styles = subject.styles(list(lines))
    roc_frame(ax, subject)
    measure_key(
        canvas, subject, {n: ax.plot(*xy.T, **styles[n])[0] for n, xy in lines.items()}, "auroc", further
    )


def _bundle(ax: Axes, subject: Subject, lines: dict[str, np.ndarray]) -> None:
    """Thin curves in their groups' colours, the first on top."""
    names = list(lines)[::-1]
    ax.add_collection(
        LineCollection(
            [lines[name] for name in names],
            colors=[subject.colour(name) for name in names],
            linewidths=float(np.clip(2.2 / len(names) ** 0.35, 0.25, 0.9)),
        ),
        autolim=False,
    )


def _number_groups(ax: Axes, subject: Subject, lines: dict[str, np.ndarray], size: float) -> None:
    """Each group's number on its middle curve, at its own place along the diagonal, so that none meet."""
    count = min(max(subject.group.values()), _MOST_NUMBERED)
    for group in range(1, count + 1):
        members = [name for name in subject.names if subject.group[name] == group]
        line = lines[members[len(members) // 2]]
        walked = 0.4 + 1.2 * (group - 0.5) / count
        x, y = (float(np.interp(walked, line.sum(axis=1), rate)) for rate in line.T)
        ring = {"boxstyle": "circle,pad=0.15", "fc": "white", "ec": subject.colour(members[0]), "lw": 0.8}
        x, y = np.clip([x, y], 0.02, 0.98)
        ax.text(x, y, str(group), size=size, ha="center", va="center", bbox=ring)


def roc(subject: Subject) -> Drawn:
    all_named = len(subject.selected) == len(subject.names)
    canvas = Canvas(subject.options, "column" if all_named else "page")
    lines, noun = outlines(subject, subject.names), subject.words.measure
    if all_named:
        (few,) = canvas.panels(1, 1)
    else:
        everything, few = canvas.panels(2, 1 + canvas.wide)
        roc_frame(everything, subject)
        _bundle(everything, subject, lines)
        _number_groups(everything, subject, lines, canvas.small)
        everything.set_title(f"(a) All {counted(len(lines), noun)}, by group")
        few.set_title(f"(b) {'Selected' if subject.chosen else 'Typical'} {noun}s")
    named_curves(canvas, few, subject, {name: lines[name] for name in subject.selected})
    subject.note_missing(canvas, subject.options.measures)
    table = points_table(lines)
    table.insert(1, "group", table["measure"].map(subject.group))
    return canvas, table


def classes(subject: Subject) -> Drawn:
    """The classes of the user's measures; else the best class and those with the most members."""
    table = subject.clustering.table
    sizes = table["class"].value_counts().sort_index()
    largest = sizes[sizes > 1].sort_values(ascending=False, kind="stable").index
    numbers = table.set_index("measure").loc[subject.chosen, "class"].tolist()[:_MOST_GROUPS]
    numbers = numbers or sorted(
        [*dict.fromkeys([1, *(sizes.index if largest.empty else largest)])][:_MOST_CLASSES]
    )
    canvas, points = _panels(subject, "class", list(dict.fromkeys(numbers)))
    if largest.empty:
        canvas.note(f"No class has two members: every {subject.words.measure} stands alone.")
    subject.note_missing(canvas, subject.options.measures)
    return canvas, points


def groups(subject: Subject) -> Drawn:
    count = max(subject.group.values())
    canvas, points = _panels(subject, "group", list(range(1, min(count, _MOST_GROUPS) + 1)))
    if count > _MOST_GROUPS:
        canvas.note(f"These are the first {_MOST_GROUPS} of {count:,} groups.")
    return canvas, points


def _panels(subject: Subject, part: str, numbers: list[int]) -> Drawn:
    """A panel for each of these classes or groups, before the span of all curves."""
    canvas = Canvas(subject.options, "column" if len(numbers) == 1 else "page")
    most = max(1, int(canvas.width / canvas.em / (15 if len(numbers) > 9 or not canvas.wide else 19)))
    columns = math.ceil(len(numbers) / math.ceil(len(numbers) / most))
    axes = canvas.panels(len(numbers), columns)
    side = (canvas.width - 3.3 * canvas.em) / columns - canvas.em
    lines, part_of = outlines(subject, subject.names), subject.clustering.table.set_index("measure")[part]
    grid = np.linspace(0, 1, 201)
    heights = np.array([np.interp(grid, *line.T) for line in lines.values()])
    for index, (ax, number) in enumerate(zip(axes, numbers, strict=True)):
        members = [name for name in subject.names if part_of[name] == number]
        ax.fill_between(grid, heights.min(axis=0), heights.max(axis=0), color="#ECECEC", linewidth=0)
        roc_frame(ax, subject)
        _bundle(ax, subject, {name: lines[name] for name in members})
        ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        ax.set_title(f"{part.capitalize()} {number}: {counted(len(members), subject.words.measure)}")
        if index % columns:
            ax.set_ylabel("")
            ax.tick_params(labelleft=False)
        if index // columns < (len(numbers) - 1) // columns:
            ax.set_xlabel("")
            ax.tick_params(labelbottom=False)
        _list_members(ax, subject, members, side, 0.9 * canvas.small, [lines[name] for name in members])
    canvas.note(f"Under the test {subject.test}. The grey area spans all {subject.words.measure}s' curves.")
    table = points_table({name: line for name, line in lines.items() if part_of[name] in numbers})
    table.insert(0, part, table["measure"].map(part_of))
    return canvas, table.sort_values(part, kind="stable", ignore_index=True)


def _list_members(
    ax: Axes, subject: Subject, members: list[str], side: float, size: float, lines: list[np.ndarray]
) -> None:
    """Names in the corner that the curves leave free, shortened to keep clear of them."""
    above = subject.results.measures.loc[members, "auroc"].mean() < 0.45
    step = 1.25 * size / side
    count = min(len(members), max(2, int(0.36 / step)))
    more = len(members) - count + 1 if count < len(members) else 0
    # Seen from the other corner, a curve below the diagonal lies above it.
    points = [1 - line[::-1] if above else line for line in lines]
    points.append(np.array([(0, 0), (1, 1)]))
    reach = max(float(np.interp(0.03 + count * step, line[:, 1], line[:, 0])) for line in points)
    labels = subject.labels(members[: count - bool(more)], max(0.95 - reach, 0.45) * side, size)
    texts = [*labels.values(), *[f"and {more:,} more"] * bool(more)]
    ax.text(
        *((0.03, 0.97) if above else (0.97, 0.03)),
        plain("\n".join(texts)),
        transform=ax.transAxes,
        size=size,
        ha="left" if above else "right",
        va="top" if above else "bottom",
    )
