# Changes to Snakemake's own process, each for a measured cost.
import gc
import re
import signal
from collections import UserList
from contextlib import suppress
from functools import cached_property

import psutil


def stop_on_signals():
    """Snakemake itself would wait for the jobs that are running."""

    def stop(*_):
        workers.stopping.set()
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.terminate()
        logger.warning("Interrupted.")
        raise KeyboardInterrupt

    workers.stopping.clear()
    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            with suppress(ValueError):  # not in the main thread
                signal.signal(number, stop)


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


def list_remaining_jobs_on_use():
    """For every job that it starts, the scheduler lists all that remain, which the greedy one never reads."""
    usual = type(workflow.scheduler)
    if isinstance(listing := getattr(usual, "remaining_jobs", None), property):
        lazily = property(lambda self: ListedOnUse(lambda: listing.fget(self)))
        workflow.scheduler.__class__ = type(usual.__name__, (usual,), {"remaining_jobs": lazily})


def tune_process():
    """Called when the jobs are about to start."""
    stop_on_signals()
    drop_idle_rate_limit()
    list_remaining_jobs_on_use()


def submits_jobs():
    return workflow.resource_settings.nodes is not None  # a local executor unsets it


if workflow.modifier.is_main_snakefile():  # a workflow that imports ours keeps its own process as it is
    # The graph of jobs is millions of long-lived objects, which the collector would search again and again.
    gc.set_threshold(200_000)
    # With "." as the results folder Snakemake would warn of every path, and of each result asked for by name.
    logger.addFilter(lambda record: not re.search("starts with './'|rule result were not", str(record.msg)))
