"""Reading a table of candidates, in three steps.

1. A format's reader gives named columns of cells, with their line numbers (`Table.open`).
2. Each column gets a role (layout.py).
3. The cells become labels, words and numbers, and the rows are checked against one another (`_Reading`).
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv._base.questions import Ambiguous
from rocequiv._base.text import listing
from rocequiv.tables import copies, grouping, hints, long, names, numbers
from rocequiv.tables.candidates import Candidates
from rocequiv.tables.cells import Cells
from rocequiv.tables.directions import settle_directions, with_declared
from rocequiv.tables.formats.streams import is_pipe
from rocequiv.tables.gold import Gold, match_gold
from rocequiv.tables.labels import NO_LABEL, OTHER_LABEL, by_annotator, decide, read_votes
from rocequiv.tables.layout import (
    Layout,
    few_valued_scores,
    is_mostly_numeric,
    may_hold_copies,
    open_table,
    optional_from,
    require_something_to_compare,
    settle_scores,
)
from rocequiv.tables.matching import meeting
from rocequiv.tables.missing import blank_out_codes
from rocequiv.tables.options import TableOptions
from rocequiv.tables.problems import show
from rocequiv.tables.repeats import Repeats
from rocequiv.tables.roles import Roles
from rocequiv.tables.rows import Rows, last_row_sums_up
from rocequiv.tables.score_columns import levels_of
from rocequiv.tables.summary import Column, separator_name
from rocequiv.tables.table import Table
from rocequiv.tables.values import Converter, decimal_mark, may_be_grouped, side_by_side, word_pairs
from rocequiv.tables.weights import check_for_case_counts, sheet_cells, weigh_by_gold, weigh_by_sheet

_SAMPLED_ROWS = 5000


def peek(path: str | Path, options: TableOptions | None = None) -> Layout:
    """What the table holds. `read_candidates` finds the same scores, or raises.

    Usually the first rows tell. All are read if the table may be long or is an annotation sheet, if a
    possible score is empty in those rows or may be a copy, or if directions come from the data.
    """
    options = options or TableOptions()
    table, roles = open_table(path, options, head_only=True)
    if options.long:
        rows = read_rows(path, options, gold=None, require_labels=False, ignore_labels=True)
        roles.directions = rows.directions
    elif roles.undecided:
        whole = table if table.complete else open_table(path, options, head_only=False)[0]
        body = whole.read(roles.undecided, optional_from=optional_from(table, roles))
        settle_scores(table, roles, body.columns)
    require_something_to_compare(table, roles)
    directions = with_declared(roles.directions, options)
    has_weights = names.SAMPLING_WEIGHT in roles.others
    is_sheet = bool(roles.labels and table.matching(names.DRAWN))
    may_be_long = len(directions) == 1 and any(map(hints.names_scorers, table.names))
    if is_sheet or may_be_long or options.directions == "from_data" or may_hold_copies(table, roles):
        try:
            unasked = replace(options, finds_units=False, unlabelled=options.unlabelled or "left_out")
            rows = read_rows(path, unasked, gold=None, require_labels=False, ignore_labels=False)
        except Ambiguous:
            if may_be_long:  # with its one score, no study could be planned
                raise
        except InputError:  # `read_candidates` raises it, when the other files are known too
            pass
        else:
            blank_out_codes(rows, options)
            settle_directions(rows, options)
            directions = rows.directions
            has_weights = names.SAMPLING_WEIGHT in rows.frame
    return Layout(
        has_counts=bool(roles.counts),
        has_labels=bool(roles.labels),
        scores=dict(sorted(directions.items())),
        has_words=bool(roles.words),
        annotators=len(roles.labels),
        any_length="expression" in roles.words,
        has_ids=bool(roles.identifiers),
        classes=roles.classes,
        has_sampling_weights=has_weights,
        depends_on_labels=bool(few_valued_scores(table, roles)),
    )


def read_candidates(
    path: str | Path,
    options: TableOptions | None = None,
    *,
    gold: Gold | None = None,
    require_labels: bool = True,
    ignore_labels: bool = False,
) -> Candidates:
    """Read and check a candidate table. Anything wrong with it raises InputError.

    Labels come from `gold` if it is given. Rows with no label are left out, unless none has one.
    With `require_labels`, each class must have two rows or more. With `ignore_labels`, no label is
    read or required, and no row is left out for lack of one.
    """
    options = options or TableOptions()
    rows = read_rows(path, options, gold=gold, require_labels=require_labels, ignore_labels=ignore_labels)
    return Candidates.from_rows(rows, options, two_classes=require_labels and not ignore_labels)


def read_rows(
    path: str | Path, options: TableOptions, *, gold: Gold | None, require_labels: bool, ignore_labels: bool
) -> Rows:
    """`read_candidates` without its last step, so that further scores can still join the rows."""
    needs_no_label_column = ignore_labels or gold is not None
    if not is_pipe(path):  # a fault in the first rows should not wait for a long file to load
        open_table(path, options, head_only=True, ignore_labels=needs_no_label_column)
    table, roles = open_table(path, options, head_only=False, ignore_labels=needs_no_label_column)
    reading = _Reading(table, roles)
    reading.take_texts()
    reading.choose_rows()
    if not ignore_labels:
        reading.take_labels(gold)
        if require_labels and "label" not in reading.rows.frame:
            raise _lacks_labels(table, roles)
    reading.take_numbers()
    if not ignore_labels:
        reading.leave_out_copies()
    reading.settle_repeats(may_ask=not ignore_labels)
    reading.find_groups()
    return reading.finish()


def distinct_values(path: str | Path, options: TableOptions, columns: Iterable[str]) -> list[dict[str, str]]:
    """The combinations of values in these columns, among the rows that `input.where` keeps."""
    columns = list(columns)
    options = replace(options, carried=options.carried | dict.fromkeys(columns, "study.split"))
    reading = _Reading(*open_table(path, options, head_only=False), as_text=columns)
    reading.take_texts()
    reading.choose_rows()
    cells = [reading.column(name) for name in columns]
    texts = [each.texts() if isinstance(each, Cells) else each.astype(str) for each in cells]
    found = {tuple(map(names.word, values)) for values in set(zip(*texts, strict=True))}
    return [dict(zip(columns, values, strict=True)) for values in sorted(found)]


class _Reading:
    """One table on its way to candidates. `read_rows` calls the methods in order."""

    def __init__(self, table: Table, roles: Roles, as_text: Iterable[str] = ()) -> None:
        self.table = table
        self.roles = roles
        self.options = table.options
        scores = [*roles.scores.values(), *roles.other("score"), *roles.other(names.SAMPLING_WEIGHT)]
        self.decimal = decimal_mark(table, scores) or decimal_mark(table, roles.counts.values())
        texts = self._text_columns(scores) | {column for name in as_text for column in table.matching(name)}
        body = table.read(
            texts,
            counts=[*roles.counts.values(), *roles.other("weight")],
            scores=scores,
            decimal=self.decimal or ".",
            optional_from=optional_from(table, roles),
        )
        self._possible_copies = few_valued_scores(table, roles)
        settle_scores(table, roles, body.columns)
        require_something_to_compare(table, roles)
        if not len(body.lines):
            raise table.error("the table has no rows below its header.")
        roles.warnings[:0] = table.warnings
        self.rows = Rows(
            body.lines, body.columns, facts={"comments": body.comments}, place=table.source.place
        )
        while last_row_sums_up(self.rows, roles.labels):
            last = f"{table.source.unit.title()} {self.rows.lines[-1]}"
            roles.warnings.append(f"{last} holds totals and is left out.")
            self.rows.keep(np.arange(len(self.rows.lines) - 1))
        self.rows.drawn = sheet_cells(table, roles, self.rows)

    def take_texts(self) -> None:
        """The words, the tags, the id and the other columns that are kept as text."""
        roles = self.roles
        raw = self.rows.raw
        frame = self.rows.frame
        words = {role: raw[column] for role, column in roles.words.items()}
        if roles.further_words:
            parts = [words["expression"], *(raw[column] for column in roles.further_words)]
            frame["expression"] = side_by_side(parts, " ").sorted(names.expression)
        elif words:
            frame |= word_pairs(words)
        for role, columns in roles.tags.items():
            frame[role] = self._joined([raw[column].sorted(names.word) for column in columns], " ")
        if roles.identifiers:
            as_id = names.id_value if self.options.inspect else names.word
            frame["id"] = self._joined([raw[column].sorted(as_id) for column in roles.identifiers], " / ")
        for name, column in roles.carried.items():
            is_unit = self.options.inspect and self.options.carried.get(name) == "dependence"
            if column not in roles.scores.values():  # a score is kept anyway
                frame[name] = raw[column].sorted(self._unit_text if is_unit else self._kept_text)

    def choose_rows(self) -> None:
        rows = self.rows
        rows.facts["filtered"] = rows.keep(
            meeting(self.options.where, self.column, len(rows.lines), rows.place)
        )
        self._check_text_columns()

    def column(self, name: str) -> Any:
        """A column by the file's name for it, or by ours."""
        if not self._is_our_name(name):
            return self.rows.raw[self.table.locate(name, "where")]
        counts = self.roles.counts
        if name in counts or name == "f":
            return self._converter().counts(counts, self.rows.raw)[name if name in counts else "a"]
        return self.rows.frame.get(name) or self.rows.frame["expression"]

    def take_labels(self, gold: Gold | None) -> None:
        """Rows without a label are left out, unless no row has one."""
        rows = self.rows
        roles = self.roles
        if gold:
            labels = self._gold_labels(gold)
            has_other_label = np.zeros(len(labels), bool)
        elif roles.classes:
            raise self.table.error(
                f"the label has the classes {listing(map(show, roles.classes))}, each with its own scores. "
                f"Choose one with {self.options.key('positive')}."
            )
        elif roles.labels:
            cells = {column: rows.raw[column] for column in roles.labels}
            votes, rows.facts["label_values"] = read_votes(
                self.table,
                cells,
                rows.lines,
                roles.warnings,
                against_the_rest=bool(roles.unused_as("another class")),
            )
            rows.votes = by_annotator(self.table, roles.labels, votes)
            labels = decide(votes, self.options.annotators)
            has_other_label = (labels == NO_LABEL) & (votes == OTHER_LABEL).any(axis=0)
        else:
            return
        if (labels != NO_LABEL).any():
            if gold and self.options.unlabelled == "negative" and not any(gold.drawn):
                labels = rows.with_negatives(labels)
            rows.frame["label"] = labels
            rows.facts["other_labels"] = int(has_other_label.sum())
            rows.facts["unlabelled"] = rows.keep(labels != NO_LABEL) - rows.facts["other_labels"]
        if rows.drawn and not gold:
            weigh_by_sheet(rows, rows.raw[self.table.matching(names.DRAWN)[0]].texts(), self.options)

    def take_numbers(self) -> None:
        """The counts, the weights and the scores."""
        roles = self.roles
        rows = self.rows
        converter = self._converter()
        converter.check_words(rows.frame, roles.words, rows.raw)
        counts = converter.counts(roles.counts, rows.raw)
        for column in roles.other("weight"):
            rows.raw[column] = converter.case_weights(column, rows.raw)
        for column in roles.other(names.SAMPLING_WEIGHT):
            rows.frame[names.SAMPLING_WEIGHT] = converter.sampling_weights(column, rows.raw[column])
        counts_by_column = {column: counts[role] for role, column in roles.counts.items()}
        long_score = [("", column) for column in roles.other("score")]  # named when the table is widened
        for name, column in sorted(roles.scores.items()) + long_score:
            if levels := levels_of(self.table, column):
                rows.scores[name] = converter.ordinal_scores(column, rows.raw[column], levels)
            else:
                rows.scores[name] = converter.scores(column, counts_by_column.get(column, rows.raw[column]))
            if column not in (*roles.carried.values(), *roles.others.values(), *roles.identifiers):
                del rows.raw[column]  # or leaving out a row would copy the scores twice
        converter.problems.raise_if_any()
        if counts:
            rows.frame |= converter.signature(counts, roles.counts)
            converter.problems.raise_if_any()
        roles.warnings += converter.notes

    def leave_out_copies(self) -> None:
        """An unlisted copy of the label or of another score is no scorer, if another scorer remains."""
        rows = self.rows
        found = copies.copies_among(rows.scores, rows.frame.get("label"), self._possible_copies)
        if len(found) == len(rows.scores) and self.options.own_scores == "needed":
            return
        for name, reason in found.items():
            del rows.scores[name]
            self.roles.remove_score(name, reason)
            self.roles.warnings.append(
                f"Column {show(name)} is not taken for a score, because {reason}. "
                f"To compare it all the same, list the scores in {self.options.key('scores')}."
            )
        rows.facts["not_scores"] = found

    def settle_repeats(self, *, may_ask: bool) -> None:
        repeats = Repeats(self.table, self.roles, self.rows)
        if self.options.long:
            long.widen(repeats)
        elif not self.options.weight:
            if may_ask:
                long.ask_if_long(repeats)
                check_for_case_counts(self.table, self.roles, self.rows)
            self.rows.facts["repeats"] = repeats.merge()
        if not self.options.weight:
            self.rows.facts["unit"] = repeats.repeating_id

    def find_groups(self) -> None:
        rows = self.rows
        if not self.options.inspect:
            has_unit = rows.facts.get("unit") and names.COPY not in rows.frame
            rows.facts["units"] = [rows.facts["unit"]] if has_unit else []
        elif "label" in rows.frame and not self.roles.words:
            if self.options.finds_units:
                rows.facts["units"] = grouping.find_units(self.table, self.roles, rows)
            rows.facts["fold"] = grouping.find_fold(self.table, self.roles, rows)

    def finish(self) -> Rows:
        rows = self.rows
        source = self.table.source
        weights = [rows.raw[column] for column in self.roles.other("weight")]
        rows.raw.clear()
        if weights:
            if not weights[0].any():
                raise InputError(f"{rows.place}: every row has the weight 0 ({self.options.key('weight')}).")
            rows.write_out(weights[0], rows.facts.get("units", ()))
        rows.directions = self.roles.directions
        roles = self.roles.by_column()
        rows.facts.update(
            format=source.format,
            sheet=source.sheet,
            encoding=source.encoding,
            encoding_guessed=source.guessed,
            separator=separator_name(source.separator) if source.separator else None,
            decimal=self.decimal,
            header_line=source.header_line,
            columns=[Column(column + 1, self.table.names[column], roles[column]) for column in roles],
            warnings=self.roles.warnings,
        )
        return rows

    def _converter(self) -> Converter:
        return Converter(self.table, self.rows.lines, self.decimal)

    def _text_columns(self, scores: list[int]) -> set[int]:
        table = self.table
        roles = self.roles
        texts = {*roles.words.values(), *roles.further_words, *roles.labels, *roles.identifiers}
        texts |= {*roles.carried.values(), *roles.other("scorer"), *roles.undecided}
        texts |= {*roles.unused_as("text", "ids"), *grouping.columns_to_inspect(table, roles)}
        texts |= {column for columns in roles.tags.values() for column in columns}
        texts |= {column for column in scores if levels_of(table, column)}
        filters = {table.locate(name, "where") for name in self.options.where if not self._is_our_name(name)}
        texts |= filters - set(scores)
        if self.decimal is None:  # pandas would decide by itself what 1.234 is
            texts |= {column for column in scores if may_be_grouped(table.sample(column))}
        return texts

    def _is_our_name(self, name: str) -> bool:
        """Whether this is our name for a column, which the file calls otherwise."""
        roles = self.roles
        ours = {*roles.tags, *roles.counts}
        if "a" in roles.counts:
            ours.add("f")
        if roles.words:
            ours |= {"w1", "w2"}
        return name in ours and not self.table.matching(name)

    @staticmethod
    def _joined(columns: list[Cells], separator: str) -> Cells:
        return columns[0] if len(columns) == 1 else side_by_side(columns, separator).sorted(names.word)

    def _kept_text(self, text: str) -> str:
        is_missing = self.options.is_missing(text) and text.strip() != "null"  # which may be a word
        return "" if is_missing else names.word(text)

    def _unit_text(self, text: str) -> str:
        return names.id_value(self._kept_text(text))

    def _gold_labels(self, gold: Gold) -> NDArray[np.int64]:
        roles = self.roles
        rows = self.rows
        labels, rows.facts["gold"], lines = match_gold(gold, self.table, roles, rows)
        weigh_by_gold(rows, gold, lines, self.options)
        rows.votes = gold.votes_on(lines)
        rows.facts["label_values"] = gold.label_values
        roles.warnings += gold.warnings
        if any(map(self.table.sample, roles.labels)) and not any(gold.drawn):
            roles.warnings.append(
                f"Labels come from the gold list, not from {self.table.titles(roles.labels)}."
            )
        roles.unused |= dict.fromkeys(roles.labels, "other labels")
        roles.labels = []
        return labels

    def _check_text_columns(self) -> None:
        """No column of scores may be dropped in silence because of the words in it."""
        converter = self._converter()
        for column in self.roles.textual:
            # A long column of distinct names is slow to go through, and a spread sample tells as much.
            spread = self.rows.raw[column][:: len(self.rows.lines) // _SAMPLED_ROWS + 1]
            if is_mostly_numeric(spread):
                converter.scores(column, self.rows.raw[column])
            elif any(map(numbers.is_number, spread.values)):
                self.roles.warnings.append(
                    f"Column {self.table.title(column)} holds numbers but mostly other text, "
                    "so it is no score."
                )
        converter.problems.raise_if_any()


def _lacks_labels(table: Table, roles: Roles) -> InputError:
    key = table.options.key
    if roles.labels:
        return table.error(
            f"the table lacks labels: column {table.titles(roles.labels)} is empty. Fill in 1 or 0 for some "
            f"rows, or give a list of true collocations as {key('gold')}."
        )
    binary = [column for column in table.columns if len(table.label_values(column)) == 2]
    hint = f" Columns with two values: {table.titles(binary)}." if binary else ""
    return table.error(
        f"the table lacks labels. Add a column 'label' of 1 and 0, name the label column in "
        f"{key('columns.label')}, or give a list of true collocations as {key('gold')}.{hint}",
        *({"columns.label": table.name(column)} for column in binary[:3]),
    )
