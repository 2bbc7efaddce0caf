import numpy as np
import pytest


@pytest.fixture(params=range(8))
def tied(request):
    """Labels and finite scores, from nearly all tied to hardly any."""
    rng = np.random.default_rng(request.param)
    labels = rng.permutation(np.arange(rng.integers(30, 120)) < rng.integers(3, 27))
    return labels, np.round(rng.normal(labels) * 2.0 ** (request.param - 1))
