"""The ranks again within each level of a column, such as a tag pattern, a frequency band or a hospital."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rocequiv.choice import criteria
from rocequiv.choice.estimates import Estimates, RankingOf
from rocequiv.choice.levels import PATTERN_COLUMNS, Level, levels_of
from rocequiv.equivalence import TestOptions
from rocequiv.equivalence.comparison import named_columns
from rocequiv.equivalence.result import SMALL_CLASS
from rocequiv.roc.inputs import (
    as_labels,
    as_scores,
    as_weights,
    check_aligned,
    check_class_sizes,
    check_index,
    check_share,
)
from rocequiv.roc.ordering import in_order, row_order
from rocequiv.roc.precision import longest_list
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.summary import CurveOptions
from rocequiv.roc.units import Units

COLUMNS = [
    "by",
    "level",
    "n",
    "positives",
    "criterion",
    "measure",
    "value",
    "low",
    "high",
    "rank_low",
    "rank_high",
    "shortlist",
    "negatives",
]
MOST_LEVELS = 50
CACHED_SCORES = 10_000_000  # rows times measures


@dataclass
class Breakdown:
    """The ranks within levels.

    `left_out` has an entry for each column: the number of `levels` that were left out and of their `rows`,
    the names of the largest that are `too_small`, the number beyond the limit (`too_many`), and the number
    that were `kept`.
    """

    parts: list[pd.DataFrame] = field(default_factory=list)
    left_out: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def table(self) -> pd.DataFrame:
        if not self.parts:
            return pd.DataFrame(columns=COLUMNS)
        table = pd.concat(self.parts, ignore_index=True)
        # Under sampling weights, the share of positives does not follow from the numbers of rows.
        return table[[*COLUMNS, "prevalence"] if "prevalence" in table else COLUMNS]


def breakdown(
    columns: Mapping[str, pd.Series],
    names: Sequence[str],
    ranking_of: RankingOf,
    units: Units,
    *,
    patterns: Mapping[str, pd.Series],
    chosen: Sequence[criteria.Criterion],
    confidence: float,
    seed: int,
) -> Breakdown:
    """`patterns` holds the columns by which a category's negatives are chosen."""
    found = Breakdown()
    whole = ranking_of(names[0])
    for by, column in columns.items():
        levels = levels_of(column, whole.labels, whole.weights, patterns, banded=by == "frequency")
        kept, found.left_out[by] = _large_enough(levels, whole)
        for level in kept:
            ranking_within = _rankings_within(ranking_of, level)
            units_within = units.take(level.rows)
            part = ranking_within(names[0])
            about = {
                "by": by,
                "level": level.name,
                "n": part.n,
                "positives": int(part.labels.sum()),
                "negatives": level.negatives,
            }
            if part.weights is not None:
                about["prevalence"] = part.class_sizes[1] / part.size
            for criterion in chosen:
                if criteria.fitting([criterion.name], longest_list(part)):
                    estimates = Estimates(criterion, names, ranking_within, units_within, confidence)
                    found.parts.append(estimates.ranks(seed).assign(**about))
    return found


def _smaller_class(whole: Ranking, level: Level) -> float:
    """The effective size of the level's smaller class."""
    rows = np.bincount(whole.labels[level.rows], minlength=2).min()
    if whole.weights is None or rows < SMALL_CLASS:
        return float(rows)
    return min(whole.take(level.rows).effective_sizes)


def _large_enough(levels: Sequence[Level], whole: Ranking) -> tuple[list[Level], dict[str, Any]]:
    """The levels to rank within, and what is recorded of the others."""
    large: list[Level] = []
    small: list[Level] = []
    for level in sorted(levels, key=lambda level: -len(level.rows)):
        if _smaller_class(whole, level) >= SMALL_CLASS:
            large.append(level)
        else:
            small.append(level)

    largest = {level.name for level in large[:MOST_LEVELS]}
    kept = [level for level in levels if level.name in largest]
    covered = np.zeros(whole.n, np.bool_)
    for level in kept:
        covered[level.rows] = True
    # A single level that holds every row would only repeat the ranks of the whole.
    if len(levels) == 1 and covered.all():
        kept = []
    return kept, {
        "levels": len(levels) - len(largest),
        "rows": int((~covered).sum()),
        "too_small": [level.name for level in small[:MOST_LEVELS]],
        "too_many": len(large) - len(largest),
        "kept": len(kept),
    }


def _rankings_within(ranking_of: RankingOf, level: Level) -> RankingOf:
    return lru_cache(CACHED_SCORES // len(level.rows))(lambda name: ranking_of(name).take(level.rows))


def break_down(
    y_true: ArrayLike,
    scores: "pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike",
    by: "pd.DataFrame | pd.Series | ArrayLike",
    *,
    criterion: str | Sequence[str] = "auroc",
    dependence: Any = None,
    sample_weight: ArrayLike | None = None,
    pos_label: Any = None,
    confidence: float = TestOptions.confidence,
    partial_fpr: float = CurveOptions.partial_fpr,
    seed: int = TestOptions.seed,
) -> pd.DataFrame:
    """Rank scorers within each level of one or more columns, as in breakdown.tsv.

    Levels with fewer than 20 positives or 20 negatives are left out. A column in which only positives have
    a value holds categories. If `by` also has a column `pos` or `relation`, a category is compared with the
    negatives that have its usual values there, and otherwise with all negatives.

    The other arguments are as in `rank`.
    """
    check_share("confidence", confidence)
    score_columns = named_columns(scores)
    frame = pd.DataFrame(by)
    check_aligned(y_true=y_true, by=by, **{f"score {name}": values for name, values in score_columns.items()})
    check_index(y_true, dependence)
    labels = as_labels(y_true, pos_label=pos_label)
    check_class_sizes(labels)

    weights = as_weights(sample_weight, y_true)
    rankings = [
        Ranking.of(labels, as_scores(values, name), weights) for name, values in score_columns.items()
    ]
    order = row_order(rankings, dependence)
    ordered, units = in_order(rankings, dependence)
    ranking_by_name = dict(zip(score_columns, ordered, strict=True))
    columns = {str(name): values.iloc[order] for name, values in frame.items()}
    found = breakdown(
        columns,
        list(score_columns),
        ranking_by_name.__getitem__,
        units,
        patterns={name: columns[name] for name in PATTERN_COLUMNS if name in columns},
        chosen=criteria.named(criterion, partial_fpr),
        confidence=confidence,
        seed=seed,
    )
    return found.table
