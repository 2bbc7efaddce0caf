"""The manual's lines for PBS, SGE and LSF, against stand-ins. They need the plugins of `make test-slurm`."""

import json
import os
import re
import signal
import sys
import time
from pathlib import Path

import pytest
import running
from running import ROOT, run, settings, tables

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


def through(scheduler):
    submit, cancel = LINES[scheduler]
    own = ["--cluster-generic-submit-cmd", submit, "--cluster-generic-cancel-cmd", cancel]
    return [
        "--executor",
        "cluster-generic",
        "--",
        *own,
        "--seconds-between-status-checks",
        "1",
        "--retries",
        "0",
    ]


def calls(folder):
    return (
        [json.loads(line) for line in (folder / "calls").read_text().splitlines()]
        if (folder / "calls").exists()
        else []
    )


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
    assert scheduler != "LSF" or "-o" in arguments


def test_lsf_is_told_to_kill_the_jobs_number_alone(site, tmp_path):
    (tmp_path / "hold").touch()
    arguments = ["table.tsv", "-o", "out", *COMMON, *through("LSF")]
    process = running.started(*arguments, until=lambda: calls(tmp_path), cwd=tmp_path, env=os.environ | site)
    try:
        time.sleep(2)  # until Snakemake has read the number
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=120)
    finally:
        process.kill()
    submitted, killed = calls(tmp_path)
    assert (killed[0], killed[2]) == ("bkill", [str(submitted[1])])
