"""The memory and time that a job asks a cluster for, and how the pairs and workers are sized.

A job asks for about three times the time that was measured, and at least one and a half times the memory.
docs/performance.md has the measurements.
"""

import math
import sys
from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

from rocequiv._base.memory import available_bytes
from rocequiv.equivalence.options import TestOptions
from rocequiv.equivalence.registry import TESTS
from rocequiv.jobs.memory import KEPT_MB, scorer_megabytes
from rocequiv.plan.inputs import Inputs
from rocequiv.settings import Settings

_START_MB = 500
_START_MINUTES = 5
_LOCAL_ROWS = 200_000
_TILE_MB = 5000  # for the scorers that a job of pairs holds
_SECONDS_TO_REPAY_A_WORKER = 3.0
_BLOCKS_PER_CORE = 8
_SHORTEST_BLOCK_SECONDS = 0.5


class Need(NamedTuple):
    """What a job needs beyond starting up."""

    megabytes: float
    seconds: float


def is_small(runs: Sequence["Resources"]) -> bool:
    """Whether the work other than pairs is too little to be worth a cluster's queue."""
    return sum(run.rows for run in runs) <= _LOCAL_ROWS


def most_workers(runs: Sequence["Resources"], cores: int) -> int:
    """As many as the work repays, and as the cores, a CPU quota and the memory allow.

    With none, the jobs take turns in Snakemake's own process.
    """
    repaid = int(sum(run.seconds_in_all for run in runs) / _SECONDS_TO_REPAY_A_WORKER)
    if not repaid:
        return 0
    from loky import cpu_count

    megabytes = max(run.megabytes_per_worker for run in runs)
    fitting = int(0.8 * available_bytes() / 1e6 / megabytes)
    return max(1, min(repaid, cores, cpu_count(), fitting))


class Resources:
    """The size of one analysis, and what follows from it."""

    def __init__(self, settings: Settings, inputs: Inputs, scorers: int) -> None:
        self.settings = settings
        self.scorers = scorers
        self.rows = inputs.estimated_rows()
        self._files = inputs.files

    def with_rows(self, rows: int) -> "Resources":
        """The same analysis, once its true number of rows is known."""
        other = copy(self)
        other.rows = rows
        return other

    def number_of_files(self, role: str) -> int:
        return len(self._files[role])

    def megabytes_of(self, role: str) -> float:
        """The unpacked size of the user's files of one kind, such as "corpus"."""
        if role == "contexts":
            return sum(8 * file.path.stat().st_size for file in self._files[role]) / 1e6
        return sum(file.unpacked_size()[0] for file in self._files[role]) / 1e6

    @property
    def cells(self) -> int:
        return self.rows * self.scorers

    @property
    def pairs(self) -> int:
        return math.comb(self.scorers, 2)

    @property
    def seconds_per_pair(self) -> float:
        """What a pair really costs, roughly, with nothing to spare."""
        return sum(TESTS[test].seconds(self.rows, self._test_options) for test in self.settings["tests"])

    @cached_property
    def _test_options(self) -> TestOptions:
        return TestOptions.from_settings(self.settings)

    @property
    def seconds_in_all(self) -> float:
        """Roughly, the work that can be shared among workers."""
        per_curve = 0.1 + 2e-8 * self.rows * self.settings["inference"]["resamples"]
        seconds = self.scorers * per_curve + self.pairs * self.seconds_per_pair + self.megabytes_of("corpus")
        return seconds + 100 if self.settings["combine"]["enabled"] else seconds

    @property
    def _scorer_megabytes(self) -> float:
        inference = self.settings["inference"]
        return scorer_megabytes(self.rows, inference["grid"], inference["resamples"])

    @property
    def scorers_held(self) -> int:
        """The side of a tile of pairs."""
        limit = self.settings["hpc"]["max_memory_mb"] or sys.maxsize
        room = min(_TILE_MB, (limit - _START_MB) / 1.5)
        return max(2, int(room / self._scorer_megabytes) - 1)

    @property
    def megabytes_per_worker(self) -> float:
        """What a worker comes to hold, roughly, with nothing to spare."""
        kept = min(self.scorers * self._scorer_megabytes, KEPT_MB)
        if self.settings["pairs_per_job"] in (None, 1):
            return _START_MB + kept
        held = min(self.scorers, self.scorers_held + 1) * self._scorer_megabytes
        return _START_MB + max(kept, held)

    def block_on_a_cluster(self) -> int:
        """The number of pairs that take `hpc.minutes_per_job`."""
        return max(1, round(60 * self.settings["hpc"]["minutes_per_job"] / self.seconds_per_pair))

    def block_on_cores(self, cores: int) -> int:
        """A number of pairs that gives every core several blocks, so that all cores finish together."""
        even_share = self.pairs / (_BLOCKS_PER_CORE * cores)
        worth_a_job = _SHORTEST_BLOCK_SECONDS / self.seconds_per_pair
        return min(math.ceil(max(even_share, worth_a_job)), self.block_on_a_cluster())

    def request(self, step: str, job: Mapping[str, Any], attempt: int) -> dict[str, int]:
        """A job's `mem_mb` and `runtime`, which double with each attempt up to the user's limits."""
        need = self._need_of_pairs(job) if step == "pair" else self._need(step)
        factor = 2 ** (attempt - 1)
        megabytes = math.ceil(_START_MB + need.megabytes) * factor
        minutes = math.ceil(_START_MINUTES + need.seconds / 60) * factor
        hpc = self.settings["hpc"]
        return {
            "mem_mb": min(megabytes, hpc["max_memory_mb"] or sys.maxsize),
            "runtime": min(minutes, hpc["max_minutes"] or sys.maxsize),
        }

    def _need_of_pairs(self, job: Mapping[str, Any]) -> Need:
        scorers = len(job["names"])
        seconds = len(job["pairs"]) * self.seconds_per_pair + scorers * 5e-7 * self.rows
        return Need(1.5 * self._scorer_megabytes * min(scorers, self.scorers_held + 1), 3 * seconds)

    def _need(self, step: str) -> Need:
        # These three are in millions.
        rows = self.rows / 1e6
        cells = self.cells / 1e6
        pairs = self.pairs / 1e6
        corpus = self.megabytes_of("corpus")
        resamples = self.settings["inference"]["resamples"]
        one_scorer_at_a_time = Need(300 + 1500 * rows + 8000 * pairs, 60 + 3 * cells + 300 * pairs)
        match step:
            case "index":
                largest = max((file.unpacked_size()[0] / 1e6 for file in self._files["corpus"]), default=0)
                return Need(10 * largest, largest)
            case "extract" | "occurrences":
                return Need(50 * corpus, corpus)
            case "ingest":  # text is parsed in blocks, so it is mostly the scores themselves that count
                table = self.megabytes_of("candidates")
                parsing = min(20 * (table + self.megabytes_of("score_files")), 2000)
                return Need(parsing + 12 * cells + 1000 * rows, 3 * cells + table + 20 * rows)
            case "contexts":
                contexts = self.megabytes_of("contexts") + corpus
                return Need(50 * contexts, 2 * contexts)
            case "score":
                return Need(1000 * rows, 30 * rows)
            case "curve" | "summarise":
                return Need((1000 + 5 * resamples) * rows, 0.06 * resamples * rows)
            case "rank" | "breakdown":  # what does not fit lies in a file that the system pages
                return Need(
                    one_scorer_at_a_time.megabytes + min(10 * cells, 4000),
                    one_scorer_at_a_time.seconds + 0.001 * cells * self.scorers,
                )
            case "fold" | "model":
                testing = 3 * self.pairs * self.seconds_per_pair
                return Need(100 * cells + 5 * self.scorers, 300 * cells + testing)
            case "combine":
                return Need(100 * cells, 60 * cells)
            case "publish":
                return Need(0, cells)
        return one_scorer_at_a_time
