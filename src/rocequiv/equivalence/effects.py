"""How far apart two scorers are, whatever the p-value says."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rocequiv.equivalence import delong, nbest, null
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.roc.intervals import is_extreme, unseen_share
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.resampling import tpr_on_grid

Floats = NDArray[np.float64]

DEFAULT_MARGIN = 0.02


@dataclass(frozen=True)
class EffectSize:
    """The distance between two scorers.

    Attributes
    ----------
    area : the area between the two ROC curves
    area_upper : an upper confidence bound for it
    auroc_difference, auroc_difference_low, auroc_difference_high : a minus b, with DeLong's interval
    spearman : the correlation of the two rankings; NaN if a score is constant
    """

    area: float
    area_upper: float
    auroc_difference: float
    auroc_difference_low: float
    auroc_difference_high: float
    spearman: float

    def equivalent(self, margin: float = DEFAULT_MARGIN) -> bool:
        """Whether the area between the curves is shown to lie below the margin."""
        return self.area_upper < margin


def effect(pair: Pair) -> EffectSize:
    confidence = pair.options.confidence
    area = area_between(pair)
    delta, error, _ = pair.shared(delong.difference)
    reach = pair.units.quantile(confidence) * error
    sizes = pair.a.ranking.effective_sizes
    extreme = any(is_extreme(scorer.ranking.auroc, min(sizes)) for scorer in (pair.a, pair.b))
    # Resampling cannot see what the sample lacks.
    unseen = unseen_share(min(pair.units.separate_cases(sizes) if extreme else sizes), confidence)
    if extreme and not reach:
        reach = unseen
    bound = area + resampling_error(pair) * pair.units.widening(confidence)
    return EffectSize(
        area=area,
        area_upper=min(max(bound, unseen), 1.0),
        auroc_difference=delta,
        auroc_difference_low=max(delta - reach, -1.0),
        auroc_difference_high=min(delta + reach, 1.0),
        spearman=_spearman(pair),
    )


def area_between(pair: Pair) -> float:
    """The exact area between the two curves, summed over stretches on which both are straight."""
    if pair.units.weights is None:
        widths = None
        middle_a, half_a = pair.a.shared(_over_each_negative)
        middle_b, half_b = pair.b.shared(_over_each_negative)
    else:
        ends = np.union1d(pair.a.ranking.below[0], pair.b.ranking.below[0])
        widths = np.diff(ends)
        middle_a, half_a = _over_stretches(pair.a.ranking, ends)
        middle_b, half_b = _over_stretches(pair.b.ranking, ends)
    gap = np.abs(middle_a - middle_b)
    tilt = np.abs(half_a - half_b)
    crossing = np.flatnonzero(tilt > gap)
    triangles = (tilt[crossing] - gap[crossing]) ** 2 / (2 * tilt[crossing])
    if widths is not None:
        gap *= widths
        triangles *= widths[crossing]
    return float(gap.sum() + triangles.sum()) / math.prod(pair.a.ranking.class_sizes)


def _over_each_negative(scorer: Scorer) -> tuple[Floats, Floats]:
    """Over each negative the curve is straight. Return its middle there and half its rise, in positives."""
    negatives, positives = scorer.ranking.below
    sizes = np.diff(negatives)
    rise = (np.diff(positives) / np.maximum(sizes, 1)).repeat(sizes)
    passed = np.arange(negatives[-1]) + 0.5 - negatives[:-1].repeat(sizes)
    return positives[:-1].repeat(sizes) + passed * rise, rise / 2


def _over_stretches(ranking: Ranking, ends: Floats) -> tuple[Floats, Floats]:
    """As `_over_each_negative`, for the stretches between these sums of the negatives' weights."""
    negatives, positives = ranking.below
    # The two totals may differ by rounding, which leaves a last sliver beyond this curve's end.
    last_block = negatives.searchsorted(negatives[-1]) - 1
    block = np.minimum(negatives.searchsorted(ends[:-1], "right") - 1, last_block)
    slope = np.diff(positives)[block] / np.diff(negatives)[block]
    half_widths = np.diff(ends) / 2
    return positives[block] + (ends[:-1] + half_widths - negatives[block]) * slope, slope * half_widths


def resampled_deviations(scorer: Scorer) -> NDArray[np.float32]:
    if scorer.resampled is None:
        raise ValueError(f"{scorer.name} has no resampled curves")
    return scorer.resampled - tpr_on_grid(scorer.ranking).astype(np.float32)


def resampling_error(pair: Pair) -> float:
    """A quantile of the area between the resampled and the observed difference of the curves."""
    deviations = pair.a.shared(resampled_deviations) - pair.b.shared(resampled_deviations)
    areas = np.einsum("ij->i", np.abs(deviations, out=deviations)).astype(np.float64) / deviations.shape[1]
    error = null.sampled_quantile(1 - pair.options.confidence, areas)
    if error and len(pair.units.ways) == 2:
        # The n-best process is the same difference of curves, and has its cluster-robust variance at hand.
        error *= pair.shared(nbest.process_of).resampling_scale
    return error


def _centred_ranks(scorer: Scorer) -> tuple[Floats, float]:
    ranking = scorer.ranking
    if len(ranking.values) == 1:
        return np.zeros(ranking.n), 0.0
    ranks = 2 * ranking.midranks() - ranking.size
    return ranks, float(ranking.weigh(ranks) @ ranks)


def _spearman(pair: Pair) -> float:
    a, squares_a = pair.a.shared(_centred_ranks)
    b, squares_b = pair.b.shared(_centred_ranks)
    if not squares_a * squares_b:
        return math.nan
    return max(-1.0, min(1.0, float(pair.a.ranking.weigh(a) @ b) / math.sqrt(squares_a * squares_b)))
