"""What one worker keeps in memory from job to job, and what it drops."""

import ctypes
import gc
import random
from collections import defaultdict
from contextlib import suppress
from typing import Any

_BUDGET_MB = 1600
_chance = random.Random(0)

held: dict[str, dict[Any, Any]] = defaultdict(dict)


def scorer_megabytes(rows: int, grid: int, resamples: int) -> float:
    return (140 * rows + 130 * grid**2 + 1600 * resamples) / 1e6


def scorers_kept(rows: int, grid: int, resamples: int) -> int:
    return max(8, int(_BUDGET_MB / scorer_megabytes(rows, grid, resamples)))


def release() -> None:
    """Drop all that is held, and hand the memory back to the system."""
    held.clear()
    gc.collect()  # a figure is one large cycle
    with suppress(AttributeError, OSError, TypeError):  # only glibc keeps it otherwise
        ctypes.CDLL(None).malloc_trim(0)


def make_room(scorers: dict[Any, Any], kept: int) -> None:
    """Drop at random: jobs sweep over the scorers, so the one unused for longest is the next one needed."""
    while len(scorers) >= kept:
        del scorers[_chance.choice(list(scorers))]
