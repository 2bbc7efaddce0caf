from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from rocequiv import InputError, roc_curve
from rocequiv.roc.inputs import as_labels, as_scores, check_aligned

CONTAINERS = [list, tuple, np.array, pd.Series, pd.array, pd.Index]


@pytest.mark.parametrize("container", [*CONTAINERS, pd.Categorical])
@pytest.mark.parametrize(
    ("labels", "pos_label"),
    [
        ([0, 1, 0], None),
        ([-1, 1, -1], None),
        ([False, True, False], None),
        ([0.0, 1.0, 0.0], None),
        ([1, 0, 1], 0),
        ([True, False, True], False),
        (["no", "yes", "maybe"], "yes"),
    ],
)
def test_labels_of_any_type(container, labels, pos_label):
    assert as_labels(container(labels), pos_label=pos_label).tolist() == [False, True, False]


def test_a_number_among_text_labels_stays_a_number():
    assert as_labels(["1", 1, "x"], pos_label=1).tolist() == [False, True, False]


@pytest.mark.parametrize(
    "scores",
    [
        [2, None, 1],
        [2.0, np.nan, 1],
        [Decimal(2), pd.NA, True],
        pd.Series([2, None, 1], dtype="Int64"),
        pd.Series([2, None, 1], dtype="Float32"),
        np.ma.array([2, 9, 1], mask=[0, 1, 0]),
    ],
)
def test_every_kind_of_missing_score(scores):
    np.testing.assert_array_equal(as_scores(scores), [2, np.nan, 1])


@pytest.mark.parametrize("container", CONTAINERS)
def test_large_integers_stay_distinct(container):
    assert roc_curve([0, 1], container([2**60, 2**60 + 1])).auroc == 1


@pytest.mark.parametrize(
    "scores",
    [[2**60, 2**60 + 1, 0.5], pd.array([2**60, 2**60 + 1, None]), [Decimal("1e-400"), 0], [2**70, 2**70 + 1]],
)
def test_values_that_floats_would_merge_are_refused(scores):
    with pytest.raises(InputError, match="would tie"):
        as_scores(scores)


@pytest.mark.parametrize(
    ("y_true", "y_score", "pos_label", "message"),
    [
        ([0, 1, 1], [1, 2], None, "y_true has 3, y_score has 2"),
        (pd.Series([0, 1]), pd.Series([1, 2], index=[1, 0]), None, "indexes of y_true and y_score disagree"),
        ([1, 2], [1, 2], None, "pos_label"),
        ([-1, 0, 1], [1, 2, 3], None, "pos_label"),
        (["a", "b"], [1, 2], None, "pos_label"),
        (["a", "b"], [1, 2], "A", "'A' is not a value"),
        (["a", np.nan, "b"], [1, 2, 3], "a", "position 1"),
        ([0, 1, np.nan], [1, 2, 3], None, "position 2"),
        (pd.array([True, None, False]), [1, 2, 3], None, "position 1"),
        ([1, 1], [1, 2], None, "2 positive and 0 negative"),
        ([], [], None, "0 positive and 0 negative"),
        ([0, 1], [1, "2"], None, "'2' at position 1"),
        ([0, 1], [1j, 2j], None, "must hold numbers"),
        ([0, 1], [[1, 2], [3, 4]], None, "one-dimensional"),
        ([0, 1], [[1, 2], 3], None, "one-dimensional"),
        ([0, 1], {1, 2}, None, "not a set"),
        ([0, 1], 3, None, "must be a list"),
    ],
)
def test_bad_input_says_what_is_wrong(y_true, y_score, pos_label, message):
    with pytest.raises(InputError, match=message):
        roc_curve(y_true, y_score, pos_label=pos_label)


def test_indexes_are_compared_past_plain_lists():
    with pytest.raises(InputError, match="a and b"):
        check_aligned(y=[0, 1], a=pd.Series([1, 2]), b=pd.DataFrame({"s": [1, 2]}, index=[5, 6]))


def test_one_column_is_read_as_a_vector():
    labels = np.array([["no"], ["no"], ["yes"], ["yes"]])
    scores = np.array([[0.1], [0.4], [0.35], [0.8]])
    for column in (scores, scores.tolist(), pd.DataFrame(scores), np.ma.array(scores), scores * 1e20):
        assert roc_curve(labels, column, pos_label="yes").auroc == 0.75
    with pytest.raises(InputError, match=r"shape \(4, 2\)"):
        roc_curve([0, 0, 1, 1], np.hstack([1 - scores, scores]))
