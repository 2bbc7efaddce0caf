"""One Snakemake process at work on one results folder: what happens before the jobs, and where they run."""

import json
import os
import sys
import tempfile
import threading
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rocequiv._base.errors import BAD_INPUT, InputError
from rocequiv._base.files import write_text
from rocequiv._base.text import counted, listing
from rocequiv.jobs import workers
from rocequiv.jobs.engine import Engine, GraphJob
from rocequiv.jobs.job import run_step
from rocequiv.locations import CACHE_VARIABLE, PACKAGE, PIPELINE
from rocequiv.plan.forecast import Forecast
from rocequiv.plan.graph import Graph
from rocequiv.plan.pair_jobs import BLOCK
from rocequiv.plan.questions import ask_in_full
from rocequiv.plan.resources import most_workers
from rocequiv.plan.study import StudyPlan, plan_of
from rocequiv.settings import from_snakemake
from rocequiv.store import work
from rocequiv.store.access import ResultsFolder
from rocequiv.store.submissions import RUN_VARIABLE, Submissions

_READING_STAGES = ("index", "extract", "ingest")
_KEPT_SNAKEMAKE_LOGS = 5
_MANY_SUBMISSIONS = 200
_MANY_LOCAL_JOBS = 10_000


@contextmanager
def one_message() -> Iterator[None]:
    """End with the message of an InputError, to which Snakemake would add a traceback."""
    try:
        yield
    except InputError as error:
        raise SystemExit(f"{BAD_INPUT}{error}") from error


def require_supported_system(*, uses_storage: bool) -> None:
    if sys.platform == "win32":
        raise InputError(
            "The workflow does not run on Windows itself. Please run it in WSL (`wsl --install`)."
        )
    if uses_storage:
        raise InputError(
            "rocequiv needs a file system that all jobs share, so it cannot use a storage provider."
        )


class Session:
    """Snakemake's `workflow` and `config` make the plan and its graph. `attach` follows the last rule."""

    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        with one_message():
            self._engine = engine = Engine(workflow)
            require_supported_system(uses_storage=engine.uses_storage)
            if not engine.is_module:  # a workflow that imports ours keeps its own process as it is
                workers.prepare_process()
                engine.hide_needless_warnings()
            self.folder = ResultsFolder(engine.results)
            self.plan = plan_of(
                from_snakemake(config, engine.config_files),
                on_cluster=lambda: engine.submits_jobs,
                cores=engine.cores,
                in_conda=engine.uses_conda,
                checksum=self.folder.checksum,
            )
        study = self.plan if isinstance(self.plan, StudyPlan) else None
        plans = self.plan.plans if isinstance(self.plan, StudyPlan) else [self.plan]
        self.graph = Graph(plans, study, declares_resources=engine.reads_resources)
        self.uses_cache = engine.uses_cache
        self._submissions = Submissions(self.folder.state)
        self._workers: workers.Workers | None = None
        self._forecast: Forecast | None = None
        self._own_turn = threading.Lock()
        self._conda_turns = threading.Semaphore(1)

    def attach(self, results: Collection[str]) -> None:
        """Take charge of the folder, in which the run will publish the files with these names."""
        engine = self._engine
        engine.check_cache_entries()
        engine.instead_of_packaging(self._refuse_packaging)
        if engine.uses_cache and CACHE_VARIABLE in os.environ:
            engine.pass_to_jobs(CACHE_VARIABLE)
        if not engine.is_main_process:
            engine.before_jobs(self._before_a_submitted_job)
            return
        engine.before_graph(self._before_graph)
        engine.before_jobs(self._before_jobs)
        engine.after_jobs(self._show_forecast)
        with one_message():
            if self.folder.is_ours() or self.folder.work.path.is_dir():
                with suppress(InputError), self.folder.locked():  # unless it is in use, or read-only
                    self._prepare_folder()
            record = self.plan.record()
            self.folder.require_free(results, [file["path"] for file in record["inputs"]])
            if not self._stamp.exists():
                ask_in_full(self.plan)

    @property
    def _stamp(self) -> Path:
        """The last job's output."""
        return self.folder.work.path / self.graph.stages["publish"].folder(self.plan) / "done"

    def _prepare_folder(self) -> None:
        """Snakemake trusts a file because it exists, so no file may exist that is untrue."""
        damaged = self.folder.work.discard_damaged(self.graph.folders())
        if damaged:
            self._engine.warn(
                f"Removed {counted(damaged, 'damaged working file')}. What is needed is computed again."
            )
        if self.folder.published.is_up_to_date(self.plan.record()):
            self.folder.outdated.unlink(missing_ok=True)
            if not self._stamp.exists():
                write_text(self._stamp, "")
                work.record([self._stamp])
        else:
            self._stamp.unlink(missing_ok=True)
            write_text(self.folder.outdated, str(time.time_ns()))

    def _refuse_packaging(self, option: str) -> None:
        if self._engine.has_only_our_rules:
            with one_message():
                raise InputError(
                    f"Snakemake's {option} is not supported, because it would not include rocequiv itself. "
                    "To make a finished run repeatable elsewhere, use `rocequiv pack DIR -o FILE.zip`."
                )

    def _before_jobs(self) -> None:
        engine = self._engine
        if engine.uses_containers:
            self._refuse_packaging("--sdm apptainer")
        jobs = engine.jobs()
        pending = [job for job in jobs if job.must_run]
        if not pending:
            return
        if engine.is_dry_run:
            self._forecast = Forecast(self.graph, jobs, cores=engine.cores, cluster_jobs=engine.cluster_jobs)
            return
        with one_message():
            self.folder.lock()
        if message := self._submissions.leftover_message():
            engine.warn(message)
        self._submissions.begin_run(submits_jobs=engine.submits_jobs)
        if engine.submits_jobs:
            engine.pass_to_jobs(RUN_VARIABLE)
        work.announce(path for job in pending for path in job.outputs)
        self._forget_earlier_runs(pending)
        self._describe_study()
        self._warn_of_many_jobs(pending)
        self._make_workers()

    def _before_graph(self) -> None:
        """Building the graph takes seconds, in which the workers can start on the other cores."""
        if self._engine.is_module:
            return
        self._engine.skip_search_for_conda()
        self._engine.end_on_early_signals()
        if not self._stamp.exists():
            self._make_workers()
        if self._workers:
            self._workers.warm_up()

    def _make_workers(self) -> None:
        count = most_workers([plan.resources for plan in self.graph.plans], self._engine.cores)
        if count and not self._workers:
            self._workers = workers.Workers(count)
            self._conda_turns = threading.Semaphore(count)

    def _show_forecast(self) -> None:
        if self._forecast:
            self._engine.show(self._forecast.text())

    def _before_a_submitted_job(self) -> None:
        """A job that outlives its run must not touch the files of a later run."""
        if not any(job.must_run for job in self._engine.jobs()):
            return
        if self._submissions.is_late_job():
            raise SystemExit("This job is no longer needed: a later run has taken over its folder.")
        self._engine.keep_outputs_of_failed_jobs()

    def _forget_earlier_runs(self, pending: list[GraphJob]) -> None:
        """An old log could be taken for the cause of a new failure. Snakemake's records would pile up."""
        folder = self.folder
        folder.refusal.unlink(missing_ok=True)
        pending_stages = {work.place_of(job.outputs[0]).stage for job in pending}
        for log in folder.work.logs():
            if log.parent.name in pending_stages:
                log.unlink(missing_ok=True)
        for stage in folder.work.stages() - self.graph.folders():
            files = folder.work.files(stage)
            self._engine.forget(f"{self._engine.results}/{file.relative_to(folder.root)}" for file in files)
        if not self._engine.is_module:
            for log in sorted(Path(".snakemake/log").glob("*.snakemake.log"))[:-_KEPT_SNAKEMAKE_LOGS]:
                log.unlink(missing_ok=True)

    def _describe_study(self) -> None:
        """A single run's jobs say what they have understood. Those of a study would say too much."""
        if isinstance(self.plan, StudyPlan):
            datasets = list(dict.fromkeys(analysis.dataset for analysis in self.plan.analyses))
            analyses = counted(len(self.plan.analyses), "analysis", "analyses")
            of_datasets = counted(len(datasets), "data set")
            self._engine.warn(f"A study with {analyses} of {of_datasets}: {listing(datasets)}.")

    def _warn_of_many_jobs(self, pending: list[GraphJob]) -> None:
        single_pairs = sum(job.stage == "pair" and job.wildcards["a"] != BLOCK for job in pending)
        if single_pairs > (_MANY_SUBMISSIONS if self._engine.submits_jobs else _MANY_LOCAL_JOBS):
            self._engine.warn(
                f"There are {single_pairs:,} jobs of one pair each. "
                "With pairs_per_job=auto, a few jobs give the same results."
            )

    def on_start(self) -> None:
        """Changes to Snakemake's own process. It does not call this for a module."""
        engine = self._engine
        if engine.submits_jobs:
            engine.watch_submissions(self._submissions.update)
        else:
            engine.speed_up_local_run(queue_ahead=self._workers is not None and not engine.uses_conda)
            engine.log_less()
        if self.graph.is_study:  # so that one bad file stops a study before the long work
            engine.start_first(_READING_STAGES)
        engine.end_on_signals(cancelled=lambda: self._submissions.update([]))

    def perform(
        self, inputs: Any, outputs: Sequence[str], key: str, log: Sequence[str], conda_env: str | None = None
    ) -> None:
        """Run rocequiv/steps/NAME.py: in the rule's conda environment, in a worker, or in this process."""
        # With Snakemake's own kind of list, each worker would have to import Snakemake.
        paths = {name: given if isinstance(given, str) else list(given) for name, given in inputs.items()}
        job = (paths, list(outputs), self.graph.with_context(key, outputs[0]), list(log))
        if conda_env:
            with self._conda_turns:
                self._run_in_conda(conda_env, job)
        elif self._workers:
            self._workers.run(*job)
        else:
            with self._own_turn:
                run_step(*job)

    def _run_in_conda(self, environment: str, job: Sequence[Any]) -> None:
        with tempfile.NamedTemporaryFile("w", suffix=".json") as request:
            json.dump({"job": job, "package": str(PACKAGE.parent), "parent": os.getpid()}, request)
            request.flush()
            self._engine.run_in_conda(environment, PIPELINE / "scripts" / "run_step.py", request.name)
