"""Ranks with intervals, and differences, from a user's arrays."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from rocequiv.choice import criteria
from rocequiv.choice.estimates import Estimates
from rocequiv.equivalence import TestOptions
from rocequiv.equivalence.api import make_scorers
from rocequiv.equivalence.comparison import named_columns
from rocequiv.roc.inputs import check_share
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.summary import CurveOptions
from rocequiv.roc.units import Units


def checked_rankings(
    y_true: ArrayLike, scores: Any, *, pos_label: Any = None, dependence: Any = None
) -> tuple[dict[str, Ranking], Units]:
    """Each scorer's ranking and the units, with the rows in an order that does not depend on the caller's."""
    scorers = make_scorers(
        y_true,
        named_columns(scores),
        TestOptions(),
        resample=False,
        pos_label=pos_label,
        dependence=dependence,
    )
    return {scorer.name: scorer.ranking for scorer in scorers}, scorers[0].units


def _estimates(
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
    One row for each criterion and scorer, the best first, as in ranks.tsv. A truly best scorer is on the
    `shortlist` with probability `confidence`, and `behind_at_most` bounds what using a scorer may lose.

    Examples
    --------
    >>> y = [0, 1] * 50
    >>> rank(y, {"sharp": y, "blind": range(100)})[["measure", "rank", "shortlist"]].values.tolist()
    [['sharp', 1, True], ['blind', 2, False]]
    """
    rankings, units = checked_rankings(y_true, scores, pos_label=pos_label, dependence=dependence)
    found = _estimates(rankings, units, criterion, confidence, partial_fpr)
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
    rankings, units = checked_rankings(y_true, scores, pos_label=pos_label, dependence=dependence)
    found = _estimates(rankings, units, criterion, confidence, partial_fpr)
    return pd.concat([each.differences() for each in found], ignore_index=True)
