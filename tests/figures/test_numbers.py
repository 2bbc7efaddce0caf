"""What is drawn is what the run's tables say."""

from itertools import combinations

import numpy as np
import pytest
from made_up_results import make_results
from matplotlib.colors import to_hex
from sklearn import metrics

from rocequiv import roc_curve
from rocequiv.figures import FigureOptions
from rocequiv.figures.curves import outline
from rocequiv.figures.drawing import draw_figure
from rocequiv.plots.colours import group_colour


def series(numbers, name):
    return numbers.loc[numbers["series"] == name, ["x", "y"]].to_numpy()


@pytest.mark.parametrize(("name", "test"), [("dendrogram", None), ("dendrogram_linear-antoch", "antoch")])
def test_leaves_have_the_colours_of_the_cluster_table_at_zero_distance_too(runs, name, test):
    results = runs.twelve
    assert results.clustering(test).tree.log10_p[:2].tolist() == [0, 0]
    table = results.table(f"by_test/{test or results.tests[0]}/clusters.tsv", "measure").set_index("measure")
    ax = draw_figure(name, results, FigureOptions(width="page"))[0].axes[-1]
    leaves = ax.collections[-1]
    row_of = {text.get_text().replace(r"\$", "$"): text.get_position()[1] for text in ax.texts}
    assert leaves.get_offsets()[:, 1].tolist() == list(row_of.values()) == list(range(12))
    for measure in runs.awkward:
        colour, row = group_colour(table.at[measure, "group"]).lower(), row_of[measure]
        assert to_hex(leaves.get_edgecolor()[row]) == colour
        assert to_hex(leaves.get_facecolor()[row]) == (
            colour if table.at[measure, "representative"] else "#ffffff"
        )
    assert table.loc[runs.awkward[:3], "group"].nunique() == 1 < table["group"].nunique()


def test_the_dendrograms_data_give_the_height_of_every_pair(runs):
    _, numbers = draw_figure("dendrogram", runs.twelve)
    names, joins = numbers["measure"].tolist(), numbers["join_log10_p"].to_numpy()
    log10_p = runs.twelve.comparison.matrix("log10_p").loc[names, names].to_numpy()
    assert np.isnan(joins[0])
    for a, b in combinations(range(12), 2):
        # Complete linkage: a merge is as high as the worst pair among all the leaves below it.
        height, start, stop = joins[a + 1 : b + 1].min(), a, b + 1
        while start > 0 and joins[start] >= height:
            start -= 1
        while stop < 12 and joins[stop] >= height:
            stop += 1
        assert log10_p[start:stop, start:stop].min() == height


@pytest.mark.parametrize(("name", "test"), [("proximity", "antoch_paired"), ("proximity-delong", "delong")])
def test_the_darkest_cells_are_the_pairs_not_rejected(runs, name, test):
    figure, numbers = draw_figure(name, runs.twelve)
    names = runs.twelve.clustering(test).table["measure"].tolist()
    p = runs.twelve.comparison.matrix(method=test).loc[names, names].to_numpy()
    (image,) = (image for ax in figure.axes for image in ax.images)
    pixels = np.asarray(image.get_array())
    lightness = pixels[:: len(pixels) // 12, :: len(pixels) // 12, :3].mean(axis=2)
    assert np.array_equal(lightness < 80, p > 0.05)
    assert np.all(np.diff(lightness.ravel()[np.argsort(-p.ravel())]) >= 0)
    assert list(numbers) == ["measure", *names]
    np.testing.assert_allclose(10 ** numbers[names].to_numpy(), p)


def test_a_thinned_curve_keeps_to_the_true_one():
    rng = np.random.default_rng(0)
    labels = rng.random(20_000) < 0.3
    scores = rng.normal(1.0 * labels)
    scores[np.abs(scores) < 0.4] = 0  # one long diagonal
    exact = np.column_stack(metrics.roc_curve(labels, scores, drop_intermediate=False)[:2])
    points = outline(roc_curve(labels, scores), 100)
    assert len(points) <= 200
    assert set(map(tuple, points)) <= set(map(tuple, exact))
    across = np.interp(exact.sum(axis=1), points.sum(axis=1), points[:, 1] - points[:, 0])
    assert np.abs(across - (exact[:, 1] - exact[:, 0])).max() / 2**0.5 < 1 / 100


def test_areas_under_the_drawn_curves_are_those_of_the_table(runs):
    measures = runs.twelve.measures
    for name, rows in draw_figure("roc", runs.twelve)[1].groupby("measure"):
        assert np.trapezoid(rows["tpr"], rows["fpr"]) == pytest.approx(measures.at[name, "auroc"])
    for name, rows in draw_figure("precision_recall", runs.twelve)[1].groupby("measure"):
        area = np.diff(rows["recall"]) @ rows["precision"].to_numpy()[1:]
        assert area == pytest.approx(measures.at[name, "average_precision"])


def test_n_best_counts_the_top_of_the_list(runs):
    rows = draw_figure("n_best", runs.two)[1].query("measure == 'dice'")
    hits = np.cumsum(runs.two.labels[np.argsort(-runs.two.oriented("dice"))])
    np.testing.assert_allclose(rows["precision"], hits[rows["n"] - 1] / rows["n"])


def test_a_lower_is_better_score_is_shown_on_its_own_scale(tmp_path, look):
    rng, labels = np.random.default_rng(0), np.arange(300) < 100
    scores = {"cost": np.exp(rng.normal(-3.0 * labels)), "noise": rng.random(300)}
    directions = {"scores": {"cost": "lower", "noise": "higher"}}
    results = make_results(tmp_path, scores, labels, tests=["delong"], input=directions)
    figure, numbers = draw_figure("distributions", results)
    threshold = series(numbers, "threshold")[0, 0]
    called = scores["cost"] <= threshold
    assert series(numbers, "point")[0] == pytest.approx([called[~labels].mean(), called[labels].mean()])
    assert f"score ≤ {threshold:.4g}" in look.texts(figure)
    steps = series(numbers, "positives")
    np.testing.assert_allclose(steps[1:-1:2, 1], np.histogram(scores["cost"][labels], steps[::2, 0])[0] / 100)


@pytest.mark.parametrize("test", ["antoch_paired", "antoch"])
def test_tau_shows_the_pairs_own_test(runs, test):
    _, numbers = draw_figure(f"tau-{test}", runs.twelve, FigureOptions(pair=("_x", "../up")))
    row = runs.twelve.comparison.pairs.set_index(["test", "a", "b"]).loc[test, "../up", "_x"]
    assert numbers.loc[0, ["a", "b"]].tolist() == ["../up", "_x"]
    for name in ("statistic", "critical_value", "log10_p"):
        assert series(numbers, name)[0, 0] == row[name]
    position, difference = series(numbers, "difference").T
    assert 400 * (position[1] - position[0]) * difference @ difference == pytest.approx(row["statistic"])
    t, density = series(numbers, "null_density").T
    assert density[t < row["critical_value"]].sum() * (t[1] - t[0]) == pytest.approx(0.95, abs=0.003)


def test_tau_turns_to_the_direction_that_is_defined(tmp_path):
    rng, labels = np.random.default_rng(0), np.arange(200) < 80
    scores = {"apart": rng.normal(9.0 * labels), "mixed": rng.normal(1.0 * labels)}
    results = make_results(tmp_path, scores, labels, tests=["antoch_paired"])
    (row,) = results.comparison.pairs.itertuples()
    _, numbers = draw_figure("tau", results)
    position, difference = series(numbers, "difference").T
    assert (row.status, numbers.at[0, "a"]) == ("one_direction", "mixed")
    assert 200 * (position[1] - position[0]) * difference @ difference == pytest.approx(row.statistic)


def test_colour_means_group_in_both_panels_of_roc(runs):
    results = runs.twelve
    figure, _ = draw_figure("roc", results, FigureOptions(measures=runs.awkward[3:]))
    group = results.clustering().table.set_index("measure")["group"]
    colours = [line.get_color() for line in figure.axes[1].lines[1:]]
    assert colours == [group_colour(group[name]) for name in runs.awkward[3:]]


def test_near_identical_measures_share_a_row_and_the_recommended_one_has_a_star(runs, look):
    recommended = runs.twelve.recommendation().recommended
    texts = look.texts(draw_figure("ranks", runs.twelve)[0])
    assert [text for text in texts if text.startswith(tuple(runs.awkward[:3]))] == [f"{recommended} (+2) ★"]


def test_the_selected_measures_begin_with_the_recommended_one_and_are_not_near_identical(runs):
    shown = draw_figure("precision_recall", runs.twelve)[1]["measure"].unique().tolist()
    assert shown[0] == runs.twelve.recommendation().recommended
    assert len(shown) == 6 and len(set(shown) & set(runs.awkward[:3])) == 1


def test_the_band_of_n_best_passes_through_the_intervals_of_the_table(runs):
    both = runs.two.n_best.merge(draw_figure("n_best", runs.two)[1], on=["measure", "n"])
    assert len(both) == len(runs.two.n_best) > 0
    np.testing.assert_allclose(both[["low", "high"]], both[["precision_low", "precision_high"]])
