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
    count, seed = job.settings["inference"]["resamples"], job.settings["seed"]
    key = "resamples", fingerprint(labels, *units.ways.values()), count, seed
    return kept(key, count * len(labels) / 1e6, lambda: Resamples(labels, count, seed, dependence=units))


def stored_ranking(path: Path) -> Ranking:
    return Ranking(*load_arrays(path, "labels", "block", "values"))


def stored_curves(job: Job) -> dict[str, Path]:
    """The curve of each measure that varies, by name."""
    files = dict(zip(job.settings["names"], job.inputs["curves"], strict=True))
    return {name: files[name] for name in read_json(job.input("summary"))["measures"]}


def run(job: Job) -> None:
    labels, units = load_units(job.input("units"))
    ranking = roc_curve(labels, orient(np.load(job.input("scores")), job.details["direction"])).ranking
    arrays = {"block": ranking.block.astype(np.int32), "values": ranking.values}
    resampled = resamples_of(job, labels, units).curves(ranking)
    save_units(job.outputs[0], labels, units, **arrays, resampled=resampled)
