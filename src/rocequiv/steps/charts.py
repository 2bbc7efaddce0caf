"""Draw one figure of a study in each format, and write its numbers."""

from rocequiv.figures.study import options_of, write_study_figure
from rocequiv.jobs.job import Job
from rocequiv.study.results import Study


def run(job: Job) -> None:
    study = Study(job.inputs_by_published_name("tables"), job.settings)
    paths = {path.suffix[1:]: path for path in job.outputs}
    job.tell(*write_study_figure(job.details["figure"], study, options_of(study), paths))
