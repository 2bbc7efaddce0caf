"""From an index and its candidates' occurrences to their contexts."""

from itertools import pairwise
from typing import Any

import numpy as np

from rocequiv.corpus.bigrams import Occurrences
from rocequiv.corpus.contexts import Contexts
from rocequiv.corpus.index import Index, Numbers


def _sentence_numbers(index: Index) -> Numbers:
    """Number the sentences with the documents sorted by content, so that the files' order leaves no trace."""
    tokens = np.empty((len(index.word), 4), dtype=">i4")  # big-endian, to sort alike on every machine
    for column, values in enumerate((index.word, index.tag, index.head, 2 * index.relation)):
        tokens[:, column] = values
    tokens[index.sentence_start[:-1], 3] += 1
    edges = index.sentence_start[np.concatenate([[0], np.cumsum(index.document_length)])].tolist()
    content = [tokens[start:stop].tobytes() for start, stop in pairwise(edges)]
    rank = np.argsort(sorted(range(len(content)), key=content.__getitem__))
    return np.argsort(np.argsort(np.repeat(rank, index.document_length), kind="stable"))


def gather_contexts(index: Index, occurrences: Occurrences, **candidates: Any) -> Contexts:
    """`candidates` are further fields of Contexts."""
    number = _sentence_numbers(index)
    sentence = number[index.sentence]
    first_sentences = number[np.cumsum(index.document_length) - index.document_length]

    term = index.word.astype(np.int64) * len(index.tags) + index.tag
    terms, term_frequency = np.unique(term, return_counts=True)
    token_sentence = np.sort(term * len(number) + sentence) % len(number)

    candidate, first, second = occurrences
    order = np.lexsort((second, first, sentence[first], candidate))
    first, second = first[order], second[order]
    left, right = np.minimum(first, second), np.maximum(first, second)
    own = index.sentence[left]
    has_before = left > index.sentence_start[own]
    has_after = right + 1 < index.sentence_start[own + 1]
    return Contexts(
        words=index.words,
        tags=index.tags,
        document_length=index.document_length[np.argsort(first_sentences)],
        term_word=terms // len(index.tags),
        term_tag=terms % len(index.tags),
        term_frequency=term_frequency,
        token_sentence=token_sentence,
        occurrence_sentence=sentence[left],
        first_tag=index.tag[first],
        second_tag=index.tag[second],
        before=np.where(has_before, index.word[left - has_before] + 1, 0),
        after=np.where(has_after, index.word[right + has_after] + 1, 0),
        distance=right - left,
        **candidates,
    )
