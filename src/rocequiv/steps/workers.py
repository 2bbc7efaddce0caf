"""Long-lived processes that do the work of Snakemake's threads.

Threads would only fight over the interpreter's lock, and a process for each job would spend far longer on
importing than on working. A job takes the worker that was free last, so no more start than are needed.
"""

import gc
import json
import os
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor

from rocequiv.errors import explanation
from rocequiv.steps.job import run_step
from rocequiv.steps.memory import held, release

_IDLE_SECONDS = 10  # then a worker ends, and frees its memory
# Each worker has one core. And its scorers are no leak, for which loky would replace it.
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
_SHARING = ("score", "curve", "summarise", "pair")
_idle: list[ProcessPoolExecutor] = []
stopping = threading.Event()  # set before the workers are ended on purpose


def run_in_worker(inputs: Any, outputs: Any, key: str, log: Any) -> None:
    """As `run_step`."""
    if stopping.is_set():
        raise KeyboardInterrupt
    try:
        worker = _idle.pop()
    except IndexError:
        worker = ProcessPoolExecutor(
            1, timeout=_IDLE_SECONDS, env=ENVIRONMENT, initializer=end_with, initargs=[os.getpid()]
        )
    try:
        failure = worker.submit(
            _work, Path.cwd(), dict(inputs.items()), list(outputs), key, list(log)
        ).exception()
    except BrokenProcessPool as error:
        failure = error
    if not isinstance(failure, BrokenProcessPool):
        _idle.append(worker)
    elif stopping.wait(1):  # a signal to the whole group may reach the worker first
        raise KeyboardInterrupt
    else:
        Path(log[0]).write_text(
            f"{explanation(MemoryError('a worker was killed, most likely for that reason'))}"
        )
    if failure:
        raise failure


def end_with(parent: int) -> None:
    """Let this process end at once on Ctrl-C, and when that one is gone."""

    def watch() -> None:
        with suppress(psutil.Error):
            while psutil.Process(parent).status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.set_threshold(200_000)  # importing makes many objects and next to no garbage


def _work(folder: Path, inputs: Any, outputs: Any, key: str, log: Any) -> None:
    os.chdir(folder)
    shares = json.loads(key)["step"] in _SHARING
    if held and not shares:
        release()
    run_step(inputs, outputs, key, log)
    if not shares:
        release()
