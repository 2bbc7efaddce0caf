"""From indexed corpus files to candidates, labels and contexts."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from rocequiv.corpus.bigrams import Bigrams, Counts
from rocequiv.corpus.contexts import Contexts
from rocequiv.corpus.formats import FileFacts, Paths, as_paths, corpus_paths, read_sentences, resolve
from rocequiv.corpus.gathering import gather_contexts
from rocequiv.corpus.index import Index, Numbers, build_index, merge, read_index
from rocequiv.corpus.labels import labels_from_annotation, labels_from_gold
from rocequiv.corpus.options import ExtractOptions
from rocequiv.corpus.sentence import EMPTY, bad_line
from rocequiv.corpus.summary import ExtractionSummary
from rocequiv.corpus.tagsets import content_tags
from rocequiv.errors import InputError
from rocequiv.tables import NO_LABEL, Gold, read_gold

Files = Sequence[tuple[str, FileFacts]]

_LONG_SENTENCE = 2000


@dataclass(frozen=True, eq=False)
class Extraction:
    """What a corpus yields.

    Attributes
    ----------
    candidates : a row for each (w1, w2), sorted, with f, f1, f2, N, `label` (0 or 1, if there are labels)
        and the commonest `pos` pattern and `relation` among its occurrences ("_" for none)
    contexts : those of all candidates, also of any that a gold list with labels does not judge
    """

    candidates: pd.DataFrame
    contexts: Contexts
    summary: ExtractionSummary


def extract(
    index_paths: Paths,
    options: ExtractOptions,
    *,
    gold: Gold | None = None,
    names: Sequence[str | PathLike[str]] | None = None,
) -> Extraction:
    """Merge the files that `index_file` wrote, and count, filter and label their bigrams.

    The result does not depend on the order of the files, or on how the documents are spread over them.
    `gold` takes precedence over a CUPT corpus's annotation. `names` are what messages call the files.
    """
    paths = as_paths(index_paths)
    facts, parts = zip(*(read_index(path, options) for path in paths), strict=True)
    files = list(zip(map(str, names or paths), facts, strict=True))
    index = merge(parts)
    del parts
    return _extract(index, files, options, gold)


def extract_corpus(
    paths: Paths, options: ExtractOptions | None = None, gold: Gold | str | PathLike[str] | None = None
) -> Extraction:
    """Read one or more corpus files and extract their candidates. `gold` may be a gold list's path."""
    options = options or ExtractOptions()
    if isinstance(gold, str | PathLike):
        gold = read_gold(Path(gold))
    files, parts = [], []
    for path in corpus_paths(paths):
        facts, sentences = read_sentences(path, options)
        parts.append(build_index(sentences, options))
        files.append((str(path), facts))
    index = merge(parts)
    del parts
    return _extract(index, files, options, gold)


def _extract(index: Index, files: Files, options: ExtractOptions, gold: Gold | None) -> Extraction:
    corpus = resolve(files, options)
    bigrams = Bigrams(index, corpus.bigrams, options)
    counts = bigrams.count()
    frequent = counts.frequency >= options.min_frequency
    if not frequent.any():
        raise _no_candidates(files, counts, options)
    keys, f = counts.keys[frequent], counts.frequency[frequent]
    occurrences = bigrams.occurrences(keys)
    first, second = np.divmod(keys, len(index.words))
    settings = {"bigrams": corpus.bigrams, "unit": options.unit, "lowercase": options.lowercase}
    contexts = gather_contexts(
        index,
        occurrences,
        first=first,
        second=second,
        f=f,
        f1=counts.as_first[first],
        f2=counts.as_second[second],
        n=counts.n,
        settings=settings | ({"span": options.span} if corpus.bigrams == "window" else {}),
    )
    candidates = _table(contexts, bigrams, occurrences)

    labels = origin = rule = report = None
    if gold is not None:
        labels, report = labels_from_gold(gold, candidates, bigrams, counts, options)
        origin, rule = "gold", "as the gold list labels them" if gold.labelled else "those in the gold list"
    elif corpus.has_annotation:
        _check_annotated(files)
        origin, (labels, rule) = "annotation", labels_from_annotation(index, occurrences, f, options)
    if labels is not None:
        candidates.insert(candidates.columns.get_loc("pos"), "label", labels)
        candidates = candidates[labels != NO_LABEL].reset_index(drop=True)

    summary = ExtractionSummary(
        format=corpus.format,
        documents=len(index.document_length),
        sentences=len(index.sentence_length),
        tokens=len(index.word),
        bigrams=corpus.bigrams,
        unit=options.unit if any(facts.has_lemmas for _, facts in files) else "form",
        bigram_tokens=counts.n,
        filtered_tokens=int(counts.frequency.sum()),
        filtered_types=len(counts.keys),
        min_frequency=options.min_frequency,
        candidates=len(candidates),
        labels=origin,
        label_rule=rule,
        positives=None if labels is None else int((labels == 1).sum()),
        gold=report,
        notes=_notes(index, files) + (gold.warnings if gold else []),
    )
    return Extraction(candidates, contexts, summary)


def _table(
    contexts: Contexts, bigrams: Bigrams, occurrences: tuple[Numbers, Numbers, Numbers]
) -> pd.DataFrame:
    index, (candidate, left, right) = bigrams.index, occurrences
    tags = len(index.tags)
    patterns = _commonest(candidate, index.tag[left].astype(np.int64) * tags + index.tag[right])
    relations = _commonest(candidate, bigrams.relation(left, right))
    return pd.DataFrame(
        {
            "w1": [index.words[word] for word in contexts.first.tolist()],
            "w2": [index.words[word] for word in contexts.second.tolist()],
            "f": contexts.f,
            "f1": contexts.f1,
            "f2": contexts.f2,
            "N": contexts.n,
            "pos": [f"{index.tags[both // tags]} {index.tags[both % tags]}" for both in patterns.tolist()],
            "relation": [index.relations[relation] for relation in relations.tolist()],
        }
    )


def _commonest(candidate: Numbers, values: Numbers) -> Numbers:
    """Each candidate's commonest value; the least of them if several are."""
    base = int(values.max()) + 1
    pairs, times = np.unique(candidate * base + values, return_counts=True)
    pairs = pairs[np.lexsort((-times, pairs // base))]
    return pairs[np.diff(pairs // base, prepend=-1) > 0] % base


def _check_annotated(files: Files) -> None:
    for name, facts in files:
        if facts.line_without_annotation is not None:
            raise bad_line(
                name,
                facts.line_without_annotation,
                "this sentence has _ for its multiword annotation, so it is not annotated, while others are. "
                "Leave such sentences out, write * if they hold no unit, or set input.gold.",
            )


def _no_candidates(files: Files, counts: Counts, options: ExtractOptions) -> InputError:
    where = files[0][0] + (f" and {len(files) - 1} more" if len(files) > 1 else "")
    if not counts.n:
        cause = f"no sentence has two words, read as {files[0][1].format}. Is extract.format right?"
    elif not len(counts.keys):
        cause = f"the filters remove all {counts.n:,} bigrams. See extract.pos_patterns and the like."
    else:
        cause = (
            f"the commonest bigram has f = {counts.frequency.max()}, below extract.min_frequency "
            f"({options.min_frequency}). Lower it, or use a larger corpus."
        )
    return InputError(f"{where}: there are no candidates: {cause}")


def _notes(index: Index, files: Files) -> list[str]:
    """What was guessed, so that a wrong guess shows."""
    notes = {f"Columns read as: {' '.join(facts.columns)}." for _, facts in files if facts.columns}
    notes |= {
        f"Encoding guessed to be {facts.guessed_encoding}; set extract.encoding if words look wrong."
        for _, facts in files
        if facts.guessed_encoding
    }
    if content_tags(index.tags, np.bincount(index.tag)) is None:
        notes.add(
            "The corpus has no tags, so every word but punctuation counts in a context."
            if index.tags == (EMPTY,)
            else "The tags are neither UD nor Penn, so every word but punctuation counts in a context "
            "unless contexts.open_classes is set."
        )
    if (longest := int(index.sentence_length.max())) > _LONG_SENTENCE:
        notes.add(
            f"The longest sentence has {longest:,} tokens. Are sentence ends missing? Context windows are "
            "whole sentences, and such long ones take much memory."
        )
    return sorted(notes)
