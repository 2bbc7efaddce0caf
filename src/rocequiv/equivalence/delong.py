"""`delong`: are the areas under two paired curves equal? (DeLong, DeLong and Clarke-Pearson 1988)"""

import math

import numpy as np
import scipy  # loads scipy.special on first use, which most jobs never reach
from numpy.typing import NDArray

from rocequiv.equivalence.record import PairTest
from rocequiv.equivalence.result import LOG10_FLOOR, RocTestResult
from rocequiv.equivalence.scorer import Pair, Scorer


def _influence(scorer: Scorer) -> NDArray[np.float64]:
    """Each candidate's part in the AUROC, scaled so that the squares sum to DeLong's variance."""
    ranking = scorer.ranking
    n0, n1 = ranking.class_sizes
    divisor = np.where(ranking.labels, math.sqrt(n1 * (n1 - 1)), math.sqrt(n0 * (n0 - 1)))
    return (ranking.placements() - ranking.auroc) / divisor


def difference(pair: Pair) -> tuple[float, float]:
    """The AUROC of a less that of b, and its standard error."""
    parts = pair.a.shared(_influence) - pair.b.shared(_influence)
    error = math.sqrt(parts @ parts)
    # Half of one positive-negative comparison is the least real change; far less is rounding.
    resolution = 1e-3 / math.prod(pair.a.ranking.class_sizes)
    return pair.a.ranking.auroc - pair.b.ranking.auroc, error if error > resolution else 0.0


def test(pair: Pair) -> RocTestResult:
    delta, error = pair.shared(difference)
    critical = -float(scipy.special.ndtri(pair.options.level / 2))
    if delta == 0:
        return RocTestResult("delong", 0.0, 0.0, critical)
    if error == 0:
        return RocTestResult("delong", math.copysign(math.inf, delta), LOG10_FLOOR, critical, "degenerate")
    z = delta / error
    log10_p = (math.log(2) + float(scipy.special.log_ndtr(-abs(z)))) / math.log(10)
    return RocTestResult("delong", z, min(max(log10_p, LOG10_FLOOR), 0.0), critical)


TEST = PairTest(
    name="delong",
    run=test,
    hypothesis="the areas under the two ROC curves are equal (the curves may still differ)",
    symbol="z",
    description="the paired test of equal areas, not of equal curves (DeLong et al. 1988)",
    note="It compares areas only: curves that cross can have equal areas.",
    compares="areas",
    caveat="compares areas only",
)
