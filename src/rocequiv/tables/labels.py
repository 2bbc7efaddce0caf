"""Labels from one column or from several annotators' columns, and the annotators' agreement."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from rocequiv.tables import names
from rocequiv.tables.cells import Cells
from rocequiv.tables.options import TableOptions, as_list
from rocequiv.tables.problems import show
from rocequiv.tables.table import Table
from rocequiv.wording import listing

NO_LABEL = -1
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
    given = as_list(options.positive)
    spelled = {names.label_value(str(value)) for value in given}
    if not given or (len(given) > 1 and {"1", "true"} <= spelled <= {"1", "true", "yes"}):
        return None
    # YAML turns yes, true and on into one value, so that value stands for them all.
    if any(value is True for value in given):
        spelled |= {"1", "yes", "on", "y", "t"}
    if any(value is False for value in given):
        spelled |= {"0", "no", "off", "n", "f"}
    return spelled


def read_votes(
    table: Table, columns: dict[int, Cells], lines: NDArray[np.intp]
) -> tuple[NDArray[np.int8], dict[str, list[str]]]:
    """Each annotator's 1, 0 or NO_LABEL for every row, and the values that stood for each class."""
    key, problems = table.options.key("positive"), table.source.problems()
    given = positive_values(table.options)
    positive = given or names.TRUE

    def vote(text: str) -> int:
        value = names.label_value(text)
        return 1 if value in positive else NO_LABEL if value in _BLANK else 0

    votes = np.stack([cells.map(vote, np.int8) for cells in columns.values()])
    texts = sorted({text.strip() for cells in columns.values() for text in cells.values})
    classes = {
        name: [t for t in texts if vote(t) == value] for name, value in (("positive", 1), ("negative", 0))
    }
    if given and classes["negative"] and not classes["positive"]:
        raise table.error(
            f"no label is {listing(map(repr, as_list(table.options.positive)))} ({key}). "
            f"Column {table.titles(columns)} holds {listing(map(show, classes['negative']))}."
        )
    if not given:
        known = set(names.FALSE)
        if {"0", "-1"} <= set(map(names.label_value, classes["negative"])):  # one may mean "not judged"
            sizes: Counter[str] = Counter()
            for cells in columns.values():
                for text, size in zip(cells.values, np.bincount(cells.codes).tolist(), strict=True):
                    sizes[names.label_value(text)] += size
            known.remove(min("-1", "0", key=sizes.__getitem__))
        for (column, cells), column_votes in zip(columns.items(), votes, strict=True):
            problems.add_rows(
                lines,
                (column_votes == 0) & cells.map(lambda text: names.label_value(text) not in known),
                lambda row, cells=cells: (  # type: ignore[misc]
                    f"unknown label {show(cells[row])}; expected 1/0, +1/-1, true/false, yes/no or an empty "
                    f"cell. For other labels, name the positive ones in {key}."
                ),
                table.title(column),
            )
        problems.raise_if_any()
    return votes, classes


def decide(votes: NDArray[np.int8], rule: str) -> NDArray[np.int64]:
    """One label a row, from the annotators who labelled it. A tied majority is negative."""
    if len(votes) == 1:
        return votes[0].astype(np.int64)
    yes, cast = (votes == 1).sum(axis=0), (votes != NO_LABEL).sum(axis=0)
    positive = {"unanimous": yes == cast, "majority": 2 * yes > cast, "any": yes > 0}[rule]
    return np.where(cast == 0, NO_LABEL, positive).astype(np.int64)


def agreement(votes: NDArray[np.int8], annotators: list[str], rule: str) -> Agreement:
    """Cohen's and Fleiss's kappa of the positive and negative votes."""
    cast = votes != NO_LABEL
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
