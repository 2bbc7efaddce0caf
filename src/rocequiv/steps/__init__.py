"""A module a rule. Each has a function `run(job)` that reads the job's inputs and writes its outputs."""

from rocequiv.errors import BAD_INPUT, NO_ACCESS
from rocequiv.steps.job import Job, run_step

__all__ = ["BAD_INPUT", "NO_ACCESS", "Job", "run_step"]
