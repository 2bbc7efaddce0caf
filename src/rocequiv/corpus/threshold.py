"""A lower frequency threshold to suggest, when too few positives pass the present one."""

import numpy as np
from numpy.typing import NDArray

from rocequiv.corpus.bigrams import Bigrams, Counts
from rocequiv.corpus.labels import labels_from_annotation
from rocequiv.corpus.options import ExtractOptions
from rocequiv.tables import Gold

_ENOUGH_POSITIVES = 100
_LOWEST = 2  # pairs seen once tie under most measures


def lower_threshold(
    bigrams: Bigrams, counts: Counts, labels: NDArray[np.int64], gold: Gold | None, options: ExtractOptions
) -> tuple[int, int] | None:
    """The highest threshold that gives enough positives, or else the lowest, and the positives under it.

    None if there are enough already, or if no threshold gives more.
    """
    positives = int((labels == 1).sum())
    if positives >= _ENOUGH_POSITIVES or options.min_frequency <= _LOWEST:
        return None
    repeated = counts.frequency >= _LOWEST
    keys = counts.keys[repeated]
    f = counts.frequency[repeated]
    if gold:
        is_positive = np.isin(keys, _listed_keys(bigrams, gold, options))
    else:
        is_positive = labels_from_annotation(bigrams.index, bigrams.occurrences(keys), f, options).labels == 1
    commonest_first = np.sort(f[is_positive])[::-1]
    if len(commonest_first) <= positives:
        return None
    threshold = int(commonest_first[:_ENOUGH_POSITIVES][-1])
    return threshold, int((commonest_first >= threshold).sum())


def _listed_keys(bigrams: Bigrams, gold: Gold, options: ExtractOptions) -> NDArray[np.integer]:
    number = bigrams.index.word_number
    pairs = [options.pair(w1, w2) for w1, w2 in zip(gold.frame["w1"], gold.frame["w2"], strict=True)]
    known = [(number[w1], number[w2]) for w1, w2 in pairs if w1 in number and w2 in number]
    first, second = np.array(known, dtype=np.int64).reshape(-1, 2).T
    keys = bigrams.key(first, second)
    return np.concatenate([keys, bigrams.reversed(keys)]) if options.order == "head_first" else keys
