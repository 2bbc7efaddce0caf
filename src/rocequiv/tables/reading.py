"""Reading a candidate table, from the file to checked candidates in canonical order."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv.tables import hints, names, numbers
from rocequiv.tables.candidates import Candidates
from rocequiv.tables.cells import Cells
from rocequiv.tables.formats.streams import is_pipe
from rocequiv.tables.gold import Gold, match_words
from rocequiv.tables.labels import NO_LABEL, OTHER_LABEL, by_annotator, decide, read_votes
from rocequiv.tables.layout import (
    Layout,
    check_offer,
    is_mostly_numeric,
    open_table,
    optional_from,
    settle_scores,
)
from rocequiv.tables.options import TableOptions, as_list
from rocequiv.tables.repeats import Repeats
from rocequiv.tables.roles import Roles
from rocequiv.tables.rows import Rows, last_row_sums_up, meeting
from rocequiv.tables.summary import Column, separator_name
from rocequiv.tables.table import Table
from rocequiv.tables.values import Converter, decimal_mark, may_be_grouped, word_pairs


def peek(path: str | Path, options: TableOptions | None = None) -> Layout:
    """What the table offers, from its first rows. `read_candidates` finds the same scores, or raises.

    The rest is read too if the table is long, or if a possible score column is empty throughout those rows.
    """
    options = options or TableOptions()
    table, roles = open_table(path, options, head_only=True)
    if options.long:
        roles.directions = read_rows(
            path, options, gold=None, require_labels=False, ignore_labels=True
        ).directions
    elif roles.undecided:
        table, roles = (table, roles) if table.complete else open_table(path, options, head_only=False)
        settle_scores(
            table, roles, table.read(roles.undecided, optional_from=optional_from(table, roles)).columns
        )
    check_offer(table, roles)
    directions = dict(sorted(roles.directions.items()))
    labels, words = len(roles.labels), roles.words
    return Layout(bool(roles.counts), bool(labels), directions, bool(words), labels, "expression" in words)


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
    read or required, and no row is left out for want of one.
    """
    options = options or TableOptions()
    rows = read_rows(path, options, gold=gold, require_labels=require_labels, ignore_labels=ignore_labels)
    return Candidates.from_rows(rows, options, two_classes=require_labels and not ignore_labels)


def read_rows(
    path: str | Path, options: TableOptions, *, gold: Gold | None, require_labels: bool, ignore_labels: bool
) -> Rows:
    """All of `read_candidates` but its last step, so that further scores can still join the rows."""
    labels_may_lack = ignore_labels or gold is not None
    if not is_pipe(path):  # a fault in the first rows should not wait for a long file to load
        open_table(path, options, head_only=True, ignore_labels=labels_may_lack)
    table, roles = open_table(path, options, head_only=False, ignore_labels=labels_may_lack)
    reading = _Reading(table, roles)
    if not ignore_labels:
        reading.label(gold)
        if require_labels and "label" not in reading.rows.frame:
            raise _lacks_labels(table, roles)
    return reading.finish()


class _Reading:
    """One table on its way to Candidates."""

    def __init__(self, table: Table, roles: Roles) -> None:
        self.table, self.roles, self.options = table, roles, table.options
        scores = [*roles.scores.values(), *roles.other("score")]
        self.decimal = decimal_mark(table, scores) or decimal_mark(table, roles.counts.values())
        texts = {*roles.words.values(), *roles.labels, *roles.undecided, *roles.carried.values()}
        texts |= {*roles.unused_as("text", "ids"), *roles.other("scorer"), *as_list(roles.identifier)}
        texts |= {column for columns in roles.tags.values() for column in columns}
        filters = {table.locate(name, "where") for name in self.options.where if not self._is_ours(name)}
        texts |= filters - set(scores)
        if self.decimal is None:  # pandas would settle unasked what 1.234 is
            texts |= {column for column in scores if may_be_grouped(table.sample(column))}
        counts = [*roles.counts.values(), *roles.other("weight")]
        body = table.read(
            texts, counts, scores, decimal=self.decimal or ".", optional_from=optional_from(table, roles)
        )
        columns = body.columns
        settle_scores(table, roles, columns)
        check_offer(table, roles)
        if not len(body.lines):
            raise table.error("the table has no rows below its header.")
        self.facts: dict[str, Any] = {"comments": body.comments}
        self.rows = rows = Rows(body.lines, columns, facts=self.facts, place=table.source.place)
        roles.warnings[:0] = table.warnings
        while last_row_sums_up(rows, roles.labels):
            roles.warnings += [f"{table.source.unit.title()} {rows.lines[-1]} holds totals and is left out."]
            rows.keep(np.arange(len(rows.lines) - 1))
        self._take_texts()
        kept = meeting(self.options.where, self._column, len(rows.lines), table.source.place)
        self.facts["filtered"] = rows.keep(kept)
        self._check_text_columns()

    def label(self, gold: Gold | None) -> None:
        rows, other = self.rows, np.False_
        if gold:
            labels = self._gold_labels(gold)
        elif self.roles.labels:
            cells = {column: rows.raw[column] for column in self.roles.labels}
            votes, self.facts["label_values"] = read_votes(self.table, cells, rows.lines, self.roles.warnings)
            rows.votes = by_annotator(self.table, self.roles.labels, votes)
            labels, other = decide(votes, self.options.annotators), (votes == OTHER_LABEL).any(axis=0)
        else:
            return
        if (labelled := labels != NO_LABEL).any():
            rows.frame["label"], self.facts["other_labels"] = labels, int(np.count_nonzero(other & ~labelled))
            self.facts["unlabelled"] = rows.keep(labelled) - self.facts["other_labels"]
        drawn = [rows.raw.get(column) for column in self.table.matching(names.DRAWN)]
        rows.drawn = [text for cells in drawn if isinstance(cells, Cells) for text in cells.texts()]

    def finish(self) -> Rows:
        rows = self.rows
        self._convert()
        repeats = Repeats(self.table, self.roles, rows)
        if self.options.long:
            repeats.widen()
        elif not self.options.weight:
            self.facts["repeats"] = repeats.merge()
        weights = [rows.raw[column] for column in self.roles.other("weight")]
        rows.raw.clear()
        if weights:
            if not weights[0].any():
                raise InputError(f"{rows.place}: every row has the weight 0 ({self.options.key('weight')}).")
            rows.write_out(weights[0])
        elif repeats.id_repeats:
            self.facts["unit"] = "id" if "id" in rows.frame else self.table.name(self.roles.identifier or 0)
        rows.directions = self.roles.directions
        self._describe()
        return rows

    def _take_texts(self) -> None:
        roles, raw, frame = self.roles, self.rows.raw, self.rows.frame
        if roles.words:
            frame |= word_pairs({role: raw[column] for role, column in roles.words.items()})
        for role, (first, *second) in roles.tags.items():
            frame[role] = raw[first].sorted(names.word)
            if second:
                both = frame[role].texts() + " " + raw[second[0]].sorted(names.word).texts()
                frame[role] = Cells.of(both).sorted(names.word)
        if roles.identifier is not None:
            frame["id"] = raw[roles.identifier].sorted(names.word)
        for name, column in roles.carried.items():
            if column not in roles.scores.values():  # a score travels anyway
                frame[name] = raw[column].sorted(lambda text: "" if self._lacks(text) else names.word(text))

    def _lacks(self, text: str) -> bool:
        return self.options.is_missing(text) and text.strip() != "null"

    def _is_ours(self, name: str) -> bool:
        """Whether this is our name for a column, which the file may call otherwise."""
        roles = self.roles
        ours = *roles.tags, *roles.counts, *["f"] * ("a" in roles.counts), *["w1", "w2"] * bool(roles.words)
        return name in ours and not self.table.matching(name)

    def _column(self, name: str) -> Any:
        if not self._is_ours(name):
            return self.rows.raw[self.table.locate(name, "where")]
        counts = self.roles.counts
        if name in counts or name == "f":
            role = name if name in counts else "a"
            return Converter(self.table, self.rows.lines, self.decimal).counts(counts, self.rows.raw)[role]
        return self.rows.frame.get(name) or self.rows.frame["expression"]

    def _convert(self) -> None:
        roles, rows = self.roles, self.rows
        converter = Converter(self.table, rows.lines, self.decimal)
        converter.check_words(rows.frame, roles.words, rows.raw)
        counts = converter.counts(roles.counts, rows.raw)
        for column in roles.other("weight"):
            rows.raw[column] = converter.counts({"weight": column}, rows.raw)["weight"]
        for name, column in sorted(roles.scores.items()) + [("", at) for at in roles.other("score")]:
            as_count = [counts[role] for role in counts if roles.counts[role] == column]
            rows.scores[name] = converter.scores(column, as_count[0] if as_count else rows.raw[column])
            if column not in roles.carried.values():
                del rows.raw[column]  # or leaving out a row would copy the scores twice
        converter.problems.raise_if_any()
        if counts:
            rows.frame |= converter.signature(counts, roles.counts)
            converter.problems.raise_if_any()
        roles.warnings += converter.notes
        if len(rows.scores) == 1 and not (self.options.long or roles.words or "id" in rows.frame):
            named = [self.table.title(c) for c in roles.textual if self.table.keys[c] in hints.SCORER_NAMES]
            roles.warnings += [f"If {title} names scorers, add ids and set input.long." for title in named]

    def _describe(self) -> None:
        source = self.table.source
        self.facts.update(
            format=source.format,
            sheet=source.sheet,
            encoding=source.encoding,
            encoding_guessed=source.guessed,
            separator=separator_name(source.separator) if source.separator else None,
            decimal=self.decimal,
            header_line=source.header_line,
            columns=[
                Column(at + 1, self.table.names[at], role) for at, role in self.roles.by_column().items()
            ],
            warnings=self.roles.warnings,
        )

    def _gold_labels(self, gold: Gold) -> NDArray[np.int64]:
        roles = self.roles
        if not roles.words:
            key = self.options.key
            raise self.table.error(
                f"a gold list needs the candidates' words, and none were found. Set {key('columns.w1')} and "
                f"{key('columns.w2')}, or {key('columns.bigram')}."
            )
        labels, self.facts["gold"], lines = match_words(self.rows.frame, gold)
        self.rows.votes, self.facts["label_values"] = gold.votes_on(lines), gold.label_values
        roles.warnings += gold.warnings
        if any(map(self.table.sample, roles.labels)):
            roles.warnings += [f"Labels come from the gold list, not from {self.table.titles(roles.labels)}."]
        roles.unused |= dict.fromkeys(roles.labels, "other labels")
        roles.labels = []
        return labels

    def _check_text_columns(self) -> None:
        """No column of scores may be dropped in silence because of the words in it."""
        converter = Converter(self.table, self.rows.lines, self.decimal)
        for column in self.roles.textual:
            # A long column of distinct names is slow to go through, and a spread sample tells as much.
            spread = self.rows.raw[column][:: len(self.rows.lines) // 5000 + 1]
            if is_mostly_numeric(spread):
                converter.scores(column, self.rows.raw[column])
            elif any(map(numbers.is_number, spread.values)):
                why = "holds numbers but mostly other text, so it is no score"
                self.roles.warnings.append(f"Column {self.table.title(column)} {why}.")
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
