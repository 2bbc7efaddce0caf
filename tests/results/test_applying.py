"""`rocequiv apply` reads values as the run did, and replaces only its own output."""

import numpy as np
import pandas as pd
import pytest
from running import read, run, settings

from rocequiv.cli import main
from rocequiv.results import Results


def apply(*arguments):
    return main(["apply", *map(str, arguments)])


@pytest.mark.parametrize("victim", ["provenance.json", "ranks.tsv", "notes.txt"])
def test_no_other_file_is_replaced(first_run, earlier, victim, capsys):
    (earlier / "notes.txt").write_text("rank\tmy own notes\n")
    before = (earlier / victim).read_bytes()
    assert apply(earlier, earlier / "candidates.tsv", "--measure", "pmi", "-o", earlier / victim) == 2
    assert "not an output of" in capsys.readouterr().err and (earlier / victim).read_bytes() == before


def test_an_output_is_replaced_until_the_user_adds_a_column(first_run, tmp_path):
    arguments = [first_run.folder, first_run.table, "--measure", "pmi", "-o", tmp_path / "ranked.tsv"]
    assert [apply(*arguments), apply(*arguments)] == [0, 0]
    read(tmp_path / "ranked.tsv").assign(checked=1).to_csv(tmp_path / "ranked.tsv", sep="\t", index=False)
    assert apply(*arguments) == 2


def test_a_code_for_missing_means_what_it_meant_in_the_run(tmp_path):
    rng = np.random.default_rng(0)
    label = rng.random(200) < 0.4
    risk = np.where(rng.random(200) < 0.1, -999, rng.normal(-2.0 * label).round(2))
    pd.DataFrame({"label": label, "risk": risk}).to_csv(tmp_path / "train.csv", index=False)
    reading = settings("input.missing_values=-999", "input.scores={risk: lower}", measures=None)
    run(tmp_path / "train.csv", tmp_path / "out", *reading)

    (tmp_path / "new.csv").write_text("id,risk\na,0.5\nb,-999\nc,-3\n")
    assert (
        apply(tmp_path / "out", tmp_path / "new.csv", "--measure", "risk", "-o", tmp_path / "ranked.tsv") == 0
    )
    ranked = read(tmp_path / "ranked.tsv")
    assert list(ranked["id"]) == ["c", "a", "b"] and list(ranked["selected"]) == [True, False, False]


def test_without_a_model_or_a_measure_the_recommended_one_ranks(first_run, tmp_path):
    recommended = Results.open(first_run.folder).recommendation().recommended
    assert apply(first_run.folder, first_run.table, "-o", tmp_path / "default.tsv") == 0
    assert (
        apply(first_run.folder, first_run.table, "--measure", recommended, "-o", tmp_path / "named.tsv") == 0
    )
    assert (tmp_path / "default.tsv").read_bytes() == (tmp_path / "named.tsv").read_bytes()
