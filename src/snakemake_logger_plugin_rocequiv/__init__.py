"""A Snakemake logger that shows one progress bar in place of thousands of job messages.

Dry runs, lint and everything else outside a run pass through as Snakemake would print them.
"""

import logging
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from snakemake_interface_logger_plugins.settings import LogHandlerSettingsBase

from snakemake_logger_plugin_rocequiv.bar import Bar
from snakemake_logger_plugin_rocequiv.failures import Failure, read_log

_PREAMBLE = (
    "Using workflow",
    "Assuming unrestricted",
    "Building DAG",
    "Using shell",
    "Config file",
    "Conda environments: ignored",
    "Singularity containers: ignored",
    "SLURM run ID",
    "MinJobAge",
)
# After these, the progress bar alone counts the jobs on the cluster.
_SUBMISSIONS_SHOWN = 10


@dataclass
class LogHandlerSettings(LogHandlerSettingsBase):
    table: bool = field(default=False, metadata={"help": "Show the table of jobs.", "env_var": True})
    hide_bad_input: bool = field(
        default=False, metadata={"help": "Leave messages about bad input to `rocequiv run`, which sets this."}
    )


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = False
    has_filter = False
    has_formatter = False
    needs_rulegraph = False
    settings: LogHandlerSettings

    def __post_init__(self) -> None:
        self._bar: Bar | None = None
        self._folder = Path.cwd()
        self._logs: dict[int, list[str]] = {}  # of the running jobs
        self._submissions = 0
        self._errors: list[str] = []  # Snakemake's, which are shown only if no failed job explains them
        self._failures: dict[int, Failure] = {}  # of the jobs that have not been tried again
        self._causes_shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        fields = vars(record)
        event = fields.get("event")
        if event == LogEvent.WORKFLOW_STARTED:
            self._folder = Path(fields["cwd"])
        if event == LogEvent.JOB_ERROR:
            self._job_failed(fields)
        elif self.common_settings.verbose or (self.common_settings.dryrun and not self.common_settings.quiet):
            self._show(self.format(record))
        elif event == LogEvent.RUN_INFO:
            if self.settings.table:
                self._show(self.format(record))
            self._bar = Bar(fields["stats"]["total"])
        elif self._bar:
            self._during_run(self._bar, record)
        elif event in (LogEvent.WORKFLOW_STARTED, LogEvent.RESOURCES_INFO):
            pass
        elif not record.getMessage().startswith(_PREAMBLE):
            self._show(self.format(record))

    def _during_run(self, bar: Bar, record: logging.LogRecord) -> None:
        fields = vars(record)
        event = fields.get("event")
        message = record.getMessage()
        if event == LogEvent.JOB_INFO:
            self._logs[fields["jobid"]] = fields["log"]
            bar.rule = fields["rule_name"]
        elif event == LogEvent.JOB_FINISHED:
            bar.on_cluster.discard(fields["job_id"])
            if fields["job_id"] in self._logs:
                self._show(read_log(self._folder, self._logs.pop(fields["job_id"])))
        elif event == LogEvent.PROGRESS:
            if not self._logs:
                bar.rule = "pair"  # in a local run, these jobs are not announced
            bar.update(fields["done"], fields["total"])
        elif "submitted_job" in fields:
            bar.on_cluster.add(fields["submitted_job"])
            self._submissions += 1
            if self._submissions <= _SUBMISSIONS_SHOWN:
                self._show(message)
            bar.refresh()
        elif retry := re.fullmatch(r"Trying to restart job (\d+)\.", message):
            self._job_retried(int(retry[1]))
        elif record.levelno >= logging.ERROR:
            self._errors.append(self.format(record))
        elif record.levelno == logging.WARNING or event == LogEvent.SHELLCMD:
            self._show(self.format(record))

    def _job_failed(self, fields: dict[str, Any]) -> None:
        failure = Failure(self._folder, fields)
        self._failures[fields["jobid"]] = failure
        if self._bar:
            self._bar.on_cluster.discard(fields["jobid"])
        # One cause, such as a full disk, can make many jobs fail.
        is_repeat = failure.log_text in self._causes_shown
        if failure.log_text:
            self._causes_shown.add(failure.log_text)
        if not is_repeat and not (failure.is_bad_input and self.settings.hide_bad_input):
            self._show(failure.description(self._errors))
        self._errors.clear()

    def _job_retried(self, number: int) -> None:
        failure = self._failures.pop(number, None)
        if failure is None:  # Snakemake itself found a fault, such as a missing output
            self._show("\n".join([*self._errors, "Trying that job again."]))
            self._errors.clear()
        elif not failure.is_bad_input:
            self._show(f"Trying {failure.name} again.")

    def _show(self, text: str) -> None:
        if text in ("", "None"):
            return
        if self._bar:
            self._bar.print(text)
        else:
            print(text, file=sys.stdout if self.common_settings.stdout else sys.stderr)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None
        if not self._failures:
            self._show("\n".join(self._errors))
        self._errors.clear()
        super().close()
