"""One curve's areas, band, operating points and n-best lists."""

import math

from rocequiv.jobs.arrays import as_array, load_arrays, load_units, save_arrays
from rocequiv.jobs.job import Job
from rocequiv.roc import RocCurve, summarise
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.resampling import tpr_on_grid
from rocequiv.steps.curve import resamples_of, stored_ranking


def run(job: Job) -> None:
    file = job.input("curve")
    ranking = stored_ranking(file)
    labels, units = load_units(file)
    (resampled,) = load_arrays(file, "resampled")
    found = summarise(
        RocCurve(ranking, units),
        resamples_of(job, labels, units),
        resampled=resampled,
        confidence=job.settings["confidence"],
        **job.settings["curves"],
    )
    row = found.row | {"auroc_scored": _auroc_scored(ranking)}
    arrays = {
        "band": [tpr_on_grid(ranking), found.band_low, found.band_high],
        "rows": as_array([row, found.operating_points, found.n_best]),
    }
    save_arrays(job.outputs[0], arrays)


def _auroc_scored(ranking: Ranking) -> float:
    """The AUROC on the rows that have a score; NaN if they are all of one class."""
    if not ranking.n_missing:
        return ranking.auroc
    scored = ranking.take(ranking.block > 0)
    return scored.auroc if min(scored.class_sizes) else math.nan
