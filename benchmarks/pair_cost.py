"""What one pair costs, against scikit-learn's roc_auc_score and pROC's Venkatraman test."""

import shutil
import subprocess
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits
from timing import cpu_seconds, show

from rocequiv import compare, roc_test
from rocequiv.locations import EXAMPLE_TABLE
from rocequiv.tables import read_candidates

NEGATIVES = 9_675
POSITIVES = 2_557
SCORERS = 86
PROC_PERMUTATIONS = 9

PROC = f"""
suppressMessages(library(pROC))
d <- read.csv(commandArgs(TRUE)[1], header = FALSE)
curves <- lapply(2:3, function(i) roc(d[[1]], d[[i]], direction = "<", quiet = TRUE))
used <- system.time(roc.test(curves[[1]], curves[[2]], method = "venkatraman", boot.n = {PROC_PERMUTATIONS}))
cat(used[["user.self"]] + used[["sys.self"]])
"""


def binormal(times, scorers):
    """Scores with a correlation of 0.7 within each class and AUROCs near 0.8."""
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat([0, 1], [NEGATIVES * times, POSITIVES * times]))
    noise = 0.7**0.5 * rng.normal(size=(len(y), 1)) + 0.3**0.5 * rng.normal(size=(len(y), scorers))
    return y, noise + y[:, None] * np.linspace(1.0, 1.4, scorers)


def against_roc_auc_score():
    """All pairs of 86 scorers, with the preparing of each. The example lends its words to the rows."""
    y, scores = binormal(1, SCORERS)
    words = read_candidates(EXAMPLE_TABLE).frame.sort_values("label")[["w1", "w2"]].to_numpy()
    words = words[np.argsort(np.argsort(y))]
    pairs = SCORERS * (SCORERS - 1) // 2
    columns = np.ascontiguousarray(scores.T)
    met = True
    for what, how, target in (
        ("with effect sizes and bound", {}, 0.5),
        ("test alone", {"effects": False}, 0.5),
        ("with effect sizes and two grouping columns", {"dependence": words}, 1.5),
    ):
        references = []
        costs = []
        for _ in range(3):  # in turns, so that a busy spell slows both
            references.append(cpu_seconds(lambda: [roc_auc_score(y, column) for column in columns], 2))
            costs.append(cpu_seconds(lambda how=how: compare(y, scores, **how)))
        cost = min(costs) / pairs
        reference = min(references) / SCORERS
        detail = f"{cost * 1e3:.2f} ms against {reference * 1e3:.2f} ms"
        ratio = cost / reference
        met &= show(f"antoch_paired pair / roc_auc_score, {what}", ratio, at_most=target, detail=detail)
    return met


def ten_times_the_candidates():
    costs = []
    peaks = []
    for times in (1, 10):
        y, scores = binormal(times, 20)
        costs.append(cpu_seconds(lambda y=y, scores=scores: compare(y, scores), 2))
        tracemalloc.start()
        compare(y, scores)
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    detail = f"{peaks[1]:.0f} MB against {peaks[0]:.0f} MB"
    met = show("time of a pair, n = 122,320 / n = 12,232", costs[1] / costs[0], at_most=12)
    return met & show("memory, n = 122,320 / n = 12,232", peaks[1] / peaks[0], at_most=10, detail=detail)


def against_proc():
    if not shutil.which("Rscript"):
        print("venkatraman against pROC: not measured (install R with pROC; Debian: r-cran-proc)")
        return True
    y, scores = binormal(1, 2)
    ours = cpu_seconds(lambda: roc_test(y, *scores.T, method="venkatraman"), 3)
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "scores.csv")
        script = Path(folder, "time.R")
        np.savetxt(table, np.column_stack([y, scores]), delimiter=",")
        script.write_text(PROC)
        output = subprocess.run(["Rscript", script, table], check=True, capture_output=True, text=True).stdout
    theirs = float(output.split()[-1]) / (PROC_PERMUTATIONS + 1) * 2001
    detail = (
        f"{ours:.2f} s against {theirs:.0f} s, extrapolated from {PROC_PERMUTATIONS} of pROC's permutations"
    )
    return show("pROC / venkatraman, 2,000 permutations", theirs / ours, at_least=1000, detail=detail)


if __name__ == "__main__":
    with threadpool_limits(1):
        raise SystemExit(not all([against_roc_auc_score(), ten_times_the_candidates(), against_proc()]))
