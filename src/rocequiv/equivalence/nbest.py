"""`nbest`: how many more positives does one scorer have among its n best, for every n?"""

import numpy as np

from rocequiv.equivalence.quadratic import (
    NULL_CHOICES,
    Process,
    QuadraticForm,
    negligible_on_count_scale,
    seconds_per_form,
)
from rocequiv.equivalence.rank_scale import Cut, centred_difference_gram, class_counts
from rocequiv.equivalence.record import PairTest
from rocequiv.equivalence.result import RocTestResult
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.roc.ranking import typical_weight


class _Grid:
    """One scorer's classes cut at evenly spaced list lengths, and the share of positives near each cut."""

    def __init__(self, scorer: Scorer) -> None:
        size = scorer.ranking.size
        step = size / scorer.options.grid
        classes = scorer.shared(class_counts)
        positions = (np.arange(scorer.options.grid) + 0.5) * step
        self.cuts = [Cut(members, members.at(positions)) for members in classes]
        per_row = typical_weight(scorer.ranking.weights)
        reach = max(step, per_row * (size / per_row) ** (2 / 3) / 2)
        low, high = np.maximum(positions - reach, 0), np.minimum(positions + reach, size)
        self.local_precision = (classes[1].at(high) - classes[1].at(low)) / (high - low)


def process(a: Scorer, b: Scorer) -> Process:
    """The gap in positives between the two lists of each length, with its covariance."""
    y, z = a.shared(_Grid), b.shared(_Grid)
    units = a.units
    precision = (y.local_precision + z.local_precision) / 2
    sigma = np.zeros((len(precision), len(precision)))
    sums = []
    for label, (y_cut, z_cut) in enumerate(zip(y.cuts, z.cuts, strict=True)):
        surprise = label - precision
        centred = centred_difference_gram(y_cut, z_cut)
        centred *= surprise[:, None] * surprise
        sigma += centred
        if units:
            mean = (y_cut.counts - z_cut.counts) / y_cut.members.size
            by_batch = y_cut.batch_sums - z_cut.batch_sums
            by_batch -= units.members[label, :, None] * mean
            sums.append(by_batch * surprise * units.inflation[label, :, None])
    effect = scale = 1.0
    if units:
        by_batch = sums[0] + sums[1]
        if len(units.ways) == 2:
            over_all_points = np.sqrt(np.einsum("bp,bp->b", by_batch, by_batch))
            scale = float(units.resampling_scale(over_all_points, sigma.trace()))
        sigma, effect = units.at_least_independent(by_batch, sigma)
    delta = y.cuts[1].counts - z.cuts[1].counts
    # Centring cancels terms of this size, so that much rounding noise is not variance.
    noise = 1e-13 * float(delta @ delta) / min(a.ranking.effective_sizes)
    negligible = max(negligible_on_count_scale(a.ranking), noise) * effect
    return Process(
        delta, sigma, negligible=negligible, units=units, design_effect=effect, resampling_scale=scale
    )


def process_of(pair: Pair) -> Process:
    return process(pair.a, pair.b)


def form(pair: Pair) -> QuadraticForm:
    return QuadraticForm(pair.shared(process_of), pair.options, lambda: pair.rng("nbest"))


def test(pair: Pair) -> RocTestResult:
    found = pair.shared(form)
    status = "degenerate" if found.degenerate else "ok"
    return RocTestResult(
        "nbest",
        found.statistic,
        found.log10_p,
        found.critical_value(),
        status,
        weights=found.weights,
        design_effect=found.design_effect,
    )


TEST = PairTest(
    name="nbest",
    run=test,
    hypothesis="the two ROC curves are equal: for every n, both n-best lists hold equally many positives",
    symbol="|Δ|²",
    description="a paired test of equal ROC curves on the numbers of positives in the n-best lists "
    "({grid} grid points)",
    note="It sees the whole list, but not a reordering within its very top.",
    seconds=seconds_per_form,
    null="quadratic",
    own_choices=("the n-best test", NULL_CHOICES),
    no_weights="",
)
