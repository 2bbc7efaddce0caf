"""The memory and time that a job asks a cluster for, from the size of its input.

The constants are about three times what was measured; docs/performance.md has the measurements.
"""

import math
from collections.abc import Callable
from typing import Any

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

    def seconds_a_pair(self) -> float:
        """What a pair really costs, roughly, with no allowance."""
        options, tests = self._settings["inference"], self._settings["tests"]
        seconds = 0.004 * max(1, options["grid"] / 64) ** 3 + 1e-7 * self.rows
        if options["null_distribution"] == "montecarlo":
            seconds += 5e-8 * options["draws"] * options["grid"]
        if "venkatraman" in tests:
            seconds += 2e-8 * options["permutations"] * self.rows
        return seconds

    def automatic_block(self) -> int:
        return max(1, round(60 * self._settings["hpc"]["minutes_per_job"] / self.seconds_a_pair()))

    def of(self, step: str) -> dict[str, Any]:
        """The `resources` of a rule other than `pair`."""
        megabytes, seconds = self._needs(step)
        return self._declared(lambda _: (megabytes, seconds))

    def of_pairs(self, size: Callable[[Any], tuple[int, int]]) -> dict[str, Any]:
        """The `resources` of `pair`, whose `size` gives a job's numbers of scorers and pairs."""
        options = self._settings["inference"]
        shape = self.rows, options["grid"], options["resamples"]
        each, kept, seconds = scorer_megabytes(*shape), scorers_kept(*shape), self.seconds_a_pair()

        def needs(wildcards: Any) -> tuple[float, float]:
            scorers, pairs = size(wildcards)
            # A scorer that was dropped from memory is prepared again.
            prepared = scorers if scorers <= kept else max(scorers, pairs)
            return 1.5 * each * min(scorers, kept), 3 * (pairs * seconds + prepared * 5e-7 * self.rows)

        return self._declared(needs)

    def _needs(self, step: str) -> tuple[float, float]:
        """Megabytes and seconds beyond those of starting up."""
        rows, cells, pairs = self.rows / 1e6, self.rows * self._scorers / 1e6, self._scorers**2 / 2e6
        corpus, table = self._megabytes["corpus"], self._megabytes["candidates"][0]
        contexts = self._megabytes["contexts"][0] + sum(corpus)
        resamples = self._settings["inference"]["resamples"]
        results = 300 + 60 * cells + 8000 * pairs, 60 + 3 * cells + 300 * pairs
        return {
            "index": (10 * max(corpus), max(corpus)),
            "extract": (50 * sum(corpus), sum(corpus)),
            "ingest": (20 * table + 1000 * rows, table + 20 * rows),
            "contexts": (50 * contexts, 2 * contexts),
            "score": (1000 * rows, 30 * rows),
            "curve": ((1000 + 3 * resamples) * rows, 0.06 * resamples * rows),
            "fold": (100 * cells + 5 * self._scorers, 300 * cells + 3e6 * pairs * self.seconds_a_pair()),
            "combine": (100 * cells, 60 * cells),
            "publish": (0, cells),
        }.get(step, results)

    def _declared(self, needs: Callable[[Any], tuple[float, float]]) -> dict[str, Any]:
        hpc = self._settings["hpc"]

        def mem_mb(wildcards: Any, attempt: int) -> int:
            wanted = math.ceil(_START_MB + needs(wildcards)[0]) * 2 ** (attempt - 1)
            return min(wanted, hpc["max_memory_mb"] or wanted)

        def runtime(wildcards: Any, attempt: int) -> int:
            wanted = math.ceil(_START_MINUTES + needs(wildcards)[1] / 60) * 2 ** (attempt - 1)
            return min(wanted, hpc["max_minutes"] or wanted)

        names = {"slurm_account": hpc["account"], "slurm_partition": hpc["partition"]}
        return {
            "mem_mb": mem_mb,
            "runtime": runtime,
            **{key: str(name) for key, name in names.items() if name},
        }
