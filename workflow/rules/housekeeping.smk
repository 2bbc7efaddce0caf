# What happens to the results folder and to Snakemake's process before and after the jobs.
import signal
import time
from collections import UserList
from contextlib import suppress
from functools import cached_property

import psutil
from snakemake.io import IOFile

from rocequiv.files import write_text
from rocequiv.folder import work

KEPT_LOGS = 5


def prepare_folder():
    """Make the files under work/ say what is true, since Snakemake goes by their presence."""
    for line in folder.published.complete():
        logger.warning(line)
    if damaged := folder.work.discard_damaged(graph.folders()):
        logger.warning(f"Working files that were damaged, and are made again if needed: {damaged:,}.")
    stamp, outdated = folder.work.path / PUBLISH.folder(plan) / "done", folder.work.path / "outdated"
    if not folder.published.answers(plan.question()):
        stamp.unlink(missing_ok=True)
        write_text(outdated, str(time.time_ns()))
    else:
        outdated.unlink(missing_ok=True)
        if not stamp.exists():
            write_text(stamp, "")
            work.seal(stamp)


def discard_damaged_cache_entries():
    cache = workflow.output_file_cache
    for job in workflow.dag.needrun_jobs() if hasattr(cache, "get_outputfiles_and_cachefiles") else ():
        if job.rule.cache and job.rule.cache.output:
            for _, entry in workflow.async_run(cache.get_outputfiles_and_cachefiles(job)):
                if entry.exists() and not work.is_intact(entry):
                    entry.unlink(missing_ok=True)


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


def forget_earlier_runs():
    """Snakemake keeps a record of every file that it ever made, and a log of every run."""
    for file in folder.work.files(folder.work.stages() - graph.folders()):
        workflow.persistence.cleanup_metadata(IOFile(f"{RESULTS}/{file.relative_to(folder.root)}"))
    for old in sorted(Path(".snakemake/log").glob("*.snakemake.log"))[:-KEPT_LOGS]:
        old.unlink(missing_ok=True)


if workflow.is_main_process:
    if folder.published.known() or folder.work.path.is_dir():
        with suppress(InputError), folder.locked():  # one that is in use or read-only is left alone
            prepare_folder()
    with one_message():
        folder.require_free(PUBLISHED, plan.inputs.paths())


onstart:
    with one_message():
        folder.lock()
    stop_on_signals()
    drop_idle_rate_limit()
    list_remaining_jobs_on_use()
    discard_damaged_cache_entries()
    forget_earlier_runs()
