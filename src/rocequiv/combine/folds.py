"""One fold of the cross-validation, and the final fit on all candidates."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike, NDArray

from rocequiv._base.errors import InputError
from rocequiv.combine import stored
from rocequiv.combine.model import Model, score_columns
from rocequiv.combine.options import LEARNERS, SELECTIONS, CombineOptions, SelectionSettings
from rocequiv.combine.scale import Floats
from rocequiv.combine.training import Training
from rocequiv.roc.inputs import as_labels, check_aligned, check_class_sizes
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import Units, units_of

KIND, VERSION = "fold result", 1


@dataclass(frozen=True, eq=False)
class FoldResult:
    """What the models trained on the other folds say about one fold.

    Attributes
    ----------
    fold : its number, from 1
    rows : the positions of its candidates
    percentiles : for each model, the candidates' midranks within the fold over the fold's size.
        Unlike the scores of different measures or fits, these can be pooled over folds
    probabilities : those of the model `combined`
    measures : those that each selection chose, and the best single ones
    combined : the selection and the learner of the model `combined`
    """

    fold: int
    rows: NDArray[np.intp]
    percentiles: dict[str, Floats]
    probabilities: Floats
    measures: dict[str, tuple[str, ...]]
    combined: tuple[str, str]

    def save(self, path: str | Path) -> None:
        """Write the result as JSON."""
        lists = {
            "rows": self.rows.tolist(),
            "percentiles": {model: values.tolist() for model, values in self.percentiles.items()},
            "probabilities": self.probabilities.tolist(),
        }
        stored.save(path, KIND, VERSION, vars(self) | lists)

    @classmethod
    def load(cls, path: str | Path) -> "FoldResult":
        def build(document: dict[str, Any]) -> "FoldResult":
            selection, learner = document["combined"]
            return cls(
                document["fold"],
                np.array(document["rows"], dtype=np.intp),
                {model: np.array(values) for model, values in document["percentiles"].items()},
                np.array(document["probabilities"]),
                {name: tuple(measures) for name, measures in document["measures"].items()},
                (selection, learner),
            )

        return stored.load(path, KIND, VERSION, build)


def assign_folds(y_true: ArrayLike, folds: int, seed: int = 0, *, dependence: Any = None) -> NDArray[np.intp]:
    """Each candidate's fold, from 1, with both classes spread evenly and each unit kept whole.

    Of two ways, the one with fewer degrees of freedom is kept whole. Raises InputError unless every fold
    gets a candidate of each class and leaves two to train on.
    """
    labels = as_labels(y_true)
    least = max(folds, math.ceil(2 * folds / (folds - 1)))
    try:
        check_class_sizes(labels, least)
    except InputError as error:
        advice = "Lower combine.folds, or label" if folds > 3 else "Label"
        raise InputError(f"Cannot combine measures in {folds} folds. {error} {advice} more.") from None
    units = units_of(dependence, labels)
    for count in range(folds, 1 if units.automatic else folds - 1, -1) if units else ():
        whole = _deal_units(units, count, seed)
        sizes = np.bincount(whole + count * labels, minlength=2 * count).reshape(2, count)
        if sizes.min() >= 1 and (sizes.sum(axis=1, keepdims=True) - sizes).min() >= 2:
            return whole + 1
    if units and not units.automatic:
        raise InputError(
            f"Cannot combine measures in {folds} folds: too few values of {units.leading!r} hold each class. "
            "Lower combine.folds, or leave that column out of dependence."
        )
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    assigned = np.empty(len(labels), dtype=np.intp)
    assigned[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % folds + 1
    return assigned


def describe_folds(assigned: NDArray[np.intp], units: Units) -> str:
    """What the folds keep whole, as a sentence."""
    count = int(assigned.max())
    if not units:
        return f"The {count} folds were stratified by class."
    codes = units.ways[units.leading]
    if len(np.unique(codes * (count + 1) + assigned)) > len(np.unique(codes)):
        return (
            f"The {count} folds were drawn by row, since too few values of {units.leading} hold each class."
        )
    others = "".join(f" They do not allow for {way}." for way in units.ways if way != units.leading)
    return f"Each of the {count} folds kept the rows of one {units.leading} together.{others}"


def _deal_units(units: Units, folds: int, seed: int) -> NDArray[np.intp]:
    """The largest unit first, each to the fold where it adds least to the imbalance of the classes."""
    codes = units.ways[units.leading]
    shares = units.shares(codes).T
    shuffled = np.random.default_rng(seed).permutation(len(shares))
    loads, fold_of = np.zeros((folds, 2)), np.empty(len(shares), np.intp)
    for unit in shuffled[np.argsort(-shares[shuffled].max(axis=1), kind="stable")]:
        fold_of[unit] = np.argmin(loads @ shares[unit])
        loads[fold_of[unit]] += shares[unit]
    return fold_of[codes]


def fit_fold(
    y_true: ArrayLike,
    scores: pd.DataFrame,
    fold: int,
    options: CombineOptions | None = None,
    *,
    dependence: Any = None,
    **settings: Any,
) -> FoldResult:
    """Choose measures and fit every model without fold `fold` (1 to `options.folds`), then score it.

    `scores` holds all candidates, oriented. `settings` are those of `SelectionSettings`.
    """
    options, how = options or CombineOptions(), SelectionSettings(**settings)
    if fold not in range(1, options.folds + 1):
        raise InputError(f"fold must be from 1 to {options.folds}, not {fold!r}.")
    labels, columns = _checked(y_true, scores)
    units = units_of(dependence, labels)
    held_out = assign_folds(labels, options.folds, how.seed, dependence=units) == fold
    if not held_out.any():  # the units sufficed for fewer folds
        return FoldResult(
            int(fold), np.flatnonzero(held_out), {}, np.zeros(0), {}, (options.selection, options.learner)
        )
    training = Training(
        labels[~held_out],
        {name: values[~held_out] for name, values in columns.items()},
        options,
        how,
        fold,
        units.take(~held_out) if units else units,
    )
    test = pd.DataFrame({name: values[held_out] for name, values in columns.items()})

    singles = {"best_single": training.best_first[0], "best_single_by_precision": training.best_by_precision}
    measures: dict[str, tuple[str, ...]] = {model: (name,) for model, name in singles.items()}
    outputs = {model: test[name].to_numpy() for model, name in singles.items()}
    for selection in dict.fromkeys((*SELECTIONS, options.selection)):
        measures[selection] = training.choose(selection)
        for learner in LEARNERS:
            outputs[f"{selection}_{learner}"] = training.fit(measures[selection], learner).log_odds(test)
    return FoldResult(
        int(fold),
        np.flatnonzero(held_out),
        {model: _percentiles(values) for model, values in outputs.items()},
        scipy.special.expit(outputs[f"{options.selection}_{options.learner}"]),
        measures,
        (options.selection, options.learner),
    )


def fit_model(
    y_true: ArrayLike,
    scores: pd.DataFrame,
    options: CombineOptions | None = None,
    *,
    metadata: Mapping[str, Any] | None = None,
    dependence: Any = None,
    **settings: Any,
) -> Model:
    """Build the model `combined` from all candidates, as `fit_fold` does from its training folds."""
    options = options or CombineOptions()
    labels, columns = _checked(y_true, scores)
    training = Training(
        labels, columns, options, SelectionSettings(**settings), 0, units_of(dependence, labels)
    )
    model = training.fit(training.choose(options.selection), options.learner)
    return replace(model, metadata=dict(metadata or {}))


def _checked(y_true: ArrayLike, scores: pd.DataFrame) -> tuple[NDArray[np.bool_], dict[str, Floats]]:
    columns = score_columns(scores)
    check_aligned(y_true=y_true, scores=pd.DataFrame(scores))
    if len(columns) < 2:
        raise InputError(f"Combining needs at least 2 measures, but there are {len(columns)}.")
    labels = as_labels(y_true)
    check_class_sizes(labels)
    return labels, columns


def _percentiles(values: Floats) -> Floats:
    return Ranking.of(np.zeros(len(values), dtype=np.bool_), values).midranks() / len(values)
