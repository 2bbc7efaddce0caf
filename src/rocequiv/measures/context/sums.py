"""Sums over the rows of sparse counts, made so that mathematically equal scores come out equal.

A float sum depends on the order of its terms, which would break ties by the alphabet. So every sum here
is taken in integers and returned as Python integers, and a score is rounded once, by its last division.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Exact = NDArray[np.object_]  # Python integers
Floats = NDArray[np.float64]
Numbers = NDArray[np.integer]

ONE = 1 << 52  # the unit of fixed-point numbers, whose size must stay below 2048
ROOT_ONE = 1 << 128  # the unit of square roots
_LIMB = 31
_SMALL_BITS = 200
SMALL_ONE = 1 << _SMALL_BITS  # the unit of `Entries.sum_small`
_ENTRIES_AT_ONCE = 200_000


def exact(values: NDArray) -> Exact:
    return np.array([int(value) for value in values.tolist()], dtype=object)


def fixed(values: Floats) -> NDArray[np.int64]:
    return np.rint(values * float(ONE)).astype(np.int64)


def fixed_log2(numbers: NDArray) -> NDArray[np.int64]:
    """lg of whole numbers, added up from their prime factors, so that lg 6 is exactly lg 2 + lg 3."""
    result = np.zeros(len(numbers), dtype=np.int64)
    above_one = numbers > 1
    rest, inverse = np.unique(numbers[above_one].astype(np.int64), return_inverse=True)
    logs = np.zeros(len(rest), dtype=np.int64)
    active = np.arange(len(rest))
    divisor = 2
    while len(active := active[rest[active] >= divisor * divisor]):
        if len(divisible := active[rest[active] % divisor == 0]):
            rest[divisible] //= divisor
            logs[divisible] += fixed(np.log2([divisor]))
        else:
            divisor += 1 + divisor % 2
    result[above_one] = (logs + fixed(np.log2(rest)))[inverse]
    return result


def ratio(numerator: Exact, denominator: Exact | int) -> Floats:
    """The correctly rounded quotient; missing where the denominator is 0."""
    numerator, below = np.broadcast_arrays(numerator, np.asarray(denominator, dtype=object))
    result = np.full(len(numerator), np.nan)
    defined = below != 0
    result[defined] = numerator[defined] / below[defined]
    return result


def root(numerator: Exact, denominator: Exact) -> Exact:
    """The square root of a quotient in units of ROOT_ONE; 0 where the denominator is 0."""
    pairs = zip(numerator, denominator, strict=True)
    return np.array([math.isqrt(max(n, 0) * ROOT_ONE**2 // d) if d else 0 for n, d in pairs], dtype=object)


@dataclass(frozen=True, eq=False)
class Entries:
    """The entries of some rows, row after row. `other` holds a second matrix's values at them."""

    rows: Numbers
    sizes: Numbers
    columns: Numbers
    values: Floats
    other: Floats

    def spread(self, per_row: NDArray) -> NDArray:
        """Give each entry the value of its row."""
        return np.repeat(per_row[self.rows], self.sizes)

    def _reduce(self, operation: np.ufunc, terms: NDArray) -> NDArray:
        result = np.zeros(len(self.sizes), dtype=terms.dtype)
        filled = self.sizes > 0
        result[filled] = operation.reduceat(terms, (np.cumsum(self.sizes) - self.sizes)[filled])
        return result

    def sum(self, whole_numbers: Floats) -> Exact:
        return exact(self._reduce(np.add, whole_numbers))

    def sum_fixed(self, terms: NDArray[np.int64], counts: Floats | None = None) -> Exact:
        """The sum of fixed-point terms, each taken `counts` times. Halving their bits avoids overflow."""
        high, low = terms >> _LIMB, terms & ((1 << _LIMB) - 1)
        if counts is not None:
            times = counts.astype(np.int64)
            if self._reduce(np.add, times).max(initial=0) >> (63 - _LIMB):
                raise InputError("A context holds over 4 billion tokens. Lower contexts.window.")
            high *= times
            low *= times
        return (self._reduce(np.add, high).astype(object) << _LIMB) + self._reduce(np.add, low).astype(object)

    def sum_small(self, terms: Floats) -> Exact:
        """The sum of positive terms of any size, in units of SMALL_ONE. Each row has its own scale."""
        exponent = np.frexp(self._reduce(np.maximum, terms))[1]
        scaled = np.rint(terms * np.repeat(np.ldexp(1.0, 62 - exponent), self.sizes)).astype(np.int64)
        return self.sum_fixed(scaled) << (exponent + _SMALL_BITS - 62).astype(object)


def blocks(cost: NDArray, budget: float) -> Iterator[slice]:
    """Cut a sequence into runs that cost at most `budget`, or hold one item."""
    reached = np.cumsum(cost)
    start = 0
    while start < len(cost):
        limit = reached[start] - cost[start] + budget
        stop = max(start + 1, int(np.searchsorted(reached, limit, side="right")))
        yield slice(start, stop)
        start = stop


def own_entries(matrix: "csr_array") -> Iterator[Entries]:
    sizes = np.diff(matrix.indptr)
    for block in blocks(sizes, _ENTRIES_AT_ONCE):
        span = slice(matrix.indptr[block.start], matrix.indptr[block.stop])
        values = matrix.data[span]
        yield Entries(np.arange(block.start, block.stop), sizes[block], matrix.indices[span], values, values)


def shared_entries(
    short: "csr_array", short_rows: Numbers, long: "csr_array", long_rows: Numbers
) -> Iterator[Entries]:
    """For each pair of rows, the columns that both fill. A long row is laid out once for all its pairs."""
    dense = np.zeros(long.shape[1])
    order = np.argsort(long_rows, kind="stable")
    for block in blocks(np.diff(short.indptr)[short_rows[order]], _ENTRIES_AT_ONCE):
        pairs = order[block]
        read = short[short_rows[pairs]]
        other = np.empty(read.nnz)
        distinct, first_pair = np.unique(long_rows[pairs], return_index=True)
        edges = [*read.indptr[first_pair].tolist(), read.nnz]
        for row, (start, stop) in zip(distinct.tolist(), pairwise(edges), strict=True):
            span = slice(long.indptr[row], long.indptr[row + 1])
            columns = long.indices[span].astype(np.intp)
            dense[columns] = long.data[span]
            other[start:stop] = dense.take(read.indices[start:stop])
            dense[columns] = 0
        both = np.flatnonzero(other)
        sizes = np.diff(np.searchsorted(both, read.indptr))
        yield Entries(pairs, sizes, read.indices[both], read.data[both], other[both])


def paired_entries(matrix: "csr_array", x: Numbers, y: Numbers) -> Iterator[Entries]:
    """The columns that rows x and y share, with x's counts as `values` and y's as `other`."""
    sizes = np.diff(matrix.indptr)
    swap = sizes[x] > sizes[y]
    for part in shared_entries(matrix, np.where(swap, y, x), matrix, np.where(swap, x, y)):
        swapped = part.spread(swap)
        of_x, of_y = np.where(swapped, part.other, part.values), np.where(swapped, part.values, part.other)
        yield Entries(part.rows, part.sizes, part.columns, of_x, of_y)


def collect(
    parts: Iterable[Entries], n: int, sums: Callable[[Entries], dict[str, Exact]]
) -> dict[str, Exact]:
    """Take the named sums of every part, and put them in the order of the n rows."""
    nothing, no_values = np.zeros(0, dtype=np.intp), np.zeros(0)
    names = sums(Entries(nothing, nothing, nothing, no_values, no_values))
    result = {name: np.zeros(n, dtype=object) for name in names}
    for part in parts:
        for name, values in sums(part).items():
            result[name][part.rows] = values
    return result
