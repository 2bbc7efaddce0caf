"""Reading all tables before the long work, so that every question comes in one message."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import getitem
from typing import Any

from rocequiv._base.errors import InputError, TooFew
from rocequiv._base.questions import Ambiguous, Question, followed_up, nested
from rocequiv.inputs.pitfalls import AmbiguousScores
from rocequiv.plan.contents import read_table
from rocequiv.plan.directions import about_fitted, about_undeclared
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
    knows_all_scores = True
    for analysis, own in zip(plan.analyses, plan.plans, strict=True):
        found: _Distances = {}
        try:
            with suppress(TooFew):  # the study lists such an analysis, and goes on
                found = _read(own)
        except AmbiguousScores as error:
            found = error.distances
            questions += filter(_is_for_one_dataset, error.in_dataset(analysis.dataset).questions)
        except Ambiguous as error:
            knows_all_scores = False
            questions += error.in_dataset(analysis.dataset).questions
        except InputError as error:
            raise InputError(f"Data set {analysis.dataset!r}: {error}") from None
        known = distances.setdefault(analysis.dataset, {})
        known |= {name: max(distance, known.get(name, 0), key=abs) for name, distance in found.items()}
    questions = [_shared_if_possible(_without_sheet(question), plan) for question in _combined(questions)]
    if knows_all_scores and plan.settings["input"]["directions"] == "from_data":
        questions += about_fitted(distances)
    elif knows_all_scores:
        is_one_file = len({tuple(own.inputs.sources()) for own in plan.plans}) == 1
        questions += about_undeclared(distances, is_one_file=is_one_file)
    if questions:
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


def _is_for_one_dataset(question: Question) -> bool:
    """Directions are asked about for the whole study."""
    return not (question.shared and "input.directions" in question.likeliest)


def _without_sheet(question: Question) -> Question:
    """A study cannot draw a sample to label."""
    answers = [answer for answer in question.answers if "annotation.further" not in answer.settings]
    return replace(question, answers=answers)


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
