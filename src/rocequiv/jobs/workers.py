"""Long-lived processes that do the work of Snakemake's threads.

Threads would only fight over the interpreter's lock, and a process for each job would spend far longer on
importing than on working. A run that is shorter than a worker's start needs none.
"""

import atexit
import gc
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from rocequiv._base.errors import explanation
from rocequiv.jobs.job import run_step
from rocequiv.jobs.memory import release

_IDLE_SECONDS = 10  # then a worker ends, and frees its memory
_START_SECONDS = 1.0
# Sums must be taken in one order whatever the cores. Each thread would also reserve 80 MB of addresses.
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_NO_LEAK = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}  # or loky would replace a worker for keeping scorers
_SHARING = ("score", "curve", "summarise", "pair")
stopping = threading.Event()  # set before the workers are ended on purpose


class Pool:
    """Up to `most` workers; with 0, jobs take turns in this process.

    A job takes the worker that was free last. Their number doubles whenever jobs have waited for as long as
    a start takes, so a few short jobs do not start one for every core.
    """

    def __init__(self, most: int = sys.maxsize) -> None:
        self.most, self._allowed, self._waited = most, 1, 0.0
        self._busy = self._waiting = 0
        self._idle: list[Any] = []
        self._changed = threading.Condition()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._changed:
            self._waiting += 1
            while self._busy >= self._allowed:
                since = time.monotonic()
                self._changed.wait(_START_SECONDS / 4)
                self._waited += (time.monotonic() - since) / self._waiting
                if self._waited > _START_SECONDS and self._allowed < self.most:
                    self._allowed, self._waited = min(2 * self._allowed, self.most), 0.0
            self._waiting -= 1
            self._busy += 1
        try:
            if stopping.is_set():
                raise KeyboardInterrupt
            yield
        finally:
            with self._changed:
                self._busy -= 1
                self._changed.notify()

    def run(self, inputs: Any, outputs: Any, key: str, log: Any) -> None:
        with self.turn():
            (self._in_a_worker if self.most else run_step)(inputs, outputs, key, log)

    def stop(self) -> None:
        """End every child process, until no job is left: one that has its turn may still start a process."""
        stopping.set()
        while True:
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    child.terminate()
            if not self._busy:
                return
            time.sleep(0.05)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().shutdown(wait=False, kill_workers=True)

    def _in_a_worker(self, inputs: Any, outputs: Any, key: str, log: Any) -> None:
        from multiprocessing import resource_tracker

        from loky import BrokenProcessPool, ProcessPoolExecutor

        try:
            worker = self._idle.pop()
        except IndexError:
            resource_tracker.ensure_running()  # left to loky, its start would undo `_ctrl_c_held`
            worker = ProcessPoolExecutor(
                1,
                timeout=_IDLE_SECONDS,
                env=ONE_THREAD | _NO_LEAK,
                initializer=end_with,
                initargs=[os.getpid()],
            )
        try:
            job = Path.cwd(), dict(inputs.items()), list(outputs), key, list(log)
            with _ctrl_c_held():
                future = worker.submit(_work, *job)
            failure = future.exception()
        except BrokenProcessPool as error:
            failure = error
        if not isinstance(failure, BrokenProcessPool):
            self._idle.append(worker)
        elif stopping.wait(1):  # a signal to the whole group may reach the worker first
            raise KeyboardInterrupt
        else:
            killed = MemoryError("a worker was killed, most likely for that reason")
            Path(log[0]).write_text(f"{explanation(killed)}")
        if failure:
            raise failure


pool = Pool()
atexit.register(pool.close)  # while loky, which tidies up after each, is still whole


def run_in_worker(inputs: Any, outputs: Any, key: str, log: Any) -> None:
    """As `run_step`."""
    pool.run(inputs, outputs, key, log)


def prepare_process() -> None:
    """For a process that is ours alone, best before it imports NumPy."""
    if "numpy" in sys.modules and not ONE_THREAD.items() <= os.environ.items():
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)
    os.environ.update(ONE_THREAD)
    # Imports and the graph of jobs are long-lived objects, which the collector would search again and again.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def end_with(parent: int) -> None:
    """Let this process end at once on Ctrl-C, and when that one is gone."""

    def watch() -> None:
        with suppress(psutil.Error):
            while psutil.Process(parent).status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    prepare_process()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A worker that starts here gets Ctrl-C only in `end_with`; before that it would print a traceback."""
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def _work(folder: Path, inputs: Any, outputs: Any, key: str, log: Any) -> None:
    os.chdir(folder)
    shares = json.loads(key)["step"] in _SHARING
    if not shares:
        release()
    run_step(inputs, outputs, key, log)
    if not shares:
        release()
