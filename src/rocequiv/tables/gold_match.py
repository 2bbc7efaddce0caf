"""How much of a gold list matched the candidates."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class GoldMatch:
    """How much of a gold list matched the candidates. The four reasons add up to the rest."""

    labelled: bool
    entries: int
    matched: int
    other_case: int  # a candidate but for letter case
    reversed: int  # a candidate with its words swapped
    unknown_word: int  # has a word that no candidate has in that position
    not_together: int  # both words occur, but in no candidate together
    not_bigrams: int  # not counted among the entries
    unlabelled: int  # candidates that a labelled list leaves out
    examples: list[str]  # of entries that did not match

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
        rest = "have no label" if self.labelled else "are negative"
        line = f"Gold list: {self.matched:,} of {self.entries:,} entries matched; unlisted candidates {rest}."
        line += f" Passed over, as not two words: {self.not_bigrams:,}." * bool(self.not_bigrams)
        return [line, *filter(None, [self.reasons()])]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
