"""What one worker keeps in memory from job to job, and what it drops."""

import ctypes
import gc
import random
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar

import psutil

T = TypeVar("T")

KEPT_MB = 1600
_WORTH_RELEASING = 1e8  # bytes; a release takes longer than most small jobs
_chance = random.Random(0)
_kept: dict[Hashable, tuple[Any, float]] = {}
_size_after_release = 1e8


def scorer_megabytes(rows: int, grid: int, resamples: int) -> float:
    """The memory of a prepared scorer, with some to spare."""
    return (140 * rows + 130 * grid**2 + 1600 * resamples) / 1e6


def kept(key: Hashable, megabytes: float, build: Callable[[], T]) -> T:
    """`build()`, or what an earlier job built under this key.

    Entries are dropped at random. Jobs cycle through the scorers, so the oldest one is the next needed.
    """
    if key not in _kept:
        needed = megabytes + sum(size for _, size in _kept.values())
        while _kept and needed > KEPT_MB:
            needed -= _kept.pop(_chance.choice(list(_kept)))[1]
        _kept[key] = build(), megabytes
    return _kept[key][0]


def release() -> None:
    """If the process has grown much, drop all that it keeps and hand the memory back to the system."""
    global _size_after_release
    if psutil.Process().memory_info().rss > _size_after_release + _WORTH_RELEASING:
        _kept.clear()
        gc.collect()  # a figure is one large cycle
        with suppress(AttributeError, OSError, TypeError):  # only glibc keeps it otherwise
            ctypes.CDLL(None).malloc_trim(0)
        _size_after_release = psutil.Process().memory_info().rss
