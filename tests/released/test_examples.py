"""A program written from the last release's manual keeps working."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rocequiv.cli.arguments import parse_arguments

EXAMPLES = json.loads((Path(__file__).parent / "version2" / "examples.json").read_bytes())


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_releases_examples_run(page, tmp_path):
    rng = np.random.default_rng(0)
    passengers = {
        "survived": ["yes", "no"],
        "sex": ["female", "male"],
        "passengerClass": ["1st", "2nd", "3rd"],
    }
    table = pd.DataFrame({name: rng.choice(values, 200) for name, values in passengers.items()})
    table.assign(age=rng.integers(1, 70, 200)).to_csv(tmp_path / "passengers.csv")
    (tmp_path / "example.py").write_text(EXAMPLES[page], encoding="utf-8")
    command = [sys.executable, "example.py", "passengers.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_releases_flags_are_understood():
    settings = "--config c.yaml --preset paper --set alpha=0.1"
    for line in (
        f"run t.tsv -o out -c 2 --cache cache --executor slurm {settings} -- -n",
        "run a.tsv b.tsv --output out --cores all",
        f"check t.tsv {settings}",
        f"compare one two --output out {settings}",
        f"apply out t.tsv --output ranked.tsv --contexts c.npz --measure pmi {settings}",
        "measures",
    ):
        assert parse_arguments(line.split()).command == line.split()[0]
