"""The contexts of a corpus's candidates, and the file that keeps them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv.corpus.archive import open_archive, write_archive

if TYPE_CHECKING:
    import pandas as pd

Numbers = NDArray[np.integer]

VERSION = 1
_REMEDY = "Use the contexts.npz that a run on the corpus wrote."
_TERM = ("term_word", "term_tag", "term_frequency")
_CANDIDATE = ("first", "second", "f", "f1", "f2")
_OCCURRENCE = ("first_tag", "second_tag", "before", "after", "distance")
_PLAIN = ("document_length", *_TERM, *_CANDIDATE, *_OCCURRENCE)


@dataclass(frozen=True, eq=False, repr=False)
class Contexts:
    """Which words each sentence holds, and where each candidate occurs. Word order is not kept.

    Windows are whole sentences, so any window and any open classes can be applied later.

    Attributes
    ----------
    words, tags : the sorted texts to which the numbers below refer
    document_length : the sentences in each document; they are numbered through, from 0
    term_word, term_tag, term_frequency : an entry for each term, which is a word with a tag
    token_sentence : the sentence of each token, term after term, ascending within a term
    first, second, f, f1, f2 : an entry for each candidate, sorted by its two words
    n : the number of bigram tokens, N
    occurrence_sentence, first_tag, second_tag, before, after, distance :
        an entry for each occurrence, candidate after candidate. The tags are those of w1 and w2.
        `before` and `after` are the number, plus 1, of the word before the earlier token and after
        the later one. They are 0 at the edge of the sentence.
    settings : how the bigrams were extracted
    source : what messages call these contexts; not stored
    """

    words: tuple[str, ...]
    tags: tuple[str, ...]
    document_length: Numbers
    term_word: Numbers
    term_tag: Numbers
    term_frequency: Numbers
    token_sentence: Numbers
    first: Numbers
    second: Numbers
    f: Numbers
    f1: Numbers
    f2: Numbers
    n: int
    occurrence_sentence: Numbers
    first_tag: Numbers
    second_tag: Numbers
    before: Numbers
    after: Numbers
    distance: Numbers
    settings: dict[str, Any] = field(default_factory=dict)
    source: str = "the contexts"

    def __repr__(self) -> str:
        return f"<Contexts of {len(self.f):,} candidates in {len(self.token_sentence):,} tokens>"

    @cached_property
    def _pairs(self) -> "pd.MultiIndex":
        import pandas as pd

        return pd.MultiIndex([self.words, self.words], [self.first, self.second])

    def counts_for(
        self, frame: "pd.DataFrame", *, source: str = "the candidates", lines: Sequence[int] | None = None
    ) -> "pd.DataFrame":
        """f, f1, f2 and N for the rows of `frame` (w1, w2), which a blind sheet lacks. See `rows_for`."""
        counts = self._counts(self._rows(frame))
        self.rows_for(frame.assign(**counts), source=source, lines=lines)
        return frame[[]].assign(**counts)

    def _rows(self, frame: "pd.DataFrame") -> NDArray[np.intp]:
        return self._pairs.get_indexer(frame.set_index(["w1", "w2"]).index)

    def _counts(self, rows: Numbers) -> dict[str, Numbers]:
        return {"f": self.f[rows], "f1": self.f1[rows], "f2": self.f2[rows], "N": np.full(len(rows), self.n)}

    def rows_for(
        self, frame: "pd.DataFrame", *, source: str = "the candidates", lines: Sequence[int] | None = None
    ) -> NDArray[np.intp]:
        """Find each row of `frame` (w1, w2, f, f1, f2, N; any subset and order) among the candidates.

        Raises InputError if one is missing or has other counts. The message calls the table `source`
        and takes line numbers from `lines`, or from a column `line`.
        """
        if missing := [name for name in ("w1", "w2", "f", "f1", "f2", "N") if name not in frame]:
            raise InputError(f"{source}: matching {self.source} needs the columns {', '.join(missing)}.")
        rows = self._rows(frame)
        stored = self._counts(rows)
        differs = {name: frame[name].to_numpy() != values for name, values in stored.items()}
        wrong = np.flatnonzero(np.any([rows < 0, *differs.values()], axis=0))
        if not len(wrong):
            return rows
        numbers = frame.get("line") if lines is None else lines
        if numbers is None:
            row = wrong[0]
            where = source
        else:
            row = wrong[np.asarray(numbers)[wrong].argmin()]
            where = f"{source}, line {np.asarray(numbers)[row]}"
        if rows[row] < 0:
            cause = f"is not in {self.source}"
        else:
            name = next(name for name in ("N", "f", "f1", "f2") if differs[name][row])
            cause = f"has {name} = {frame[name].iloc[row]}, but {stored[name][row]} in {self.source}"
        pair = f"{frame['w1'].iloc[row]} {frame['w2'].iloc[row]}"
        raise InputError(
            f"{where}: the candidate {pair!r} {cause}; {len(wrong):,} of "
            f"{len(rows):,} candidates do not match. The contexts come from another corpus or from other "
            "extract settings. Use the contexts that were written with this table."
        )


def _gaps(values: Numbers, lengths: Numbers) -> Numbers:
    """Each value minus the one before it, starting afresh with each run."""
    starts = np.cumsum(lengths) - lengths
    gaps = np.diff(values, prepend=0)
    gaps[starts] = values[starts]
    return gaps


def _undo_gaps(gaps: Numbers, lengths: Numbers) -> Numbers:
    if lengths.sum() != len(gaps) or not len(lengths) or lengths.min() < 1:
        raise ValueError("the frequencies do not fit the lists of sentences")
    starts = np.cumsum(lengths) - lengths
    values = np.cumsum(gaps)
    values -= np.repeat(values[starts] - gaps[starts], lengths)
    return values


def write_contexts(contexts: Contexts, path: str | Path) -> None:
    """Write the contexts as one .npz file without pickle. Equal contexts give equal bytes."""
    members = {name: getattr(contexts, name) for name in ("words", "tags", *_PLAIN)}
    members["token_gap"] = _gaps(contexts.token_sentence, contexts.term_frequency)
    members["occurrence_gap"] = _gaps(contexts.occurrence_sentence, contexts.f)
    write_archive(
        path, "contexts", VERSION, {"N": contexts.n, "settings": contexts.settings}, members, level=6
    )


def read_contexts(path: str | Path) -> Contexts:
    """Read a file of `write_contexts`. Raises InputError if it is damaged, foreign or of a later version."""
    with open_archive(path, "contexts", VERSION, _REMEDY) as archive:
        plain: dict[str, Any] = {name: archive.numbers(name) for name in _PLAIN}
        contexts = Contexts(
            words=archive.texts("words"),
            tags=archive.texts("tags"),
            token_sentence=_undo_gaps(archive.numbers("token_gap"), plain["term_frequency"]),
            occurrence_sentence=_undo_gaps(archive.numbers("occurrence_gap"), plain["f"]),
            n=int(archive.header["N"]),
            settings=dict(archive.header["settings"]),
            source=str(path),
            **plain,
        )
        _check(contexts)
        return contexts


def _check(contexts: Contexts) -> None:
    """Sparse products trust their indices, so none may point outside."""
    for names in (_TERM, _CANDIDATE, ("occurrence_sentence", *_OCCURRENCE)):
        if len({len(getattr(contexts, name)) for name in names}) > 1:
            raise ValueError(f"{', '.join(names)} differ in length")
    sentences = int(contexts.document_length.sum())
    if not 0 < sentences <= len(contexts.token_sentence):
        raise ValueError("the number of sentences does not fit the tokens")
    for limit, bounded in (
        (len(contexts.words), ("term_word", "first", "second")),
        (len(contexts.words) + 1, ("before", "after")),
        (len(contexts.tags), ("term_tag", "first_tag", "second_tag")),
        (sentences, ("token_sentence", "occurrence_sentence")),
    ):
        for name in bounded:
            values = getattr(contexts, name)
            if values.min() < 0 or values.max() >= limit:
                raise ValueError(f"{name} is out of range")
