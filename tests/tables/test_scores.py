import math

import pytest

from rocequiv._base.errors import InputError
from rocequiv.tables import TableOptions, read_candidates, write_candidates


def column(read, *cells, separator="\t", **settings):
    """The cells as they are read, in the order given."""
    found = read(
        f"label{separator}s\n" + "".join(f"1{separator}{cell}\n" for cell in cells),
        missing="lowest",
        **settings,
    )
    return found.scores["s"][found.origin.argsort()].tolist()


def test_spellings_of_numbers(read):
    assert column(read, "1e-15", "-Inf", "+inf", "−2.5", "1,234.5", "12%", ".5", " 3 ") == [
        *(1e-15, -math.inf, math.inf, -2.5, 1234.5, 0.12, 0.5, 3)
    ]
    assert column(read, "0,5", "1.234", "1 234,5", "1,5E-3", "1,234") == [0.5, 1234, 1234.5, 0.0015, 1.234]
    assert list(map(math.isnan, column(read, "", "NA", "n/a", "nan", "#N/A", "1"))) == [True] * 5 + [False]
    near = [1.0, math.nextafter(1, 2), 5e-324, 0.1 + 0.2]
    assert column(read, *map(repr, near)) == near


def test_ambiguous_numbers_need_the_setting(read, refusal):
    assert "this may be 1.234 or 1234. Set input.decimal" in refusal("label\ts\n1\t1,234\n0\t987\n")
    assert "input.decimal" in refusal("label;s\n1;1.234\n0;987\n")
    assert column(read, "1,234", "987", decimal=",") == [1.234, 987]
    assert column(read, "1,234", "987", decimal=".") == [1234, 987]
    assert column(read, "1.234", "987", decimal=",", separator=";") == [1234, 987]
    assert "read as a decimal point" in read("label,s\n1,1.234\n0,987\n").summary.warnings[0]
    assert "with the decimal mark ','" in refusal("label;s\n1;0.5\n", decimal=",")


@pytest.mark.parametrize("at", [0, 3, 2999])
@pytest.mark.parametrize("word", ["oops", "True", "1_000", "0x1F", "<low"])
def test_one_stray_word_is_an_error_wherever_it_stands(at, word, refusal):
    rows = "".join(f"{n % 2},0.5,{word if n == at else n / 7}\n" for n in range(3000))
    assert f"line {at + 2}, column 's': found {word!r}" in refusal("label,r,s\n" + rows)


def test_first_rows_that_mislead(read, refusal):
    start = "label,r,s\n" + "1,0.5,\n" * 1500
    assert list(read(start + "0,0.5,2\n").scores) == ["r", "s"]
    assert list(read(start + "0,0.5,a note\n").scores) == ["r"]
    assert "line 2, column 's'" in refusal("label,r,s\n" + "1,0.5,failed\n" * 200 + "0,0.5,2\n" * 300)
    assert "'s' holds numbers" in read("label,r,s\n1,0.5,low\n1,0.5,high\n0,0.5,2\n").summary.warnings[0]


@pytest.mark.parametrize(
    "name", ["id", "ID", "PassengerId", "patient_id", "Unnamed: 0", "", "row", "#", "X", "pořadí"]
)
def test_ids_and_row_numbers_are_no_scores(name, read):
    found = read(f"{name},sex,label,lipid\n" + "".join(f"{n},male,{n % 2},{n}\n" for n in range(1, 13)))
    assert list(found.scores) == ["lipid"]


def test_fractions_are_scores_under_any_name(read):
    assert list(read("index,id_score,label\n0.5,0.25,1\n0.7,1.5,0\n").scores) == ["id_score", "index"]
    assert list(read("s,t\n1,2\n").scores) == ["s", "t"]


def test_a_score_may_count_up(read):
    assert list(read("rank,label,s\n" + "".join(f"{n},1,0.5\n" for n in range(20))).scores) == ["rank", "s"]
    assert list(read("s,y\n" + "".join(f"{n},{n % 2}\n" for n in range(20))).scores) == ["s"]


@pytest.mark.parametrize("names", ["a,b,c,d", "f,f1,f2,N", "l1,l2,n,y", "t,y,z,index", "A,B,C,D"])
def test_scores_may_bear_the_names_of_counts(names, read):
    assert list(read(f"label,{names}\n1,.1,.2,.3,.4\n0,.5,.1,.2,.7\n").scores) == sorted(names.split(","))


def test_whole_numbers_under_a_b_c_d(read):
    assert "f" in read("label,a,b,c,d\n1,1,2,3,94\n0,5,1,2,92\n").frame
    ranks = read("label,a,b,c,d\n1,1,2,3,1\n0,5,1,2,2\n")
    assert list(ranks.scores) == list("abcd") and "taken for scores" in ranks.summary.warnings[0]
    assert "f" in read("label,a,b,c,d\n1,1,2,3,1\n0,5,1,2,2\n", columns={"a": "a"}).frame


def test_own_scores_beside_counts_survive_candidates_tsv(read, tmp_path):
    text = "w1,w2,f,f1,f2,N,label,P value,other\nx,y,1,2,3,9,1,0.5,7\nx,z,2,2,3,9,0,0.25,8\n"
    assert read(text).directions == {}
    scores = {"p value": "lower", "f": "higher"}
    found = read(text, scores=scores)
    assert found.directions == {"P value": "lower", "f": "higher"}
    assert found.scores.to_dict("list") == {"P value": [0.5, 0.25], "f": [1, 2]}
    write_candidates(found, tmp_path / "out.tsv")
    again = read_candidates(tmp_path / "out.tsv", TableOptions(scores=scores), require_labels=False)
    assert again.frame.equals(found.frame) and again.scores.equals(found.scores)


@pytest.mark.parametrize(
    "names", ["a,b,c,d", "f,f1,f2,N", "label,id,index,w1", "w1,w2,y,ann1", '#,a"b,2019,NA']
)
def test_any_score_name_reads_back_without_settings(names, read, tmp_path):
    rows = "".join(f"{n % 2},{n},{n + 1},{n + 2},{n + 90}\n" for n in range(12))
    found = read(f"ok,{names}\n{rows}", columns={"label": "ok"}, scores=names.split(","))
    assert list(found.scores) == sorted(names.split(","))
    write_candidates(found, tmp_path / "out.tsv")
    again = read_candidates(tmp_path / "out.tsv")
    assert again.frame.equals(found.frame) and again.scores.equals(found.scores)


@pytest.mark.parametrize("negative", ["({})", "{}-"])
def test_a_column_with_an_accountants_negatives_is_not_passed_over(tmp_path, negative):
    rows = [
        f"{row % 2},{negative.format(row + 0.5) if row % 3 else row},{row / 7:.2f}\n" for row in range(12)
    ]
    (tmp_path / "scores.csv").write_text("label,margin,risk\n" + "".join(rows))
    with pytest.raises(InputError, match="line 3, column 'margin'"):
        read_candidates(tmp_path / "scores.csv")
