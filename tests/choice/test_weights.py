"""With whole-number sampling weights, the reference is each row written out, with its copies as one unit."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score
from weighted_criteria import misses
from weighted_samples import weighted_sample, written_out

from rocequiv import bundle, rank
from rocequiv._base.files import write_json
from rocequiv.choice import break_down, rank_differences
from rocequiv.inputs import dependence
from rocequiv.results import Results
from rocequiv.tables import write_tsv

CRITERIA = ["auroc", "average_precision", "partial_auroc", "precision_at_300"]


@pytest.mark.parametrize("seed", [0, 1])
def test_estimates_equal_the_reference_and_errors_are_close_to_it(seed):
    labels, scores, weights = weighted_sample(seed)
    copies = written_out(weights)
    for function, column in ((rank, "value"), (rank_differences, "difference")):
        found = function(labels, scores, criterion=CRITERIA, sample_weight=weights)
        reference = function(labels[copies], scores[copies], criterion=CRITERIA, dependence=copies)
        np.testing.assert_allclose(found[column], reference[column], atol=1e-12)
    np.testing.assert_allclose(found["standard_error"], reference["standard_error"], rtol=0.1)


@pytest.mark.parametrize(
    ("criterion", "reference"), [("auroc", roc_auc_score), ("average_precision", average_precision_score)]
)
def test_values_match_scikit_learn_whatever_the_scale_of_the_weights(criterion, reference):
    labels, scores, weights = weighted_sample(1)
    table = rank(labels, scores, criterion=criterion, sample_weight=weights * 1.7)
    expected = [reference(labels, scores[:, int(name)], sample_weight=weights) for name in table["measure"]]
    assert table["value"].tolist() == pytest.approx(expected)
    scaled = rank(labels, scores, criterion=criterion, sample_weight=weights / 100)
    pd.testing.assert_frame_equal(scaled, table)


def test_bundles_and_breakdowns_are_those_of_the_whole_list():
    labels, scores, weights = weighted_sample(2, size=12000)
    copies = written_out(weights)
    age = pd.Series(np.random.default_rng(0).normal(size=len(labels)) + 0.3 * scores[:, 0], name="age")
    found = break_down(labels, scores, age, sample_weight=weights)
    reference = break_down(labels[copies], scores[copies], age[copies], dependence=copies)
    assert found["level"].nunique() == 4
    assert found["level"].tolist() == reference["level"].tolist()
    np.testing.assert_allclose(found["value"], reference["value"])
    np.testing.assert_allclose(found["prevalence"], reference["positives"] / reference["n"])

    margins = np.arange(0.01, 0.1, 0.02)

    def counts(*data, **options):
        return [bundle(*data, margin=margin, resamples=20, **options)["bundle"].max() for margin in margins]

    assert counts(labels, scores, sample_weight=weights) == counts(labels[copies], scores[copies])


def test_a_few_sampled_rows_that_agree_do_not_show_that_two_tops_are_equal():
    labels = np.arange(100) % 2 * (np.arange(100) < 90)
    a = np.arange(100.0)
    b = np.append(a[:90][::-1], a[90:])  # the same ten best rows, all negative
    table = rank_differences(
        labels, {"a": a, "b": b, "twin": 2 * a}, criterion="precision_at_100", sample_weight=[25] * 100
    ).set_index(["a", "b"])
    assert table.at[("a", "b"), "high"] > 0.5
    assert table.at[("a", "twin"), "high"] < 0.05


def test_intervals_from_500_labels_of_the_example_seldom_miss():
    assert misses("example", "top", 40).max(axis=None) <= 0.08


def test_the_forecast_counts_labels_and_stops_at_the_whole_list(analysed):
    rng = np.random.default_rng(0)
    labels = np.arange(40000) % 2
    scores = pd.DataFrame(rng.normal(size=(40000, 2)) + labels[:, None], columns=["a", "b"])

    def advised(rows, whole):
        swapped = scores[: rows // 2].set_axis(["b", "a"], axis=1)  # so that the AUROCs are exactly equal
        both = pd.concat([scores[: rows // 2], swapped], ignore_index=True)
        found = analysed(labels[:rows], both, sample_weight=np.full(rows, whole / rows))
        return found.facts["auroc"]["recommendation"]

    further = advised(600, whole=40000)["more_labels"]["further"]
    assert advised(600 + further, whole=40000)["behind_at_most"] == pytest.approx(0.02, rel=0.1)
    short_list = advised(600, whole=1200)
    assert short_list["more_labels"]["further"] is None
    assert short_list["more_labels"]["least_bound"] == pytest.approx(short_list["behind_at_most"] / 2**0.5)


def test_a_word_is_common_by_its_share_of_the_whole_list():
    rows = pd.DataFrame(
        {"w1": np.arange(1000) // 5, "w2": np.arange(1000), "label": np.arange(1000) // 5 % 2}
    )
    assert dependence.fixed_words(dependence.describe(rows, "auto", [])) == {}
    rows["sampling_weight"] = np.where(rows["w1"] == 7, 100.0, 1.0)
    assert dependence.fixed_words(dependence.describe(rows, "auto", [])) == {"w1": ["7"]}


def test_a_few_heavy_positives_are_recorded_as_few_degrees_of_freedom():
    weights = np.ones(200)
    weights[:3] = 50
    rows = pd.DataFrame({"label": np.arange(200) < 60, "sampling_weight": weights})
    described = dependence.describe(rows, "auto", [])
    assert described["effective_sizes"] == pytest.approx([140, 207**2 / 7557])
    assert described["df"] is None
    assert described["weights_df"] < 5


@pytest.mark.parametrize("is_scorer", [False, True])
def test_results_use_the_weights_unless_an_earlier_release_took_them_for_a_scorer(tmp_path, is_scorer):
    labels, scores, weights = weighted_sample(0)
    write_tsv(pd.DataFrame({"label": labels * 1, "sampling_weight": weights}), tmp_path / "candidates.tsv")
    write_tsv(pd.DataFrame({"s": scores[:, 0]}), tmp_path / "scores.tsv")
    measures = {name: {"direction": "higher"} for name in (["s", "sampling_weight"] if is_scorer else ["s"])}
    write_json(tmp_path / "summary.json", {"measures": measures})
    results = Results({path.name: path for path in tmp_path.iterdir()}, {})

    expected = None if is_scorer else weights
    assert results.curve("s").auroc == pytest.approx(
        roc_auc_score(labels, scores[:, 0], sample_weight=expected)
    )
    assert results.prevalence == pytest.approx(np.average(labels, weights=expected))
