"""The main tables as LaTeX."""

from rocequiv.figures.latex import write_latex
from rocequiv.results import Results
from rocequiv.steps.job import Job


def run(job: Job) -> None:
    results = Results(job.inputs_by_published_name("tables"), job.settings)
    for path in job.outputs:
        write_latex(path.name, results, path)
