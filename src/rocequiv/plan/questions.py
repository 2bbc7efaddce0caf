"""Reading all tables before the long work, so that every question comes in one message."""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import getitem
from typing import Any

from rocequiv._base.errors import InputError, TooFew
from rocequiv._base.questions import Ambiguous, Answer, Question, followed_up, nested
from rocequiv._base.text import joined
from rocequiv.inputs.pitfalls import clear_distance, direction_question
from rocequiv.plan.offer import read_table
from rocequiv.plan.plan import Plan
from rocequiv.plan.study import StudyPlan, plan_of
from rocequiv.settings import merged

# A larger table may not fit the memory of a login node. The job that reads it asks instead.
_MOST_CELLS = 50_000_000

_Distances = dict[str, float]  # of each score without a declared direction from chance, in standard errors
_already_read: dict[str, _Distances] = {}


def ask(plan: Plan | StudyPlan) -> None:
    """Raise Ambiguous with the questions of all the tables, if there are any."""
    if isinstance(plan, Plan):
        _read(plan)
        return
    questions: list[Question] = []
    distances: dict[str, _Distances] = {}
    for analysis, own in zip(plan.analyses, plan.plans, strict=True):
        try:
            with suppress(TooFew):  # the study lists such an analysis, and goes on
                distances[analysis.dataset] = _read(own)
        except Ambiguous as error:
            questions += error.in_dataset(analysis.dataset).questions
        except InputError as error:
            raise InputError(f"Data set {analysis.dataset!r}: {error}") from None
    questions = [_without_sheet(question) for question in questions]
    questions = [_heeding_the_others(question, distances) for question in _combined(questions)]
    questions = [_shared_if_possible(question, plan) for question in questions]
    if questions := questions or _about_common_directions(plan, distances):
        raise Ambiguous(questions)


def ask_in_full(plan: Plan | StudyPlan) -> None:
    """As `ask`, with the further questions that the likeliest answers lead to."""
    try:
        ask(plan)
    except Ambiguous as error:

        def attempt(answers: Sequence[Mapping[str, Any]]) -> None:
            ask(plan_of(merged(plan.settings, nested(answers))))

        raise followed_up(error, attempt) from None


def _read(plan: Plan) -> _Distances:
    if plan.has_corpus or plan.inputs.is_example or not plan.is_labelled:
        return {}
    if plan.resources.cells > _MOST_CELLS:
        return {}
    reading = [plan.inputs.record(), *(plan.settings[key] for key in ("input", "dependence", "breakdown"))]
    identity = json.dumps(reading, sort_keys=True)
    if identity not in _already_read:
        _already_read[identity] = read_table(plan.settings, plan.inputs).distances
    return _already_read[identity]


def _about_common_directions(study: StudyPlan, distances: Mapping[str, _Distances]) -> list[Question]:
    """A score has one direction in all data sets, and small data sets may show it only together."""
    by_score: dict[str, list[float]] = {}
    for own in distances.values():
        for name, distance in own.items():
            by_score.setdefault(name, []).append(distance)
    together = {name: sum(each) / math.sqrt(len(each)) for name, each in sorted(by_score.items())}
    if study.settings["input"]["directions"] != "from_data":
        below = [name for name in together if together[name] < -clear_distance(len(together))]
        finding = f"In the data sets together, the AUROC is clearly below 0.5 for {joined(map(repr, below))}."
        return [direction_question(below, finding)] if below else []
    mixed = [name for name, each in by_score.items() if min(each) < 0 <= max(each)]
    if not mixed:
        return []
    best = {name: "lower" if distance < 0 else "higher" for name, distance in together.items()}
    cause = f"The data would give {joined(map(repr, mixed))} different directions in different data sets."
    answer = Answer("each score has the direction that fits all data sets best", {"input.directions": best})
    return [Question(cause, [answer], shared=True)]


def _without_sheet(question: Question) -> Question:
    """A study cannot draw a sample to label."""
    answers = [answer for answer in question.answers if "annotation.further" not in answer.settings]
    return replace(question, answers=answers)


def _heeding_the_others(question: Question, distances: Mapping[str, _Distances]) -> Question:
    """A score that is clearly above chance in some data sets does not simply run the other way."""
    turned = question.answers[0].settings.get("input.directions")
    if not (question.shared and turned):
        return question
    above = [
        dataset
        for dataset, own in distances.items()
        if own and all(own.get(name, 0) > clear_distance(len(own)) for name in turned)
    ]
    if not above:
        return question
    cause = (
        f"{question.cause} In {joined(map(repr, above))} it is clearly above 0.5. "
        "If the files follow different conventions, negate the column where lower means positive."
    )
    return replace(question, cause=cause, answers=question.answers[::-1])


def _combined(questions: Sequence[Question]) -> list[Question]:
    """Questions with the same answers become one.

    A question is held back if an earlier one sets the same keys for the same data. If the earlier
    answer does not settle it, it comes again in the next round.
    """
    combined: list[Question] = []
    for question in questions:
        for place, earlier in enumerate(combined):
            if earlier.answers == question.answers:
                datasets = list(dict.fromkeys([*earlier.datasets, *question.datasets]))
                combined[place] = replace(earlier, datasets=datasets)
                break
            same_keys = earlier.answers[0].settings.keys() == question.answers[0].settings.keys()
            if same_keys and (question.shared or question.datasets[0] in earlier.datasets):
                break
        else:
            combined.append(question)
    return combined


def _shared_if_possible(question: Question, study: StudyPlan) -> Question:
    """One setting answers for the whole study if every data set asks, and none has its own value."""
    if question.shared or set(question.datasets) != {analysis.dataset for analysis in study.analyses}:
        return question
    for key in {key for answer in question.answers for key in answer.settings}:
        path = key.split(".")[:2]
        usual = reduce(getitem, path, study.settings)
        if any(reduce(getitem, path, plan.settings) != usual for plan in study.plans):
            return question
    return replace(question, shared=True)
