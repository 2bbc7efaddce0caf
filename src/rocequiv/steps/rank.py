"""Each criterion's ranks, shortlist and differences."""

from rocequiv._base.files import write_json
from rocequiv.choice.analysis import ranks_of
from rocequiv.jobs.arrays import load_units
from rocequiv.jobs.job import Job
from rocequiv.steps.curve import stored_curves, stored_ranking
from rocequiv.tables import write_tsv


def run(job: Job) -> None:
    curves, units = stored_curves(job), load_units(job.input("curves"))[1]
    found = ranks_of(list(curves), lambda name: stored_ranking(curves[name]), units, job.settings)
    write_tsv(found.table, job.output("ranks.tsv"))
    write_tsv(found.differences, job.output("differences.tsv"))
    write_json(job.output("ranks.json"), found.facts)
