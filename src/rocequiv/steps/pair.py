"""The tests and effect sizes of one pair, or of a block of pairs."""

from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from rocequiv.equivalence.effects import resampled_deviations
from rocequiv.equivalence.options import TestOptions
from rocequiv.equivalence.pairwise import pair_rows
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.jobs.arrays import load_arrays, load_units, save_rows
from rocequiv.jobs.job import Job
from rocequiv.jobs.memory import KEPT_MB, kept, release, scorer_megabytes
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import Units

# Matrix products must add up in one order whatever the cores, and are too small to gain from threads.
threadpool_limits(1)


def stored_scorer(path: Path, name: str, options: TestOptions, labels: np.ndarray, units: Units) -> Scorer:
    block, values, resampled = load_arrays(path, "block", "values", "resampled")
    scorer = Scorer(name, Ranking(labels, block, values, units.weights), options, resampled, units)
    scorer.shared(resampled_deviations)
    scorer.resampled = None  # pairs need only the deviations, and a worker keeps many scorers
    return scorer


def run(job: Job) -> None:
    options = TestOptions.from_settings(job.settings)
    curves = job.inputs["curves"]
    names = job.details["names"]
    pairs = job.details["pairs"]
    # All curves in one folder share their labels and units. Reading those again would cost a fifth of a pair.
    labels, units = kept(("rows", curves[0].parent), 1, partial(load_units, curves[0]))
    megabytes = scorer_megabytes(len(labels), options.grid, options.resamples)
    is_large = len(names) > 2 and megabytes * len(names) > KEPT_MB / 4
    if is_large:
        release()

    def prepare(i: int) -> Scorer:
        # A curve's path holds a digest of its content, so what an earlier job prepared is still right.
        load = partial(stored_scorer, curves[i], names[i], options, labels, units)
        return load() if is_large else kept((curves[i], names[i], options), megabytes, load)

    last_use = {i: number for number, pair in enumerate(pairs) for i in pair}
    rows = []
    held: dict[int, Scorer] = {}
    for number, pair in enumerate(pairs):
        held |= {i: prepare(i) for i in pair if i not in held}
        first, second = sorted(pair, key=lambda i: names[i])
        rows += pair_rows(Pair(held[first], held[second]), job.settings["tests"])
        for i in pair:
            if last_use[i] == number:
                del held[i]
    save_rows(job.outputs[0], rows)
