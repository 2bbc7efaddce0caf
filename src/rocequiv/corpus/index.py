"""A corpus as arrays of numbers: made from each file alone, then merged."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from itertools import combinations, count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv.corpus.archive import open_archive, write_archive
from rocequiv.corpus.formats import FileFacts, read_sentences
from rocequiv.corpus.options import ExtractOptions
from rocequiv.corpus.sentence import EMPTY, Sentence

Numbers = NDArray[np.integer]

_VERSION = 2
_REMEDY = "Index the corpus file again."
# Each sorted list of texts, and the array that refers to it.
_VOCABULARIES = {
    "words": "word",
    "forms": "form",
    "tags": "tag",
    "relations": "relation",
    "categories": "marked_category",
}


@dataclass(frozen=True, eq=False)
class Index:
    """The tokens of a corpus in their order.

    `word`, `form`, `tag`, `relation` and `head` have one entry per token. A word is what is counted, and a
    form is what the text has. `head` counts from 1 within the sentence and is 0 where there is none. The
    `marked_*` arrays have an entry for each two tokens of one annotated multiword unit: their numbers in
    the corpus, and the unit's category and length. A unit of one token is paired with itself.
    """

    words: tuple[str, ...]
    forms: tuple[str, ...]
    tags: tuple[str, ...]
    relations: tuple[str, ...]
    categories: tuple[str, ...]
    word: Numbers
    form: Numbers
    tag: Numbers
    relation: Numbers
    head: Numbers
    sentence_length: Numbers
    document_length: Numbers  # in sentences
    marked_left: Numbers
    marked_right: Numbers
    marked_category: Numbers
    marked_length: Numbers

    @cached_property
    def sentence(self) -> Numbers:
        """Each token's sentence."""
        return np.repeat(np.arange(len(self.sentence_length), dtype=np.int32), self.sentence_length)

    @cached_property
    def sentence_start(self) -> Numbers:
        """Each sentence's first token, and then the number of tokens."""
        return np.concatenate([[0], np.cumsum(self.sentence_length, dtype=np.int64)])

    @cached_property
    def word_number(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def head_of(self, tokens: Numbers) -> Numbers:
        """The heads of these tokens as token numbers, or -1."""
        head = self.head[tokens]
        return np.where(head > 0, self.sentence_start[self.sentence[tokens]] + head - 1, -1)


def _vocabulary(texts: Sequence[str]) -> tuple[tuple[str, ...], NDArray[np.int32]]:
    """The distinct texts in order, and the place of each given text among them."""
    distinct = tuple(sorted(set(texts)))
    place = {text: number for number, text in enumerate(distinct)}
    return distinct, np.array([place[text] for text in texts], dtype=np.int32)


def build_index(sentences: Iterable[Sentence], options: ExtractOptions) -> Index:
    """Number the tokens. Spelling is normalised afterwards, once for each distinct token."""
    token_ids, relation_ids, category_ids = (defaultdict[Any, int](count().__next__) for _ in range(3))
    tokens, heads, relations, lengths, document_starts = (array("i") for _ in range(5))
    marked = array("q")
    no_relation = array("i", [relation_ids[EMPTY]])
    for sentence in sentences:
        size = len(sentence.forms)
        start = len(tokens)
        if sentence.starts_document:
            document_starts.append(len(lengths))
        lengths.append(size)
        tokens.extend(
            map(token_ids.__getitem__, zip(sentence.forms, sentence.lemmas, sentence.tags, strict=True))
        )
        if sentence.heads is None:
            heads.frombytes(bytes(size * heads.itemsize))
            relations.extend(no_relation * size)
        else:
            heads.extend(sentence.heads)
            relations.extend(map(relation_ids.__getitem__, sentence.relations))
        for category, positions in sentence.units or ():
            pairs = combinations(positions, 2) if len(positions) > 1 else [(positions[0], positions[0])]
            for left, right in pairs:
                marked.extend((start + left, start + right, category_ids[category], len(positions)))

    def spelling(form: str, lemma: str) -> str:
        has_lemma = options.unit == "lemma" and lemma.strip() not in ("", EMPTY)
        return options.normalise(lemma if has_lemma else form) or EMPTY

    words, word_of = _vocabulary([spelling(form, lemma) for form, lemma, _ in token_ids])
    forms, form_of = _vocabulary([form for form, _, _ in token_ids])
    tags, tag_of = _vocabulary([tag.strip() or EMPTY for _, _, tag in token_ids])
    relation_names, relation_of = _vocabulary([name.strip() or EMPTY for name in relation_ids])
    categories, category_of = _vocabulary(list(category_ids))
    marks = np.asarray(marked).reshape(-1, 4)
    return Index(
        words=words,
        forms=forms,
        tags=tags,
        relations=relation_names,
        categories=categories,
        word=word_of[np.asarray(tokens)],
        form=form_of[np.asarray(tokens)],
        tag=tag_of[np.asarray(tokens)],
        relation=relation_of[np.asarray(relations)],
        head=np.asarray(heads),
        sentence_length=np.asarray(lengths),
        document_length=np.diff([*document_starts, len(lengths)]),
        marked_left=marks[:, 0],
        marked_right=marks[:, 1],
        marked_category=category_of[marks[:, 2]],
        marked_length=marks[:, 3],
    )


def index_file(
    path: str | Path,
    options: ExtractOptions,
    out_path: str | Path,
    *,
    on_progress: Callable[[int], object] | None = None,
) -> None:
    """Read one corpus file as a stream and write its tokens as numbers, for `extract` to merge.

    The result depends on `options.reading()` alone. It is an intermediate file, which only the release
    that wrote it is sure to read. `on_progress` gets the bytes of the file read so far.
    """
    facts, sentences = read_sentences(Path(path), options, on_progress)
    index = build_index(sentences, options)
    members = {field.name: getattr(index, field.name) for field in fields(index)}
    header = {"facts": asdict(facts), "reading": options.reading()}
    write_archive(out_path, "index", _VERSION, header, members, level=1)


def read_index(path: Path, options: ExtractOptions) -> tuple[FileFacts, Index]:
    with open_archive(path, "index", _VERSION, _REMEDY) as archive:
        for key, value in options.reading().items():
            if (written := archive.header["reading"][key]) != value:
                raise InputError(f"{path} was made with extract.{key} {written!r}, not {value!r}. {_REMEDY}")
        members: dict[str, Any] = {name: archive.texts(name) for name in _VOCABULARIES}
        for field in fields(Index):
            if field.name not in members:
                members[field.name] = archive.numbers(field.name).astype(np.int32)
        return FileFacts(**archive.header["facts"]), Index(**members)


def read_indexes(paths: Iterable[Path], options: ExtractOptions) -> tuple[tuple[FileFacts, ...], Index]:
    facts, parts = zip(*(read_index(path, options) for path in paths), strict=True)
    return facts, merge(parts)


def merge(parts: Sequence[Index]) -> Index:
    """Join indexes end to end, under common vocabularies."""
    parts = [part for part in parts if len(part.word)] or parts[:1]
    if len(parts) == 1:
        return parts[0]
    members: dict[str, Any] = {}
    for names, column in _VOCABULARIES.items():
        members[names], place = _vocabulary([text for part in parts for text in getattr(part, names)])
        starts = np.cumsum([0, *(len(getattr(part, names)) for part in parts[:-1])])
        members[column] = np.concatenate(
            [place[start:][getattr(part, column)] for start, part in zip(starts, parts, strict=True)]
        )
    starts = np.cumsum([0, *(len(part.word) for part in parts[:-1])])
    for column in ("marked_left", "marked_right"):
        members[column] = np.concatenate(
            [getattr(part, column) + start for start, part in zip(starts, parts, strict=True)]
        )
    for field in fields(Index):
        if field.name not in members:
            members[field.name] = np.concatenate([getattr(part, field.name) for part in parts])
    return Index(**members)
