"""The progress of a run: a live bar on a terminal, and a line now and then anywhere else."""

import sys
import time

_SECONDS_BETWEEN_LINES = 15


class Bar:
    def __init__(self, total: int) -> None:
        self.rule = "starting"
        self.on_cluster: set[int] = set()
        self._done = 0
        self._total = total
        self._last_line = time.monotonic()
        self._live = None
        if sys.stderr.isatty():
            from rich import progress
            from rich.console import Console

            self._live = progress.Progress(
                progress.TextColumn("{task.description:<9}"),
                progress.BarColumn(),
                progress.TextColumn("{task.fields[counts]}"),
                progress.TimeElapsedColumn(),
                console=Console(stderr=True),
                refresh_per_second=4,
                transient=True,
            )
            self._task = self._live.add_task(self.rule, total=total, counts=self._counts())
            self._live.start()

    def update(self, done: int, total: int) -> None:
        self._done = done
        self._total = total
        self.refresh()

    def refresh(self) -> None:
        if self._live:
            self._live.update(
                self._task,
                completed=self._done,
                total=self._total,
                description=self.rule,
                counts=self._counts(),
            )
        elif time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self.print(self._counts())

    def _counts(self) -> str:
        text = f"{self._done:,} of {self._total:,} jobs done"
        return f"{text}, {len(self.on_cluster):,} on the cluster" if self.on_cluster else text

    def print(self, text: str) -> None:
        if self._live:
            self._live.console.out(text, highlight=False)
        else:
            print(text, file=sys.stderr)

    def stop(self) -> None:
        if self._live:
            self._live.stop()
