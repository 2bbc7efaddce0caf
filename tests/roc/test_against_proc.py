"""What pROC 1.18.0 (Robin et al. 2011) computes on the aSAH data of Turck et al. 2010."""

import json

import numpy as np
import pandas as pd
import pytest

from rocequiv import Confusion, roc_curve
from rocequiv.roc import at_level, best_thresholds, partial_auroc


@pytest.fixture(params=["s100b", "ndka", "wfns"])
def marker(request, reference_file):
    table = pd.read_csv(reference_file("aSAH.tsv"), sep="\t")
    expected = json.loads(reference_file("proc-asah.json").read_text())["markers"][request.param]
    data = table["outcome"] == "Poor", table[request.param]
    return roc_curve(*data), expected, data


def test_area_and_interval(marker):
    curve, expected, _ = marker
    assert curve.n_distinct == expected["distinct_values"]
    np.testing.assert_allclose(
        [curve.auroc, curve.auroc_variance, *curve.auroc_interval()],
        [expected["auc"], expected["delong_variance"], *expected["delong_ci95"]],
        rtol=1e-12,
    )


def test_whole_curve(marker):
    curve, expected, data = marker
    assert curve.tp[::-1].tolist() == pytest.approx(expected["curve"]["tp"])  # pROC multiplies rates back
    assert curve.fp[::-1].tolist() == pytest.approx(expected["curve"]["fp"])
    midpoints = [float(threshold) for threshold in expected["curve"]["threshold"]]
    assert Confusion.from_scores(*data, midpoints[::-1]) == curve.confusion


def test_partial_areas(marker):
    curve, expected, _ = marker
    for case in expected["partial_auc"]:
        high, low = case["range"]
        ends = {"fpr": (1 - high, 1 - low)} if case["focus"] == "specificity" else {"tpr": (low, high)}
        assert partial_auroc(curve, **ends) == pytest.approx(case["raw"], rel=1e-12)
        corrected = partial_auroc(curve, **ends, mcclish=True)
        if case["mcclish"] is None:  # pROC gives NA below chance
            assert corrected < 0.5
        else:
            assert corrected == pytest.approx(case["mcclish"], rel=1e-12)


@pytest.mark.parametrize(
    ("criterion", "key"), [("youden", "best_youden"), ("closest_to_corner", "best_closest_topleft")]
)
def test_best_thresholds(marker, criterion, key):
    curve, expected, data = marker
    ours = {"sensitivity": "tpr", "specificity": "spc", "accuracy": "acc"}
    for point, case in zip(best_thresholds(curve, criterion)[::-1], expected[key], strict=True):
        assert Confusion.from_scores(*data, case.pop("threshold")) == point.confusion
        assert {name: point.row()[ours.get(name, name)] for name in case} == pytest.approx(case)


def test_sensitivity_at_specificity(marker):
    curve, expected, _ = marker
    for case in expected["sensitivity_at_specificity"]:
        assert at_level(curve, 1 - case["specificity"]).tpr == pytest.approx(case["sensitivity"], rel=1e-12)
