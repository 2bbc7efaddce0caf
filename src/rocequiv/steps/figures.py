"""One figure in each format, with its numbers."""

from rocequiv.figures.drawing import write_if_not_empty
from rocequiv.figures.options import FigureOptions
from rocequiv.jobs.job import Job
from rocequiv.results import Results


def run(job: Job) -> None:
    results = Results(job.inputs_by_published_name("tables"), job.settings)
    options = FigureOptions.from_config(job.settings["figures"])
    paths = {path.suffix[1:]: path for path in job.outputs}
    job.tell(*write_if_not_empty(job.details["figure"], results, options, paths))
