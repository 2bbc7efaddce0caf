"""Figures of one measure: its two distributions, and its operating points."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from rocequiv._base.text import scientific
from rocequiv.figures.canvas import Canvas
from rocequiv.figures.curves import named_curves, outlines
from rocequiv.figures.subject import Drawn, Subject, series_table
from rocequiv.plots.colours import COLOURS, GREY
from rocequiv.plots.curves import mark_point
from rocequiv.plots.distributions import plot_score_distributions
from rocequiv.plots.style import AREA_ALPHA, GUIDE, plain
from rocequiv.results.naming import rule_text
from rocequiv.roc import roc_curve

_TAIL = 0.005  # the share of scores at either end that may lie outside the histogram


def distributions(subject: Subject) -> Drawn:
    name, canvas = subject.selected[0], Canvas(subject.options, "page")
    left, right = canvas.panels(2, 1 + canvas.wide)
    scores, point = subject.results.scores[name].to_numpy(), subject.point(name, "youden")
    threshold = float(point["threshold"])
    edges = _bin_edges(left, scores[np.isfinite(scores)], threshold)
    drawn = plot_score_distributions(
        left,
        roc_curve(subject.results.labels, scores),
        bins=edges,
        names=("negatives", "positives"),
        threshold=threshold,
        styles={
            "negatives": {"color": GREY, "label": subject.classes[0]},
            "positives": {"color": COLOURS[0], "label": subject.classes[1]},
        },
        legend=False,
        linewidth=1,
    )
    left.set(xlabel=plain(subject.labels([name], 0.36 * canvas.width, canvas.em)[name]))
    left.set_title("(a) Scores by class")
    entries = [(line, str(line.get_label()).replace(r"\$", "$")) for line in drawn.lines.values()]
    if "threshold" in drawn.guides:
        drawn.guides["threshold"].set(color="black", linestyle="dotted")
        entries.append((drawn.guides["threshold"], subject.words.threshold))
    canvas.key(entries)

    lines, fpr, tpr = outlines(subject, [name]), point["fpr"], point["tpr"]
    right.plot([fpr, fpr, -1], [-1, tpr, tpr], color="black", linestyle="dotted", linewidth=0.8)
    named_curves(
        canvas, right, subject, lines, [(mark_point(right, fpr, tpr, "o", size=4)[0], rule_text(point))]
    )
    right.set_title("(b) ROC curve")
    canvas.note(f"The {subject.words.threshold} maximises Youden's index: {subject.rates_text(point)}.")
    if not np.isfinite(scores).any():
        canvas.note("No score is finite, so the histograms are empty.")
    subject.note_missing(canvas, subject.options.measures[:1])
    steps = {label: np.asarray(line.get_xydata()) for label, line in drawn.lines.items()}
    numbers = {**steps, "threshold": [(threshold, np.nan)], "roc": lines[name], "point": [(fpr, tpr)]}
    return canvas, series_table(numbers, measure=name)


def _bin_edges(ax: Axes, scores: np.ndarray, threshold: float) -> np.ndarray:
    """Equal bins over the bulk of the scores, on a compressed axis if the tails would squeeze the bulk."""
    count = int(np.clip(np.sqrt(len(scores)), 10, 40)) + 1
    if not len(scores):
        return np.linspace(0, 1, count)
    scores = scores.clip(-1e150, 1e150)  # beyond this the axis's own arithmetic overflows
    low, first, third, high = np.quantile(scores, [_TAIL, 0.25, 0.75, 1 - _TAIL], method="nearest")
    if len(scores) < 10 / _TAIL or low == high:
        low, high = scores.min(), scores.max()
    if abs(threshold) <= 1e150:
        low, high = min(low, threshold), max(high, threshold)
    if high - low <= 1e-9 * abs(high):
        return np.linspace(low - max(abs(low), 1) / 2, high + max(abs(high), 1) / 2, count)
    if not 0 < third - first < (high - low) / 10:
        return np.linspace(low, high, count)
    if low > 0 and high > 30 * low:
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 3) if high < 1000 * low else (1,), numticks=7))
        edges = np.geomspace(low, high, count)
    elif low <= 0 and max(abs(first), abs(third)) < 3 * (third - first):
        unit = 10 ** np.round(np.log10((third - first) / 2))
        ax.set_xscale("asinh", linear_width=unit)
        powers = unit * 10.0 ** np.arange(1, 1 + np.log10(max(high, -low) / unit))
        ax.set_xticks([tick for tick in (*-powers[::-1], 0, *powers) if low <= tick <= high])
        edges = unit * np.sinh(np.linspace(np.arcsinh(low / unit), np.arcsinh(high / unit), count))
    else:
        return np.linspace(low, high, count)
    ax.xaxis.set_major_formatter(FuncFormatter(_power_label))
    ax.xaxis.set_minor_locator(NullLocator())
    edges[[0, -1]] = low, high
    return edges


def _power_label(value: float, _position: int) -> str:
    size = abs(value)
    text = f"{size:g}" if size == 0 or 0.0009 < size < 9999 else scientific(np.log10(size))
    return "−" * bool(value < 0) + text


def operating_points(subject: Subject) -> Drawn:
    name, canvas, results = subject.selected[0], Canvas(subject.options, "column"), subject.results
    (ax,) = canvas.panels(1, 1)
    lines, band = outlines(subject, [name]), results.bands[results.bands["measure"] == name]
    shade = ax.fill_between(
        band["fpr"], band["low"], band["high"], color=COLOURS[0], alpha=1.4 * AREA_ALPHA, lw=0
    )
    rough, fine = (subject.point(name, f"{kind}_translation") for kind in ("rough", "fine"))
    level, power = rough["curve_fpr"], fine["curve_tpr"]
    guide = {**GUIDE, "linestyle": "dotted"}
    ax.plot([level, level, -1], [-1, rough["curve_tpr"], rough["curve_tpr"]], **guide)
    ax.plot([fine["curve_fpr"], fine["curve_fpr"], -1], [-1, power, power], **guide)
    tpr_interval = rough[["curve_tpr_low", "curve_tpr_high"]].tolist()
    fpr_interval = fine[["curve_fpr_low", "curve_fpr_high"]].tolist()
    marks = (
        mark_point(ax, level, rough["curve_tpr"], "o", tpr_interval=tpr_interval, size=4)[0],
        mark_point(ax, fine["curve_fpr"], power, "s", fpr_interval=fpr_interval, size=4)[0],
    )
    band_title = f"{subject.confidence} simultaneous band"
    named_curves(
        canvas, ax, subject, lines, [(shade, band_title), *zip(marks, subject.point_titles, strict=True)]
    )
    for sign, point in (("Circle", rough), ("Square", fine)):
        canvas.note(f"{sign}: {rule_text(point)} gives {subject.rates_text(point)}.", joined=point is fine)
    subject.note_missing(canvas, subject.options.measures[:1])
    numbers = {
        "roc": lines[name],
        "band_low": band[["fpr", "low"]],
        "band_high": band[["fpr", "high"]],
        "rough_translation": [(level, rough["curve_tpr"])],
        "rough_translation_interval": [(level, end) for end in tpr_interval],
        "fine_translation": [(fine["curve_fpr"], power)],
        "fine_translation_interval": [(end, power) for end in fpr_interval],
    }
    return canvas, series_table(numbers, measure=name)
