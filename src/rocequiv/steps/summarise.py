"""One curve's areas, band, operating points and n-best lists."""

import math

from rocequiv.jobs.arrays import as_array, load_arrays, load_units, save_arrays
from rocequiv.jobs.job import Job
from rocequiv.roc import RocCurve, summarise, tpr_on_grid
from rocequiv.roc.ranking import Ranking
from rocequiv.steps.curve import resamples_of, stored_ranking


def run(job: Job) -> None:
    ranking, settings = stored_ranking(job.input("curve")), job.settings
    labels, units = load_units(job.input("curve"))
    resamples = resamples_of(job, labels, units)
    (resampled,) = load_arrays(job.input("curve"), "resampled")
    found = summarise(
        RocCurve(ranking, units),
        resamples,
        resampled=resampled,
        confidence=settings["confidence"],
        **settings["curves"],
    )
    rows = as_array(
        [found.row | {"auroc_scored": _auroc_scored(ranking)}, found.operating_points, found.n_best]
    )
    save_arrays(
        job.outputs[0], {"band": [tpr_on_grid(ranking), found.band_low, found.band_high], "rows": rows}
    )


def _auroc_scored(ranking: Ranking) -> float:
    """The AUROC on the rows that have a score; NaN if they are all of one class."""
    if not ranking.n_missing:
        return ranking.auroc
    scored = ranking.block > 0
    rest = Ranking(ranking.labels[scored], ranking.block[scored] - 1, ranking.values[1:])
    return rest.auroc if min(rest.class_sizes) else math.nan
