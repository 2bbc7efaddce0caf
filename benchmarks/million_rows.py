"""The costs at a million rows, by parts, and what they come to for many scorers.

With the argument `run`, 100 scorers are also really run, which takes a quarter of an hour and 10 GB of disk.
"""

import math
import sys
import tempfile
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
from commands import rocequiv_run
from pair_cost import binormal
from threadpoolctl import threadpool_limits
from timing import cpu_seconds, show

from rocequiv import rank
from rocequiv.equivalence import TestOptions
from rocequiv.equivalence.api import make_scorers
from rocequiv.equivalence.pairwise import pair_rows
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.plan.blocks import blocks
from rocequiv.plan.resources import Resources
from rocequiv.roc import Resamples, roc_curve, summarise
from rocequiv.roc.ranking import Ranking
from rocequiv.settings import resolve
from rocequiv.tables import write_tsv

SETTINGS = resolve({})
TIMES = 82  # the rows of `binormal`, to make a million
STEPS = ["ingest", "units", "score", "collect", "curve", "summarise", "tabulate", "rank", "breakdown"]
STEPS += ["pair", "gather", "cluster", "bundle", "figures", "report", "publish"]


def compared(a, b):
    return pair_rows(Pair(a, b), SETTINGS["tests"])


def unprepared(scorer):
    """As a worker holds it just after reading its curve."""
    old = scorer.ranking
    ranking = Ranking(old.labels, old.block.astype("int32"), old.values.copy())
    return Scorer(scorer.name, ranking, scorer.options, scorer.resampled.copy())


def parts(home):
    """CPU seconds of a pair, of preparing a scorer, and of all else that one scorer costs."""
    y, scores = binormal(TIMES, 2)
    draws = Resamples(y == 1)
    curve = roc_curve(y, scores[:, 0])
    own = cpu_seconds(lambda: (draws.curves(roc_curve(y, scores[:, 0]).ranking), summarise(curve, draws)))
    own += cpu_seconds(lambda: write_tsv(pd.DataFrame(scores), home / "two.tsv"))  # each is written twice
    own += sum(cpu_seconds(partial(rank, y, scores, criterion=name)) for name in SETTINGS["criteria"]) / 2
    a, b = make_scorers(
        y, {"a": scores[:, 0], "b": scores[:, 1]}, TestOptions(), pos_label=None, resample=True
    )
    pair = cpu_seconds(partial(compared, a, b), 5)
    preparing = cpu_seconds(lambda: compared(unprepared(a), unprepared(b)), 5) / 2 - pair / 2
    print(f"{len(y):,} rows, CPU time")
    show("a pair of prepared scorers, four tests", pair, unit=" s")
    show("preparing a scorer / a pair", preparing / pair)
    show("a scorer's curve, summary, ranks and tables / a pair", own / pair, detail=f"{own:.1f} s")
    return SimpleNamespace(rows=len(y), pair=pair, preparing=preparing, own=own)


def estimate(cost, scorers):
    """The CPU seconds of the automatic plan, the share of preparing, and the most memory asked for."""
    table = SimpleNamespace(unpacked_size=lambda: (8 * cost.rows * scorers, cost.rows))
    files = {"candidates": [table], "corpus": [], "contexts": [], "score_files": []}
    resources = Resources(SETTINGS, SimpleNamespace(estimated_rows=lambda: cost.rows, files=files), scorers)
    jobs = list(blocks(scorers, resources.block_on_a_cluster(), resources.scorers_held))
    preparing = cost.preparing * sum(len(block.scorers()) for block in jobs)
    total = preparing + scorers * cost.own + math.comb(scorers, 2) * cost.pair
    largest = max(jobs, key=lambda block: len(block.scorers()))
    job = {"names": largest.scorers(), "pairs": largest.pairs()}
    show(f"{scorers:,} scorers in {len(jobs)} blocks, estimated", total / 3600, unit=" CPU hours")
    return total, preparing / total, max(resources.request(step, job, 1)["mem_mb"] for step in STEPS) / 1000


def really_run(home, cost):
    y, scores = binormal(TIMES, 100)
    pd.DataFrame(scores).add_prefix("s").assign(label=y).to_parquet(home / "scores.parquet")
    del scores
    expected = estimate(cost, 100)[0]
    run = rocequiv_run(home / "out", home / "scores.parquet", "--set", "pairs_per_job=auto")
    detail = f"{run.cpu:.0f} s against {expected:.0f} s; {run.seconds:.0f} s on the clock"
    met = show("100 scorers, really run / the estimate", run.cpu / expected, at_most=1.5, detail=detail)
    return met & show("its peak memory", run.gigabytes, unit=" GB", at_most=8)


def main(home):
    cost = parts(home)
    _, share, gigabytes = estimate(cost, 1000)
    met = show("the share of preparing scorers", 100 * share, unit="%", at_most=20)
    met &= show("the most memory that a step asks for", gigabytes, unit=" GB", at_most=16)
    if sys.argv[1:] == ["run"]:
        met &= really_run(home, cost)
    return met


if __name__ == "__main__":
    with threadpool_limits(1), tempfile.TemporaryDirectory() as temporary:
        raise SystemExit(not main(Path(temporary)))
