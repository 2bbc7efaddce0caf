"""Two curves from separate samples, such as one marker in women and in men."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import scipy  # loads scipy.special on first use
from numpy.typing import ArrayLike, NDArray

from rocequiv._base.errors import InputError
from rocequiv.equivalence import null
from rocequiv.equivalence.options import TestOptions
from rocequiv.equivalence.result import LOG10_FLOOR, SMALL_CLASS, RocTestResult
from rocequiv.roc import RocCurve, roc_curve
from rocequiv.roc.inputs import check_class_sizes
from rocequiv.roc.units import student_log10_p

Floats = NDArray[np.float64]

HYPOTHESES = {
    "delong": "the areas under the ROC curves of the two separate samples are equal",
    "venkatraman": "the ROC curves of the two separate samples are equal at every cut-off",
}


def roc_test_unpaired(
    y_a: ArrayLike,
    a: ArrayLike,
    y_b: ArrayLike,
    b: ArrayLike,
    *,
    method: str = "delong",
    pos_label: Any = None,
    dependence: tuple[Any, Any] | None = None,
    sample_weight: tuple[Any, Any] | None = None,
    options: TestOptions | None = None,
    **settings: Any,
) -> RocTestResult:
    """Test whether two ROC curves, of one scorer or of two, are equal on separate samples.

    Parameters
    ----------
    y_a, a, y_b, b : each sample's labels and scores. No case and no unit may be in both
    method : "delong" for equal areas, by Welch's t; "venkatraman" for equal curves, by permutation
    dependence : the units of the first sample and those of the second, each as in `roc_test`
    sample_weight : likewise the sampling weights of both samples; for "delong" only
    options, **settings : `level`, `permutations` and `seed` of `TestOptions`

    Examples
    --------
    >>> y = [0, 0, 0, 1, 1, 1]
    >>> round(roc_test_unpaired(y, [1, 2, 4, 3, 5, 6], y, [1, 4, 5, 2, 3, 6]).pvalue, 3)
    0.373
    """
    if method not in HYPOTHESES:
        raise InputError(f"On separate samples the tests are {' and '.join(HYPOTHESES)}, not {method!r}.")
    units_a, units_b = _for_each_sample("dependence", dependence)
    weights_a, weights_b = _for_each_sample("sample_weight", sample_weight)
    curves = [
        roc_curve(y_a, a, pos_label=pos_label, dependence=units_a, sample_weight=weights_a),
        roc_curve(y_b, b, pos_label=pos_label, dependence=units_b, sample_weight=weights_b),
    ]
    for curve in curves:
        check_class_sizes(curve.ranking.labels)
    test = _delong if method == "delong" else _venkatraman
    result = test(curves, (options or TestOptions()).updated(settings))
    return replace(result, null_hypothesis=HYPOTHESES[method])


def _for_each_sample(name: str, values: Any) -> Any:
    if values is None:
        return None, None
    if not isinstance(values, tuple | list) or len(values) != 2:
        raise InputError(f"{name} must be a pair: the values of the first sample, and those of the second.")
    return values


def _delong(curves: list[RocCurve], options: TestOptions) -> RocTestResult:
    delta = curves[0].auroc - curves[1].auroc
    variances = [curve.auroc_variance * curve.design_effect for curve in curves]
    variance = sum(variances)
    if not variance and not delta:
        return RocTestResult("delong", 0.0, 0.0, math.inf)
    if not variance:
        return RocTestResult("delong", math.copysign(math.inf, delta), LOG10_FLOOR, math.inf, "degenerate")
    degrees = [min(curve.ranking.n - 1, curve.units.df) for curve in curves]
    df = variance**2 / sum(v * v / own for v, own in zip(variances, degrees, strict=True))
    t = delta / math.sqrt(variance)
    smallest = min(min(curve.ranking.effective_sizes) for curve in curves)
    return RocTestResult(
        "delong",
        t,
        student_log10_p(t, df),
        -float(scipy.special.stdtrit(df, options.level / 2)),
        "ok" if smallest >= SMALL_CLASS else "small_sample",
        design_effect=variance / sum(curve.auroc_variance for curve in curves),
    )


class _Pooled:
    """Both samples on Venkatraman's (2000) common scale: the share of a population below a score.

    That population has the pooled share of positives, so the samples' own need not agree.
    """

    def __init__(self, curves: list[RocCurve]) -> None:
        ordered = [curve.in_canonical_order for curve in curves]
        rankings = [ranking for ranking, _ in ordered]
        self.labels = np.concatenate([ranking.labels for ranking in rankings])
        self.prevalence = float(self.labels.mean())
        self.first = np.arange(len(self.labels)) < rankings[0].n
        ends = []
        for ranking in rankings:
            edges = self._scale(ranking.below)
            ends.append(np.column_stack([edges[:-1], edges[1:]])[ranking.block])
        self.ends = np.concatenate(ends)
        self.unit = None
        if any(units for _, units in ordered):
            own = [units.ways[units.leading] if units else np.arange(r.n) for r, units in ordered]
            self.unit = np.concatenate([own[0], own[1] + own[0].max() + 1])

    def _scale(self, below: NDArray[Any]) -> Floats:
        return (1 - self.prevalence) * below[0] / below[0, -1] + self.prevalence * below[1] / below[1, -1]

    def statistic(self, first: NDArray[np.bool_]) -> float:
        """The area between the two samples' error rates, each against the common scale."""
        x, one = self._errors(first)
        y, other = self._errors(~first)
        grid = np.union1d(x, y)
        return _absolute_area(grid, np.interp(grid, x, one) - np.interp(grid, y, other))

    def _errors(self, rows: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """Each case is spread over its own tie block, so ties in one sample do not count as a difference."""
        points, place = np.unique(self.ends[rows], return_inverse=True)
        place = place.reshape(-1, 2)
        below = np.zeros((2, len(points)))
        density = 1 / np.diff(self.ends[rows])[:, 0]
        for label in (0, 1):
            own = density * (self.labels[rows] == label)
            steps = np.bincount(place[:, 0], own, len(points)) - np.bincount(place[:, 1], own, len(points))
            below[label, 1:] = np.cumsum(np.cumsum(steps)[:-1] * np.diff(points))
        misses = below[1] / below[1, -1]
        false_alarms = 1 - below[0] / below[0, -1]
        return self._scale(below), self.prevalence * misses + (1 - self.prevalence) * false_alarms

    def permuted(self, rng: np.random.Generator) -> NDArray[np.bool_]:
        """Which cases are in the first sample: cases change places within their class, or whole units do."""
        first = self.first.copy()
        while self.unit is not None:
            first = rng.permutation(int(self.unit.max()) + 1)[self.unit] <= self.unit[self.first].max()
            if np.bincount(2 * first + self.labels, minlength=4).all():
                return first
        for members in (self.labels, ~self.labels):
            first[members] = rng.permutation(first[members])
        return first


def _absolute_area(x: Floats, y: Floats) -> float:
    """The area between the x-axis and the line through these points, on whichever side it lies."""
    left, right = np.abs(y[:-1]), np.abs(y[1:])
    crossing = np.divide(left * right, left + right, out=np.zeros(len(left)), where=y[:-1] * y[1:] < 0)
    return float(np.diff(x) @ ((left + right) / 2 - crossing))


def _venkatraman(curves: list[RocCurve], options: TestOptions) -> RocTestResult:
    if any(curve.ranking.weights is not None for curve in curves):
        raise InputError(
            "On separate samples, venkatraman is not valid with sampling weights, because cases that were "
            'drawn with different chances cannot change places. Use method="delong".'
        )
    pooled = _Pooled(curves)
    rng = np.random.default_rng(options.seed)
    observed = round(pooled.statistic(pooled.first), 12)
    sample = np.array([pooled.statistic(pooled.permuted(rng)) for _ in range(options.permutations)])
    return RocTestResult(
        "venkatraman",
        observed,
        null.sampled_log10_tail(observed, sample),
        null.sampled_quantile(options.level, sample),
        null_sample=sample,
        design_effect=1.0 if pooled.unit is None else math.nan,
    )
