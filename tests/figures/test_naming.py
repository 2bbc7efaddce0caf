"""The two classes are named as the user defined them."""

import pytest

from rocequiv.results import Results
from rocequiv.results.naming import OutcomeNames, outcome_names


def names_of(column, positive, negative, settings=None):
    results = Results({}, {"input": settings or {}})
    table = {
        "columns": [{"name": column, "role": "label"}],
        "label_values": {"positive": positive, "negative": negative},
    }
    results.summary = {"table": table}
    results.about_words = False
    return outcome_names(results)


@pytest.mark.parametrize(
    ("settings", "positive", "negative"),
    [
        ({"positive": ">=3"}, "mRS ≥ 3", "mRS < 3"),
        ({"positive": ["> 2.5"], "negative": None}, "mRS > 2.5", "mRS ≤ 2.5"),
        ({"positive": ">=3", "negative": "<=2"}, "mRS ≥ 3", "mRS ≤ 2"),
        ({"positive": ">=3", "negative": [0, 1, 2]}, "mRS ≥ 3", "mRS = 0, 1 or 2"),
        ({"positive": [3, 4, 5, 6]}, "mRS = 3, 4, 5 or 6", "mRS = 0, 1 or 2"),
    ],
)
def test_a_graded_outcome_is_named_by_its_condition(settings, positive, negative):
    found = names_of("mRS", list("3456"), list("012"), settings=settings)
    assert found == OutcomeNames(positive, negative, is_condition=True)


@pytest.mark.parametrize(
    ("column", "positive", "negative", "expected"),
    [
        ("label", ["1"], ["0"], OutcomeNames()),
        ("died", ["1"], ["0"], OutcomeNames("died = 1", "died = 0", is_condition=True)),
        ("outcome", ["Poor"], ["Good"], OutcomeNames("Poor", "Good")),
        ("kind", ["a"], list("bcdefg"), OutcomeNames("a", "b, c, d or 3 other values")),
    ],
)
def test_other_outcomes_are_named_by_their_values(column, positive, negative, expected):
    assert names_of(column, positive, negative) == expected


def test_a_label_that_looks_like_a_bound_stays_a_label():
    found = names_of("age", [">50"], ["<=50"], settings={"positive": ">50"})
    assert found == OutcomeNames(">50", "<=50")
