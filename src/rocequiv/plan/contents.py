"""What the input holds, as far as planning must know it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError, TooFew
from rocequiv.inputs.file_names import file_names
from rocequiv.inputs.intake import (
    Intake,
    files_for_a_corpus,
    layout_of,
    table_options,
    take_table,
    unused_settings,
)
from rocequiv.inputs.score_files import ScoreFiles
from rocequiv.plan.inputs import Inputs, without_paths
from rocequiv.plan.scorers import bigrams_in
from rocequiv.settings import Settings, defaults
from rocequiv.tables import Layout, TableOptions, names
from rocequiv.tables.directions import with_declared
from rocequiv.tables.drawn import FilledSheet
from rocequiv.tables.gold import annotators_in, read_gold_for
from rocequiv.tables.reading import distinct_values, read_rows
from rocequiv.tables.table import Table


def contents_of(settings: Settings, inputs: Inputs) -> tuple[Layout, str | None]:
    """What the input holds, and the kind of bigram in its contexts if it has any."""
    options = table_options(settings)
    gold = inputs.paths("gold")
    bigrams: str | None
    if inputs.files["corpus"]:
        from rocequiv.corpus import ExtractOptions, peek_corpus

        found = peek_corpus(inputs.paths("corpus"), ExtractOptions.from_config(settings["extract"]))
        scores = files_for_a_corpus(inputs.paths("score_files"), options).beside({})
        layout = Layout(True, found.has_annotation, with_declared(scores, options), has_words=True)
        bigrams = found.bigrams
    else:
        bigrams = bigrams_in(*inputs.paths("contexts"))
        layout = _layout_of_table(settings, inputs)
    if settings["annotation"]["further"] and _has_earlier_labels(options, inputs, layout):
        layout = replace(layout, has_labels=False, has_sampling_weights=False, has_earlier_labels=True)
    elif settings["annotation"]["further"] and to_annotate(settings, layout) and inputs.files["candidates"]:
        layout = replace(layout, has_labels=False)  # its label column, if it has one, is still empty
    elif gold:
        layout = replace(
            layout,
            has_labels=True,
            annotators=annotators_in(gold[0], options, layout.any_length, layout.has_words),
            has_sampling_weights=layout.has_sampling_weights or _is_sample(gold[0], options, layout),
        )
    return layout, bigrams


def read_table(settings: Settings, inputs: Inputs, *, require_labels: bool = True) -> Intake:
    """The whole table with its other files, as the step `ingest` will read it."""
    gold = inputs.paths("gold")
    contexts = inputs.paths("contexts")
    return take_table(
        inputs.files["candidates"][0].path,
        table_options(settings),
        Path(gold[0]) if gold else None,
        Path(contexts[0]) if contexts else None,
        inputs.paths("score_files"),
        require_labels=require_labels,
    )


def parts_of(settings: Settings, columns: list[str]) -> list[dict[str, str]]:
    """The combinations of values that these columns of the table have, for `study.split`."""
    reading = settings["input"]
    if not reading["candidates"]:
        raise InputError("study.split needs a table, given as input.candidates.")
    files = ScoreFiles(reading["score_files"] or (), table_options(settings), table=reading["candidates"])
    options = replace(files.table_options, own_scores="optional")
    return distinct_values(reading["candidates"], options, columns)


def to_annotate(settings: Settings, layout: Layout) -> bool:
    """Whether a table without labels is to become a sheet."""
    can_be_drawn = (layout.has_words or layout.has_ids) and (layout.has_counts or bool(layout.scores))
    return can_be_drawn and bool(settings["annotation"]["sample"])


def for_ingest(settings: Settings, labelled: bool, warnings: Iterable[str] = ()) -> dict[str, Any]:
    """What the step `ingest` is given beside the settings of `input`."""
    reading = settings["input"]
    files = reading["score_files"] or []
    if files and reading["candidates"]:
        files = [reading["candidates"], *files]
    options = table_options(settings)
    return {
        # Only as much of these two as reading depends on, so that changing them reruns little.
        "carried": options.carried,
        "finds_units": options.finds_units,
        "labelled": labelled,
        "ignores_labels": settings["annotation"]["further"] and not labelled,
        "extract": without_paths(settings)["extract"] if reading["corpus"] else None,
        "warnings": [*unused_settings(settings, defaults()), *warnings],
        "score_files": file_names(files),  # scorers may be named after their files
    }


def _layout_of_table(settings: Settings, inputs: Inputs) -> Layout:
    options = table_options(settings)
    table = inputs.files["candidates"][0].path
    others = inputs.paths("score_files")
    has_gold = bool(inputs.paths("gold"))
    layout = layout_of(table, ScoreFiles(others, options, table=table), bool(inputs.paths("contexts")))
    if not (layout.has_labels or has_gold or to_annotate(settings, layout)):
        read_table(settings, inputs)  # raises the error that says how to give labels
    if settings["annotation"]["further"]:
        return layout
    fits_directions = options.directions == "from_data" and (has_gold or others)
    if (fits_directions or (has_gold and layout.depends_on_labels)) and not layout.classes:
        with suppress(TooFew):
            layout = replace(layout, scores=read_table(settings, inputs).candidates.directions)
    return layout


def _has_earlier_labels(options: TableOptions, inputs: Inputs, layout: Layout) -> bool:
    """Whether some rows have labels already. A corpus's own annotation does not count."""
    if inputs.files["gold"]:
        return True
    if inputs.files["corpus"] or not layout.has_labels:
        return False
    plain = replace(options, scores=None, own_scores="optional", inspect=False, unlabelled=None)
    table = inputs.files["candidates"][0].path
    return "label" in read_rows(table, plain, gold=None, require_labels=False, ignore_labels=False).frame


def _is_sample(gold: str, options: TableOptions, layout: Layout) -> bool:
    """Whether the gold list is an annotation sheet that gives its rows sampling weights."""
    if options.sampling_weight is False or not options.inspect:
        return False
    try:
        is_sheet = bool(Table.open(gold, options.for_gold(), head_only=True).matching(names.DRAWN))
    except InputError:  # a plain list of words need not be a regular table
        is_sheet = False
    if not is_sheet:
        return False
    cells = read_gold_for(gold, options, layout.has_words, layout.any_length).drawn
    return FilledSheet(cells).weights(gaps_are_random=True) is not None
