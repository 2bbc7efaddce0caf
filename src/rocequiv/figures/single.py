"""Figures of one measure: its two distributions, and its operating points."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from rocequiv._base.text import percent
from rocequiv.figures.canvas import Canvas
from rocequiv.figures.curves import named_curves, outlines
from rocequiv.figures.subject import Drawn, Subject, series_table
from rocequiv.plots.colours import GREY
from rocequiv.plots.curves import mark_point
from rocequiv.plots.distributions import plot_score_distributions
from rocequiv.plots.style import AREA_ALPHA, GUIDE, plain
from rocequiv.results.naming import number_text, rule_text
from rocequiv.roc import roc_curve

_TAIL = 0.005  # the share of scores at either end that may lie outside the histogram


def distributions(subject: Subject) -> Drawn:
    name = subject.selected[0]
    point = subject.point(name, "youden")
    canvas = Canvas(subject.options, "page")
    left, right = canvas.panels(2, 2 if canvas.wide else 1)
    left.set_title("(a) Scores by class")
    right.set_title("(b) ROC curve")
    numbers = _draw_histograms(canvas, left, subject, name, float(point["threshold"]))

    lines = outlines(subject, [name])
    fpr, tpr = point["fpr"], point["tpr"]
    right.plot([fpr, fpr, -1], [-1, tpr, tpr], color="black", linestyle="dotted", linewidth=0.8)
    mark, _ = mark_point(right, fpr, tpr, "o", size=4)
    named_curves(canvas, right, subject, lines, [(mark, rule_text(point))])
    canvas.note(f"The {subject.terms.threshold} maximises Youden's index: {_rates_text(subject, point)}.")
    subject.remark_on_missing(canvas, subject.options.measures[:1])
    numbers |= {"roc": lines[name], "point": [(fpr, tpr)]}
    return canvas, series_table(numbers, measure=name)


def _draw_histograms(
    canvas: Canvas, ax: Axes, subject: Subject, name: str, threshold: float
) -> dict[str, Any]:
    """The scores are on the measure's own scale, even where lower scores mean positive."""
    scores = subject.results.oriented(name)
    if subject.results.directions[name] == "lower":
        scores = -scores
    finite = scores[np.isfinite(scores)]
    drawn = plot_score_distributions(
        ax,
        roc_curve(subject.results.labels, scores, dependence=subject.results.units),
        bins=_bin_edges(ax, finite, threshold),
        names=("negatives", "positives"),
        threshold=threshold,
        styles={
            "negatives": {"color": GREY, "label": _class_label("negatives", subject.outcome.negative)},
            "positives": {
                "color": canvas.palette.accent,
                "label": _class_label("positives", subject.outcome.positive),
            },
        },
        legend=False,
        linewidth=1,
    )
    ax.set_xlabel(plain(subject.labels([name], 0.36 * canvas.width, canvas.em)[name]))
    # The key escapes dollar signs itself.
    entries = [(line, str(line.get_label()).replace(r"\$", "$")) for line in drawn.lines.values()]
    if "threshold" in drawn.guides:
        drawn.guides["threshold"].set(color="black", linestyle="dotted")
        entries.append((drawn.guides["threshold"], subject.terms.threshold))
    canvas.key(entries)
    if not len(finite):
        canvas.note("No score is finite, so the histograms are empty.")
    steps = {label: np.asarray(line.get_xydata()) for label, line in drawn.lines.items()}
    return {**steps, "threshold": [(threshold, np.nan)]}


def _class_label(side: str, outcome: str) -> str:
    return f"{side} ({outcome})" if outcome else side


def _rates_text(subject: Subject, point: pd.Series) -> str:
    if subject.results.about_words:
        return f"TPR {point['tpr']:.3f}, FPR {point['fpr']:.3f}"
    return f"sensitivity {point['tpr']:.3f}, specificity {1 - point['fpr']:.3f}"


def _bin_edges(ax: Axes, scores: np.ndarray, threshold: float) -> np.ndarray:
    """Equal bins over most of the scores. If long tails would squeeze them, the axis is compressed."""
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
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: number_text(value)))
    ax.xaxis.set_minor_locator(NullLocator())
    edges[[0, -1]] = low, high
    return edges


def operating_points(subject: Subject) -> Drawn:
    name = subject.selected[0]
    canvas = Canvas(subject.options, "column")
    (ax,) = canvas.panels(1, 1)
    lines = outlines(subject, [name])
    band = subject.results.bands[subject.results.bands["measure"] == name]
    shade = ax.fill_between(
        band["fpr"], band["low"], band["high"], color=canvas.palette.accent, alpha=1.4 * AREA_ALPHA, lw=0
    )
    rough = subject.point(name, "rough_translation")
    fine = subject.point(name, "fine_translation")
    for point in (rough, fine):
        x, y = point["curve_fpr"], point["curve_tpr"]
        ax.plot([x, x, -1], [-1, y, y], **{**GUIDE, "linestyle": "dotted"})
    level = rough["curve_fpr"]
    power = fine["curve_tpr"]
    tpr_interval = rough[["curve_tpr_low", "curve_tpr_high"]].tolist()
    fpr_interval = fine[["curve_fpr_low", "curve_fpr_high"]].tolist()
    circle, _ = mark_point(ax, level, rough["curve_tpr"], "o", tpr_interval=tpr_interval, size=4)
    square, _ = mark_point(ax, fine["curve_fpr"], power, "s", fpr_interval=fpr_interval, size=4)
    circle_title, square_title = _point_titles(subject)
    entries = [
        (shade, f"{subject.confidence} simultaneous band"),
        (circle, circle_title),
        (square, square_title),
    ]
    named_curves(canvas, ax, subject, lines, entries)
    canvas.note(f"Circle: {rule_text(rough)} gives {_rates_text(subject, rough)}.")
    canvas.note(f"Square: {rule_text(fine)} gives {_rates_text(subject, fine)}.", joined=True)
    subject.remark_on_missing(canvas, subject.options.measures[:1])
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


def _point_titles(subject: Subject) -> tuple[str, str]:
    """What the key calls the point at a fixed level, and the one at a fixed power."""
    level = subject.results.settings["curves"]["level"]
    power = subject.results.settings["curves"]["power"]
    if subject.results.about_words:
        return f"rough translation, level {percent(level)}", f"fine translation, power {percent(power)}"
    return f"at {percent(1 - level)} specificity", f"at {percent(power)} sensitivity"
