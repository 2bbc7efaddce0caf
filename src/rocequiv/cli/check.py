"""`rocequiv check`"""

import argparse
import json
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from rocequiv._base.errors import InputError, TooFew
from rocequiv._base.text import listing
from rocequiv.cli.arguments import given_settings
from rocequiv.inputs.intake import (
    Intake,
    carried_columns,
    table_options,
    take_extracted,
    take_table,
    unheeded,
)
from rocequiv.plan.scorers import bigrams_in, plan_scores
from rocequiv.settings import Settings, defaults, resolve
from rocequiv.store.access import ResultsFolder
from rocequiv.tables import Layout
from rocequiv.tables.formats.streams import is_pipe

_MOST_TRIES = 6
_NAMED = 10  # more measures than this are only counted


def main(arguments: argparse.Namespace) -> int:
    try:
        settings = resolve(given_settings(arguments))
        found, lines = _look(settings, require_labels=False)
    except InputError as error:
        if mended := _mended(arguments, error):
            raise InputError(f"{error}\n{mended}") from None
        raise
    print(*lines, sep="\n")
    print(_next_step(arguments, settings, found))
    return 0


def _look(settings: Settings, *, require_labels: bool) -> tuple[Intake, list[str]]:
    given = settings["input"]
    options, others = table_options(given, carried_columns(settings)), given["score_files"] or ()
    gold, contexts = (given[key] and Path(given[key]) for key in ("gold", "contexts"))
    if given["corpus"]:
        from rocequiv.corpus import ExtractOptions, preview

        extracted, spell = preview(settings), ExtractOptions.from_config(settings["extract"]).pair
        found = take_extracted(
            extracted.candidates, options, gold, others, spell, require_labels=require_labels
        )
        lines, bigrams = extracted.summary.lines(), extracted.summary.bigrams or None
        lines += found.candidates.summary.left_out()
    else:
        found = take_table(
            Path(given["candidates"]), options, gold, contexts, others, require_labels=require_labels
        )
        lines, bigrams = found.candidates.summary.details(), bigrams_in(contexts)
    candidates = found.candidates
    layout = Layout("f" in candidates.frame, "label" in candidates.frame, candidates.directions)
    scores, left_out = plan_scores(settings, layout, bigrams)
    lines += [
        *found.lines,
        *(f"Warning: {text}" for text in (*unheeded(settings, defaults()), *found.warnings)),
    ]
    names = f": {listing((score.name for score in scores), _NAMED)}" if len(scores) <= _NAMED else " measures"
    lines.append(f"A run would compare {len(scores)}{names}.")
    lines += [
        f"It would leave out {n}, as each {reason}." for reason, n in Counter(left_out.values()).items()
    ]
    return found, lines


def _next_step(arguments: argparse.Namespace, settings: Settings, found: Intake) -> str:
    summary, frame = found.candidates.summary, found.candidates.frame
    if summary.positives is not None:
        why = summary.lack_of_a_class()
        return f"A run would stop, with {why}" if why else f"To run it:\n  {_command(arguments)}"
    if settings["input"]["corpus"]:
        return f"There are no labels. Set input.gold, or draw a sample to label:\n  {_to_annotate(arguments)}"
    lacking = "The table lacks labels, which a run needs. Set input.columns.label or input.gold."
    if not is_pipe(arguments.tables[0]):
        try:
            _look(settings, require_labels=True)
        except InputError as error:
            if mended := _mended(arguments, error):
                return f"{lacking}\n{mended}"
    can_be_drawn = "w1" in frame and "f" in frame
    return lacking + f" Or draw a sample to label:\n  {_to_annotate(arguments)}" * can_be_drawn


def _mended(arguments: argparse.Namespace, error: InputError) -> str | None:
    """A command with the settings that the errors suggest, once it has been seen to read the input."""
    pending = [(arguments, remedy) for remedy in error.remedies if not is_pipe(arguments.tables[0])]
    for _ in range(_MOST_TRIES):
        if not pending:
            break
        before, remedy = pending.pop(0)
        trial = argparse.Namespace(**vars(before) | {"set": [*before.set, *_assignments(remedy)]})
        try:
            _look(resolve(given_settings(trial)), require_labels=True)
            return f"This would work, if its settings are what you mean:\n  {_command(trial)}"
        except TooFew:
            continue
        except InputError as further:
            pending += [(trial, remedy) for remedy in further.remedies]
    return None


def _assignments(remedy: Mapping[str, Any]) -> Iterator[str]:
    for key, value in remedy.items():
        text = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=10**6).strip()[1:-1]
        yield f"{key}={json.dumps(value) if chr(10) in text else text}"


def _to_annotate(arguments: argparse.Namespace) -> str:
    return _command(argparse.Namespace(**vars(arguments) | {"preset": "annotate"}))


def _command(arguments: argparse.Namespace) -> str:
    words = [
        "rocequiv",
        "run",
        *(f"./{table}" if table.startswith("-") else table for table in arguments.tables),
    ]
    for option in ("config", "preset"):
        words += [f"--{option}", str(getattr(arguments, option))] * bool(getattr(arguments, option))
    words += [word for assignment in arguments.set for word in ("--set", assignment)]
    try:
        ResultsFolder("results").require_ours_or_empty()
    except InputError:
        words += ["-o", "rocequiv-results"]
    return shlex.join(words)
