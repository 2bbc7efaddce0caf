"""Ctrl-C and SIGTERM end a run at once, where Snakemake itself would wait for the running jobs.

Nothing is lost by that: a file counts only when its checksum is recorded, and publishing has a journal.
"""

import _thread
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rocequiv._base.errors import explanation

INTERRUPTED = "Interrupted. The same command finishes the run."


@contextmanager
def ending_on_signals(tidy_up: Callable[[], None]) -> Iterator[None]:
    """On the first signal, call `tidy_up` and exit with status 1. A second Ctrl-C does not wait for that."""
    received: list[int] = []

    def end() -> None:
        try:
            tidy_up()
        except Exception as error:
            print(explanation(error) or error, file=sys.stderr)
        finally:
            print(INTERRUPTED, file=sys.stderr, flush=True)
            os._exit(1)

    def handler(number: int, frame: Any) -> None:
        # A handler runs between any two instructions, perhaps while the main thread holds a lock. So it
        # must not log or wait, and it starts the thread in the one way that takes no lock.
        if signal.SIGINT in earlier:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        if not received:
            received.append(number)
            _thread.start_new_thread(end, ())

    earlier: dict[signal.Signals, Any] = {}
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) != signal.SIG_IGN:
                earlier[number] = signal.signal(number, handler)
    try:
        yield
    finally:
        if received:
            threading.Event().wait()  # until `end` exits
        for number, usual in earlier.items():
            signal.signal(number, usual)
