"""An order of the rows that the caller's own cannot affect."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocequiv.roc.inputs import as_codes, check_aligned
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import Units, unit_codes, units_of


def row_order(
    rankings: Sequence[Ranking], dependence: Any = None, row_key: ArrayLike | None = None
) -> NDArray[np.intp]:
    """Rows by `row_key` if there is one, by label, by each ranking and by their units.

    Rows that still tie are interchangeable.
    """
    labels = rankings[0].labels
    key = labels.astype(np.int64)
    if row_key is not None:
        check_aligned(y_true=labels, row_key=row_key)
        key += 2 * as_codes(row_key, "row_key")
    for codes in (
        *(ranking.block for ranking in rankings),
        *(c + 1 for c in unit_codes(dependence, labels).values()),
    ):
        distinct, key = np.unique(key * (int(codes.max()) + 1) + codes, return_inverse=True)
        if len(distinct) == len(key):
            break
    return np.argsort(key)


def in_order(
    rankings: Sequence[Ranking], dependence: Any = None, row_key: ArrayLike | None = None
) -> tuple[list[Ranking], Units]:
    """The same rankings, and their units, with the rows in that order."""
    order = row_order(rankings, dependence, row_key)
    units, labels = units_of(dependence, rankings[0].labels, order), rankings[0].labels[order]
    ordered = [Ranking(labels, ranking.block[order], ranking.values) for ranking in rankings]
    return ordered, units.take(order) if units else units
