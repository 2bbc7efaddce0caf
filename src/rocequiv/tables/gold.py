"""Gold lists: true collocations, or labelled candidates, in a file of their own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv._base.text import counted, listing
from rocequiv.tables import joining, names
from rocequiv.tables.case_keys import Cases, choose_keys
from rocequiv.tables.cells import Cells
from rocequiv.tables.formats.source import Body
from rocequiv.tables.gold_columns import (
    check_for_labels,
    open_case_list,
    open_word_list,
    possible_label_columns,
)
from rocequiv.tables.gold_match import GoldMatch
from rocequiv.tables.labels import NO_LABEL, Agreement, agreement, by_annotator, decide, read_votes
from rocequiv.tables.options import TableOptions
from rocequiv.tables.problems import Problems, show
from rocequiv.tables.roles import Roles
from rocequiv.tables.rows import Rows
from rocequiv.tables.table import Table
from rocequiv.tables.values import two_columns, word_pairs

_EXAMPLES = 5


@dataclass(frozen=True, eq=False)
class Gold:
    """A gold list. `frame` has the columns w1, w2, label and line, with one row for each distinct entry.

    If `labelled`, candidates that it does not list have no label. Otherwise they are negative.
    A list for a table without words has `cases` in place of the columns w1 and w2.
    """

    frame: pd.DataFrame
    labelled: bool
    place: str = "the gold list"  # how messages name it
    not_bigrams: int = 0  # entries of one word or of more than two, which are skipped
    repeats: int = 0
    agreement: Agreement | None = None
    warnings: list[str] = field(default_factory=list)
    encoding: str | None = None
    votes: pd.DataFrame = field(default_factory=pd.DataFrame)  # one column per annotator, indexed by line
    label_values: dict[str, list[str]] = field(default_factory=dict)
    drawn: list[str] = field(default_factory=list)  # each entry's cell of names.DRAWN
    letter_case: str = "auto"  # as `input.letter_case`
    cases: Cases | None = None

    def votes_on(self, lines: Any) -> dict[str, NDArray[np.int8]]:
        """Each annotator's votes on these lines of the list."""
        return {name: own.to_numpy() for name, own in self.votes.reindex(lines, fill_value=NO_LABEL).items()}


def read_gold(path: str | Path, options: TableOptions | None = None, *, any_length: bool = False) -> Gold:
    """Read a gold list, in any form that a table may have, or with one "word word" on each line.

    `options` are those of the `input` section. Of these, `gold_format`, `positive`, `annotators` and
    `letter_case` apply; so do column names that the list has, and `encoding` if the list is not in Unicode.
    With `any_length` entries may have any number of words, and w2 holds all but the first.
    """
    shared = options or TableOptions()
    table, roles = open_word_list(path, shared, any_length=any_length, head_only=False)
    body, skipped = _read_entries(table, roles)
    if any_length and "bigram" in roles.words:
        words = _first_and_rest(body.columns[roles.words["bigram"]])
    else:
        words = word_pairs({role: body.columns[column] for role, column in roles.words.items()})
    is_pair = words["w1"].map(bool) & (any_length | words["w2"].map(bool))

    gold = _with_labels(table, roles, body, shared)
    entries = gold.frame.assign(w1=words["w1"].texts(), w2=words["w2"].texts())[["w1", "w2", "label", "line"]]
    entries = entries[is_pair & (entries["label"] != NO_LABEL)]
    if entries.empty:
        lacking = "labelled pair of words" if roles.labels else "pair of words"
        raise InputError(f"{gold.place}: the gold list holds no {lacking}.")
    distinct = _distinct(entries, table.source.problems())
    return replace(
        _only(gold, distinct, shared),
        not_bigrams=skipped + int(np.count_nonzero(~is_pair)),
        repeats=len(entries) - len(distinct),
    )


def read_gold_for(path: str | Path, options: TableOptions, has_words: bool, any_length: bool) -> Gold:
    """Read the gold list of a table. If that has no words, the list goes by ids or by row."""
    if has_words:
        return read_gold(path, options, any_length=any_length)
    table, roles = open_case_list(path, options, head_only=False)
    if not table.rows or not (roles.labels or roles.identifiers):
        raise table.error("the gold list holds neither labels nor the ids of the positives.")
    needed = [*roles.labels, *roles.identifiers]
    doubtful = [] if roles.labels else possible_label_columns(table, needed)
    columns = needed + doubtful + table.matching(names.DRAWN)[:1]
    body = table.read(columns, optional_from=max(needed) + 1)
    check_for_labels(table, body, doubtful)
    gold = _with_labels(table, roles, body, options)
    gold = _only(gold, gold.frame[gold.frame["label"] != NO_LABEL], options)
    return replace(gold, cases=Cases(table, roles))


def annotators_in(path: str | Path, options: TableOptions, any_length: bool, has_words: bool = True) -> int:
    """How many columns of labels the list has, from its first rows."""
    if has_words:
        _, roles = open_word_list(path, options, any_length=any_length, head_only=True)
    else:
        _, roles = open_case_list(path, options, head_only=True)
    return len(roles.labels)


def _read_entries(table: Table, roles: Roles) -> tuple[Body, int]:
    """The list's columns, and how many lines were skipped because they have too few or too many words."""
    skipped = set()

    def mend(line: int, cells: list[str]) -> list[str] | None:
        if roles.labels and len(cells) > 1:
            return None
        pair = names.split_bigram(cells[0]) if len(cells) == 1 else None
        if pair and list(roles.words.values()) == [0, 1] and not roles.labels:  # a space typed for a tab
            return [*pair] + [""] * (len(table.columns) - 2)
        skipped.add(line)
        return []

    needed = [*roles.words.values(), *roles.labels]
    doubtful = [] if roles.labels else possible_label_columns(table, needed)
    columns = needed + doubtful + table.matching(names.DRAWN)[:1]
    body = table.read(columns, optional_from=max(needed) + 1, mend=mend)
    check_for_labels(table, body, doubtful)
    return body, len(skipped)


def _with_labels(table: Table, roles: Roles, body: Body, shared: TableOptions) -> Gold:
    """Every row of the file, with its label and its line."""
    labels = np.ones(len(body.lines), np.int64)
    voters: dict[str, NDArray[np.int8]] = {}
    values: dict[str, list[str]] = {}
    if roles.labels and len(body.lines):
        # A message should name the setting that the user is most likely to have.
        reader = table if "positive" in shared.gold_format else replace(table, options=shared)
        cells = {column: body.columns[column] for column in roles.labels}
        votes, values = read_votes(reader, cells, body.lines, roles.warnings)
        labels = decide(votes, shared.annotators)
        voters = by_annotator(table, roles.labels, votes)
    drawn = table.matching(names.DRAWN)
    return Gold(
        pd.DataFrame({"label": labels, "line": body.lines}),
        labelled=bool(roles.labels),
        place=table.source.place,
        warnings=[f"Gold list: {text}" for text in table.warnings] + roles.warnings,
        encoding=table.source.encoding,
        votes=pd.DataFrame(voters, body.lines),
        label_values=values,
        drawn=body.columns[drawn[0]].texts().tolist() if drawn else [],
        letter_case=shared.letter_case if shared.inspect else "exact",
    )


def _only(gold: Gold, entries: pd.DataFrame, options: TableOptions) -> Gold:
    """The list with only these rows of its frame, and with the annotators' agreement on them."""
    votes = gold.votes.iloc[entries.index]
    return replace(
        gold,
        frame=entries.reset_index(drop=True),
        agreement=agreement(votes.to_numpy().T, list(votes), options.annotators)
        if votes.shape[1] > 1
        else None,
        drawn=[gold.drawn[row] for row in entries.index] if gold.drawn else [],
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


def match_gold(
    gold: Gold, table: Table, roles: Roles, rows: Rows
) -> tuple[NDArray[np.int64], GoldMatch, NDArray[np.int64]]:
    """The labels of a table's rows, how much of the list matched, and each row's line in the list or 0."""
    if gold.cases:
        return _match_cases(gold, gold.cases, Cases(table, roles), rows.lines)
    if not roles.words:
        key = table.options.key
        raise table.error(
            f"a gold list needs the candidates' words, and none were found. Set {key('columns.w1')} and "
            f"{key('columns.w2')}, or {key('columns.bigram')}."
        )
    return match_words(rows.frame, gold)


def _match_cases(
    gold: Gold, theirs: Cases, ours: Cases, lines: NDArray[np.intp]
) -> tuple[NDArray[np.int64], GoldMatch, NDArray[np.int64]]:
    keys = choose_keys(ours, theirs, by_row=gold.labelled)
    their_lines = gold.frame["line"].to_numpy()
    their_labels = gold.frame["label"].to_numpy()
    candidates = keys.of_ours(lines)
    listed = keys.of_theirs(their_lines)
    problems = theirs.table.source.problems()
    joining.refuse_conflicts(listed, their_labels, their_lines, problems, keys.by, "another label")
    found = joining.match_keys(candidates, listed)
    if found.spare.all():
        raise InputError(
            f"{gold.place}: the gold list matches no row by {' and '.join(keys.by)}. "
            f"It has {listing(map(show, joining.examples(listed))) or 'no labels'}; "
            f"the table has {listing(map(show, joining.examples(candidates)))}. "
            "Name the columns of ids and of labels in input.gold_format.columns."
        )
    labels = found.take(their_labels, NO_LABEL if gold.labelled else 0)
    match = GoldMatch(
        labelled=gold.labelled,
        entries=listed.nunique(),
        matched=listed[~found.spare].nunique(),
        unlabelled=int(np.count_nonzero(labels == NO_LABEL)),
        by=keys.by,
    )
    return labels, match, found.take(their_lines, 0)


def label_from_gold(
    frame: pd.DataFrame, gold: Gold, normalise: Callable[[str], str] | None = None
) -> tuple[NDArray[np.int64], GoldMatch]:
    """Label the candidates in `frame` (columns w1 and w2), and say how much of the list matched.

    The labels are 1, 0, or NO_LABEL for a candidate that a labelled list leaves out. `normalise`,
    such as str.lower, is applied to the words of both, and it alone then decides about letter case.
    Raises InputError if nothing matches.
    """
    labels, match, _ = match_words({role: Cells.of(frame[role]) for role in ("w1", "w2")}, gold, normalise)
    return labels, match


def match_words(
    words: Mapping[str, Cells], gold: Gold, normalise: Callable[[str], str] | None = None
) -> tuple[NDArray[np.int64], GoldMatch, NDArray[np.int64]]:
    """`label_from_gold`, and for each candidate its line in the list, or 0."""

    def spell(text: str) -> str:
        return names.word(normalise(text) if normalise else text).replace("’", "'")

    words = _first_and_rest(words["expression"]) if "expression" in words else words
    first = words["w1"].replaced(spell)
    second = words["w2"].replaced(spell)
    entries = gold.frame.assign(w1=list(map(spell, gold.frame["w1"])), w2=list(map(spell, gold.frame["w2"])))
    entries = _distinct(entries, Problems(gold.place))
    candidates = _pair_keys(first.texts(), second.texts())
    listed = _pair_keys(entries["w1"], entries["w2"])
    letter_case = "exact" if normalise else gold.letter_case
    found = joining.match_words(candidates, listed, entries["label"].to_numpy(), letter_case, gold.place)
    labels = found.take(entries["label"], NO_LABEL if gold.labelled else 0)

    rest = entries[found.spare]
    if found.other_case:
        rest = rest[~joining.lowered(listed[found.spare]).isin(joining.lowered(candidates))]
    swapped = _pair_keys(rest["w2"], rest["w1"]).isin(candidates)
    known = (rest["w1"].isin(first.values) & rest["w2"].isin(second.values)).to_numpy()
    match = GoldMatch(
        labelled=gold.labelled,
        entries=len(entries),
        matched=int(np.count_nonzero(~found.spare)),
        other_case=found.other_case,
        reversed=int(np.count_nonzero(swapped)),
        unknown_word=int(np.count_nonzero(~swapped & ~known)),
        not_together=int(np.count_nonzero(~swapped & known)),
        not_bigrams=gold.not_bigrams,
        unlabelled=int(np.count_nonzero(labels == NO_LABEL)),
        examples=joining.examples(listed[found.spare], _EXAMPLES),
        case_ignored=found.case_ignored,
    )
    if not match.matched:
        w1, w2, _, line = entries.iloc[0]
        raise InputError(
            f"{gold.place}: the gold list matches no candidate. "
            f"It has {counted(len(entries), 'entry', 'entries')}, "
            f"such as {show(f'{w1} {w2}')} (line {line}); "
            f"candidates look like {listing(map(show, joining.examples(candidates)))}. "
            f"{match.reasons()} Both must hold lemmas, or both word forms, in the same order."
        )
    return labels, match, found.take(entries["line"], 0)


def _pair_keys(first: Any, second: Any) -> pd.Index:
    return pd.Index(np.asarray(first, object) + "\t" + np.asarray(second, object), dtype=object)
