"""`delong`: are the areas under two paired curves equal? (DeLong, DeLong and Clarke-Pearson 1988)"""

import math

import numpy as np
import scipy  # loads scipy.special on first use, which most jobs never reach
from numpy.typing import NDArray

from rocequiv.equivalence.record import PairTest
from rocequiv.equivalence.result import LOG10_FLOOR, RocTestResult
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.roc.ranking import WEIGHT_ROUNDING, Ranking


def _influence(scorer: Scorer) -> NDArray[np.float64]:
    """Each candidate's part in the AUROC, scaled so that the squares sum to DeLong's variance."""
    ranking = scorer.ranking
    if ranking.weights is not None:
        return ranking.auroc_parts() * scorer.units.correction(ranking.labels)
    n0, n1 = ranking.class_sizes
    divisor = np.where(ranking.labels, math.sqrt(n1 * (n1 - 1)), math.sqrt(n0 * (n0 - 1)))
    return (ranking.placements() - ranking.auroc) / divisor


def _batch_sums(scorer: Scorer) -> NDArray[np.float64]:
    return scorer.units.sums(scorer.ranking.auroc_parts())


def difference(pair: Pair) -> tuple[float, float, float]:
    """The AUROC of a minus that of b, its standard error, and the design effect in that."""
    parts = pair.a.shared(_influence) - pair.b.shared(_influence)
    variance = float(parts @ parts)
    effect = 1.0
    # Half of one positive-negative comparison is the least real change; far less is rounding.
    if math.sqrt(variance) <= 1e-3 * _least_comparison(pair.a.ranking):
        variance = 0.0
    elif pair.units:
        sums = pair.a.shared(_batch_sums) - pair.b.shared(_batch_sums)
        effect = max(float(pair.units.covariance(sums, variance)) / variance, 1.0)
    delta = pair.a.ranking.auroc - pair.b.ranking.auroc
    if pair.units.weights is not None and abs(delta) < WEIGHT_ROUNDING:
        delta = 0.0  # equal areas, whose weights were added up in different orders
    return delta, math.sqrt(variance * effect), effect


def _least_comparison(ranking: Ranking) -> float:
    """How much the AUROC changes when one positive passes one negative."""
    if ranking.weights is None:
        return 1 / math.prod(ranking.class_sizes)
    return max(float(ranking.weights.min()) ** 2 / math.prod(ranking.class_sizes), WEIGHT_ROUNDING)


def test(pair: Pair) -> RocTestResult:
    delta, error, effect = pair.shared(difference)
    critical = pair.units.widened(-float(scipy.special.ndtri(pair.options.level / 2)))
    if delta == 0:
        return RocTestResult("delong", 0.0, 0.0, critical, design_effect=effect)
    if error == 0:
        return RocTestResult("delong", math.copysign(math.inf, delta), LOG10_FLOOR, critical, "degenerate")
    log10_p = min(max(pair.units.log10_p(delta / error), LOG10_FLOOR), 0.0)
    return RocTestResult("delong", delta / error, log10_p, critical, design_effect=effect)


TEST = PairTest(
    name="delong",
    run=test,
    hypothesis="the areas under the two ROC curves are equal (the curves may still differ)",
    symbol="z",
    description="the paired test of equal areas, not of equal curves (DeLong et al. 1988)",
    note="It compares areas only: curves that cross can have equal areas.",
    compares="areas",
    caveat="compares areas only",
    no_weights="",
)
