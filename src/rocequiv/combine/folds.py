"""One fold of the cross-validation, and the final fit on all candidates."""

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
from rocequiv.combine.assignment import assign_folds, describe_folds
from rocequiv.combine.model import Model, score_columns
from rocequiv.combine.options import LEARNERS, SELECTIONS, CombineOptions, SelectionSettings
from rocequiv.combine.scale import Floats
from rocequiv.combine.training import Training
from rocequiv.roc.inputs import as_labels, as_weights, check_aligned, check_class_sizes, check_index
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import Units, units_of

KIND = "fold result"
VERSION = 1


@dataclass(frozen=True, eq=False)
class FoldResult:
    """What the models trained on the other folds say about one fold.

    Attributes
    ----------
    fold : its number, from 1
    rows : the positions of its candidates
    percentiles : for each model, the candidates' midranks within the fold, divided by the fold's size.
        Unlike the scores of different measures or fits, these can be pooled over folds
    probabilities : those of the model `combined`
    measures : those that each selection chose, and the best single ones
    combined : the selection and the learner of the model `combined`
    kept_whole : which units the folds kept whole, as a sentence; empty if there are no units
    """

    fold: int
    rows: NDArray[np.intp]
    percentiles: dict[str, Floats]
    probabilities: Floats
    measures: dict[str, tuple[str, ...]]
    combined: tuple[str, str]
    kept_whole: str = ""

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
                document.get("kept_whole", ""),
            )

        return stored.load(path, KIND, VERSION, build)


def fit_fold(
    y_true: ArrayLike,
    scores: pd.DataFrame,
    fold: int,
    options: CombineOptions | None = None,
    *,
    dependence: Any = None,
    sample_weight: Any = None,
    fold_units: Any = None,
    **settings: Any,
) -> FoldResult:
    """Choose measures and fit every model without fold `fold` (1 to `options.folds`), then score it.

    `scores` holds all candidates, oriented. The other arguments are those of `cross_validate`.
    """
    options = options or CombineOptions()
    selecting = SelectionSettings(**settings)
    if fold not in range(1, options.folds + 1):
        raise InputError(f"fold must be from 1 to {options.folds}, not {fold!r}.")
    labels, columns, units = _checked(y_true, scores, dependence, sample_weight)
    check_index(y_true, fold_units)
    whole = units if fold_units is None else units_of(fold_units, labels, sample_weight=units.weights)
    assigned = assign_folds(labels, options.folds, selecting.seed, dependence=whole)
    held_out = assigned == fold
    combined = options.selection, options.learner
    if not held_out.any():  # the units were enough for fewer folds only
        return FoldResult(int(fold), np.flatnonzero(held_out), {}, np.zeros(0), {}, combined)
    training_scores = {name: values[~held_out] for name, values in columns.items()}
    training = Training(labels[~held_out], training_scores, options, selecting, fold, units.take(~held_out))
    test = pd.DataFrame({name: values[held_out] for name, values in columns.items()})

    singles = {"best_single": training.best_first[0], "best_single_by_precision": training.best_by_precision}
    measures: dict[str, tuple[str, ...]] = {model: (name,) for model, name in singles.items()}
    outputs = {model: test[name].to_numpy() for model, name in singles.items()}
    for selection in dict.fromkeys([*SELECTIONS, options.selection]):
        measures[selection] = training.choose(selection)
        for learner in LEARNERS:
            outputs[f"{selection}_{learner}"] = training.fit(measures[selection], learner).log_odds(test)
    weights = None if units.weights is None else units.weights[held_out]
    return FoldResult(
        fold=int(fold),
        rows=np.flatnonzero(held_out),
        percentiles={model: _percentiles(values, weights) for model, values in outputs.items()},
        probabilities=scipy.special.expit(outputs[f"{options.selection}_{options.learner}"]),
        measures=measures,
        combined=combined,
        kept_whole=describe_folds(assigned, whole) if whole else "",
    )


def fit_model(
    y_true: ArrayLike,
    scores: pd.DataFrame,
    options: CombineOptions | None = None,
    *,
    metadata: Mapping[str, Any] | None = None,
    dependence: Any = None,
    sample_weight: Any = None,
    **settings: Any,
) -> Model:
    """Build the model `combined` from all candidates, as `fit_fold` does from its training folds."""
    options = options or CombineOptions()
    labels, columns, units = _checked(y_true, scores, dependence, sample_weight)
    training = Training(labels, columns, options, SelectionSettings(**settings), 0, units)
    model = training.fit(training.choose(options.selection), options.learner)
    return replace(model, metadata=dict(metadata or {}))


def _checked(
    y_true: ArrayLike, scores: pd.DataFrame, dependence: Any, sample_weight: Any
) -> tuple[NDArray[np.bool_], dict[str, Floats], Units]:
    columns = score_columns(scores)
    check_aligned(y_true=y_true, scores=pd.DataFrame(scores))
    check_index(y_true, dependence)
    if len(columns) < 2:
        raise InputError(f"Combining needs at least 2 measures, but there are {len(columns)}.")
    labels = as_labels(y_true)
    check_class_sizes(labels)
    return labels, columns, units_of(dependence, labels, sample_weight=as_weights(sample_weight, y_true))


def _percentiles(values: Floats, weights: Floats | None) -> Floats:
    ranking = Ranking.of(np.zeros(len(values), dtype=np.bool_), values, weights)
    return ranking.midranks() / ranking.size
