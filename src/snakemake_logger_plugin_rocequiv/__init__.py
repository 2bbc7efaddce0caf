"""A Snakemake logger that shows one progress bar in place of thousands of job messages.

Dry runs, lint and everything else outside a run pass through as Snakemake would print them.
"""

import logging
import sys
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from snakemake_logger_plugin_rocequiv.bar import Bar

_PREAMBLE = (
    "Using workflow",
    "Assuming unrestricted",
    "Building DAG",
    "Using shell",
    "Config file",
    "Conda environments: ignored",
)


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = False
    has_filter = False
    has_formatter = False
    needs_rulegraph = False

    def __post_init__(self) -> None:
        self._bar: Bar | None = None
        self._folder = Path.cwd()
        self._logs: dict[int, list[str]] = {}
        self._held: list[str] = []  # errors, until it is known whether one plain message explains them
        self._explained = False

    def emit(self, record: logging.LogRecord) -> None:
        event, fields = getattr(record, "event", None), vars(record)
        if self.common_settings.dryrun or self.common_settings.verbose:
            if event == LogEvent.JOB_ERROR:
                self._show_failure(record)
            else:
                self._show(self.format(record))
        elif event == LogEvent.WORKFLOW_STARTED:
            self._folder = Path(fields["cwd"])
        elif event == LogEvent.RUN_INFO:
            self._show(self.format(record))
            self._bar = Bar(fields["stats"]["total"])
        elif self._bar:
            self._during_run(self._bar, record, event, fields)
        elif event != LogEvent.RESOURCES_INFO and not record.getMessage().startswith(_PREAMBLE):
            self._show(self.format(record))

    def _during_run(self, bar: Bar, record: logging.LogRecord, event: Any, fields: dict[str, Any]) -> None:
        if event == LogEvent.JOB_INFO:
            self._logs[fields["jobid"]] = fields["log"]
            bar.rule = fields["rule_name"]
        elif event == LogEvent.JOB_FINISHED:
            self._show(self._read(self._logs.pop(fields["job_id"], [])))
        elif event == LogEvent.PROGRESS:
            bar.update(fields["done"], fields["total"])
        elif event == LogEvent.JOB_ERROR:
            self._show_failure(record)
        elif record.levelno >= logging.ERROR:
            self._held.append(self.format(record))
        elif record.levelno == logging.WARNING or event == LogEvent.SHELLCMD:
            self._show(self.format(record))

    def _show_failure(self, record: logging.LogRecord) -> None:
        from rocequiv._base.errors import BAD_INPUT, NO_ACCESS, NO_MEMORY

        account = self._read(vars(record)["log"])
        if not account.startswith((BAD_INPUT, NO_ACCESS, NO_MEMORY)):
            self._show("\n".join([*self._held, self.format(record), account]))
        elif not self._explained:
            self._explained = True
            self._show(account)
        self._held.clear()

    def _read(self, logs: list[str]) -> str:
        try:
            return (self._folder / logs[0]).read_text(encoding="utf-8").rstrip()
        except (OSError, IndexError):  # a job with nothing to say writes no log
            return ""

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
        if not self._explained:
            self._show("\n".join(self._held))
        self._held.clear()
        super().close()
