"""One measure's curve: its ranking and resamples for the pairs, and its numbers for the tables."""

from functools import lru_cache

import numpy as np

from rocequiv.measures import orient
from rocequiv.roc import roc_curve, summarise
from rocequiv.roc.resampling import Resamples, tpr_on_grid
from rocequiv.steps.arrays import as_array, load_arrays, save_arrays
from rocequiv.steps.job import Job


@lru_cache(maxsize=1)
def _resamples(labels: bytes, count: int, seed: int) -> Resamples:
    """Every measure gets the same draws, so the jobs of one process make them once."""
    return Resamples(np.frombuffer(labels, dtype=bool), count, seed)


def run(job: Job) -> None:
    settings = job.settings
    (labels,) = load_arrays(job.input("columns"), "label")
    curve = roc_curve(labels, orient(np.load(job.input("scores")), job.details["direction"]))
    ranking = curve.ranking
    resamples = _resamples(ranking.labels.tobytes(), settings["resamples"], settings["seed"])
    found = summarise(curve, resamples, confidence=settings["confidence"], **settings["curves"])
    arrays = {
        "labels": ranking.labels,
        "block": ranking.block.astype(np.int32),
        "values": ranking.values,
        "resampled": found.resampled,
        "band": np.array([tpr_on_grid(ranking), found.band_low, found.band_high]),
        "rows": as_array([found.row, found.operating_points, found.n_best]),
    }
    save_arrays(job.outputs[0], arrays)
