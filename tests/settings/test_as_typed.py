"""Codes and words that YAML would turn into numbers or truth values stay as they were typed."""

import pytest
import yaml

from rocequiv._base.questions import as_options
from rocequiv.cli.arguments import given_settings, parse_arguments
from rocequiv.settings import from_assignment, from_file, from_snakemake

CODES = ["010", "NO", "yes", "off", "1.50", "1e3", "0x1F", "1_000", "12:30", "+1", "NULL", "TRUE", ".5"]


@pytest.mark.parametrize("code", CODES)
def test_a_value_that_is_matched_with_cells_stays_as_typed(code, tmp_path):
    assert from_assignment(f"input.where.site={code}") == {"input": {"where": {"site": code}}}
    assert from_assignment(f"input={{positive: [{code}]}}") == {"input": {"positive": [code]}}

    file = tmp_path / "my.yaml"
    file.write_text(
        f"input:\n  missing_values: {code}\n"
        f"study:\n  datasets:\n    one:\n      input.negative: {code}\n"
        f"  vary:\n    input.where.site:\n      - {code}\n"
    )
    expected = {
        "input": {"missing_values": code},
        "study": {"datasets": {"one": {"input.negative": code}}, "vary": {"input.where.site": [code]}},
    }
    assert from_file(file) == expected
    assert from_snakemake(yaml.safe_load(file.read_text()), [file]) == expected


def test_other_values_keep_their_types():
    given = from_assignment("input={positive: 1, missing_values: [-999, 2.5], negative: null, header: no}")
    assert given == {
        "input": {"positive": 1, "missing_values": [-999, 2.5], "negative": None, "header": False}
    }


def test_norwegian_needs_no_quotes():
    assert from_assignment("extract.language=no") == {"extract": {"language": "no"}}
    assert from_assignment("study.datasets={no: a.tsv}") == {"study": {"datasets": {"no": "a.tsv"}}}
    assert from_assignment("hpc.account=0123") == {"hpc": {"account": "0123"}}


def test_a_workflow_may_keep_our_settings_under_its_own_key(tmp_path):
    file = tmp_path / "theirs.yaml"
    file.write_text("roc: {input: {where: {country: NO, site: 010}}}")
    config = yaml.safe_load(file.read_text())["roc"]
    config["input"]["where"]["site"] = "021"  # as its command line may
    assert from_snakemake(config, [file]) == {"input": {"where": {"country": "NO", "site": "021"}}}


@pytest.mark.parametrize(
    "value", [*CODES, "8", 8, "a: b", "null", ["x y", -999], ">=3", "špatný", "*", "../a/b.xlsx", "...", "-"]
)
def test_a_printed_assignment_reads_back(value):
    _, assignment = as_options({"input.positive": value})
    assert from_assignment(assignment) == {"input": {"positive": value}}


def test_several_configurations_and_presets_are_layered_in_order(tmp_path):
    (tmp_path / "a.yaml").write_text("alpha: 0.01\nseed: 1")
    (tmp_path / "b.yaml").write_text("seed: 2")
    files = ["--config", str(tmp_path / "a.yaml"), "--config", str(tmp_path / "b.yaml")]
    settings = given_settings(parse_arguments(["run", *files, "--preset", "paper", "--preset", "annotate"]))
    assert (settings["alpha"], settings["seed"]) == (0.01, 2)
    assert settings["combine"]["enabled"] and settings["annotation"]["blind"]
