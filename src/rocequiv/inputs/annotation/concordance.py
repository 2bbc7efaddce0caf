"""Lines from the corpus that show a candidate in use."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.corpus.bigrams import Bigrams
from rocequiv.corpus.index import Index, Numbers

_AROUND = 8  # tokens shown on each side of either word
_GAP = "…"
_FORMULA_STARTS = ("=", "+", "-", "@")


def concordance(bigrams: Bigrams, candidates: pd.DataFrame, lines: int, seed: int) -> list[list[str]]:
    """For each candidate up to `lines` different sentences, drawn at random, with its words in brackets."""
    index = bigrams.index
    first, second = (candidates[word].map(index.word_number).to_numpy(np.int64) for word in ("w1", "w2"))
    place, one, other = bigrams.occurrences(bigrams.key(first, second))
    left, right = np.minimum(one, other), np.maximum(one, other)
    sentence = index.sentence[left]
    start = index.sentence_start[sentence]
    found = pd.DataFrame({"place": place, "lot": _lots(index, seed)[sentence], "left": left, "right": right})
    found = found.iloc[np.lexsort((right - start, left - start, found["lot"]))]
    chosen = found.drop_duplicates(["place", "lot"]).groupby("place").head(lines)
    shown: list[list[str]] = [[] for _ in range(len(candidates))]
    for row in chosen.itertuples():
        shown[row.place].append(_line(index, row.left, row.right))
    return shown


def _lots(index: Index, seed: int) -> NDArray[np.uint64]:
    """A random number for each sentence that follows from its text, and so not from the files' order."""
    rng = np.random.default_rng(seed)

    def drawn(count: int, at: Numbers) -> NDArray[np.uint64]:
        return rng.integers(2**64, size=count, dtype=np.uint64)[at]

    position = np.arange(len(index.form)) - index.sentence_start[index.sentence]
    tokens = drawn(len(index.forms), index.form) * (drawn(position.max() + 1, position) | np.uint64(1))
    return np.add.reduceat(tokens, index.sentence_start[:-1])


def _line(index: Index, left: int, right: int) -> str:
    start, stop = index.sentence_start[index.sentence[left] :][:2].tolist()
    near = {at for word in (left, right) for at in range(word - _AROUND, word + _AROUND + 1)}
    tokens = []
    last = start - 1
    for at in sorted(at for at in near if start <= at < stop):
        form = index.forms[index.form[at]]
        if at > last + 1:
            tokens.append(_GAP)
        tokens.append(f"[{form}]" if at in (left, right) else form)
        last = at
    if last < stop - 1:
        tokens.append(_GAP)
    line = " ".join(tokens)
    return f"{_GAP} {line}" if line.startswith(_FORMULA_STARTS) else line  # a spreadsheet would compute it
