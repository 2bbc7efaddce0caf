import math

import numpy as np
import pandas as pd
import pytest

from rocequiv.tables import TableOptions, read_candidates, read_tsv, write_tsv

TEXTS = ['"', 'a"b', '"a"', "a\tb", "a\nb", "a\rb", "NA", "", " ", "007", "#", "=A1", "\ufeffx", "příliš"]


def test_the_bytes_of_a_result_table(tmp_path):
    frame = pd.DataFrame({"x": [0.1, -math.inf, math.nan], "n": [1, 2, 3], "ok": [True, False, True]})
    frame = frame.assign(text=['5"', '"', None], maybe=pd.array([1, None, 0], "Int64"))
    write_tsv(frame, tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_bytes() == (
        b'x\tn\tok\ttext\tmaybe\n0.1\t1\ttrue\t5"\t1\n-inf\t2\tfalse\t""""\tNA\nNA\t3\ttrue\tNA\t0\n'
    )
    assert read_tsv(tmp_path / "out.tsv").iloc[:, :3].equals(frame.iloc[:, :3])


def test_every_float_reads_back_exactly(tmp_path):
    values = np.random.default_rng(0).integers(-(2**63), 2**63, 20_000).view(np.float64)
    values = np.append(values[~np.isnan(values)], [0.0, -0.0, math.inf, 5e-324])
    write_tsv(pd.DataFrame({"x": values}), tmp_path / "out.tsv")
    assert read_tsv(tmp_path / "out.tsv")["x"].to_numpy().tobytes() == values.tobytes()


@pytest.mark.parametrize("names", [TEXTS, *([text] for text in TEXTS)])
def test_any_text_and_name_survives(names, tmp_path):
    path = tmp_path / "out.tsv"
    write_tsv(pd.DataFrame(dict.fromkeys(names, TEXTS)), path)
    assert read_tsv(path, names).to_dict("list") == dict.fromkeys(names, TEXTS)
    theirs = pd.read_csv(path, sep="\t", header=None, dtype=str, keep_default_na=False)
    theirs = theirs.replace("'=A1", "=A1")
    assert theirs.to_numpy().T.tolist() == [[name, *TEXTS] for name in names]


def test_long_words_that_differ_in_one_letter_stay_apart(tmp_path):
    words = sorted({"a" * place + "b" + "a" * (70 - place) for place in range(71)})
    write_tsv(
        pd.DataFrame({"w1": words, "w2": "x", "s": range(71), "label": np.arange(71) % 2}), tmp_path / "t.tsv"
    )
    assert read_candidates(tmp_path / "t.tsv").frame["w1"].tolist() == words


FORMULAS = [
    '=HYPERLINK("http://example.invalid")',
    "=1+1",
    "+SUM(A1)",
    "-2+cmd|x",
    "@SUM(1;2)",
    "'=A1",
    "''=A1",
]
HARMLESS = ["=", "--", "+1", "-2+3", "@name", "'tis", "'", "'=", "a=(b)"]


def test_text_that_a_spreadsheet_would_run_gets_an_apostrophe(tmp_path):
    path = tmp_path / "out.tsv"
    frame = pd.DataFrame({"=name": FORMULAS + HARMLESS, "-log(p)": -1.5})
    write_tsv(frame, path)
    cells = pd.read_csv(path, sep="\t", header=None, dtype=str)
    assert cells[0].tolist() == ["'=name", *("'" + text for text in FORMULAS), *HARMLESS]
    assert cells[1].unique().tolist() == ["'-log(p)", "-1.5"]
    assert read_tsv(path).equals(frame) and read_tsv(path, ["=name"]).equals(frame)


def test_protected_words_and_names_come_back_when_our_table_is_input(tmp_path):
    words = sorted(FORMULAS + HARMLESS)
    frame = pd.DataFrame({"w1": words, "w2": "x", "label": np.arange(len(words)) % 2, "=1+1": 0.5})
    write_tsv(frame, tmp_path / "out.tsv")
    found = read_candidates(tmp_path / "out.tsv", TableOptions(scores=["=1+1"]))
    assert found.frame["w1"].tolist() == words and list(found.scores) == ["=1+1"]
