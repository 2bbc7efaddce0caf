"""Tables as medicine, genetics, machine learning and concordancers write them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from rocequiv._base.errors import InputError
from rocequiv.tables import TableOptions, limits, read_candidates, read_gold, write_candidates

COUNTS = "w1,w2,f,f1,f2,N\n" + "".join(f"old,{word},{n + 2},50,60,900\n" for n, word in enumerate("pqrstu"))


def warnings(found):
    return " ".join(found.summary.warnings)


def labelled(found, column="w2"):
    return dict(zip(found.frame[column], found.frame["label"], strict=True))


@pytest.fixture
def assert_reads_back(tmp_path):
    def check(found, **settings):
        write_candidates(found, tmp_path / "candidates.tsv")
        again = read_candidates(tmp_path / "candidates.tsv", TableOptions(**settings), require_labels=False)
        pd.testing.assert_frame_equal(again.frame, found.frame)
        pd.testing.assert_frame_equal(again.scores, found.scores)

    return check


def test_rows_with_a_missing_score_can_be_dropped(read):
    text = "label,x,z\n1,9,8\n1,,7\n1,7,-999\n1,6,6\n0,1,2\n0,2,.\n0,3,1\n"
    assert read(text, missing="lowest").summary.missing_scores == {"x": 1, "z": 1}
    found = read(text, missing_values=-999)
    assert found.scores["x"].tolist() == [1, 3, 6, 9] and found.summary.incomplete == 3


def test_a_dot_is_a_missing_label_unless_it_is_the_only_negative(read):
    assert len(read("outcome,s\nill,3\nwell,1\n.,2\n", positive="ill").frame) == 2
    assert read("outcome,s\nill,3\n.,1\n.,2\n", positive="ill").frame["label"].tolist() == [0, 0, 1]


def test_equal_rows_of_two_knees_are_two_cases_of_one_patient(read, assert_reads_back):
    rows = [f"K{n},{side},{n % 2},{n},{-n}\n" for n in range(4) for side in ("left", "right")]
    found = read("subject_id,knee,label,xray,mri\n" + "".join(rows))
    assert len(found.frame) == 8 and found.summary.unit == "subject_id"
    assert set(found.frame["knee"]) == {"left", "right"}
    assert_reads_back(found)


def test_a_bigram_with_another_example_is_still_a_repeat(read):
    found = read("w1,w2,example,s,label\nred,tape,cut it,3,1\nred,tape,more of it,3,1\nred,car,my car,1,0\n")
    assert len(found.frame) == 2 and found.summary.repeats == 1


def test_a_tag_tells_apart_rows_that_would_conflict(read, assert_reads_back):
    found = read(
        "w1,w2,kind,f,f1,f2,N,label\nto,work,V,4,9,9,90,0\nto,work,N,2,5,9,90,1\nat,work,N,2,5,9,90,1\n"
    )
    assert found.frame["kind"].tolist() == ["N", "N", "V"]
    assert_reads_back(found)


@pytest.mark.parametrize("seed", range(5))
def test_a_weighted_table_is_its_rows_written_out(read, seed, assert_reads_back):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"label": [0, 1] * 6, "x": rng.integers(0, 5, 12), "cases": rng.integers(0, 9, 12)})
    assert "input.weight" in warnings(read(table.to_csv(index=False)))
    found = read(table.to_csv(index=False), weight="cases")
    whole = read(table.loc[table.index.repeat(table["cases"]), ["label", "x"]].to_csv(index=False))
    assert found.frame.equals(whole.frame) and found.scores.equals(whole.scores)
    expected = roc_auc_score(table["label"], table["x"], sample_weight=table["cases"])
    assert roc_auc_score(found.frame["label"], found.scores["x"]) == pytest.approx(expected)
    assert_reads_back(read(table.assign(id=list("abcdefghijkl")).to_csv(index=False), weight="cases"))


def test_weights_are_whole_numbers_within_the_limit_on_rows(refusal):
    assert "line 3, column 'n'" in refusal("label,s,n\n1,2,3\n0,1,2.5\n", weight="n")
    assert "the weights add up to more" in refusal(f"label,s,n\n1,2,3\n0,1,{limits.MAX_ROWS}\n", weight="n")


@pytest.mark.parametrize("seed", range(5))
def test_a_long_table_is_its_wide_form(read, refusal, seed):
    rng = np.random.default_rng(seed)
    wide = pd.DataFrame(
        {"id": list("abcdefgh"), "label": [0, 1] * 4, "svm": rng.random(8), "tree": rng.random(8)}
    )
    long = wide.melt(["id", "label"], var_name="method", value_name="p").sample(frac=1, random_state=seed)
    assert "long: {scorer: method, score: p}" in refusal(long.to_csv(index=False))
    found = read(long.to_csv(index=False), long={"scorer": "method", "score": "p"})
    expected = read(wide.to_csv(index=False))
    assert found.frame.equals(expected.frame) and found.scores.equals(expected.scores)


def test_values_beyond_a_limit_of_detection_rank_just_beyond_it(read):
    found = read("label,level\n0,<0.5\n0,0.5\n0,0.49\n1,80\n1,>80\n1,80.01\n")
    assert found.origin.tolist() == [4, 2, 3, 5, 6, 7] and "just beyond" in warnings(found)


def test_labels_that_are_neither_positive_nor_negative_are_left_out(read):
    found = read("label,s\nsick,5\nunsure,4\nfine,1\ngood,2\n", positive="sick", negative=["fine", "good"])
    assert found.scores["s"].tolist() == [1, 2, 5] and found.summary.other_labels == 1


def test_a_bound_gives_labels_unless_it_is_a_label_itself(read):
    assert read("label,s\n1.5,1\n4,2\n2.5,3\n", positive="<2.5").scores["s"].tolist() == [2, 3, 1]
    assert read("label,s\n>50,1\n60,2\n<=50,3\n", positive=">50").scores["s"].tolist() == [2, 3, 1]


def test_a_row_of_totals_is_no_case(read):
    rows = "".join(f"c{n},{n % 2},{n}\n" for n in range(6))
    found = read(f"id,label,s\n{rows}Total,3,15\n", positive=1)
    assert len(found.frame) == 6 and "Line 8 holds totals" in warnings(found)


def test_bookkeeping_is_told_by_its_values_as_well_as_its_name(read):
    def table(fold):
        return "label,fold,scan_date,s\n" + "".join(
            f"{n % 2},{fold(n)},2024010{n + 1},{n / 3}\n" for n in range(8)
        )

    found = read(table(lambda n: n % 4 + 1))
    assert list(found.scores) == ["s"] and "'fold'" in warnings(found) and "'scan_date'" in warnings(found)
    assert list(read(table(lambda n: 0.37 * n)).scores) == ["fold", "s"]


def test_the_other_classs_probability_is_no_second_scorer(read):
    found = read("label,prob_0,prob_1\n1,0.2,0.8\n0,0.7,0.3\n1,0.45,0.55\n")
    assert list(found.scores) == ["prob_1"] and "complement" in warnings(found)


def test_beside_the_truth_raters_are_scorers(read):
    assert list(read("truth,judge1,judge2\n1,1,4\n0,0,2\n1,0,5\n0,1,1\n").scores) == ["judge1", "judge2"]


def test_repeated_names_matter_only_among_the_chosen_scores(read, refusal):
    text = "label,x,verdict,z,verdict\n1,3.5,1,2.5,1\n0,1.5,0,0.5,1\n"
    assert "input.scores" in refusal(text)
    assert list(read(text, scores=["x", "z"]).scores) == ["x", "z"]


def test_beside_scores_an_expression_has_any_length(read, save, assert_reads_back):
    text = "phrase,s\nonce and for all,4\nat the table,1\nred tape,3\nthe,2\n"
    gold = read_gold(save("once and for all\nred tape\n", "gold.txt"), any_length=True)
    found = read(text, gold=gold)
    assert labelled(found, "expression") == {
        "at the table": 0,
        "once and for all": 1,
        "red tape": 1,
        "the": 0,
    }
    assert_reads_back(found)


def test_one_nodes_collocates_have_a_word_a_row(read, save):
    gold = read_gold(save("tea\n", "gold.txt"), any_length=True)
    found = read("Rank,Collocate,MI\n1,tea,7.5\n2,man,4.5\n3,wind,3.5\n", gold=gold)
    assert list(found.scores) == ["MI"] and labelled(found, "expression") == {"man": 0, "tea": 1, "wind": 0}


def test_a_graded_gold_list_needs_a_bound(read, save):
    path = save("w1,w2,literalness\nold,p,1.2\nold,q,4.4\nold,r,2.1\nold,s,3.9\n", "gold.csv")
    with pytest.raises(InputError, match="'literalness' may hold labels"):
        read_gold(path)
    found = read(COUNTS, gold=read_gold(path, TableOptions(positive="<2.5")))
    assert labelled(found) == {"p": 1, "q": 0, "r": 1, "s": 0} and found.summary.unlabelled == 2


def test_beside_one_mark_blanks_are_negative(read, save):
    gold = read_gold(save("old,p,x\nold,q,\nold,r,x\nold,s,\n", "gold.csv"), TableOptions(positive="x"))
    assert labelled(read(COUNTS, gold=gold)) == {"p": 1, "q": 0, "r": 1, "s": 0}


def test_rows_are_chosen_by_value_list_and_bound(read, refusal):
    assert read(COUNTS, where={"f": ">=5", "w2": ["p", "s", "u"]}).frame["w2"].tolist() == ["s", "u"]
    assert "keeps no row, once 'w1' must be 'new'" in refusal(COUNTS, where={"w1": "new"})
    assert "Did you mean 'f1'" in refusal(COUNTS, where={"f11": 3})
