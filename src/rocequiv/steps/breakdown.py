"""The ranks again within each level of some columns."""

from functools import lru_cache

from rocequiv._base.files import write_json
from rocequiv.choice.analysis import breakdown_of
from rocequiv.jobs.arrays import load_units
from rocequiv.jobs.job import Job
from rocequiv.results import Results
from rocequiv.steps.curve import stored_curves, stored_ranking
from rocequiv.tables import write_tsv

_ROWS_KEPT = 10_000_000


def run(job: Job) -> None:
    curves, (labels, units) = stored_curves(job), load_units(job.input("curves"))
    results = Results({"candidates.tsv": job.input("candidates"), "summary.json": job.input("summary")}, {})
    ranking_of = lru_cache(_ROWS_KEPT // len(labels))(lambda name: stored_ranking(curves[name]))
    found = breakdown_of(results.candidates, list(curves), ranking_of, units, job.settings)
    write_tsv(found.table, job.output("breakdown.tsv"))
    write_json(job.output("breakdown.json"), {"left_out": found.left_out})
