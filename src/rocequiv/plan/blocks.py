"""Cutting all pairs into jobs.

Row j of the triangle of pairs holds scorer j against scorers 0..j-1, so appending a scorer adds a row and
renumbers nothing. Rows are cut into bands, and bands into tiles. A job holds its band's scorers in memory
while those of its columns pass by, and so prepares each of them once.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Block:
    rows: range
    columns: range

    def pairs(self) -> list[tuple[int, int]]:
        """The pairs (i, j) with i < j, a column at a time."""
        return [(i, j) for i in self.columns for j in self.rows if i < j]

    def scorers(self) -> list[int]:
        return sorted({*self.columns, *(j for j in self.rows if j > self.columns.start)})


def band(rows: range, size: int) -> list[Block]:
    """The jobs of some rows: as many square tiles side by side as make at most `size` pairs."""
    last = rows.stop - 1
    if sum(rows) <= size:
        return [Block(rows, range(last))] if last else []
    width = size // len(rows) ** 2 * len(rows)
    return [Block(rows, range(first, min(first + width, last))) for first in range(0, last, width)]


def blocks(
    scorers: int, size: int, held: int, finished: Callable[[range], bool] = lambda rows: False
) -> Iterator[Block]:
    """Blocks of at most `size` pairs, in bands of at most `held` rows.

    A band ends early where a `finished` one ended, since scorers were then appended to it.
    """
    side = min(held, math.isqrt(size))
    top = min(held, (1 + math.isqrt(1 + 8 * size)) // 2)  # the first band is a triangle, and may be taller
    start = 0
    while start < scorers:
        usual_end = top if start < top else start + side - (start - top) % side
        end = min(scorers, usual_end)
        stop = next((stop for stop in range(end, start, -1) if finished(range(start, stop))), end)
        yield from band(range(start, stop), size)
        start = stop
