"""The record names no absolute path, yet finds its inputs, and repeats only with the same ones."""

import json
import shutil
from importlib.metadata import version
from pathlib import Path

import pytest
from running import ROOT, counts_table, published, write

from rocequiv import InputError
from rocequiv.cli.arguments import given_settings, parse_arguments
from rocequiv.store import paths


def settings_of(*arguments):
    return given_settings(parse_arguments(["run", *map(str, arguments)]))


def test_no_published_file_holds_an_absolute_path(first_run):
    for name, content in published(first_run.folder).items():
        assert str(first_run.table.parent).encode() not in content and str(ROOT).encode() not in content, name


def test_a_path_is_published_as_it_was_typed_or_by_its_name(monkeypatch):
    monkeypatch.setattr(paths, "STARTED_IN", Path("/data/project"))
    expected = {
        "/data/project/lists/a.tsv": "lists/a.tsv",
        "/data/project/../shared/b.tsv": "../shared/b.tsv",
        "/users/someone/c.tsv": "c.tsv",
        "/users/someone/one/p.csv": "one/p.csv",
        "/users/someone/two/p.csv": "two/p.csv",
        "/home/one/q.csv": "1/q.csv",
        "/home/other/q.csv": "2/q.csv",
    }
    assert paths.portable(expected) == expected


def test_a_record_finds_its_input_from_anywhere(first_run, earlier, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    write(counts_table(seed=1), tmp_path / "table.tsv")  # another file of the same name
    assert settings_of("--config", earlier / "provenance.json")["input"]["candidates"] == str(first_run.table)


def test_an_input_is_compared_with_the_record_wherever_it_lies(first_run, tmp_path):
    record = ["--config", first_run.folder / "provenance.json"]
    moved = shutil.copy(first_run.table, tmp_path / "moved.tsv")
    assert settings_of(moved, *record)["input"]["candidates"] == str(moved)
    changed = write(counts_table(seed=1), tmp_path / "changed.tsv")
    for way in ([changed], ["--set", f"input.candidates={changed}"], [moved, changed]):
        with pytest.raises(InputError, match=r"changed\.tsv: this is not the file that"):
            settings_of(*way, *record)


def test_the_record_can_rebuild_the_environment(first_run):
    record = json.loads((first_run.folder / "provenance.json").read_bytes())
    environment = record["environment"]
    assert record["rocequiv_provenance"] == 2
    for indirect in ("numpy", "pillow", "joblib", "snakemake-interface-common", "pygments"):
        assert environment["packages"][indirect] == version(indirect)
    assert "pytest" not in environment["packages"]
    assert environment["linear_algebra"] and environment["platform"]
    assert ("commit" in environment) == (ROOT / ".git").exists()
