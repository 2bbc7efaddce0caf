"""ExoVar as it is published, with the manual's command."""

import re
import shlex

import pytest
from running import ROOT, call, settings

from rocequiv.cli import main
from rocequiv.results import Results


def test_ten_tools_ask_once_about_directions_and_run_by_gene(reference_file, tmp_path, capsys):
    manual = (ROOT / "docs/input.md").read_text(encoding="utf-8").replace("\\\n", "")
    options = shlex.split(re.search(r"rocequiv run exovar.csv (.*)", manual)[1])
    quick = settings("pairs_per_job=auto", "tests=[delong]", measures=None)
    assert main(["run", str(reference_file("exovar.csv.xz")), *options, "-o", str(tmp_path), *quick]) == 2
    message = capsys.readouterr().err
    assert message.count("Likeliest answer") == 1
    call(*shlex.split(re.search(r"^  (rocequiv run .*)$", message, re.MULTILINE)[1]))
    results = Results.open(tmp_path)
    lower = {name for name, measure in results.summary["measures"].items() if measure["direction"] == "lower"}
    assert lower == {"SIFT", "LRT", "FatHMM-U", "FatHMM-W"} and len(results.measures) == 10
    assert results.summary["table"]["candidates"] == 6871
    assert list(results.dependence["ways"]) == ["Ensembl-Gene-ID"]
    assert results.measures.at["FatHMM-W", "auroc"] == pytest.approx(0.9129, abs=5e-5)
