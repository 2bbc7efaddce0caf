"""The canonical order of the rows, which the caller's own order cannot affect."""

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
    """Order the rows by `row_key` if there is one, then by label, each ranking, their units and weights.

    Rows that still tie are interchangeable.
    """
    labels = rankings[0].labels
    key = labels.astype(np.int64)
    if row_key is not None:
        check_aligned(y_true=labels, row_key=row_key)
        key += 2 * as_codes(row_key, "row_key")
    columns = [ranking.block for ranking in rankings]
    columns += [codes + 1 for codes in unit_codes(dependence, labels).values()]
    weights = _weights(rankings, dependence)
    if weights is not None:
        columns.append(np.unique(weights, return_inverse=True)[1])
    for codes in columns:
        distinct, key = np.unique(key * (int(codes.max()) + 1) + codes, return_inverse=True)
        if len(distinct) == len(key):
            break
    return np.argsort(key)


def in_order(
    rankings: Sequence[Ranking], dependence: Any = None, row_key: ArrayLike | None = None
) -> tuple[list[Ranking], Units]:
    """The same rankings, and their units, with the rows in that order. All get the same sampling weights."""
    order = row_order(rankings, dependence, row_key)
    labels = rankings[0].labels
    units = units_of(dependence, labels, order, sample_weight=_weights(rankings, dependence)).take(order)
    labels = labels[order]
    ordered = [Ranking(labels, ranking.block[order], ranking.values, units.weights) for ranking in rankings]
    return ordered, units


def _weights(rankings: Sequence[Ranking], dependence: Any) -> NDArray[np.float64] | None:
    if rankings[0].weights is None and isinstance(dependence, Units):
        return dependence.weights
    return rankings[0].weights
