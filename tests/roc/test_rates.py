import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from rocequiv import Confusion, InputError, rate, roc_curve
from rocequiv.roc import confusion_matrix, rate_meanings, rate_names, rate_table

POST = Confusion(tp=95, fn=27, fp=90, tn=102)
NAMES = """TPR Recall Sensitivity TruePositiveRate, SPC TNR Specificity TrueNegativeRate, PPV Precision, NPV,
FPR FalsePositiveRate, FDR FalseDiscoveryRate, FNR FalseNegativeRate, FOR FalseOmissionRate, ACC Accuracy,
F1 F1Score, MCC MatthewsCorrelationCoefficient, AUROC AreaUnderROCCurve"""


def test_the_numbers_of_antonovs_post():
    values = [round(each(POST), 6) for each in rate(["PPV", "NPV", "TPR", "ACC", "SPC", "MCC"])]
    assert values == [0.513514, 0.790698, 0.778689, 0.627389, 0.53125, 0.307062]
    tpr = rate("TPR")(POST)
    spc = rate("SPC")(POST)
    assert round(rate("MCC")(Confusion(tp=tpr, fn=1 - tpr, tn=spc, fp=1 - spc)), 6) == 0.319886


@pytest.mark.parametrize("scale", [1, 10**5, 10**15])
def test_mcc_comes_from_counts_of_any_size(scale):
    counts = Confusion(tp=[8 * scale], fn=[2 * scale], fp=[18 * scale], tn=[72 * scale])
    assert rate("MCC")(counts) == pytest.approx([0.410365], abs=5e-7)


def test_every_name_in_any_case():
    families = [family.split() for family in NAMES.split(",")]
    assert rate_names() == [name for family in families for name in family] and len(rate_meanings()) == 27
    for family in families:
        spellings = [case(name) for name in family for case in (str, str.lower, str.upper)]
        assert {each.name for each in rate(spellings)} == {family[0]}
    with pytest.raises(InputError, match="Did you mean 'Precision'"):
        rate("precison")


def test_rates_against_scikit_learn(tied):
    y, scores = tied
    called = scores > np.median(scores) - 0.5
    called[:2] = True, False
    direct = {
        "TPR": metrics.recall_score(y, called),
        "SPC": metrics.recall_score(~y, ~called),
        "PPV": metrics.precision_score(y, called),
        "NPV": metrics.precision_score(~y, ~called),
    }
    expected = {
        **direct,
        **dict(zip(["FNR", "FPR", "FDR", "FOR"], 1 - np.array(list(direct.values())), strict=True)),
        "ACC": metrics.accuracy_score(y, called),
        "F1": metrics.f1_score(y, called),
        "MCC": metrics.matthews_corrcoef(y, called),
        "AUROC": metrics.roc_auc_score(y, called),
    }
    counts = Confusion.from_labels(y, called)
    assert {name: rate(name)(counts) for name in expected} == pytest.approx(expected)


def test_undefined_is_nan():
    assert np.isnan([each(Confusion(tp=0, fp=0, tn=0, fn=0)) for each in rate(rate_names())]).all()
    table = rate_table(Confusion(tp=0, fp=0, tn=5, fn=3))
    assert {name for name, value in table.items() if np.isnan(value)} == {"ppv", "fdr", "mcc"}


def test_auroc_sorts_its_points_and_adds_the_corners(tied):
    curve = roc_curve(*tied)
    inner = np.random.default_rng(0).permutation(curve.thresholds[1:-1])
    assert rate("AUROC")(Confusion.from_scores(*tied, inner)) == pytest.approx(curve.auroc)


def test_rates_of_lists_mappings_and_keyed_sets():
    counts = {"TruePositive": 3, "FalsePositive": 1, "TrueNegative": 4, "FalseNegative": 2, "ROCParameter": 7}
    assert Confusion.from_mapping(counts).to_mapping() == counts
    assert Confusion.is_mapping(counts) and not Confusion.is_mapping({"TruePositive": 3})
    assert rate("ACC")(counts) == 0.7
    assert rate("ACC")([counts, POST]).tolist() == [0.7, 197 / 314]
    assert rate("ACC")({"a": counts, "b": POST}) == {"a": 0.7, "b": 197 / 314}


@pytest.mark.parametrize(("strict", "passes"), [(False, np.greater_equal), (True, np.greater)])
def test_thresholds_against_direct_counting(tied, strict, passes):
    y, scores = tied
    scores[:3] = np.nan, np.inf, -np.inf
    thresholds = [1, -np.inf, 0, 0.5, np.inf, 1]
    found = Confusion.from_scores(y, scores, thresholds, strict=strict)
    assert list(found) == [Confusion.from_labels(y, passes(scores, t)) for t in thresholds]
    assert found.threshold.tolist() == thresholds
    assert Confusion.from_scores(y, scores, 0, strict=strict) == found[2]


def test_one_class_against_the_rest():
    actual = list("aabbbcc")
    predicted = list("abbbccd")
    matrix, classes = confusion_matrix(actual, predicted)
    assert classes == list("abcd") and np.array_equal(matrix, metrics.confusion_matrix(actual, predicted))
    expected = Confusion(tp=2, fn=1, fp=1, tn=3)
    assert Confusion.from_labels(actual, predicted, pos_label="b") == expected
    pairs = pd.DataFrame({"actual": actual, "predicted": predicted}).value_counts().to_dict()
    assert Confusion.from_pair_counts(pairs, pos_label="b") == expected


def test_probabilities_use_the_column_of_the_positive_class():
    y = ["no", "yes", "yes"]
    table = pd.DataFrame({"no": [0.9, 0.85, 0.3], "yes": [0.1, 0.15, 0.7]})
    found = Confusion.from_probabilities(y, table, pos_label="yes")
    assert len(found) == 21 and found[3] == Confusion(tp=2, fp=0, tn=1, fn=0)  # 0.15 passes 0.15
    assert Confusion.from_probabilities(y, table.to_numpy(), classes=["no", "yes"], pos_label="yes") == found
    assert Confusion.from_probabilities(y, table, 0.5) == Confusion(tp=1, fp=1, tn=1, fn=0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Confusion(tp=-1, fp=0, tn=0, fn=0), "tp must hold counts"),
        (lambda: Confusion(tp=1, fp="2", tn=0, fn=0), "fp must hold counts"),
        (lambda: Confusion(tp=[1, 2], fp=[1], tn=[1, 2], fn=[1, 2]), "shape"),
        (lambda: rate("TPR")({"TruePositive": 1}), "lack FalsePositive"),
        (lambda: rate("TPR")(3), "Expected a Confusion"),
        (lambda: Confusion.from_labels(["a", "b"], ["a", "a"]), "pos_label"),
        (lambda: Confusion.from_labels([0, 1], [0.2, 0.9]), "pos_label"),
        (lambda: Confusion.from_labels(["0", "1"], [0, 1], pos_label=1), "text never equals"),
        (lambda: Confusion.from_scores([0, 1], [1, 2], [np.nan]), "threshold is missing"),
        (lambda: Confusion.from_probabilities([0, 1], np.eye(2)), "classes must name"),
        (lambda: Confusion.from_probabilities([0, 1], {0: [1, 0]}, pos_label=1), "no column 1"),
        (lambda: confusion_matrix([0, 1], [0, 2], classes=[0, 1]), "classes must name"),
    ],
)
def test_bad_counts(call, message):
    with pytest.raises(InputError, match=message):
        call()
