"""Long-lived processes that do the work of Snakemake's threads.

Threads would only fight over the interpreter's lock. A new process for each job would spend far longer on
importing than on working.
"""

import atexit
import gc
import json
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from rocequiv._base.errors import explanation
from rocequiv.jobs.job import run_step
from rocequiv.jobs.memory import release

# Sums must be taken in one order whatever the cores. Each thread would also reserve 80 MB of addresses.
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Without this, loky would replace a worker because it keeps scorers in memory.
_NO_LEAK_CHECK = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
# glibc would give each pair's arrays back to the system, and fetching them again takes a seventh of the time.
_REUSE_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**26)}
_IDLE_SECONDS = 10  # then a worker ends, and frees its memory
_STEPS_THAT_KEEP_SCORERS = ("score", "curve", "summarise", "pair")


class Workers:
    """One executor of loky for all of Snakemake's threads. loky's own reusable one serves a single thread."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._executor = self._new_executor()

    def warm_up(self) -> None:
        """Let the workers start and import the libraries, without waiting for them."""
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        for _ in range(self._count):
            self._executor.submit(_import_libraries)
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)

    def run(self, inputs: Mapping[str, Any], outputs: Sequence[str], key: str, log: Sequence[str]) -> None:
        """As `run_step`, in a worker."""
        from loky import BrokenProcessPool

        # Workers inherit the signals that this thread blocks, so Ctrl-C reaches only the main process.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        executor = self._executor
        try:
            executor.submit(_work, str(Path.cwd()), inputs, outputs, key, log).result()
        except BrokenProcessPool:
            time.sleep(1)  # if a signal to the whole process group ended the worker, this process ends too
            if self._executor is executor:
                self._executor = self._new_executor()
            cause = MemoryError("a worker was killed, most likely for that reason")
            Path(log[0]).write_text(f"{explanation(cause)}")
            raise

    def _new_executor(self) -> Any:
        from multiprocessing import resource_tracker

        from loky import ProcessPoolExecutor

        resource_tracker.ensure_running()  # if it started with the workers, it would unblock Ctrl-C
        return ProcessPoolExecutor(
            self._count,
            timeout=_IDLE_SECONDS,
            env=ONE_THREAD | _NO_LEAK_CHECK | _REUSE_MEMORY,
            initializer=end_with,
            initargs=(os.getpid(),),
        )


def _import_libraries() -> None:
    import pandas  # noqa: F401
    import scipy.special  # noqa: F401


def _work(folder: str, inputs: Mapping[str, Any], outputs: list[str], key: str, log: list[str]) -> None:
    os.chdir(folder)
    if json.loads(key)["step"] in _STEPS_THAT_KEEP_SCORERS:
        run_step(inputs, outputs, key, log)
    else:
        release()
        run_step(inputs, outputs, key, log)
        release()


def prepare_process() -> None:
    """Set up a process that is ours alone. This works best before NumPy is imported."""
    if "numpy" in sys.modules and not ONE_THREAD.items() <= os.environ.items():
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)
    os.environ.update(ONE_THREAD)
    # Imports and the graph of jobs are long-lived objects, which the collector would search again and again.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    # loky warns when it replaces an idle worker. Its helper processes warn when they tidy up after a signal.
    warnings.filterwarnings("ignore", "A worker stopped while")
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")


def end_with(parent: int) -> None:
    """Set up a process that works for `parent`, and that ends when the parent is gone."""

    def watch() -> None:
        with suppress(psutil.Error):
            while psutil.Process(parent).status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    prepare_process()


def end_all() -> None:
    """End every process that this one has started."""
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.terminate()
