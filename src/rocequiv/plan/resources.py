"""The memory and time that a job asks a cluster for, from the size of its input.

Times are about three times what was measured, and memory at least one and a half.
docs/performance.md has the measurements.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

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


def is_small(runs: Sequence["Resources"]) -> bool:
    """Whether all but the pairs is too little to be worth a cluster's queue."""
    return sum(run.rows for run in runs) <= _LOCAL_ROWS


def most_workers(runs: Sequence["Resources"], cores: int) -> int:
    """As many as the work repays, and as the cores, a CPU quota and the memory allow.

    With none, the jobs take turns in Snakemake's own process.
    """
    from loky import cpu_count

    repaid = int(sum(run.seconds_in_all for run in runs) / _SECONDS_TO_REPAY_A_WORKER)
    megabytes = max(run.megabytes_a_worker for run in runs)
    fitting = int(0.8 * available_bytes() / 1e6 / megabytes)
    return min(repaid, max(1, min(cores, cpu_count(), fitting)))


class Resources:
    def __init__(self, settings: Settings, inputs: Inputs, scorers: int) -> None:
        self._settings, self._scorers = settings, scorers
        self.rows = inputs.estimated_rows()
        self._megabytes = {
            role: [file.unpacked_size()[0] / 1e6 for file in files] or [0]
            for role, files in inputs.files.items()
        }

    @property
    def cells(self) -> int:
        return self.rows * self._scorers

    @property
    def seconds_in_all(self) -> float:
        curves = self._scorers * (0.1 + 2e-8 * self.rows * self._settings["inference"]["resamples"])
        combining = 100 * self._settings["combine"]["enabled"]
        return (
            curves + self._scorers**2 / 2 * self.seconds_a_pair + combining + sum(self._megabytes["corpus"])
        )

    @property
    def _scorer_megabytes(self) -> float:
        return scorer_megabytes(
            self.rows, *(self._settings["inference"][key] for key in ("grid", "resamples"))
        )

    @property
    def scorers_held(self) -> int:
        """The side of a tile of pairs."""
        room = min(_TILE_MB, ((self._settings["hpc"]["max_memory_mb"] or sys.maxsize) - _START_MB) / 1.5)
        return max(2, int(room / self._scorer_megabytes) - 1)

    @property
    def megabytes_a_worker(self) -> float:
        """What one comes to hold, roughly, with no allowance."""
        kept = min(self._scorers * self._scorer_megabytes, KEPT_MB)
        held = min(self._scorers, self.scorers_held + 1) * self._scorer_megabytes
        return _START_MB + (kept if self._settings["pairs_per_job"] in (None, 1) else max(kept, held))

    @cached_property
    def seconds_a_pair(self) -> float:
        """What a pair really costs, roughly, with no allowance."""
        options = TestOptions.from_settings(self._settings)
        return sum(TESTS[test].seconds(self.rows, options) for test in self._settings["tests"])

    def automatic_block(self) -> int:
        return max(1, round(60 * self._settings["hpc"]["minutes_per_job"] / self.seconds_a_pair))

    def request(self, step: str, job: Mapping[str, Any], attempt: int) -> dict[str, int]:
        """A job's `mem_mb` and `runtime`, which double with each attempt up to the user's limits."""
        megabytes, seconds = (
            self._of_pairs(len(job["names"]), len(job["pairs"])) if step == "pair" else self._needs[step]
        )
        hpc = self._settings["hpc"]
        wanted = {
            "mem_mb": (_START_MB + megabytes, hpc["max_memory_mb"]),
            "runtime": (_START_MINUTES + seconds / 60, hpc["max_minutes"]),
        }
        return {
            kind: min(math.ceil(amount) * 2 ** (attempt - 1), most or sys.maxsize)
            for kind, (amount, most) in wanted.items()
        }

    def _of_pairs(self, scorers: int, pairs: int) -> tuple[float, float]:
        seconds = pairs * self.seconds_a_pair + scorers * 5e-7 * self.rows
        return 1.5 * self._scorer_megabytes * min(scorers, self.scorers_held + 1), 3 * seconds

    @cached_property
    def _needs(self) -> dict[str, tuple[float, float]]:
        """Megabytes and seconds beyond those of starting up."""
        rows, cells, pairs = self.rows / 1e6, self.rows * self._scorers / 1e6, self._scorers**2 / 2e6
        corpus, table = self._megabytes["corpus"], self._megabytes["candidates"][0]
        contexts = self._megabytes["contexts"][0] + sum(corpus)
        resamples = self._settings["inference"]["resamples"]
        learning = 100 * cells + 5 * self._scorers, 300 * cells + 3e6 * pairs * self.seconds_a_pair
        # These steps read one scorer at a time. Ranking keeps the rest in a file that the system pages.
        one_by_one = 300 + 1500 * rows + 8000 * pairs, 60 + 3 * cells + 300 * pairs
        ranking = one_by_one[0] + min(10 * cells, 4000), one_by_one[1] + 0.001 * cells * self._scorers
        joined = sum(self._megabytes["score_files"])
        return defaultdict(lambda: one_by_one) | {
            "index": (10 * max(corpus), max(corpus)),
            "extract": (50 * sum(corpus), sum(corpus)),
            # Text is parsed a block at a time, so it is the scores themselves that count.
            "ingest": (
                min(20 * (table + joined), 2000) + 12 * cells + 1000 * rows,
                3 * cells + table + 20 * rows,
            ),
            "contexts": (50 * contexts, 2 * contexts),
            "score": (1000 * rows, 30 * rows),
            **dict.fromkeys(("curve", "summarise"), ((1000 + 5 * resamples) * rows, 0.06 * resamples * rows)),
            **dict.fromkeys(("rank", "breakdown"), ranking),
            **dict.fromkeys(("fold", "model"), learning),
            "combine": (100 * cells, 60 * cells),
            "publish": (0, cells),
        }
