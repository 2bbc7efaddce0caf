"""The workflow outside a clone: from a wheel, and in its conda environment."""

import json
import os
import platform
import subprocess
import sys
import zipfile

import pytest
from running import ROOT, call, published, run, settings


def test_the_wheel_does_the_same_job(first_run, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    env = {"PYTHONPATH": str(tmp_path / "site")}
    run(first_run.table, "out", *settings(), cwd=tmp_path, env=env)
    made, expected = published(tmp_path / "out"), published(first_run.folder)
    del made["provenance.json"], expected["provenance.json"]  # only a clone has a commit to record
    assert made == expected
    listed = call("rocequiv", "run", "--set", "measures=[pmi,dice]", "--", "-n", cwd=tmp_path, env=env)
    assert str(tmp_path / "site/rocequiv/pipeline/data/wordnet-glosses.tsv") in listed


@pytest.mark.conda
def test_script_rules_run_in_the_conda_environment(first_run, tmp_path):
    (decoy := tmp_path.with_name("decoy")).mkdir()
    (decoy / "python").symlink_to("/bin/false")  # a rule outside its environment would meet this one
    run(
        first_run.table,
        tmp_path,
        *settings(),
        "--",
        "--sdm",
        "conda",
        env={"PATH": f"{decoy}:{os.environ['PATH']}"},
    )
    assert next(tmp_path.glob(".snakemake/conda/*/lib/python*/site-packages/matplotlib"))
    record = json.loads((tmp_path / "provenance.json").read_text())
    (in_conda,) = tmp_path.glob(".snakemake/conda/*/conda-meta/python-3*.json")
    assert record["job_environment"]["python"].split()[1] == json.loads(in_conda.read_text())["version"]
    assert record["environment"]["python"].split()[1] == platform.python_version()
    call("rocequiv", "verify", tmp_path, first_run.folder)
