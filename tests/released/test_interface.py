"""A program written against a release keeps working."""

import json
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from released import record

from rocequiv.cli.arguments import parse_arguments

RELEASE = Path(__file__).parent / "version1"
INTERFACE, EXAMPLES = (
    json.loads((RELEASE / name).read_bytes()) for name in ("interface.json", "examples.json")
)
MODULES = INTERFACE.pop("modules")
# These gave paths under work/, whose layout that release's docs call private.
PRIVATE = "rocequiv.plan.Plan."


def breaks(old, new):
    """The ways in which a call that fitted the old parameters would not fit the new ones."""
    now = {name: (place, kind, default) for place, (name, kind, *default) in enumerate(new)}
    for place, (name, kind, *default) in enumerate(old):
        if name not in now:
            yield f"{name} is gone"
        elif kind != "KEYWORD_ONLY" and not kind.startswith("VAR") and now[name][:2] != (place, kind):
            yield f"{name} has moved"
        elif default and now[name][2] != default:
            yield f"{name} has another default"
    for name in now.keys() - {name for name, *_ in old}:
        if not (now[name][2] or now[name][1].startswith("VAR")):
            yield f"{name} is new and has no default"


def test_the_comparison_of_parameters_sees_each_kind_of_break():
    old = record.parameters(lambda a, b, c=1, *, d=2: 0)
    assert not list(breaks(old, record.parameters(lambda a, b, c=1, new=0, *, e=3, d=2: 0)))
    assert sorted(breaks(old, record.parameters(lambda b, a, c=0, *, e: 0))) == [
        "a has moved",
        "b has moved",
        "c has another default",
        "d is gone",
        "e is new and has no default",
    ]


def test_every_public_name_takes_the_arguments_that_it_took():
    broken = []
    for name, old in INTERFACE.items():
        if name.startswith(PRIVATE):
            continue
        home, _, member = name.rpartition(".")
        owner = pkgutil.resolve_name(home)
        if not hasattr(owner, member) and not (isinstance(owner, type) and member in record.members(owner)):
            broken.append(f"{name} is gone")
        elif old is not None:
            broken += [f"{name}: {how}" for how in breaks(old, record.parameters(getattr(owner, member)))]
    assert len(INTERFACE) > 600 and not broken


def test_every_module_with_a_public_name_still_imports():
    for module in {name.rpartition(".")[0] for name in INTERFACE} & set(MODULES):
        assert import_module(module)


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
    done = subprocess.run(
        [sys.executable, "example.py", "passengers.csv"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_the_releases_flags_are_understood():
    settings = "--config c.yaml --preset paper --set alpha=0.1"
    for line in (
        f"run t.tsv -o out -c 2 --cache cache --executor slurm {settings} -- -n",
        "run --output out --cores all",
        f"check t.tsv {settings}",
        f"apply out t.tsv --output ranked.tsv --contexts c.npz {settings}",
        "measures",
    ):
        assert parse_arguments(line.split()).command == line.split()[0]
