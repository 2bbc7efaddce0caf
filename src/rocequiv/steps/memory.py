"""How many prepared scorers one worker keeps in memory, and which it drops."""

import random
from typing import Any

_BUDGET_MB = 1600
_chance = random.Random(0)


def scorer_megabytes(rows: int, grid: int, resamples: int) -> float:
    return (140 * rows + 130 * grid**2 + 1600 * resamples) / 1e6


def scorers_kept(rows: int, grid: int, resamples: int) -> int:
    return max(8, int(_BUDGET_MB / scorer_megabytes(rows, grid, resamples)))


def make_room(held: dict[Any, Any], kept: int) -> None:
    """Drop at random: jobs sweep over the scorers, so the one unused for longest is the next one needed."""
    while len(held) >= kept:
        del held[_chance.choice(list(held))]
