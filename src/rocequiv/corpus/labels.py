"""Labels for the candidates: from a gold list, or from the corpus's own multiword annotation."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from rocequiv.corpus.bigrams import Bigrams, Counts, find, match_subtypes
from rocequiv.corpus.index import Index, Numbers
from rocequiv.corpus.options import ExtractOptions
from rocequiv.corpus.sentence import bad_line
from rocequiv.corpus.summary import UNMATCHED_REASONS, GoldReport
from rocequiv.errors import InputError

if TYPE_CHECKING:
    from rocequiv.tables import Gold

_EXAMPLES = 3


def _entries(gold: "Gold", source: str, options: ExtractOptions) -> dict[tuple[str, str], tuple[bool, int]]:
    """Each pair as the corpus spells it, with its label and line, sorted."""
    entries: dict[tuple[str, str], tuple[bool, int]] = {}
    for w1, w2, label, line in gold.frame[["w1", "w2", "label", "line"]].itertuples(index=False):
        pair = options.normalise(w1), options.normalise(w2)
        earlier_label, earlier_line = entries.setdefault(pair, (bool(label), line))
        if earlier_label != bool(label):
            cause = f"{' '.join(pair)!r} has the other label on line {earlier_line}"
            raise bad_line(source, line, f"{cause}, once case is ignored. See extract.lowercase.")
    return dict(sorted(entries.items()))


def labels_from_gold(
    gold: "Gold", bigrams: Bigrams, counts: Counts, keys: Numbers, options: ExtractOptions
) -> tuple[NDArray[np.bool_], NDArray[np.bool_], GoldReport]:
    """Return which of the candidates `keys` the list judges, their labels, and a report."""
    source = str(getattr(gold, "source", "the gold list"))
    entries = _entries(gold, source, options)
    number = bigrams.index.word_number
    first, second = np.array([(number.get(x, -1), number.get(y, -1)) for x, y in entries]).reshape(-1, 2).T
    known = (first >= 0) & (second >= 0)
    wanted = np.where(known, bigrams.key(first, second), -1)
    place = find(keys, wanted)
    matched = place >= 0

    forward, reverse = bigrams.occur(np.concatenate([wanted, bigrams.key(second, first)])).reshape(2, -1)
    reason = np.select(
        [matched, ~known, find(counts.keys, wanted) >= 0, forward, reverse],
        ["", "word_absent", "too_rare", "filtered", "reverse_order"],
        "never_a_bigram",
    )
    pairs = list(entries)
    rows = {name: np.flatnonzero(reason == name) for name in UNMATCHED_REASONS}
    judged = np.full(len(keys), not gold.labelled)
    judged[place[matched]] = True
    labels = np.zeros(len(keys), dtype=bool)
    labels[place[matched]] = np.array([label for label, _ in entries.values()], dtype=bool)[matched]
    report = GoldReport(
        entries=len(entries),
        matched=int(matched.sum()),
        unmatched={name: len(found) for name, found in rows.items()},
        examples={name: [" ".join(pairs[row]) for row in _spread(found)] for name, found in rows.items()},
        unlisted_dropped=int((~judged).sum()),
    )
    if not entries:
        raise InputError(f"{source}: the gold list is empty.")
    if not report.matched:
        row = min(range(len(pairs)), key=lambda row: entries[pairs[row]][1])
        raise bad_line(
            source,
            entries[pairs[row]][1],
            f"{' '.join(pairs[row])!r} is no candidate ({UNMATCHED_REASONS[reason[row]]}), and the gold list "
            f"matches nothing else either. Of its entries, {'; '.join(report.reasons())}. Check "
            "extract.unit, extract.lowercase and extract.min_frequency.",
        )
    return judged, labels, report


def _spread(rows: Numbers) -> Numbers:
    """A few rows from all over the alphabet, whose start is mostly digits and signs."""
    return (
        rows if len(rows) <= _EXAMPLES else rows[len(rows) * np.arange(1, _EXAMPLES + 1) // (_EXAMPLES + 1)]
    )


def labels_from_annotation(
    index: Index, occurrences: tuple[Numbers, Numbers, Numbers], f: Numbers, options: ExtractOptions
) -> tuple[NDArray[np.bool_], str]:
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
    return (times > 0) & (times / f >= options.marked_share), rule
