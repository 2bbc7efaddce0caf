"""What an extraction found, for people and for programs."""

from dataclasses import asdict, dataclass, field
from typing import Any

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
        if self.not_bigrams:
            lines.append(f"{self.not_bigrams:,} further entries are not two words, and are passed over.")
        if self.agreement and self.agreement["fleiss"] is not None:
            lines.append(f"The annotators agree with Fleiss's kappa {self.agreement['fleiss']:.3f}.")
        if self.unlisted_dropped:
            lines.append(f"{self.unlisted_dropped:,} candidates have no label in the list and are left out.")
        return lines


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

    def lines(self) -> list[str]:
        """The summary in words."""
        return [
            f"Corpus ({self.format}): {self.tokens:,} tokens, {self.sentences:,} sentences, "
            f"{self.documents:,} document{'s' * (self.documents != 1)}.",
            f"{self.bigram_tokens:,} {self.bigrams} bigrams of {self.unit}s; {self.filtered_tokens:,} pass "
            f"the filters, in {self.filtered_types:,} types.",
            f"{self.candidates:,} candidates with f >= {self.min_frequency}"
            + (f", {self.positives:,} positive: {self.label_rule}." if self.labels else ", without labels."),
            *(self.gold.lines() if self.gold else ()),
            *self.notes,
        ]

    def to_dict(self) -> dict[str, Any]:
        """The summary as JSON values."""
        return asdict(self)
