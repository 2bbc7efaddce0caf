"""Cutting all pairs into jobs.

Pairs are numbered row by row, where row j holds scorer j against scorers 0..j-1. Appending a scorer
adds a row and renumbers nothing, so earlier blocks stay valid.
"""

import math
from collections.abc import Iterator


def blocks(scorers: int, size: int) -> Iterator[range]:
    """Ranges of at most `size` pairs: whole rows together while they fit, a longer row in parts."""
    start = stop = 0
    for row in range(1, scorers):
        if stop > start and stop + row - start > size:
            yield range(start, stop)
            start = stop
        stop += row
        if row > size:
            yield from (range(first, min(first + size, stop)) for first in range(start, stop, size))
            start = stop
    if stop > start:
        yield range(start, stop)


def pairs_in(block: range) -> list[tuple[int, int]]:
    """The pairs (i, j) with i < j, sorted so that each i is needed once and can then be forgotten."""
    rows = ((1 + math.isqrt(1 + 8 * number)) // 2 for number in block)
    return sorted((number - row * (row - 1) // 2, row) for number, row in zip(block, rows, strict=True))
