"""One figure in each format, with its numbers."""

from rocequiv.figures.catalogue import NothingToDraw
from rocequiv.figures.drawing import write_empty, write_figure
from rocequiv.figures.options import FigureOptions
from rocequiv.jobs.job import Job
from rocequiv.results import Results


def run(job: Job) -> None:
    results = Results(job.inputs_by_published_name("tables"), job.settings)
    options = FigureOptions.from_config(job.settings["figures"])
    paths = {path.suffix[1:]: path for path in job.outputs}
    try:
        warnings = write_figure(job.details["figure"], results, options, paths)
    except NothingToDraw as reason:
        write_empty(paths)
        job.tell(str(reason))
    else:
        job.tell(*warnings)
