import re

import numpy as np
import pytest
from made_up_results import make_results
from matplotlib.figure import Figure

from rocequiv.figures import FigureOptions, figure_names
from rocequiv.figures.canvas import NothingToDraw
from rocequiv.figures.drawing import draw_figure

KINDS = [name for name in figure_names("all", ["nbest"]) if name != "breakdown"]
BY_ROW = ["dendrogram", "proximity", "auroc"]


def millimetres(figure):
    return figure.get_size_inches() * 25.4


def test_the_check_sees_overlap_and_clipping(look):
    figure = Figure()
    for x, words in ((0.5, "one"), (0.51, "two"), (0.99, "three")):
        figure.text(x, 0.5, words)
    assert look.faults(figure) == ["clipped: three", "one on two"]


@pytest.mark.parametrize("name", KINDS)
def test_no_label_is_clipped_overlaps_or_is_an_id(runs, look, name):
    figure, numbers = draw_figure(name, runs.twelve)
    assert look.faults(figure) == []
    assert round(millimetres(figure)[0], 6) in (85, 175)
    assert len(numbers) >= 2
    assert not re.search(r"antoch|nbest|room for|\de[-+−]?\d", " ".join(look.texts(figure)))


@pytest.mark.parametrize("name", KINDS)
def test_a_grey_figure_fits_a_column_and_has_no_colour(runs, look, name):
    figure, _ = draw_figure(name, runs.two, FigureOptions(palette="grey", width="column"))
    assert look.faults(figure) == []
    assert has_no_colour(figure)


def has_no_colour(figure):
    figure.canvas.draw()
    pixels = np.asarray(figure.canvas.buffer_rgba())[..., :3]
    return np.ptp(pixels, axis=2).max() == 0


def test_named_curves_in_grey_differ_in_dashes_and_in_markers(runs):
    figure, _ = draw_figure("roc", runs.twelve, FigureOptions(palette="grey"))
    curves = figure.axes[1].lines[1:]  # the first is the diagonal
    assert len({line.get_marker() for line in curves}) == len(curves) == 6
    assert has_no_colour(figure)


def test_a_breakdown_without_levels_is_not_drawn(runs):
    with pytest.raises(NothingToDraw, match="no column has levels"):
        draw_figure("breakdown", runs.two)


def test_large_scores_are_not_written_as_a_program_would(tmp_path, look):
    labels = np.arange(200) < 80
    scores = np.random.default_rng(0).normal(labels + 5)
    results = make_results(tmp_path, {"a": 3e3 * scores, "b": 3e9 * scores}, labels, tests=["delong"])
    for name, expected in (("a", r"score ≥ 1\d,\d{3}\b"), ("b", "× 10¹⁰")):
        texts = " ".join(look.texts(draw_figure("distributions", results, FigureOptions(measures=[name]))[0]))
        assert re.search(expected, texts)
        assert not re.search(r"\de[-+−]?\d", texts)


@pytest.mark.parametrize("name", [*BY_ROW, "roc", "groups"])
def test_86_long_names_are_legible_on_one_page(runs, look, name):
    figure, _ = draw_figure(name, runs.eighty_six)
    assert look.faults(figure) == []
    assert min(look.sizes(figure)) >= 5
    assert millimetres(figure)[1] <= 230.01
    if name in BY_ROW:
        assert set(runs.eighty_six.measures.index) <= set(look.texts(figure))


@pytest.mark.parametrize("name", BY_ROW)
def test_a_crowd_loses_names_rather_than_legibility(runs, look, name):
    figure, numbers = draw_figure(name, runs.crowd)
    texts = look.texts(figure)
    assert look.faults(figure) == []
    assert min(look.sizes(figure)) >= 5
    assert millimetres(figure)[1] <= 230.01
    assert runs.crowd.measures.index[0] in texts
    assert "Only some of the 272 scorers are named." in figure.get_label()
    assert len(numbers) == 272


@pytest.mark.parametrize("name", ["dendrogram", "proximity", "tau"])
@pytest.mark.parametrize(("width", "font_size"), [(60, 8), (120.5, 14)])
def test_other_widths_and_sizes(runs, look, name, width, font_size):
    figure, _ = draw_figure(name, runs.twelve, FigureOptions(width=width, font_size=font_size))
    assert look.faults(figure) == []
    assert millimetres(figure)[0] == pytest.approx(width)


@pytest.mark.parametrize("name", [*BY_ROW, "roc", "precision_recall", "n_best", "groups"])
def test_names_arrive_as_typed(runs, look, name):
    figure, numbers = draw_figure(name, runs.twelve, FigureOptions(measures=tuple(runs.awkward)))
    lines = [line.split(" (")[0] for text in look.texts(figure) for line in text.splitlines()]
    assert set(runs.awkward) <= set(lines) & set(numbers["measure"])


def test_dollars_are_drawn_and_not_taken_for_a_formula(runs):
    figure, _ = draw_figure("auroc", runs.twelve)
    (label,) = (text for text in figure.axes[0].texts if "or" in text.get_text())
    literal = figure.text(0, 0, "$1 or $2", parse_math=False, fontproperties=label.get_fontproperties())
    assert label.get_window_extent().width == pytest.approx(literal.get_window_extent().width)


def test_long_names_stay_distinct_when_shortened(runs, look):
    figure, _ = draw_figure("auroc", runs.twelve)
    places = [place for place, name in enumerate(runs.twelve.measures.index, 1) if len(name) > 300]
    assert [int(text.split("#")[1]) for text in look.texts(figure) if "#" in text] == places != []


Y = np.arange(40) < 15
Z = np.random.default_rng(0).normal(1.0 * Y)


@pytest.mark.parametrize(
    ("scores", "tests", "remarks"),
    [
        ({"a": Z, "b": 2 * Z}, ["antoch"], {"tau": "rankings are the same", "dendrogram": "has no height"}),
        (
            {"a": Y + Z / 100, "b": -1.0 * Y},
            ["antoch_paired"],
            {"tau": "τ is undefined", "classes": "No class has two members"},
        ),
        (
            {"a": np.where(Y, np.inf, np.nan), "b": Z * 1e300},
            ["delong"],
            {"tau": "not among the run's tests", "distributions": "No score is finite"},
        ),
    ],
)
def test_what_is_undefined_is_said_in_the_figure_or_its_caption(tmp_path, look, scores, tests, remarks):
    results = make_results(tmp_path, scores, Y, tests=tests)
    for name, remark in remarks.items():
        figure, _ = draw_figure(name, results)
        assert remark in " ".join([*look.texts(figure), figure.get_label()])
        assert look.faults(figure) == []


def test_a_measure_that_was_left_out_is_named_and_replaced(runs):
    options = FigureOptions(measures=("constant", "dice"), pair=("constant", "pmi"))
    for name, column, shown in (("operating_points", "measure", "dice"), ("tau", "b", "pmi")):
        figure, numbers = draw_figure(name, runs.two, options)
        assert "not shown: constant." in figure.get_label()
        assert set(numbers[column]) == {shown}
