"""Long-lived processes that do the work of threaded jobs.

A pair is thousands of small NumPy calls. Threads that make them only fight over the interpreter's lock,
and a process for each job would cost far more than the job. So a job's thread hands it to a worker.
"""

import atexit
import json
import os
import select
import signal
import subprocess
import sys
from collections import deque
from contextlib import suppress
from typing import Any

from rocequiv.steps.job import run_step

_IDLE_SECONDS = 1  # then a worker ends, and frees its memory for the steps that follow
_idle: deque[subprocess.Popen[bytes]] = deque()


def run_in_worker(inputs: Any, outputs: Any, key: str, log: Any) -> None:
    """As `run_step`. There are as many workers as jobs that run at once."""
    request = json.dumps([os.getcwd(), dict(inputs.items()), list(outputs), key, list(log)]) + "\n"  # noqa: PTH109
    while True:
        try:
            worker = _idle.popleft()
        except IndexError:
            command = [sys.executable, "-P", "-m", __name__]
            worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        if reply := _ask(worker, request):
            _idle.append(worker)
            if failure := json.loads(reply):
                raise RuntimeError(failure)
            return
        status = _dismiss(worker)
        if status == -signal.SIGINT:
            raise KeyboardInterrupt
        if status:  # 0 only means that it had grown idle
            raise RuntimeError(f"The worker ended with status {status}; -9 often means too little memory.")


def _ask(worker: subprocess.Popen[bytes], request: str) -> bytes:
    assert worker.stdin and worker.stdout
    with suppress(BrokenPipeError):
        worker.stdin.write(request.encode())
        worker.stdin.flush()
    return worker.stdout.readline()


def _dismiss(worker: subprocess.Popen[bytes]) -> int:
    with suppress(BrokenPipeError), worker:  # closes its pipes and waits
        pass
    return worker.wait()


@atexit.register
def _dismiss_all() -> None:
    while _idle:
        _dismiss(_idle.pop())


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    replies, sys.stdout = sys.stdout, sys.stderr
    requests = sys.stdin.buffer
    while select.select([requests], [], [], _IDLE_SECONDS)[0] and (request := requests.readline()):
        folder, *job = json.loads(request)
        failure = None
        try:
            os.chdir(folder)
            run_step(*job)
        except Exception as error:
            failure = f"{type(error).__name__}: {error}"
        print(json.dumps(failure), file=replies, flush=True)


if __name__ == "__main__":
    _serve()
