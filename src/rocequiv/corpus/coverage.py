"""How many of a corpus's annotated expressions become candidates, and why the others do not."""

from dataclasses import dataclass

import numpy as np

from rocequiv._base.text import counted
from rocequiv.corpus.bigrams import Bigrams, match_subtypes
from rocequiv.corpus.options import ExtractOptions

_REASONS = {
    "one_token": "written as one token",
    "too_long": "longer than two words",
    "not_a_bigram": "not a bigram of the kind in extract.bigrams",
    "filtered": "removed by a filter",
    "too_rare": "rarer than extract.min_frequency",
}


@dataclass(frozen=True)
class Coverage:
    """Occurrences of annotated expressions. `lost` has the keys of _REASONS."""

    expressions: int
    candidates: int
    lost: dict[str, int]

    def lines(self) -> list[str]:
        share = self.candidates / self.expressions
        line = f"Of {counted(self.expressions, 'annotated expression')}, {share:.0%} are candidates."
        reasons = [f"{count:,} {_REASONS[reason]}" for reason, count in self.lost.items() if count]
        return [f"{line} The rest: {'; '.join(reasons)}." if reasons else line]


def coverage(bigrams: Bigrams, candidate_keys: np.ndarray, options: ExtractOptions) -> Coverage | None:
    """None if the corpus marks no expression of the wanted categories."""
    index = bigrams.index
    wanted = np.ones(len(index.marked_length), dtype=bool)
    if options.mwe_categories:
        categories = match_subtypes(options.mwe_categories, index.categories, ".", "extract.mwe_categories")
        wanted = categories[index.marked_category]
    lengths = index.marked_length[wanted].astype(np.int64)
    if not len(lengths):
        return None
    # The index has an entry for each two tokens of an expression.
    longer = lengths[lengths > 2]
    too_long = round(float((2 / (longer * (longer - 1))).sum()))

    two_words = wanted & (index.marked_length == 2)
    left, right = index.marked_left[two_words], index.marked_right[two_words]
    is_bigram, passes, is_candidate = bigrams.fate_of(left, right, candidate_keys)
    lost = {
        "one_token": int((lengths == 1).sum()),
        "too_long": too_long,
        "not_a_bigram": int((~is_bigram).sum()),
        "filtered": int((is_bigram & ~passes).sum()),
        "too_rare": int((passes & ~is_candidate).sum()),
    }
    found = int(is_candidate.sum())
    return Coverage(found + sum(lost.values()), found, lost)
