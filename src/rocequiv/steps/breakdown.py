"""The ranks again within each level of some columns."""

from functools import lru_cache

from rocequiv.choosing import breakdown_of
from rocequiv.files import write_json
from rocequiv.results import Results
from rocequiv.steps.arrays import load_units
from rocequiv.steps.curve import stored_curves, stored_ranking
from rocequiv.steps.job import Job
from rocequiv.tables import write_tsv

_ROWS_KEPT = 10_000_000


def run(job: Job) -> None:
    curves, (labels, units) = stored_curves(job), load_units(job.input("curves"))
    results = Results({"candidates.tsv": job.input("candidates"), "summary.json": job.input("summary")}, {})
    ranking_of = lru_cache(_ROWS_KEPT // len(labels))(lambda name: stored_ranking(curves[name]))
    found = breakdown_of(results.candidates, list(curves), ranking_of, units, job.settings)
    write_tsv(found.table, job.output("breakdown.tsv"))
    write_json(job.output("breakdown.json"), {"left_out": found.left_out})
