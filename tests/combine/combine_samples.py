"""Labelled scores for the tests of the combined classifier."""

import numpy as np
import pandas as pd


def sample(n=450, seed=0):
    """Three independent sources of evidence of different strength, a copy of one, and noise."""
    rng = np.random.default_rng(seed)
    y = np.arange(n) % 3 == 0
    strong, fair, weak, noise = rng.normal(size=(4, n)) + np.outer([1.6, 1.0, 0.5, 0], y)
    scores = {"strong": strong, "strong_copy": np.exp(strong), "fair": fair, "weak": weak, "noise": noise}
    return y, pd.DataFrame(scores)
