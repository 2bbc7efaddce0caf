"""What the input offers, from its first rows."""

from dataclasses import replace

from rocequiv.errors import InputError
from rocequiv.intake import carried_columns, table_options
from rocequiv.plan.inputs import Inputs
from rocequiv.plan.scorers import bigrams_in
from rocequiv.settings import Settings
from rocequiv.tables import Layout, peek, read_candidates


def offer(settings: Settings, inputs: Inputs) -> tuple[Layout, str | None]:
    """What the input offers, and the kind of bigram in its contexts if it has any."""
    options, has_gold = (
        table_options(settings["input"], carried_columns(settings)),
        bool(inputs.files["gold"]),
    )
    if inputs.files["corpus"]:
        from rocequiv.corpus import ExtractOptions, peek_corpus

        found = peek_corpus(inputs.paths("corpus"), ExtractOptions.from_config(settings["extract"]))
        if options.scores:
            raise InputError("input.scores names columns of a table, but the input is a corpus.")
        return Layout(has_counts=True, has_labels=found.has_annotation or has_gold, scores={}), found.bigrams
    table = inputs.paths("candidates")[0]
    layout = peek(table, options)
    if not (layout.has_labels or has_gold):
        read_candidates(table, options)  # says how to give labels
    return replace(layout, has_labels=True), bigrams_in(*inputs.paths("contexts"))
