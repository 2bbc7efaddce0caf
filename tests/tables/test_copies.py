"""Columns that repeat the label or another score are no scorers."""

import numpy as np
import pytest
from made_up_tables import markers


@pytest.fixture
def scores(read):
    return lambda table, **settings: list(read(table.to_csv(index=False), **settings).scores)


def test_a_copy_of_the_label_is_no_scorer_unless_it_is_listed_or_alone(scores, read):
    table = markers()
    table["grade"] = np.where(table["label"], 1 + table.index % 3, 4 + table.index % 2)
    found = read(table.to_csv(index=False))
    assert list(found.scores) == ["alpha", "beta"] and "'grade'" in found.summary.warnings[0]
    assert scores(table, scores=["alpha", "grade"]) == ["alpha", "grade"]
    assert scores(table[["label", "grade"]]) == ["grade"]
    assert "grade" in scores(table, inspect=False)


def test_a_perfect_score_with_many_values_or_few_rows_stays(scores):
    table = markers().assign(perfect=lambda rows: 100 * rows["label"] + rows["alpha"])
    assert scores(table) == scores(table[:8]) == ["alpha", "beta", "perfect"]


@pytest.mark.parametrize("is_copy", [True, False])
def test_all_rows_decide_in_a_long_table_that_is_sorted_by_label(is_copy, scores):
    table = markers(60_000).sort_values("label", ignore_index=True)
    table["flag"] = table["label"]
    if not is_copy:
        table.loc[len(table) - 1, "flag"] = 0
    assert ("flag" in scores(table)) != is_copy


def test_a_thresholded_score_is_no_further_scorer(scores):
    table = markers().assign(verdict=lambda rows: (rows["alpha"] > 0.9).astype(int))
    assert scores(table) == ["alpha", "beta"]
    assert scores(table.drop(columns="alpha")) == ["beta", "verdict"]
