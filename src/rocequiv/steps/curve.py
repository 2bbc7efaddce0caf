"""One measure's ROC curve, as its ranking, and the same curve on each shared resample."""

from pathlib import Path

import numpy as np

from rocequiv._base.files import read_json
from rocequiv.jobs.arrays import fingerprint, load_arrays, load_units, save_units
from rocequiv.jobs.job import Job
from rocequiv.jobs.memory import kept
from rocequiv.measures import orient
from rocequiv.roc import Resamples, roc_curve
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import Units


def resamples_of(job: Job, labels: np.ndarray, units: Units) -> Resamples:
    """Every measure gets the same draws, so the jobs of one process make them once."""
    count = job.settings["inference"]["resamples"]
    seed = job.settings["seed"]
    arrays = [labels, *units.ways.values()]
    if units.weights is not None:
        arrays.append(units.weights)
    key = "resamples", fingerprint(*arrays), count, seed
    megabytes = count * len(labels) / 1e6
    return kept(key, megabytes, lambda: Resamples(labels, count, seed, dependence=units))


def stored_ranking(path: Path) -> Ranking:
    labels, block, values, weights = load_arrays(path, "labels", "block", "values", "weights")
    return Ranking(labels, block, values, weights if len(weights) else None)


def stored_curves(job: Job) -> dict[str, Path]:
    """The curve of each measure that varies, by name."""
    files = dict(zip(job.settings["names"], job.inputs["curves"], strict=True))
    return {name: files[name] for name in read_json(job.input("summary"))["measures"]}


def run(job: Job) -> None:
    labels, units = load_units(job.input("units"))
    scores = orient(np.load(job.input("scores")), job.details["direction"])
    ranking = roc_curve(labels, scores).ranking.with_weights(units.weights)
    save_units(
        job.outputs[0],
        labels,
        units,
        block=ranking.block.astype(np.int32),
        values=ranking.values,
        resampled=resamples_of(job, labels, units).curves(ranking),
    )
