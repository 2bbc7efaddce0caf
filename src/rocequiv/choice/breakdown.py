"""The ranks again within each level of a column: a tag pattern, a frequency band, a hospital."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rocequiv.choice import criteria
from rocequiv.choice.ranks import Estimates
from rocequiv.equivalence import TestOptions
from rocequiv.equivalence.comparison import named_columns
from rocequiv.equivalence.result import SMALL_CLASS
from rocequiv.roc.inputs import (
    as_labels,
    as_scores,
    as_unit_names,
    check_aligned,
    check_class_sizes,
    check_index,
)
from rocequiv.roc.ordering import in_order, row_order
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.summary import CurveOptions
from rocequiv.roc.units import Units

COLUMNS = "by level n positives criterion measure value low high rank_low rank_high shortlist".split()  # noqa: SIM905
MOST_LEVELS = 50
_MOST_NUMBERS, _BANDS = 12, 4
_CELLS_KEPT = 10_000_000
NO_VALUE = "(none)"


@dataclass
class Breakdown:
    """`left_out` has, for each column, how many levels were too small and how many rows they hold."""

    parts: list[pd.DataFrame] = field(default_factory=list)
    left_out: dict[str, dict[str, int]] = field(default_factory=dict)

    @property
    def table(self) -> pd.DataFrame:
        return (
            pd.concat(self.parts, ignore_index=True)[COLUMNS] if self.parts else pd.DataFrame(columns=COLUMNS)
        )


def levels(
    column: pd.Series, labels: NDArray[np.bool_], *, banded: bool = False
) -> Iterator[tuple[str, NDArray[np.intp]]]:
    """Each level with its rows. Many different numbers are cut into bands of about equal size.

    If no negative has a value, as with the kinds of a collocation, each level's positives meet all negatives.
    """
    names, codes = as_unit_names(column)
    numbers = pd.to_numeric(pd.Series(names, dtype=object), errors="coerce").to_numpy(np.float64)
    if np.isfinite(numbers).all() and len(names) and (banded or len(names) > _MOST_NUMBERS):
        names, codes = _bands(np.append(numbers, np.nan)[codes])
    order = np.argsort(codes, kind="stable")
    rows = np.split(order, np.searchsorted(codes[order], range(len(names))))
    if (codes[~labels] < 0).all():
        yield from (
            (name, np.union1d(own, np.flatnonzero(~labels)))
            for name, own in zip(names, rows[1:], strict=True)
        )
    else:
        yield from zip(names, rows[1:], strict=True)
        yield from [(NO_VALUE, rows[0])] if len(rows[0]) else []


def _bands(values: NDArray[np.float64]) -> tuple[list[str], NDArray[np.intp]]:
    known = np.sort(values[~np.isnan(values)])
    ends = np.unique(np.quantile(known, np.arange(1, _BANDS + 1) / _BANDS, method="lower"))
    names = []
    for start, stop in pairwise([0, *np.searchsorted(known, ends, "right")]):
        low, high = known[start], known[stop - 1]
        names.append(f"{low:.10g}" if low == high else f"{low:.10g} to {high:.10g}")
    return names, np.where(np.isnan(values), -1, np.searchsorted(ends, values))


def breakdown(
    columns: Mapping[str, pd.Series],
    names: Sequence[str],
    ranking_of: Callable[[str], Ranking],
    units: Units,
    chosen: Sequence[criteria.Criterion],
    confidence: float,
    seed: int,
) -> Breakdown:
    found, labels = Breakdown(), ranking_of(names[0]).labels
    for by, column in columns.items():
        every = dict(levels(column, labels, banded=by == "frequency"))
        large = [
            level
            for level, rows in every.items()
            if np.bincount(labels[rows], minlength=2).min() >= SMALL_CLASS
        ]
        large = sorted(large, key=lambda level: -len(every[level]))[:MOST_LEVELS]
        kept = {level: rows for level, rows in every.items() if level in large and len(every) > 1}
        covered = len(np.unique(np.concatenate([[], *(every[level] for level in large)])))
        found.left_out[by] = {"levels": len(every) - len(large), "rows": len(labels) - covered}
        for level, rows in kept.items():
            own, own_units = labels[rows], units.take(rows) if units else units
            within = lru_cache(_CELLS_KEPT // len(rows))(partial(_within, ranking_of, rows, own))
            for each in chosen:
                if criteria.fitting([each.name], len(rows)):
                    table = Estimates(each, names, within, own_units, confidence).ranks(seed)
                    found.parts.append(
                        table.assign(by=by, level=level, n=len(rows), positives=int(own.sum()))
                    )
    return found


def _within(
    ranking_of: Callable[[str], Ranking], rows: NDArray[np.intp], labels: NDArray[np.bool_], name: str
) -> Ranking:
    """The ranking of some rows, by counting: the order of the tie blocks is known already."""
    whole = ranking_of(name)
    block, used = whole.block[rows], np.zeros(len(whole.values), np.bool_)
    used[block] = True
    return Ranking(labels, (np.cumsum(used) - 1)[block], whole.values[used])


def break_down(
    y_true: ArrayLike,
    scores: "pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike",
    by: "pd.DataFrame | pd.Series | ArrayLike",
    *,
    criterion: str | Sequence[str] = "auroc",
    dependence: Any = None,
    pos_label: Any = None,
    confidence: float = TestOptions.confidence,
    partial_fpr: float = CurveOptions.partial_fpr,
    seed: int = TestOptions.seed,
) -> pd.DataFrame:
    """`rank` within each level of one or more columns, as in breakdown.tsv.

    Levels with fewer than 20 of a class are left out.
    """
    columns, frame = named_columns(scores), pd.DataFrame(by)
    check_aligned(y_true=y_true, by=by, **{f"score {name}": values for name, values in columns.items()})
    check_index(y_true, dependence)
    labels = as_labels(y_true, pos_label=pos_label)
    check_class_sizes(labels)
    rankings = [Ranking.of(labels, as_scores(values, name)) for name, values in columns.items()]
    order, (ordered, units) = row_order(rankings, dependence), in_order(rankings, dependence)
    named = {str(name): values.iloc[order] for name, values in frame.items()}
    ranking_of = dict(zip(columns, ordered, strict=True)).__getitem__
    chosen = criteria.named(criterion, partial_fpr)
    return breakdown(named, list(columns), ranking_of, units, chosen, confidence, seed).table
