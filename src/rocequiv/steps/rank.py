"""Each criterion's ranks, shortlist, differences and recommendation."""

from functools import lru_cache

from rocequiv._base.files import read_json, write_json
from rocequiv.choice.analysis import ranks_of
from rocequiv.choice.breakdown import CACHED_SCORES
from rocequiv.choice.estimates import RankingOf
from rocequiv.jobs.arrays import load_units
from rocequiv.jobs.job import Job
from rocequiv.roc.units import Units
from rocequiv.steps.curve import stored_curves, stored_ranking
from rocequiv.tables import write_tsv


def stored_rankings(job: Job) -> tuple[list[str], RankingOf, Units]:
    """The measures' names, a function that reads a measure's ranking, and the units."""
    curves = stored_curves(job)
    labels, units = load_units(job.input("curves"))
    ranking_of = lru_cache(CACHED_SCORES // len(labels))(lambda name: stored_ranking(curves[name]))
    return list(curves), ranking_of, units


def run(job: Job) -> None:
    names, ranking_of, units = stored_rankings(job)
    found = ranks_of(names, ranking_of, units, job.settings, read_json(job.input("summary")))
    write_tsv(found.table, job.output("ranks.tsv"))
    write_tsv(found.differences, job.output("differences.tsv"))
    write_json(job.output("ranks.json"), found.facts)
