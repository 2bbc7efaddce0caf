"""Scores in files of their own, joined to the candidates by words, by ids or row by row."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from rocequiv._base.errors import InputError
from rocequiv._base.options import Direction
from rocequiv._base.text import counted, listing
from rocequiv.inputs.score_file import (
    Link,
    ScoreFile,
    Side,
    Spelling,
    link,
    options_for,
    options_like_the_table,
)
from rocequiv.inputs.scorer_names import Scorer, choose_scorers
from rocequiv.tables import joining, limits, names
from rocequiv.tables.formats.streams import is_pipe
from rocequiv.tables.labels import NO_LABEL, decide, read_votes
from rocequiv.tables.options import Reference, TableOptions
from rocequiv.tables.problems import show
from rocequiv.tables.rows import Rows


@dataclass(frozen=True)
class Joined:
    """How one file's rows met the candidates."""

    name: str
    by: list[str]
    scores: list[str]
    rows: int
    unmatched_rows: int  # that belong to no candidate
    other_case: int  # of those, the ones that match but for letter case
    candidates_without: int
    examples: list[str]  # of candidates without a row; only words, since ids may be private
    encoding: str | None
    columns: list[str]  # from which the scores come

    def line(self) -> str:
        line = f"Score file {show(self.name)}: {listing(map(show, self.scores), 5)}, "
        if self.columns != self.scores:
            line += f"from {listing(map(show, self.columns), 5)}, "
        line += f"joined by {' and '.join(self.by)}"
        if self.unmatched_rows:
            line += f"; {self.unmatched_rows:,} of its {self.rows:,} rows match no candidate"
        return line + "."

    def warnings(self) -> list[str]:
        if not self.candidates_without:
            return []
        warning = (
            f"Score file {show(self.name)} has no row for {counted(self.candidates_without, 'candidate')}"
        )
        warning += f", such as {listing(map(show, self.examples))}." if self.examples else "."
        if self.other_case:
            warning += f" {counted(self.other_case, 'row')} of it would match in another letter case."
        return [warning]


class ScoreFiles:
    """The files of `input.score_files`, and how `input.scores` is shared between them and the table.

    If the table holds one model's predictions too, its score is named after its file, as the others are.
    """

    def __init__(
        self, paths: Iterable[str | Path], options: TableOptions, table: str | Path | None = None
    ) -> None:
        paths = [Path(path) for path in paths]
        self._table: ScoreFile | None = None
        if paths and table is not None and not is_pipe(table):
            self._table = ScoreFile.at(Path(table), options_like_the_table(options))
        header = self._table.header if self._table and options.inspect else None
        files = [ScoreFile.at(Path(path), options_for(Path(path), options, header)) for path in paths]
        if header and all(file.header == header for file in files):
            options = _with_names_for_numbers(options, header)
        self._options = options

        self._own: list[Scorer] | None = None  # None leaves it to the table's reader to find its scores
        if self._table and options.inspect and self._table.numeric and not self._table.has_counts:
            own, *scorers = choose_scorers([self._table, *files], options, first_is_table=True)
            shares_columns = any(set(self._table.found) & set(file.found) for file in files)
            if shares_columns or any(scorer.name != scorer.column for scorer in own):
                self._own = own
        else:
            scorers = choose_scorers(files, options, first_is_table=False)

        self.directions: dict[str, Direction] = {}
        self._files = []
        for file, chosen in zip(files, scorers, strict=True):
            if not chosen and (options.inspect or not file.found):
                raise _gives_nothing(file, options)
            if both := [scorer.name for scorer in chosen if scorer.name in self.directions]:
                raise _named_twice(file, both, "another score file")
            self.directions |= {scorer.name: scorer.direction for scorer in chosen}
            if chosen:
                self._files.append((file, chosen))

    @property
    def _scorers(self) -> list[Scorer]:
        return [*(self._own or []), *(scorer for _, chosen in self._files for scorer in chosen)]

    @property
    def listed(self) -> set[str]:
        """The scorers that `input.scores` names, by their own name or by their column's."""
        return {scorer.name for scorer in self._scorers if scorer.entry}

    @property
    def declared(self) -> set[str]:
        """The scorers whose direction `input.scores` gives."""
        entries = set(map(str, self._options.declared_scores))
        return {scorer.name for scorer in self._scorers if scorer.entry in entries}

    @cached_property
    def table_options(self) -> TableOptions:
        """The settings that are left for the table."""
        options = self._options
        if not self._files:
            return options
        used = {scorer.entry for scorer in self._scorers}
        in_table = self._table.found if self._table and self._own is None else []
        rest: dict[Reference, Direction | None] = {}
        for entry, direction in options.score_directions or []:
            fits_table_too = names.is_glob(entry) and any(
                names.matches(str(entry), name) for name in in_table
            )
            if str(entry) not in used or fits_table_too:
                rest[entry] = direction
        rest |= {scorer.column: scorer.direction for scorer in self._own or []}
        is_chosen = self._own is not None or (
            bool(options.scores) and not isinstance(options.scores, Mapping)
        )
        header = set(map(names.fold, self._table.header if self._table else []))
        elsewhere = {name for file, _ in self._files for name in file.options.levels}
        is_long = options.long and all(names.fold(str(name)) in header for name in options.long.values())
        return replace(
            options,
            scores=rest or None,
            own_scores="none" if is_chosen and not rest else "optional",
            long=options.long if is_long or not any(file.options.long for file, _ in self._files) else None,
            levels={
                name: levels
                for name, levels in options.levels.items()
                if name not in elsewhere or names.fold(name) in header
            },
        )

    def beside(self, directions: Mapping[str, Direction]) -> dict[str, Direction]:
        """The table's scores, under their final names, and those of the files."""
        own = {self._final_name(column): direction for column, direction in directions.items()}
        for file, chosen in self._files:
            if both := [scorer.name for scorer in chosen if scorer.name in own]:
                raise _named_twice(file, both, "the table")
        return dict(sorted((own | self.directions).items()))

    def join(self, rows: Rows, spell: Spelling | None = None, *, check_labels: bool = True) -> list[Joined]:
        """Add the scores to `rows`, one file at a time. `spell` gives two words as the rows have them."""
        if not self._files:
            return []
        rows.directions = self.beside(rows.directions)
        rows.scores = {self._final_name(column): values for column, values in rows.scores.items()}
        limits.check_size("input.score_files", len(rows.lines), len(rows.directions))
        ours = Side(rows, self._table)
        letter_case = self._options.letter_case if self._options.inspect else "exact"
        joined = []
        for file, chosen in self._files:
            theirs = file.read([scorer.column for scorer in chosen], also=ours.text_columns)
            found = link(ours, theirs, letter_case, spell)
            if check_labels and self._options.inspect and "label" in rows.frame:
                _require_same_labels(rows, file, theirs, found)
            for scorer in chosen:
                rows.scores[scorer.name] = found.match.take(theirs.rows.scores.pop(scorer.column), np.nan)
            warnings = [f"{file.path.name}: {text}" for text in theirs.rows.facts["warnings"]]
            rows.facts.setdefault("warnings", []).extend(warnings)
            joined.append(_account(file, chosen, theirs, found))
        return joined

    def _final_name(self, column: str) -> str:
        return next((scorer.name for scorer in self._own or [] if scorer.column == column), column)


def _with_names_for_numbers(options: TableOptions, header: list[str]) -> TableOptions:
    """Where all files have the same columns, a column's number in `input.scores` holds for them all."""

    def name(entry: Reference) -> Reference:
        if isinstance(entry, int) and entry <= len(header):
            return header[entry - 1] or f"column {entry}"
        return entry

    if isinstance(options.scores, Mapping):
        return replace(options, scores={name(entry): value for entry, value in options.scores.items()})
    return replace(options, scores=[name(entry) for entry, _ in options.score_directions or []] or None)


def _gives_nothing(file: ScoreFile, options: TableOptions) -> InputError:
    if not file.numeric:
        cause = "the score file holds no scores."
    elif options.scores:
        cause = f"{options.key('scores')} takes no score from this file. Name one of its columns there."
    else:
        cause = "the score file holds no scores of its own."
    columns = listing((show(name) for name in file.header if name), 20)
    return InputError(f"{file.path}: {cause} Its columns are {columns}.")


def _named_twice(file: ScoreFile, scores: list[str], other: str) -> InputError:
    return InputError(
        f"{file.path}: {other} has a score named {listing(map(show, scores), 3)} too. "
        "Rename one, or list in input.scores the scores to take."
    )


def _require_same_labels(rows: Rows, file: ScoreFile, theirs: Side, found: Link) -> None:
    """Other labels show that the file is about other cases, or that its rows are in another order."""
    if not file.has_labels:
        return
    table, roles = file.open()
    if len(roles.labels) != max(len(rows.votes), 1):  # one annotator may well differ from the verdict of all
        return
    body = table.read(roles.labels, optional_from=1)
    try:
        votes, _ = read_votes(table, body.columns, body.lines, [])
    except InputError:
        if file.options.column("label") or table.keys[roles.labels[0]] in names.LABEL:
            raise
        return  # a column such as "class" may hold something else
    labels = decide(votes, file.options.annotators)[np.searchsorted(body.lines, theirs.rows.lines)]
    labels = found.match.take(labels, NO_LABEL)
    differing = np.flatnonzero((labels != NO_LABEL) & (labels != rows.frame["label"]))
    if len(differing):
        line = theirs.rows.lines[found.match.partner[differing]].min()
        raise InputError(
            f"{table.source.place}, {table.source.unit} {line}: the label contradicts that in {rows.place}. "
            f"The labels differ in {len(differing):,} of {counted(len(labels), 'row')}, which were joined by "
            f"{' and '.join(found.by)}. The files must hold the same cases. "
            f"If column {table.titles(roles.labels)} holds predictions, rename it."
        )


def _account(file: ScoreFile, chosen: list[Scorer], theirs: Side, found: Link) -> Joined:
    lacking = found.our_keys[found.match.partner == joining.NO_PARTNER]
    return Joined(
        name=file.path.name,
        by=found.by,
        scores=[scorer.name for scorer in chosen],
        rows=len(found.their_keys),
        unmatched_rows=int(np.count_nonzero(found.match.spare)),
        other_case=found.match.other_case,
        candidates_without=len(lacking),
        examples=joining.examples(lacking) if found.by[0] == "words" else [],
        encoding=theirs.rows.facts["encoding"],
        columns=[scorer.column for scorer in chosen],
    )
