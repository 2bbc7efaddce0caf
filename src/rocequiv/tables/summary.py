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
    format: str | None = None  # text, xlsx, parquet or nsp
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
    unit: str | None = None  # the column of an id that repeats

    def lines(self) -> list[str]:
        """The few lines that a run prints. The warnings are not among them."""
        used = [column for column in self.columns if not column.role.startswith("not used")]
        scores = [show(column.name) for column in used if "score (" in column.role]
        roles = [_role(column) for column in used if not column.role.startswith("score (")]
        unused = [show(column.name) for column in self.columns if column not in used and column.name]
        parts = {"": listing(roles, 20), "scores ": listing(scores), "not used ": listing(unused, 5)}
        columns = "; ".join(name + part for name, part in parts.items() if part)
        return [*self._form(), *[f"Columns: {columns}."] * bool(columns), *self._findings()]

    def details(self) -> list[str]:
        """The fuller account of `rocequiv check`. The warnings are not in it."""
        header = f"header on {'row' if self.sheet else 'line'} {self.header_line}"
        lines = [*self._form(), f"Columns ({header if self.header_line else 'no header'}):"]
        by_role: dict[str, list[str]] = {}
        for column in self.columns:
            name = show(column.name) if column.name else f"column {column.number}"
            by_role.setdefault(column.role, []).append(name)
        lines += [f"  {role}: {listing(shown, 12)}" for role, shown in by_role.items()]
        classes = [f"{name} {listing(map(show, each))}" for name, each in self.label_values.items() if each]
        lines += [f"Labels: {'; '.join(classes)}."] * bool(classes) + self._findings()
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
        advice = f"Check the labels and input.{'gold' if self.gold else 'positive'}."
        why = f"{cause}: the candidates are {sizes}, and ROC curves need at least 2 of each."
        return " ".join([why, *self.left_out(), advice])

    def left_out(self) -> list[str]:
        sizes = {
            f"{counted(self.unlabelled, 'row')} with no label": self.unlabelled,
            f"{counted(self.other_labels, 'row')} with another label": self.other_labels,
            f"{counted(self.filtered, 'row')} by input.where": self.filtered,
            f"{counted(self.incomplete, 'row')} with a missing score": self.incomplete,
            counted(self.repeats, "repeated row"): self.repeats,
            counted(self.comments, "comment line"): self.comments,
        }
        return [f"Left out: {', '.join(filter(sizes.get, sizes))}."] * any(sizes.values())

    def to_dict(self) -> dict[str, Any]:
        """Every field, ready for JSON."""
        return asdict(self)

    def _form(self) -> list[str]:
        if self.format is None:
            return []
        kind = f"{self.separator}-separated" if self.separator else FORMAT_NAMES[self.format]
        if self.sheet:
            return [f"Format: {kind}, sheet {show(self.sheet)}."]
        if not self.encoding:
            return [f"Format: {kind}."]
        encoding = f"{self.encoding}{' (guessed)' * self.encoding_guessed}"
        return [f"Format: {kind}, encoding {encoding}{', decimal comma' * (self.decimal == ',')}."]

    def _findings(self) -> list[str]:
        classes = f"{self.positives or 0:,} positive, {self.negatives or 0:,} negative"
        classes = "no labels" if self.positives is None else classes
        lines = [f"{counted(self.candidates, 'candidate')}: {classes}.", *self.left_out()]
        if self.missing_scores:
            missing = listing(f"{number:,} in {show(name)}" for name, number in self.missing_scores.items())
            lines.append(f"Missing scores, which rank lowest: {missing}.")
        if votes := self.agreement:
            cohen = f"Cohen's kappa {_kappa(votes.cohen[0].kappa)}, " * (len(votes.cohen) == 1)
            lines.append(
                f"{len(votes.annotators)} annotators, rule {votes.rule}: "
                f"{cohen}Fleiss's kappa {_kappa(votes.fleiss)}; "
                f"{counted(votes.disputed_rows, 'row')} disputed, {votes.partial_rows:,} not labelled by all."
            )
        return lines + (self.gold.lines() if self.gold else [])


def separator_name(mark: str) -> str:
    return next((name for name, known in SEPARATORS.items() if known == mark), repr(mark))


def _role(column: Column) -> str:
    role = column.role.split(" and ")[0]
    return role if role == column.name else f"{role} = {show(column.name) if column.name else column.number}"


def _kappa(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"
