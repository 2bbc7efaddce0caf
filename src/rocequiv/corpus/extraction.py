"""From indexed corpus files to candidates, labels and contexts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import TooFew
from rocequiv.corpus.bigrams import Bigrams, Counts, Occurrences, find
from rocequiv.corpus.contexts import Contexts
from rocequiv.corpus.coverage import coverage
from rocequiv.corpus.formats import CorpusPeek, Files, Paths, as_paths, corpus_paths, read_sentences, resolve
from rocequiv.corpus.gathering import gather_contexts
from rocequiv.corpus.index import Index, Numbers, build_index, merge, read_indexes
from rocequiv.corpus.labels import commonest, labels_from_annotation, labels_from_gold
from rocequiv.corpus.notes import encodings_of, notes_on, warnings_on
from rocequiv.corpus.options import ExtractOptions
from rocequiv.corpus.sentence import bad_line
from rocequiv.corpus.summary import ExtractionSummary, Split
from rocequiv.corpus.threshold import lower_threshold
from rocequiv.tables import NO_LABEL, Gold, TableOptions, TextStream, read_gold


@dataclass(frozen=True, eq=False)
class Extraction:
    """What a corpus yields.

    Attributes
    ----------
    candidates : a row for each (w1, w2), sorted, with f, f1, f2, N, `label` (0 or 1, if there are labels)
        and the commonest `pos` pattern and `relation` among its occurrences ("_" for none).
        Labels from annotation bring a `category`: a positive's commonest one, and empty for a negative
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
    facts, index = read_indexes(paths, options)
    return _extract(index, list(zip(map(str, names or paths), facts, strict=True)), options, gold)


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


def preview(settings: Mapping[str, Any]) -> Extraction:
    """What a run with these settings would extract from `input.corpus`."""
    given = settings["input"]
    gold = read_gold(given["gold"], TableOptions.from_config(given)) if given["gold"] else None
    return extract_corpus(given["corpus"], ExtractOptions.from_config(settings["extract"]), gold)


def _extract(index: Index, files: Files, options: ExtractOptions, gold: Gold | None) -> Extraction:
    corpus = resolve(files, options)
    stop_list = None
    if options.stop_list is not None:
        stop_list = TextStream(options.stop_list, setting="extract.encoding", fallback=options.encoding)
    bigrams = Bigrams(index, corpus.bigrams, options, list(stop_list.lines()) if stop_list else ())
    counts = bigrams.count()
    frequent = counts.frequency >= options.min_frequency
    keys = counts.keys[frequent]
    f = counts.frequency[frequent]
    split, is_split = _split(bigrams, counts, keys, options) if options.order == "surface" else (None, None)
    if not len(keys):
        raise _no_candidates(files, corpus, counts, split, options)
    occurrences = bigrams.occurrences(keys)
    first, second = np.divmod(keys, len(index.words))
    contexts = gather_contexts(
        index,
        occurrences,
        first=first,
        second=second,
        f=f,
        f1=counts.as_first[first],
        f2=counts.as_second[second],
        n=counts.n,
        settings=_recorded(options, corpus.bigrams),
    )
    candidates = _table(contexts, bigrams, occurrences)

    labels = None
    about_labels: dict[str, Any] = {}
    if gold is not None:
        labels, report = labels_from_gold(gold, candidates, bigrams, counts, options)
        rule = "as the gold list labels them" if gold.labelled else "those in the gold list"
        about_labels = {"labels": "gold", "label_rule": rule, "gold": report}
    elif corpus.has_annotation:
        _check_annotated(files)
        marking = labels_from_annotation(index, occurrences, f, options)
        labels = marking.labels
        candidates["category"] = marking.categories
        about_labels = {
            "labels": "annotation",
            "label_rule": marking.rule,
            "coverage": coverage(bigrams, keys, options),
            "categories": dict(Counter(sorted(filter(None, marking.categories))).most_common()),
            "other_categories": marking.of_other_categories,
            "other_categories_left_out": options.other_categories == "left_out",
        }
    if labels is not None:
        candidates.insert(candidates.columns.get_loc("pos"), "label", labels)
        candidates = candidates[labels != NO_LABEL].reset_index(drop=True)
        about_labels["positives"] = int((labels == 1).sum())
        if not (gold and gold.labelled):  # a list with labels does not judge rarer pairs
            about_labels["lower_threshold"] = lower_threshold(bigrams, counts, labels, gold, options)
        if split:
            kept = labels[is_split]
            split = replace(split, candidates=int((kept != NO_LABEL).sum()), positives=int((kept == 1).sum()))

    facts = [facts for _, facts in files]
    unit = options.unit if any(each.has_lemmas for each in facts) else "form"
    summary = ExtractionSummary(
        format=corpus.format,
        documents=len(index.document_length),
        sentences=len(index.sentence_length),
        tokens=len(index.word),
        bigrams=corpus.bigrams,
        unit=unit,
        bigram_tokens=counts.tokens,
        filtered_tokens=int(counts.frequency.sum()),
        filtered_types=len(counts.keys),
        min_frequency=options.min_frequency,
        candidates=len(candidates),
        notes=notes_on(index, facts, stop_list, options),
        warnings=warnings_on(index, options) + (gold.warnings if gold else []),
        order=options.order,
        margins=options.margins,
        split=split,
        tokens_without_lemma=sum(each.tokens_without_lemma for each in facts) if unit == "lemma" else 0,
        tokens_without_head=sum(each.tokens_without_head for each in facts) if corpus.has_trees else 0,
        encodings=encodings_of(facts, gold, stop_list),
        **about_labels,
    )
    return Extraction(candidates, contexts, summary)


def _recorded(options: ExtractOptions, bigrams: str) -> dict[str, Any]:
    """The settings that contexts.npz keeps."""
    recorded: dict[str, Any] = {"bigrams": bigrams, "unit": options.unit, "lowercase": options.lowercase}
    if bigrams == "window":
        recorded["span"] = options.span
    for key in ("order", "margins", "language"):
        if getattr(options, key) != getattr(ExtractOptions, key):
            recorded[key] = getattr(options, key)
    return recorded


def _split(
    bigrams: Bigrams, counts: Counts, candidates: Numbers, options: ExtractOptions
) -> tuple[Split, NDArray[np.bool_]]:
    """The pairs that occur in both orders, and which of the candidates, given by their keys, are such."""
    if options.pos_patterns:  # VERB NOUN hides the other order altogether
        counts = bigrams.count(either_way=True)
    reverse = bigrams.reversed(counts.keys)
    other = find(counts.keys, reverse)
    often = counts.frequency + counts.frequency[other] >= options.min_frequency
    split = (other >= 0) & (counts.keys != reverse) & often
    is_split = split[find(counts.keys, candidates)]
    pairs = int(split.sum()) // 2
    kept = len(np.unique(np.minimum(candidates, bigrams.reversed(candidates))[is_split]))
    return Split(pairs, int(is_split.sum()), None, pairs - kept), is_split


def _table(contexts: Contexts, bigrams: Bigrams, occurrences: Occurrences) -> pd.DataFrame:
    index = bigrams.index
    candidate, first, second = occurrences
    tags = len(index.tags)
    patterns = commonest(candidate, index.tag[first].astype(np.int64) * tags + index.tag[second])
    relations = commonest(candidate, bigrams.relation(first, second))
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


def _check_annotated(files: Files) -> None:
    for name, facts in files:
        if facts.line_without_annotation is not None:
            raise bad_line(
                name,
                facts.line_without_annotation,
                "this sentence has _ for its multiword annotation, so it is not annotated, while others are. "
                "Leave such sentences out, write * if they hold no unit, or set input.gold.",
            )


def _no_candidates(
    files: Files, corpus: CorpusPeek, counts: Counts, split: Split | None, options: ExtractOptions
) -> TooFew:
    where = files[0][0] + (f" and {len(files) - 1} more" if len(files) > 1 else "")
    if not counts.tokens:
        cause = f"no sentence has two words, read as {corpus.format}. Is extract.format right?"
    elif not len(counts.keys):
        cause = f"the filters remove all {counts.tokens:,} bigrams. See extract.pos_patterns and the like."
    else:
        cause = (
            f"the commonest bigram has f = {counts.frequency.max()}, below extract.min_frequency "
            f"({options.min_frequency}). Lower it, or use a larger corpus."
        )
    if split and split.pairs:
        cause += f" {split.line(corpus.bigrams)}"
    return TooFew(f"{where}: there are no candidates: {cause}")
