"""Labels from one column or from several annotators' columns, and the annotators' agreement."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv._base.text import counted, listing
from rocequiv.tables import names, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.matching import matcher, spelled
from rocequiv.tables.options import TableOptions, as_list
from rocequiv.tables.problems import show
from rocequiv.tables.table import Table

NO_LABEL = -1
OTHER_LABEL = -2  # a label that is neither input.positive nor input.negative
_USUAL = "1/0, +1/-1, true/false, yes/no or an empty cell. For other labels, name the positive ones"
# Not "none" or "null", which are likely names for the negative class.
_BLANK = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan"})


@dataclass(frozen=True)
class PairAgreement:
    """Cohen's kappa of two annotators over the rows that both labelled; None where it is 0/0."""

    first: str
    second: str
    rows: int
    kappa: float | None


@dataclass(frozen=True)
class Agreement:
    """How far the annotators agree. Fleiss's kappa is over the rows that all of them labelled."""

    rule: str
    annotators: list[str]
    complete_rows: int
    partial_rows: int
    disputed_rows: int
    fleiss: float | None
    cohen: list[PairAgreement]


def positive_values(options: TableOptions) -> set[str] | None:
    """The label values that the settings call positive; None for the usual spellings."""
    given = [names.label_value(str(value)) for value in as_list(options.positive)]
    usual = not given or {"1", "true"} <= set(given) <= {"1", "true", "yes"}
    return None if usual else spelled(options.positive)


class _Spellings:
    """What each value in the label columns means, from the settings and the values that occur."""

    def __init__(self, options: TableOptions, columns: Iterable[Cells]) -> None:
        self.sizes = Counter[str]()
        for cells in columns:
            for text, size in zip(cells.values, np.bincount(cells.codes).tolist(), strict=True):
                self.sizes[names.label_value(text)] += size
        present = set(self.sizes)
        self.positive = positive_values(options)
        self.negative = spelled(options.negative)
        self.is_bound = any(map(numbers.bound, (self.positive or set()) - present))
        self._is_positive = matcher(self.positive, present) if self.positive else names.TRUE.__contains__
        self._blank = (_BLANK | options.missing_texts) - self.negative
        others = {value for value in present if not self._is_positive(value)} - self._blank
        if others != {"."} or not self.positive:  # SAS and Stata write a missing value so
            self._blank |= {"."} - self.negative
        has_one_mark = len(present - self._blank) == 1 and not (others or self.negative or self.is_bound)
        self.blanks_are_negative = has_one_mark and "" in present
        if self.blanks_are_negative:
            self._blank -= {""}
            self.negative = {""}
        self._is_negative = matcher(self.negative, present)

    def vote(self, text: str) -> int:
        value = names.label_value(text)
        if self._is_positive(value):
            return 1
        if value in self._blank:
            return NO_LABEL
        return 0 if not self.negative or self._is_negative(value) else OTHER_LABEL

    def known_negatives(self) -> set[str] | None:
        """The values that may be negative; None if any value may."""
        if self.is_bound:
            return set(filter(numbers.is_number, self.sizes))
        if self.positive or self.negative:
            return None
        if {"0", "-1"} <= self.sizes.keys():  # the rarer one may mean "not judged"
            return set(names.FALSE) - {min("-1", "0", key=self.sizes.__getitem__)}
        return set(names.FALSE)


def read_votes(
    table: Table,
    columns: dict[int, Cells],
    lines: NDArray[np.intp],
    warnings: list[str],
    *,
    against_the_rest: bool = False,
) -> tuple[NDArray[np.int8], dict[str, list[str]]]:
    """Each annotator's 1, 0, OTHER_LABEL or NO_LABEL for every row, and the values that stood for each.

    `against_the_rest` says that several negative values are to be expected.
    """
    options = table.options
    spellings = _Spellings(options, columns.values())
    if spellings.blanks_are_negative:
        warnings.append(
            f"Column {table.titles(columns)} holds one mark and blanks, so the blanks are negative."
        )
    votes = np.stack([cells.map(spellings.vote, np.int8) for cells in columns.values()])
    unlabelled = (votes == NO_LABEL).all(axis=0)
    if options.unlabelled == "negative" and unlabelled.any() and not unlabelled.all():
        votes[:, unlabelled] = 0
        warnings.append(f"Counted as negative: {counted(int(unlabelled.sum()), 'row')} with no label.")
    texts = sorted({text.strip() for cells in columns.values() for text in cells.values})
    kinds = {"positive": 1, "negative": 0}
    if options.negative is not None:
        kinds["left out"] = OTHER_LABEL
    classes = {name: [text for text in texts if spellings.vote(text) == vote] for name, vote in kinds.items()}

    def no_label_is(setting: str) -> InputError:
        wanted = listing(map(repr, as_list(getattr(options, setting))))
        return table.error(
            f"no label is {wanted} ({options.key(setting)}). "
            f"Column {table.titles(columns)} holds {listing(map(show, filter(None, texts)))}."
        )

    if spellings.positive and classes["negative"] and not classes["positive"]:
        raise no_label_is("positive")
    if as_list(options.negative) and classes["left out"] and not classes["negative"]:
        raise no_label_is("negative")
    known = spellings.known_negatives()
    if known is not None:
        _refuse_unknown_labels(table, columns, lines, spellings, known)
    elif len(set(map(names.label_value, classes["negative"]))) > 1 and not (
        spellings.negative or against_the_rest
    ):
        warnings.append(
            f"These labels all count as negative: {listing(map(show, classes['negative']))}. "
            f"To leave some out, set {options.key('negative')}."
        )
    return votes, classes


def _refuse_unknown_labels(
    table: Table, columns: dict[int, Cells], lines: NDArray[np.intp], spellings: _Spellings, known: set[str]
) -> None:
    key = table.options.key("positive")
    expected = f"a number, since {key} is a bound" if spellings.is_bound else f"{_USUAL} in {key}"
    problems = table.source.problems()
    for column, cells in columns.items():
        unknown = cells.map(lambda text: spellings.vote(text) == 0 and names.label_value(text) not in known)
        reason = f"unknown label {show(cells[unknown.argmax()])}; expected {expected}."
        problems.add_rows(lines, unknown, reason, table.title(column))
    texts = sorted({text.strip() for cells in columns.values() for text in cells.values})
    marks = [text for text in texts if not table.options.is_missing(text)]
    rarest = min(marks, key=lambda text: spellings.sizes[names.label_value(text)], default="")
    problems.raise_if_any({key: rarest})


def by_annotator(table: Table, columns: list[int], votes: NDArray[np.int8]) -> dict[str, NDArray[np.int8]]:
    titles = list(map(table.name, columns))
    if len(set(titles)) < len(titles):
        titles = [f"column {column + 1}" for column in columns]
    return dict(zip(titles, votes, strict=True))


def decide(votes: NDArray[np.int8], rule: str) -> NDArray[np.int64]:
    """One label per row, from the annotators who labelled it. A tied majority is negative."""
    yes = (votes == 1).sum(axis=0)
    cast = (votes >= 0).sum(axis=0)
    positive = {"unanimous": yes == cast, "majority": 2 * yes > cast, "any": yes > 0}[rule]
    return np.where(cast == 0, NO_LABEL, positive).astype(np.int64)


def agreement(votes: NDArray[np.int8], annotators: list[str], rule: str) -> Agreement:
    """Cohen's and Fleiss's kappa of the positive and negative votes."""
    cast = votes >= 0
    pairs = []
    for one, other in combinations(range(len(votes)), 2):
        both = cast[one] & cast[other]
        kappa = _cohen(votes[one, both], votes[other, both]) if both.any() else None
        pairs.append(PairAgreement(annotators[one], annotators[other], int(both.sum()), kappa))
    complete = cast.all(axis=0)
    return Agreement(
        rule,
        annotators,
        complete_rows=int(complete.sum()),
        partial_rows=int((~complete).sum()),
        disputed_rows=int(((votes == 1).any(axis=0) & (votes == 0).any(axis=0)).sum()),
        fleiss=_fleiss(votes[:, complete]) if complete.any() else None,
        cohen=pairs,
    )


def _cohen(first: NDArray[np.int8], second: NDArray[np.int8]) -> float | None:
    p = first.mean()
    q = second.mean()
    return _kappa((first != second).mean(), p * (1 - q) + q * (1 - p))


def _fleiss(votes: NDArray[np.int8]) -> float | None:
    raters = len(votes)
    yes = votes.sum(axis=0)
    p = yes.mean() / raters
    return _kappa(2 * (yes * (raters - yes)).mean() / (raters * (raters - 1)), 2 * p * (1 - p))


def _kappa(disagreement: float, by_chance: float) -> float | None:
    return float(1 - disagreement / by_chance) if by_chance else None
