"""Shared by the benchmarks that simulate."""

from concurrent.futures import ProcessPoolExecutor

from threadpoolctl import threadpool_limits


def in_parallel(function, cases):
    """`function` of each case, in order, with one process per core and one thread in each."""
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        return list(pool.map(function, cases))
