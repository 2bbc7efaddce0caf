"""Whether combining the measures into one classifier helps, in sentences."""

import pandas as pd
from markupsafe import Markup

from rocequiv._base.text import percent
from rocequiv.report.overview import Overview
from rocequiv.report.wording import say

SELECTIONS = {
    "best_single": "the single one with the best AUROC",
    "best_single_by_precision": "the single one with the best average precision",
    "representatives": "the classes' representatives",
    "groups": "the best of each group",
    "bundles": "the best of each bundle",
    "spearman": "the best of each cluster by Spearman's correlation",
    "random": "as many as there are classes, at random",
    "all": "all of them",
}
LEARNERS = {"logistic": "logistic regression", "network": "a neural network", "none": "none"}


def combining(run: Overview) -> list[Markup]:
    """The verdict first, and then its details. Empty if no classifier was built."""
    if run.results.combined is None:
        return []
    table = run.results.combined.set_index("model")
    model = table.loc["combined"]
    single = table.loc["best_single"]
    verdict = say(
        "Combining {effect}: the change in AUROC is {gain:+.3f} "
        "({level} interval {low:+.3f} to {high:+.3f}).",
        effect=_effect(model),
        gain=model["auroc_gain"],
        level=percent(run.settings["confidence"]),
        low=model["auroc_gain_low"],
        high=model["auroc_gain_high"],
    )
    values = say(
        "Out of fold, combining {noun}s ({selection}) by {learner} reaches an AUROC of {model[auroc]:.3f} "
        "and an average precision of {model[average_precision]:.3f}, against {single[auroc]:.3f} and "
        "{single[average_precision]:.3f} for the best single {noun}.",
        noun=run.noun,
        selection=SELECTIONS[model["selection"]],
        learner=LEARNERS[model["learner"]],
        model=model,
        single=single,
    )
    baselines = say(
        "The same learner reaches {with_all:.3f} with all {noun}s, "
        "and {at_random:.3f} with as many as there are classes, picked at random.",
        noun=run.noun,
        with_all=table.at[f"all_{model['learner']}", "auroc"],
        at_random=table.at[f"random_{model['learner']}", "auroc"],
    )
    return [verdict, values, baselines]


def _effect(model: pd.Series) -> str:
    if model["auroc_gain_low"] > 0:
        return "helps"
    if model["auroc_gain_high"] < 0:
        return "does harm"
    return "is not shown to help"
