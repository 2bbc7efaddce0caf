"""Holding the commonest words fixed, so that a few articles or light verbs do not leave every answer open.

Such words occur in every corpus of their language, so nobody needs a result for a list without them. A
survey includes the large cities with certainty for the same reason. docs/dependence.md has the evidence.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rocequiv._base.errors import InputError
from rocequiv.roc.inputs import as_labels, as_unit_names, as_weights, check_aligned, check_class_sizes
from rocequiv.roc.ranking import tally

ENOUGH_DEGREES = 25
_LEAST_ROWS = 5
_LEAST_SHARE = 0.02


def commonest_words(
    words: ArrayLike, labels: NDArray[np.bool_], weights: NDArray[np.float64] | None
) -> list[str]:
    """The words of one column that are held fixed, the most influential first.

    Words are taken until the column has 25 degrees of freedom. Only a word with at least 5 rows and at
    least 2% of one class can be taken.
    """
    names, codes = as_unit_names(words)
    # Rows without a word are counted in one more place at the end.
    places = np.where(codes < 0, len(names), codes)

    def by_class(values: NDArray[np.float64] | None) -> NDArray[np.float64]:
        size = len(names) + 1
        return tally(places + size * labels, values, 2 * size).reshape(2, size)

    class_sizes = tally(labels, weights, 2)
    rows = by_class(None)
    shares = by_class(weights) / class_sizes[:, None]
    is_common = ((rows >= _LEAST_ROWS) & (shares >= _LEAST_SHARE)).any(axis=0)[:-1]

    # A unit's influence on the variance is the sum of its squared shares of the two classes.
    of_words = np.square(shares).sum(axis=0)[:-1]
    of_rows = np.square((1 if weights is None else weights) / np.take(class_sizes, labels))
    is_whole = np.ones(len(names), np.bool_)
    stands_alone = codes < 0

    fixed = []
    for word in np.argsort(-of_words, kind="stable"):  # the names are sorted, which breaks ties
        if not is_common[word]:
            continue
        if _degrees(np.concatenate([of_words[is_whole], of_rows[stands_alone]])) >= ENOUGH_DEGREES:
            break
        fixed.append(names[word])
        is_whole[word] = False
        stands_alone |= codes == word
    return fixed


def _degrees(influences: NDArray[np.float64]) -> float:
    ordered = np.sort(influences)  # so that the order of the rows cannot touch the last digit
    return float(ordered.sum() ** 2 / np.square(ordered).sum())


def without(words: pd.Series, fixed: list[str]) -> pd.Series:
    """The same column with no value for the fixed words, which makes each of their rows a unit of its own."""
    return words.astype(object).where(~words.astype(str).isin(fixed), None)


def word_units(
    y_true: ArrayLike,
    words: "pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike",
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> pd.DataFrame:
    """The words of each row, with the commonest ones held fixed, to pass as `dependence=`.

    This is what the workflow uses under `dependence: auto`. Results then hold for lists in which the fixed
    words are about as common as here. Do not use it for patients or genes, which really are a sample.

    Parameters
    ----------
    words : one or two columns, such as `table[["w1", "w2"]]`
    sample_weight : sampling weights, by which a word's share is that in the whole list

    Returns
    -------
    The same columns, with None in place of each fixed word. `attrs["fixed"]` lists those for each column.

    Examples
    --------
    >>> words = {"w1": ["the"] * 100 + [f"word {row // 2}" for row in range(100)]}
    >>> word_units([0, 1] * 100, words).attrs["fixed"]
    {'w1': ['the']}
    """
    labels = as_labels(y_true, pos_label=pos_label)
    check_class_sizes(labels)
    if isinstance(words, Mapping):
        check_aligned(y_true=y_true, **{f"column {name}": values for name, values in words.items()})
    else:
        check_aligned(y_true=y_true, words=words)
    frame = pd.DataFrame(words)
    if not 1 <= frame.shape[1] <= 2 or not frame.columns.is_unique:
        raise InputError(f"words must be one column or two with different names, not {frame.shape[1]}.")
    weights = as_weights(sample_weight, y_true)
    fixed = {name: commonest_words(column, labels, weights) for name, column in frame.items()}
    units = pd.DataFrame({name: without(column, fixed[name]) for name, column in frame.items()})
    units.attrs["fixed"] = fixed
    return units
