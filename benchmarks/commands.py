"""Timing whole commands on two cores, with the memory of all their processes together."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import psutil

CORES = 2


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float
    cpu: float

    def against(self, other):
        return f"{self.seconds:.1f} s against {other.seconds:.1f} s"


def mean(costs):
    """The mean times of several runs, with the highest peak of memory."""
    return Cost(
        seconds=fmean(cost.seconds for cost in costs),
        gigabytes=max(cost.gigabytes for cost in costs),
        cpu=fmean(cost.cpu for cost in costs),
    )


def _resident_bytes(process):
    try:
        return process.memory_info().rss
    except psutil.Error:  # it has ended
        return 0


def _children_cpu():
    """This misses a worker that its parent never waited for, so the processes are also watched."""
    times = os.times()
    return times.children_user + times.children_system


def python(*arguments, cwd=None, release=None):
    """Run Python to its end, with this code or that of another `release`.

    The memory is the peak of the sum over its processes.
    """
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    if release:
        environment["PYTHONPATH"] = str(release / "src")
    peak = 0
    cpu_by_process = {}
    cpu_before = _children_cpu()
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        command = [sys.executable, *map(str, arguments)]
        process = psutil.Popen(command, cwd=cwd, env=environment, stdout=output, stderr=subprocess.STDOUT)
        family = [process]
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
            for member in family:
                with suppress(psutil.Error):
                    cpu_by_process[member.pid] = sum(member.cpu_times()[:2])
            for _ in range(5):  # finding the children costs enough to slow the run, so it is done less often
                peak = max(peak, sum(map(_resident_bytes, family)))
                if process.poll() is None:
                    time.sleep(0.05)
        if process.returncode:
            output.seek(0)
            raise SystemExit(output.read())
    cpu = max(_children_cpu() - cpu_before, sum(cpu_by_process.values()))
    return Cost(time.perf_counter() - start, peak / 1e9, cpu)


def rocequiv_run(folder, *arguments, release=None):
    return python("-m", "rocequiv", "run", "-c", CORES, "-o", folder, *arguments, release=release)


def warm_up(home, release=None):
    """A small run, which leaves Python's bytecode and Matplotlib's list of fonts."""
    with tempfile.TemporaryDirectory(dir=home) as folder:
        rocequiv_run(folder, "--set", "measures=[pmi,dice]", release=release)


def copy_of_release(checkout, home):
    """A copy of another release's checkout, in which Python may write its bytecode."""
    ignored = shutil.ignore_patterns(".*", "results", "results-*", "tests", "docs")
    return Path(shutil.copytree(checkout, home / "release", ignore=ignored))


def footprint(folder):
    """The number of files and folders, and their megabytes on disk, as `du` counts them."""
    entries = [path.lstat() for path in Path(folder).rglob("*")]
    blocks = {status.st_ino: status.st_blocks for status in entries}
    return len(entries), 512 * sum(blocks.values()) / 1e6


def run_parts(parts):
    """Run the parts that the command line names, or all, each in a temporary folder. Then exit."""
    met = []
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as home:
            met.append(parts[name](Path(home)))
    raise SystemExit(not all(met))
