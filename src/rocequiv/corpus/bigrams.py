"""Counting the bigram tokens of an index, and filtering them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rocequiv.corpus.index import Index, Numbers
from rocequiv.corpus.options import ExtractOptions
from rocequiv.corpus.sentence import EMPTY
from rocequiv.corpus.tagsets import is_punctuation, match_tags
from rocequiv.errors import InputError, did_you_mean
from rocequiv.tables.streams import text_lines

_TOKENS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Counts:
    """Margins of all bigram tokens, and the frequency of each type among those that pass the filters."""

    n: int
    as_first: Numbers
    as_second: Numbers
    keys: Numbers
    frequency: Numbers


def find(sorted_keys: Numbers, keys: Numbers) -> Numbers:
    """The place of each key among `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    place = np.searchsorted(sorted_keys, keys).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[place] == keys, place, -1)


def match_subtypes(
    wanted: tuple[str, ...], names: tuple[str, ...], mark: str, setting: str
) -> NDArray[np.bool_]:
    """Which names are wanted or are subtypes of a wanted one, as nmod:poss is of nmod."""
    matched = np.zeros(len(names), dtype=bool)
    for name in wanted:
        found = np.array([other == name or other.startswith(name + mark) for other in names], dtype=bool)
        if not found.any():
            raise InputError(f"{setting}: {name!r} does not occur in the corpus.{did_you_mean(name, names)}")
        matched |= found
    return matched


class Bigrams:
    """The bigram tokens of one kind, each as its left and its right token. A type is known by its key."""

    def __init__(self, index: Index, kind: str, options: ExtractOptions) -> None:
        self.index, self.kind = index, kind
        self.span = options.span if kind == "window" else 1
        stopped = _stop_words(options)
        self._allowed = np.array([word not in stopped for word in index.words])[index.word]
        if not options.keep_punctuation:
            self._allowed &= ~is_punctuation(index.words, index.tags, index.word, index.tag)
        frequency = np.bincount(index.tag, minlength=len(index.tags))
        self._patterns = [
            [match_tags(side.split("|"), index.tags, frequency, "extract.pos_patterns") for side in sides]
            for sides in map(str.split, options.pos_patterns)
        ]
        self._relations = None
        if options.relations:
            self._relations = match_subtypes(options.relations, index.relations, ":", "extract.relations")

    def key(self, first_word: Numbers, second_word: Numbers) -> Numbers:
        """Keys sort as the pairs of words do."""
        return first_word.astype(np.int64) * len(self.index.words) + second_word

    def relation(self, left: Numbers, right: Numbers) -> Numbers:
        """The relation of whichever token depends on the other, or EMPTY."""
        index = self.index
        otherwise = np.where(
            index.head_of(right) == left, index.relation[right], index.relations.index(EMPTY)
        )
        return np.where(index.head_of(left) == right, index.relation[left], otherwise)

    def _batches(self) -> Iterator[tuple[Numbers, Numbers]]:
        index = self.index
        for start in range(0, len(index.word), _TOKENS_AT_ONCE):
            tokens = np.arange(start, min(start + _TOKENS_AT_ONCE, len(index.word)))
            if self.kind == "dependency":
                tokens = tokens[index.head[tokens] > 0]
                heads = index.head_of(tokens)
                yield np.minimum(tokens, heads), np.maximum(tokens, heads)
            else:
                room = index.sentence_start[index.sentence[tokens] + 1] - tokens - 1
                for distance in range(1, min(self.span, int(room.max())) + 1):
                    left = tokens[room >= distance]
                    yield left, left + distance

    def _filter(self, left: Numbers, right: Numbers) -> tuple[Numbers, Numbers]:
        passes = self._allowed[left] & self._allowed[right]
        if self._patterns:
            first, second = self.index.tag[left], self.index.tag[right]
            passes &= np.any([one[first] & other[second] for one, other in self._patterns], axis=0)
        if self._relations is not None:
            passes &= self._relations[self.relation(left, right)]
        return left[passes], right[passes]

    def _keys(self, left: Numbers, right: Numbers) -> Numbers:
        return self.key(self.index.word[left], self.index.word[right])

    def count(self) -> Counts:
        size = len(self.index.words)
        as_first, as_second = np.zeros((2, size), dtype=np.int64)
        kept: list[Numbers] = [np.zeros(0, dtype=np.int64)]
        for left, right in self._batches():
            as_first += np.bincount(self.index.word[left], minlength=size)
            as_second += np.bincount(self.index.word[right], minlength=size)
            kept.append(self._keys(*self._filter(left, right)))
        keys, frequency = np.unique(np.concatenate(kept), return_counts=True)
        return Counts(int(as_first.sum()), as_first, as_second, keys, frequency)

    def occurrences(self, sorted_keys: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """For each token of these types that passes the filters: its type's place, left and right."""
        found = []
        for batch in self._batches():
            left, right = self._filter(*batch)
            place = find(sorted_keys, self._keys(left, right))
            found.append(np.stack([place, left, right])[:, place >= 0])
        place, left, right = np.concatenate(found, axis=1)
        return place, left, right

    def occur(self, keys: Numbers) -> NDArray[np.bool_]:
        """Whether each type occurs at all, before any filter."""
        distinct, inverse = np.unique(keys, return_inverse=True)
        seen = np.zeros(len(distinct) + 1, dtype=bool)  # the last entry takes the tokens of other types
        for batch in self._batches():
            seen[find(distinct, self._keys(*batch))] = True
        return seen[inverse]


def _stop_words(options: ExtractOptions) -> set[str]:
    words = list(options.stop_words)
    if options.stop_list is not None:
        words += text_lines(Path(options.stop_list))
    return {options.normalise(word) for word in words}
