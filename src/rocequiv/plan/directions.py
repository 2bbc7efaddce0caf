"""The questions about scores' directions in a study, from all its data sets at once."""

import math
from collections.abc import Mapping, Sequence

from rocequiv._base.questions import Answer, Question
from rocequiv._base.text import joined
from rocequiv.inputs.pitfalls import clear_distance, direction_question

# For each data set, how far each score without a declared direction is from chance, in standard errors.
Distances = Mapping[str, Mapping[str, float]]


def about_undeclared(distances: Distances, *, is_one_file: bool) -> list[Question]:
    """Ask about a score that is clearly below chance in one data set, or in all of them together."""
    together = _together(distances)
    turned = []
    questions = []
    for name in together:
        below = _clearly(distances, name, sign=-1)
        above = _clearly(distances, name, sign=1)
        if below and above:
            questions.append(_runs_both_ways(name, below, above, is_one_file=is_one_file))
        elif not above and (below or together[name] < -clear_distance(len(together))):
            turned.append(name)
    if turned:
        finding = f"In these data sets, the AUROC is clearly below 0.5 for {_quoted(turned)}."
        questions.insert(0, direction_question(turned, finding))
    return questions


def about_fitted(distances: Distances) -> list[Question]:
    """Under `from_data`, a score must get the same direction in all data sets."""
    together = _together(distances)
    mixed = [
        name for name in together if len({own[name] < 0 for own in distances.values() if name in own}) > 1
    ]
    if not mixed:
        return []
    best = {name: "lower" if distance < 0 else "higher" for name, distance in together.items()}
    cause = f"The data would give {_quoted(mixed)} different directions in different data sets."
    answer = Answer("each score has the direction that fits all data sets best", {"input.directions": best})
    return [Question(cause, [answer], shared=True)]


def _together(distances: Distances) -> dict[str, float]:
    """Each score's distances combined by Stouffer's method."""
    by_score: dict[str, list[float]] = {}
    for own in distances.values():
        for name, distance in own.items():
            by_score.setdefault(name, []).append(distance)
    return {name: sum(each) / math.sqrt(len(each)) for name, each in sorted(by_score.items())}


def _clearly(distances: Distances, name: str, sign: int) -> list[str]:
    """The data sets in which the score is clearly on this side of chance."""
    having = {dataset: own for dataset, own in distances.items() if name in own}
    return [dataset for dataset, own in having.items() if sign * own[name] > clear_distance(len(own))]


def _runs_both_ways(name: str, below: Sequence[str], above: Sequence[str], *, is_one_file: bool) -> Question:
    higher = Answer("higher values mean positive everywhere", {"input.directions": {name: "higher"}})
    overrides = {dataset: {"input": {"directions": {name: "lower"}}} for dataset in below}
    lower_there = Answer(
        f"lower values mean positive in {_quoted(below)} alone",
        {**higher.settings, "study.overrides": overrides},
    )
    cause = (
        f"The AUROC of {name!r} is clearly below 0.5 in {_quoted(below)}, "
        f"and clearly above it in {_quoted(above)}."
    )
    # The parts of one file follow one convention.
    return Question(cause, [higher, lower_there] if is_one_file else [lower_there, higher], shared=True)


def _quoted(names: Sequence[str]) -> str:
    return joined(map(repr, names))
