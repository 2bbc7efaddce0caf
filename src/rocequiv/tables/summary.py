"""The account of what was understood of a table."""

from dataclasses import asdict, dataclass, field
from typing import Any

from rocequiv._base.text import counted, listing
from rocequiv.tables.formats.source import FORMAT_NAMES
from rocequiv.tables.gold_match import GoldMatch
from rocequiv.tables.labels import Agreement
from rocequiv.tables.options import SEPARATORS
from rocequiv.tables.problems import show


@dataclass(frozen=True)
class Column:
    number: int
    name: str
    role: str


@dataclass(frozen=True)
class Summary:
    """What was understood. It never holds the file's path."""

    candidates: int
    positives: int | None = None  # None without labels
    negatives: int | None = None
    format: str | None = None  # a key of FORMAT_NAMES; None for a corpus
    sheet: str | None = None
    encoding: str | None = None
    encoding_guessed: bool = False
    separator: str | None = None
    decimal: str | None = None
    header_line: int | None = None
    columns: list[Column] = field(default_factory=list)
    label_values: dict[str, list[str]] = field(default_factory=dict)
    unlabelled: int = 0  # rows left out
    repeats: int = 0  # rows left out
    comments: int = 0  # lines passed over among the rows
    missing_scores: dict[str, int] = field(default_factory=dict)
    agreement: Agreement | None = None
    gold: GoldMatch | None = None
    warnings: list[str] = field(default_factory=list)
    filtered: int = 0  # rows left out by input.where
    other_labels: int = 0  # rows left out by input.negative
    incomplete: int = 0  # rows left out by input.missing
    incomplete_by_score: dict[str, int] = field(default_factory=dict)  # how many of those each score lacked
    unit: str | None = None  # the column of an id that repeats
    units: list[str] = field(default_factory=list)  # the grouping columns that were found
    fold: str | None = None  # the column of cross-validation folds
    not_scores: dict[str, str] = field(default_factory=dict)  # columns that are copies, with the reason
    notes: list[str] = field(default_factory=list)

    @property
    def noun(self) -> str:
        """What messages call a row: a candidate if it has words or counts, and otherwise a case."""
        roles = {column.role.split(" and ")[0] for column in self.columns}
        return "candidate" if not roles or roles & {"w1", "bigram", "expression", "f", "a"} else "case"

    def lines(self) -> list[str]:
        """The few lines that a run prints. The warnings are not among them."""
        used = [column for column in self.columns if not column.role.startswith("not used")]
        scores = [show(column.name) for column in used if "score (" in column.role]
        roles = [_role(column) for column in used if not column.role.startswith("score (")]
        unused = [show(c.name) for c in self.columns if c.name and c.role.startswith("not used")]
        parts = {"": listing(roles, 20), "scores ": listing(scores), "not used ": listing(unused, 5)}
        lines = self._format_lines()
        if self.columns:
            lines.append(f"Columns: {'; '.join(name + part for name, part in parts.items() if part)}.")
        return lines + self._findings()

    def details(self) -> list[str]:
        """The fuller account of `rocequiv check`. The warnings are not in it."""
        lines = self._format_lines()
        if self.header_line:
            lines.append(f"Columns (header on {'row' if self.sheet else 'line'} {self.header_line}):")
        else:
            lines.append(
                "Columns:" if any(column.name for column in self.columns) else "Columns (no header):"
            )
        by_role: dict[str, list[str]] = {}
        for column in self.columns:
            name = show(column.name) if column.name else f"column {column.number}"
            by_role.setdefault(column.role, []).append(name)
        lines += [f"  {role}: {listing(shown, 12)}" for role, shown in by_role.items()]
        classes = [f"{name} {listing(map(show, each))}" for name, each in self.label_values.items() if each]
        if classes:
            lines.append(f"Labels: {'; '.join(classes)}.")
        lines += self._findings()
        for pair in self.agreement.cohen if self.agreement else []:
            both = f"{show(pair.first)} and {show(pair.second)}"
            lines.append(f"  Cohen's kappa of {both}: {_kappa(pair.kappa)} on {counted(pair.rows, 'row')}")
        if self.gold and self.gold.examples:
            lines.append(f"Gold entries not matched include {listing(map(show, self.gold.examples))}.")
        return lines

    def lack_of_a_class(self) -> str | None:
        """Why these labels give no ROC curve; None if they give one."""
        if min(self.positives or 0, self.negatives or 0) >= 2:
            return None
        cause = "too few in a class" if self.positives and self.negatives else "only one class"
        sizes = f"{self.positives or 0:,} positive and {self.negatives or 0:,} negative"
        reason = f"{cause}: the {self.noun}s are {sizes}, and ROC curves need at least 2 of each."
        advice = f"Check the labels and input.{'gold' if self.gold else 'positive'}."
        return " ".join([reason, *self.left_out(), advice])

    def left_out(self) -> list[str]:
        """A line on the rows that were left out, if there are any."""
        sizes = {
            f"{counted(self.unlabelled, 'row')} with no label": self.unlabelled,
            f"{counted(self.other_labels, 'row')} with another label": self.other_labels,
            f"{counted(self.filtered, 'row')} by input.where": self.filtered,
            f"{counted(self.incomplete, 'row')} with a missing score": self.incomplete,
            counted(self.repeats, "repeated row"): self.repeats,
            counted(self.comments, "comment line"): self.comments,
        }
        parts = [text for text, size in sizes.items() if size]
        return [f"Left out: {', '.join(parts)}."] if parts else []

    def to_dict(self) -> dict[str, Any]:
        """Every field, ready for JSON."""
        return asdict(self)

    def _format_lines(self) -> list[str]:
        if self.format is None:
            return []
        parts = [f"{self.separator}-separated" if self.separator else FORMAT_NAMES[self.format]]
        if self.sheet:
            parts.append(f"sheet {show(self.sheet)}")
        elif self.encoding:
            parts.append(f"encoding {self.encoding}{' (guessed)' if self.encoding_guessed else ''}")
            if self.decimal == ",":
                parts.append("decimal comma")
        return [f"Format: {', '.join(parts)}."]

    def _findings(self) -> list[str]:
        classes = "no labels"
        if self.positives is not None:
            classes = f"{self.positives:,} positive, {self.negatives or 0:,} negative"
        lines = [f"{counted(self.candidates, self.noun)}: {classes}.", *self.left_out()]
        if self.incomplete_by_score:
            lines.append(f"Missing scores, whose rows are left out: {_gaps(self.incomplete_by_score)}.")
        if self.missing_scores:
            lines.append(f"Missing scores, which rank lowest: {_gaps(self.missing_scores)}.")
        lines += self.notes
        if votes := self.agreement:
            cohen = f"Cohen's kappa {_kappa(votes.cohen[0].kappa)}, " if len(votes.cohen) == 1 else ""
            lines.append(
                f"{len(votes.annotators)} annotators, rule {votes.rule}: "
                f"{cohen}Fleiss's kappa {_kappa(votes.fleiss)}; "
                f"{counted(votes.disputed_rows, 'row')} disputed, {votes.partial_rows:,} not labelled by all."
            )
        return lines + (self.gold.lines() if self.gold else [])


def _gaps(by_score: dict[str, int]) -> str:
    return listing(f"{number:,} in {show(name)}" for name, number in by_score.items())


def separator_name(mark: str) -> str:
    return next((name for name, known in SEPARATORS.items() if known == mark), repr(mark))


def _role(column: Column) -> str:
    role = column.role.split(" and ")[0]
    return role if role == column.name else f"{role} = {show(column.name) if column.name else column.number}"


def _kappa(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"
