"""Labels for the candidates: from a gold list, or from the corpus's own multiword annotation."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.corpus.bigrams import Bigrams, Counts, find, match_subtypes
from rocequiv.corpus.index import Index, Numbers
from rocequiv.corpus.options import ExtractOptions
from rocequiv.corpus.sentence import bad_line
from rocequiv.corpus.summary import UNMATCHED_REASONS, GoldReport
from rocequiv.tables import Gold, label_from_gold

_EXAMPLES = 3


def labels_from_gold(
    gold: Gold, candidates: pd.DataFrame, bigrams: Bigrams, counts: Counts, options: ExtractOptions
) -> tuple[NDArray[np.int64], GoldReport]:
    """Return the candidates' labels, NO_LABEL where the list does not judge, and a report."""
    line_of: dict[tuple[str, str], int] = {}
    for w1, w2, line in gold.frame[["w1", "w2", "line"]].itertuples(index=False):
        line_of.setdefault((options.normalise(w1), options.normalise(w2)), line)
    pairs = sorted(line_of)
    reason = _why_unmatched(pairs, bigrams, counts, options.min_frequency)
    rows = {name: np.flatnonzero(reason == name) for name in UNMATCHED_REASONS}
    report = GoldReport(
        entries=len(pairs),
        matched=int((reason == "").sum()),
        unmatched={name: len(found) for name, found in rows.items()},
        examples={name: [" ".join(pairs[row]) for row in _spread(found)] for name, found in rows.items()},
        not_bigrams=gold.not_bigrams,
        agreement=asdict(gold.agreement) if gold.agreement else None,
    )
    if not report.matched:
        first = next(iter(line_of))
        raise bad_line(
            gold.place,
            line_of[first],
            f"{' '.join(first)!r} is no candidate ({UNMATCHED_REASONS[reason[pairs.index(first)]]}), and the "
            f"gold list matches nothing else either. Of its entries, {'; '.join(report.reasons())}. Check "
            "extract.unit, extract.lowercase and extract.min_frequency.",
        )
    labels, match = label_from_gold(candidates, gold, options.normalise)
    return labels, replace(report, unlisted_dropped=match.unlabelled)


def _why_unmatched(pairs: list[tuple[str, str]], bigrams: Bigrams, counts: Counts, least: int) -> NDArray:
    """For each pair a key of UNMATCHED_REASONS, or "" if it is a candidate."""
    number = bigrams.index.word_number
    first, second = np.array([(number.get(x, -1), number.get(y, -1)) for x, y in pairs]).T
    known = (first >= 0) & (second >= 0)
    keys = bigrams.key(first, second)
    place = find(counts.keys, keys)
    f = np.where(place >= 0, counts.frequency[place], 0)
    forward, reverse = bigrams.occur(np.concatenate([keys, bigrams.key(second, first)])).reshape(2, -1)
    return np.select(
        [~known, f >= least, f > 0, forward, reverse],
        ["word_absent", "", "too_rare", "filtered", "reverse_order"],
        "never_a_bigram",
    )


def _spread(rows: Numbers) -> Numbers:
    """A few rows from all over the alphabet, whose start is mostly digits and signs."""
    return (
        rows if len(rows) <= _EXAMPLES else rows[len(rows) * np.arange(1, _EXAMPLES + 1) // (_EXAMPLES + 1)]
    )


def labels_from_annotation(
    index: Index, occurrences: tuple[Numbers, Numbers, Numbers], f: Numbers, options: ExtractOptions
) -> tuple[NDArray[np.int64], str]:
    """Return the candidates' labels, and the rule in words."""
    counted = index.marked_length == 2 if options.whole_units else np.ones(len(index.marked_length), bool)
    if options.mwe_categories:
        wanted = match_subtypes(options.mwe_categories, index.categories, ".", "extract.mwe_categories")
        counted &= wanted[index.marked_category]
    size = np.int64(len(index.word))
    marked = np.unique((index.marked_left * size + index.marked_right)[counted])
    candidate, left, right = occurrences
    times = np.bincount(candidate[find(marked, left * size + right) >= 0], minlength=len(f))
    how_often = (
        f"at least {options.marked_share * 100:g}% of the time" if options.marked_share else "at least once"
    )
    rule = (
        f"the two words {'make up' if options.whole_units else 'belong to'} one annotated unit"
        + (f" ({', '.join(options.mwe_categories)})" if options.mwe_categories else "")
        + f" {how_often}"
    )
    return ((times > 0) & (times / f >= options.marked_share)).astype(np.int64), rule
