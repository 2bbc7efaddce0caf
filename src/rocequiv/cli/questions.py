"""Questions about the data, as a command to paste and options to swap in."""

import io
import shlex
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr
from typing import Any

from rocequiv._base.errors import BAD_INPUT, InputError
from rocequiv._base.questions import Ambiguous, as_options, followed_up
from rocequiv.cli.arguments import given_settings, parse_arguments
from rocequiv.plan.questions import ask
from rocequiv.plan.study import plan_of
from rocequiv.store.access import ResultsFolder


def message(error: Ambiguous, words: Sequence[str]) -> str:
    """All the questions, with the user's own command line (`words`) extended by the likeliest answers."""
    if words[0] == "check":
        words = as_run(words)
    if words[0] == "run":
        error = followed_up(error, lambda answers: _read(with_settings(words, answers)))
    answered = with_settings(words, [question.likeliest for question in error.questions])
    remedy = f"To go on with the likeliest answers:\n  {command_line(answered)}"
    return BAD_INPUT + error.message(remedy, _swap)


def as_run(words: Sequence[str]) -> list[str]:
    """The arguments of `rocequiv check` as those of `rocequiv run`."""
    # For `run`, what follows -- would go to Snakemake.
    split = words.index("--") if "--" in words else len(words)
    tables = [f"./{table}" if table.startswith("-") else table for table in words[split + 1 :]]
    run = ["run", *tables, *words[1:split]]
    try:
        ResultsFolder("results").require_ours_or_empty()
    except InputError:
        run += ["-o", "rocequiv-results"]
    return run


def with_settings(words: Sequence[str], layers: Sequence[Mapping[str, Any]]) -> list[str]:
    """The arguments with further settings. They come last, so they win, but before Snakemake's own."""
    split = words.index("--") if "--" in words else len(words)
    options = [word for settings in layers for word in as_options(settings)]
    return [*words[:split], *options, *words[split:]]


def command_line(words: Sequence[str]) -> str:
    return shlex.join(["rocequiv", *words])


def _read(words: Sequence[str]) -> None:
    with redirect_stderr(io.StringIO()):  # the first reading has said what it took the files for
        ask(plan_of(given_settings(parse_arguments(words))))


def _swap(likeliest: Mapping[str, Any], other: Mapping[str, Any]) -> str:
    return f"replace  {shlex.join(as_options(likeliest))}  with  {shlex.join(as_options(other))}"
