"""The ranks again within each level of some columns."""

from rocequiv._base.files import write_json
from rocequiv.choice.analysis import breakdown_of
from rocequiv.jobs.job import Job
from rocequiv.results import Results
from rocequiv.steps.rank import stored_rankings
from rocequiv.tables import write_tsv


def run(job: Job) -> None:
    names, ranking_of, units = stored_rankings(job)
    results = Results({"candidates.tsv": job.input("candidates"), "summary.json": job.input("summary")}, {})
    found = breakdown_of(results.candidates, names, ranking_of, units, job.settings)
    write_tsv(found.table, job.output("breakdown.tsv"))
    write_json(job.output("breakdown.json"), {"left_out": found.left_out, "fixed": found.fixed})
