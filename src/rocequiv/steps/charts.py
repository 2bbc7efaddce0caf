"""One figure of a study in each format, with its numbers."""

from rocequiv.figures.options import FigureOptions
from rocequiv.figures.study import write_study_figure
from rocequiv.jobs.job import Job
from rocequiv.study.results import Study


def run(job: Job) -> None:
    study = Study(job.inputs_by_published_name("tables"), job.settings)
    options = FigureOptions.from_config(job.settings["figures"])
    write_study_figure(job.details["figure"], study, options, {path.suffix[1:]: path for path in job.outputs})
