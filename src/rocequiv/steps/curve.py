"""One measure's ROC curve, as its ranking, and the same curve on each shared resample."""

from pathlib import Path

import numpy as np

from rocequiv.measures import orient
from rocequiv.roc import Resamples, roc_curve
from rocequiv.roc.ranking import Ranking
from rocequiv.steps.arrays import load_arrays, save_arrays
from rocequiv.steps.job import Job
from rocequiv.steps.memory import held


def resamples_of(job: Job, labels: np.ndarray) -> Resamples:
    """Every measure gets the same draws, so the jobs of one process make them once."""
    key = labels.tobytes(), job.settings["inference"]["resamples"], job.settings["seed"]
    if key not in held["resamples"]:
        held["resamples"] = {key: Resamples(labels, *key[1:])}
    return held["resamples"][key]


def stored_ranking(path: Path) -> Ranking:
    return Ranking(*load_arrays(path, "labels", "block", "values"))


def run(job: Job) -> None:
    (labels,) = load_arrays(job.input("columns"), "label")
    ranking = roc_curve(labels, orient(np.load(job.input("scores")), job.details["direction"])).ranking
    arrays = {"labels": ranking.labels, "block": ranking.block.astype(np.int32), "values": ranking.values}
    save_arrays(job.outputs[0], arrays | {"resampled": resamples_of(job, ranking.labels).curves(ranking)})
