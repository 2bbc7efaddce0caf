"""Choosing a threshold: at a level, at a power, or the best by some criterion."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import floor, inf, isfinite, nan
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv.roc.bootstrap import Bootstrap, as_sampled, bootstrap_of, estimate
from rocequiv.roc.confusion import Confusion
from rocequiv.roc.curve import RocCurve
from rocequiv.roc.inputs import check_class_sizes, check_share
from rocequiv.roc.optimism import CORRECTED_RATES, Estimate, Loss, ResampledChoice, is_least
from rocequiv.roc.precision import break_even_share, positives_among_best
from rocequiv.roc.ranking import snapped
from rocequiv.roc.rates import rate_table
from rocequiv.roc.resampling import read_off

CRITERIA = ("youden", "closest_to_corner", "f1", "cost")

_UNDEFINED = (nan, nan)


@dataclass(frozen=True)
class OperatingPoint:
    """A threshold and what it gives.

    Attributes
    ----------
    threshold : as in RocCurve.thresholds
    confusion : the counts for score >= threshold
    fpr, tpr : the point asked for, exactly on the curve. It may lie between two thresholds, as inside
        a tie, and then differs from the rates of `confusion`.
    fpr_interval, tpr_interval, threshold_interval : (low, high); NaN where there is none
    corrected : for a best threshold, the "tpr", "spc", "ppv" and "npv" to expect from it on new data. Each
        is (value, low, high), and is corrected for the threshold having been chosen on these data
    """

    threshold: float
    confusion: Confusion
    fpr: float
    tpr: float
    fpr_interval: tuple[float, float] = _UNDEFINED
    tpr_interval: tuple[float, float] = _UNDEFINED
    threshold_interval: tuple[float, float] = _UNDEFINED
    corrected: Mapping[str, Estimate] = field(default_factory=dict)

    def row(self) -> dict[str, float]:
        """A flat dict: the threshold, the counts and rates there, the point on the curve, corrected rates."""

        def limits(name: str, value: float, interval: tuple[float, float]) -> dict[str, float]:
            return {name: value, f"{name}_low": interval[0], f"{name}_high": interval[1]}

        row = {
            **limits("threshold", self.threshold, self.threshold_interval),
            **rate_table(self.confusion),
            **limits("curve_fpr", self.fpr, self.fpr_interval),
            **limits("curve_tpr", self.tpr, self.tpr_interval),
        }
        for name in CORRECTED_RATES:
            value, low, high = self.corrected.get(name, Estimate())
            row |= limits(f"corrected_{name}", value, (low, high))
        return row


def at_level(
    curve: RocCurve,
    level: float = 0.05,
    *,
    confidence: float | None = 0.95,
    bootstrap: Bootstrap | None = None,
    dependence: Any = None,
    sample_weight: Any = None,
) -> OperatingPoint:
    """The lowest threshold whose FPR is at most `level`, and the curve's TPR at exactly that FPR.

    The TPR and the threshold get intervals, unless `confidence` is None.
    """
    check_share("level", level, ends=True)
    curve = as_sampled(curve, dependence, sample_weight, bootstrap)

    def reading(fp: NDArray, tp: NDArray) -> NDArray:
        return read_off(fp, tp, level * fp[:, -1:].astype(float)) / tp[:, -1:]

    allowed = _snapped_to(curve.fp, level * curve.fp[-1])
    length = float(np.interp(allowed, curve.fp, curve.fp + curve.tp))
    tpr, interval = estimate(curve, reading, curve.ranking.effective_sizes[1], length, confidence, bootstrap)
    return replace(
        _point(curve, np.searchsorted(curve.fp, allowed, side="right") - 1),
        fpr=float(level),
        tpr=tpr,
        tpr_interval=interval,
        threshold_interval=_quantile_interval(curve, False, level, confidence),
    )


def at_power(
    curve: RocCurve,
    power: float = 0.95,
    *,
    confidence: float | None = 0.95,
    bootstrap: Bootstrap | None = None,
    dependence: Any = None,
    sample_weight: Any = None,
) -> OperatingPoint:
    """The highest threshold whose TPR is at least `power`, and the curve's least FPR at exactly that TPR.

    The FPR and the threshold get intervals, unless `confidence` is None.
    """
    check_share("power", power, ends=True)
    curve = as_sampled(curve, dependence, sample_weight, bootstrap)

    def reading(fp: NDArray, tp: NDArray) -> NDArray:
        # Read from the far end of the curve, so that a flat stretch gives its least FPR.
        positives = tp[:, -1:]
        missed = positives - power * positives.astype(float)
        return read_off(positives - tp[:, ::-1], fp[:, ::-1], missed) / fp[:, -1:]

    needed = _snapped_to(curve.tp, power * curve.tp[-1])
    length = float(np.interp(needed, curve.tp, curve.fp + curve.tp))
    fpr, interval = estimate(curve, reading, curve.ranking.effective_sizes[0], length, confidence, bootstrap)
    return replace(
        _point(curve, np.searchsorted(curve.tp, needed)),
        fpr=fpr,
        tpr=float(power),
        fpr_interval=interval,
        threshold_interval=_quantile_interval(curve, True, power, confidence),
    )


def break_even(
    curve: RocCurve,
    *,
    confidence: float | None = 0.95,
    bootstrap: Bootstrap | None = None,
    dependence: Any = None,
    sample_weight: Any = None,
) -> OperatingPoint:
    """Where precision equals recall: the list as long as there are positives.

    The common value is `tpr`, with its interval. The threshold is the score at which that list ends.
    """
    curve = as_sampled(curve, dependence, sample_weight, bootstrap)
    negatives, positives = curve.ranking.class_sizes
    hits = min(positives_among_best(curve, positives).item(), positives)
    interval = _UNDEFINED
    if confidence is not None:
        ranking, units = curve.in_canonical_order
        check_class_sizes(ranking.labels)
        interval = break_even_share(ranking).interval(units, confidence)
    lengths = curve.tp + curve.fp
    return replace(
        _point(curve, np.searchsorted(lengths, _snapped_to(lengths, positives))),
        fpr=(positives - hits) / negatives,
        tpr=hits / positives,
        tpr_interval=interval,
    )


def best_thresholds(
    curve: RocCurve,
    criterion: str = "youden",
    *,
    cost_fp: float = 1,
    cost_fn: float = 1,
    prevalence: float | None = None,
    confidence: float | None = 0.95,
    bootstrap: Bootstrap | None = None,
    dependence: Any = None,
    sample_weight: Any = None,
) -> list[OperatingPoint]:
    """Every threshold that is best by the criterion, highest first.

    Parameters
    ----------
    criterion : str
        "youden": the largest TPR - FPR. "closest_to_corner": the least distance to (0, 1).
        "f1": the largest F1. "cost": the least expected cost.
    cost_fp, cost_fn, prevalence : float, for "cost" only
        The cost of one error of each kind, and the share of positives to expect (the sample's by default).
        The predictive values are always those at the sample's own share.

    The rates of `confusion` are optimistic, because the threshold was tuned on the same data. Report those
    of `corrected`. They and the threshold's interval are left out if `confidence` is None, or if a class has
    only one row.
    """
    curve = as_sampled(curve, dependence, sample_weight, bootstrap)
    loss = _loss(criterion, cost_fp, cost_fn, prevalence)
    return _with_corrections(curve, _best_points(curve, loss), loss, confidence, bootstrap)


def best_threshold(
    curve: RocCurve,
    criterion: str = "youden",
    *,
    cost_fp: float = 1,
    cost_fn: float = 1,
    prevalence: float | None = None,
    confidence: float | None = 0.95,
    bootstrap: Bootstrap | None = None,
    dependence: Any = None,
    sample_weight: Any = None,
) -> OperatingPoint:
    """The highest of `best_thresholds`."""
    curve = as_sampled(curve, dependence, sample_weight, bootstrap)
    loss = _loss(criterion, cost_fp, cost_fn, prevalence)
    return _with_corrections(curve, _best_points(curve, loss)[:1], loss, confidence, bootstrap)[0]


def _best_points(curve: RocCurve, loss: Loss) -> list[int]:
    return np.flatnonzero(is_least(loss(curve.fp, curve.tp, curve.fp[-1], curve.tp[-1]))).tolist()


def _with_corrections(
    curve: RocCurve, points: list[int], loss: Loss, confidence: float | None, bootstrap: Bootstrap | None
) -> list[OperatingPoint]:
    if confidence is None or np.bincount(curve.ranking.labels).min() < 2:
        return [_point(curve, point) for point in points]
    choice = ResampledChoice(bootstrap_of(curve, bootstrap), loss)
    return [
        replace(
            _point(curve, point),
            threshold_interval=choice.threshold_interval(point, confidence),
            corrected=choice.corrected_rates(point, confidence),
        )
        for point in points
    ]


def _loss(criterion: str, cost_fp: float, cost_fn: float, prevalence: float | None) -> Loss:
    """The function that the criterion minimises, after checking the arguments."""
    if criterion not in CRITERIA:
        hint = did_you_mean(str(criterion), CRITERIA)
        raise InputError(f"criterion must be one of {', '.join(CRITERIA)}, not {criterion!r}.{hint}")
    if criterion != "cost" and (cost_fp, cost_fn, prevalence) != (1, 1, None):
        raise InputError('cost_fp, cost_fn and prevalence need criterion="cost".')
    if not all(isinstance(cost, Real) and isfinite(cost) and cost > 0 for cost in (cost_fp, cost_fn)):
        raise InputError(f"cost_fp and cost_fn must be positive numbers, not {cost_fp!r} and {cost_fn!r}.")
    if prevalence is not None:
        check_share("prevalence", prevalence)

    def loss(fp: NDArray, tp: NDArray, negatives: NDArray, positives: NDArray) -> NDArray:
        fn = positives - tp
        if criterion == "f1":
            return (fn + fp) / (positives + tp + fp)
        fpr = fp / negatives
        fnr = fn / positives
        if criterion == "youden":
            return fpr + fnr
        if criterion == "closest_to_corner":
            return fpr**2 + fnr**2
        share = positives / (negatives + positives) if prevalence is None else prevalence
        return cost_fp * (1 - share) * fpr + cost_fn * share * fnr

    return loss


def _point(curve: RocCurve, index: int | np.integer) -> OperatingPoint:
    counts = curve.confusion[index]
    return OperatingPoint(counts.threshold, counts, float(curve.fpr[index]), float(curve.tpr[index]))


def _snapped_to(counts: NDArray, count: float) -> float:
    """One of the curve's `counts` if `count` differs from it by rounding alone, and otherwise `count`."""
    return snapped(count, counts if counts.dtype.kind == "f" else None).item()


def _quantile_interval(
    curve: RocCurve, label: bool, share: float, confidence: float | None
) -> tuple[float, float]:
    """Two order statistics around the score that this share of a class exceeds, whatever its distribution."""
    if confidence is None:
        return _UNDEFINED
    from scipy.special import bdtr

    passed = curve.tp if label else curve.fp
    rows = int(np.count_nonzero(curve.ranking.labels == label))
    tail = (1 - confidence) / 2

    def binomial_quantile(chance: float) -> int:
        return bisect_left(range(rows + 1), chance, key=lambda count: bdtr(count, rows, share))

    fewest, most = binomial_quantile(tail), binomial_quantile(1 - tail)
    if curve.units or curve.ranking.weights is not None:
        stretch = curve.units.widening(confidence) * _design_factor(curve, label, share)
        middle = share * rows
        fewest = max(round(middle + stretch * (fewest - middle)), 0)
        most = round(middle + stretch * (most - middle))
        if stretch < 1:  # weights can narrow the interval, but it must still hold the threshold itself
            fewest = min(fewest, floor(middle))
            most = max(most, floor(middle))

    def score(place: int) -> float:
        if place == 0:
            return inf
        if place > rows:
            return -inf
        value = curve.thresholds[np.searchsorted(passed, _snapped_to(passed, place * (passed[-1] / rows)))]
        return -inf if np.isnan(value) else float(value)

    return score(most + 1), score(fewest)


def _design_factor(curve: RocCurve, label: bool, share: float) -> float:
    """How much more the share of a class above a threshold varies than a binomial share, in its spread."""
    ranking, units = curve.in_canonical_order
    passed = curve.tp if label else curve.fp
    members = ranking.labels == label
    above = ranking.block >= len(ranking.values) - np.searchsorted(passed, share * passed[-1])
    parts = members * ranking.centred_by_class(above.astype(np.float64))
    independent = float(parts @ parts)
    effect = units.design_effect(parts, independent)
    if ranking.weights is not None:
        rows = np.count_nonzero(members)
        observed = np.average(above[members], weights=ranking.weights[members])
        if 0 < observed < 1:
            effect *= independent / passed[-1] ** 2 / (observed * (1 - observed) / rows)
        else:
            effect *= rows / ranking.effective_sizes[label]
    return effect**0.5
