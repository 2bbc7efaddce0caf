"""Labels for the candidates: from a gold list, or from the corpus's own multiword annotation."""

from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.corpus.bigrams import Bigrams, Counts, Occurrences, find, match_subtypes
from rocequiv.corpus.index import Index, Numbers
from rocequiv.corpus.options import ExtractOptions
from rocequiv.corpus.sentence import bad_line
from rocequiv.corpus.summary import UNMATCHED_REASONS, GoldReport
from rocequiv.tables import NO_LABEL, Gold, label_from_gold

_EXAMPLES = 3


def labels_from_gold(
    gold: Gold, candidates: pd.DataFrame, bigrams: Bigrams, counts: Counts, options: ExtractOptions
) -> tuple[NDArray[np.int64], GoldReport]:
    """Return the candidates' labels, NO_LABEL where the list does not judge, and a report."""
    entries = [options.pair(w1, w2) for w1, w2 in gold.frame[["w1", "w2"]].itertuples(index=False)]
    turned = _to_turn(entries, candidates) if options.order == "head_first" else set()
    entries = [pair[::-1] if pair in turned else pair for pair in entries]
    gold = replace(gold, frame=gold.frame.assign(w1=[x for x, _ in entries], w2=[y for _, y in entries]))
    line_of: dict[tuple[str, str], int] = {}
    for pair, line in zip(entries, gold.frame["line"].tolist(), strict=True):
        line_of.setdefault(pair, line)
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
        turned=len(turned),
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


def _to_turn(entries: list[tuple[str, str]], candidates: pd.DataFrame) -> set[tuple[str, str]]:
    """A dictionary has "red tape" where the head comes last. What is listed in both orders stays."""
    listed, present = set(entries), set(zip(candidates["w1"], candidates["w2"], strict=True))
    return {(x, y) for x, y in listed - present if (y, x) in present and (y, x) not in listed}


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
    if len(rows) <= _EXAMPLES:
        return rows
    return rows[len(rows) * np.arange(1, _EXAMPLES + 1) // (_EXAMPLES + 1)]


@dataclass(frozen=True, eq=False)
class Marking:
    """What the corpus's own annotation says of each candidate."""

    labels: NDArray[np.int64]  # NO_LABEL for those that are left out
    categories: list[str]  # a positive's commonest one; empty for the others
    of_other_categories: int  # candidates that only `mwe_categories` keeps from being positive
    rule: str


def labels_from_annotation(
    index: Index, occurrences: Occurrences, f: Numbers, options: ExtractOptions
) -> Marking:
    candidate, first, second = occurrences
    size = np.int64(len(index.word))
    marks = pd.DataFrame(
        {"tokens": index.marked_left * size + index.marked_right, "category": index.marked_category}
    )
    marks = marks[index.marked_length == 2] if options.whole_units else marks
    tokens = np.minimum(first, second) * size + np.maximum(first, second)
    seen = pd.DataFrame({"tokens": tokens, "candidate": candidate}).rename_axis("occurrence").reset_index()
    marks = seen.merge(marks.drop_duplicates(), on="tokens")

    def often_enough(marks: pd.DataFrame) -> NDArray[np.bool_]:
        times = np.bincount(marks.drop_duplicates("occurrence")["candidate"], minlength=len(f))
        return (times > 0) & (times / f >= options.marked_share)

    is_unit = often_enough(marks)
    if options.mwe_categories:
        wanted = match_subtypes(options.mwe_categories, index.categories, ".", "extract.mwe_categories")
        marks = marks[wanted[marks["category"]]]
    is_positive = often_enough(marks)
    labels = is_positive.astype(np.int64)
    categories = np.full(len(f), "", dtype=object)
    if options.other_categories == "left_out":
        labels[is_unit & ~is_positive] = NO_LABEL
    marks = marks[is_positive[marks["candidate"]]]
    leading = commonest(marks["candidate"].to_numpy(), marks["category"].to_numpy())
    categories[is_positive] = [index.categories[category] for category in leading]
    return Marking(labels, categories.tolist(), int((is_unit & ~is_positive).sum()), _rule(options))


def commonest(candidate: Numbers, values: Numbers) -> Numbers:
    """For each candidate that occurs, its commonest value; the least of them if several are."""
    base = int(values.max(initial=0)) + 1
    pairs, times = np.unique(candidate * base + values, return_counts=True)
    pairs = pairs[np.lexsort((-times, pairs // base))]
    return pairs[np.diff(pairs // base, prepend=-1) > 0] % base


def _rule(options: ExtractOptions) -> str:
    relation = "make up" if options.whole_units else "belong to"
    categories = f" ({', '.join(options.mwe_categories)})" if options.mwe_categories else ""
    how_often = "at least once"
    if options.marked_share:
        how_often = f"at least {options.marked_share * 100:g}% of the time"
    return f"the two words {relation} one annotated unit{categories} {how_often}"
