"""What the tests return."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

LOG10_FLOOR = -1e6
SMALL_CLASS = 20

STATUSES = {
    "ok": "an ordinary result",
    "identical": "the two rankings are the same, so p is 1",
    "small_sample": f"a class has fewer than {SMALL_CLASS} candidates; prefer venkatraman if it can be run",
    "one_direction": "the statistic is defined in one direction only, which stands alone",
    "fallback_nbest": "the statistic is undefined in both directions; this is the result of nbest",
    "degenerate": "the curves differ and the estimated variance is zero; p is at its floor",
}


@dataclass(frozen=True)
class RocTestResult:
    """The result of one test on one pair.

    Attributes
    ----------
    statistic : T of a against b for the two `antoch` tests (of the defined direction under
        `one_direction`), the squared norm for `nbest`, z of a minus b for `delong`, E for `venkatraman`
    log10_pvalue : always finite; use it where `pvalue` underflows to 0
    critical_value : the value of the statistic (of |z|) beyond which its own null rejects at `level`
    status : one of `STATUSES`
    log10_pvalue_ab, log10_pvalue_ba, statistic_ba : the directions of the `antoch` tests; else NaN
    fpr_range : the false positive rates over which the reported direction compared the curves
    weights : under the null the statistic is distributed as sum(weights * chi-squared with 1 df)
    null_sample : `venkatraman`'s permuted statistics
    design_effect : the statistic's variance over that of independent rows; NaN if permuting gives none
    null_hypothesis : what was tested, in words
    """

    method: str
    statistic: float
    log10_pvalue: float
    critical_value: float
    status: str = "ok"
    log10_pvalue_ab: float = math.nan
    log10_pvalue_ba: float = math.nan
    statistic_ba: float = math.nan
    fpr_range: tuple[float, float] = (0.0, 1.0)
    weights: NDArray[np.float64] | None = field(default=None, repr=False, compare=False)
    null_sample: NDArray[np.float64] | None = field(default=None, repr=False, compare=False)
    design_effect: float = 1.0
    null_hypothesis: str = field(default="", repr=False)

    @property
    def pvalue(self) -> float:
        return 10.0**self.log10_pvalue

    def __str__(self) -> str:
        p = f"{self.pvalue:.4g}" if self.log10_pvalue > -300 else f"10^{self.log10_pvalue:.1f}"
        return (
            f"{self.method}: statistic = {self.statistic:.6g}, p = {p}\n"
            f"Null hypothesis: {self.null_hypothesis}.\n"
            f"Status: {self.status} ({STATUSES[self.status]})."
        )


@dataclass(frozen=True, eq=False)
class TauProcess:
    """Where two curves part: tau_0 and tau_1 coincide exactly where the curves do.

    `band` is the half-width of a simultaneous band for `difference`, and `fpr` the false positive
    rate of the first scorer at each `position`.
    """

    position: NDArray[np.float64]
    fpr: NDArray[np.float64]
    tau0: NDArray[np.float64]
    tau1: NDArray[np.float64]
    difference: NDArray[np.float64]
    band: NDArray[np.float64]
    x_label: str
    y_label: str
