"""What a dry run says: the jobs of each stage, and what they will cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from rocequiv._base.text import counted
from rocequiv.jobs.engine import GraphJob
from rocequiv.plan import estimates
from rocequiv.plan.graph import Graph
from rocequiv.plan.resources import most_workers

# A stage's folder holds its list of checksums. Snakemake keeps a few folders and a log.
_FILES_PER_STAGE = 2
_OTHER_FILES = 30


@dataclass
class _StageCost:
    jobs: int = 0
    done: int = 0  # also those whose result is in the cache
    submitted: int = 0
    seconds: list[float] = field(default_factory=list)  # of each job that must run


class Forecast:
    def __init__(
        self, graph: Graph, jobs: Sequence[GraphJob], *, cores: int, cluster_jobs: int | None
    ) -> None:
        """`cluster_jobs` is the most jobs on a cluster at once, or None for a run on this machine."""
        self._graph = graph
        self._cluster_jobs = cluster_jobs
        self._workers = most_workers([plan.resources for plan in graph.plans], cores)
        self._slowness = estimates.slowness_of_this_machine()
        self._sizes = estimates.true_sizes(graph.plans)
        self._stages = {name: _StageCost() for name in graph.stages}
        self._largest = (0, "")
        self._megabytes = 0.0
        self._files = _OTHER_FILES + _FILES_PER_STAGE * len(graph.folders())
        for job in jobs:
            self._add(job)

    def _add(self, job: GraphJob) -> None:
        stage = self._graph.stages[job.stage]
        run, details = stage.locate(job.wildcards)
        sizes = [self._sizes[plan] for plan in (self._graph.plans if stage.is_whole else [run])]
        self._megabytes += estimates.megabytes(job.stage, details, sizes)
        self._files += estimates.files(job.stage, len(job.outputs))
        cost = self._stages[job.stage]
        cost.jobs += 1
        if not job.must_run or job.is_cached:
            cost.done += 1
            return
        seconds = estimates.seconds(job.stage, details, sizes)
        if self._cluster_jobs and not job.is_local:
            cost.submitted += 1
            seconds += estimates.SECONDS_TO_START_ON_A_NODE
        cost.seconds.append(self._slowness * seconds)
        largest = max(sizes, key=lambda size: size.cells)
        self._largest = max(self._largest, (largest.request(job.stage, details, 1)["mem_mb"], job.stage))

    def _overhead(self) -> tuple[float, float]:
        """The CPU seconds of starting up, and those of scheduling."""
        starting = estimates.SECONDS_TO_START + estimates.SECONDS_TO_IMPORT * max(1, self._workers)
        running = sum(len(cost.seconds) for cost in self._stages.values())
        listed = sum(cost.jobs for cost in self._stages.values())
        scheduling = estimates.SECONDS_TO_LIST_A_JOB * listed + estimates.SECONDS_TO_SCHEDULE_A_JOB * running
        return self._slowness * starting, self._slowness * scheduling

    def cpu_seconds(self) -> float:
        return sum(self._overhead()) + sum(sum(cost.seconds) for cost in self._stages.values())

    def wall_seconds(self) -> float:
        """The stages are taken one after another. None can be faster than its longest job."""
        workers = max(1, self._workers)
        starting, scheduling = self._overhead()
        total = starting / workers + scheduling
        for cost in self._stages.values():
            if not cost.seconds:
                continue
            at_once = self._cluster_jobs if cost.submitted and self._cluster_jobs else workers
            total += max(sum(cost.seconds) / at_once, *cost.seconds)
            total += estimates.SECONDS_TO_NOTICE_THE_END * math.ceil(cost.submitted / at_once)
        return total

    def text(self) -> str:
        stages = {name: cost for name, cost in self._stages.items() if cost.jobs}
        total = _StageCost(
            jobs=sum(cost.jobs for cost in stages.values()),
            done=sum(cost.done for cost in stages.values()),
            submitted=sum(cost.submitted for cost in stages.values()),
            seconds=[self.cpu_seconds()],
        )
        lines = [self._heading(), f"{'Stage':<12}{'Jobs':>9}{'Done':>9}{'To submit':>11}{'CPU time':>10}"]
        for name, cost in (stages | {"all": total}).items():
            time = _duration(sum(cost.seconds)) if cost.seconds else "-"
            lines.append(f"{name:<12}{cost.jobs:>9,}{cost.done:>9,}{cost.submitted:>11,}{time:>10}")
        if self._cluster_jobs:
            where = f"with up to {counted(self._cluster_jobs, 'job')} on the cluster, plus time in the queue"
        else:
            where = f"with {counted(max(1, self._workers), 'core')} at work"
        megabytes, largest = self._largest
        lines += [
            f"CPU time:   about {_duration(self.cpu_seconds())}, including start-up and scheduling",
            f"Wall time:  about {_duration(self.wall_seconds())}, {where}",
        ]
        if largest:
            lines.append(f"Memory:     up to {_size(megabytes)} for the largest job ({largest})")
        lines.append(f"Disk space: about {_size(self._megabytes)} in {_rounded(self._files):,.0f} files")
        return "\n".join(lines)

    def _heading(self) -> str:
        plans = self._graph.plans
        largest = max(self._sizes.values(), key=lambda size: size.cells)
        rows = counted(largest.rows, "row")
        if any(plan.has_corpus for plan in plans):
            rows = f"perhaps {_rounded(largest.rows):,.0f} candidates"
        size = f"{counted(largest.scorers, 'scorer')} and {rows}"
        if self._graph.is_study:
            return f"Dry run of {counted(len(plans), 'analysis', 'analyses')}, the largest with {size}."
        return f"Dry run with {size}."


def _rounded(amount: float) -> float:
    """To two digits, which is all that an estimate has."""
    return float(f"{amount:.2g}")


def _duration(seconds: float) -> str:
    if seconds < 1:
        return "< 1 s"
    if seconds < 100:
        return f"{seconds:.0f} s"
    if seconds < 6000:
        return f"{_rounded(seconds / 60):g} min"
    return f"{_rounded(seconds / 3600):,g} h"


def _size(megabytes: float) -> str:
    return f"{_rounded(megabytes):g} MB" if megabytes < 995 else f"{_rounded(megabytes / 1000):,g} GB"
