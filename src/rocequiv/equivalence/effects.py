"""How far apart two scorers are, whatever the p-value says."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rocequiv.equivalence import delong, null
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.roc.intervals import is_extreme, unseen_share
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
    auroc_difference, auroc_difference_low, auroc_difference_high : a less b, with DeLong's interval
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
    area, confidence = area_between(pair), pair.options.confidence
    delta, error, _ = pair.shared(delong.difference)
    reach, sizes = pair.units.quantile(confidence) * error, pair.a.ranking.class_sizes
    extreme = any(is_extreme(scorer.ranking.auroc, min(sizes)) for scorer in (pair.a, pair.b))
    # Resampling cannot see what the sample lacks.
    unseen = unseen_share(min(pair.units.separate_cases(sizes) if extreme else sizes), confidence)
    if extreme and not reach:
        reach = unseen
    return EffectSize(
        area,
        min(max(area + _resampling_error(pair) * pair.units.widening(confidence), unseen), 1.0),
        delta,
        max(delta - reach, -1.0),
        min(delta + reach, 1.0),
        _spearman(pair),
    )


def _segments(scorer: Scorer) -> tuple[Floats, Floats]:
    """Over each negative the curve is straight: its middle, and half its rise, in positives."""
    negatives, positives = scorer.ranking.below
    sizes = np.diff(negatives)
    rise = (np.diff(positives) / np.maximum(sizes, 1)).repeat(sizes)
    passed = np.arange(negatives[-1]) + 0.5 - negatives[:-1].repeat(sizes)
    return positives[:-1].repeat(sizes) + passed * rise, rise / 2


def area_between(pair: Pair) -> float:
    (middle_a, half_a), (middle_b, half_b) = pair.a.shared(_segments), pair.b.shared(_segments)
    gap, tilt = np.abs(middle_a - middle_b), np.abs(half_a - half_b)
    crossing = np.flatnonzero(tilt > gap)
    triangles = (tilt[crossing] - gap[crossing]) ** 2 / (2 * tilt[crossing])
    return float(gap.sum() + triangles.sum()) / math.prod(pair.a.ranking.class_sizes)


def resampled_deviations(scorer: Scorer) -> NDArray[np.float32]:
    if scorer.resampled is None:
        raise ValueError(f"{scorer.name} has no resampled curves")
    return scorer.resampled - tpr_on_grid(scorer.ranking).astype(np.float32)


def _resampling_error(pair: Pair) -> float:
    """A quantile of the area between the resampled and the observed difference of the curves."""
    deviations = pair.a.shared(resampled_deviations) - pair.b.shared(resampled_deviations)
    areas = np.einsum("ij->i", np.abs(deviations, out=deviations)).astype(np.float64) / deviations.shape[1]
    return null.sampled_quantile(1 - pair.options.confidence, areas)


def _centred_ranks(scorer: Scorer) -> tuple[Floats, float]:
    ranks = 2 * scorer.ranking.midranks() - scorer.ranking.n
    return ranks, float(ranks @ ranks)


def _spearman(pair: Pair) -> float:
    (a, squares_a), (b, squares_b) = pair.a.shared(_centred_ranks), pair.b.shared(_centred_ranks)
    if not squares_a * squares_b:
        return math.nan
    return max(-1.0, min(1.0, float(a @ b) / math.sqrt(squares_a * squares_b)))
