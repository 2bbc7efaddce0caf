"""Write a study's page, and its tables as LaTeX."""

from rocequiv.jobs.job import Job
from rocequiv.report.study import write_overview
from rocequiv.study.results import Study


def run(job: Job) -> None:
    study = Study(job.inputs_by_published_name("tables"), job.settings)
    figures = {path.stem: path for path in job.inputs["figures"]}
    write_overview(study, job.output("report.html").parent, figures)
