"""`rocequiv pack` writes all that a stranger needs, and nothing private."""

import io
import json
import os
import re
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from rocrate.rocrate import ROCrate
from running import ROOT, call

from rocequiv.cli import main


def unpacked(results, folder, *options):
    assert main(["pack", str(results), "-o", str(folder / "deposit.zip"), *options]) == 0
    zipfile.ZipFile(folder / "deposit.zip").extractall(folder / "deposit")
    return folder / "deposit"


def all_files(archive):
    """The name and content of every file in a zip file, and in the wheel inside it."""
    with zipfile.ZipFile(archive) as opened:
        for name in opened.namelist():
            if name.endswith(".whl"):
                yield from all_files(io.BytesIO(opened.read(name)))
            else:
                yield name, opened.read(name)


def test_a_deposit_lists_its_inputs_and_names_no_place_or_host(first_run, tmp_path, capsys):
    deposit = unpacked(first_run.folder, tmp_path)
    assert "inputs/table.tsv" in capsys.readouterr().out
    assert (deposit / "inputs/table.tsv").read_bytes() == first_run.table.read_bytes()
    private = [first_run.table.parent, ROOT, sys.prefix, f"{Path.home()}/"]
    for name, content in all_files(tmp_path / "deposit.zip"):
        assert not [place for place in private if str(place).encode() in content], name
    assert f'"{socket.gethostname()}"' not in (deposit / "results/provenance.json").read_text()
    assert re.search(r"^numpy==\d", (deposit / "requirements.txt").read_text(), re.MULTILINE)

    crate = ROCrate(deposit)
    (run,) = crate.get_by_type("CreateAction")
    assert run["instrument"] is crate.mainEntity
    assert {file.id for file in run["object"]} == {"inputs/table.tsv", "settings.yaml"}
    assert "results/pairs.tsv" in {file.id for file in run["result"]}


def test_the_packed_wheel_holds_what_the_built_one_does(first_run, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    built = dict(all_files(next(tmp_path.glob("*.whl"))))
    packed = dict(all_files(next(unpacked(first_run.folder, tmp_path).glob("software/*.whl"))))
    not_needed = {"rocequiv/pipeline/data/README.md", "rocequiv/pipeline/data/build_example.py"}
    differing = {name for name in built.keys() | packed.keys() if built.get(name) != packed.get(name)}
    assert {name for name in differing if ".dist-info" not in name} == not_needed


def test_without_inputs_no_row_is_left_and_the_rest_verifies(first_run, tmp_path, capsys):
    deposit = unpacked(first_run.folder, tmp_path, "--no-inputs")
    files = dict(all_files(tmp_path / "deposit.zip"))
    assert "results/ranks.tsv" in files and "results/scores.tsv" not in files
    words = re.compile("příliš|\\bw1\\d\\d\\b".encode())
    assert words.search(first_run.table.read_bytes())
    assert not [name for name in files if not name.startswith("rocequiv") and words.search(files[name])]
    assert main(["verify", str(deposit / "results"), str(first_run.folder)]) == 0
    assert "left out of the deposit" in capsys.readouterr().out


def test_only_a_true_run_is_packed_and_only_a_deposit_replaced(first_run, earlier, tmp_path, capsys):
    (tmp_path / "notes.zip").write_text("mine")
    assert main(["pack", str(earlier), "-o", str(tmp_path / "notes.zip")]) == 2
    assert (tmp_path / "notes.zip").read_text() == "mine"
    unpacked(earlier, tmp_path)
    unpacked(earlier, tmp_path)

    (earlier / "ranks.tsv").write_text("better")
    capsys.readouterr()
    assert main(["pack", str(earlier), "-o", str(tmp_path / "other.zip")]) == 2
    suggested = capsys.readouterr().err.splitlines()[-1].split()
    call(*suggested)
    assert json.loads((unpacked(earlier, tmp_path) / "results/provenance.json").read_bytes())["checksums"]


@pytest.mark.installs
def test_a_stranger_repeats_the_run_by_the_readme(first_run, tmp_path):
    deposit = unpacked(first_run.folder, tmp_path)
    (commands,) = re.findall(r"```sh\n(.*?)```", (deposit / "README.md").read_text(), re.DOTALL)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        ["bash", "-ec", commands], cwd=deposit, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "The same bytes" in done.stdout and "Software: the same" in done.stdout
