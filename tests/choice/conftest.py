import numpy as np
import pytest

from rocequiv.choice.analysis import ranks_of
from rocequiv.choice.ranks import checked_rankings

SETTINGS = {
    "criteria": ["auroc"],
    "confidence": 0.95,
    "seed": 0,
    "margin": 0.02,
    "curves": {"partial_fpr": 0.1},
}


@pytest.fixture(scope="session")
def analysed():
    """A function that ranks scores as the workflow does, without starting it."""

    def analyse(labels, scores, *, summary=None, dependence=None, sample_weight=None, **settings):
        rankings, units = checked_rankings(
            np.asarray(labels), scores, dependence=dependence, sample_weight=sample_weight
        )
        return ranks_of(list(rankings), rankings.__getitem__, units, SETTINGS | settings, summary)

    return analyse
