"""The third step of reading: cells become words, counts, scores and weights.

Each fault is noted with its line.
"""

import math
import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.text import listing
from rocequiv.tables import limits, names, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.problems import show
from rocequiv.tables.table import Table

_SCORE = "expected a number, or an empty cell or NA for a missing score"
Counts = dict[str, NDArray[np.int64]]
_COUNT = "expected a count: a whole number from 0 to 10^15"
_WIDEST_WEIGHTS = 1e9  # the ratio of the largest sampling weight to the smallest
_Outcome = float | str  # a cell's number, or what is wrong with it


def decimal_mark(table: Table, columns: Iterable[int]) -> str | None:
    """The decimal mark that the settings give, or that the first cells of these columns prove."""
    if table.options.decimal_mark:
        return table.options.decimal_mark
    return _only(numbers.proven_marks(cell for column in list(columns)[:50] for cell in table.sample(column)))


def _only(marks: set[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None


def may_be_grouped(texts: list[str]) -> bool:
    """Whether these could be whole numbers with points between the thousands, as 987 and 1.234 could."""
    mixed = len({"." in text for text in texts if not numbers.is_missing(text)}) == 2
    return mixed and not any(re.search(r"\d{4}", text) for text in texts) and not numbers.proven_marks(texts)


def word_pairs(columns: dict[str, Cells]) -> dict[str, Cells]:
    """w1 and w2, from two columns or from one. What is not two words gives empty ones.

    A column of expressions stays whole unless every one of them is two words.
    """
    if "w1" in columns:
        return {role: columns[role].sorted(names.word) for role in ("w1", "w2")}
    ((role, cells),) = columns.items()
    pairs = list(map(names.split_bigram, cells.values))
    if role == "expression" and not all(pairs):
        return {role: cells.sorted(names.expression)}
    return two_columns(cells, [pair or ("", "") for pair in pairs])


def two_columns(cells: Cells, pairs: list[tuple[str, str]]) -> dict[str, Cells]:
    return {
        "w1": Cells(cells.codes, [first for first, _ in pairs]).sorted(str),
        "w2": Cells(cells.codes, [second for _, second in pairs]).sorted(str),
    }


def side_by_side(columns: list[Cells], separator: str) -> Cells:
    """The cells of each row, joined into one."""
    texts = columns[0].texts()
    for cells in columns[1:]:
        texts = texts + separator + cells.texts()
    return Cells.of(texts)


class Converter:
    """Converts the columns of one table, collecting what is wrong in `.problems`."""

    def __init__(self, table: Table, lines: NDArray[np.intp], decimal: str | None) -> None:
        self.table = table
        self.lines = lines
        self.decimal = decimal
        self.problems = table.source.problems()
        self.notes: list[str] = []

    def check_words(self, words: dict[str, Cells], roles: dict[str, int], columns: dict[int, Any]) -> None:
        for role, column in roles.items():
            if role == "bigram":
                empty = ~words["w1"].map(bool)
                self._note_cells(column, columns[column], empty, "expected two words, separated by a space")
            elif role != "expression":
                self._note_cells(column, columns[column], ~words[role].map(bool), "expected a word")

    def scores(self, column: int, cells: Any) -> NDArray[np.float64]:
        """NaN where a score is missing."""
        if isinstance(cells, Cells):
            scores = self._scores_from_text(column, cells)
        else:
            scores = cells.astype(np.float64, copy=False)
        scores += 0.0  # -0.0 ties with 0.0, so the order of the rows could pick the sign
        scores[np.isin(scores, self.table.options.missing_numbers)] = np.nan
        return scores

    def ordinal_scores(self, column: int, cells: Cells, levels: list[str]) -> NDArray[np.float64]:
        """Each cell's place among the levels, from 1."""
        places = {names.label_value(level): float(place) for place, level in enumerate(levels, start=1)}
        expected = f"expected one of {listing(map(show, levels))} ({self.table.options.key('levels')})"

        def convert(text: str) -> _Outcome:
            if names.label_value(text) in places:
                return places[names.label_value(text)]
            return math.nan if self.table.options.is_missing(text) else expected

        return self._convert(column, cells, convert)

    def counts(self, roles: dict[str, int], columns: dict[int, Any], expected: str = _COUNT) -> Counts:
        cells = {role: columns[column] for role, column in roles.items()}
        mark = self._count_mark(cells)

        def convert(text: str) -> _Outcome:
            value = expected if "%" in text else self._number(text, mark, expected)
            fits = isinstance(value, str) or (numbers.is_whole(value) and value <= limits.MAX_COUNT)
            return value if fits else expected

        counts = {}
        for role, column in roles.items():
            values = cells[role]
            if isinstance(values, Cells):
                values = self._convert(column, values, convert).astype(np.int64)
            else:
                self._note_cells(column, values, (values < 0) | (values > limits.MAX_COUNT), expected)
            counts[role] = values
        return counts

    def case_weights(self, column: int, columns: dict[int, Any]) -> NDArray[np.int64]:
        """How many cases each row stands for."""
        key = self.table.options.key
        expected = (
            f"expected a whole number of cases ({key('weight')}). If the rows are a sample, and this is "
            f"1 / a row's chance of being in it, set {key('sampling_weight')} instead"
        )
        return self.counts({"weight": column}, columns, expected)["weight"]

    def sampling_weights(self, column: int, cells: Any) -> NDArray[np.float64]:
        weights = self.scores(column, cells)
        usable = np.isfinite(weights) & (weights > 0)
        self._note_cells(column, cells, ~usable, "expected a sampling weight: a number above 0")
        if usable.any():
            too_small = usable & (weights < weights[usable].max() / _WIDEST_WEIGHTS)
            self._note_cells(column, cells, too_small, "the largest weight is over 10^9 times this one")
        return weights

    def signature(self, counts: Counts, roles: dict[str, int]) -> Counts:
        """f, f1, f2 and N, from either form of counts. They must make a 2x2 table."""
        options = self.table.options
        size = options.sample_size or self.table.source.sample_size
        n = counts.get("N", np.full(len(self.lines), size or 0, np.int64))
        if "a" in counts:
            f = counts["a"]
            f1 = f + counts["b"]
            f2 = f + counts["c"]
            if "d" in counts:
                n = f1 + counts["c"] + counts["d"]
        else:
            f, f1, f2 = counts["f"], counts["f1"], counts["f2"]

        def note(bad: NDArray[np.bool_], role: str, describe: Callable[[int], str]) -> None:
            column = self.table.title(roles[role]) if role in roles else ""
            self.problems.add_rows(self.lines, bad, describe, column)

        def too_large(row: int) -> str:
            return (
                f"f1 + f2 - f exceeds N ({f1[row]} + {f2[row]} - {f[row]} > {n[row]}), which makes the "
                "cell d negative. The margins and N must all count bigram tokens."
            )

        reason = "a pair cannot be more frequent than one of its words."
        note(f > f1, "f", lambda row: f"f exceeds f1 ({f[row]} > {f1[row]}); {reason}")
        note((f > f2) & (f <= f1), "f", lambda row: f"f exceeds f2 ({f[row]} > {f2[row]}); {reason}")
        note(f1 + f2 - f > n, "N", too_large)
        note((n == 0) & (f1 + f2 == 0), "N", lambda row: "N is 0; expected a positive sample size.")
        if options.sample_size:
            note(n != size, "N", lambda row: f"N is {n[row]}, but {options.key('N')} is {size}.")
        return {"f": f, "f1": f1, "f2": f2, "N": n}

    def _scores_from_text(self, column: int, cells: Cells) -> NDArray[np.float64]:
        bounds = {text: bound for text in cells.values if (bound := numbers.bound(text))}
        mark = self._score_mark(
            column, [bounds[text][1] if text in bounds else text for text in cells.values]
        )
        if bounds:
            examples = listing(map(show, sorted(bounds)), 3)
            self.notes.append(
                f"In column {self.table.title(column)}, {examples} rank just beyond their numbers."
            )

        def convert(text: str) -> _Outcome:
            if self.table.options.is_missing(text):
                return math.nan
            comparison, number = bounds.get(text, ("", text))
            value = self._number(number, mark, _SCORE)
            if not comparison or isinstance(value, str):
                return value
            return math.nextafter(value, math.inf if comparison.startswith((">", "≥")) else -math.inf)

        return self._convert(column, cells, convert)

    def _score_mark(self, column: int, texts: list[str]) -> str | None:
        """The decimal mark of a score column; None if each cell has to show its own."""
        options = self.table.options
        separator = self.table.source.separator
        if options.decimal_mark:
            return options.decimal_mark
        if proven := numbers.proven_marks(texts):
            return _only(proven)
        if self.decimal:
            return self.decimal
        if any("," in text for text in texts):
            return {";": ",", ",": "."}.get(separator or "")
        if may_be_grouped(texts):
            if separator == ";":
                return None
            self.notes.append(
                f"In column {self.table.title(column)}, '.' is read as a decimal point. "
                f"If it separates thousands, set {options.key('decimal')} to ','."
            )
        return "."

    def _count_mark(self, columns: dict[str, Any]) -> str | None:
        """The decimal mark of the counts, which tells whether 1.000 is one or a thousand."""
        texts = {role: cells.values for role, cells in columns.items() if isinstance(cells, Cells)}
        every = [text.strip() for values in texts.values() for text in values]
        if self.table.options.decimal_mark:
            return self.table.options.decimal_mark
        if proven := numbers.proven_marks(every):
            return _only(proven)
        used = {mark for text in every for mark in ".," if mark in text and numbers.is_number(text)}
        if self.decimal or len(used) != 1:
            return self.decimal
        mark = used.pop()
        zeros = {role for role in texts if all(text.strip().endswith(mark + "000") for text in texts[role])}
        if zeros == columns.keys():
            return mark
        ungrouped = any(re.fullmatch(r"\d{4,}", text) for text in every)
        ungrouped |= any(cells.max() >= 1000 for role, cells in columns.items() if role not in texts)
        if zeros - {"N"} or (ungrouped and (mark == "." or self.table.source.separator == ";")):
            return None
        example = min(text for text in every if mark in text)
        self.notes.append(f"In counts such as {example}, '{mark}' is read as a thousands separator.")
        return "," if mark == "." else "."

    def _number(self, text: str, mark: str | None, expected: str) -> _Outcome:
        options = self.table.options
        if mark and (value := numbers.parse(text, mark)) is not None:
            return value
        found = {value for value in numbers.readings(text) if value is not None}
        if found and options.decimal_mark:
            return f"{expected}, with the decimal mark '{mark}' ({options.key('decimal')})"
        if len(found) > 1:
            return f"this may be {min(found):g} or {max(found):g}. Set {options.key('decimal')} to '.' or ','"
        return found.pop() if found else expected

    def _convert(self, column: int, cells: Cells, convert: Callable[[str], _Outcome]) -> NDArray[np.float64]:
        outcomes = list(map(convert, cells.values))
        bad = np.array([isinstance(outcome, str) for outcome in outcomes], bool)[cells.codes]
        self._note_cells(column, cells, bad, outcomes[cells.codes[bad.argmax()]] if len(bad) else "")
        return np.array([0 if isinstance(each, str) else each for each in outcomes], float)[cells.codes]

    def _note_cells(self, column: int, cells: Any, bad: NDArray[np.bool_], reason: object) -> None:
        if bad.any():
            first = str(cells[bad.argmax()])
            found = show(first) if first.strip() else "an empty cell"
            self.problems.add_rows(self.lines, bad, f"found {found}; {reason}.", self.table.title(column))
