"""Intervals for the measures' ranks, and the shortlist that holds the best (after Mogstad et al. 2024)."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rocequiv._base.memory import scratch
from rocequiv.choice import criteria
from rocequiv.equivalence import TestOptions
from rocequiv.equivalence.api import make_scorers
from rocequiv.equivalence.comparison import named_columns
from rocequiv.equivalence.multiplicity import adjusted
from rocequiv.roc.inputs import check_share
from rocequiv.roc.intervals import is_extreme, normal_quantile, unseen_share
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.summary import CurveOptions
from rocequiv.roc.units import INDEPENDENT, Units

Floats = NDArray[np.float64]

_DRAWS = 4000
_ROUNDING = 1e-13  # equal curves with other tie blocks add up their areas in another order


class Estimates:
    """One criterion's value for each measure, with the errors of the values and of their differences.

    `names` are sorted. `ranking_of` is asked for one measure at a time, so that they need not all be held.
    """

    def __init__(
        self,
        criterion: criteria.Criterion,
        names: Sequence[str],
        ranking_of: Callable[[str], Ranking],
        units: Units,
        confidence: float,
    ) -> None:
        self.criterion, self.names, self.units, self.confidence = criterion, list(names), units, confidence
        labels = ranking_of(names[0]).labels
        sizes = int(np.count_nonzero(~labels)), int(np.count_nonzero(labels))
        correction = np.take([math.sqrt(size / (size - 1)) for size in sizes], labels)  # as in DeLong's
        self.values, parts, sums = np.empty(len(names)), scratch((len(names), len(labels))), []
        for number, name in enumerate(names):
            self.values[number], own = criterion.estimate(ranking_of(name))
            np.multiply(own, correction, out=parts[number])
            sums += [units.sums(own)] if units else []
        self.independent = parts @ parts.T
        self.sigma = units.covariance(np.transpose(sums), self.independent) if units else self.independent
        self.errors = np.sqrt(np.maximum(_of_differences(self.sigma), _of_differences(self.independent)))
        self.lead = self.values - self.values[:, None]  # of the column's measure over the row's
        self.lead[np.abs(self.lead) < _ROUNDING * criterion.top] = 0
        # Close to the end of the range, errors miss what the sample lacks.
        trials, separate = criterion.trials(*sizes), units.separate_cases(sizes)
        self._extreme = np.array([is_extreme(value / criterion.top, trials) for value in self.values])
        self._unseen = criterion.top * unseen_share(criterion.trials(*separate), confidence)
        self.intervals = self._intervals(separate)

    def _intervals(self, separate: tuple[int, int]) -> Floats:
        errors, top = self.units.quantile(self.confidence), self.criterion.top
        reach = errors * np.sqrt(np.maximum(self.sigma.diagonal(), self.independent.diagonal()))
        low, high = np.clip([self.values - reach, self.values + reach], 0, top)
        for number in np.flatnonzero(self._extreme):
            share = min(max(self.values[number] / top, 0), 1)
            lower, upper = self.criterion.score_interval(share, separate, errors)
            low[number], high[number] = min(low[number], top * lower), max(high[number], top * upper)
        return np.array([low, high])

    @property
    def design_effect(self) -> float:
        """The median, over the pairs, of a difference's variance over that of independent rows."""
        plain = _of_differences(self.independent)
        return float(np.median(self.errors[plain > 0] ** 2 / plain[plain > 0])) if plain.any() else 1.0

    def ranks(self, seed: int, *, independent: bool = False) -> pd.DataFrame:
        """As ranks.tsv. With `independent`, the ranks for these very units."""
        units, sigma = (INDEPENDENT, self.independent) if independent else (self.units, self.sigma)
        errors = np.sqrt(_of_differences(sigma)) if independent else self.errors
        # A trace of the independent part keeps alive any difference whose variance is only that.
        quantiles = _simultaneous(sigma + 1e-6 * self.independent, errors > 0, self.confidence, seed)
        reach = np.array([units.widened(quantile) for quantile in quantiles])[:, None] * errors
        lead, top = self.lead, self.criterion.top
        behind = np.maximum((lead + reach).max(axis=1), self._extreme * self._unseen * (len(lead) > 1))
        low = 1 + (lead > reach).sum(axis=1)
        table = pd.DataFrame(
            {
                "criterion": self.criterion.name,
                "measure": self.names,
                "value": self.values,
                "low": self.intervals[0],
                "high": self.intervals[1],
                "rank": 1 + (lead > 0).sum(axis=1),
                "rank_low": low,
                "rank_high": len(lead) - (lead < -reach).sum(axis=1),
                "behind_at_most": np.minimum(behind, top),
                "shortlist": low == 1,
            }
        )
        return table.sort_values("rank", kind="stable", ignore_index=True)

    def differences(self) -> pd.DataFrame:
        """As differences.tsv. The intervals hold for one pair at a time."""
        a, b = np.triu_indices(len(self.names), 1)
        delta, error, top = self.lead[b, a], self.errors[a, b], self.criterion.top
        reach = self.units.quantile(self.confidence) * error
        reach[(error == 0) & (self._extreme[a] | self._extreme[b])] = self._unseen
        outcomes = zip(delta.tolist(), error.tolist(), strict=True)
        log10_p = np.array([self.units.log10_p(d / e) if e else -math.inf if d else 0.0 for d, e in outcomes])
        return pd.DataFrame(
            {
                "criterion": self.criterion.name,
                "a": np.take(np.array(self.names, object), a),
                "b": np.take(np.array(self.names, object), b),
                "difference": delta,
                "low": np.maximum(delta - reach, -top),
                "high": np.minimum(delta + reach, top),
                "p_value": 10 ** np.minimum(log10_p, 0),
                "p_holm": 10 ** adjusted(log10_p, "holm"),
                "standard_error": error,
            }
        )


def _of_differences(sigma: Floats) -> Floats:
    """The variance of each pair's difference; 0 where only rounding is left."""
    both = sigma.diagonal() + sigma.diagonal()[:, None]
    variance = both - sigma - sigma.T
    return np.where(variance > 1e-12 * np.abs(both) + 1e-30, variance, 0.0)


def _simultaneous(sigma: Floats, varying: NDArray[np.bool_], confidence: float, seed: int) -> Floats:
    """For each measure, the quantile of its largest standardised difference from another."""
    spectrum, vectors = np.linalg.eigh(sigma)
    root = (vectors * np.sqrt(spectrum.clip(0))) @ vectors.T
    paths, spread = (
        root @ np.random.default_rng(seed).standard_normal((len(root), _DRAWS)),
        _of_differences(root @ root),
    )
    weights = np.divide(1, np.sqrt(spread), out=np.zeros_like(spread), where=varying & (spread > 0))
    quantiles = np.full(len(root), normal_quantile(confidence))
    for number in np.flatnonzero(np.count_nonzero(weights, axis=1) > 1):
        gaps = paths - paths[number]
        gaps *= weights[number, :, None]
        quantiles[number] = max(
            quantiles[number], np.quantile(np.abs(gaps, out=gaps).max(axis=0), confidence)
        )
    return quantiles


def checked_rankings(
    y_true: ArrayLike, scores: Any, pos_label: Any, dependence: Any, row_key: ArrayLike | None = None
) -> tuple[dict[str, Ranking], Units]:
    how: dict[str, Any] = {"pos_label": pos_label, "dependence": dependence, "row_key": row_key}
    scorers = make_scorers(y_true, named_columns(scores), TestOptions(), resample=False, **how)
    return {scorer.name: scorer.ranking for scorer in scorers}, scorers[0].units


def estimates(
    rankings: Mapping[str, Ranking],
    units: Units,
    names: str | Iterable[str],
    confidence: float,
    partial_fpr: float,
) -> list[Estimates]:
    check_share("confidence", confidence)
    chosen = criteria.named(names, partial_fpr)
    return [Estimates(each, list(rankings), rankings.__getitem__, units, confidence) for each in chosen]


def rank(
    y_true: ArrayLike,
    scores: "pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike",
    *,
    criterion: str | Sequence[str] = "auroc",
    dependence: Any = None,
    pos_label: Any = None,
    confidence: float = TestOptions.confidence,
    partial_fpr: float = CurveOptions.partial_fpr,
    seed: int = TestOptions.seed,
) -> pd.DataFrame:
    """Rank scorers, with an interval for each one's rank, and say which could be the best.

    Parameters
    ----------
    scores, dependence : as in `compare`
    criterion : "auroc", "average_precision", "partial_auroc" or "precision_at_N", or several of them

    Returns
    -------
    A row a criterion and scorer, the best first, as in ranks.tsv. A truly best scorer is on the `shortlist`
    with probability `confidence`, and `behind_at_most` bounds what using this one may lose.

    Examples
    --------
    >>> y = [0, 1] * 50
    >>> rank(y, {"sharp": y, "blind": range(100)})[["measure", "rank", "shortlist"]].values.tolist()
    [['sharp', 1, True], ['blind', 2, False]]
    """
    found = estimates(
        *checked_rankings(y_true, scores, pos_label, dependence), criterion, confidence, partial_fpr
    )
    return pd.concat([each.ranks(seed) for each in found], ignore_index=True)


def rank_differences(
    y_true: ArrayLike,
    scores: "pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike",
    *,
    criterion: str | Sequence[str] = "auroc",
    dependence: Any = None,
    pos_label: Any = None,
    confidence: float = TestOptions.confidence,
    partial_fpr: float = CurveOptions.partial_fpr,
) -> pd.DataFrame:
    """Each pair's difference in a criterion, with its interval and p-value, as in differences.tsv."""
    found = estimates(
        *checked_rankings(y_true, scores, pos_label, dependence), criterion, confidence, partial_fpr
    )
    return pd.concat([each.differences() for each in found], ignore_index=True)
