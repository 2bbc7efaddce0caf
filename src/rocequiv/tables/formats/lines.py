"""A file's lines of text, within the limits."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from rocequiv._base.errors import InputError
from rocequiv.tables import limits

HEAD_LINES = 1200
_HEAD_BYTES = 2_000_000
_HELD_BYTES = 200 << 20  # a larger file is measured first, so that refusing it takes little memory


@dataclass(frozen=True)
class Lines:
    """`head`, on which every guess is made, is the same however much was read."""

    head: list[str]
    blocks: Callable[[], Iterable[str]]  # each block holds whole lines, with their ends
    complete: bool

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block[:-1].split("\n") for block in self.blocks())


def load_lines(
    place: str,
    blocks: Iterator[str],
    *,
    head_only: bool,
    read_again: Callable[[], Iterable[str]] | None,
    head_lines: int = HEAD_LINES,
) -> Lines:
    """Take all the blocks, or only the first lines. `read_again` is None for a pipe."""
    start = ""
    complete = True
    for block in blocks:
        start += block
        if start.count("\n") > head_lines or len(start) > _HEAD_BYTES:
            complete = False
            break
    head = start.split("\n", head_lines)[:-1]
    if head_only:
        return Lines(
            head, lambda: [line + "\n" for line in head], complete and start.count("\n") == len(head)
        )

    held = []
    line_count = 0
    size = 0
    for block in filter(None, chain([start], blocks)):
        line_count += block.count("\n")
        size += len(block)
        if line_count > limits.MAX_LINES:
            limits.check_size(place, math.inf)
        limits.check_bytes(place, size, limits.MAX_TABLE_BYTES)
        if size <= _HELD_BYTES:
            held.append(block)
        elif not read_again:
            raise InputError(f"{place}: too large to come from a pipe.")
    if read_again and size > _HELD_BYTES:
        return Lines(head, read_again, complete=True)
    return Lines(head, lambda: held, complete=True)
