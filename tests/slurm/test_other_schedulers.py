"""The manual's lines for PBS, SGE and LSF, against stand-ins. They need the plugins of `make test-slurm`."""

import json
import os
import re
import signal
import sys
from pathlib import Path

import pytest
import running
from running import ROOT, call, published, run, settings, tables

from rocequiv._base.files import read_json, write_text

pytestmark = pytest.mark.slurm

MANUAL = (ROOT / "docs/clusters.md").read_text(encoding="utf-8").replace(r"\|", "|")
LINES = {
    name: rest for name, *rest in re.findall(r"^\| (PBS|SGE|LSF) \| `(.*)` \| `(\w+)` \|$", MANUAL, re.M)
}
COMMON = settings(measures=["pmi", "dice"])


@pytest.fixture
def site(tmp_path):
    for name in ("qsub", "qdel", "bsub", "bkill"):
        (tmp_path / name).write_text(
            f'#!/bin/sh\nexec {sys.executable} {Path(__file__).with_name("stand_in.py")} {name} "$@"\n'
        )
        (tmp_path / name).chmod(0o755)
    running.write(running.counts_table(), tmp_path / "table.tsv")
    return {"PATH": f"{tmp_path}:{os.environ['PATH']}", "STAND_IN": str(tmp_path)}


def through(scheduler, *, can_cancel=True):
    submit, cancel = LINES[scheduler]
    options = ["--cluster-generic-submit-cmd", submit, "--seconds-between-status-checks", "1"]
    if can_cancel:
        options += ["--cluster-generic-cancel-cmd", cancel]
    return ["--executor", "cluster-generic", "--", *options, "--retries", "0"]


def calls(folder):
    if not (folder / "calls").exists():
        return []
    return [json.loads(line) for line in (folder / "calls").read_text().splitlines()]


@pytest.mark.parametrize("scheduler", ["PBS", "SGE", "LSF"])
def test_a_job_runs_with_the_cache_and_within_its_limits(site, tmp_path, scheduler):
    run(
        tmp_path / "table.tsv",
        tmp_path / "out",
        *COMMON,
        "--cache",
        tmp_path / "cache",
        *through(scheduler),
        env=site,
    )
    ((_, _, arguments),) = calls(tmp_path)
    assert "pairs.tsv" in tables(tmp_path / "out") and list((tmp_path / "cache").glob("*.json"))
    assert re.search(r"mem=\d+(mb|M|MB\])", " ".join(arguments))
    recorded = json.loads((tmp_path / "out" / "provenance.json").read_text())["files"]
    assert set(published(tmp_path / "out")) == set(recorded)  # the scheduler left nothing among the results


def test_a_job_that_lsf_refuses_ends_the_run_and_is_not_blamed_on_an_old_log(site, tmp_path):
    (tmp_path / "refuse").touch()
    arguments = ["table.tsv", "out", *COMMON, *through("LSF")]
    first = run(*arguments, env=site, cwd=tmp_path, status=1)
    assert "No such queue" in first and re.search(r"The job pair block\S+ failed", first)
    (stage,) = tmp_path.glob("out/work/pair-*")
    name = re.search(r"The job pair (\S+) failed", first)[1]
    write_text(stage.parent / "logs" / stage.name / f"{name}.log", "Out of memory: long ago")
    assert "long ago" not in run(*arguments, env=site, cwd=tmp_path, status=1)


def signalled(site, folder, number, **how):
    """Send a signal to a run whose one job waits in LSF's queue, and return what the run printed."""
    (folder / "hold").touch()
    process = running.started(
        *["table.tsv", "-o", "out", *COMMON, *through("LSF", **how)],
        until=lambda: read_json(folder / "out/.rocequiv/submitted.json").get("jobs"),
        cwd=folder,
        env=os.environ | site,
    )
    try:
        process.send_signal(number)
        output = process.communicate(timeout=120)[1]
    finally:
        process.kill()
    assert process.returncode == 1 and "The same command finishes" in output and "Traceback" not in output
    return output


def test_lsf_is_told_to_kill_the_jobs_number_alone(site, tmp_path):
    signalled(site, tmp_path, signal.SIGINT)
    submitted, killed = calls(tmp_path)
    assert (killed[0], killed[2]) == ("bkill", [str(submitted[1])])
    assert "on the cluster" not in call("rocequiv", "clean", tmp_path / "out")


def test_without_a_cancel_command_sigterm_says_that_the_jobs_go_on(site, tmp_path):
    assert "The submitted jobs go on" in signalled(site, tmp_path, signal.SIGTERM, can_cancel=False)
    ((_, number, _),) = calls(tmp_path)
    assert f"left 1 job on the cluster: {number}." in call("rocequiv", "clean", tmp_path / "out")
