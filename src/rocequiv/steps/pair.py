"""The tests and effect sizes of one pair, or of a block of pairs."""

from pathlib import Path

from threadpoolctl import threadpool_limits

from rocequiv.equivalence.options import TestOptions
from rocequiv.equivalence.pairwise import pair_rows
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.roc.ranking import Ranking
from rocequiv.steps.arrays import load_arrays, load_units, save_rows
from rocequiv.steps.job import Job
from rocequiv.steps.memory import held, make_room, scorers_kept

# Matrix products must add up in one order whatever the cores, and are too small to gain from threads.
threadpool_limits(1)


def _scorer(path: Path, name: str, options: TestOptions) -> Scorer:
    # A curve's path names its content, so what a worker prepared for one job serves its next.
    key, prepared = (path, name, options), held["scorers"]
    if key not in prepared:
        labels, block, values, resampled = load_arrays(path, "labels", "block", "values", "resampled")
        make_room(prepared, scorers_kept(len(labels), options.grid, options.resamples))
        prepared[key] = Scorer(name, Ranking(labels, block, values), options, resampled, load_units(path)[1])
    return prepared[key]


def run(job: Job) -> None:
    options = TestOptions.from_settings(job.settings)
    names, curves = job.details["names"], job.inputs["curves"]
    rows = []
    for positions in job.details["pairs"]:
        a, b = (_scorer(curves[i], names[i], options) for i in sorted(positions, key=names.__getitem__))
        rows += pair_rows(Pair(a, b), job.settings["tests"])
    save_rows(job.outputs[0], rows)
