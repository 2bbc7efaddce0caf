"""The progress of a run: a live bar on a terminal, and a line now and then anywhere else."""

import sys
import time

_SECONDS_BETWEEN_LINES = 15


class Bar:
    def __init__(self, total: int) -> None:
        self.rule = ""
        self._last_line = time.monotonic()
        self._live = None
        if sys.stderr.isatty():
            from rich import progress
            from rich.console import Console

            self._live = progress.Progress(
                progress.TextColumn("{task.description:<9}"),
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeElapsedColumn(),
                console=Console(stderr=True),
                refresh_per_second=4,
                transient=True,
            )
            self._task = self._live.add_task("starting", total=total)
            self._live.start()

    def update(self, done: int, total: int) -> None:
        if self._live:
            self._live.update(self._task, completed=done, total=total, description=self.rule)
        elif time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self.print(f"{done:,} of {total:,} jobs done")

    def print(self, text: str) -> None:
        if self._live:
            self._live.console.out(text, highlight=False)
        else:
            print(text, file=sys.stderr)

    def stop(self) -> None:
        if self._live:
            self._live.stop()
