import io
import subprocess
import sys
from itertools import combinations

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from scipy import sparse

from rocequiv import Confusion, InputError, plots, rate, roc_curve
from rocequiv.equivalence import tau_process
from rocequiv.plots.style import line_style
from rocequiv.roc import at_level, crossing, roc_band

LABELS = np.arange(600) < 150
SCORES = np.random.default_rng(0).normal(1.2 * LABELS)
CURVE = roc_curve(LABELS, SCORES)
GRID = Confusion.from_scores(LABELS, SCORES, [0.5, -1, 9, 0, 1, 2])
NAMES = ["$a_{$", "_leading", "<b>x</b>", "příliš", r"\$1 or $2$"]


@pytest.fixture
def ax():
    return Figure(figsize=(5, 5), layout="constrained").subplots()


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: plots.plot_rates(ax, dict.fromkeys(NAMES, CURVE), joined=False),
        lambda ax: plots.plot_roc(ax, dict.fromkeys(NAMES, CURVE)),
        lambda ax: plots.plot_roc(ax, CURVE, operating_points=dict.fromkeys(NAMES, (0.1, 0.5))),
        lambda ax: plots.plot_precision_recall(ax, dict.fromkeys(NAMES, CURVE)),
        lambda ax: plots.plot_n_best(ax, dict.fromkeys(NAMES, CURVE)),
        lambda ax: plots.plot_confusion_matrix(ax, np.eye(5), NAMES),
        lambda ax: [plots.plot_score_distributions(ax, CURVE, names=NAMES[i : i + 2]) for i in (0, 2, 3)],
    ],
)
def test_names_are_drawn_as_typed(ax, draw):
    draw(ax)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(svg := io.StringIO(), format="svg")
    for name in NAMES:
        assert ">" + name.replace("<", "&lt;").replace(">", "&gt;") in svg.getvalue()


@pytest.mark.parametrize("curve", [CURVE, GRID, list(GRID)])
def test_the_roc_line_encloses_the_auroc(ax, curve):
    x, y = plots.plot_roc(ax, curve, fill=True).lines[""].get_data()
    assert (x[0], y[0], x[-1], y[-1]) == (0, 0, 1, 1) and len(x) < len(CURVE.tp) / 2
    assert np.trapezoid(y, x) == pytest.approx(rate("AUROC")(curve))


def test_band_and_operating_point(ax):
    band, point = roc_band(CURVE), at_level(CURVE)
    drawn = plots.plot_roc(ax, CURVE, band=band, operating_points={"rough": point})
    assert set(drawn.areas[""].get_paths()[0].vertices[:, 1]) == {*band.low, *band.high}
    assert drawn.points["rough"].get_xydata().tolist() == [[0.05, point.tpr]]
    assert tuple(drawn.guides["rough"].get_ydata()) == point.tpr_interval


def test_any_two_rates_without_undefined_points(ax):
    drawn = plots.plot_rates(ax, GRID, "recall", "precision", point_colour=lambda _, t, i: str(float(t > 0)))
    ordered = GRID[[5, 4, 0, 3, 1]]  # nothing passes 9
    np.testing.assert_array_equal(drawn.lines[""].get_data(), (rate("TPR")(ordered), rate("PPV")(ordered)))
    assert drawn.points[""].get_facecolors()[:, 0].tolist() == [1, 1, 1, 0, 0]
    assert ax.get_ylabel() == "PPV, positive predictive value"
    assert ax.format_coord(1, 0.2).startswith("threshold -1:")


def test_callers_styles_win(ax):
    lines = plots.plot_roc(ax, {"a": CURVE, "b": GRID}, lw=3, styles={"b": {"c": "red", "lw": 1}}).lines
    assert (lines["a"].get_linewidth(), lines["b"].get_linewidth(), lines["b"].get_color()) == (3, 1, "red")
    assert len({str(line_style(index)) for index in range(56)}) == 56


def test_callouts_stay_inside_and_apart(ax):
    texts = plots.plot_roc(ax, [CURVE, GRID], callouts=True).texts
    ax.figure.draw_without_rendering()
    boxes = [Text.get_window_extent(text) for text in texts]
    assert len(boxes) >= 15 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(ax.get_window_extent().count_contains(box.corners()) == 4 for box in boxes)


@pytest.mark.parametrize("curve", [CURVE, GRID])
def test_a_callout_sits_at_its_threshold(ax, curve):
    (text,) = plots.plot_rates(ax, curve, callouts=[0.5]).texts
    assert (text.get_text(), text.xy) == ("0.5", (rate("FPR")(GRID[0]), rate("TPR")(GRID[0])))


def test_steps_against_the_threshold_hold_between_scores(ax):
    even = crossing(CURVE)
    drawn = plots.plot_rates_by_threshold(ax, CURVE, ["PPV", "TPR"], crossing=even)
    steps = drawn.lines["PPV"].get_path().vertices
    middles = (steps[:-1:2] + steps[1::2]) / 2
    np.testing.assert_allclose(
        middles[:, 1], rate("PPV")(Confusion.from_scores(LABELS, SCORES, middles[:, 0]))
    )
    assert drawn.points["crossing"].get_xydata().tolist() == [[even.threshold, even.value]]


def test_precision_steps_enclose_the_average_precision(ax):
    x, y = plots.plot_precision_recall(ax, CURVE).lines[""].get_path().vertices.T
    assert np.trapezoid(y, x) == pytest.approx(CURVE.average_precision)


def test_n_best(ax):
    drawn = plots.plot_n_best(ax, CURVE, n_max=100, confidence=0.95)
    hits = LABELS[np.argsort(-SCORES)].cumsum()[:100]
    np.testing.assert_allclose(drawn.lines[""].get_ydata(), hits / np.arange(1, 101))
    assert drawn.guides["baseline"].get_ydata()[0] == 0.25 and "" in drawn.areas


@pytest.mark.parametrize(
    ("matrix", "options", "expected"),
    [
        (Confusion(tp=1, fn=2, fp=3, tn=4), {}, "1 2 3, 3 4 7, 4 6 10"),
        (sparse.csr_array([[1, 3], [0, 0]]), {"normalise": True}, "0.25 0.75 4, – – 0, 1 3 4"),
        (pd.DataFrame([[1, 2, 3]]), {"totals": False}, "1 2 3"),
        ([[1, 2]], {"totals": [[10, 20]]}, "1 2 30, 10 20 30"),
    ],
)
def test_confusion_matrix_cells(ax, matrix, options, expected):
    texts = plots.plot_confusion_matrix(ax, matrix, **options).texts
    reading_order = sorted(texts, key=lambda text: text.get_position()[::-1])
    assert [text.get_text() for text in reading_order] == expected.replace(",", "").split()


def test_histograms_count_what_they_cannot_show(ax):
    curve = roc_curve([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, np.inf, None])
    lines = plots.plot_score_distributions(ax, curve, bins=2, normalise=False).lines
    assert lines["negative"].get_ydata().tolist() == [0, 2, 2, 1, 1, 0]
    assert lines["positive"].get_label() == "positive (2 of 3 not shown)"


def test_tau_marks_where_curves_part(ax):
    process = tau_process(LABELS, SCORES, SCORES - LABELS)
    drawn = plots.plot_tau(ax, process)
    for name in ("tau0", "tau1", "difference"):
        np.testing.assert_array_equal(
            drawn.lines[name].get_data(), (process.position, getattr(process, name))
        )
    apart = plots.plot_tau_difference(ax, process, against="fpr").points["apart"].get_xdata()
    np.testing.assert_array_equal(apart, process.fpr[np.abs(process.difference) > process.band])


@pytest.mark.parametrize("score", [1, np.inf, None])
def test_a_constant_scorer_draws(score):
    figure, curve = Figure(), roc_curve([0, 0, 1, 1], [score] * 4)
    ax = figure.subplots()
    drawn = plots.plot_roc(ax, curve, callouts=True)
    for draw in (plots.plot_rates_by_threshold, plots.plot_score_distributions, plots.plot_n_best):
        draw(ax, curve)
    figure.draw_without_rendering()
    assert drawn.lines[""].get_xydata().tolist() == [[0, 0], [1, 1]]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda ax: plots.plot_roc(ax, {}), "no curve"),
        (lambda ax: plots.plot_roc(ax, [CURVE, GRID], band=roc_band(CURVE)), "band must map"),
        (lambda ax: plots.plot_rates(ax, CURVE, "FPR", "AUROC"), "whole curve"),
        (lambda ax: plots.plot_rates(ax, GRID, callouts=[0.3]), "no counts at the threshold 0.3"),
        (lambda ax: plots.plot_n_best(ax, GRID), "needs a RocCurve"),
        (lambda ax: plots.plot_confusion_matrix(ax, np.eye(2), ["a"]), "2 rows"),
    ],
)
def test_refusals(ax, draw, message):
    with pytest.raises(InputError, match=message):
        draw(ax)


def test_pyplot_is_never_loaded():
    code = "import sys, rocequiv.plots; sys.exit('matplotlib.pyplot' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_weighted_sample_is_drawn_as_its_written_out_list(ax):
    weights = np.random.default_rng(1).integers(1, 5, len(LABELS))
    whole = roc_curve(LABELS.repeat(weights), SCORES.repeat(weights))
    weighted = roc_curve(LABELS, SCORES, sample_weight=weights)
    for draw in (
        plots.plot_roc,
        plots.plot_precision_recall,
        plots.plot_n_best,
        plots.plot_score_distributions,
    ):
        expected = draw(ax, whole).lines
        for name, line in draw(ax, weighted).lines.items():
            np.testing.assert_allclose(line.get_xydata(), expected[name].get_xydata())
    given_later = plots.plot_n_best(ax, CURVE, sample_weight=weights).lines[""]
    np.testing.assert_allclose(given_later.get_xydata(), plots.plot_n_best(ax, whole).lines[""].get_xydata())
