"""Counting the bigram tokens of an index, and filtering them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv.corpus.index import Index, Numbers
from rocequiv.corpus.options import ExtractOptions
from rocequiv.corpus.sentence import EMPTY
from rocequiv.corpus.tagsets import is_punctuation, match_tags

Tokens = tuple[Numbers, Numbers]  # of some bigrams: the tokens of w1, and those of w2
Occurrences = tuple[Numbers, Numbers, Numbers]  # the place of each one's type, and then its Tokens

_TOKENS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Counts:
    """N, each word's margins, and each type's frequency among the tokens that pass the filters."""

    tokens: int
    n: int
    as_first: Numbers
    as_second: Numbers
    keys: Numbers
    frequency: Numbers


def find(distinct_keys: Numbers, keys: Numbers) -> Numbers:
    """The place of each key among `distinct_keys`, or -1."""
    return pd.Index(distinct_keys).get_indexer(keys)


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
    """The bigram tokens of one kind and in one order. A type is known by its key."""

    def __init__(
        self, index: Index, kind: str, options: ExtractOptions, stop_list: Collection[str] = ()
    ) -> None:
        self.index = index
        self.kind = kind
        self._options = options
        self.span = options.span if kind == "window" else 1
        stopped = {options.normalise(word) for word in (*options.stop_words, *stop_list)}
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

    def reversed(self, keys: Numbers) -> Numbers:
        first_word, second_word = np.divmod(keys, len(self.index.words))
        return self.key(second_word, first_word)

    def relation(self, first: Numbers, second: Numbers) -> Numbers:
        """The relation of whichever token depends on the other, or EMPTY."""
        index = self.index
        otherwise = np.where(
            index.head_of(second) == first, index.relation[second], index.relations.index(EMPTY)
        )
        return np.where(index.head_of(first) == second, index.relation[first], otherwise)

    def _pairs(self) -> Iterator[Tokens]:
        """In batches: heads with their dependents, or tokens with those that follow."""
        index = self.index
        for start in range(0, len(index.word), _TOKENS_AT_ONCE):
            tokens = np.arange(start, min(start + _TOKENS_AT_ONCE, len(index.word)))
            if self.kind == "dependency":
                tokens = tokens[index.head[tokens] > 0]
                yield index.head_of(tokens), tokens
            else:
                room = index.sentence_start[index.sentence[tokens] + 1] - tokens - 1
                for distance in range(1, min(self.span, int(room.max())) + 1):
                    left = tokens[room >= distance]
                    yield left, left + distance

    def _batches(self) -> Iterator[Tokens]:
        for first, second in self._pairs():
            if self._options.order != "head_first":
                first, second = np.minimum(first, second), np.maximum(first, second)
            if self._options.order == "unordered":
                turned = self.index.word[first] > self.index.word[second]
                first, second = np.where(turned, second, first), np.where(turned, first, second)
            yield first, second

    def _fitting(self, first: Numbers, second: Numbers, *, either_way: bool = False) -> Tokens:
        """Those with the tags and relations that are asked for."""
        passes = np.ones(len(first), dtype=bool)
        if self._patterns:
            patterns = self._patterns
            x, y = self.index.tag[first], self.index.tag[second]
            if either_way or self._options.order == "unordered":
                patterns = patterns + [sides[::-1] for sides in patterns]
            passes &= np.any([one[x] & other[y] for one, other in patterns], axis=0)
        if self._relations is not None:
            passes &= self._relations[self.relation(first, second)]
        return first[passes], second[passes]

    def _of_allowed_words(self, first: Numbers, second: Numbers) -> Tokens:
        passes = self._allowed[first] & self._allowed[second]
        return first[passes], second[passes]

    def _keys(self, first: Numbers, second: Numbers) -> Numbers:
        return self.key(self.index.word[first], self.index.word[second])

    def count(self, *, either_way: bool = False) -> Counts:
        """With `either_way`, a pattern of tags also fits when it is turned round."""
        size = len(self.index.words)
        tokens = 0
        as_first, as_second, as_both = np.zeros((3, size), dtype=np.int64)
        kept: list[Numbers] = [np.zeros(0, dtype=np.int64)]
        for batch in self._batches():
            fitting = self._fitting(*batch, either_way=either_way)
            first, second = batch if self._options.margins == "all" else fitting
            x, y = self.index.word[first], self.index.word[second]
            as_first += np.bincount(x, minlength=size)
            as_second += np.bincount(y, minlength=size)
            as_both += np.bincount(x[x == y], minlength=size)
            tokens += len(batch[0])
            kept.append(self._keys(*self._of_allowed_words(*fitting)))
        keys, frequency = np.unique(np.concatenate(kept), return_counts=True)
        n = int(as_first.sum())
        if self._options.order == "unordered":
            # Here the alphabet decides which word is first, so each margin counts both places.
            # A pair can arise in two orders, which doubles N.
            as_first = as_second = as_first + as_second - as_both
            n *= 2
        return Counts(tokens, n, as_first, as_second, keys, frequency)

    def occurrences(self, distinct_keys: Numbers) -> Occurrences:
        """The tokens of these types that pass the filters."""
        found = []
        for batch in self._batches():
            first, second = self._of_allowed_words(*self._fitting(*batch))
            place = find(distinct_keys, self._keys(first, second))
            found.append(np.stack([place, first, second])[:, place >= 0])
        place, first, second = np.concatenate(found, axis=1)
        return place, first, second

    def fate_of(self, left: Numbers, right: Numbers, keys: Numbers) -> NDArray[np.bool_]:
        """Three rows: whether each two tokens are a bigram, pass the filters, and have one of the keys."""
        wanted = self._token_keys(left, right)
        fate = np.zeros((3, len(wanted)), dtype=bool)
        for batch in self._batches():
            first, second = self._of_allowed_words(*self._fitting(*batch))
            is_kept = find(keys, self._keys(first, second)) >= 0
            for row, tokens in enumerate([batch, (first, second), (first[is_kept], second[is_kept])]):
                fate[row] |= np.isin(wanted, self._token_keys(*tokens))
        return fate

    def _token_keys(self, first: Numbers, second: Numbers) -> Numbers:
        return np.minimum(first, second).astype(np.int64) * len(self.index.word) + np.maximum(first, second)

    def occur(self, keys: Numbers) -> NDArray[np.bool_]:
        """Whether each type occurs at all, before any filter."""
        distinct, inverse = np.unique(keys, return_inverse=True)
        seen = np.zeros(len(distinct) + 1, dtype=bool)  # the last entry takes the tokens of other types
        for batch in self._batches():
            seen[find(distinct, self._keys(*batch))] = True
        return seen[inverse]
