"""Whether any scorer beats chance. The best of many useless ones often seems to."""

import numpy as np

from rocequiv.choice.estimates import Estimates, normal_draws
from rocequiv.roc.intervals import normal_quantile
from rocequiv.roc.ranking import Ranking


def beats_chance(aurocs: Estimates, seed: int, *, both_sides: bool = False) -> bool:
    """Whether some AUROC is shown to be above one half, allowing for the number of scorers.

    `both_sides` is for directions that were chosen from the data, which gives each scorer two chances.
    """
    by_chance = np.array([_variance_by_chance(aurocs.ranking_of(name)) for name in aurocs.names])
    independent = aurocs.independent.diagonal()
    design_effects = np.divide(
        aurocs.variances, independent, out=np.ones(len(by_chance)), where=independent > 0
    )
    # In a small sample, an AUROC that is high by luck also has too small a variance.
    errors = np.sqrt(np.maximum(aurocs.variances, design_effects * by_chance))
    quantile = aurocs.units.widened(_quantile_of_best(aurocs, seed, both_sides))
    return bool((aurocs.values - 0.5 > quantile * errors).any())


def _variance_by_chance(ranking: Ranking) -> float:
    """The variance of the AUROC if the labels were dealt at random, with ties allowed for."""
    centred_ranks = ranking.midranks() / ranking.size - 0.5
    squared_weights = None if ranking.weights is None else ranking.weights**2
    of_one_row = np.average(centred_ranks**2, weights=squared_weights) * ranking.n / (ranking.n - 1)
    negatives, positives = ranking.effective_sizes
    return float(of_one_row * (1 / negatives + 1 / positives))


def _quantile_of_best(aurocs: Estimates, seed: int, both_sides: bool) -> float:
    """The quantile of the largest standardised AUROC. It is never below that of one scorer's interval."""
    single = normal_quantile(aurocs.confidence)
    if len(aurocs.names) == 1:
        return single
    draws, covariance = normal_draws(aurocs.sigma + 1e-6 * aurocs.independent, seed)
    spread = np.sqrt(covariance.diagonal())[:, None]
    standardised = np.divide(draws, spread, out=np.zeros_like(draws), where=spread > 0)
    best = (np.abs(standardised) if both_sides else standardised).max(axis=0)
    return max(single, float(np.quantile(best, aurocs.confidence)))
