"""One criterion's values with their covariance, and the intervals for ranks (after Mogstad et al. 2024)."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.memory import scratch
from rocequiv.choice.criteria import Criterion
from rocequiv.equivalence.multiplicity import adjusted
from rocequiv.roc.intervals import is_extreme, normal_quantile, unseen_share
from rocequiv.roc.precision import precision_at
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import Units

Floats = NDArray[np.float64]
RankingOf = Callable[[str], Ranking]

_DRAWS = 4000
_ROUNDING = 1e-13  # equal curves with other tie blocks add up their areas in another order


class Estimates:
    """One criterion's value for each measure, with the errors of the values and of their differences.

    `names` must be sorted. `ranking_of` is asked for one measure at a time, to save memory.

    Attributes
    ----------
    sigma, independent : the covariance of the values, and what it would be if the rows were independent
    lead : by how much the column's measure is ahead of the row's
    errors : the standard errors of `lead`
    cautious_errors : the same with the `allowance` added to each variance. Intervals and tests use these
    extreme : the values so close to the end of the range that a standard error says too little
    unseen : how much the sample may have missed of an extreme value
    """

    def __init__(
        self,
        criterion: Criterion,
        names: Sequence[str],
        ranking_of: RankingOf,
        units: Units,
        confidence: float,
    ) -> None:
        self.criterion = criterion
        self.names = list(names)
        self.ranking_of = ranking_of
        self.units = units
        self.confidence = confidence

        first = ranking_of(names[0])
        self.values, self.sigma, self.independent = self._values_and_covariances(first)
        variances = np.maximum(
            variances_of_differences(self.sigma), variances_of_differences(self.independent)
        )
        self.errors = np.sqrt(variances)
        self.allowance = self._allowance_for_short_lists(first)
        self.cautious_errors = np.sqrt(variances + self.allowance)
        self.lead = self.values - self.values[:, None]
        self.lead[np.abs(self.lead) < _ROUNDING * criterion.top] = 0

        trials = criterion.trials(*first.effective_sizes)
        self._separate_cases = units.separate_cases(first.effective_sizes)
        self.extreme = np.array([is_extreme(value / criterion.top, trials) for value in self.values])
        self.separate_trials = criterion.trials(*self._separate_cases)
        self.unseen = criterion.top * unseen_share(self.separate_trials, confidence)

    def _values_and_covariances(self, first: Ranking) -> tuple[Floats, Floats, Floats]:
        correction = self.units.correction(first.labels)
        values = np.empty(len(self.names))
        corrected_parts = scratch((len(self.names), first.n))
        unit_sums = []
        for number, name in enumerate(self.names):
            values[number], parts = self.criterion.estimate(self.ranking_of(name))
            np.multiply(parts, correction, out=corrected_parts[number])
            if self.units:
                unit_sums.append(self.units.sums(parts))
        independent = corrected_parts @ corrected_parts.T
        if not self.units:
            return values, independent, independent
        return values, self.units.covariance(np.transpose(unit_sums), independent), independent

    def _allowance_for_short_lists(self, first: Ranking) -> Floats:
        """What is added to the variance of a difference of precisions at n under sampling weights.

        A sample may hold only a few of the n best. If they agree, the variance seems to be 0. So each list
        gets one more positive that the other lacks, as a score interval adds made-up cases to a proportion.
        """
        length = self.criterion.length
        if not length or first.weights is None:
            return np.zeros((len(self.names), len(self.names)))
        rankings = [self.ranking_of(name) for name in self.names]
        trials = np.array([precision_at(ranking, length).trials for ranking in rankings])
        # Measures that give the very same ranking cannot differ.
        orders = np.unique([ranking.block for ranking in rankings], axis=0, return_inverse=True)[1]
        return np.where(orders == orders[:, None], 0, 1 / trials**2 + 1 / trials[:, None] ** 2)

    @property
    def variances(self) -> Floats:
        """Of the values. Dependence is never taken to make one smaller."""
        return np.maximum(self.sigma.diagonal(), self.independent.diagonal())

    @property
    def design_effect(self) -> float:
        """The median, over the pairs, of a difference's variance divided by that of independent rows."""
        independent = variances_of_differences(self.independent)
        varying = independent > 0
        if not varying.any():
            return 1.0
        return float(np.median(self.errors[varying] ** 2 / independent[varying]))

    def intervals(self) -> Floats:
        """Shape (2, measures): the lower and the upper limit of each value."""
        if length := self.criterion.length:
            lists = (precision_at(self.ranking_of(name), length) for name in self.names)
            return np.transpose([each.interval(self.units, self.confidence) for each in lists])
        top = self.criterion.top
        quantile = self.units.quantile(self.confidence)
        half_width = quantile * np.sqrt(self.variances)
        low, high = np.clip([self.values - half_width, self.values + half_width], 0, top)
        for number in np.flatnonzero(self.extreme):
            share = min(max(self.values[number] / top, 0), 1)
            lower, upper = self.criterion.score_interval(share, self._separate_cases, quantile)
            low[number] = min(low[number], top * lower)
            high[number] = max(high[number], top * upper)
        return np.array([low, high])

    def normal_quantiles(self, seed: int) -> Floats:
        """For each measure, the quantile of its largest standardised difference from another."""
        # A little of the independent covariance keeps a difference varying whose variance is only that.
        sigma = self.sigma + 1e-6 * self.independent
        return _simultaneous_quantiles(sigma, self.errors > 0, self.confidence, seed)

    def ranks(self, seed: int) -> pd.DataFrame:
        """The ranks, as in ranks.tsv."""
        quantiles = np.array([self.units.widened(quantile) for quantile in self.normal_quantiles(seed)])
        half_widths = quantiles[:, None] * self.cautious_errors
        behind_at_most = (self.lead + half_widths).max(axis=1)
        if len(self.names) > 1:
            behind_at_most = np.maximum(behind_at_most, np.where(self.extreme, self.unseen, 0))
        rank_low = 1 + (self.lead > half_widths).sum(axis=1)
        low, high = self.intervals()
        table = pd.DataFrame(
            {
                "criterion": self.criterion.name,
                "measure": self.names,
                "value": self.values,
                "low": low,
                "high": high,
                "rank": 1 + (self.lead > 0).sum(axis=1),
                "rank_low": rank_low,
                "rank_high": len(self.names) - (self.lead < -half_widths).sum(axis=1),
                "behind_at_most": np.minimum(behind_at_most, self.criterion.top),
                "shortlist": rank_low == 1,
            }
        )
        return table.sort_values("rank", kind="stable", ignore_index=True)

    def independent_shortlist(self, seed: int) -> list[str]:
        """The shortlist with the rows taken as independent, which holds for these very units only."""
        errors = np.sqrt(variances_of_differences(self.independent))
        quantiles = _simultaneous_quantiles(self.independent, errors > 0, self.confidence, seed)
        quantiles = np.array(list(map(self.units.without_ways().widened, quantiles)))
        beaten = (self.lead > quantiles[:, None] * np.sqrt(errors**2 + self.allowance)).any(axis=1)
        best_first = np.argsort((self.lead > 0).sum(axis=1), kind="stable")
        return [self.names[number] for number in best_first if not beaten[number]]

    def differences(self) -> pd.DataFrame:
        """As differences.tsv. The intervals hold for one pair at a time."""
        a, b = np.triu_indices(len(self.names), 1)
        difference = self.lead[b, a]
        error = self.cautious_errors[a, b]
        half_width = self.units.quantile(self.confidence) * error
        half_width[(error == 0) & (self.extreme[a] | self.extreme[b])] = self.unseen
        log10_p = np.array(list(map(self._log10_p, difference.tolist(), error.tolist())))
        names = np.array(self.names, object)
        return pd.DataFrame(
            {
                "criterion": self.criterion.name,
                "a": names[a],
                "b": names[b],
                "difference": difference,
                "low": np.maximum(difference - half_width, -self.criterion.top),
                "high": np.minimum(difference + half_width, self.criterion.top),
                "p_value": 10 ** np.minimum(log10_p, 0),
                "p_holm": 10 ** adjusted(log10_p, "holm"),
                "standard_error": self.errors[a, b],
            }
        )

    def _log10_p(self, difference: float, error: float) -> float:
        if error:
            return self.units.log10_p(difference / error)
        return -math.inf if difference else 0.0


def variances_of_differences(sigma: Floats) -> Floats:
    """The variance of each pair's difference. It is 0 where only rounding errors are left."""
    both = sigma.diagonal() + sigma.diagonal()[:, None]
    variance = both - sigma - sigma.T
    return np.where(variance > 1e-12 * np.abs(both) + 1e-30, variance, 0.0)


def normal_draws(sigma: Floats, seed: int) -> tuple[Floats, Floats]:
    """Draws from the normal law, one in each column, and the covariance that they really have.

    That is `sigma` without the negative eigenvalues which an estimate for two grouping columns can have.
    """
    eigenvalues, vectors = np.linalg.eigh(sigma)
    root = (vectors * np.sqrt(eigenvalues.clip(0))) @ vectors.T
    return root @ np.random.default_rng(seed).standard_normal((len(root), _DRAWS)), root @ root


def _simultaneous_quantiles(
    sigma: Floats, varying: NDArray[np.bool_], confidence: float, seed: int
) -> Floats:
    draws, covariance = normal_draws(sigma, seed)
    variances = variances_of_differences(covariance)
    scales = np.divide(1, np.sqrt(variances), out=np.zeros_like(variances), where=varying & (variances > 0))
    largest = np.zeros_like(draws)
    for number in range(len(sigma) - 1):
        later = slice(number + 1, None)  # each pair is taken once, and counts for both its measures
        gaps = draws[later] - draws[number]
        gaps *= scales[number, later, None]
        np.abs(gaps, out=gaps)
        np.maximum(largest[number], gaps.max(axis=0), out=largest[number])
        np.maximum(largest[later], gaps, out=largest[later])
    has_several_rivals = np.count_nonzero(scales, axis=1) > 1
    simulated = np.where(has_several_rivals, np.quantile(largest, confidence, axis=1), 0)
    return np.maximum(simulated, normal_quantile(confidence))
