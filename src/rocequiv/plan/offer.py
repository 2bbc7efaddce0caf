"""What the input offers, from its first rows."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from rocequiv.inputs.intake import (
    Intake,
    carried_columns,
    files_for_a_corpus,
    layout_of,
    table_options,
    take_table,
    unheeded,
)
from rocequiv.inputs.score_files import ScoreFiles
from rocequiv.plan.inputs import Inputs, without_paths
from rocequiv.plan.scorers import bigrams_in
from rocequiv.settings import Settings, defaults
from rocequiv.tables import Layout
from rocequiv.tables.gold import annotators_in


def offer(settings: Settings, inputs: Inputs) -> tuple[Layout, str | None]:
    """What the input offers, and the kind of bigram in its contexts if it has any."""
    options = table_options(settings["input"], carried_columns(settings))
    gold, contexts, others = map(inputs.paths, ("gold", "contexts", "score_files"))
    bigrams: str | None
    if inputs.files["corpus"]:
        from rocequiv.corpus import ExtractOptions, peek_corpus

        found = peek_corpus(inputs.paths("corpus"), ExtractOptions.from_config(settings["extract"]))
        scores = files_for_a_corpus(others, options).beside({})
        layout, bigrams = Layout(True, found.has_annotation, scores, has_words=True), found.bigrams
    else:
        table, bigrams = inputs.files["candidates"][0].path, bigrams_in(*contexts)
        layout = layout_of(table, ScoreFiles(others, options), bool(contexts))
        if not (layout.has_labels or gold or to_annotate(settings, layout)):
            # Reading it raises the error that says how to give labels.
            take_table(table, options, None, Path(contexts[0]) if contexts else None, others)
    if gold:
        voters = annotators_in(gold[0], options, layout.any_length)
        layout = replace(layout, has_labels=True, annotators=voters)
    return layout, bigrams


def read_table(settings: Settings, inputs: Inputs, *, require_labels: bool = True) -> Intake:
    """The whole table with its other files, as the step `ingest` will read it."""
    gold = inputs.paths("gold")
    contexts = inputs.paths("contexts")
    return take_table(
        inputs.files["candidates"][0].path,
        table_options(settings["input"], carried_columns(settings)),
        Path(gold[0]) if gold else None,
        Path(contexts[0]) if contexts else None,
        inputs.paths("score_files"),
        require_labels=require_labels,
    )


def to_annotate(settings: Settings, layout: Layout) -> bool:
    """Whether a table without labels is to become a sheet."""
    return layout.has_words and layout.has_counts and bool(settings["annotation"]["sample"])


def for_ingest(settings: Settings, labelled: bool) -> dict[str, Any]:
    """What the step `ingest` is told beside the settings of `input`."""
    return {
        "carried": carried_columns(settings),
        "labelled": labelled,
        "extract": without_paths(settings)["extract"] if settings["input"]["corpus"] else None,
        "warnings": unheeded(settings, defaults()),
        # Scores may be named after their files.
        "score_files": [Path(path).name for path in settings["input"]["score_files"] or ()],
    }
