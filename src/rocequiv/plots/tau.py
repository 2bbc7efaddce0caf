"""Where two curves differ: the two classes' quantile transformations and their difference."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes

from rocequiv._base.errors import InputError
from rocequiv.plots.parts import Artists, LegendOptions, Styles, add_headroom
from rocequiv.plots.style import GUIDE, line_style, plain

if TYPE_CHECKING:
    from rocequiv.equivalence import TauProcess


def plot_tau(
    ax: Axes,
    process: "TauProcess",
    *,
    difference: bool = True,
    styles: Styles = None,
    legend: LegendOptions = True,
    **line: Any,
) -> Artists:
    """Draw tau_0 and tau_1, which coincide where the curves do, and their difference with its band.

    A small difference is easier to see on its own Axes: pass `difference=False` and use
    `plot_tau_difference`. `styles` holds line properties for "tau0", "tau1" and "difference".
    """
    artists = Artists()
    for index, (name, label) in enumerate({"tau0": "τ₀, negatives", "tau1": "τ₁, positives"}.items()):
        style = line_style(1 - index, {"label": label}, line, (styles or {}).get(name))
        (artists.lines[name],) = ax.plot(process.position, getattr(process, name), **style)
    if difference:
        _draw_difference(ax, artists, process, process.position, styles, line)
    ax.set(xlabel=plain(process.x_label), ylabel=plain(process.y_label))
    if legend is not False:
        add_headroom(ax, 0.15)
    return artists.finish(ax, legend, "upper left")


def plot_tau_difference(
    ax: Axes,
    process: "TauProcess",
    *,
    against: str = "position",
    styles: Styles = None,
    legend: LegendOptions = True,
    **line: Any,
) -> Artists:
    """Draw tau_0 - tau_1 with its simultaneous band, and dots where the band leaves out zero.

    `against` is "position", or "fpr" for the first scorer's false positive rate.
    """
    x_labels = {"position": process.x_label, "fpr": "FPR, false positive rate"}
    if against not in x_labels:
        raise InputError(f'against must be "position" or "fpr", not {against!r}.')
    artists = Artists()
    _draw_difference(ax, artists, process, getattr(process, against), styles, line)
    ax.set(xlabel=plain(x_labels[against]), ylabel="τ₀ − τ₁")
    return artists.finish(ax, legend)


def _draw_difference(
    ax: Axes, artists: Artists, process: "TauProcess", x: Any, styles: Styles, line: dict[str, Any]
) -> None:
    y = process.difference
    band = process.band
    defaults = {"label": "τ₀ − τ₁", "color": "black", "linewidth": 1}
    style = line_style(0, defaults, line, (styles or {}).get("difference"))
    (artists.lines["difference"],) = ax.plot(x, y, **style)
    artists.shade(ax, "difference", x, y - band, y + band, label="simultaneous band")
    artists.guides["zero"] = ax.axhline(0, **GUIDE)
    apart = np.abs(y) > band
    if apart.any():
        (artists.points["apart"],) = ax.plot(
            x[apart], y[apart], "o", color=style["color"], markersize=2.5, label="band excludes 0"
        )
