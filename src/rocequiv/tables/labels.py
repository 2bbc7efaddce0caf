"""Labels from one column or from several annotators' columns, and the annotators' agreement."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.text import listing
from rocequiv.tables import names, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.options import TableOptions, as_list
from rocequiv.tables.problems import show
from rocequiv.tables.table import Table

NO_LABEL, OTHER_LABEL = -1, -2  # the second is neither of input.positive and input.negative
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


def spelled(setting: Any) -> set[str]:
    """A setting's values as labels are compared. YAML turns yes, true and on into one, so it means all."""
    given = as_list(setting)
    values = {names.label_value(str(value)) for value in given}
    values |= {"1", "yes", "on", "y", "t"} if any(value is True for value in given) else set()
    return values | ({"0", "no", "off", "n", "f"} if any(value is False for value in given) else set())


def positive_values(options: TableOptions) -> set[str] | None:
    """The label values that the settings call positive; None for the usual spellings."""
    given = [names.label_value(str(value)) for value in as_list(options.positive)]
    usual = not given or {"1", "true"} <= set(given) <= {"1", "true", "yes"}
    return None if usual else spelled(options.positive)


def matcher(wanted: set[str], present: set[str]) -> Callable[[str], bool]:
    """Tells whether a value is wanted. One such as ">50" is a bound, unless it occurs as it stands."""
    bounds = [found for text in wanted - present if (found := numbers.bound(text))]
    return lambda value: value in wanted or any(numbers.meets(value, *each) for each in bounds)


def read_votes(
    table: Table, columns: dict[int, Cells], lines: NDArray[np.intp], notes: list[str]
) -> tuple[NDArray[np.int8], dict[str, list[str]]]:
    """Each annotator's 1, 0, OTHER_LABEL or NO_LABEL for every row, and the values that stood for each."""
    options, problems, sizes = table.options, table.source.problems(), Counter[str]()
    for cells in columns.values():
        for text, size in zip(cells.values, np.bincount(cells.codes).tolist(), strict=True):
            sizes[names.label_value(text)] += size
    given, negative, key = positive_values(options), spelled(options.negative), options.key("positive")
    is_positive, is_negative = matcher(set(given or names.TRUE), set(sizes)), matcher(negative, set(sizes))
    is_bound = any(map(numbers.bound, (given or set()) - set(sizes)))
    blank = (_BLANK | options.missing_texts) - negative
    others = {value for value in sizes if not is_positive(value) and value not in blank}
    if others != {"."} or not given:  # as SAS and Stata write it, unless it is the only negative
        blank |= {"."} - negative
    if not (others or negative or is_bound) and "" in sizes and len(sizes.keys() - blank) == 1:
        blank, negative, is_negative = blank - {""}, {""}, lambda value: not value
        notes.append(f"Column {table.titles(columns)} holds one mark and blanks, so the blanks are negative.")

    def vote(text: str) -> int:
        value = names.label_value(text)
        if is_positive(value) or value in blank:
            return 1 if is_positive(value) else NO_LABEL
        return 0 if is_negative(value) or not negative else OTHER_LABEL

    votes = np.stack([cells.map(vote, np.int8) for cells in columns.values()])
    texts = sorted({text.strip() for cells in columns.values() for text in cells.values})
    kinds = {"positive": 1, "negative": 0} | ({} if options.negative is None else {"left out": OTHER_LABEL})
    classes = {name: [text for text in texts if vote(text) == value] for name, value in kinds.items()}
    for name, other, asked in (("positive", "negative", given), ("negative", "left out", options.negative)):
        if as_list(asked) and classes.get(other) and not classes[name]:
            raise table.error(
                f"no label is {listing(map(repr, as_list(getattr(options, name))))} ({options.key(name)}). "
                f"Column {table.titles(columns)} holds {listing(map(show, filter(None, texts)))}."
            )
    if is_bound or not (given or negative):
        known = {value for value in sizes if numbers.is_number(value)} if is_bound else set(names.FALSE)
        if not is_bound and {"0", "-1"} <= sizes.keys():  # one may mean "not judged"
            known.remove(min("-1", "0", key=sizes.__getitem__))
        expected = f"a number, since {key} is a bound" if is_bound else f"{_USUAL} in {key}"
        for (column, cells), own in zip(columns.items(), votes, strict=True):
            unknown = (own == 0) & cells.map(lambda text: names.label_value(text) not in known)
            why = f"unknown label {show(cells[unknown.argmax()])}; expected {expected}."
            problems.add_rows(lines, unknown, why, table.title(column))
        marks = [text for text in texts if not options.is_missing(text)]
        rarest = min(marks, key=lambda text: sizes[names.label_value(text)], default="")
        problems.raise_if_any({key: rarest})
    if given and not negative and not is_bound and len(set(map(names.label_value, classes["negative"]))) > 1:
        notes.append(
            f"These labels all count as negative: {listing(map(show, classes['negative']))}. "
            f"To leave some out, set {options.key('negative')}."
        )
    return votes, classes


def by_annotator(table: Table, columns: list[int], votes: NDArray[np.int8]) -> dict[str, NDArray[np.int8]]:
    titles = list(map(table.name, columns))
    titles = titles if len(set(titles)) == len(titles) else [f"column {column + 1}" for column in columns]
    return dict(zip(titles, votes, strict=True))


def decide(votes: NDArray[np.int8], rule: str) -> NDArray[np.int64]:
    """One label a row, from the annotators who labelled it. A tied majority is negative."""
    yes, cast = (votes == 1).sum(axis=0), (votes >= 0).sum(axis=0)
    positive = {"unanimous": yes == cast, "majority": 2 * yes > cast, "any": yes > 0}[rule]
    return np.where(cast == 0, NO_LABEL, positive).astype(np.int64)


def agreement(votes: NDArray[np.int8], annotators: list[str], rule: str) -> Agreement:
    """Cohen's and Fleiss's kappa of the positive and negative votes."""
    cast = votes >= 0
    pairs = []
    for one, other in combinations(range(len(votes)), 2):
        both = cast[one] & cast[other]
        first, second, kappa = votes[one, both], votes[other, both], None
        if both.any():
            p, q = first.mean(), second.mean()
            kappa = _kappa((first != second).mean(), p * (1 - q) + q * (1 - p))
        pairs.append(PairAgreement(annotators[one], annotators[other], int(both.sum()), kappa))
    complete, raters, fleiss = cast.all(axis=0), len(votes), None
    if complete.any():
        yes = votes[:, complete].sum(axis=0)
        p = yes.mean() / raters
        fleiss = _kappa(2 * (yes * (raters - yes)).mean() / (raters * (raters - 1)), 2 * p * (1 - p))
    disputed = int(((votes == 1).any(axis=0) & (votes == 0).any(axis=0)).sum())
    return Agreement(rule, annotators, int(complete.sum()), int((~complete).sum()), disputed, fleiss, pairs)


def _kappa(disagreement: float, by_chance: float) -> float | None:
    return float(1 - disagreement / by_chance) if by_chance else None
