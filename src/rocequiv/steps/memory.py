"""What one worker keeps in memory from job to job, and what it drops."""

import random
from collections import defaultdict
from typing import Any

_BUDGET_MB = 1600
_chance = random.Random(0)

held: dict[str, dict[Any, Any]] = defaultdict(dict)


def scorer_megabytes(rows: int, grid: int, resamples: int) -> float:
    return (140 * rows + 130 * grid**2 + 1600 * resamples) / 1e6


def scorers_kept(rows: int, grid: int, resamples: int) -> int:
    return max(8, int(_BUDGET_MB / scorer_megabytes(rows, grid, resamples)))


def make_room(scorers: dict[Any, Any], kept: int) -> None:
    """Drop at random: jobs sweep over the scorers, so the one unused for longest is the next one needed."""
    while len(scorers) >= kept:
        del scorers[_chance.choice(list(scorers))]
