"""One of the main tables as LaTeX."""

from rocequiv.jobs.job import Job
from rocequiv.latex import write_latex
from rocequiv.results import Results


def run(job: Job) -> None:
    results = Results(job.inputs_by_published_name("tables"), job.settings)
    write_latex(job.outputs[0].name, results, job.outputs[0])
