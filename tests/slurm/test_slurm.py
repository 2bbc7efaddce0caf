"""Runs on the real Slurm that single-node.sh starts; see `make test-slurm`."""

import os
import subprocess
from pathlib import Path

import pytest
import running
from running import ROOT, call, jobs, run, settings, tables

pytestmark = pytest.mark.slurm

PROMPT = ["--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "1"]


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    assert "ROCEQUIV_TEST_SLURM" in os.environ, "these tests must run through single-node.sh"
    home = tmp_path_factory.mktemp("local")
    table = running.write(running.counts_table(), home / "table.tsv")
    run(table, home / "results", *settings())
    return table, tables(home / "results")


def submissions(folder):
    """What Slurm itself remembers of the jobs that ran in a folder."""
    listing = subprocess.run(
        ["scontrol", "show", "jobs", "--oneliner"], capture_output=True, text=True
    ).stdout
    found = [
        dict(field.split("=", 1) for field in line.split() if "=" in field) for line in listing.splitlines()
    ]
    return [job for job in found if Path(job.get("WorkDir", "/")).is_relative_to(folder)]


def test_blocks_with_a_cancelled_job_give_the_local_bytes(local, tmp_path):
    table, expected = local
    more = settings("hpc={partition: other, max_memory_mb: 900}")
    arguments = [table, "-o", "out", "--executor", "slurm", "--cache", "cache", *more, "--", *PROMPT]
    process = running.started(*arguments, until=lambda: submissions(tmp_path), cwd=tmp_path)
    try:
        subprocess.run(["scancel", submissions(tmp_path)[0]["JobId"]], check=True)
        output = process.communicate(timeout=600)[1]
    finally:
        process.kill()
    assert process.returncode == 0, output
    assert tables(tmp_path / "out") == expected
    cancelled, retried = submissions(tmp_path)  # all pairs in one block; everything else stayed local
    assert [job["JobState"] for job in (cancelled, retried)] == ["CANCELLED", "COMPLETED"]
    assert retried["Partition"] == "other" and retried["MinMemoryNode"] == "900M"
    assert int(cancelled["MinMemoryNode"][:-1]) < 900 and cancelled["TimeLimit"] < retried["TimeLimit"]


def in_a_clone(local, tmp_path, profile, *arguments, config=""):
    (tmp_path / "my.yaml").write_text(
        f"input: {{candidates: {local[0]}}}\nmeasures: {running.MEASURES}\n"
        f"inference: {{resamples: 40}}\nfigures: {{formats: [svg]}}\n{config}"
    )
    where = ["--snakefile", ROOT / "Snakefile", "--workflow-profile", ROOT / "profiles" / profile]
    output = call("snakemake", *where, "--configfile", "my.yaml", *arguments, cwd=tmp_path)
    assert tables(tmp_path / "results") == local[1]
    assert {job["JobState"] for job in submissions(tmp_path)} == {"COMPLETED"}
    return jobs(output)["pair"], len(submissions(tmp_path))


def test_one_submission_a_pair(local, tmp_path):
    assert in_a_clone(local, tmp_path, "slurm", *PROMPT, config="pairs_per_job: 1") == (6, 6)


def test_the_generic_profile_with_sbatch(local, tmp_path):
    assert in_a_clone(local, tmp_path, "cluster-generic", *PROMPT[2:]) == (1, 1)


def test_a_study_of_two_data_sets(local, tmp_path):
    other = running.write(running.counts_table(1), tmp_path / "other.tsv")
    more = settings("study.reports=false")
    call("rocequiv", "run", local[0], other, "--executor", "slurm", *more, "--", *PROMPT, cwd=tmp_path)
    assert [job["JobState"] for job in submissions(tmp_path)] == ["COMPLETED"] * 2
    own = tables(tmp_path / "results/analyses/table")
    assert own == {name: text for name, text in local[1].items() if not name.startswith("figures/")}
    assert set(running.read(tmp_path / "results/study.tsv")["dataset"]) == {"table", "other"}
