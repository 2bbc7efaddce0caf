# Changes to Snakemake's own process, each for a measured cost.
import re
from collections import UserList
from functools import cached_property, partial

from snakemake.settings.types import DeploymentMethod

from rocequiv.jobs import workers

READING = ("index", "extract", "ingest")


def drop_idle_rate_limit():
    """Under any rate limit, every finished job leaves a timer that wakes the scheduler each second for good.

    With thousands of jobs that starves the real work, and no flag turns the limit off. With few, the timers
    help to fill many cores.
    """
    limiter = getattr(workflow.scheduler, "job_rate_limiter", None)
    if limiter and limiter.max_jobs / limiter.timespan >= 100_000 and len(workflow.dag) > 200:
        workflow.scheduler.job_rate_limiter = None


class ListedOnUse(UserList):
    def __init__(self, source):
        self._source = source

    @cached_property
    def data(self):
        return self._source()


def change_listing(name, changed):
    """Let a list of jobs that the scheduler reads be `changed(usual)`, where `usual()` gives its own."""
    scheduler, base = workflow.scheduler, type(workflow.scheduler)
    if isinstance(listing := getattr(base, name, None), property):
        usual = partial(listing.fget, scheduler)
        scheduler.__class__ = type(base.__name__, (base,), {name: property(lambda _: changed(usual))})


def list_remaining_jobs_on_use():
    """For every job that it starts, the scheduler lists all that remain, which the greedy one never reads."""
    change_listing("remaining_jobs", ListedOnUse)


def read_every_input_first():
    """So that a study's one bad file stops it before the long work. A priority would not: few jobs are seen."""
    scheduler, dag = workflow.scheduler, workflow.dag
    unread = [job for job in dag.needrun_jobs() if job.rule.name in READING]

    def open_jobs(usual):
        unread[:] = [job for job in unread if not dag.finished(job)]
        if unread and not scheduler.failed:
            return [job for job in usual() if job.rule.name in READING]
        return usual()

    change_listing("open_jobs", open_jobs)


def size_the_pool():
    """Snakemake reads --local-cores nowhere, so the pool keeps to it."""
    from rocequiv.plan.resources import most_workers

    cores = workflow.resource_settings.local_cores if submits_jobs() else workflow.cores
    most = most_workers([run.resources for run in graph.plans], cores or 1)
    workers.pool.most = most or int(uses_conda() or not IS_MAIN)


def tune_process():
    """Called when the jobs are about to start."""
    size_the_pool()
    if graph.is_study:
        read_every_input_first()
    stop_on_signals()
    drop_idle_rate_limit()
    list_remaining_jobs_on_use()


def submits_jobs():
    """Known only once the jobs are listed. A dry run has no executor, but our local profile sets the cores."""
    if workflow.dryrun:
        return workflow.resource_settings.nodes is not None and NO_CORES_GIVEN
    return workflow.non_local_exec


def uses_conda():
    return DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method


NO_CORES_GIVEN = workflow.resource_settings.cores is None

IS_MAIN = workflow.modifier.is_main_snakefile()

if IS_MAIN:  # a workflow that imports ours keeps its own process as it is
    workers.prepare_process()
    # With "." as the results folder Snakemake would warn of every path, and of each result asked for by name.
    logger.addFilter(lambda record: not re.search("starts with './'|rule result were not", str(record.msg)))
