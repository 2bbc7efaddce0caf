"""`rocequiv check`: what a run would understand of the input, and the command that runs it."""

import argparse
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError, TooFew
from rocequiv._base.questions import Ambiguous
from rocequiv._base.text import counted, listing
from rocequiv.cli.arguments import given_settings, parse_arguments
from rocequiv.cli.questions import as_run, command_line, with_settings
from rocequiv.inputs import dependence
from rocequiv.inputs.intake import (
    Intake,
    layout_of,
    table_options,
    take_extracted,
    take_table,
    unused_settings,
)
from rocequiv.inputs.score_files import ScoreFiles
from rocequiv.locations import EXAMPLE_CONTEXTS, EXAMPLE_TABLE
from rocequiv.plan.datasets import is_study
from rocequiv.plan.plan import Plan
from rocequiv.plan.questions import ask
from rocequiv.plan.scorers import bigrams_in, plan_scores
from rocequiv.plan.study import StudyPlan, plan_of
from rocequiv.settings import Settings, defaults, resolve
from rocequiv.tables import Layout
from rocequiv.tables.formats.streams import is_pipe

_MOST_TRIES = 8
_MOST_NAMED = 10  # more measures than this are only counted


@dataclass(frozen=True)
class _Reading:
    intake: Intake
    lines: list[str]  # the account of the file itself
    bigrams: str | None  # the kind of bigram in its contexts


def main(arguments: argparse.Namespace) -> int:
    words = _as_words(arguments)
    try:
        lines = _account(words)
    except Ambiguous:
        raise
    except InputError as error:
        if mended := _mended(words, error):
            raise InputError(f"{error}\n{mended}") from None
        raise
    print(*lines, sep="\n")
    return 0


def _as_words(arguments: argparse.Namespace) -> list[str]:
    """The arguments of `rocequiv run` with the same input and settings."""
    words = ["check"]
    for option in ("config", "preset", "set"):
        for value in getattr(arguments, option):
            words += [f"--{option}", str(value)]
    return as_run([*words, "--", *arguments.tables])


def _settings_of(words: Sequence[str]) -> Settings:
    return resolve(given_settings(parse_arguments(words)))


def _account(words: Sequence[str]) -> list[str]:
    settings = _settings_of(words)
    to_run = f"To run it:\n  {command_line(words)}"
    if is_study(settings) or _has_classes(settings):
        study = plan_of(settings)
        assert isinstance(study, StudyPlan)
        return [*_about_study(study), to_run]
    if settings["annotation"]["further"] and not _is_from_pipe(settings):
        plan = plan_of(settings)
        if isinstance(plan, Plan) and not plan.is_labelled:
            return ["A run would draw a sample to label.", to_run]
    reading = _read(settings, require_labels=False)
    summary = reading.intake.candidates.summary
    lines = [*reading.lines, *_about_rows(settings, reading), *_about_measures(settings, reading)]
    if summary.positives is None:
        return [*lines, _how_to_label(words, settings, reading.intake)]
    if reason := summary.lack_of_a_class():
        return [*lines, f"A run would stop, with {reason}"]
    if not _is_from_pipe(settings):
        plan_of(settings)  # checks the other settings
    return [*lines, to_run]


def _is_from_pipe(settings: Settings) -> bool:
    return any(
        map(is_pipe, settings["input"]["corpus"] or [settings["input"]["candidates"] or EXAMPLE_TABLE])
    )


def _has_classes(settings: Settings) -> bool:
    given = settings["input"]
    if not given["candidates"] or _is_from_pipe(settings):
        return False
    files = ScoreFiles(given["score_files"] or (), table_options(settings), table=Path(given["candidates"]))
    return bool(layout_of(given["candidates"], files, bool(given["contexts"])).classes)


def _read(settings: Settings, *, require_labels: bool) -> _Reading:
    given = settings["input"]
    options = table_options(settings)
    others = given["score_files"] or ()
    gold = Path(given["gold"]) if given["gold"] else None
    if given["corpus"]:
        from rocequiv.corpus import ExtractOptions, preview

        extracted = preview(settings)
        spell = ExtractOptions.from_config(settings["extract"]).pair
        found = take_extracted(
            extracted.candidates, options, gold, others, spell, require_labels=require_labels
        )
        summary = found.candidates.summary
        lines = [*extracted.summary.lines(), *summary.left_out(), *summary.notes]
        return _Reading(found, lines, extracted.summary.bigrams or None)
    table = Path(given["candidates"] or EXAMPLE_TABLE)
    contexts = Path(given["contexts"]) if given["contexts"] else None
    if not given["candidates"]:
        contexts = contexts or EXAMPLE_CONTEXTS
    found = take_table(table, options, gold, contexts, others, require_labels=require_labels)
    return _Reading(found, found.candidates.summary.details(), bigrams_in(contexts))


def _about_rows(settings: Settings, reading: _Reading) -> list[str]:
    """The joined files, the dependence among the rows, and the warnings."""
    found = reading.intake
    candidates = found.candidates
    lines = list(found.lines)
    if not candidates.summary.lack_of_a_class():
        named = {name: candidates.scores[name] for name in found.options.carried if name in candidates.scores}
        rows = candidates.frame.assign(**named)
        described = dependence.describe(rows, settings["dependence"], candidates.summary.units)
        lines += dependence.lines(described) or ["The rows are taken as independent."]
    return lines + [f"Warning: {text}" for text in (*unused_settings(settings, defaults()), *found.warnings)]


def _about_measures(settings: Settings, reading: _Reading) -> list[str]:
    candidates = reading.intake.candidates
    layout = Layout("f" in candidates.frame, "label" in candidates.frame, candidates.directions)
    scores, left_out = plan_scores(settings, layout, reading.bigrams)
    if len(scores) <= _MOST_NAMED:
        lines = [f"A run would compare {len(scores)}: {', '.join(score.name for score in scores)}."]
    else:
        lines = [f"A run would compare {len(scores)} measures."]
    reasons = Counter(left_out.values())
    return lines + [f"It would leave out {number}, as each {reason}." for reason, number in reasons.items()]


def _about_study(study: StudyPlan) -> list[str]:
    """A few lines for each analysis. Analyses that read the same rows share theirs."""
    ask(study)
    same_rows: dict[str, list[int]] = {}
    for place, plan in enumerate(study.plans):
        reading = [plan.settings[key] for key in ("input", "extract", "dependence", "breakdown")]
        same_rows.setdefault(json.dumps(reading, sort_keys=True), []).append(place)
    datasets = counted(len({analysis.dataset for analysis in study.analyses}), "data set")
    lines = [f"A study of {datasets}, in {counted(len(study.plans), 'analysis', 'analyses')}."]
    for places in same_rows.values():
        names = listing((study.analyses[place].name for place in places), 3)
        plan = study.plans[places[0]]
        try:
            found = _read(plan.settings, require_labels=True)
        except Ambiguous as error:
            raise error.in_dataset(study.analyses[places[0]].dataset) from None
        except TooFew as error:
            lines.append(f"{names}: too little to compare. {error}")
            continue
        summary = found.intake.candidates.summary
        lines.append(
            f"{names}: {counted(summary.candidates, summary.noun)}, {summary.positives:,} positive; "
            f"{counted(len(plan.scores), 'measure')}."
        )
        lines += [f"  {line}" for line in (*summary.left_out(), *_about_rows(plan.settings, found))]
    return lines


def _how_to_label(words: Sequence[str], settings: Settings, found: Intake) -> str:
    to_annotate = command_line([*words, "--preset", "annotate"])
    if settings["input"]["corpus"]:
        return f"There are no labels. Set input.gold, or draw a sample to label:\n  {to_annotate}"
    lacking = "The table lacks labels, which a run needs. Set input.columns.label or input.gold."
    if not _is_from_pipe(settings):
        try:
            _read(settings, require_labels=True)
        except InputError as error:
            if mended := _mended(words, error):
                return f"{lacking}\n{mended}"
    frame = found.candidates.frame
    if any(name in frame for name in ("w1", "expression", "id")):
        return f"{lacking} Or draw a sample to label:\n  {to_annotate}"
    return lacking


def _mended(words: Sequence[str], error: InputError) -> str | None:
    """A command with the settings that the errors suggest, once it has been seen to read the input."""
    # Each trial holds its settings, and what it assumes about any questions on the way.
    pending: list[tuple[list[Mapping[str, Any]], list[str]]] = [([remedy], []) for remedy in error.remedies]
    for _ in range(_MOST_TRIES):
        if not pending:
            break
        remedies, assumptions = pending.pop(0)
        trial = with_settings(words, remedies)
        try:
            settings = _settings_of(trial)
            if _is_from_pipe(settings):
                break
            if is_study(settings):
                ask(plan_of(settings))
            else:
                _read(settings, require_labels=True)
        except Ambiguous as further:
            answers = [question.likeliest for question in further.questions]
            assumed = [question.with_likeliest for question in further.questions]
            pending.append((remedies + answers, assumptions + assumed))
        except InputError as further:
            pending += [([*remedies, remedy], assumptions) for remedy in further.remedies]
        else:
            advice = f"This would work, if its settings are what you mean:\n  {command_line(trial)}"
            return "\n".join([*assumptions, advice])
    return None
