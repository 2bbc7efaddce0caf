"""Figures with one panel of ROC curves for each class or group."""

import numpy as np
from matplotlib.axes import Axes

from rocequiv._base.text import counted
from rocequiv.figures.canvas import Canvas, even_columns
from rocequiv.figures.curves import Outlines, outlines, points_table, roc_frame, thin_curves
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.plots.style import plain

_MOST_CLASSES = 6
_MOST_PANELS = 24


def classes(subject: Subject) -> Drawn:
    """The classes of the user's measures. By default, the best class and those with the most members."""
    table = subject.clustering.table
    sizes = table["class"].value_counts().sort_index()
    largest = sizes[sizes > 1].sort_values(ascending=False, kind="stable").index
    if subject.chosen:
        of_chosen = table.set_index("measure").loc[subject.chosen[:_MOST_PANELS], "class"]
        numbers = of_chosen.unique().tolist()
    else:
        others = sizes.index if largest.empty else largest
        numbers = sorted([1, *(number for number in others if number != 1)][:_MOST_CLASSES])
    canvas, points = _panels(subject, "class", numbers)
    if largest.empty:
        canvas.remark(f"No class has two members: every {subject.terms.measure} stands alone.")
    subject.remark_on_missing(canvas, subject.options.measures)
    return canvas, points


def groups(subject: Subject) -> Drawn:
    count = max(subject.group.values())
    canvas, points = _panels(subject, "group", list(range(1, min(count, _MOST_PANELS) + 1)))
    if count > _MOST_PANELS:
        canvas.remark(f"These are the first {_MOST_PANELS} of {count:,} groups.")
    return canvas, points


def _panels(subject: Subject, part: str, numbers: list[int]) -> Drawn:
    """`part` is "class" or "group". Behind the curves of each lies the area that all curves span."""
    canvas = Canvas(subject.options, "column" if len(numbers) == 1 else "page")
    narrowest_panel = (15 if len(numbers) > 9 or not canvas.wide else 19) * canvas.em
    columns = even_columns(len(numbers), int(canvas.width / narrowest_panel))
    axes = canvas.panels(len(numbers), columns)
    side = (canvas.width - 3.3 * canvas.em) / columns - canvas.em
    lines = outlines(subject, subject.names)
    part_of = subject.clustering.table.set_index("measure")[part]
    grid = np.linspace(0, 1, 201)
    heights = np.array([np.interp(grid, line[:, 0], line[:, 1]) for line in lines.values()])
    last_row = (len(numbers) - 1) // columns
    for index, (ax, number) in enumerate(zip(axes, numbers, strict=True)):
        members = {name: line for name, line in lines.items() if part_of[name] == number}
        ax.fill_between(grid, heights.min(axis=0), heights.max(axis=0), color="#ECECEC", linewidth=0)
        roc_frame(ax, subject)
        colours = ["black" if canvas.palette.is_grey else subject.colour(name) for name in members]
        thin_curves(ax, members, colours)
        ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        ax.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])
        ax.set_title(f"{part.capitalize()} {number}: {counted(len(members), subject.terms.measure)}")
        if index % columns:
            ax.set_ylabel("")
            ax.tick_params(labelleft=False)
        if index // columns < last_row:
            ax.set_xlabel("")
            ax.tick_params(labelbottom=False)
        _list_members(ax, subject, members, side, 0.9 * canvas.small)
    canvas.note(f"The shaded area spans the curves of all {subject.terms.measure}s.")
    table = points_table({name: line for name, line in lines.items() if part_of[name] in numbers})
    table.insert(0, part, table["measure"].map(part_of))
    return canvas, table.sort_values(part, kind="stable", ignore_index=True)


def _list_members(ax: Axes, subject: Subject, members: Outlines, side: float, size: float) -> None:
    """Write the names in the corner that the curves leave free, shortened to keep clear of the curves."""
    names = list(members)
    in_top_corner = subject.results.measures.loc[names, "auroc"].mean() < 0.45
    line_height = 1.25 * size / side
    count = min(len(names), max(2, int(0.36 / line_height)))
    # Seen from the top corner, a curve below the diagonal lies above it.
    curves = [1 - line[::-1] if in_top_corner else line for line in members.values()]
    curves.append(np.array([(0, 0), (1, 1)]))
    reach = max(float(np.interp(0.03 + count * line_height, line[:, 1], line[:, 0])) for line in curves)
    listed = names if count == len(names) else names[: count - 1]
    texts = list(subject.labels(listed, max(0.95 - reach, 0.45) * side, size).values())
    if len(listed) < len(names):
        texts.append(f"and {len(names) - len(listed):,} more")
    text = plain("\n".join(texts))
    if in_top_corner:
        ax.text(0.03, 0.97, text, transform=ax.transAxes, size=size, ha="left", va="top")
    else:
        ax.text(0.97, 0.03, text, transform=ax.transAxes, size=size, ha="right", va="bottom")
