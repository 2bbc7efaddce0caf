"""The ranks within levels, a category's negatives, and the levels that are left out."""

import numpy as np
import pandas as pd
import pytest
from reference_lists import candidates_of, oriented_scores
from sklearn.metrics import average_precision_score, roc_auc_score

from rocequiv import InputError, rank
from rocequiv.choice import break_down
from rocequiv.choice.analysis import breakdown_of
from rocequiv.inputs.words import word_units
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import INDEPENDENT


def broken_down(rows, scores, by, **more):
    labels = rows["label"].to_numpy() == 1
    settings = {
        "breakdown": by,
        "criteria": ["auroc"],
        "confidence": 0.95,
        "seed": 0,
        "curves": {"partial_fpr": 0.1},
    }
    return breakdown_of(
        rows, list(scores), lambda name: Ranking.of(labels, scores[name]), INDEPENDENT, settings | more
    )


@pytest.fixture
def wards():
    rng = np.random.default_rng(0)
    ward = np.repeat(["A", "B", "C"], [300, 200, 12])
    labels = rng.random(512) < 0.4
    scores = pd.DataFrame({name: rng.normal(size=512) + 2 * labels * (ward == name.upper()) for name in "ab"})
    return labels, scores, pd.Series(ward, name="ward")


def test_break_down_ranks_each_level_as_if_it_were_alone(wards):
    labels, scores, ward = wards
    patient = np.arange(512) // 3
    table = break_down(labels, scores, ward, criterion=["auroc", "average_precision"], dependence=patient)
    assert table["level"].unique().tolist() == ["A", "B"]
    assert table.query("shortlist and criterion == 'auroc'")["measure"].tolist() == ["a", "b"]
    references = {"auroc": roc_auc_score, "average_precision": average_precision_score}
    for row in table.itertuples():
        own = (ward == row.level).to_numpy()
        assert row.value == pytest.approx(references[row.criterion](labels[own], scores[row.measure][own]))
        assert (row.n, row.positives) == (own.sum(), labels[own].sum())
        alone = rank(labels[own], scores[own], criterion=row.criterion, dependence=patient[own])
        limits = alone.set_index("measure").loc[row.measure, ["low", "high"]].tolist()
        assert [row.low, row.high] == pytest.approx(limits)


def test_break_down_ignores_the_order_of_rows_and_refuses_a_short_column(wards):
    labels, scores, ward = wards
    order = np.random.default_rng(1).permutation(512)
    shuffled = break_down(labels[order], scores.iloc[order], ward.iloc[order])
    pd.testing.assert_frame_equal(shuffled, break_down(labels, scores, ward), check_exact=True)
    with pytest.raises(InputError, match="differ in length"):
        break_down(labels, scores, ward[:100])


def test_many_numbers_are_cut_into_quarters(wards):
    labels, scores, _ = wards
    table = break_down(labels, scores, pd.Series(np.arange(512.0), name="age"))
    assert table["level"].unique().tolist() == ["0 to 127", "128 to 255", "256 to 383", "384 to 511"]


@pytest.mark.parametrize("column", ["pos", "relation"])
def test_a_category_meets_the_negatives_that_look_like_it(column):
    """The score separates the classes within each pattern, and one pattern scores higher than the other."""
    pattern = np.repeat(["V P", "V N"], 60)
    labels = np.arange(120) % 2
    score = labels + 10.0 * (pattern == "V N")
    category = np.where(labels, np.where(pattern == "V P", "IRV", "LVC"), "")
    pattern[[1, 3]] = "V N"  # a few wrong tags must not bring in that pattern's negatives
    rows = pd.DataFrame({column: pattern, "category": category, "label": labels})
    scores = {"s": score, "t": np.arange(120.0) % 7}

    table = broken_down(rows, scores, ["category"]).table.query("measure == 's'")
    assert table[["level", "n", "positives", "value", "negatives"]].values.tolist() == [
        ["IRV", 60, 30, 1.0, f"{column}: V P"],
        ["LVC", 60, 30, 1.0, f"{column}: V N"],
    ]
    without_patterns = break_down(labels, scores, rows["category"]).query("measure == 's'")
    assert without_patterns[["value", "negatives"]].values.tolist() == [[0.5, "all"], [1.0, "all"]]


def test_negatives_look_alike_in_both_columns_unless_that_leaves_too_few():
    negatives = pd.DataFrame({"pos": ["V P"] * 50 + ["A N"] * 30, "relation": ["obj"] * 25 + ["mod"] * 55})
    positives = pd.DataFrame({"pos": "V P", "relation": ["obj"] * 20 + ["prt"] * 20})
    positives["category"] = positives["relation"].map({"obj": "IRV", "prt": "VPC"})
    rows = pd.concat([negatives.assign(label=0, category=""), positives.assign(label=1)], ignore_index=True)
    table = broken_down(rows, {"s": np.arange(120.0)}, ["category"]).table
    assert table[["level", "n", "negatives"]].values.tolist() == [
        ["IRV", 45, "pos: V P; relation: obj"],
        ["VPC", 70, "pos: V P"],
    ]


def test_french_light_verbs_show_what_the_whole_list_hides(reference_file):
    """logDice leads the whole list, but among verbs with nouns it is below chance."""
    reference_file("parseme/fr-dev.cupt.xz")
    rows = candidates_of("fr")
    scores = oriented_scores(rows, ["log_dice"])
    table = broken_down(rows, scores, ["pos", "category"]).table.set_index("level")
    assert table.at["VERB NOUN", "value"] == pytest.approx(0.361, abs=5e-4)
    assert table.at["LVC.full", "high"] < 0.55 < roc_auc_score(rows["label"], scores["log_dice"])


def test_each_level_holds_its_own_commonest_words_fixed(wards):
    labels, scores, ward = wards
    first = np.where((ward == "B") & (np.arange(512) % 2 == 0), "take", np.arange(512) // 3)
    rows = pd.DataFrame({"w1": first, "w2": np.arange(512) % 97, "ward": ward, "label": labels * 1})
    found = broken_down(rows, scores, ["ward"], dependence="auto")
    assert found.fixed == {"ward": {"B": {"w1": ["take"]}}}

    own = (ward == "B").to_numpy()
    alone = rank(labels[own], scores[own], dependence=word_units(labels[own], rows.loc[own, ["w1", "w2"]]))
    np.testing.assert_allclose(found.table.query("level == 'B'")["low"], alone["low"])


def test_a_level_whose_positives_are_all_one_patients_is_not_taken_as_independent(wards):
    labels, scores, ward = wards
    patient = np.where((ward == "B") & labels, -1, np.arange(512) // 3)
    assert break_down(labels, scores, ward, dependence=patient)["level"].unique().tolist() == ["A"]
    # A level that is itself one unit speaks only of that unit.
    assert break_down(labels, scores, ward, dependence=ward)["level"].unique().tolist() == ["A", "B"]


def test_levels_that_are_too_small_are_named(wards):
    labels, scores, ward = wards
    rows = pd.DataFrame({"ward": ward, "label": labels * 1})
    found = broken_down(rows, scores, ["ward"])
    assert found.left_out["ward"] == {
        "levels": 1,
        "rows": 12,
        "too_small": ["C"],
        "one_unit": [],
        "too_many": 0,
        "kept": 2,
    }

    few = rows.groupby("ward").head(30).index
    found = broken_down(rows.loc[few], scores.loc[few], ["ward"])
    assert found.table.empty
    assert found.left_out["ward"]["too_small"] == ["A", "B", "C"]
