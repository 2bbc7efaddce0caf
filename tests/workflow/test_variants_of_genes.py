"""ExoVar as it is published, with the manual's configuration."""

import re

import pytest
from running import ROOT, run

from rocequiv.results import Results


def test_ten_tools_by_gene_with_many_missing_scores(reference_file, tmp_path):
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/input.md").read_text(encoding="utf-8"), re.S)
    (tmp_path / "exovar.yaml").write_text(next(block for block in blocks if "Ensembl" in block))
    quick = [
        "--set",
        "inference.resamples=20",
        "--set",
        "pairs_per_job=auto",
        "--set",
        "figures.formats=[svg]",
    ]
    output = run(
        reference_file("exovar.csv.xz"), tmp_path / "out", "--config", tmp_path / "exovar.yaml", *quick
    )
    results = Results.open(tmp_path / "out")
    scored = results.measures["auroc_scored"]
    assert len(scored) == 10 and list(results.dependence["ways"]) == ["Ensembl-Gene-ID"]
    assert scored[["MutationTaster", "FatHMM-W"]].tolist() == pytest.approx([0.876, 0.917], abs=5e-4)
    assert "input.missing" in output
