"""Context counts as sparse matrices, one column per word, built by products with the sentences' windows."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rocequiv._base.memory import require_memory
from rocequiv.corpus.contexts import Contexts
from rocequiv.corpus.tagsets import CONTENT, content_tags, is_punctuation, match_tags
from rocequiv.measures.context.sums import Numbers, blocks

_WINDOWS_AT_ONCE = 500_000


def count_matrix(rows: Numbers, columns: Numbers, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each (row, column) is given."""
    places = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.coo_array((np.ones(len(rows)), places), shape=shape).tocsr()


def _runs(starts: Numbers, lengths: Numbers) -> Numbers:
    """The numbers of all these runs, end to end."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


class Windows:
    """The windows around the candidates in `rows` of the contexts, and around their words.

    `x` and `y` give each candidate's rows in the matrices that have a row for each of `components`.
    """

    def __init__(self, contexts: Contexts, rows: Numbers, window: int, open_classes: tuple[str, ...]) -> None:
        self.contexts = contexts
        self._window = window
        self.f = contexts.f[rows]
        self.first = contexts.first[rows]
        self.second = contexts.second[rows]
        self.components, place = np.unique(np.concatenate([self.first, self.second]), return_inverse=True)
        self.x, self.y = place.reshape(2, -1)
        self.occurrences = _runs((np.cumsum(contexts.f) - contexts.f)[rows], self.f)
        self.candidate = np.repeat(np.arange(len(rows)), self.f)
        self._words = len(contexts.words)
        self._sentences = int(contexts.document_length.sum())

        frequency = np.bincount(contexts.term_tag, contexts.term_frequency, len(contexts.tags))
        self._open_tag = None
        if open_classes or content_tags(contexts.tags, frequency):
            patterns = open_classes or (CONTENT,)
            self._open_tag = match_tags(patterns, contexts.tags, frequency, "contexts.open_classes")
        self._open_term = self._is_open(contexts.term_word, contexts.term_tag)
        self.open_frequency = np.bincount(
            contexts.term_word, contexts.term_frequency * self._open_term, self._words
        )

    def _is_open(self, word: Numbers, tag: Numbers) -> NDArray[np.bool_]:
        if self._open_tag is not None:
            return self._open_tag[tag]
        return ~is_punctuation(self.contexts.words, self.contexts.tags, word, tag)

    def _tokens(self, terms: NDArray[np.bool_]) -> sparse.csr_array:
        """Word by sentence: the tokens of these terms."""
        contexts = self.contexts
        word = np.repeat(contexts.term_word[terms].astype(np.int32), contexts.term_frequency[terms])
        sentence = contexts.token_sentence[np.repeat(terms, contexts.term_frequency)]
        return count_matrix(word, sentence, (self._words, self._sentences))

    @cached_property
    def _all(self) -> sparse.csr_array:
        return self._tokens(np.ones_like(self._open_term))

    @cached_property
    def _open(self) -> sparse.csr_array:
        return self._tokens(self._open_term)

    @cached_property
    def _open_by_sentence(self) -> sparse.csr_array:
        return self._open.T.tocsr()

    @cached_property
    def _band(self) -> sparse.csr_array:
        """Sentence by sentence: 1 where the two share a document and lie within the window."""
        lengths = self.contexts.document_length
        sentence = np.arange(self._sentences)
        low = np.maximum(sentence - self._window, np.repeat(np.cumsum(lengths) - lengths, lengths))
        high = np.minimum(sentence + self._window + 1, np.repeat(np.cumsum(lengths), lengths))
        require_memory(40.0 * (high - low).sum(), "Contexts this wide", "Lower contexts.window.")
        rows = np.repeat(sentence, high - low)
        return count_matrix(rows, _runs(low, high - low), (self._sentences, self._sentences))

    def _around(
        self, centres: sparse.csr_array, by_sentence: sparse.csr_array, themselves: sparse.csr_array
    ) -> Iterator[tuple[slice, sparse.csr_array]]:
        """In blocks of rows: the tokens in the windows of the centres, without the centres themselves."""
        for block in blocks(np.diff(centres.indptr) * (2.0 * self._window + 1), _WINDOWS_AT_ONCE):
            yield block, centres[block] @ self._band @ by_sentence - themselves[block]

    def _stack(self, parts: list[sparse.csr_array]) -> sparse.csr_array:
        return sparse.vstack(parts, format="csr") if parts else sparse.csr_array((0, self._words))

    @cached_property
    def _own_tokens(self) -> sparse.csr_array:
        return sparse.diags_array(self.open_frequency, format="csr")

    def word_contexts(self) -> sparse.csr_array:
        """C_w for each component."""
        centres, themselves = self._all[self.components], self._own_tokens[self.components]
        return self._stack([part for _, part in self._around(centres, self._open_by_sentence, themselves)])

    def bigram_contexts(self) -> sparse.csr_array:
        """C_xy for each candidate."""
        contexts = self.contexts
        n = len(self.f)
        centres = count_matrix(
            self.candidate, contexts.occurrence_sentence[self.occurrences], (n, self._sentences)
        )
        word = np.concatenate([self.first[self.candidate], self.second[self.candidate]])
        tag = np.concatenate([contexts.first_tag[self.occurrences], contexts.second_tag[self.occurrences]])
        is_open = self._is_open(word, tag)
        themselves = count_matrix(np.tile(self.candidate, 2)[is_open], word[is_open], (n, self._words))
        return self._stack([part for _, part in self._around(centres, self._open_by_sentence, themselves)])

    def neighbours(self, neighbour: Numbers) -> sparse.csr_array:
        """An immediate context for each candidate, from the contexts' `before` or `after`."""
        return count_matrix(self.candidate, neighbour[self.occurrences], (len(self.f), self._words + 1))

    def one_each(self, words: Numbers) -> sparse.csr_array:
        """A row for each of the words, with a 1 in its column."""
        return count_matrix(np.arange(len(words)), words, (len(words), self._words))

    def context_sizes(self) -> NDArray[np.float64]:
        """The number of tokens in C_w, for every word."""
        return self._all @ (self._band @ self._open.sum(axis=0)) - self.open_frequency

    def appearances(self) -> tuple[Numbers, sparse.csr_array]:
        """How many contexts hold each word; and for each component x, f(x|C_w) for every w."""
        holders = np.zeros(self._words, dtype=np.int64)
        parts = []
        for block, part in self._around(self._open, self._all.T.tocsr(), self._own_tokens):
            holders[block] = np.diff(part.indptr)
            low, high = np.searchsorted(self.components, [block.start, block.stop])
            parts.append(part[self.components[low:high] - block.start])
        return holders, self._stack(parts)
