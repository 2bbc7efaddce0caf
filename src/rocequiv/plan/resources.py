"""The memory and time that a job asks a cluster for, from the size of its input.

The constants are about three times what was measured; docs/performance.md has the measurements.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from rocequiv.equivalence.options import TestOptions
from rocequiv.equivalence.registry import TESTS
from rocequiv.plan.inputs import Inputs
from rocequiv.settings import Settings
from rocequiv.steps.memory import scorer_megabytes, scorers_kept

_START_MB = 500
_START_MINUTES = 5
_LOCAL_ROWS = 200_000


class Resources:
    def __init__(self, settings: Settings, inputs: Inputs, scorers: int) -> None:
        self._settings, self._scorers = settings, scorers
        self.rows = inputs.estimated_rows()
        self._megabytes = {
            role: [file.unpacked_size()[0] / 1e6 for file in files] or [0]
            for role, files in inputs.files.items()
        }

    @property
    def is_small(self) -> bool:
        return self.rows <= _LOCAL_ROWS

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
        shape = self.rows, *(self._settings["inference"][key] for key in ("grid", "resamples"))
        kept = scorers_kept(*shape)
        prepared = (
            scorers if scorers <= kept else max(scorers, pairs)
        )  # one that was dropped is prepared again
        seconds = pairs * self.seconds_a_pair + prepared * 5e-7 * self.rows
        return 1.5 * scorer_megabytes(*shape) * min(scorers, kept), 3 * seconds

    @cached_property
    def _needs(self) -> dict[str, tuple[float, float]]:
        """Megabytes and seconds beyond those of starting up."""
        rows, cells, pairs = self.rows / 1e6, self.rows * self._scorers / 1e6, self._scorers**2 / 2e6
        corpus, table = self._megabytes["corpus"], self._megabytes["candidates"][0]
        contexts = self._megabytes["contexts"][0] + sum(corpus)
        resamples = self._settings["inference"]["resamples"]
        learning = 100 * cells + 5 * self._scorers, 300 * cells + 3e6 * pairs * self.seconds_a_pair
        results = 300 + 60 * cells + 8000 * pairs, 60 + 3 * cells + 300 * pairs
        return defaultdict(lambda: results) | {
            "index": (10 * max(corpus), max(corpus)),
            "extract": (50 * sum(corpus), sum(corpus)),
            "ingest": (20 * table + 1000 * rows, table + 20 * rows),
            "contexts": (50 * contexts, 2 * contexts),
            "score": (1000 * rows, 30 * rows),
            **dict.fromkeys(("curve", "summarise"), ((1000 + 3 * resamples) * rows, 0.06 * resamples * rows)),
            **dict.fromkeys(("fold", "model"), learning),
            "combine": (100 * cells, 60 * cells),
            "publish": (0, cells),
        }
