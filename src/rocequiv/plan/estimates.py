"""What a job will really cost, for a dry run. `resources` has the larger amounts that a job asks for.

The numbers were fitted to the CPU time and the files of each stage, in runs with 233 to 139,900 rows and
8 to 86 scorers. benchmarks/dry_run.py compares the totals with real runs.
"""

import random
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rocequiv._base.errors import InputError
from rocequiv.jobs.engine import NUMEROUS_STAGES
from rocequiv.plan.contents import read_table
from rocequiv.plan.plan import Plan
from rocequiv.plan.resources import Resources

SECONDS_TO_START = 4.5
SECONDS_TO_IMPORT = 2.0  # in each process that does the work
SECONDS_TO_LIST_A_JOB = 0.0013
SECONDS_TO_SCHEDULE_A_JOB = 0.003
SECONDS_TO_START_ON_A_NODE = 10.0
SECONDS_TO_NOTICE_THE_END = 30.0  # of a submitted job

_SECONDS_OF_THE_SPEED_TEST = 0.045  # where all these numbers were measured
_MOST_CELLS_TO_READ = 50_000_000
_MOST_TABLES_TO_READ = 30
_DISK_BLOCK_MB = 0.004096


@dataclass(frozen=True)
class _Amount:
    """The amount for one job, as a sum of parts. Most parts are given for a million of their unit."""

    fixed: float = 0
    analyses: float = 0  # for each analysis that the job serves
    text: float = 0  # for each megabyte of a corpus or of its contexts
    rows: float = 0
    scorers: float = 0
    cells: float = 0  # rows times scorers
    pairs: float = 0
    resamples: float = 0
    draws: float = 0  # rows times resamples

    def of(self, sizes: Sequence[Resources]) -> float:
        total = self.fixed
        for size in sizes:
            resamples = size.settings["inference"]["resamples"]
            total += self.analyses
            total += 1e-6 * (
                self.rows * size.rows
                + self.scorers * size.scorers
                + self.cells * size.cells
                + self.pairs * size.pairs
                + self.resamples * resamples
                + self.draws * size.rows * resamples
            )
            if self.text:
                total += self.text * (size.megabytes_of("corpus") + size.megabytes_of("contexts"))
        return total


_SECONDS = {
    "index": _Amount(0.1, text=0.3),
    "extract": _Amount(0.2, text=0.3),
    "ingest": _Amount(0.15, rows=12, cells=0.3),
    "units": _Amount(0.03, rows=11),
    "contexts": _Amount(text=0.08, rows=150),
    "score": _Amount(0.003, rows=0.27),
    "collect": _Amount(0.01, cells=1),
    "curve": _Amount(0.02, draws=0.005),
    "summarise": _Amount(0.02, draws=0.008),
    "tabulate": _Amount(0.03, scorers=2200),
    "rank": _Amount(0.07, cells=0.85, pairs=80),
    "breakdown": _Amount(0.1, cells=2.5, pairs=400),
    "gather": _Amount(0.01, pairs=170),
    "cluster": _Amount(0.04, pairs=22),
    "bundle": _Amount(0.1, cells=0.2, pairs=180),
    "fold": _Amount(0.4, cells=6, pairs=3000),
    "model": _Amount(0.4, cells=6, pairs=3000),
    "figures": _Amount(0.7, cells=0.3, pairs=400),
    "latex": _Amount(0.02, pairs=50),
    "report": _Amount(0.5, cells=0.6, pairs=750),
    "pool": _Amount(analyses=0.3, cells=1, pairs=100),
    "charts": _Amount(0.8, analyses=0.02),
    "overview": _Amount(0.8, analyses=0.02),
    "publish": _Amount(0.2, analyses=0.05, cells=0.05),
}
_OTHER_SECONDS = _Amount(0.1, rows=20)

_MEGABYTES = {
    "index": _Amount(text=0.3),
    "extract": _Amount(text=0.3),
    "ingest": _Amount(0.05, rows=140),
    "contexts": _Amount(rows=240),
    "score": _Amount(_DISK_BLOCK_MB, rows=8),
    "collect": _Amount(0.03, cells=19),
    "curve": _Amount(rows=9, resamples=600),
    "summarise": _Amount(0.012),
    "tabulate": _Amount(0.02, scorers=18_600),
    "rank": _Amount(0.02, pairs=480),
    "gather": _Amount(pairs=1440),
    "cluster": _Amount(0.04, pairs=40),
    "figures": _Amount(0.25, pairs=350),
    "report": _Amount(0.6, pairs=800),
    "charts": _Amount(0.25),
    "overview": _Amount(0.6),
    "publish": _Amount(analyses=1, pairs=1000),  # the copies of the smaller results
}
_OTHER_MEGABYTES = _Amount(0.03, rows=3)


def seconds(stage: str, details: Mapping[str, Any], sizes: Sequence[Resources]) -> float:
    """The CPU time of one job. `sizes` are those of the analyses that it serves."""
    if stage == "pair":
        return len(details["pairs"]) * (0.003 + 1.3 * sizes[0].seconds_per_pair)
    return _share(stage, sizes) * _SECONDS.get(stage, _OTHER_SECONDS).of(sizes)


def megabytes(stage: str, details: Mapping[str, Any], sizes: Sequence[Resources]) -> float:
    """The disk space of one job's files."""
    if stage == "pair":
        rows_of_results = len(details["pairs"]) * len(sizes[0].settings["tests"])
        return max(_DISK_BLOCK_MB, 330e-6 * rows_of_results)
    return _share(stage, sizes) * _MEGABYTES.get(stage, _OTHER_MEGABYTES).of(sizes)


def _share(stage: str, sizes: Sequence[Resources]) -> float:
    """Each job of the stage `index` reads only one of the corpus's files."""
    return 1 / sizes[0].number_of_files("corpus") if stage == "index" else 1


def files(stage: str, outputs: int) -> int:
    """Most outputs also have a record of Snakemake's and a published copy."""
    return outputs if stage in NUMEROUS_STAGES else 3 * outputs


def true_sizes(plans: Sequence[Plan]) -> dict[Plan, Resources]:
    """The size of each analysis, with the rows that it really keeps. Those of a corpus remain a guess.

    Of a large study only some tables are read. The others are taken to keep the same share of their rows.
    """
    sizes = {plan: plan.resources for plan in plans}
    tables = [plan for plan in plans if not plan.has_corpus and plan.resources.cells <= _MOST_CELLS_TO_READ]
    sample = random.Random(0).sample(tables, min(len(tables), _MOST_TABLES_TO_READ))
    kept = {plan: _rows_kept(plan) for plan in sample}
    share = sum(kept.values()) / max(sum(plan.resources.rows for plan in sample), 1)
    for plan in tables:
        sizes[plan] = plan.resources.with_rows(kept.get(plan, round(share * plan.resources.rows)))
    return sizes


def _rows_kept(plan: Plan) -> int:
    try:
        return len(read_table(plan.settings, plan.inputs, require_labels=plan.is_labelled).candidates.frame)
    except InputError:  # a study skips such an analysis, and otherwise the run says what is wrong
        return plan.resources.rows


def slowness_of_this_machine() -> float:
    """How many times longer it takes than the measured one, for a short task of sorting and of Python."""
    values = np.random.default_rng(0).random(200_000)
    times = []
    for _ in range(5):
        start = time.thread_time()
        np.cumsum(values[np.argsort(values, kind="stable")])
        "".join(map(repr, values[:20_000].tolist()))
        times.append(time.thread_time() - start)
    return float(np.median(times)) / _SECONDS_OF_THE_SPEED_TEST
