"""How much of a gold list matched the candidates."""

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class GoldMatch:
    """How much of a gold list matched the candidates. The four reasons are for entries of words."""

    labelled: bool
    entries: int
    matched: int
    other_case: int = 0  # a candidate but for letter case
    reversed: int = 0  # a candidate with its words swapped
    unknown_word: int = 0  # has a word that no candidate has in that position
    not_together: int = 0  # both words occur, but in no candidate together
    not_bigrams: int = 0  # not counted among the entries
    unlabelled: int = 0  # candidates that a labelled list leaves out
    examples: list[str] = field(default_factory=list)  # of entries that did not match
    case_ignored: int = 0  # entries that matched in another letter case
    by: list[str] = field(default_factory=lambda: ["words"])  # or the columns of ids, or "row"

    def reasons(self) -> str:
        """Why the other entries did not match; empty if all did."""
        reasons = {
            "a word that no candidate has in that place": self.unknown_word,
            "words that form no candidate together": self.not_together,
            "another letter case": self.other_case,
            "the words in the other order": self.reversed,
        }
        parts = [f"{number:,} with {reason}" for reason, number in reasons.items() if number]
        return f"Not matched: {'; '.join(parts)}." if parts else ""

    def lines(self) -> list[str]:
        line = f"Gold list: {self.matched:,} of {self.entries:,} entries matched"
        if self.by != ["words"]:
            line += f" by {' and '.join(self.by)}"
        if self.case_ignored:
            line += f", {self.case_ignored:,} of them in another letter case"
        line += f"; unlisted candidates {'have no label' if self.labelled else 'are negative'}."
        if self.not_bigrams:
            line += f" Skipped, as not two words: {self.not_bigrams:,}."
        return [line, self.reasons()] if self.reasons() else [line]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
