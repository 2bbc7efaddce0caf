"""Ranks with intervals, and differences, from a user's arrays."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from rocequiv.choice import criteria
from rocequiv.choice.advice import check_preferred
from rocequiv.choice.analysis import Adviser, with_recommendation
from rocequiv.choice.estimates import Estimates
from rocequiv.equivalence import TestOptions
from rocequiv.equivalence.api import make_scorers
from rocequiv.equivalence.comparison import named_columns
from rocequiv.equivalence.effects import DEFAULT_MARGIN
from rocequiv.roc.inputs import check_share
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.summary import CurveOptions
from rocequiv.roc.units import Units


def checked_rankings(
    y_true: ArrayLike,
    scores: Any,
    *,
    pos_label: Any = None,
    dependence: Any = None,
    sample_weight: Any = None,
) -> tuple[dict[str, Ranking], Units]:
    """Each scorer's ranking and the units, with the rows in an order that does not depend on the caller's."""
    scorers = make_scorers(
        y_true,
        named_columns(scores),
        TestOptions(),
        resample=False,
        pos_label=pos_label,
        dependence=dependence,
        sample_weight=sample_weight,
    )
    return {scorer.name: scorer.ranking for scorer in scorers}, scorers[0].units


def rank(
    y_true: ArrayLike,
    scores: "pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike",
    *,
    criterion: str | Sequence[str] = "auroc",
    dependence: Any = None,
    sample_weight: ArrayLike | None = None,
    pos_label: Any = None,
    confidence: float = TestOptions.confidence,
    partial_fpr: float = CurveOptions.partial_fpr,
    seed: int = TestOptions.seed,
    margin: float = DEFAULT_MARGIN,
    prefer: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Rank scorers, with an interval for each one's rank, and recommend one.

    Parameters
    ----------
    scores, dependence, sample_weight : as in `compare`. With weights, N counts in the whole list
    criterion : "auroc", "average_precision", "partial_auroc" or "precision_at_N", or several of them
    margin : the loss that does not matter
    prefer : the scorers to recommend when they are as good as the leader; by default the well-known measures

    Returns
    -------
    One row for each criterion and scorer, the best first, as in ranks.tsv. A truly best scorer is on the
    `shortlist` with probability `confidence`, and `behind_at_most` bounds what using a scorer may lose.
    At most one is `recommended`. `same_as` names the scorer that stands for its near-identical set.

    Examples
    --------
    >>> y = [0, 1] * 50
    >>> rank(y, {"sharp": y, "blind": range(100)})[["measure", "rank", "shortlist"]].values.tolist()
    [['sharp', 1, True], ['blind', 2, False]]
    """
    check_share("confidence", confidence)
    check_share("margin", margin)
    chosen = criteria.named(criterion, partial_fpr)
    rankings, units = checked_rankings(
        y_true, scores, pos_label=pos_label, dependence=dependence, sample_weight=sample_weight
    )
    check_preferred(prefer, rankings)
    settings = {
        "confidence": confidence,
        "seed": seed,
        "margin": margin,
        "prefer": prefer,
        "curves": {"partial_fpr": partial_fpr},
    }
    adviser = Adviser(list(rankings), rankings.__getitem__, units, settings, summary={})
    tables = [adviser.estimates(each).ranks(seed) for each in chosen]
    tables = [with_recommendation(table, adviser.recommend(table)) for table in tables]
    return pd.concat(tables, ignore_index=True)


def rank_differences(
    y_true: ArrayLike,
    scores: "pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike",
    *,
    criterion: str | Sequence[str] = "auroc",
    dependence: Any = None,
    sample_weight: ArrayLike | None = None,
    pos_label: Any = None,
    confidence: float = TestOptions.confidence,
    partial_fpr: float = CurveOptions.partial_fpr,
) -> pd.DataFrame:
    """Each pair's difference in a criterion, with its interval and p-value, as in differences.tsv."""
    check_share("confidence", confidence)
    chosen = criteria.named(criterion, partial_fpr)
    rankings, units = checked_rankings(
        y_true, scores, pos_label=pos_label, dependence=dependence, sample_weight=sample_weight
    )
    found = [Estimates(each, list(rankings), rankings.__getitem__, units, confidence) for each in chosen]
    return pd.concat([each.differences() for each in found], ignore_index=True)
