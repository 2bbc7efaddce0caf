"""Timing whole commands on two cores, with the memory of all their processes together."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

CORES = 2


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float
    cpu: float

    def against(self, other):
        return f"{self.seconds:.1f} s against {other.seconds:.1f} s"


def _resident_bytes(process):
    try:
        return process.memory_info().rss
    except psutil.Error:  # it has ended
        return 0


def _children_cpu():
    """It misses a worker that its parent never waited for, which is why processes are also watched."""
    return sum(os.times()[2:4])


def python(*arguments, cwd=None):
    """Run Python to its end. Memory is the peak of the sum over its processes."""
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile("w+") as output:
        start, peak, used, before = time.perf_counter(), 0, {}, _children_cpu()
        command = [sys.executable, *map(str, arguments)]
        process = psutil.Popen(command, cwd=cwd, env=environment, stdout=output, stderr=subprocess.STDOUT)
        family = [process]
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
            for member in family:
                with suppress(psutil.Error):
                    used[member.pid] = sum(member.cpu_times()[:2])
            for _ in range(5):  # finding the children costs enough to slow the run, so it is done less often
                peak = max(peak, sum(map(_resident_bytes, family)))
                if process.poll() is None:
                    time.sleep(0.05)
        if process.returncode:
            output.seek(0)
            raise SystemExit(output.read())
    return Cost(time.perf_counter() - start, peak / 1e9, max(_children_cpu() - before, sum(used.values())))


def rocequiv_run(folder, *arguments):
    return python("-m", "rocequiv", "run", "-c", CORES, "-o", folder, *arguments)
