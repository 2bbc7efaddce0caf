"""Gold lists: true collocations, or labelled candidates, in a file of their own."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv._base.text import counted, listing
from rocequiv.tables import names, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.formats.grid import Grid
from rocequiv.tables.formats.source import Source, load
from rocequiv.tables.gold_match import GoldMatch
from rocequiv.tables.labels import (
    NO_LABEL,
    Agreement,
    agreement,
    by_annotator,
    decide,
    positive_values,
    read_votes,
)
from rocequiv.tables.options import TableOptions, as_list
from rocequiv.tables.problems import Problems, show
from rocequiv.tables.roles import RoleFinder, Roles
from rocequiv.tables.table import Table
from rocequiv.tables.values import two_columns, word_pairs

_EXAMPLES = 5
_NEVER_LABELS = re.compile(r"pos([12]|pattern)?|relation|deprel|f[12]?|freq.*|n|id")
_TICKS = {"x", "*", "✓", "✔"}
_MARKS = _TICKS | names.TRUE | names.FALSE


@dataclass(frozen=True, eq=False)
class Gold:
    """A gold list. `frame` has the columns w1, w2, label and line, a row for each distinct entry.

    If `labelled`, candidates that it does not list have no label. Otherwise they are negative.
    """

    frame: pd.DataFrame
    labelled: bool
    place: str = "the gold list"  # how messages name it
    not_bigrams: int = 0  # entries of one word or of more than two, which are passed over
    repeats: int = 0
    agreement: Agreement | None = None
    warnings: list[str] = field(default_factory=list)
    encoding: str | None = None
    votes: pd.DataFrame = field(default_factory=pd.DataFrame)  # a column an annotator, indexed by line
    label_values: dict[str, list[str]] = field(default_factory=dict)
    drawn: list[str] = field(default_factory=list)  # each entry's cell of names.DRAWN

    def votes_on(self, lines: Any) -> dict[str, NDArray[np.int8]]:
        """Each annotator's votes on these lines of the list."""
        return {name: own.to_numpy() for name, own in self.votes.reindex(lines, fill_value=NO_LABEL).items()}


def read_gold(path: str | Path, options: TableOptions | None = None, *, any_length: bool = False) -> Gold:
    """Read a gold list, in any form that a table may have, or as one "word word" a line.

    `options` are those of the `input` section. Of these, `gold_format`, `positive` and `annotators`
    apply; so do column names that the list has, and `encoding` if the list is not in Unicode.
    With `any_length` entries may have any number of words, and w2 holds all but the first.
    """
    shared = options or TableOptions()
    table, roles = _open(path, shared, any_length, head_only=False)
    own, source = shared.for_gold(), table.source
    width, passed_over = len(table.columns), []

    def ragged(line: int, cells: list[str]) -> list[str] | None:
        if roles.labels and len(cells) > 1:
            return None
        pair = names.split_bigram(cells[0]) if len(cells) == 1 else None
        if pair and list(roles.words.values()) == [0, 1] and not roles.labels:  # a space typed for a tab
            return [*pair] + [""] * (width - 2)
        passed_over.append(line)
        return []

    needed = [*roles.words.values(), *roles.labels]
    grid = source.typed or Grid(source, table.dialect, max(needed) + 1, ragged)
    if not roles.labels and table.options.column("label") is not False:
        _check_plain(table, roles, grid)
    passed_over.clear()
    drawn = table.matching(names.DRAWN)[:1]
    columns = grid.read(needed + drawn)
    words = word_pairs({role: columns[column] for role, column in roles.words.items()})
    if any_length and "bigram" in roles.words:
        words = _first_and_rest(columns[roles.words["bigram"]])
    is_pair = words["w1"].map(bool) & (any_length | words["w2"].map(bool))
    labels, votes = np.ones(len(grid.lines), np.int64), np.zeros((0, 0), np.int8)
    values: dict[str, list[str]] = {}
    if roles.labels and len(grid.lines):
        # The message should name the setting that the user is most likely to have.
        reader = table if "positive" in shared.gold_format else replace(table, options=shared)
        votes, values = read_votes(reader, {c: columns[c] for c in roles.labels}, grid.lines, roles.warnings)
        labels = decide(votes, own.annotators)
    rows = np.flatnonzero(is_pair & (labels != NO_LABEL))
    if not len(rows):
        lacking = "labelled " * bool(roles.labels) + "pair of words"
        raise InputError(f"{source.place}: the gold list holds no {lacking}.")
    frame = pd.DataFrame({role: cells.texts() for role, cells in words.items()})
    frame = _distinct(frame.assign(label=labels, line=grid.lines).iloc[rows], source.problems())
    voters = by_annotator(table, roles.labels, votes)
    return Gold(
        frame.reset_index(drop=True),
        labelled=bool(roles.labels),
        place=source.place,
        not_bigrams=len(passed_over) + int(np.count_nonzero(~is_pair)),
        repeats=len(rows) - len(frame),
        agreement=agreement(votes[:, frame.index], [*voters], own.annotators) if len(voters) > 1 else None,
        warnings=[*(f"Gold list: {text}" for text in table.warnings), *roles.warnings],
        encoding=source.encoding,
        votes=pd.DataFrame(voters, grid.lines),
        label_values=values,
        drawn=[text for column in drawn for text in columns[column].texts()[frame.index]],
    )


def annotators_in(path: str | Path, options: TableOptions, any_length: bool) -> int:
    """How many columns of labels the list has, from its first rows."""
    return len(_open(path, options, any_length, head_only=True)[1].labels)


def _open(path: str | Path, shared: TableOptions, any_length: bool, head_only: bool) -> tuple[Table, Roles]:
    def fits(source: Source) -> bool:
        try:
            return len(_understand(source, shared, any_length)[0].rows) > 1
        except InputError:
            return False

    return _understand(load(path, shared.for_gold(), head_only, fits, shared.encoding), shared, any_length)


def _understand(source: Source, shared: TableOptions, any_length: bool) -> tuple[Table, Roles]:
    own, hints = shared.for_gold(), {role: shared.column(role) for role in ("w1", "w2", "bigram", "label")}
    hints = {role: value for role, value in hints.items() if set(map(type, as_list(value))) == {str}}
    table = Table.of(source, replace(own, columns=hints | dict(own.columns)), word_list=True)
    if any_length and table.dialect.separator == " " and not own.separator:
        table = Table.of(replace(source, separator="\t"), table.options, word_list=True)
    hints = {role: value for role, value in hints.items() if all(map(table.matching, as_list(value)))}
    given = {role: value for role, value in own.columns.items() if value is not None}
    table = replace(table, options=replace(own, columns=hints | given))
    finder = RoleFinder(table)
    finder.find_words(numerals_are_words=True)
    finder.find_labels()
    roles = finder.roles
    free = [column for column in finder.free() if table.sample(column)]
    if table.has_header:
        titles = table.dialect.names
        free = [c for c in free if titles[c] and table.keys[c] != "id" and not names.is_row_number(titles[c])]
    positive = positive_values(own) or set()

    def holds_labels(column: int) -> bool:
        values = table.label_values(column)
        clear = sum(map(names.is_yes_or_no, table.sample(column))) > 0.8 * len(table.sample(column))
        graded = any(map(numbers.bound, positive)) and not _NEVER_LABELS.fullmatch(table.keys[column])
        graded &= bool(table.is_numeric(column))
        return graded or (clear and len(values) <= 6) or bool(values & positive and len(values) <= 20)

    if not roles.words:
        if len(free) > 2 and all(cell.isdecimal() for cell in table.sample(free[0])):  # row numbers
            free = free[1:]
        if not free:
            raise table.error("the gold list holds no words.")
        cells = table.sample(free[0])
        joined = 2 * sum(names.split_bigram(cell) is not None for cell in cells) > len(cells)
        if len(free) == 1 or joined or (any_length and table.label_values(free[1]) <= _MARKS | positive):
            roles.words, free = {"bigram": free[0]}, free[1:]
        else:
            roles.words, free = {"w1": free[0], "w2": free[1]}, free[2:]
    if not roles.labels and table.options.column("label") is not False:
        likely = [column for column in free if holds_labels(column)]
        if len(likely) > 1:
            raise _doubt(table, likely)
        if likely:
            roles.labels = likely
            roles.warnings += [f"Column {table.title(likely[0])} of the gold list is taken for its labels."]
        elif free and table.dialect.separator == " " and not table.has_header:
            more_words = not table.is_numeric(free[0]) and len(table.label_values(free[0])) > 2
            if more_words:  # a list of expressions, most of them longer than two words
                return _understand(replace(source, separator="\t"), shared, any_length)
    return table, roles


def _check_plain(table: Table, roles: Roles, grid: Grid) -> None:
    """Taking labelled candidates for a plain list would make every negative a positive."""
    others = [column for column in table.columns if column not in roles.words.values()]
    others = [column for column in others if not _NEVER_LABELS.fullmatch(table.keys[column])]
    for column, cells in sorted(grid.read(others).items()):
        values = {names.label_value(text) for text in cells.values[:20]}
        two_kinds = len(values - {""}) == 2 or (len(values) == 2 and table.label_values(column) & _TICKS)
        grades = [numbers.value_of(text) for text in table.sample(column)]
        graded = len(set(grades)) > 2 and all(0 <= grade <= 10 for grade in grades)
        if len(grid.lines) > 3 and (two_kinds or (graded and {b - a for a, b in pairwise(grades)} != {1})):
            raise _doubt(table, [column])


def _doubt(table: Table, columns: list[int]) -> InputError:
    key = table.options.key
    return table.error(
        f"column {table.titles(columns)} may hold labels. If so, set {key('columns.label')} and "
        f"{key('positive')}, which may be a bound such as '<2.5'; if every entry is a collocation, set "
        f"{key('columns.label')} to false."
    )


def _distinct(entries: pd.DataFrame, problems: Problems) -> pd.DataFrame:
    entries = entries.drop_duplicates(["w1", "w2", "label"])

    def describe(row: int) -> str:
        w1, w2, label, _ = entries.iloc[row]
        line = entries["line"][(entries["w1"] == w1) & (entries["w2"] == w2)].iloc[0]
        why = f"the label is {label} here and {1 - label} there"
        return f"{show(f'{w1} {w2}')} conflicts with {problems.unit} {line}: {why}. Keep one of the two."

    problems.add_rows(entries["line"].to_numpy(), entries.duplicated(["w1", "w2"]).to_numpy(), describe)
    problems.raise_if_any()
    return entries


def _first_and_rest(expressions: Cells) -> dict[str, Cells]:
    parts = [names.expression(text).partition(" ") for text in expressions.values]
    return two_columns(expressions, [(first, rest) for first, _, rest in parts])


def label_from_gold(
    frame: pd.DataFrame, gold: Gold, normalise: Callable[[str], str] | None = None
) -> tuple[NDArray[np.int64], GoldMatch]:
    """Label the candidates in `frame` (columns w1 and w2), and say how much of the list matched.

    The labels are 1, 0, or NO_LABEL for a candidate that a labelled list leaves out. `normalise`,
    such as str.lower, is applied to the words of both. Raises InputError if nothing matches.
    """
    return match_words({role: Cells.of(frame[role]) for role in ("w1", "w2")}, gold, normalise)[:2]


def match_words(
    words: Mapping[str, Cells], gold: Gold, normalise: Callable[[str], str] | None = None
) -> tuple[NDArray[np.int64], GoldMatch, NDArray[np.int64]]:
    """`label_from_gold`, and for each candidate its line in the list, or 0."""

    def convert(text: str) -> str:
        return names.word(normalise(text) if normalise else text).replace("’", "'")

    def pairs_of(sides: Iterable[Any], change: Callable[[str], str] = str) -> pd.MultiIndex:
        columns = [(side if isinstance(side, Cells) else Cells.of(side)).sorted(change) for side in sides]
        return pd.MultiIndex([side.values for side in columns], [side.codes for side in columns])

    words = _first_and_rest(words["expression"]) if "expression" in words else words
    first, second = words["w1"].sorted(convert), words["w2"].sorted(convert)
    entries = gold.frame.assign(**{role: list(map(convert, gold.frame[role])) for role in ("w1", "w2")})
    entries = _distinct(entries, Problems(gold.place))
    candidates, listed = pairs_of([first, second]), pairs_of([entries["w1"], entries["w2"]])
    entry = listed.get_indexer(candidates)
    labels = np.append(entries["label"], NO_LABEL if gold.labelled else 0)[entry]
    rest = entries[~listed.isin(candidates)]
    left, right = rest["w1"], rest["w2"]
    other_case = pairs_of([left, right], str.casefold).isin(pairs_of([first, second], str.casefold))
    swapped = pairs_of([right, left]).isin(candidates) & ~other_case
    unknown = ~(left.isin(first.values) & right.isin(second.values)).to_numpy() & ~other_case & ~swapped
    match = GoldMatch(
        labelled=gold.labelled,
        entries=len(entries),
        matched=len(entries) - len(rest),
        other_case=int(other_case.sum()),
        reversed=int(swapped.sum()),
        unknown_word=int(unknown.sum()),
        not_together=int((~(other_case | swapped | unknown)).sum()),
        not_bigrams=gold.not_bigrams,
        unlabelled=int(np.count_nonzero(labels == NO_LABEL)),
        examples=[" ".join(pair).strip() for pair in sorted(zip(left, right, strict=True))[:_EXAMPLES]],
    )
    if not match.matched:
        own = listing(show(f"{first[row]} {second[row]}") for row in range(min(len(labels), 3)))
        raise InputError(
            f"{gold.place}: the gold list matches no candidate. "
            f"It has {counted(len(entries), 'entry', 'entries')}, "
            f"such as {show(' '.join(entries.iloc[0, :2]))} (line {entries['line'].iloc[0]}); "
            f"candidates look like {own}. "
            f"{match.reasons()} Both must hold lemmas, or both forms, in the same order and letter case."
        )
    return labels, match, np.append(entries["line"], 0)[entry]
