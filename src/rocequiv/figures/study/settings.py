"""The figure of what each varied setting does, in each data set."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from rocequiv._base.text import capital, counted
from rocequiv.figures.canvas import Canvas, even_columns
from rocequiv.figures.options import FigureOptions
from rocequiv.figures.study.featured import featured
from rocequiv.figures.subject import Drawn
from rocequiv.figures.typography import fitted, heading, shortened, text_width
from rocequiv.plots.style import MARKERS, plain
from rocequiv.results.naming import criterion_heading
from rocequiv.study.naming import in_order, setting_title, value_title
from rocequiv.study.pooling import means
from rocequiv.study.results import Study

_NAMED_MEASURES = 5
_MOST_COLUMNS = 4
_MOST_PANEL_ROWS = 5
_FAINT = "#C8C8C8"
_DATASET = "data set"  # stands in for a setting where none is varied


class _Axis(NamedTuple):
    title: str
    levels: list[str]
    labels: list[str]
    is_ordered: bool  # only then do lines join the levels


def settings(study: Study, options: FigureOptions) -> Drawn:
    """Where nothing is varied, one panel has the data sets along its axis."""
    table = _values(study)
    x_axes = _x_axes(study)
    panels = [(key, dataset) for key in x_axes for dataset in table["dataset"].unique()]
    canvas = Canvas(options, "column" if len(panels) == 1 else "page")
    most_columns = int(np.clip(canvas.width / canvas.em / 14, 1, _MOST_COLUMNS))
    shown = panels[: _MOST_PANEL_ROWS * most_columns]
    if len(shown) < len(panels):
        canvas.remark(f"Only {len(shown)} of the {len(panels):,} panels are shown.")
    columns = even_columns(len(shown), most_columns)
    aspect = 0.35 if columns == 1 and canvas.wide else 0.8
    room = (canvas.width - 4 * canvas.em) / columns - 3 * canvas.em
    names = featured(study, options, _NAMED_MEASURES)
    padding = max(0.06 * (table["value"].max() - table["value"].min()), 0.005)

    for index, ax in enumerate(canvas.panels(len(shown), columns, aspect=aspect)):
        key, dataset = shown[index]
        own = table[(table["setting"] == key) & (table["dataset"] == dataset)]
        _draw_panel(canvas, ax, own, x_axes[key], names)
        _name_levels(canvas, ax, x_axes[key], room)
        ax.set(ylim=(table["value"].min() - padding, table["value"].max() + padding))
        ax.set_title(plain(shortened(study.words.title(dataset), room, canvas.em)))
        if index % columns == 0:
            ax.set_ylabel(
                heading(criterion_heading(study.criterion), max(aspect * room, 7 * canvas.em), canvas.em)
            )
    _add_key(canvas, study, names, has_lines=any(axis.is_ordered for axis in x_axes.values()))
    return canvas, table


def _values(study: Study) -> pd.DataFrame:
    """Each measure's mean at each level of each setting, over the other settings."""
    table = study.leading(study.ranks)
    parts = [table.assign(setting=key, level=table[key]) for key in study.varied]
    parts = parts or [table.assign(dataset="", setting=_DATASET, level=table["dataset"])]
    return means(pd.concat(parts, ignore_index=True), ["dataset", "setting", "level", "measure"], ["value"])


def _x_axes(study: Study) -> dict[str, _Axis]:
    if not study.varied:
        return {_DATASET: _Axis(capital(study.words.one), study.datasets, study.datasets, is_ordered=False)}
    axes = {}
    for key, values in study.varied.items():
        levels, is_ordered = in_order(values)
        axes[key] = _Axis(capital(setting_title(key)), levels, list(map(value_title, levels)), is_ordered)
    return axes


def _style(canvas: Canvas, number: int, *, has_lines: bool) -> dict[str, Any]:
    style = {"marker": MARKERS[number], "markersize": 3.2, "linewidth": 1}
    return canvas.line_style(number, style if has_lines else style | {"linestyle": "none"})


def _draw_panel(canvas: Canvas, ax: Axes, rows: pd.DataFrame, axis: _Axis, names: list[str]) -> None:
    values = rows.pivot(index="level", columns="measure", values="value").reindex(axis.levels)
    positions = np.arange(len(axis.levels), dtype=float)
    others = values.drop(columns=names, errors="ignore").to_numpy()
    if others.size and axis.is_ordered:
        ax.plot(positions, others, color=_FAINT, linewidth=0.5, zorder=1)
    elif others.size:
        starts = np.broadcast_to(positions[:, None] - 0.35, others.shape).ravel()
        ax.hlines(others.ravel(), starts, starts + 0.7, color=_FAINT, linewidth=0.5, zorder=1)
    for number, name in enumerate(names):
        if name in values:
            # Without lines, markers stand side by side so that none hides another.
            shift = 0 if axis.is_ordered else 0.6 * (number - (len(names) - 1) / 2) / len(names)
            ax.plot(positions + shift, values[name], **_style(canvas, number, has_lines=axis.is_ordered))


def _name_levels(canvas: Canvas, ax: Axes, axis: _Axis, room: float) -> None:
    """As many levels are named as fit."""
    count = len(axis.labels)
    widest = min(max(text_width(label, canvas.small) for label in axis.labels), 4 * canvas.em)
    step = math.ceil(count / max(room // (widest + 0.5 * canvas.em), 1))
    titles = {str(position): label for position, label in enumerate(axis.labels)}
    named = fitted(list(titles)[::step], room * step / count - 0.3 * canvas.em, canvas.small, titles)
    ax.set_xticks(range(0, count, step), [plain(label) for label in named.values()])
    ax.set_xlim(-0.5, count - 0.5)
    ax.set_xlabel(plain(shortened(axis.title, room, canvas.em)))


def _add_key(canvas: Canvas, study: Study, names: list[str], *, has_lines: bool) -> None:
    labels = fitted(names, canvas.key_room, canvas.small, study.titles)
    entries: list[tuple[Artist, str]] = [
        (Line2D([], [], **_style(canvas, number, has_lines=has_lines)), labels[name])
        for number, name in enumerate(names)
    ]
    if others := len(study.standings()) - len(names):
        entries.append((Line2D([], [], color=_FAINT, linewidth=0.8), counted(others, f"other {study.noun}")))
    canvas.key(entries)
