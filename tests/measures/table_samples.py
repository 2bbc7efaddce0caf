"""Contingency tables for the tests of the measures."""

import itertools

import numpy as np
import pandas as pd

from rocequiv.measures import REGISTRY, SETS

TABLE_MEASURES = [id for id in SETS["all"] if REGISTRY[id].needs == "counts"]


def cells(rows):
    return pd.DataFrame(rows, columns=list("abcd"))


def signatures(rows):
    return pd.DataFrame(rows, columns=["f", "f1", "f2", "N"])


def read_tabs(path, skip=0):
    return pd.read_csv(path, sep="\t", quoting=3, keep_default_na=False, skiprows=skip)


def all_tables(n):
    return cells([(*abc, n - sum(abc)) for abc in itertools.product(range(n + 1), repeat=3) if sum(abc) <= n])


def sparse_tables(rows, n, seed=0):
    """Counts of every magnitude, zeros included, most of them far below n."""
    rng = np.random.default_rng(seed)
    a, b, c = np.floor((n / 3) ** (rng.random((3, rows)) ** 2)).astype(np.int64) - 1
    return cells(np.column_stack([a, b, c, n - a - b - c]))


def dense_tables(rows, n, seed=0):
    cuts = np.sort(np.random.default_rng(seed).integers(0, n + 1, (rows, 3)), axis=1)
    return cells(np.diff(cuts, prepend=0, append=n))


def crowded_tables(n, seed=0):
    """Clumps of nearly equal tables, whose scores are neighbouring floats, with any cell the largest."""
    rng = np.random.default_rng(seed)
    centres = pd.concat([sparse_tables(300, n, seed), dense_tables(60, n, seed)]).to_numpy()
    tables = np.repeat(rng.permuted(centres, axis=1), 40, axis=0)
    tables = np.maximum(tables + rng.integers(-3, 4, tables.shape), 0)
    tables[np.arange(len(tables)), tables.argmax(axis=1)] += n - tables.sum(axis=1)
    return cells(tables)
