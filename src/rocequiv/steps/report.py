"""The report."""

from rocequiv.jobs.job import Job
from rocequiv.report import write_report
from rocequiv.results import Results


def run(job: Job) -> None:
    results = Results(job.inputs_by_published_name("tables"), job.settings)
    figures = {path.stem: path for path in job.inputs["figures"]}
    write_report(results, job.outputs[0], figures=figures, about=job.settings["about"])
