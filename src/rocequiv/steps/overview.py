"""A study's page, and its tables as LaTeX."""

from rocequiv.jobs.job import Job
from rocequiv.latex.study import write_study_latex
from rocequiv.report.study import write_study_report
from rocequiv.study.results import Study


def run(job: Job) -> None:
    study = Study(job.inputs_by_published_name("tables"), job.settings)
    figures = {path.stem: path for path in job.inputs["figures"]}
    write_study_report(study, job.output("report.html"), figures, job.settings["versions"]["rocequiv"])
    write_study_latex(study, lambda name: job.output(f"tables/{name}"))
