"""The question about a list that is labelled only at its tops."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.questions import Answer, Question
from rocequiv._base.text import joined
from rocequiv.measures import get_measure, orient, score
from rocequiv.tables import Candidates, hints, names
from rocequiv.tables.problems import show

Floats = NDArray[np.float64]

# People who label the tops of lists mostly take the lists of these.
_USUAL_MEASURES = ("pmi", "t_score", "squared_log_likelihood_ratio", "chi_squared", "dice", "odds_ratio")
_SHALLOWEST = 5
_CHANCE = 1e-6  # that a top of this depth is all labelled, if rows are labelled at random
_NEARLY_ALL = 0.9
_FURTHER_LABELS = 500


def question_about_tops(whole: Candidates, labelled: NDArray[np.bool_]) -> Question | None:
    """`whole` is the list with its unlabelled rows, and `labelled` marks the others.

    Within the tops, a scorer meets its own mistakes and its rivals' hits, so it can seem far below chance.
    """
    lists = _ranked_lists(whole)
    eligible = _above_frequency_threshold(whole, labelled)
    share = labelled[eligible].mean()
    if share >= _NEARLY_ALL:
        return None
    tops = {name: eligible & _labelled_top(values, eligible & ~labelled) for name, values in lists.items()}
    least = max(_SHALLOWEST, math.log(_CHANCE) / math.log(share))
    tops = {name: top for name, top in tops.items() if top.sum() >= least}
    if not tops or 2 * np.any(list(tops.values()), axis=0).sum() < labelled.sum():
        return None
    depth = min(int(top.sum()) for top in tops.values())
    cause = (
        f"Only {labelled.sum():,} of the {len(labelled):,} rows have a label, and they are the tops of the "
        f"lists by {joined(map(show, tops))}. Curves on such rows alone can reverse the scorers' order."
    )
    more = {
        "annotation.further": True,
        "annotation.sample": min(_FURTHER_LABELS, math.ceil((~labelled).sum() / 2)),
        "annotation.design": "top",
        "annotation.blind": True,
    }
    exact = {"input.unlabelled": "negative", "criteria": [f"precision_at_{depth}"]}
    answers = [
        Answer(
            f"those scorers are to be judged by their precision in the top {depth:,}, which is exact", exact
        ),
        Answer("the labelled rows alone are to be compared", {"input.unlabelled": "left_out"}),
    ]
    if any(name in whole.frame for name in ("w1", "expression", "id")):
        answers.insert(0, Answer("a sample of the other rows is to be labelled first", more))
    return Question(cause, answers)


def _ranked_lists(whole: Candidates) -> Mapping[str, Floats]:
    """The own scores and some usual measures, turned so that higher means positive."""
    lists = {name: orient(whole.scores[name].to_numpy(), way) for name, way in whole.directions.items()}
    if "f" in whole.frame:
        computed: pd.DataFrame = score(whole.frame, _USUAL_MEASURES)
        for name in computed.columns.difference(list(lists)):
            lists[name] = orient(computed[name].to_numpy(), get_measure(name).direction)
    return lists


def _above_frequency_threshold(whole: Candidates, labelled: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The rows that are as frequent as some labelled one. To judge only those is sound."""
    if "f" in whole.frame:
        frequency = whole.frame["f"].to_numpy()
    elif found := [name for name in whole.scores if _is_frequency(name)]:
        frequency = whole.scores[found[0]].to_numpy()
    else:
        return np.ones(len(labelled), bool)
    return labelled | (frequency >= np.fmin.reduce(frequency[labelled]))


def _is_frequency(name: str) -> bool:
    return names.key(name) in (*names.ALIASES["f"], *hints.WEIGHTS) or "freq" in names.key(name)


def _labelled_top(values: Floats, unlabelled: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The rows that rank above every unlabelled one."""
    return values > np.fmax.reduce(values[unlabelled], initial=-np.inf)
