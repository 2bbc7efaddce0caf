"""Scores in files of their own, joined to the candidates by words or id."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv._base.options import Direction
from rocequiv._base.text import counted, listing
from rocequiv.tables import TableOptions, limits, names, peek
from rocequiv.tables.cells import Cells
from rocequiv.tables.layout import open_table
from rocequiv.tables.options import as_list
from rocequiv.tables.ordering import ranks
from rocequiv.tables.problems import Problems, show
from rocequiv.tables.reading import read_rows
from rocequiv.tables.roles import unmarked
from rocequiv.tables.rows import Rows

Spelling = Callable[[str, str], tuple[str, str]]

_WORDS = frozenset({"w1", "w2", "expression"})
_SHARED_ROLES = ("w1", "w2", "bigram", "id", "label")
_EXAMPLES = 3


@dataclass(frozen=True)
class Joined:
    """How one file's rows met the candidates."""

    name: str
    by: list[str]
    scores: list[str]
    rows: int
    unmatched_rows: int  # that are no candidate's
    other_case: int  # of those, the ones that match but for letter case
    candidates_without: int
    examples: list[str]  # of candidates without a row
    encoding: str | None

    def line(self) -> str:
        scores = listing(map(show, self.scores), 5)
        told = f"Score file {show(self.name)}: {scores}, joined by {' and '.join(self.by)}"
        spare = f"; {self.unmatched_rows:,} of its {self.rows:,} rows match no candidate"
        return f"{told}{spare * bool(self.unmatched_rows)}."

    def warnings(self) -> list[str]:
        told = (
            f"Score file {show(self.name)} has no row for {counted(self.candidates_without, 'candidate')}, "
            f"such as {listing(map(show, self.examples))}."
        )
        case = f" {counted(self.other_case, 'row')} of it would match in another letter case."
        return [told + case * bool(self.other_case)] * bool(self.candidates_without)


@dataclass(frozen=True)
class _File:
    """What a score file's first rows say that it holds."""

    path: Path
    options: TableOptions
    scores: dict[str, str]  # each score's name in the run, and its column
    identifier: str | None  # the name of its column of ids
    has_counts: bool

    @classmethod
    def at(cls, path: Path, shared: TableOptions) -> "_File":
        """The table's settings apply as far as the file has the columns that they name."""
        own = TableOptions(missing_values=shared.missing_values, N=shared.N, own_scores="optional")
        start, _ = open_table(path, replace(own, columns={"label": False}), head_only=True)

        def has(columns: Any) -> bool:
            return bool(columns) and all(isinstance(name, str) and start.matching(name) for name in columns)

        no_scores = [name for name in (*shared.carried, shared.weight) if isinstance(name, str)]
        own = replace(
            own,
            columns={
                role: shared.column(role) for role in _SHARED_ROLES if has(as_list(shared.column(role)))
            },
            long=shared.long if has([*(shared.long or {}).values()]) else None,
            carried=dict.fromkeys(no_scores, ""),
        )
        table, roles = open_table(path, own, head_only=True)
        columns = f"Its columns are {table.titles(table.columns)}."
        if not roles.words and roles.identifier is None:
            advice = "Call them w1 and w2, bigram or id, or name the ids in input.columns.id."
            raise table.error(f"the score file has no words or ids to be joined by. {columns} {advice}")
        beside_counts = [unmarked(table.names[at]) for at in roles.unused_as("numbers")]
        scores = [*filter(None, beside_counts)] if roles.counts else [*peek(path, own).scores]
        if not scores:
            raise table.error(f"the score file holds no scores. {columns}")
        identifier = None if roles.identifier is None else table.names[roles.identifier]
        return cls(path, own, dict(zip(scores, scores, strict=True)), identifier, bool(roles.counts))

    def read(self, also: Iterable[str]) -> Rows:
        """Its rows, with those of the text columns `also` that it has."""
        columns = [*self.scores.values()]
        carried = self.options.carried | {name: "" for name in also if name not in columns}
        options = replace(self.options, carried=carried, scores=[*columns] if self.has_counts else None)
        return read_rows(self.path, options, gold=None, require_labels=False, ignore_labels=True)


class ScoreFiles:
    """The files of `input.score_files`, and how `input.scores` is shared between them and the table.

    As a map, `input.scores` gives directions; as a list, it chooses. Beside counts it always chooses.
    """

    def __init__(
        self, paths: Iterable[str | Path], options: TableOptions, table: str | Path | None = None
    ) -> None:
        self.declared: set[str] = set()
        self.listed: set[str] = set()
        files = [_File.at(Path(path), options) for path in paths]
        self._options, self._files = options, []
        self.directions: dict[str, Direction] = {}
        asked = {names.fold(str(name)): way for name, way in options.score_directions or []}
        self._chooses = bool(asked) and not isinstance(options.scores, Mapping)
        uses = Counter(name for file in files for name in file.scores)
        for file in files:
            own = {(f"{_stem(file.path)}.{name}" if uses[name] > 1 else name): name for name in file.scores}
            named = {name: column for name, column in own.items() if names.fold(name) in asked}
            own = named if self._chooses or (named and file.has_counts) else own
            if both := [name for name in own if name in self.directions]:
                raise _named_twice(file, both, "another score file of the same name")
            self.directions |= {name: asked.get(names.fold(name), "higher") for name in own}
            self._files += [replace(file, scores=own)] * bool(own)

    @cached_property
    def table_options(self) -> TableOptions:
        """The settings that are left for the table."""
        options, ours = self._options, set(map(names.fold, self.directions))
        if not self._files:
            return options
        rest = {
            name: way for name, way in options.score_directions or [] if names.fold(str(name)) not in ours
        }
        return replace(
            options,
            scores=rest or None,
            own_scores="none" if self._chooses and not rest else "optional",
            long=None if any(file.options.long for file in self._files) else options.long,
            carried={file.identifier: "" for file in self._files if file.identifier} | options.carried,
        )

    def beside(self, directions: Mapping[str, Direction]) -> dict[str, Direction]:
        """The table's scores and those of the files, by name."""
        for file in self._files:
            if both := [name for name in file.scores if name in directions]:
                raise _named_twice(file, both, "the table")
        return dict(sorted({**directions, **self.directions}.items()))

    def join(self, rows: Rows, spell: Spelling | None = None, *, check_labels: bool = True) -> list[Joined]:
        """Add the scores to `rows`, a file at a time. `spell` gives two words as the candidates have them."""
        if not self._files:
            return []
        rows.directions = self.beside(rows.directions)
        limits.check_size("input.score_files", len(rows.lines), len(rows.directions))
        return [_join(rows, file, spell) for file in self._files]


def _stem(path: Path) -> str:
    return re.sub(r"(\.[A-Za-z]{2,7})?(\.(gz|bz2|xz|zst))?$", "", path.name, count=1) or path.name


def _named_twice(file: _File, scores: list[str], other: str) -> InputError:
    return InputError(
        f"{file.path}: {other} has a score named {listing(map(show, scores), 3)} too. "
        "Rename one, or list in input.scores the scores to take."
    )


def _join(rows: Rows, file: _File, spell: Spelling | None) -> Joined:
    theirs = file.read(_text_columns(rows))
    by, our_keys, their_keys = _keys(rows, theirs, spell)
    _refuse_conflicts(theirs, their_keys, by)
    usable = np.flatnonzero(~their_keys.duplicated() & (their_keys != ""))
    row = np.append(usable, -1)[their_keys[usable].get_indexer(our_keys)]
    spare, lacking = their_keys[~their_keys.isin(our_keys)], our_keys[row < 0]
    other_case = int(spare.str.casefold().isin(lacking.str.casefold()).sum()) if len(lacking) else 0
    if len(lacking) == len(row):
        raise InputError(
            f"{theirs.place}: no row of the score file matches a candidate by {' and '.join(by)}. It has "
            f"{listing(map(show, _examples(spare)))}; the candidates have "
            f"{listing(map(show, _examples(lacking)))}." + " The letter case differs." * bool(other_case)
        )
    for name, column in file.scores.items():
        rows.scores[name] = np.append(theirs.scores.pop(column), np.nan)[row]
    name = file.path.name
    rows.facts.setdefault("warnings", []).extend(f"{name}: {text}" for text in theirs.facts["warnings"])
    sizes = len(their_keys), len(spare), other_case, len(lacking)
    return Joined(name, by, [*file.scores], *sizes, _examples(lacking), theirs.facts["encoding"])


def _examples(keys: pd.Index) -> list[str]:
    return [key.replace("\t", " ") for key in heapq.nsmallest(_EXAMPLES, keys.unique())]


def _id_name(rows: Rows) -> str | None:
    columns = rows.facts.get("columns", ())
    return next((column.name or "id" for column in columns if column.role.split(" and ")[0] == "id"), None)


def _text_columns(rows: Rows) -> dict[str, Cells]:
    """All but the words, with the ids under the name that their file gives them."""
    texts = {name: cells for name, cells in rows.frame.items() if isinstance(cells, Cells)}
    texts = {(_id_name(rows) or name) if name == "id" else name: cells for name, cells in texts.items()}
    return {name: cells for name, cells in texts.items() if name not in (*_WORDS, names.COPY)}


def _keys(ours: Rows, theirs: Rows, spell: Spelling | None) -> tuple[list[str], pd.Index, pd.Index]:
    """The columns to join by, and each side's key: words or ids, and more only while keys repeat."""
    left, right = _text_columns(ours), _text_columns(theirs)
    our_id, their_id = _id_name(ours), _id_name(theirs)
    shared = [name for name in left if name in right]
    if all(side.frame.keys() & _WORDS for side in (ours, theirs)):
        mark = "\t" if "w1" in ours.frame and "w1" in theirs.frame else " "
        by, keys = ["words"], [_words(ours, None, mark), _words(theirs, spell, mark)]
    elif both := [name for name in (their_id, our_id) if name in shared]:
        by, keys = [both[0]], [left[both[0]].texts(), right[both[0]].texts()]
    elif our_id and their_id:
        by, keys = [f"{their_id} = {our_id}"], [left[our_id].texts(), right[their_id].texts()]
    else:
        has, lacks = ("ids", "words") if their_id else ("words", "ids")
        raise InputError(
            f"{theirs.place}: the score file has {has}, and the candidates have none to join it by. Give "
            f"both files {has} or both {lacks}; input.columns names columns that were not recognised."
        )
    for name in (name for name in shared if name not in by):
        if any(pd.Index(key, dtype=object).has_duplicates for key in keys):
            by.append(name)
            keys = [key + "\t" + side[name].texts() for key, side in zip(keys, (left, right), strict=True)]
    return by, pd.Index(keys[0], dtype=object), pd.Index(keys[1], dtype=object)


def _words(rows: Rows, spell: Spelling | None, mark: str) -> NDArray[np.object_]:
    if "w1" in rows.frame:
        pairs: Any = zip(rows.frame["w1"].texts(), rows.frame["w2"].texts(), strict=True)
    else:
        pairs = map(str.split, rows.frame["expression"].texts())
    spelt = (spell(*words) if spell and len(words) == 2 else words for words in pairs)
    return np.array([mark.join(words).replace("’", "'") for words in spelt], object)


def _refuse_conflicts(rows: Rows, keys: pd.Index, by: list[str]) -> None:
    if not keys.has_duplicates:
        return
    with_scores = ranks([pd.factorize(keys)[0], *rows.scores.values()])
    problems = Problems(rows.place, "row" if rows.facts["format"] in ("xlsx", "parquet") else "line")

    def describe(row: int) -> str:
        first = f"{problems.unit} {rows.lines[np.argmax(keys == keys[row])]}"
        same = f"{show(_examples(keys[[row]])[0])} has other scores on {first}"
        return f"{same}, and rows are told apart by {' and '.join(by)} alone. Keep one of the two."

    conflicts = keys.duplicated() & ~pd.Index(with_scores).duplicated() & (keys != "")
    problems.add_rows(rows.lines, conflicts, describe)
    problems.raise_if_any()
