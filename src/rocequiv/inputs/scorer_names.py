"""Which columns of several files are scorers, and what each scorer is called.

A column that only one file has keeps its name. A column that several files have is one model's output
in each, and is named after its file, unless it is equal in all of them: then it describes the cases.
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv._base.options import Direction
from rocequiv._base.questions import Ambiguous, Answer, Question
from rocequiv._base.text import listing
from rocequiv.inputs.file_names import file_names, stem
from rocequiv.inputs.score_file import ScoreFile, Side, link
from rocequiv.tables import names
from rocequiv.tables.options import TableOptions
from rocequiv.tables.problems import show

# Names that say only that a column is some model's output.
_ANY_OUTPUT = re.compile(
    r"(y|anomaly|pred|predicted|model)?(scores?|probs?|probas?|probability|preds?|predictions?|logits?|hat)"
    r"|p|confidence|output|column\d+|class1"
)
_ROUNDING = 1e-3  # of a column's standard deviation
_MOST_ANSWERS = 4


@dataclass(frozen=True)
class Scorer:
    name: str
    column: str
    entry: str | None  # of `input.scores`, if one names it
    direction: Direction


def choose_scorers(
    files: list[ScoreFile], options: TableOptions, *, first_is_table: bool
) -> list[list[Scorer]]:
    """The scorers of each file."""
    entries = _Entries(files, options, first_is_table)
    if not options.inspect or entries.name_files_and_columns():
        return entries.by_file_and_column()

    columns = [entries.columns_of(at) for at in range(len(files))]
    columns = _without_columns_of_the_case(files, columns, entries)
    shared = _shared(columns)
    outputs = [[column for column in own if names.fold(column) in shared] for own in columns]
    if any(len(own) > 1 and not all(map(entries.for_column, own)) for own in outputs):
        raise _which_column(columns, outputs, options)
    for at, own in enumerate(columns):
        if len(own) == 1 and _is_any_output(own[0]) and not files[at].options.long:
            outputs[at] = own
    if sum(map(bool, outputs)) < 2:
        outputs = [[] for _ in files]
    _require_filled(files, outputs)

    scorers = []
    for model, own, named_after_file in zip(entries.models, columns, outputs, strict=True):
        titles = {column: column for column in own}
        titles |= {c: model if len(named_after_file) == 1 else f"{model}.{c}" for c in named_after_file}
        scorers.append([entries.scorer(title, column) for column, title in titles.items()])
    return scorers


class _Entries:
    """`input.scores`. A list chooses the scorers. A map gives directions, and chooses where it must."""

    def __init__(self, files: list[ScoreFile], options: TableOptions, first_is_table: bool) -> None:
        self._files = files
        self._first_is_table = first_is_table
        self._directions = {str(entry): direction for entry, direction in options.score_directions or []}
        self._is_list = bool(self._directions) and not isinstance(options.scores, Mapping)
        paths = [file.path for file in files]
        self.models = file_names(paths) if options.inspect else list(map(stem, paths))
        self._shared = _shared([file.numeric for file in files])

    def for_column(self, name: str) -> str | None:
        """The entry that means this name. A name comes before a glob."""
        found = [entry for entry in self._directions if names.matches(entry, name)]
        return min(found, key=names.is_glob, default=None)

    def scorer(self, name: str, column: str) -> Scorer:
        entry = self.for_column(name) or self.for_column(column)
        return Scorer(name, column, entry, self._directions[entry] if entry else "higher")

    def columns_of(self, at: int) -> list[str]:
        """The columns that the file may give, before any that describe the cases are taken out."""
        file = self._files[at]
        named = []
        for column in file.numeric:
            entry = self.for_column(column)
            if entry and (column in file.found or not names.is_glob(entry)):  # a glob takes no ids or folds
                named.append(column)
        if not named and self.for_column(self.models[at]):
            return file.found
        own = [column for column in named if names.fold(column) not in self._shared]
        is_table = self._first_is_table and at == 0
        if self._is_list or (own and (file.has_counts or is_table)):
            return named
        if len(own) < len(named):  # the model's output is named, so the other shared columns are not it
            return list(dict.fromkeys(named + [c for c in file.found if names.fold(c) not in self._shared]))
        return list(dict.fromkeys(file.found + named))

    def name_files_and_columns(self) -> bool:
        """Whether some entry has the form file.column."""
        entries = set(map(names.fold, self._directions))
        return any(
            names.fold(f"{model}.{column}") in entries
            for model, file in zip(self.models, self._files, strict=True)
            for column in file.numeric
            if names.fold(column) in self._shared
        )

    def by_file_and_column(self) -> list[list[Scorer]]:
        """Every column is a scorer, and one that several files have is called file.column."""
        uses = Counter(column for file in self._files for column in file.found)
        scorers = []
        for model, file in zip(self.models, self._files, strict=True):
            titles = {column: f"{model}.{column}" if uses[column] > 1 else column for column in file.found}
            named = {column: title for column, title in titles.items() if self.for_column(title)}
            chosen = named if self._is_list or (named and file.has_counts) else titles
            scorers.append([self.scorer(title, column) for column, title in chosen.items()])
        return scorers


def _require_filled(files: list[ScoreFile], outputs: list[list[str]]) -> None:
    """If a model's column of scores is empty, its predicted classes must not stand in for it."""
    usual = {column for own in outputs for column in own}
    for file, own in zip(files, outputs, strict=True):
        if own and (empty := [name for name in file.header if name in usual and name not in file.numeric]):
            raise InputError(
                f"{file.path}: column {show(empty[0])} holds no scores, although it does in the other files."
            )


def _is_any_output(column: str) -> bool:
    return bool(_ANY_OUTPUT.fullmatch(names.key(column)))


def _shared(columns: list[list[str]]) -> set[str]:
    uses = Counter(name for own in columns for name in set(map(names.fold, own)))
    return {name for name, count in uses.items() if count > 1}


def _without_columns_of_the_case(
    files: list[ScoreFile], columns: list[list[str]], entries: _Entries
) -> list[list[str]]:
    """Drop the columns that are equal in all files. One that the settings name stays in its first file."""
    if all(len(own) < 2 for own in columns):
        return columns
    shared = {name for name in _shared(columns) if not _is_any_output(name)}
    equal = _equal_columns(files, columns, shared)
    seen: set[str] = set()
    kept = []
    for own in columns:
        wanted = {names.fold(column) for column in own if entries.for_column(column)} - seen
        kept.append([column for column in own if names.fold(column) not in equal - wanted])
        seen |= wanted
    return kept


def _equal_columns(files: list[ScoreFile], columns: list[list[str]], suspects: set[str]) -> set[str]:
    """Each file is compared with the first that has the column, so that few are in memory at once."""
    equal = set(suspects)
    firsts: dict[str, tuple[Side, NDArray[np.float64]]] = {}
    for file, own in zip(files, columns, strict=True):
        open_columns = [column for column in own if names.fold(column) in equal]
        if not open_columns:
            continue
        side = file.read(open_columns)
        links = {}
        for column in open_columns:
            first, values = firsts.setdefault(names.fold(column), (side, side.rows.scores[column]))
            if first is side:
                continue
            if first not in links:
                links[first] = link(first, side, "exact").match
            joined = links[first].partner >= 0
            if not _are_equal(values[joined], links[first].take(side.rows.scores[column], np.nan)[joined]):
                equal.discard(names.fold(column))
    return equal


def _are_equal(one: NDArray[np.float64], other: NDArray[np.float64]) -> bool:
    finite = one[np.isfinite(one)]
    tolerance = _ROUNDING * finite.std() if len(finite) else 0
    return bool(np.allclose(one, other, rtol=0, atol=tolerance + 1e-12, equal_nan=True))


def _which_column(columns: list[list[str]], outputs: list[list[str]], options: TableOptions) -> InputError:
    choices = list(dict.fromkeys(column for own in outputs for column in own))
    others = [column for own in columns for column in own if column not in choices]
    choices.sort(key=lambda column: not _is_any_output(column))

    def taking(chosen: list[str]) -> dict[str, object]:
        if isinstance(options.scores, Mapping):
            return {options.key("scores"): dict(options.scores) | dict.fromkeys(chosen + others)}
        return {options.key("scores"): chosen + others}

    answers = [
        Answer(f"each model's score is {show(name)}", taking([name])) for name in choices[:_MOST_ANSWERS]
    ]
    answers.append(Answer("every one of them is a scorer", taking(choices)))
    cause = f"Each file has several columns that could be its model's score: {listing(map(show, choices))}."
    return Ambiguous([Question(cause, answers)])
