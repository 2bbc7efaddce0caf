"""Samples with whole-number sampling weights, and the same rows written out."""

import numpy as np


def weighted_sample(seed, size=5000):
    """About 780 rows of a list, with weights 1, 4 and 16 by the first of three scores.

    Odd seeds give tied scores.
    """
    rng = np.random.default_rng(seed)
    labels = rng.random(size) < 0.25
    scores = rng.normal(size=(size, 1)) + 0.7 * rng.normal(size=(size, 3)) + np.outer(labels, [1.4, 1.2, 0.6])
    weights = np.array([16, 4, 1])[np.digitize(scores[:, 0], np.quantile(scores[:, 0], [0.75, 0.94]))]
    drawn = rng.random(size) < 1 / weights
    if seed % 2:
        scores = np.round(2 * scores)
    return labels[drawn], scores[drawn], weights[drawn]


def written_out(weights):
    """Each row's number, as often as its weight. It selects the copies, and also names their unit."""
    return np.repeat(np.arange(len(weights)), weights)
