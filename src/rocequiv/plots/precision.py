"""Precision against recall, and against the length of the list."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from rocequiv.plots.parts import Artists, LegendOptions, Styles, padded, series, whole_curve
from rocequiv.plots.style import GUIDE
from rocequiv.roc import n_best_precision, precision_recall
from rocequiv.roc.inputs import check_integer
from rocequiv.roc.precision import longest_list


def plot_precision_recall(
    ax: Axes,
    curves: Any,
    *,
    baseline: bool = True,
    show_average: bool = True,
    most_points: int | None = None,
    styles: Styles = None,
    legend: LegendOptions = True,
    **line: Any,
) -> Artists:
    """Draw precision against recall, in steps whose area is the average precision.

    `curves` is a RocCurve, a list of them or a mapping of names to them. `baseline` draws the precision
    of a random ranking, and `show_average` adds the average precision to each name. `most_points` thins
    a long curve to about so many steps.
    """
    artists = Artists()
    baselines = set()
    for name, curve, style in series(curves, styles, line):
        found = precision_recall(whole_curve(curve))
        rises = np.diff(curve.tp) > 0
        precision, recall = found.precision[rises], found.recall[rises]
        if most_points:
            # Keep the last point in each slice of recall, and both ends of a tie's long step.
            kept = np.diff(np.floor(recall * most_points), append=np.inf) > 0
            kept |= np.diff(recall, prepend=0) > 1 / most_points
            precision, recall = precision[kept], recall[kept]
        if show_average:
            average = f"AP {curve.average_precision:.3f}"
            style["label"] = f"{style['label']} ({average})" if style["label"] else average
        (artists.lines[name],) = ax.plot(
            np.append(0, recall), np.append(precision[0], precision), **{"drawstyle": "steps-pre", **style}
        )
        baselines.add(found.baseline)
    if baseline:
        _draw_baselines(ax, artists, baselines)
    ax.set(xlabel="Recall", ylabel="Precision", xlim=padded(), ylim=padded(), box_aspect=1)
    return artists.finish(ax, legend)


def plot_n_best(
    ax: Axes,
    curves: Any,
    *,
    n_min: int = 1,
    n_max: int | None = None,
    most_points: int = 1500,
    confidence: float | None = None,
    dependence: Any = None,
    sample_weight: ArrayLike | None = None,
    log: bool = False,
    baseline: bool = True,
    styles: Styles = None,
    legend: LegendOptions = True,
    **line: Any,
) -> Artists:
    """Draw the precision of the n best against n, from `n_min` to `n_max` (by default all candidates).

    With a `confidence`, each curve gets its pointwise intervals as a shaded area. They allow for
    `dependence`, or else for the units that the curve has. With `sample_weight`, or a weighted curve, n is
    a length in the whole list. `log` puts n on a logarithmic axis.
    """
    check_integer("n_min", n_min, 1)
    if n_max is not None:
        check_integer("n_max", n_max, n_min)
    artists = Artists()
    baselines = set()
    longest = 1
    for name, unchecked, style in series(curves, styles, line):
        curve = whole_curve(unchecked).given(dependence, sample_weight)
        last = min(n_max or np.inf, longest_list(curve.ranking))
        first = min(n_min, last)
        # Precision moves by at most 1/n per candidate, so long lists need fewer points.
        lengths = np.unique(np.round(np.geomspace(first, last, most_points)))
        found = n_best_precision(curve, lengths, confidence=confidence)
        (artists.lines[name],) = ax.plot(found.n, found.precision, **style)
        if confidence is not None:
            artists.shade(ax, name, found.n, found.low, found.high)
        baselines.add(found.baseline)
        longest = max(longest, int(last))
    if baseline:
        _draw_baselines(ax, artists, baselines)
    ax.set(xlabel="Length of the list, n", ylabel="Precision of the n best", ylim=padded())
    if log:
        log_lengths(ax, min(n_min, longest), longest)
    else:
        ax.set_xlim(padded(0, longest))
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return artists.finish(ax, legend)


def log_lengths(ax: Axes, shortest: int, longest: int) -> None:
    """A logarithmic x axis, labelled with whole numbers."""
    steps = (1,) if longest > 100 * shortest else (1, 3)
    ticks = [step * 10**power for power in range(len(str(longest))) for step in steps]
    ticks = [tick for tick in ticks if shortest <= tick <= longest] or [longest]
    ax.set_xscale("log")
    ax.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    ax.set_xticks([], minor=True)
    ax.set_xlim(shortest / 1.05, longest * 1.05)


def _draw_baselines(ax: Axes, artists: Artists, baselines: set[float]) -> None:
    for index, height in enumerate(sorted(baselines)):
        name = f"baseline {index + 1}" if index else "baseline"
        artists.guides[name] = ax.axhline(height, label=f"random ranking ({height:.3f})", **GUIDE)
