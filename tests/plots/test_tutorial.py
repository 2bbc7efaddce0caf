import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

DOCS = Path(__file__).parents[2] / "docs"


def run_tutorial(data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["tutorial.py", str(data)])
    script = runpy.run_path(str(DOCS / "tutorial.py"), run_name="__main__")
    printed = capsys.readouterr().out
    area = roc_auc_score(*script["held_out_scores"](*script["read_passengers"](data)))
    assert f"every threshold: {area:.3f}" in printed
    assert (tmp_path / "titanic.png").read_bytes().startswith(b"\x89PNG")
    return printed


def test_the_page_shows_what_the_script_prints(reference_file, tmp_path, monkeypatch, capsys):
    printed = run_tutorial(reference_file("titanic.tsv"), tmp_path, monkeypatch, capsys)
    page = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    assert [line for line in printed.splitlines()[:-1] if line not in page] == []


def test_it_runs_on_invented_passengers(tmp_path, monkeypatch, capsys):
    rng = np.random.default_rng(0)
    female = rng.random(200) < 0.4
    passengers = {
        "survived": np.where(rng.random(200) < 0.2 + 0.5 * female, "yes", "no"),
        "sex": np.where(female, "female", "male"),
        "age": rng.choice([np.nan, 5, 20, 40, 60], 200),
        "passengerClass": rng.choice(["1st", "2nd", "3rd"], 200),
    }
    pd.DataFrame(passengers).to_csv(tmp_path / "passengers.csv")
    assert "50 passengers held out" in run_tutorial(
        tmp_path / "passengers.csv", tmp_path, monkeypatch, capsys
    )
