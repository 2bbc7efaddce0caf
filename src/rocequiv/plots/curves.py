"""ROC curves, and any rate against another or against the threshold."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv.plots.callouts import Callout, add_callouts
from rocequiv.plots.parts import Artists, LegendOptions, Styles, padded, series
from rocequiv.plots.style import GUIDE, MARKERS, line_style, plain
from rocequiv.roc import FPR_GRID, Band, Confusion, Crossing, OperatingPoint, Rate, RocCurve, rate
from rocequiv.roc.rates import point_rate

# These rates are linear in the counts, so the corners of a curve are enough to draw them exactly.
_LINEAR = {"TPR", "FPR", "SPC", "FNR", "ACC"}
_MOST_CALLOUTS = 12
_MARK: Mapping[str, Any] = {"linestyle": "none", "color": "black", "markerfacecolor": "white", "zorder": 4}


def plot_rates(
    ax: Axes,
    curves: Any,
    x: str = "FPR",
    y: str = "TPR",
    *,
    joined: bool = True,
    points: bool = False,
    fill: bool = False,
    callouts: bool | Sequence[float] = False,
    point_size: float = 5,
    point_colour: Callable[[tuple[float, float], float, int], Any] | None = None,
    styles: Styles = None,
    legend: LegendOptions = True,
    **line: Any,
) -> Artists:
    """Draw one rate against another in a square frame. Undefined points are left out.

    Parameters
    ----------
    curves : a RocCurve or a Confusion of arrays; a list of them; or a mapping of names to them
    joined, points, fill : draw the line, a dot at each threshold, the area below the line
    callouts : the thresholds to write beside their points, or True for up to 12 spread along each curve
    point_colour : gives a dot's colour from its (x, y), its threshold and its index
    styles : line properties by curve name; further keywords are line properties of all curves
    legend : False for none, or options for `Axes.legend`
    """
    across, up = point_rate(x), point_rate(y)
    artists = Artists()
    labels: list[Callout] = []
    readings = []
    dotted = points or not joined or point_colour is not None
    for name, curve, style in series(curves, styles, line):
        counts = _in_threshold_order(curve)
        if isinstance(curve, RocCurve) and not dotted and {across.name, up.name} <= _LINEAR:
            counts = counts[curve.corners]
        xs, ys, thresholds = _defined(counts, across, up)
        if not joined:
            style.update(linestyle="none", marker="o", markersize=point_size, markevery=[])
        (artists.lines[name],) = ax.plot(xs, ys, **style)
        readings.append((xs, ys, thresholds))
        if fill:
            artists.shade(ax, name, xs, 0, ys)
        colour: Any = style["color"]
        if callouts is not False:
            called = _defined(_called_out(curve, callouts, across, up), across, up)
            ink = "black" if name == "" else colour
            labels += [Callout(a, b, _short(t), ink) for a, b, t in zip(*called, strict=True)]
            if not dotted:
                xs, ys, thresholds = called
        if point_colour is not None:
            dots = zip(xs, ys, thresholds, strict=True)
            colour = [point_colour((a, b), t, index) for index, (a, b, t) in enumerate(dots)]
        if dotted or callouts is not False:
            artists.points[name] = ax.scatter(xs, ys, s=point_size**2, color=colour, zorder=3, linewidths=0)
    ax.set(xlabel=_title(across), ylabel=_title(up), xlim=_limits(across), ylim=_limits(up), box_aspect=1)
    ax.format_coord = partial(_nearest_point, across.name, up.name, np.hstack(readings))  # type: ignore[method-assign]
    artists.finish(ax, legend, "lower right" if (across.name, up.name) == ("FPR", "TPR") else "best")
    artists.texts = add_callouts(ax, labels) if labels else []
    return artists


def plot_roc(
    ax: Axes,
    curves: Any,
    *,
    band: Any = None,
    operating_points: Mapping[str, OperatingPoint | tuple[float, float]] | None = None,
    chance: bool = True,
    show_auroc: bool = True,
    styles: Styles = None,
    legend: LegendOptions = True,
    **options: Any,
) -> Artists:
    """Draw ROC curves from (0, 0) to (1, 1). Other keywords are those of `plot_rates`.

    Parameters
    ----------
    band : a Band, or (low, high) on FPR_GRID; for named curves, a mapping of names to them
    operating_points : a mapping of labels to OperatingPoints, drawn with their intervals, or to (fpr, tpr)
    chance : draw the diagonal
    show_auroc : add each curve's area to its name in the legend
    """
    named = {name: _with_ends(curve) for name, curve, _ in series(curves, None, {})}
    bands = _bands_by_name(band, list(named))
    labelled = {}
    for name, curve in named.items():
        style = (styles or {}).get(name, {})
        label = style.get("label", options.get("label", name))
        if show_auroc:
            area = f"AUROC {rate('AUROC')(curve):.3f}"
            label = area if label == "" else f"{label} ({area})"
        labelled[name] = {**style, "label": label}

    # These are drawn first, so that the legend lists them and the callouts avoid them.
    guides = {}
    if chance:
        (guides["chance"],) = ax.plot([0, 1], [0, 1], **GUIDE)
    marks = {}
    for index, (label, point) in enumerate((operating_points or {}).items()):
        marker = MARKERS[index % len(MARKERS)]
        if isinstance(point, OperatingPoint):
            marks[label], whisker = mark_point(
                ax,
                point.fpr,
                point.tpr,
                marker,
                fpr_interval=point.fpr_interval,
                tpr_interval=point.tpr_interval,
            )
            if whisker is not None:
                guides[label] = whisker
        else:
            fpr, tpr = point
            marks[label], _ = mark_point(ax, fpr, tpr, marker)
        marks[label].set_label(plain(label))
    artists = plot_rates(ax, named, styles=labelled, legend=legend, **options)
    for name, limits in bands.items():
        low, high = (limits.low, limits.high) if isinstance(limits, Band) else limits
        artists.shade(ax, name, FPR_GRID, low, high)
    artists.guides.update(guides)
    artists.points.update(marks)
    return artists


def _bands_by_name(band: Any, names: list[Any]) -> Mapping[Any, Any]:
    if band is None:
        return {}
    if isinstance(band, Mapping) and set(band) <= set(names):
        return band
    if not isinstance(band, Mapping) and len(names) == 1:
        return {names[0]: band}
    raise InputError("With several curves, band must map names of those curves to their bands.")


def mark_point(
    ax: Axes,
    fpr: float,
    tpr: float,
    marker: str,
    *,
    fpr_interval: Sequence[float] = (np.nan, np.nan),
    tpr_interval: Sequence[float] = (np.nan, np.nan),
    size: float = 5,
) -> tuple[Line2D, Line2D | None]:
    """A point of a ROC curve, and the whisker of its interval if it has one."""
    whisker = None
    for x, y, end in (([fpr] * 2, tpr_interval, "_"), (fpr_interval, [tpr] * 2, "|")):
        if not np.isnan([x, y]).any():
            (whisker,) = ax.plot(x, y, marker=end, color="black", linewidth=0.18 * size, zorder=3)
    return ax.plot(fpr, tpr, marker=marker, markersize=size, **_MARK)[0], whisker


def plot_rates_by_threshold(
    ax: Axes,
    counts: Any,
    rates: Sequence[str] = ("PPV", "NPV", "TPR", "ACC", "SPC", "MCC"),
    *,
    crossing: Crossing | None = None,
    styles: Styles = None,
    legend: LegendOptions = True,
    **line: Any,
) -> Artists:
    """Draw rates against the threshold: exact steps for a RocCurve, joined points for a Confusion.

    `crossing` is marked if given. `styles` holds line properties by rate name.
    """
    ordered = _in_threshold_order(counts)
    if ordered.threshold is None:
        raise InputError("These counts do not say at which thresholds they were taken.")
    ordered = ordered[np.isfinite(ordered.threshold)]
    steps = {"drawstyle": "steps-post"} if isinstance(counts, RocCurve) else None
    artists = Artists()
    lowest = 0.0
    for index, name in enumerate([rates] if isinstance(rates, str) else rates):
        values = point_rate(name)(ordered)
        style = line_style(index, {"label": name}, steps, line, (styles or {}).get(name))
        style["label"] = plain(style["label"])
        (artists.lines[name],) = ax.plot(ordered.threshold, values, **style)
        lowest = np.nanmin(values, initial=lowest)
    if crossing is not None and np.isfinite(crossing.threshold):
        label = f"crossing at {_short(crossing.threshold)}"
        artists.guides["crossing"] = ax.axvline(crossing.threshold, **GUIDE)
        (artists.points["crossing"],) = ax.plot(
            crossing.threshold, crossing.value, marker="o", label=label, **_MARK
        )
    ax.set(xlabel="Threshold", ylabel="Rate", ylim=padded(lowest))
    return artists.finish(ax, legend)


def _in_threshold_order(curve: Any) -> Confusion:
    counts = Confusion.of(curve)
    if np.ndim(counts.tp) == 0:
        counts = Confusion.of([counts])
    if np.ndim(counts.tp) != 1:
        raise InputError("A curve's counts must be one-dimensional.")
    if counts.threshold is None or isinstance(curve, RocCurve):
        return counts
    if counts.threshold.dtype.kind not in "iuf":
        raise InputError("Thresholds must be numbers to be plotted.")
    if np.isnan(counts.threshold).any():
        return counts
    return counts[np.argsort(-1.0 * counts.threshold, kind="stable")]


def _with_ends(curve: Any) -> RocCurve | Confusion:
    """Add the corners (0, 0) and (1, 1), so that the area drawn is the AUROC."""
    if isinstance(curve, RocCurve):
        return curve
    counts = _in_threshold_order(curve)
    if not counts:
        raise InputError("There are no counts to plot.")
    positives = counts.tp[0] + counts.fn[0]
    negatives = counts.fp[0] + counts.tn[0]
    nothing = Confusion(tp=0, fp=0, tn=negatives, fn=positives, threshold=np.inf)
    everything = Confusion(tp=positives, fp=negatives, tn=0, fn=0, threshold=-np.inf)
    joined = Confusion.of([nothing, *counts, everything])
    return joined[np.lexsort((rate("TPR")(joined), rate("FPR")(joined)))]


def _defined(counts: Confusion, across: Rate, up: Rate) -> tuple[NDArray, NDArray, NDArray]:
    xs, ys = across(counts), up(counts)
    thresholds = np.full(len(xs), np.nan) if counts.threshold is None else counts.threshold
    defined = ~np.isnan(xs + ys)
    return xs[defined], ys[defined], thresholds[defined]


def _called_out(curve: Any, wanted: bool | Sequence[float], across: Rate, up: Rate) -> Confusion:
    """The counts that get a callout, each with the threshold to write there."""
    counts = _in_threshold_order(curve)
    if counts.threshold is None:
        raise InputError("Callouts need counts that say at which thresholds they were taken.")
    if wanted is True:
        counts = counts[np.isfinite(counts.threshold) & ~np.isnan(across(counts) + up(counts))]
        if len(counts) <= _MOST_CALLOUTS:
            return counts
        walked = np.append(0, np.cumsum(np.hypot(np.diff(across(counts)), np.diff(up(counts)))))
        return counts[np.unique(np.searchsorted(walked, np.linspace(0, walked[-1], _MOST_CALLOUTS)))]
    cuts = np.atleast_1d(np.asarray(wanted, dtype=np.float64))
    if isinstance(curve, RocCurve):
        # At any threshold, a whole curve has the counts of the lowest score that reaches it.
        places = (counts.threshold[1:] >= cuts[:, None]).sum(axis=1)
    else:
        matches = np.isclose(counts.threshold, cuts[:, None], rtol=1e-12, atol=0)
        if not matches.any(axis=1).all():
            raise InputError(f"There are no counts at the threshold {cuts[~matches.any(axis=1)][0]:g}.")
        places = matches.argmax(axis=1)
    return Confusion.from_mapping({**counts[places].to_mapping(), "ROCParameter": cuts})


def _nearest_point(x_name: str, y_name: str, readings: NDArray, x: float, y: float) -> str:
    """What an interactive window shows for the pointer."""
    if not readings.size:
        return ""
    a, b, threshold = readings[:, np.hypot(readings[0] - x, readings[1] - y).argmin()]
    return f"threshold {threshold:g}: {x_name} {a:.3f}, {y_name} {b:.3f}"


def _short(threshold: float) -> str:
    return f"{threshold:.0f}" if 1000 <= abs(threshold) < 1e6 else f"{threshold:.3g}"


def _title(shown: Rate) -> str:
    return f"{shown.name}, {shown.meaning}"


def _limits(shown: Rate) -> tuple[float, float]:
    return padded(-1 if shown.name == "MCC" else 0)
