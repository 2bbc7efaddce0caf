"""Scores from other tools, joined to the candidates."""

import numpy as np
import pytest

from rocequiv._base.errors import InputError
from rocequiv.inputs.intake import take_table
from rocequiv.tables import TableOptions

WORDS = "w1,w2,f,f1,f2,N,label\n" + "".join(f"old,{w},3,9,9,90,{n % 2}\n" for n, w in enumerate("pqrs"))
CASES = "case_id,label,age\nA,1,70\nB,0,31\nC,1,55\nD,0,48\n"


@pytest.fixture
def join(tmp_path):
    def join(table, files, **settings):
        for name, text in {"table.csv": table, **files}.items():
            (tmp_path / name).write_text(text)
        others = [tmp_path / name for name in files]
        return take_table(tmp_path / "table.csv", TableOptions(**settings), None, None, others)

    return join


def test_scores_join_by_words_and_what_did_not_match_is_reported(join):
    files = {"lm.tsv": "bigram\tsurprisal\nold s\t4.5\nold p\t1.5\nOld q\t9.5\nold r\t3.5\nnew t\t0.5\n"}
    assert join(WORDS, files).candidates.scores["surprisal"].tolist() == [1.5, 9.5, 3.5, 4.5]
    found = join(WORDS, files, letter_case="exact", missing="lowest")
    np.testing.assert_equal(found.candidates.scores["surprisal"].to_numpy(), [1.5, np.nan, 3.5, 4.5])
    assert "2 of its 5 rows match no candidate" in found.lines[0]
    assert "no row for 1 candidate, such as 'old q'. 1 row of it would match" in " ".join(found.warnings)


def test_scores_join_by_id_and_take_their_directions_from_the_settings(join):
    files = {
        "one.csv": "case_id,p\nD,0.4\nC,0.3\nB,0.2\nA,0.1\n",
        "two.csv": "case_id;p\nA;1,5\nB;2,5\nC;3,5\nD;4,5\n",
    }
    found = join(CASES, files, scores={"two.p": "lower"}).candidates
    assert found.directions == {"age": "higher", "one.p": "higher", "two.p": "lower"}
    scores = found.scores.set_index(found.frame["id"]).sort_index()
    assert scores["one.p"].tolist() == [0.1, 0.2, 0.3, 0.4] and scores["two.p"].tolist() == [
        1.5,
        2.5,
        3.5,
        4.5,
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("w1,w2,s\nnew,p,1.5\n", "no row of the score file matches"),
        ("w1,w2,s\nold,p,1.5\nold,p,2.5\n", "line 3"),
        ("s,t\n1.5,2.5\n", "no words or ids"),
        ("id,s\nA,1.5\n", "no words or ids in common"),
        ("w1,w2,note\nold,p,fine\n", "holds no scores"),
    ],
)
def test_a_file_that_cannot_be_joined_says_why(join, text, message):
    with pytest.raises(InputError, match=message):
        join(WORDS, {"lm.csv": text})


def test_a_column_that_the_table_has_too_is_named_after_each_file(join):
    files = {"more.csv": "case_id,age\nA,1.5\nB,2.5\nC,0.5\nD,4.5\n"}
    assert list(join(CASES, files).candidates.scores) == ["more", "table"]
    with pytest.raises(InputError, match="the table has a score named 'age' too"):
        join(CASES, files, inspect=False)
