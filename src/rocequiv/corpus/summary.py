"""What an extraction found, for people and for programs."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from rocequiv._base.text import counted, listing
from rocequiv.corpus.coverage import Coverage

UNMATCHED_REASONS = {
    "word_absent": "a word is not in the corpus",
    "never_a_bigram": "both words occur, but never as a bigram",
    "reverse_order": "found only in the reverse order",
    "filtered": "removed by a filter (tags, relations, stop words or punctuation)",
    "too_rare": "rarer than extract.min_frequency",
}


@dataclass(frozen=True)
class GoldReport:
    """How a gold list fared. `unmatched` and `examples` have the keys of UNMATCHED_REASONS."""

    entries: int  # distinct, once spelt as the corpus is
    matched: int
    unmatched: dict[str, int]
    examples: dict[str, list[str]]
    unlisted_dropped: int = 0  # candidates that a list with labels does not judge
    not_bigrams: int = 0  # entries of one word or of more than two, which `entries` does not count
    agreement: dict[str, Any] | None = None  # of several annotators, as rocequiv.tables.Agreement
    turned: int = 0  # matched entries that have their head last

    def reasons(self) -> list[str]:
        return [
            f"{count:,}: {UNMATCHED_REASONS[reason]}, such as {', '.join(map(repr, self.examples[reason]))}"
            for reason, count in self.unmatched.items()
            if count
        ]

    def lines(self) -> list[str]:
        lines = [
            f"Gold list: {self.matched:,} of {self.entries:,} entries are candidates "
            f"({self.matched / self.entries:.1%})." + (" The rest:" if self.matched < self.entries else ""),
            *(f"  {reason}" for reason in self.reasons()),
        ]
        if self.turned:
            lines.append(f"Entries that match with their words turned round, head first: {self.turned:,}.")
        if self.not_bigrams:
            lines.append(f"{self.not_bigrams:,} further entries are not two words, and are passed over.")
        if self.agreement and self.agreement["fleiss"] is not None:
            lines.append(f"The annotators agree with Fleiss's kappa {self.agreement['fleiss']:.3f}.")
        if self.unlisted_dropped:
            lines.append(f"{self.unlisted_dropped:,} candidates have no label in the list and are left out.")
        return lines


@dataclass(frozen=True)
class Split:
    """The pairs that occur in both orders, and often enough in all to be a candidate."""

    pairs: int
    candidates: int  # those that are one order of such a pair
    positives: int | None  # among these candidates
    lost: int  # pairs too rare in either order alone

    def line(self, bigrams: str) -> str:
        if not self.pairs:
            return "No pair is split between two word orders."
        positive = "" if self.positives is None else f" ({self.positives:,} positive)"
        return (
            f"Word order splits {counted(self.pairs, 'pair')}: that lowers the f of "
            f"{counted(self.candidates, 'candidate')}{positive}, and leaves {self.lost:,} too rare in either "
            f"order. To count both orders together, set extract.order to "
            f"{'head_first' if bigrams == 'dependency' else 'unordered'}."
        )


@dataclass(frozen=True)
class ExtractionSummary:
    """The figures of one extraction. It holds no paths."""

    format: str
    documents: int
    sentences: int
    tokens: int
    bigrams: str
    unit: str
    bigram_tokens: int
    filtered_tokens: int  # those that pass the filters
    filtered_types: int
    min_frequency: int
    candidates: int
    labels: str | None = None  # "gold" or "annotation"
    label_rule: str | None = None
    positives: int | None = None
    gold: GoldReport | None = None
    notes: list[str] = field(default_factory=list)
    order: str = "surface"
    margins: str = "all"
    split: Split | None = None  # in surface order
    categories: dict[str, int] = field(default_factory=dict)  # the positives of each, by annotation
    other_categories: int = 0  # candidates that are units only outside extract.mwe_categories
    other_categories_left_out: bool = False
    tokens_without_lemma: int = 0  # where others have one, and lemmas are counted
    tokens_without_head: int = 0  # in a corpus with trees
    encodings: dict[str, str] = field(default_factory=dict)  # of the corpus, and of any gold and stop list
    warnings: list[str] = field(default_factory=list)  # unlike the notes, these could change the advice
    coverage: Coverage | None = None  # of the corpus's own annotation
    lower_threshold: tuple[int, int] | None = None  # a min_frequency to suggest, and its positives

    def lines(self) -> list[str]:
        """The summary in words."""
        return [*self.facts(), *(f"Warning: {warning}" for warning in self.warnings)]

    def facts(self) -> list[str]:
        """The summary in words, without the warnings."""
        lines = [
            f"Corpus ({self.format}): {self.tokens:,} tokens, {self.sentences:,} sentences, "
            f"{counted(self.documents, 'document')}.",
            self._bigram_line(),
            self._candidate_line(),
        ]
        if self.gold:
            lines += self.gold.lines()
        if self.coverage:
            lines += self.coverage.lines()
        if self.lower_threshold:
            lines.append(f"There are few positives. {self.threshold_advice()}")
        lines += self._category_lines()
        if self.split:
            lines.append(self.split.line(self.bigrams))
        return [*lines, *self._gap_lines(), *self.notes]

    def threshold_advice(self) -> str:
        if not self.lower_threshold:
            return ""
        threshold, positives = self.lower_threshold
        return f"With extract.min_frequency set to {threshold}, there would be {positives:,}."

    def _bigram_line(self) -> str:
        order = {"head_first": ", head first", "unordered": ", in either order"}.get(self.order, "")
        line = (
            f"{self.bigram_tokens:,} {self.bigrams} bigrams of {self.unit}s{order}; {self.filtered_tokens:,} "
            f"pass the filters, in {counted(self.filtered_types, 'type')}."
        )
        if self.margins == "filtered":
            line += " f1, f2 and N are counted within the chosen tags and relations."
        return line

    def _candidate_line(self) -> str:
        candidates = f"{counted(self.candidates, 'candidate')} with f >= {self.min_frequency}"
        if not self.labels:
            return f"{candidates}, without labels."
        return f"{candidates}, {self.positives:,} positive: {self.label_rule}."

    def _category_lines(self) -> Iterator[str]:
        if len(self.categories) > 1:
            yield f"Positives by category: {listing(f'{c} {n:,}' for c, n in self.categories.items())}."
        if self.other_categories:
            others = f"Units of other categories make up {counted(self.other_categories, 'candidate')}"
            if self.other_categories_left_out:
                yield f"{others}, left out."
            else:
                yield (
                    f"{others}, counted as negative. "
                    "To leave them out, set extract.other_categories to left_out."
                )

    def _gap_lines(self) -> Iterator[str]:
        for tokens, what in (
            (self.tokens_without_lemma, "Tokens without a lemma, which stand for themselves"),
            (self.tokens_without_head, "Tokens whose head is missing or no other word of the sentence"),
        ):
            if tokens:
                yield f"{what}: {tokens:,} ({tokens / self.tokens:.1%})."

    def to_dict(self) -> dict[str, Any]:
        """The summary as JSON values."""
        return asdict(self)
