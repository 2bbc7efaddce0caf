"""Run or pool the folds, and compare the models out of fold."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from rocequiv._base.errors import InputError
from rocequiv.choice.criteria import criterion
from rocequiv.choice.estimates import Estimates
from rocequiv.clustering.options import ClusterOptions
from rocequiv.combine.folds import FoldResult, fit_fold, fit_model
from rocequiv.combine.model import Model
from rocequiv.combine.options import LEARNERS, SELECTIONS, CombineOptions
from rocequiv.equivalence import TestOptions
from rocequiv.equivalence.effects import DEFAULT_MARGIN
from rocequiv.equivalence.multiplicity import ALPHA
from rocequiv.roc import RocCurve, pecina_average_precision
from rocequiv.roc.inputs import as_labels, as_weights, check_share
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import Units, units_of

_CRITERIA_COLUMNS = [
    "auroc",
    "average_precision",
    "auroc_low",
    "auroc_high",
    "average_precision_low",
    "average_precision_high",
    "auroc_gain",
    "auroc_gain_low",
    "auroc_gain_high",
    "average_precision_gain",
    "average_precision_gain_low",
    "average_precision_gain_high",
]


@dataclass(frozen=True, eq=False)
class Combination:
    """The outcome of cross-validation.

    Attributes
    ----------
    table : one row per model, as in combined.tsv, beginning with `best_single` and `combined`
    predictions : one row per candidate: `fold`, `label`, the `probability` that `combined` gives it, and
        its percentile within the fold under each model, from which `table` is computed. All out of fold
    selections : `fold selection measure`, one row for each measure that a fold chose
    model : `combined` refitted on all candidates; None if `merge_folds` was not given it
    """

    table: pd.DataFrame
    predictions: pd.DataFrame
    selections: pd.DataFrame
    model: Model | None


def cross_validate(
    y_true: ArrayLike,
    scores: pd.DataFrame,
    options: CombineOptions | None = None,
    *,
    method: str = "antoch_paired",
    test_options: TestOptions | None = None,
    alpha: float = ALPHA,
    groups: int = ClusterOptions.groups,
    linkage: str = ClusterOptions.linkage,
    adjust: str = ClusterOptions.adjust,
    confidence: float = 0.95,
    seed: int = 0,
    metadata: Mapping[str, Any] | None = None,
    margin: float = DEFAULT_MARGIN,
    dependence: Any = None,
    sample_weight: Any = None,
    fold_units: Any = None,
) -> Combination:
    """Combine the measures in several ways, and compare each out of fold with the best single one.

    Parameters
    ----------
    y_true : labels, as 0/1, -1/1 or booleans
    scores : one column per measure, larger meaning positive; missing and infinite scores are fine
    method, test_options, alpha, groups, linkage, adjust : how each training set compares and clusters
        the measures; see `compare` and `cluster`
    metadata : JSON data to keep in the model
    margin : of the selection "bundles"
    dependence : as in `roc_test`. Folds keep units whole, and tests and intervals allow for them
    sample_weight : as in `roc_test`. The models are fitted to the whole list, and judged on it
    fold_units : the units that the folds keep whole, if they are not those of `dependence`. With
        `dependence=word_units(y_true, words)`, pass `fold_units=words`, so that no word is split

    The result depends on the order of the rows and on `seed`, and not on the order of the columns.
    It equals that of `fit_fold` for each fold, `fit_model` and `merge_folds`.
    """
    check_share("confidence", confidence)
    options = options or CombineOptions()
    settings: dict[str, Any] = {
        "method": method,
        "test_options": test_options,
        "seed": seed,
        "alpha": alpha,
        "groups": groups,
        "linkage": linkage,
        "adjust": adjust,
        "margin": margin,
        "dependence": dependence,
        "sample_weight": sample_weight,
    }
    folds = [
        fit_fold(y_true, scores, fold, options, fold_units=fold_units, **settings)
        for fold in range(1, options.folds + 1)
    ]
    model = fit_model(y_true, scores, options, metadata=metadata, **settings)
    combination = merge_folds(
        y_true,
        folds,
        model,
        confidence=confidence,
        dependence=dependence,
        sample_weight=sample_weight,
    )
    combination.predictions.index = pd.DataFrame(scores).index
    return combination


def merge_folds(
    y_true: ArrayLike,
    folds: Iterable[FoldResult],
    model: Model | None = None,
    *,
    confidence: float = 0.95,
    seed: int = 0,
    dependence: Any = None,
    sample_weight: Any = None,
) -> Combination:
    """Pool the results of all folds, given in any order. The result does not depend on `seed`."""
    labels = as_labels(y_true)
    units = units_of(dependence, labels, sample_weight=as_weights(sample_weight, y_true))
    folds = sorted((result for result in folds if len(result.rows)), key=lambda result: result.fold)
    _check_complete(folds, len(labels))
    recipes = _recipes(folds[0].combined)

    def out_of_fold(result: FoldResult) -> pd.DataFrame:
        percentiles = result.percentiles | {"combined": result.percentiles["_".join(result.combined)]}
        leading = {
            "fold": result.fold,
            "label": labels[result.rows].astype(int),
            "probability": result.probabilities,
        }
        return pd.DataFrame(leading | {name: percentiles[name] for name in recipes}, index=result.rows)

    predictions = pd.concat(map(out_of_fold, folds)).sort_index().reset_index(drop=True)
    selections = pd.DataFrame(
        [(f.fold, chosen, name) for f in folds for chosen, names in f.measures.items() for name in names],
        columns=["fold", "selection", "measure"],
    )
    rankings = {name: Ranking.of(labels, predictions[name].to_numpy(), units.weights) for name in recipes}
    table = _evaluate(rankings, units, confidence)
    table[["selection", "learner"]] = list(recipes.values())
    table["n_measures"] = table["selection"].map(selections["selection"].value_counts() / len(folds))
    return Combination(table, predictions, selections, model)


def _check_complete(folds: list[FoldResult], candidates: int) -> None:
    rows = sorted(row for result in folds for row in result.rows.tolist())
    if rows != list(range(candidates)) or len({result.combined for result in folds}) != 1:
        raise InputError("The folds must come from one cross-validation and hold every candidate once.")


def _recipes(combined: tuple[str, str]) -> dict[str, tuple[str, str]]:
    """Each model's selection and learner, in the order of the table's rows."""
    recipes = {
        "best_single": ("best_single", "none"),
        "combined": combined,
        "best_single_by_precision": ("best_single_by_precision", "none"),
    }
    for selection in [*SELECTIONS, combined[0]]:
        for learner in LEARNERS:
            recipes[f"{selection}_{learner}"] = (selection, learner)
    return recipes


def _evaluate(rankings: Mapping[str, Ranking], units: Units, confidence: float) -> pd.DataFrame:
    """Each model's criteria and its gains over `best_single`, with intervals as in ranks.tsv."""
    models = list(rankings)
    columns = {}
    for name in ("auroc", "average_precision"):
        found = Estimates(criterion(name), sorted(models), rankings.__getitem__, units, confidence)
        columns[name] = found.values
        columns[f"{name}_low"], columns[f"{name}_high"] = found.intervals()
        baseline = found.names.index("best_single")
        gain = found.lead[baseline]
        half_width = units.quantile(confidence) * found.errors[baseline]
        columns[f"{name}_gain"] = gain
        columns[f"{name}_gain_low"] = gain - half_width
        columns[f"{name}_gain_high"] = gain + half_width
    table = pd.DataFrame(columns, index=sorted(models)).loc[models, _CRITERIA_COLUMNS]
    table["pecina_average_precision"] = [
        pecina_average_precision(RocCurve(rankings[name])) for name in models
    ]
    return table.reset_index(names="model")
