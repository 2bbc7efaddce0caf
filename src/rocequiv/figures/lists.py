"""Figures of the rankings as lists: precision against recall, and against the list's length."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter

from rocequiv._base.text import capital
from rocequiv.figures.canvas import Canvas
from rocequiv.figures.curves import measure_key, points_table
from rocequiv.figures.subject import Drawn, Subject
from rocequiv.plots.colours import GREY
from rocequiv.plots.parts import padded
from rocequiv.plots.precision import log_lengths, plot_precision_recall
from rocequiv.plots.style import AREA_ALPHA, GUIDE, plain
from rocequiv.roc import Bootstrap, n_best_precision
from rocequiv.roc.resampling import Resamples

_MOST_BANDS = 3  # more in one panel cannot be told apart
_LENGTHS = 150


def precision_recall(subject: Subject) -> Drawn:
    canvas, names = Canvas(subject.options, "column"), subject.selected
    (ax,) = canvas.panels(1, 1, aspect=0.85)
    curves = {name: subject.results.curve(name) for name in names}
    drawn = plot_precision_recall(ax, curves, styles=subject.styles(names), legend=False, most_points=1000)
    ax.set(box_aspect=None, xlabel=capital(subject.words.recall), ylabel=capital(subject.words.precision))
    baseline = drawn.guides["baseline"]
    measure_key(canvas, subject, drawn.lines, "average_precision", [(baseline, baseline.get_label())])
    subject.note_missing(canvas, subject.options.measures)
    lines = {name: np.asarray(line.get_xydata()) for name, line in drawn.lines.items()}
    return canvas, points_table(lines, "recall", "precision")


def n_best(subject: Subject) -> Drawn:
    """A few measures share a panel. Of more, each has its own, with the others in grey behind it."""
    names, styles, words = subject.selected, subject.styles(subject.selected), subject.words
    lists = _lists(subject, names)
    panels = [names] if len(names) <= _MOST_BANDS else [[name] for name in names]
    canvas = Canvas(subject.options, "column" if len(panels) == 1 else "page")
    most = max(1, int(canvas.width / canvas.em / 17))
    columns = math.ceil(len(panels) / math.ceil(len(panels) / most))
    axes = canvas.panels(len(panels), columns, aspect=0.8 if columns > 1 or len(panels) == 1 else 0.35)
    titles = subject.labels(names, (canvas.width - 5 * canvas.em) / columns - canvas.em, canvas.em)
    baseline, highest = subject.results.labels.mean(), max(rows["high"].max() for rows in lists.values())
    lines = {}
    for index, (ax, own) in enumerate(zip(axes, panels, strict=True)):
        for name, rows in lists.items():
            if name in own:
                alone: dict[str, Any] = {"linestyle": "solid", "zorder": 3} if len(own) == 1 else {}
                style = styles[name] | alone
                (lines[name],) = ax.plot(rows["n"], rows["precision"], **style)
                band: dict[str, Any] = {"color": style["color"], "alpha": AREA_ALPHA, "linewidth": 0}
                ax.fill_between(rows["n"], rows["low"], rows["high"], **band)
            else:
                (others,) = ax.plot(rows["n"], rows["precision"], color="#9A9A9A", linewidth=0.4)
        guide = ax.axhline(baseline, **GUIDE)
        _frame(ax, lists[own[0]]["n"], min(1, math.ceil(10 * highest) / 10))
        ax.set_title(plain(titles[own[0]]) if len(panels) > 1 else "")
        is_left, is_last = index % columns == 0, index // columns == (len(panels) - 1) // columns
        label = "PPV" if len(panels) > 1 and words.precision != "precision" else capital(words.precision)
        ax.set(ylabel=label * is_left, xlabel=f"The n highest {words.row}s" * is_last)
        ax.tick_params(labelleft=is_left)
    further: list[Any] = [
        (Patch(color=GREY, alpha=AREA_ALPHA, linewidth=0), f"{subject.confidence} pointwise interval"),
        (guide, f"random ranking ({baseline:.3f})"),
    ]
    if len(panels) == 1:
        measure_key(canvas, subject, lines, None, further)
    else:
        canvas.key([(others, f"the other panels' {words.measure}s"), *further])
    subject.note_missing(canvas, subject.options.measures)
    return canvas, pd.concat(lists.values(), ignore_index=True)


def _lists(subject: Subject, names: list[str]) -> dict[str, pd.DataFrame]:
    """On the run's own resamples, so that the bands pass through the intervals of n_best.tsv."""
    results, options, rows = subject.results, subject.results.test_options, len(subject.results.labels)
    shortest = int(np.clip(rows // 20, 1, 10))  # the first few are all noise
    tabulated = [n for n in results.n_best["n"].unique() if n >= shortest]
    lengths = np.unique([*np.round(np.geomspace(shortest, rows, _LENGTHS)), *tabulated])
    draws = Resamples(results.labels, options.resamples, options.seed, dependence=results.units)
    lists = {}
    for name in names:
        curve = results.curve(name)
        found = n_best_precision(
            curve, lengths, confidence=results.settings["confidence"], bootstrap=Bootstrap(curve, draws)
        )
        columns = {key: getattr(found, key) for key in ("n", "precision", "low", "high")}
        lists[name] = pd.DataFrame({"measure": name, **columns})
    return lists


def _frame(ax: Axes, lengths: pd.Series, top: float) -> None:
    log_lengths(ax, int(lengths.min()), int(lengths.max()))
    ax.set_ylim(padded(0, top))
    if lengths.max() >= 10_000:  # in full, the last would run into the next panel's first
        ax.xaxis.set_major_formatter(EngFormatter(sep=""))
