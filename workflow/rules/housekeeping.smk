# What happens to the results folder before and after the jobs.
import time
from contextlib import suppress

from snakemake.io import IOFile

from rocequiv._base.files import write_text
from rocequiv.store import work

KEPT_LOGS = 5
MANY_SUBMISSIONS, MANY_JOBS = 200, 10_000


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


def warn_of_many_submissions():
    pairs = sum(job.rule.name == "pair" for job in workflow.dag.needrun_jobs())
    singly = (plan.settings["pairs_per_job"] or ("auto" if submits_jobs() else 1)) == 1
    if singly and pairs > (MANY_SUBMISSIONS if submits_jobs() else MANY_JOBS):
        logger.warning(
            f"There are {pairs:,} jobs of pairs. With pairs_per_job=auto, a few give the same results."
        )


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
        folder.require_free(PUBLISHED, [file["path"] for file in plan.question()["inputs"]])


onstart:
    with one_message():
        folder.lock()
    tune_process()
    warn_of_many_submissions()
    discard_damaged_cache_entries()
    forget_earlier_runs()
