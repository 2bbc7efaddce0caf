"""What was guessed or passed over in reading a corpus, so that a wrong guess shows."""

from collections.abc import Iterator, Sequence

import numpy as np

from rocequiv.corpus.formats import FileFacts
from rocequiv.corpus.index import Index
from rocequiv.corpus.options import ExtractOptions
from rocequiv.corpus.sentence import EMPTY
from rocequiv.corpus.tagsets import content_tags
from rocequiv.tables import Gold, TextStream

_LONG_SENTENCE = 2000


def encodings_of(
    files: Sequence[FileFacts], gold: Gold | None, stop_list: TextStream | None
) -> dict[str, str]:
    encodings = {
        "corpus": ", ".join(sorted({facts.encoding for facts in files if facts.sentences})),
        "gold": gold.encoding if gold else None,
        "stop_list": stop_list.encoding if stop_list else None,
    }
    return {role: name for role, name in encodings.items() if name}


def notes_on(
    index: Index, files: Sequence[FileFacts], stop_list: TextStream | None, options: ExtractOptions
) -> list[str]:
    return sorted({*_on_files(files, stop_list), *_on_tokens(index, options)})


def _on_files(files: Sequence[FileFacts], stop_list: TextStream | None) -> Iterator[str]:
    for facts in files:
        if facts.columns and facts.sentences:
            yield f"Columns read as: {' '.join(facts.columns)}."
        if facts.is_guessed:
            yield f"Encoding guessed to be {facts.encoding}; set extract.encoding if words look wrong."
    if stop_list and stop_list.guessed:
        yield f"The stop list's encoding is guessed to be {stop_list.encoding}; see extract.encoding."
    if empty := sum(not facts.sentences for facts in files):
        yield f"Files that hold no words, and are passed over: {empty:,} of {len(files):,}."


def _on_tokens(index: Index, options: ExtractOptions) -> Iterator[str]:
    if content_tags(index.tags, np.bincount(index.tag)) is None:
        yield (
            "The corpus has no tags, so every word but punctuation counts in a context."
            if index.tags == (EMPTY,)
            else "The tags are neither UD nor Penn, so every word but punctuation counts in a context "
            "unless contexts.open_classes is set."
        )
    if options.margins == "filtered" and not (options.pos_patterns or options.relations):
        yield "extract.margins: filtered changes nothing without extract.pos_patterns or extract.relations."
    if (longest := int(index.sentence_length.max())) > _LONG_SENTENCE:
        yield (
            f"The longest sentence has {longest:,} tokens. Are sentence ends missing? Context windows are "
            "whole sentences, and such long ones take much memory."
        )


def warnings_on(index: Index, options: ExtractOptions) -> list[str]:
    """What may have changed the counts, and so the advice."""
    # A few Turkish names turn up in any language.
    is_like_turkish = sum("ı" in word for word in index.words) > len(index.words) / 20
    if is_like_turkish and options.lowercase and not options.language:
        return [
            "Many words hold a dotless ı. If that is the small form of I, set extract.language, as to tr."
        ]
    return []
