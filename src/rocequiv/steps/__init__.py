"""A module a rule. Each has a function `run(job)` that reads the job's inputs and writes its outputs."""

from rocequiv.steps.job import BAD_INPUT, NO_ACCESS, Job, run_step

__all__ = ["BAD_INPUT", "NO_ACCESS", "Job", "run_step"]
