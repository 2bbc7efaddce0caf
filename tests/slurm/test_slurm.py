"""Runs on the real Slurm that local-cluster.sh starts; see `make test-slurm`."""

import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import running
from running import ENDLESS, ROOT, call, jobs, run, settings, tables

from rocequiv._base.files import read_json

pytestmark = pytest.mark.slurm

PROMPT = ["--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "1"]


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    assert "ROCEQUIV_TEST_SLURM" in os.environ, "these tests must run through local-cluster.sh"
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
    assert output.count("Submitted pair as job") == 2 and "CANCELLED" in output
    assert re.search(r"The job pair block\S+ failed \(job \d+ on the cluster\)", output)
    assert re.search(r"Trying pair block\S+ again", output)
    cancelled, retried = submissions(tmp_path)  # all pairs in one block; everything else stayed local
    assert [job["JobState"] for job in (cancelled, retried)] == ["CANCELLED", "COMPLETED"]
    assert retried["Partition"] == "other" and retried["MinMemoryNode"] == "900M"
    assert int(cancelled["MinMemoryNode"][:-1]) < 900 and cancelled["TimeLimit"] < retried["TimeLimit"]


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def states(folder):
    return [job["JobState"] for job in submissions(folder)]


def wait_until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def on_slurm(table, *more):
    return [table, "-o", "out", "--executor", "slurm", *more, "--", *PROMPT]


@pytest.fixture
def switch_off_node_two():
    """A function that kills the node's daemon and its job, as a power cut would, once it has a job."""

    cluster = Path(os.environ["ROCEQUIV_TEST_SLURM"])

    def switch_off():
        # A job's script is a copy in its node's own folder.
        scripts = [
            process
            for process in psutil.process_iter(["cmdline"])
            if any(word.startswith(f"{cluster}/spool/two/") for word in process.info["cmdline"] or ())
        ]
        if not scripts:
            return False
        psutil.Process(int((cluster / "slurmd-two.pid").read_text())).kill()
        # The controller would notice by itself, but only after some minutes.
        slurm("scontrol", "update", "nodename=two", "state=down", "reason=switched off")
        for script in scripts:
            with suppress(psutil.NoSuchProcess):
                for process in [script, *script.children(recursive=True)]:
                    process.kill()
        return True

    yield switch_off
    subprocess.run(["slurmd", "-N", "two", "-c"], check=True)
    subprocess.run(["scontrol", "update", "nodename=two", "state=resume"], capture_output=True)


def test_a_run_that_loses_one_of_two_nodes_gives_the_local_bytes(local, tmp_path, switch_off_node_two):
    table, expected = local
    arguments = on_slurm(table, *settings("pairs_per_job=3"))
    process = running.started(*arguments, until=lambda: submissions(tmp_path), cwd=tmp_path)
    try:
        wait_until(switch_off_node_two)
        output = process.communicate(timeout=600)[1]
    finally:
        process.kill()
    assert process.returncode == 0, output
    assert tables(tmp_path / "out") == expected
    outcomes = {(job["JobState"], job["NodeList"]) for job in submissions(tmp_path)}
    assert outcomes == {("NODE_FAIL", "two"), ("COMPLETED", "one")}
    assert "NODE_FAIL" in output and "Trying pair" in output


@pytest.fixture
def closed_queue():
    """The partition `other` takes jobs and starts none, until the function that this gives is called."""

    def reopen():
        slurm("scontrol", "update", "partitionname=other", "state=up")

    slurm("scontrol", "update", "partitionname=other", "state=down")
    yield reopen
    reopen()


def test_a_job_that_outlives_its_killed_run_is_named_and_does_no_harm(local, tmp_path, closed_queue):
    table, expected = local
    record = tmp_path / "out" / ".rocequiv" / "submitted.json"
    process = running.started(
        *on_slurm(table, *settings("hpc.partition=other")),
        until=lambda: read_json(record).get("jobs"),
        cwd=tmp_path,
    )
    process.kill()
    process.communicate()
    (late,) = submissions(tmp_path)

    output = run(table, "out", *settings("hpc.partition=other", "pairs_per_job=100"), cwd=tmp_path)
    assert f"left 1 job on the cluster: {late['JobId']}." in output
    (block,) = tmp_path.glob("out/work/pair-*/block/*.json")
    before = block.stat()
    closed_queue()
    wait_until(lambda: states(tmp_path) == ["FAILED"])
    assert "no longer needed" in Path(submissions(tmp_path)[0]["StdOut"]).read_text()
    assert block.stat().st_ctime_ns == before.st_ctime_ns and tables(tmp_path / "out") == expected


def test_sigterm_cancels_the_submitted_jobs(local, tmp_path):
    arguments = on_slurm(local[0], *ENDLESS, "--set", "pairs_per_job=100")
    process = running.started(*arguments, until=lambda: states(tmp_path) == ["RUNNING"], cwd=tmp_path)
    try:
        time.sleep(1)  # until Snakemake has read the job's id
        process.send_signal(signal.SIGTERM)
        output = process.communicate(timeout=60)[1]
    finally:
        process.kill()
    assert process.returncode == 1 and "The same command finishes" in output and "Traceback" not in output
    wait_until(lambda: states(tmp_path) == ["CANCELLED"])


def test_a_dry_run_counts_the_submissions(local, tmp_path):
    output = run(local[0], "out", "--executor", "slurm", "--dry-run", *settings(), cwd=tmp_path)
    assert running.stages(output)["all"]["to submit"] == 1 and "plus time in the queue" in output
    assert not submissions(tmp_path)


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


def test_one_submission_per_pair(local, tmp_path):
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
