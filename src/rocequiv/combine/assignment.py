"""Which fold of the cross-validation each candidate belongs to."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocequiv._base.errors import InputError
from rocequiv.roc.inputs import as_labels, as_weights, check_class_sizes
from rocequiv.roc.units import Units, units_of


def assign_folds(
    y_true: ArrayLike, folds: int, seed: int = 0, *, dependence: Any = None, sample_weight: Any = None
) -> NDArray[np.intp]:
    """Each candidate's fold, from 1, with both classes spread evenly and each unit kept whole.

    Of two grouping columns, the one with fewer degrees of freedom is kept whole. Raises InputError unless
    every fold gets a candidate of each class and leaves two to train on.
    """
    labels = as_labels(y_true)
    try:
        check_class_sizes(labels, max(folds, math.ceil(2 * folds / (folds - 1))))
    except InputError as error:
        advice = "Lower combine.folds, or label more." if folds > 3 else "Label more."
        raise InputError(f"Cannot combine measures in {folds} folds. {error} {advice}") from None
    units = units_of(dependence, labels, sample_weight=as_weights(sample_weight, y_true))
    if units:
        fewest_folds = 2 if units.automatic else folds
        for count in range(folds, fewest_folds - 1, -1):
            assigned = _by_unit(units, count, seed)
            if _is_usable(assigned, labels, count):
                return assigned + 1
        if not units.automatic:
            raise InputError(
                f"Cannot combine measures in {folds} folds: too few values of {units.leading!r} hold each "
                "class. Lower combine.folds, or leave that column out of dependence."
            )
    return _by_row(labels, units.weights, folds, seed) + 1


def describe_folds(assigned: NDArray[np.intp], units: Units) -> str:
    """What the folds keep whole, as a sentence."""
    count = int(assigned.max())
    if not units:
        return f"The {count} folds were stratified by class."
    column = units.leading
    codes = units.ways[column]
    splits_a_unit = len(np.unique(codes * (count + 1) + assigned)) > len(np.unique(codes))
    if splits_a_unit:
        return f"The {count} folds were drawn by row, since too few values of {column} hold each class."
    others = "".join(f" They do not allow for {other}." for other in units.ways if other != column)
    return f"Each of the {count} folds kept the rows of one {column} together.{others}"


def _by_unit(units: Units, folds: int, seed: int) -> NDArray[np.intp]:
    """Place the largest unit first, and each in the fold where it adds least to the classes' imbalance."""
    codes = units.ways[units.leading]
    shares = units.shares(codes).T
    shuffled = np.random.default_rng(seed).permutation(len(shares))
    loads = np.zeros((folds, 2))
    fold_of = np.empty(len(shares), np.intp)
    for unit in shuffled[np.argsort(-shares[shuffled].max(axis=1), kind="stable")]:
        # No matrix product: its last digit depends on the processor, and would decide between equal folds.
        fold_of[unit] = np.argmin((loads * shares[unit]).sum(axis=1))
        loads[fold_of[unit]] += shares[unit]
    return fold_of[codes]


def _is_usable(assigned: NDArray[np.intp], labels: NDArray[np.bool_], folds: int) -> bool:
    """Whether every fold has a candidate of each class, and leaves two of each to train on."""
    held_out = np.bincount(assigned + folds * labels, minlength=2 * folds).reshape(2, folds)
    left_to_train = held_out.sum(axis=1, keepdims=True) - held_out
    return bool(held_out.min() >= 1 and left_to_train.min() >= 2)


def _by_row(
    labels: NDArray[np.bool_], weights: NDArray[np.float64] | None, folds: int, seed: int
) -> NDArray[np.intp]:
    """Give the rows to the folds in turn, so that each fold gets its share of every class and weight."""
    order = np.random.default_rng(seed).permutation(len(labels))
    if weights is not None:
        order = order[np.argsort(weights[order], kind="stable")]
    order = order[np.argsort(labels[order], kind="stable")]
    assigned = np.empty(len(labels), dtype=np.intp)
    assigned[order] = np.arange(len(labels)) % folds
    return assigned
