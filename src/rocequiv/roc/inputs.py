"""Check the user's lists, arrays and pandas objects, and turn them into labels, scores and weights."""

import sys
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv.roc.ranking import Ranking

_EXACT_INTEGERS = 2**53  # a float holds every integer up to here
_WEIGHT_RANGE = (1e-30, 1e30)
_WIDEST_WEIGHT_RATIO = 1e9  # beyond it, a small weight is lost in the rounding of a sum


def as_labels(y_true: Any, *, pos_label: Any = None) -> NDArray[np.bool_]:
    """Return True for the positives.

    Labels other than False/True, 0/1 or -1/1 need `pos_label`; every other value is then negative.
    A missing label, or a `pos_label` that does not occur, is an InputError.
    """
    values = as_classes(y_true, "y_true")
    if pos_label is None and values.dtype == np.bool_:
        return values
    seen = set(values.tolist())
    if pos_label is None:
        if not (seen <= {0, 1} or seen <= {-1, 1}):
            raise InputError(f"y_true holds {listed(seen)}: say which is positive with pos_label.")
        pos_label = 1
    elif np.ndim(pos_label) or pos_label not in seen:
        raise InputError(f"pos_label {pos_label!r} is not a value of y_true, which holds {listed(seen)}.")
    return np.asarray(values == pos_label, dtype=np.bool_)


def as_classes(values: Any, name: str) -> NDArray:
    """Return class labels of any type as a vector. A missing label is an InputError."""
    array = _vector(values, name)
    if array.dtype.kind == "O":
        missing = np.array([_is_missing(value) for value in array], dtype=np.bool_)
    else:
        missing = array != array
    if missing.any():
        raise InputError(
            f"{name} lacks {missing.sum()} of its labels, the first at position {missing.argmax()}."
        )
    return array


def as_codes(values: Any, name: str) -> NDArray[np.intp]:
    """Number the distinct values in their own order. A missing value is an InputError."""
    try:
        return np.unique(as_classes(values, name), return_inverse=True)[1]
    except TypeError:
        raise InputError(f"{name} must hold values that can be sorted: all text, or all numbers.") from None


def as_unit_names(values: Any) -> tuple[list[str], NDArray[np.intp]]:
    """The distinct values as sorted text, and each row's place among them; -1 for a missing or empty one."""
    import pandas as pd

    codes, distinct = pd.factorize(_vector(values, "dependence"))
    names = [str(value) for value in distinct.tolist()]
    ordered = sorted(set(names) - {""})
    place = {name: number for number, name in enumerate(ordered)}
    places = [place.get(name, -1) for name in names]
    places.append(-1)  # pandas gives a missing value the code -1, which reads this last entry
    return ordered, np.array(places, dtype=np.intp)[codes]


def as_scores(values: Any, name: str = "y_score") -> NDArray:
    """Return scores as a numeric vector, with NaN for None, pandas' NA and masked entries.

    The type is float64 unless that could merge distinct values: large integers stay integers.
    """
    array = _vector(values, name)
    if array.dtype.kind == "f" and not isinstance(getattr(values, "dtype", None), np.dtype):
        finite = array[np.isfinite(array)]
        if len(finite) and float(np.abs(finite).max()) >= _EXACT_INTEGERS:
            array = np.asarray(values, dtype=object).ravel()  # NumPy may have rounded integers among floats
    if array.dtype.kind not in "biuf":
        return _from_objects(array, name)
    if array.dtype.kind in "iu" and len(array) and max(int(array.max()), -int(array.min())) > _EXACT_INTEGERS:
        return array
    return array.astype(np.promote_types(array.dtype, np.float64), copy=False)


def as_weights(sample_weight: Any, y_true: Any) -> NDArray[np.float64] | None:
    """Return sampling weights as floats, or None if there are none or all of them are 1."""
    if sample_weight is None:
        return None
    check_aligned(y_true=y_true, sample_weight=sample_weight)
    weights = as_scores(sample_weight, "sample_weight").astype(np.float64, copy=False)
    wrong = np.flatnonzero(~(np.isfinite(weights) & (weights > 0)))
    if len(wrong):
        raise InputError(
            f"sample_weight must hold numbers above 0, but has {weights[wrong[0]]:g} at position {wrong[0]}. "
            "A weight is 1 / the row's chance of being in the sample. Leave out rows that should not count."
        )
    if np.all(weights == 1):
        return None
    smallest, largest = float(weights.min()), float(weights.max())
    lowest, highest = _WEIGHT_RANGE
    if largest > _WIDEST_WEIGHT_RATIO * smallest or smallest < lowest or largest > highest:
        raise InputError(
            f"sample_weight runs from {smallest:g} to {largest:g}. Weights must lie between {lowest:g} and "
            f"{highest:g}, and the largest may be at most {_WIDEST_WEIGHT_RATIO:g} times the smallest."
        )
    return weights


def check_aligned(**named_inputs: Any) -> None:
    """Raise an InputError unless the inputs have one length and, among pandas objects, one index."""
    lengths = {}
    for name, values in named_inputs.items():
        try:
            lengths[name] = len(values)
        except TypeError:
            raise InputError(f"{name} must be a list, an array or a Series.") from None
    if len(set(lengths.values())) > 1:
        sizes = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise InputError(f"The inputs differ in length: {sizes}.")
    indexed = [(name, values.index) for name, values in named_inputs.items() if hasattr(values, "iloc")]
    for name, index in indexed[1:]:
        if not index.equals(indexed[0][1]):
            raise InputError(
                f"The indexes of {indexed[0][0]} and {name} disagree. Align them with reindex(), "
                "or pass to_numpy() to match rows by position."
            )


def check_index(y_true: Any, dependence: Any) -> None:
    """Units in a Series or DataFrame must belong to the same rows as the labels."""
    if hasattr(dependence, "iloc"):
        check_aligned(y_true=y_true, dependence=dependence)


def check_class_sizes(labels: NDArray[np.bool_], at_least: int = 2) -> None:
    """Raise an InputError if a class is too small. Tests and intervals need 2 of each, a curve 1."""
    positives = int(np.count_nonzero(labels))
    negatives = len(labels) - positives
    if min(positives, negatives) < at_least:
        raise InputError(
            f"Each class needs at least {at_least} of the candidates, "
            f"but there are {positives} positive and {negatives} negative."
        )


def check_share(name: str, value: float, *, ends: bool = False) -> None:
    """Raise an InputError unless 0 < value < 1, or 0 <= value <= 1 with `ends`."""
    if not isinstance(value, Real) or not (0 <= value <= 1 if ends else 0 < value < 1):
        allowed = "from 0 to 1" if ends else "above 0 and below 1"
        raise InputError(f"{name} must be a number {allowed}, not {value!r}.")


def check_integer(name: str, value: int, at_least: int) -> None:
    """Raise an InputError unless the value is a whole number of at least that size."""
    if not isinstance(value, Integral) or value < at_least:
        raise InputError(f"{name} must be a whole number of at least {at_least}, not {value!r}.")


def rank(y_true: Any, y_score: Any, *, pos_label: Any = None) -> Ranking:
    """Check labels and scores and rank them. Each class must occur."""
    check_aligned(y_true=y_true, y_score=y_score)
    labels = as_labels(y_true, pos_label=pos_label)
    check_class_sizes(labels, 1)
    return Ranking.of(labels, as_scores(y_score))


def listed(values: Any) -> str:
    """The first few of some labels, for a message."""
    shown = sorted(map(repr, values))
    if len(shown) > 6:
        shown = [*shown[:6], "..."]
    return ", ".join(shown) or "nothing"


def _vector(values: Any, name: str) -> NDArray:
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()  # None where masked
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must be one-dimensional, but holds sequences.") from None
    is_one_column = array.ndim == 2 and array.shape[1] == 1
    if array.ndim != 1 and not is_one_column:
        found = f"of shape {array.shape}" if array.ndim else f"a {type(values).__name__}"
        raise InputError(f"{name} must be a one-dimensional list, array or Series, not {found}.")
    if array.dtype.kind in "US":  # among text, NumPy would turn 1 into "1" and NaN into "nan"
        array = np.asarray(values, dtype=object)
    return array[:, 0] if is_one_column else array


def _is_missing(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return value is None or (pandas is not None and value is pandas.NA) or bool(value != value)


def _from_objects(array: NDArray, name: str) -> NDArray[np.float64]:
    scores = np.full(len(array), np.nan)
    originals: dict[float, Any] = {}
    for position, value in enumerate(array):
        if _is_missing(value):
            continue
        if array.dtype.kind != "O" or not isinstance(value, Real | Decimal | np.bool_):
            raise InputError(f"{name} must hold numbers, but has {value!r} at position {position}.")
        exact: Any = value.item() if isinstance(value, np.generic) else value
        try:
            scores[position] = rounded = float(exact)
        except OverflowError:
            raise InputError(f"{name} has a number too large for a float at position {position}.") from None
        if originals.setdefault(rounded, exact) != exact:
            raise InputError(
                f"{name} holds {originals[rounded]!r} and {exact!r}, which would tie as floats. "
                "Pass their ranks instead."
            )
    return scores
