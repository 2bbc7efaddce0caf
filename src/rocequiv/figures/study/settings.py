"""The figure of what each varied setting does, in each data set."""

import math

import pandas as pd
from matplotlib.axes import Axes

from rocequiv.figures.canvas import Canvas
from rocequiv.figures.options import FigureOptions
from rocequiv.figures.subject import Drawn
from rocequiv.figures.typography import fitted, shortened, text_width
from rocequiv.plots.style import MARKERS, line_style, plain
from rocequiv.results.naming import criterion_heading, well_known
from rocequiv.study.pooling import means
from rocequiv.study.results import Study

_TYPICAL, _MOST_PANELS, _MOST_COLUMNS = 5, 20, 4


def settings(study: Study, options: FigureOptions) -> Drawn:
    """Where nothing is varied, one panel has the data sets along its axis."""
    ranked = study.standings().index.tolist()
    chosen = [name for name in options.measures if name in ranked][: len(MARKERS)]
    names = chosen or list(dict.fromkeys([ranked[0], *well_known(ranked), *ranked]))[:_TYPICAL]
    table, levels = _values(study), study.varied or {"data set": study.datasets}
    panels = [(key, dataset) for key in levels for dataset in table["panel"].unique()]
    canvas = Canvas(options, "column" if len(panels) == 1 else "page")
    most = max(1, min(_MOST_COLUMNS, int(canvas.width / canvas.em / 14)))
    shown = panels[: _MOST_PANELS * most // _MOST_COLUMNS]
    columns = math.ceil(len(shown) / math.ceil(len(shown) / most))
    axes = canvas.panels(len(shown), columns, aspect=0.7 if columns > 1 or not canvas.wide else 0.35)
    room, lines = (canvas.width - 4 * canvas.em) / columns - 3 * canvas.em, {}
    drawn = table[table["measure"].isin(names)]
    pad = max(0.06 * (drawn["value"].max() - drawn["value"].min()), 0.005)
    for index, (ax, (key, dataset)) in enumerate(zip(axes, shown, strict=True)):
        own = drawn[(drawn["setting"] == key) & (drawn["panel"] == dataset)]
        for number, name in enumerate(names):
            values = own[own["measure"] == name].set_index("level")["value"].reindex(levels[key])
            style = line_style(number, {"marker": MARKERS[number], "markersize": 3, "linewidth": 1})
            (lines[name],) = ax.plot(range(len(values)), values.to_numpy(), **style)
        _ticks(ax, canvas, levels[key], room)
        ax.set(ylim=(drawn["value"].min() - pad, drawn["value"].max() + pad))
        ax.set_xlabel(
            plain(
                shortened(
                    key if text_width(key, canvas.em) < room else key.rpartition(".")[2], room, canvas.em
                )
            )
        )
        ax.set_title(plain(shortened(dataset, room, canvas.em)))
        if index % columns == 0:
            ax.set_ylabel(
                criterion_heading(study.criterion) if study.criterion == "auroc" or columns == 1 else "Value"
            )
    labels = fitted(names, canvas.key_room, canvas.small, study.titles)
    canvas.key([(lines[name], labels[name]) for name in names])
    if len(shown) < len(panels):
        canvas.note(f"The page has room for {len(shown)} of the {len(panels):,} panels.")
    return canvas, table.rename(columns={"panel": "dataset"})


def _values(study: Study) -> pd.DataFrame:
    """Each measure's mean at each level of each setting, over the other settings."""
    table, keys = study.leading(study.ranks), ["panel", "setting", "level", "measure"]
    parts = [table.assign(panel=table["dataset"], setting=key, level=table[key]) for key in study.varied]
    parts = parts or [table.assign(panel="", setting="data set", level=table["dataset"])]
    return means(pd.concat(parts, ignore_index=True), keys, ["value"])


def _ticks(ax: Axes, canvas: Canvas, levels: list[str], room: float) -> None:
    """As many levels are named as fit."""
    widest = min(max(text_width(level, canvas.small) for level in levels), 6 * canvas.em) + 0.5 * canvas.em
    step = math.ceil(len(levels) / max(room // widest, 1))
    named = fitted(
        levels[::step], room * step / len(levels) - 0.3 * canvas.em, canvas.small, {x: x for x in levels}
    )
    ax.set_xticks(range(0, len(levels), step), [plain(label) for label in named.values()])
    ax.set_xlim(-0.5, len(levels) - 0.5)
