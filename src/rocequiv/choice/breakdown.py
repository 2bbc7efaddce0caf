"""The ranks again within each level of a column, such as a tag pattern, a frequency band or a hospital."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rocequiv.choice import criteria
from rocequiv.choice.estimates import Estimates, RankingOf
from rocequiv.choice.levels import PATTERN_COLUMNS, Codes, Level, levels_of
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
from rocequiv.roc.units import INDEPENDENT, Units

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


FixedWords = dict[str, list[str]]


@dataclass
class Breakdown:
    """The ranks within levels.

    `left_out` has an entry for each column: the number of `levels` that were left out and of their `rows`,
    the names of the largest that are `too_small` and of those in which `one_unit` holds a whole class, the
    number beyond the limit (`too_many`), and the number that were `kept`. `fixed` has the words that were
    held fixed, by column and level.
    """

    parts: list[pd.DataFrame] = field(default_factory=list)
    left_out: dict[str, dict[str, Any]] = field(default_factory=dict)
    fixed: dict[str, dict[str, FixedWords]] = field(default_factory=dict)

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
    word_units_of: Callable[[Codes], tuple[Units, FixedWords]] | None = None,
) -> Breakdown:
    """Rank within the levels of `columns`.

    `patterns` holds the columns by which a category's negatives are chosen. `word_units_of` finds the units
    of some rows anew, since each level has commonest words of its own.
    """
    found = Breakdown()
    whole = ranking_of(names[0])
    for by, column in columns.items():
        levels = levels_of(column, whole.labels, whole.weights, patterns, banded=by == "frequency")
        kept, found.left_out[by] = _large_enough(levels, whole, INDEPENDENT if word_units_of else units)
        for level in kept:
            ranking_within = _rankings_within(ranking_of, level)
            units_within, fixed = word_units_of(level.rows) if word_units_of else (units.take(level.rows), {})
            if fixed:
                found.fixed.setdefault(by, {})[level.name] = fixed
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


def _rests_on_one_unit(units: Units, level: Level) -> bool:
    """Whether one of several units holds a whole class, so that no interval can allow for the others."""
    dropped = units.take(level.rows).dropped
    return any(np.ptp(units.ways[column][level.rows]) > 0 for column in dropped)


def _large_enough(
    levels: Sequence[Level], whole: Ranking, units: Units
) -> tuple[list[Level], dict[str, Any]]:
    """The levels to rank within, and what is recorded of the others."""
    large: list[Level] = []
    small: list[Level] = []
    one_unit: list[Level] = []
    for level in sorted(levels, key=lambda level: -len(level.rows)):
        if _smaller_class(whole, level) < SMALL_CLASS:
            small.append(level)
        elif _rests_on_one_unit(units, level):
            one_unit.append(level)
        else:
            large.append(level)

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
        "one_unit": [level.name for level in one_unit[:MOST_LEVELS]],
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

    Levels with fewer than 20 positives or 20 negatives are left out, and so are those in which one of several
    units holds a whole class.

    A column in which only positives have a value holds categories. If `by` also has a column `pos` or
    `relation`, a category meets the negatives that have its usual values there, and otherwise all negatives.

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
