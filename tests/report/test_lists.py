"""The page's lists of rows: a scorer's top, and the rows that two scorers rank most differently."""

import copy
import re

import numpy as np
import pytest
from pages import cells, choose_pair, report_page

from rocequiv.report.cases import score_texts


@pytest.fixture
def lists(browser, tmp_path):
    """Returns a function that reads a pair's lists, as rows of texts by the list's id."""

    def read(results, first, second):
        with report_page(browser, results, tmp_path, unfolded=True) as page:
            choose_pair(page, results, first, second)
            ids = ("top-first-list", "top-second-list", "parting-first", "parting-second")
            return {each: cells(page, f"#{each}") for each in ids}

    return read


def typed_row(results, text):
    """The row that the page names. A run without a page of its own does not publish the input's lines."""
    line, file = re.fullmatch(r"line ([\d,]+) of (.+)", text).groups()
    table = {"the input": results.typed, "candidates.tsv": results.scores}[file]
    return table.iloc[int(line.replace(",", "")) - 2]


def rank_range(scores, value):
    first = (scores > value).sum() + 1
    last = (scores >= value).sum()
    return f"{first:,}" if first == last else f"{first:,}–{last:,}"


def test_the_rows_on_which_two_part_have_the_widest_gaps(lists, example):
    names = example.rows["w1"] + " " + example.rows["w2"]
    ranks = example.scores.rank(ascending=False).set_axis(names)
    shown = lists(example, "t_test", "pmi")
    for side, high, low in (("first", "t_test", "pmi"), ("second", "pmi", "t_test")):
        gaps = ranks[low] - ranks[high]
        assert gaps[[row[0] for row in shown[f"parting-{side}"]]].tolist() == gaps.nlargest(6).tolist()


def test_a_row_without_a_score_is_not_listed_as_ranked_low(lists, varied):
    results = varied["missing"]
    rows = lists(results, "b", "a")["parting-first"]
    assert len(rows) == 6
    assert not any(np.isnan(typed_row(results, row[0])["a"]) for row in rows)


def test_a_tied_row_has_the_same_ranks_in_every_list(lists, varied):
    results = varied["ties"]
    shown = lists(results, "b", "a")
    for name, column in (("top-first-list", 2), ("parting-first", 2), ("parting-second", 3)):
        for row in shown[name]:
            assert row[column] == rank_range(results.typed["b"], typed_row(results, row[0])["b"])


def test_a_tie_is_shown_in_its_true_proportion_and_rows_can_be_traced(lists, clinic):
    shown = lists(clinic, "swab", "s100b")
    typed = clinic.typed
    share = (typed.loc[typed["swab"] == 1, "outcome"] == "Poor").mean()
    assert abs(sum(row[1] == "Poor" for row in shown["top-first-list"]) - 20 * share) <= 1
    for text, outcome, _, score in shown["top-second-list"]:
        assert text.endswith("of the input")
        own = typed_row(clinic, text)
        assert (own["outcome"], own["s100b"]) == (outcome, float(score))


def test_a_row_that_counts_many_cases_is_listed_once(lists, varied):
    shown = lists(varied["counted"], "a", "b")
    for name, length in (("top-first-list", 20), ("parting-first", 6)):
        assert len({row[0] for row in shown[name]}) == length
        assert shown[name][0][1:4] == ["positive", "50", "1–50"]


def test_ranks_in_a_sample_are_those_of_the_whole_list(lists, varied):
    typed = varied["sampled"].typed.sort_values("d", ascending=False)
    rows = lists(varied["sampled"], "d", "a")["top-first-list"]
    assert [float(row[2]) for row in rows] == typed["w"].tolist()[:20]
    last_places = [int(row[3].split("–")[-1]) for row in rows]
    assert last_places == pytest.approx(typed["w"].cumsum().tolist()[:20], abs=0.5)


def test_rows_that_differ_only_in_their_tags_show_them(lists, bigrams):
    results = copy.copy(bigrams)
    results.rows = bigrams.rows.assign(w1="run", pos=[f"TAG{row}" for row in range(len(bigrams.rows))])
    texts = [row[0] for row in lists(results, "pmi", "u_cost")["top-first-list"]]
    assert len(set(texts)) == 20
    assert all(re.fullmatch(r"run kůň \(TAG\d+\)", text) for text in texts)


def test_scores_near_one_are_told_apart(lists, varied):
    scores = [row[-1] for row in lists(varied["near_one"], "a", "b")["top-first-list"]]
    assert len(set(scores)) == 20
    assert "1" not in scores


def test_scores_get_no_more_digits_than_they_need():
    assert score_texts(np.array([1.0, 1 / 3, 1 / 3, np.nan])) == ["1", "0.333333", "0.333333", "missing"]
    assert score_texts(np.array([0.99999999, 0.5])) == ["0.99999999", "0.5"]
