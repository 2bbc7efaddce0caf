"""Gold lists: true collocations, or labelled candidates, in a file of their own."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.errors import InputError
from rocequiv.tables import names
from rocequiv.tables.cells import Cells
from rocequiv.tables.grid import Grid
from rocequiv.tables.labels import NO_LABEL, Agreement, agreement, decide, positive_values, read_votes
from rocequiv.tables.options import TableOptions, as_list
from rocequiv.tables.ordering import find_repeats, identity
from rocequiv.tables.problems import Problems, show
from rocequiv.tables.roles import RoleFinder, Roles
from rocequiv.tables.source import Source, load
from rocequiv.tables.summary import GoldMatch, guess_warning
from rocequiv.tables.table import Table
from rocequiv.tables.values import are_empty, as_words, word_pairs
from rocequiv.wording import counted, listing

_EXAMPLES = 5
_NEVER_LABELS = re.compile(r"pos([12]|pattern)?|relation|deprel|f[12]?|freq.*|n|id")
_TICKS = {"x", "*", "✓", "✔"}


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


def read_gold(path: str | Path, options: TableOptions | None = None) -> Gold:
    """Read a gold list, in any form that a table may have, or as one "word word" a line.

    `options` are those of the `input` section. Of these, `gold_format`, `positive` and `annotators`
    apply; so do column names that the list has, and `encoding` if the list is not in Unicode.
    """
    shared = options or TableOptions()
    own = shared.for_gold()

    def fits(source: Source) -> bool:
        try:
            return len(_understand(source, own, shared)[0].rows) > 1
        except InputError:
            return False

    source = load(path, own, head_only=False, fits=fits, fallback_encoding=shared.encoding)
    table, roles = _understand(source, own, shared)
    width, passed_over = len(table.columns), []

    def ragged(line: int, cells: list[str]) -> list[str] | None:
        if roles.labels and len(cells) > 1:
            return None
        pair = names.split_bigram(cells[0]) if len(cells) == 1 else None
        if pair and list(roles.words.values()) == [0, 1] and not roles.labels:  # a space typed for a tab
            return [*pair] + [""] * (width - 2)
        passed_over.append(line)
        return []

    grid = Grid(source, table.dialect, max(*roles.words.values(), *roles.labels, 0) + 1, ragged)
    if not roles.labels and table.options.column("label") is not False:
        _check_plain(table, roles, grid)
    columns = grid.read([*roles.words.values(), *roles.labels])
    words = word_pairs({role: columns[column] for role, column in roles.words.items()})
    is_pair = ~(are_empty(words["w1"]) | are_empty(words["w2"]))
    labels, votes = np.ones(len(grid.lines), np.int64), None
    if roles.labels:
        # The message should name the setting that the user is most likely to have.
        reader = table if "positive" in shared.gold_format else replace(table, options=shared)
        votes, _ = read_votes(reader, {column: columns[column] for column in roles.labels}, grid.lines)
        labels = decide(votes, own.annotators)
    rows = np.flatnonzero(is_pair & (labels != NO_LABEL))
    if not len(rows):
        raise InputError(
            f"{source.place}: the gold list holds no {'labelled ' * bool(roles.labels)}pair of words."
        )
    frame = pd.DataFrame(
        {role: cells.texts() for role, cells in words.items()} | {"label": labels, "line": grid.lines}
    )
    frame = _distinct(frame.iloc[rows], source.problems())
    voters = [table.name(column) for column in roles.labels]
    kept = frame.index.to_numpy()
    return Gold(
        frame.reset_index(drop=True),
        labelled=bool(roles.labels),
        place=source.place,
        not_bigrams=len(passed_over) + int(np.count_nonzero(~is_pair)),
        repeats=len(rows) - len(frame),
        agreement=agreement(votes[:, kept], voters, own.annotators)
        if votes is not None and len(voters) > 1
        else None,
        warnings=[*guess_warning(source, own, "The gold list's"), *roles.warnings],
    )


def _understand(source: Source, own: TableOptions, shared: TableOptions) -> tuple[Table, Roles]:
    hints = {
        role: value
        for role in ("w1", "w2", "bigram", "label")
        if (value := shared.column(role)) and all(isinstance(name, str) for name in as_list(value))
    }
    table = Table.of(source, replace(own, columns=hints | dict(own.columns)), word_list=True)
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
        return (clear and len(values) <= 6) or bool(values & positive and len(values) <= 20)

    if not roles.words:
        if len(free) > 2 and all(cell.isdecimal() for cell in table.sample(free[0])):  # row numbers
            free = free[1:]
        if not free:
            raise table.error("the gold list holds no words.")
        cells = table.sample(free[0])
        joined = 2 * sum(names.split_bigram(cell) is not None for cell in cells) > len(cells)
        if len(free) == 1 or joined:
            roles.words, free = {"bigram": free[0]}, free[1:]
        else:
            roles.words, free = {"w1": free[0], "w2": free[1]}, free[2:]
    if not roles.labels and table.options.column("label") is not False:
        likely = [column for column in free if holds_labels(column)]
        if len(likely) > 1:
            raise _doubt(table, likely)
        if likely:
            roles.labels = likely
            roles.warnings.append(
                f"Column {table.title(likely[0])} of the gold list is taken for its labels."
            )
        elif free and table.dialect.separator == " " and not table.has_header:
            more_words = not table.is_numeric(free[0]) and len(table.label_values(free[0])) > 2
            if more_words:  # a list of expressions, most of them longer than two words
                return _understand(replace(source, separator="\t"), own, shared)
    return table, roles


def _check_plain(table: Table, roles: Roles, grid: Grid) -> None:
    """Taking labelled candidates for a plain list would make every negative a positive."""
    others = [column for column in table.columns if column not in roles.words.values()]
    others = [column for column in others if not _NEVER_LABELS.fullmatch(table.keys[column])]
    for column, cells in sorted(grid.read(others).items()):
        values = {names.label_value(text) for text in cells.values[:20]}
        two_kinds = len(values - {""}) == 2 or (
            len(values) == 2 and bool(table.label_values(column) & _TICKS)
        )
        if two_kinds and len(grid.lines) > 3:
            raise _doubt(table, [column])


def _doubt(table: Table, columns: list[int]) -> InputError:
    key = table.options.key
    return table.error(
        f"column {table.titles(columns)} may hold labels. If so, set {key('columns.label')} and "
        f"{key('positive')}; if every entry is a collocation, set {key('columns.label')} to false."
    )


def _distinct(entries: pd.DataFrame, problems: Problems) -> pd.DataFrame:
    first, second = Cells.of(entries["w1"]), Cells.of(entries["w2"])
    repeated = find_repeats(
        identity([first, second]),
        {"the label": entries["label"].to_numpy()},
        entries["line"].to_numpy(),
        problems,
        lambda row: show(f"{first[row]} {second[row]}"),
    )
    problems.raise_if_any()
    return entries[~repeated]


def label_from_gold(
    frame: pd.DataFrame, gold: Gold, normalise: Callable[[str], str] | None = None
) -> tuple[NDArray[np.int64], GoldMatch]:
    """Label the candidates in `frame` (columns w1 and w2), and say how much of the list matched.

    The labels are 1, 0, or NO_LABEL for a candidate that a labelled list leaves out. `normalise`,
    such as str.lower, is applied to the words of both. Raises InputError if nothing matches.
    """
    return match_words(Cells.of(frame["w1"]), Cells.of(frame["w2"]), gold, normalise)


def match_words(
    first: Cells, second: Cells, gold: Gold, normalise: Callable[[str], str] | None = None
) -> tuple[NDArray[np.int64], GoldMatch]:
    def convert(text: str) -> str:
        return names.word(normalise(text) if normalise else text)

    entries = gold.frame.assign(
        **{role: [convert(text) for text in gold.frame[role]] for role in ("w1", "w2")}
    )
    entries = _distinct(entries, Problems(gold.place))
    pairs = list(zip(entries["w1"].tolist(), entries["w2"].tolist(), strict=True))
    first, second = as_words(first, convert), as_words(second, convert)
    candidates = _Pairs(first, second)
    keys = candidates.keys_of(pairs)
    matched = candidates.hold(pairs)
    labels = np.full(len(first.codes), NO_LABEL if gold.labelled else 0, np.int64)
    found = pd.Index(keys[matched]).get_indexer(candidates.keys)
    labels[found >= 0] = entries["label"].to_numpy()[matched][found[found >= 0]]

    rest = [pair for pair, hit in zip(pairs, matched, strict=True) if not hit]
    folded = _Pairs(as_words(first, str.casefold), as_words(second, str.casefold))
    other_case = folded.hold([(one.casefold(), other.casefold()) for one, other in rest])
    swapped = candidates.hold([pair[::-1] for pair in rest]) & ~other_case
    unknown = (candidates.keys_of(rest) < 0) & ~other_case & ~swapped
    match = GoldMatch(
        labelled=gold.labelled,
        entries=len(pairs),
        matched=len(pairs) - len(rest),
        other_case=int(other_case.sum()),
        reversed=int(swapped.sum()),
        unknown_word=int(unknown.sum()),
        not_together=int((~(other_case | swapped | unknown)).sum()),
        not_bigrams=gold.not_bigrams,
        unlabelled=int(np.count_nonzero(labels == NO_LABEL)),
        examples=[" ".join(pair) for pair in sorted(rest)[:_EXAMPLES]],
    )
    if not match.matched:
        own = listing(show(f"{first[row]} {second[row]}") for row in range(min(len(labels), 3)))
        raise InputError(
            f"{gold.place}: the gold list matches no candidate. "
            f"It has {counted(len(pairs), 'entry', 'entries')}, "
            f"such as {show(' '.join(pairs[0]))} (line {entries['line'].iloc[0]}); "
            f"candidates look like {own}. "
            f"{match.reasons()} Both must hold lemmas, or both forms, in the same order and letter case."
        )
    return labels, match


class _Pairs:
    """The candidates' word pairs, for looking up others among them."""

    def __init__(self, first: Cells, second: Cells) -> None:
        self.keys = identity([first, second])
        self._codes = [{word: code for code, word in enumerate(side.values)} for side in (first, second)]

    def keys_of(self, pairs: list[tuple[str, str]]) -> NDArray[np.int64]:
        """-1 for a pair with a word that no candidate has in that position."""
        first, second = self._codes
        keys = [first[x] * len(second) + second[y] if x in first and y in second else -1 for x, y in pairs]
        return np.array(keys, np.int64)

    def hold(self, pairs: list[tuple[str, str]]) -> NDArray[np.bool_]:
        return pd.Index(self.keys_of(pairs)).isin(self.keys)
