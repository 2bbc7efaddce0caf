"""One file of scores: what it holds, and which of its rows belongs to each candidate."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv._base.text import listing
from rocequiv.tables import joining, names
from rocequiv.tables.case_keys import Cases, choose_keys
from rocequiv.tables.cells import Cells
from rocequiv.tables.formats.source import Source
from rocequiv.tables.gold_columns import column_names_in
from rocequiv.tables.layout import open_table
from rocequiv.tables.options import TableOptions, as_list
from rocequiv.tables.ordering import ranks
from rocequiv.tables.problems import Problems, show
from rocequiv.tables.reading import peek, read_rows
from rocequiv.tables.roles import Roles, unmarked
from rocequiv.tables.rows import Rows
from rocequiv.tables.table import Table

Spelling = Callable[[str, str], tuple[str, str]]

_WORDS = frozenset({"w1", "w2", "expression"})
_SHARED_ROLES = ("w1", "w2", "bigram", "id", "label")


@dataclass(frozen=True, eq=False)
class ScoreFile:
    """What a file's first rows say that it holds."""

    path: Path
    options: TableOptions
    header: list[str]
    found: list[str]  # the columns that are scores unless the settings choose others
    numeric: list[str]  # those, and the others that the settings may choose
    has_labels: bool
    has_counts: bool

    @classmethod
    def at(cls, path: Path, options: TableOptions) -> "ScoreFile":
        table, roles = open_table(path, options, head_only=True)
        beside_counts = [unmarked(table.names[at]) for at in roles.unused_as("numbers") if table.names[at]]
        found = beside_counts if roles.counts else list(peek(path, options).scores)
        passed_over = [table.names[at] for at in roles.unused if table.is_numeric(at) and table.names[at]]
        position = {name: at for at, name in enumerate(roles.scores)}
        found.sort(key=lambda name: position.get(name, len(position)))
        numeric = list(dict.fromkeys([*found, *roles.scores, *map(unmarked, passed_over)]))
        return cls(path, options, table.names, found, numeric, bool(roles.labels), bool(roles.counts))

    def read(self, columns: list[str], also: Iterable[str] = ()) -> "Side":
        """Its rows with these scores, and with those of the text columns `also` that it has."""
        options = replace(
            self.options, carried=self.options.carried | dict.fromkeys(set(also) - set(columns), "")
        )
        if not options.long:
            # Without an id no row is taken for a repeat, so that the rows can still be joined by position.
            options = replace(options, scores=list(columns), columns={**options.columns, "id": False})
        rows = read_rows(self.path, options, gold=None, require_labels=False, ignore_labels=True)
        return Side(rows, self)

    def open(self) -> tuple[Table, Roles]:
        return open_table(self.path, self.options, head_only=False)


def options_like_the_table(shared: TableOptions) -> TableOptions:
    """The table's settings, without those that choose rows or scores."""
    return replace(
        shared,
        scores=None,
        directions=None,
        where={},
        weight=None,
        missing_values=None if isinstance(shared.missing_values, Mapping) else shared.missing_values,
        own_scores="optional",
        finds_units=False,
        carried=dict.fromkeys(
            [name for name in (*shared.carried, shared.weight) if isinstance(name, str)], ""
        ),
    )


def options_for(path: Path, shared: TableOptions, header: list[str] | None) -> TableOptions:
    """A file with the table's `header` is read as the table is. Another takes the settings that fit it."""
    alike = options_like_the_table(shared)
    with suppress(InputError):
        if header is not None and Table.open(path, alike, head_only=True).names == header:
            return alike
    own = TableOptions(
        N=alike.N,
        positive=alike.positive,
        negative=alike.negative,
        annotators=alike.annotators,
        missing_values=alike.missing_values,
        inspect=alike.inspect,
        carried=alike.carried,
        own_scores="optional",
        finds_units=False,
    )
    start, _ = open_table(path, replace(own, columns={"label": False}), head_only=True)

    def has(columns: Iterable[object]) -> bool:
        return all(isinstance(name, str) and start.matching(name) for name in columns)

    hints = column_names_in(shared, _SHARED_ROLES)
    return replace(
        own,
        columns={role: value for role, value in hints.items() if has(as_list(value))},
        long=shared.long if shared.long and has(shared.long.values()) else None,
        levels={name: levels for name, levels in shared.levels.items() if has([name])},
    )


class Side:
    """The rows on one side of a join. `file` is None for the candidates of a corpus."""

    def __init__(self, rows: Rows, file: ScoreFile | None) -> None:
        self.rows = rows
        self.file = file
        self._cases: Cases | None = None

    @property
    def has_words(self) -> bool:
        return not _WORDS.isdisjoint(self.rows.frame)

    @property
    def text_columns(self) -> dict[str, Cells]:
        """Those that can tell apart rows with the same words."""
        others = {name: cells for name, cells in self.rows.frame.items() if name not in (*_WORDS, names.COPY)}
        return {name: cells for name, cells in others.items() if isinstance(cells, Cells)}

    def cases(self, file: ScoreFile) -> Cases:
        self._cases = self._cases or Cases(*file.open())
        return self._cases


@dataclass(frozen=True)
class Link:
    """How the rows of a score file met ours."""

    by: list[str]
    match: joining.Match
    our_keys: pd.Index
    their_keys: pd.Index


def link(ours: Side, theirs: Side, letter_case: str, spell: Spelling | None = None) -> Link:
    """Find each of our rows in a score file. `spell` gives two words as our rows have them."""
    place = theirs.rows.place
    by_words = ours.has_words and theirs.has_words
    if by_words:
        by, our_keys, their_keys = _word_keys(ours, theirs, spell)
    elif ours.file and theirs.file:
        by_row = not (ours.has_words or theirs.has_words)
        keys = choose_keys(ours.cases(ours.file), theirs.cases(theirs.file), by_row=by_row)
        by = keys.by
        our_keys = keys.of_ours(ours.rows.lines)
        their_keys = keys.of_theirs(theirs.rows.lines)
    else:
        raise InputError(
            f"{place}: the score file has no words, by which it could be joined to a corpus's candidates. "
            "Call its columns of words w1 and w2, or bigram."
        )
    values = ranks(list(theirs.rows.scores.values()))
    joining.refuse_conflicts(their_keys, values, theirs.rows.lines, _problems(theirs), by, "other scores")
    if by_words:
        match = joining.match_words(our_keys, their_keys, values, letter_case, place)
    else:
        match = joining.match_keys(our_keys, their_keys)
    if (match.partner == joining.NO_PARTNER).all():
        hint = " The letter case differs." if match.other_case else ""
        raise InputError(
            f"{place}: no row of the score file matches a candidate by {' and '.join(by)}. "
            f"It has {listing(map(show, joining.examples(their_keys)))}; "
            f"the candidates have {listing(map(show, joining.examples(our_keys)))}.{hint}"
        )
    return Link(by, match, our_keys, their_keys)


def _problems(side: Side) -> Problems:
    return Source(side.rows.place, side.rows.facts["format"]).problems()


def _word_keys(ours: Side, theirs: Side, spell: Spelling | None) -> tuple[list[str], pd.Index, pd.Index]:
    """The words, and further columns only while keys repeat."""
    mark = "\t" if "w1" in ours.rows.frame and "w1" in theirs.rows.frame else " "
    by = ["words"]
    our_keys = _words(ours.rows, None, mark)
    their_keys = _words(theirs.rows, spell, mark)
    for name, cells in ours.text_columns.items():
        repeats = any(pd.Index(keys, dtype=object).has_duplicates for keys in (our_keys, their_keys))
        if repeats and name in theirs.text_columns:
            by.append(name)
            our_keys = our_keys + "\t" + cells.texts()
            their_keys = their_keys + "\t" + theirs.text_columns[name].texts()
    return by, pd.Index(our_keys, dtype=object), pd.Index(their_keys, dtype=object)


def _words(rows: Rows, spell: Spelling | None, mark: str) -> NDArray[np.object_]:
    expressions: Iterable[tuple[str, ...]]
    if "w1" in rows.frame:
        expressions = zip(rows.frame["w1"].texts(), rows.frame["w2"].texts(), strict=True)
    else:
        expressions = (tuple(text.split()) for text in rows.frame["expression"].texts())
    keys = []
    for words in expressions:
        spelled = spell(words[0], words[1]) if spell and len(words) == 2 else words
        keys.append(mark.join(spelled).replace("’", "'"))
    return np.array(keys, object)
