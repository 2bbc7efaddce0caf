"""Running the workflow as a user does, on a small made-up table."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
# `jobs` reads the table of jobs, which a run shows only on request.
os.environ["SNAKEMAKE_LOGGER_ROCEQUIV_TABLE"] = "true"
WIDE = {"COLUMNS": "1000"}  # so that no sentence on the console is wrapped
MEASURES = ["pmi", "dice", "t_score", "jaccard"]  # two of them rank alike
QUICK = ["figures.formats=[svg]", "inference.resamples=40"]


def counts_table(seed=0, rows=240):
    rng = np.random.default_rng(seed)
    label = rng.random(rows) < 0.3
    f = 1 + rng.poisson(np.exp(rng.normal(1 + label, 0.8)))
    f1, f2 = (f + rng.poisson(np.exp(rng.normal(5 - label, 1.2))) for _ in range(2))
    words = ["null", "NA", "007", "=A1", "<b>x</b>", "příliš", *(f"w{i}" for i in range(rows))][:rows]
    return pd.DataFrame({"w1": words, "w2": "x", "f": f, "f1": f1, "f2": f2, "N": 10**6, "label": label * 1})


def write(table, path):
    table.to_csv(path, sep="\t", index=False)
    return path


def settings(*assignments, measures=MEASURES):
    """The options for a quick run with these further settings."""
    chosen = [f"measures=[{','.join(measures)}]"] if measures else []
    options = []
    for assignment in [*QUICK, *chosen, *assignments]:
        options += ["--set", assignment]
    return options


ENDLESS = settings("tests=[venkatraman]", "inference.permutations=100000000")


def command(program, *arguments):
    return [sys.executable, "-m", program, *map(str, arguments)]


def call(program, *arguments, status=0, env=None, **how):
    """Return all that the program printed, having checked its exit status."""
    done = subprocess.run(
        command(program, *arguments),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
        env=os.environ | WIDE | (env or {}),
        **how,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def run(table, folder, *arguments, **how):
    return call("rocequiv", "run", table, "-o", folder, *arguments, **how)


def started(*arguments, until, **how):
    """Start a run, and return its process once `until()` holds."""
    process = subprocess.Popen(
        command("rocequiv", "run", *arguments),
        stderr=subprocess.PIPE,
        text=True,
        # Tests that run in the background inherit an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **how,
    )
    deadline = time.monotonic() + 120
    while not until():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)
    return process


def jobs(output):
    """The number of jobs of each rule, from the table that Snakemake prints."""
    table = output.partition("Job stats:")[2].partition("total")[0]
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.MULTILINE)}


def stages(output):
    """The table of a dry run's summary."""
    rows = re.findall(r"^(\w+) +([\d,]+) +([\d,]+) +([\d,]+) ", output, re.MULTILINE)
    return {
        stage: dict(
            zip(("jobs", "done", "to submit"), (int(x.replace(",", "")) for x in counts), strict=True)
        )
        for stage, *counts in rows
    }


def published(folder, pattern="*"):
    """The bytes of every result, by name."""
    names = (path.relative_to(folder) for path in Path(folder).rglob(pattern) if path.is_file())
    hidden = ("work", ".snakemake", ".rocequiv")
    return {str(name): (folder / name).read_bytes() for name in names if name.parts[0] not in hidden}


def tables(folder):
    found = published(folder, "*.tsv")
    assert "pairs.tsv" in found
    return found


def read(path):
    return pd.read_csv(path, sep="\t", keep_default_na=False, na_values=["NA"])
