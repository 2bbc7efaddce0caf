"""The words for each verdict. Headlines, tables and a pair's card take them from here, on every page.

There are three questions: how a measure stands among all, which of two is better by the leading criterion,
and whether two whole curves are the same. A `tone` is a class of page.css.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rocequiv.choice.advice import Recommendation


@dataclass(frozen=True)
class Verdict:
    tone: str
    words: str


RECOMMENDED = Verdict("chosen", "recommended")
AS_GOOD = Verdict("good", "as good")
COULD_BE_BEST = Verdict("open", "could be best")
SLIGHTLY_BEHIND = Verdict("near", "slightly behind")
BEHIND = Verdict("plain", "behind")
AVOID = Verdict("bad", "avoid")
BELOW_CHANCE = Verdict("bad", "below chance")  # within one level of a breakdown
STANDINGS = (RECOMMENDED, AS_GOOD, COULD_BE_BEST, SLIGHTLY_BEHIND, BEHIND, AVOID)

# Sentences over the fields `higher` and `lower`, which are the two names, and `criterion`.
_NEITHER = "Neither {higher} nor {lower} is shown to be better by {criterion}"
PAIR_VERDICTS = {
    "identical": Verdict("good", "{higher} and {lower} give the same ranking"),
    "better": Verdict("near", "{higher} is better than {lower} by {criterion}"),
    "slightly_better": Verdict("near", "{higher} is slightly better than {lower} by {criterion}"),
    "better_if_alone": Verdict("plain", _NEITHER),
    "open": Verdict("plain", _NEITHER),
}
WHY_NOT_ALONE = (
    "Taken alone, this one comparison would favour {higher}, but the verdict allows for comparing each "
    "with {others}, because among several comparisons one can look clear by luck."
)
WHY_BEHIND = "{lower} is still behind, because {rival} is shown to be better than it."

CURVE_VERDICTS = {
    "identical": Verdict("good", "the same"),
    "equivalent": Verdict("good", "equivalent"),
    "close": Verdict("near", "equivalent, yet different"),
    "undecided": Verdict("open", "undecided"),
    "differ": Verdict("plain", "different"),
}
# Why the verdict on whole curves does not contradict that on which is better.
WHY_CURVES = {
    "missed": "This test looks for differences of every shape, so it can miss one that {criterion} shows.",
    "close": "So the curves lie close together overall, although {criterion} tells them apart.",
    "alone": "This test looks at one pair alone, and does not say which is better.",
}


def standings(recommendation: Recommendation, table: pd.DataFrame) -> dict[str, Verdict]:
    """Each measure's standing. `table` is the one that the recommendation was made from."""
    gaps = table["value"].max() - table["value"]
    found = {}
    for measure, row in table.iterrows():
        if measure == recommendation.recommended:
            found[measure] = RECOMMENDED
        elif row["shortlist"]:
            is_close = row["behind_at_most"] <= recommendation.margin
            found[measure] = AS_GOOD if is_close and recommendation.recommended else COULD_BE_BEST
        elif gaps[measure] <= recommendation.margin:
            found[measure] = SLIGHTLY_BEHIND
        elif measure in recommendation.avoid or recommendation.same_as.get(measure) in recommendation.avoid:
            found[measure] = AVOID
        else:
            found[measure] = BEHIND
    return found


def pair_verdicts(
    *, identical: ArrayLike, beaten: ArrayLike, differs_alone: ArrayLike, within_margin: ArrayLike
) -> NDArray[np.uint8]:
    """For each pair, the position of its verdict in `PAIR_VERDICTS`.

    `beaten` allows for all comparisons, as the shortlist does. `differs_alone` is the pair's own interval.
    """
    conditions = {
        "identical": identical,
        "slightly_better": np.logical_and(beaten, within_margin),
        "better": beaten,
        "better_if_alone": differs_alone,
    }
    return _first_that_holds(conditions, "open", list(PAIR_VERDICTS))


def curve_verdicts(pairs: pd.DataFrame) -> NDArray[np.uint8]:
    """For each row of `pair_decisions`, the position of its verdict in `CURVE_VERDICTS`."""
    conditions = {
        "identical": pairs["status"] == "identical",
        "close": pairs["equivalent"] & pairs["rejected"],
        "equivalent": pairs["equivalent"],
        "differ": pairs["rejected"],
    }
    return _first_that_holds(conditions, "undecided", list(CURVE_VERDICTS))


def _first_that_holds(conditions: dict[str, ArrayLike], otherwise: str, keys: list[str]) -> NDArray[np.uint8]:
    holds = [np.asarray(condition, dtype=np.bool_) for condition in conditions.values()]
    return np.select(holds, [keys.index(key) for key in conditions], keys.index(otherwise)).astype(np.uint8)
