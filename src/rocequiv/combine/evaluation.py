"""Run or pool the folds, and compare the models out of fold."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rocequiv._base.errors import InputError
from rocequiv.clustering.options import ClusterOptions
from rocequiv.combine.folds import FoldResult, fit_fold, fit_model
from rocequiv.combine.model import Model
from rocequiv.combine.options import LEARNERS, SELECTIONS, CombineOptions
from rocequiv.combine.scale import Floats
from rocequiv.equivalence import TestOptions, delong
from rocequiv.equivalence.effects import DEFAULT_MARGIN
from rocequiv.equivalence.multiplicity import ALPHA
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.roc import Resamples, RocCurve, pecina_average_precision, roc_curve
from rocequiv.roc.inputs import as_labels, as_weights, check_share
from rocequiv.roc.units import units_of

RESAMPLES = 1000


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
        seed=seed,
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
    """Pool the results of all folds, given in any order. `seed` draws the resamples."""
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
    curves = {name: roc_curve(labels, predictions[name], dependence=units) for name in recipes}
    table = _evaluate(curves, confidence, seed)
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


def _evaluate(curves: Mapping[str, RocCurve], confidence: float, seed: int) -> pd.DataFrame:
    units = curves["best_single"].units
    z = units.quantile(confidence)
    ends = [(1 - confidence) / 2, (1 + confidence) / 2]
    resampled = _resampled_average_precision(curves, seed)
    scorers = {
        name: Scorer(name, curve.ranking, TestOptions(), units=units) for name, curve in curves.items()
    }

    def percentiles(value: float, resamples: Floats) -> Floats:
        return value + units.widening(confidence) * (np.quantile(resamples, ends) - value)

    rows = []
    for name, curve in curves.items():
        gain, error, _ = delong.difference(Pair(scorers[name], scorers["best_single"]))
        precision_gain = curve.average_precision - curves["best_single"].average_precision
        precision_gains = resampled[name] - resampled["best_single"]
        rows.append(
            {
                "model": name,
                "auroc": curve.auroc,
                "average_precision": curve.average_precision,
                **_limits("auroc", curve.auroc_interval(confidence)),
                **_limits(
                    "average_precision", percentiles(curve.average_precision, resampled[name]).clip(0, 1)
                ),
                "auroc_gain": gain,
                **_limits("auroc_gain", (gain - z * error, gain + z * error)),
                "average_precision_gain": precision_gain,
                **_limits("average_precision_gain", percentiles(precision_gain, precision_gains)),
                "pecina_average_precision": pecina_average_precision(curve),
            }
        )
    return pd.DataFrame(rows)


def _limits(name: str, interval: Iterable[float]) -> dict[str, float]:
    return dict(zip((f"{name}_low", f"{name}_high"), interval, strict=True))


def _resampled_average_precision(curves: Mapping[str, RocCurve], seed: int) -> dict[str, Floats]:
    """The same draws for every model."""
    first = curves["best_single"]
    values = {}
    draws = Resamples(first.ranking.labels, RESAMPLES, seed, dependence=first.units)
    for name, curve in curves.items():
        counts = (
            (fp.astype(np.float64), tp.astype(np.float64))
            for fp, tp in draws.counts(curve.ranking, corners=False)
        )
        values[name] = np.concatenate(
            [
                (np.diff(tp) * (tp / np.where(tp + fp > 0, tp + fp, 1))[:, 1:]).sum(axis=1) / tp[:, -1]
                for fp, tp in counts
            ]
        )
    return values
