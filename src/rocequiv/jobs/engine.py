"""The one boundary with Snakemake: every use of its internals is here.

Nothing here checks whether an attribute exists, so a change in Snakemake fails loudly. pyproject.toml pins
the minor version that is tested, and tests/jobs/test_engine.py names each internal that this module needs.
"""

import io
import logging
import re
import shutil
import sys
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack, redirect_stderr
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from rocequiv.jobs import workers
from rocequiv.jobs.signals import ending_on_signals
from rocequiv.store import cache, work

# The number of these jobs grows with the number of measures. They write nothing that Snakemake's report
# shows, so Snakemake need not keep records of them.
NUMEROUS_STAGES = ("score", "curve", "summarise", "pair")
# The profiles set this rate, which stands for "no limit".
_UNLIMITED_JOBS_PER_SECOND = 100_000
# Snakemake has this many threads more than cores.
_SPARE_THREADS = 5
_SECONDS_FOR_A_SUBMISSION = 10
_STEPS_OF_PROGRESS = 200
_ROUTINE_MESSAGE = re.compile(r"Select jobs|Execute |Shell command: None|Finished .*\(Rule: pair\)")
_NEEDLESS_WARNINGS = ("starts with './'", "rule result were not", "Missing metadata for file")


def run_snakemake(arguments: Sequence[str]) -> bool:
    """Run Snakemake's command in this process, and return whether it succeeded. It may also exit."""
    from snakemake.cli import args_to_api, parse_args
    from snakemake.exceptions import print_exception

    said = io.StringIO()
    try:
        with redirect_stderr(said):  # it would announce our own profile
            parser, parsed = parse_args(list(arguments))
        return bool(args_to_api(parsed, parser))
    except SystemExit as outcome:
        if outcome.code == 2:  # a wrong argument
            print(said.getvalue(), end="", file=sys.stderr)
        raise
    except Exception as error:
        print_exception(error)
        return False


def report_target(arguments: Sequence[str]) -> Path | None:
    """The file for Snakemake's own report, if these arguments ask for one."""
    from snakemake.cli import get_argument_parser

    return get_argument_parser().parse_args(list(arguments)).report


@dataclass(frozen=True)
class GraphJob:
    """One of our jobs in Snakemake's graph."""

    stage: str
    wildcards: dict[str, str]
    outputs: list[str]
    must_run: bool
    is_cached: bool  # looked up only in a dry run
    is_local: bool  # whether it stays on this host when there is a cluster


def _wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Replace a method of one object. The wrapper gets the usual method as its first argument."""
    setattr(owner, name, partial(wrapper, getattr(owner, name)))


def _wrap_property(owner: Any, name: str, wrapper: Callable[[Callable[[], Any]], Any]) -> None:
    """Replace a property of one object. The wrapper gets a function that gives the usual value."""
    base = type(owner)
    usual = partial(getattr(base, name).fget, owner)
    owner.__class__ = type(base.__name__, (base,), {name: property(lambda _: wrapper(usual))})


class Engine:
    """Snakemake, as seen from our Snakefile. It must be made while that file is being read."""

    def __init__(self, workflow: Any) -> None:
        from snakemake.logging import logger
        from snakemake.settings.types import DeploymentMethod

        self._workflow = workflow
        self._logger: logging.Logger = logger
        modifier = workflow.modifier
        self._rules: Collection[Any] = modifier.rules  # it fills as the rules are read
        self._stage_of_rule: dict[str, str] = {}
        self._submitted: dict[Any, Any] = {}
        self._starting_jobs = threading.Lock()
        self._until_the_end = ExitStack()

        self.is_module: bool = not modifier.is_main_snakefile()
        self.is_main_process: bool = workflow.is_main_process
        self.results: str = modifier.pathvars.apply(modifier.path_modifier.replace_prefix("<results>"))
        self.config_files: list[Any] = list(workflow.configfiles)
        self.uses_cache: bool = workflow.workflow_settings.cache is not None
        self.uses_storage: bool = workflow.storage_settings.default_storage_provider is not None
        methods = workflow.deployment_settings.deployment_method
        self.uses_conda: bool = DeploymentMethod.CONDA in methods
        self.uses_containers: bool = DeploymentMethod.APPTAINER in methods

    # How Snakemake was started

    @property
    def is_dry_run(self) -> bool:
        return self._workflow.dryrun

    @property
    def submits_jobs(self) -> bool:
        """Known only once the jobs are being listed."""
        if self.is_dry_run:
            # A dry run hides the executor, but Snakemake has filled in default resources if it is a cluster.
            settings = self._workflow.resource_settings
            return settings.nodes is not None and settings.default_resources is not None
        return self._workflow.non_local_exec

    @property
    def reads_resources(self) -> bool:
        """Whether anything will look at a job's memory and time: a cluster, or a limit on this machine."""
        settings = self._workflow.resource_settings
        has_limit = any(name not in ("_cores", "_nodes") for name in settings.resources)
        return settings.nodes is not None or has_limit or not self.is_main_process

    @property
    def cores(self) -> int:
        """How many jobs may work on this host at once."""
        settings = self._workflow.resource_settings
        return (settings.local_cores if self.submits_jobs else settings.cores) or 1

    @property
    def cluster_jobs(self) -> int | None:
        """How many jobs may be on the cluster at once. None if there is no cluster."""
        return self._workflow.resource_settings.nodes if self.submits_jobs else None

    @property
    def has_only_our_rules(self) -> bool:
        """True also for the module that snakedeploy sets up."""
        return len(self._workflow.rules) == len(self._rules) or not self.is_module

    # Services

    def warn(self, message: str) -> None:
        self._logger.warning(message)

    def show(self, text: str) -> None:
        """Show a text after all that was logged before."""
        self._logger.info(text)

    def pass_to_jobs(self, variable: str) -> None:
        """Hand an environment variable to submitted jobs. Some schedulers pass on none by themselves."""
        self._workflow.register_envvars(variable)

    def run_in_conda(self, environment: str, script: Path, argument: str) -> None:
        from snakemake.shell import shell

        shell(
            "python {script:q} {argument:q}",
            conda_env=environment,
            conda_base_path=self._workflow.conda_base_path,
        )

    def jobs(self) -> list[GraphJob]:
        dag = self._workflow.dag
        return [
            GraphJob(
                stage=self._stage_of(job),
                wildcards=job.wildcards_dict,
                outputs=[str(path) for path in job.output],
                must_run=dag.needrun(job),
                is_cached=self.is_dry_run and self._is_cached(job),
                is_local=job.rule.name in self._workflow._localrules,
            )
            for job in dag.jobs
            if self._stage_of(job)
        ]

    def _is_cached(self, job: Any) -> bool:
        if self._workflow.output_file_cache is None or not job.rule.cache.output:
            return False
        return self._workflow.async_run(job.rule.cache.exists(job))

    def forget(self, files: Iterable[str]) -> None:
        """Remove Snakemake's records of these files."""
        from snakemake.io import IOFile

        for file in files:
            self._workflow.persistence.cleanup_metadata(IOFile(file))

    def keep_outputs_of_failed_jobs(self) -> None:
        self._workflow.execution_settings.keep_incomplete = True

    def _stage_of(self, job: Any) -> str:
        """Empty for a job that is not ours, or that does no work."""
        return "" if job.is_group() else self._stage_of_rule.get(job.rule.name, "")

    # Changes that hold however the workflow was started. They touch only our own jobs.

    def before_graph(self, action: Callable[[], None]) -> None:
        """Call the action before the graph is built for a real run."""

        def build_dag(usual: Callable[[], None]) -> None:
            if self._workflow.executor_plugin is not None and not self.is_dry_run:
                action()
            usual()

        _wrap(self._workflow, "_build_dag", build_dag)

    def before_jobs(self, action: Callable[[], None]) -> None:
        """Call the action once the graph is built for a real or a dry run. A module has no `onstart`."""
        for rule in self._rules:
            if not rule.norun:
                folder = str(rule.output[0]).rpartition("-{digest")[0]
                self._stage_of_rule[rule.name] = folder.rpartition("/")[2]

        def build_dag(usual: Callable[[], None]) -> None:
            usual()
            if self._workflow.executor_plugin is not None:
                self._leave_no_needless_files()
                action()

        _wrap(self._workflow, "_build_dag", build_dag)

    def after_jobs(self, action: Callable[[], None]) -> None:
        """Call the action when a real or a dry run has ended well."""

        def execute(usual: Callable[..., None], **named: Any) -> None:
            with self._until_the_end:
                usual(**named)
            action()

        _wrap(self._workflow, "execute", execute)

    def instead_of_packaging(self, action: Callable[[str], None]) -> None:
        """Call the action first, with the name of the option, under --archive and --containerize."""

        def package(option: str, usual: Callable[..., None], *arguments: Any, **named: Any) -> None:
            action(option)
            usual(*arguments, **named)

        _wrap(self._workflow, "archive", partial(package, "--archive"))
        _wrap(self._workflow, "containerize", partial(package, "--containerize"))

    def check_cache_entries(self) -> None:
        """Let the cache keep checksums, and take a damaged entry for a missing one."""

        async def entries(job: Any) -> dict[Path, Path]:
            return dict(await self._workflow.output_file_cache.get_outputfiles_and_cachefiles(job))

        async def fetch(usual: Any, job: Any) -> None:
            files = await entries(job)
            if not cache.are_intact(files.values()):
                self._workflow.output_file_cache.raise_cache_miss_exception(job)
            await usual(job)
            work.record(files)

        async def store(usual: Any, job: Any) -> None:
            for output, entry in (await entries(job)).items():
                cache.record(entry, output)
            await usual(job)

        for rule in self._rules:
            if rule.cache.output:
                _wrap(rule.cache, "fetch", fetch)
                _wrap(rule.cache, "store", store)

    def _leave_no_needless_files(self) -> None:
        """Snakemake would write an empty log and a record for every job."""

        async def handle_log(usual: Any, job: Any) -> None:
            if not self._stage_of(job):
                await usual(job)

        def started(usual: Any, job: Any, external_jobid: str | None = None) -> None:
            if self._stage_of(job) not in NUMEROUS_STAGES:
                usual(job, external_jobid)

        async def finished(usual: Any, job: Any) -> None:
            if self._stage_of(job) not in NUMEROUS_STAGES:
                await usual(job)

        _wrap(self._workflow.dag, "handle_log", handle_log)
        _wrap(self._workflow.persistence, "started", started)
        _wrap(self._workflow.persistence, "finished", finished)

    # Changes to a process that is ours alone. All but the first three need the scheduler, and so `onstart`.

    def hide_needless_warnings(self) -> None:
        """Snakemake would warn of every path that begins with "./", and of every record that is not kept."""

        def warning(usual: Any, message: Any, *arguments: Any, **named: Any) -> None:
            if not any(text in str(message) for text in _NEEDLESS_WARNINGS):
                usual(message, *arguments, **named)

        _wrap(self._logger, "warning", warning)

    def skip_search_for_conda(self) -> None:
        """Even without conda, Snakemake would work out each job's parameters to find its environment."""
        if not self.uses_conda:
            self._workflow.dag.update_conda_envs = lambda: None

    def end_on_early_signals(self) -> None:
        """As `end_on_signals`, for the time before the scheduler sets a handler of its own."""
        self._until_the_end.enter_context(ending_on_signals(partial(self._tidy_up, lambda: None)))

    def start_first(self, stages: Collection[str]) -> None:
        """Start no other job until these stages are done. A priority would only change their order."""
        scheduler, dag = self._workflow.scheduler, self._workflow.dag
        first = {job for job in dag.needrun_jobs() if self._stage_of(job) in stages}

        def open_jobs(usual: Callable[[], list[Any]]) -> list[Any]:
            first.difference_update([job for job in first if dag.finished(job)])
            if first and not scheduler.failed:
                return list(first & dag.ready_jobs)
            return usual()

        _wrap_property(scheduler, "open_jobs", open_jobs)

    def speed_up_local_run(self, *, queue_ahead: bool) -> None:
        """Keep the scheduler's cost for each job small, however many jobs there are.

        With `queue_ahead`, a few jobs more than cores are started, so that no worker waits for the scheduler.
        """
        from snakemake.jobs import Job

        scheduler, dag = self._workflow.scheduler, self._workflow.dag
        other_than_pairs = {job for job in dag.needrun_jobs() if self._stage_of(job) != "pair"}

        def open_jobs(usual: Callable[[], list[Any]]) -> list[Any]:
            # Every round would look at every ready job. Pairs come last, since they fill any gap.
            free = scheduler.resources["_cores"]
            return list(other_than_pairs & dag.ready_jobs or islice(dag.ready_jobs, free))[:free]

        _wrap_property(scheduler, "open_jobs", open_jobs)
        if self._workflow.scheduling_settings.scheduler == "greedy":  # it never reads this list
            _wrap_property(scheduler, "remaining_jobs", lambda usual: [] if dag.ready_jobs else usual())
        # Under any rate limit, each round leaves a timer that wakes the scheduler every second for good.
        limiter = scheduler.job_rate_limiter
        if limiter is not None and limiter.max_jobs / limiter.timespan >= _UNLIMITED_JOBS_PER_SECOND:
            scheduler.job_rate_limiter = None
        if not all(self._stage_of(job) or job.rule.norun for job in dag.needrun_jobs()):
            return
        if queue_ahead:
            scheduler.resources["_cores"] += min(self.cores, _SPARE_THREADS)
        # Our rules use no pipes. The search for one takes the square of the number of a job's inputs.
        Job.is_pipe_or_service_input = lambda job, path: False

    def log_less(self) -> None:
        """Describing a job of one pair takes a good part of the time that testing the pair does."""

        def printjob(usual: Any, job: Any) -> None:
            if self._stage_of(job) != "pair":
                usual(job)

        def progress(usual: Any) -> None:
            done, total = scheduler.finished_jobs, len(self._workflow.dag)
            if (total - done) % max(total // _STEPS_OF_PROGRESS, 1) == 0:
                usual()

        scheduler, settings = self._workflow.scheduler, self._workflow.output_settings
        if "rocequiv" in settings.log_handler_settings and not settings.verbose:
            _wrap(scheduler._executor, "printjob", printjob)
            _wrap(scheduler, "progress", progress)
            self._logger.addFilter(lambda record: not _ROUTINE_MESSAGE.match(str(record.msg)))

    def watch_submissions(self, changed: Callable[[list[str]], None]) -> None:
        """Call `changed` with the cluster's ids of all unfinished jobs, whenever one is added or ends."""

        def report() -> None:
            changed([str(info.external_jobid) for info in list(self._submitted.values())])

        def submitted(usual: Any, info: Any, **named: Any) -> None:
            self._submitted[info.job] = info
            report()
            self._logger.info(
                f"Submitted {info.job.name} as job {info.external_jobid}.",
                extra={"submitted_job": info.job.jobid},
            )
            usual(info, **named)

        def ended(usual: Any, info: Any, *arguments: Any, **named: Any) -> None:
            self._submitted.pop(info.job, None)
            report()
            usual(info, *arguments, **named)

        executor = self._workflow.scheduler._executor
        _wrap(executor, "report_job_submission", submitted)
        _wrap(executor, "report_job_success", ended)
        _wrap(executor, "report_job_error", ended)

    def end_on_signals(self, cancelled: Callable[[], None]) -> None:
        """Let Ctrl-C and SIGTERM end the run at once. `cancelled` follows the cancelling of jobs."""

        def run(usual: Any, *arguments: Any, **named: Any) -> None:
            with self._starting_jobs:
                usual(*arguments, **named)

        def schedule(usual: Callable[[], bool]) -> bool:
            with ending_on_signals(partial(self._tidy_up, cancelled)):
                return usual()

        _wrap(self._workflow.scheduler, "run", run)
        _wrap(self._workflow.scheduler, "schedule", schedule)

    def _tidy_up(self, cancelled: Callable[[], None]) -> None:
        self._logger.disabled = True  # the jobs that are ended here would be reported as failures
        self._starting_jobs.acquire(timeout=_SECONDS_FOR_A_SUBMISSION)
        workers.end_all()
        self._workflow.logger_manager.stop()
        self._workflow.persistence.unlock()
        shutil.rmtree(self._workflow.snakemake_tmp_dir, ignore_errors=True)
        if not self._submitted:
            return
        if not self._can_cancel():
            print(
                "The submitted jobs go on, as there is no --cluster-generic-cancel-cmd.",
                file=sys.stderr,
            )
        else:
            self._workflow.scheduler._executor.cancel_jobs(list(self._submitted.values()))
            cancelled()

    def _can_cancel(self) -> bool:
        """cluster-generic depends on the user's command. Other executors know their own."""
        if self._workflow.executor_plugin.name != "cluster-generic":
            return True
        command = self._workflow.executor_settings.cancel_cmd
        return bool(command and shutil.which(command))
