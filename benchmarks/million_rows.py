"""The costs at a million rows, from which docs/performance.md estimates a large run."""

import math
import tracemalloc
from functools import partial
from itertools import chain
from types import SimpleNamespace

from pair_cost import binormal
from threadpoolctl import threadpool_limits
from timing import cpu_seconds, show

from rocequiv.equivalence import TestOptions
from rocequiv.equivalence.api import make_scorers
from rocequiv.equivalence.pairwise import pair_rows
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.plan import Plan
from rocequiv.plan.blocks import blocks, pairs_in
from rocequiv.plan.resources import Resources
from rocequiv.roc import Resamples, roc_curve, summarise
from rocequiv.roc.ranking import Ranking
from rocequiv.steps.memory import make_room, scorers_kept

SCORERS = 1000
SETTINGS = Plan({}).settings


def compared(a, b):
    return pair_rows(Pair(a, b), SETTINGS["tests"])


def unprepared(scorer):
    """As a worker holds it just after reading its curve."""
    old = scorer.ranking
    ranking = Ranking(old.labels.copy(), old.block.astype("int32"), old.values.copy())
    return Scorer(scorer.name, ranking, scorer.options, scorer.resampled.copy())


def planned_work(rows):
    """The blocks of the automatic plan, and how many scorers their workers prepare."""
    inputs = SimpleNamespace(estimated_rows=lambda: rows, files={})
    options = SETTINGS["inference"]
    kept = scorers_kept(rows, options["grid"], options["resamples"])
    jobs, prepared = list(blocks(SCORERS, Resources(SETTINGS, inputs, SCORERS).automatic_block())), 0
    for block in jobs:
        held = {}
        for scorer in chain.from_iterable(pairs_in(block)):
            if scorer not in held:
                make_room(held, kept)
                held[scorer] = None
                prepared += 1
    return len(jobs), prepared


def main():
    y, scores = binormal(82, 2)
    curve = cpu_seconds(lambda: summarise(roc_curve(y, scores[:, 0]), Resamples(y == 1)))
    a, b = make_scorers(
        y, {"a": scores[:, 0], "b": scores[:, 1]}, TestOptions(), pos_label=None, resample=True
    )
    pair = cpu_seconds(partial(compared, a, b), 5)
    with_preparing = cpu_seconds(lambda: compared(a, unprepared(b)), 5)
    tracemalloc.start()
    kept = unprepared(b)
    compared(a, kept)
    held = tracemalloc.get_traced_memory()[0]
    print(f"{len(y):,} rows, CPU time")
    show("a pair of prepared scorers, four tests", pair, unit=" s")
    show("preparing a scorer / a pair", with_preparing / pair - 1, detail=f"{with_preparing - pair:.2f} s")
    show("a curve with its resamples / a pair", curve / pair, detail=f"{curve:.1f} s")
    show("a prepared scorer", held / len(y), unit=" bytes a row")
    jobs, prepared = planned_work(len(y))
    print(f"Extrapolated to {SCORERS:,} scorers: {jobs} blocks, which prepare {prepared:,} scorers")
    show("curves", SCORERS * curve / 3600, unit=" CPU hours")
    show("pairs", math.comb(SCORERS, 2) * pair / 3600, unit=" CPU hours")
    show("preparing", prepared * (with_preparing - pair) / 3600, unit=" CPU hours")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
