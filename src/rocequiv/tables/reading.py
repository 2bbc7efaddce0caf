"""Reading a candidate table, from the file to checked candidates in canonical order."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.errors import InputError
from rocequiv.tables import names, numbers
from rocequiv.tables.candidates import Candidates
from rocequiv.tables.cells import Cells
from rocequiv.tables.gold import Gold, match_words
from rocequiv.tables.labels import NO_LABEL, agreement, decide, positive_values, read_votes
from rocequiv.tables.layout import (
    check_something_to_compare,
    grid_of,
    is_mostly_numeric,
    open_table,
    settle_scores,
)
from rocequiv.tables.options import TableOptions
from rocequiv.tables.ordering import FRAME_COLUMNS, IDENTITY, find_repeats, identity, sort_rows
from rocequiv.tables.problems import show
from rocequiv.tables.roles import Roles
from rocequiv.tables.streams import is_pipe
from rocequiv.tables.summary import Column, Summary, guess_warning, separator_name
from rocequiv.tables.table import Table
from rocequiv.tables.values import Converter, are_empty, as_words, decimal_mark, may_be_grouped, word_pairs
from rocequiv.wording import counted, listing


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
    options, labels_may_lack = options or TableOptions(), ignore_labels or gold is not None
    if not is_pipe(path):  # a fault in the first rows should not wait for a long file to load
        open_table(path, options, head_only=True, ignore_labels=labels_may_lack)
    table, roles = open_table(path, options, head_only=False, ignore_labels=labels_may_lack)
    reading = _Reading(table, roles)
    if not ignore_labels:
        reading.label(gold)
    if require_labels and not ignore_labels and "label" not in reading.frame:
        raise _lacks_labels(table, roles)
    reading.convert()
    reading.merge_repeats()
    candidates = reading.finish()
    if require_labels and not ignore_labels:
        _check_classes(table, candidates.summary)
    return candidates


class _Reading:
    """One table on its way to Candidates. All arrays have an entry for each row still in."""

    def __init__(self, table: Table, roles: Roles) -> None:
        self.table, self.roles, self.options = table, roles, table.options
        grid = grid_of(table, roles)
        self.lines = grid.lines
        self.decimal = decimal_mark(table, roles.scores.values()) or decimal_mark(
            table, roles.counts.values()
        )
        texts = [*roles.words.values(), *roles.labels, *roles.undecided, *roles.textual]
        texts += [column for columns in roles.tags.values() for column in columns]
        texts += [] if roles.identifier is None else [roles.identifier]
        if self.decimal is None:  # pandas would settle unasked what 1.234 is
            texts += [column for column in roles.scores.values() if may_be_grouped(table.sample(column))]
        self.columns = grid.read(texts, roles.counts.values(), roles.scores.values(), self.decimal or ".")
        settle_scores(table, roles, self.columns)
        check_something_to_compare(table, roles)
        if not len(self.lines):
            raise table.error("the table has no rows below its header.")
        self.warnings = [*guess_warning(table.source, self.options), *roles.warnings]
        self._check_text_columns()
        self.frame: dict[str, Any] = {}
        if roles.words:
            self.frame = word_pairs({role: self.columns[column] for role, column in roles.words.items()})
        self.scores: dict[str, NDArray[np.float64]] = {}
        self.votes: NDArray[np.int8] | None = None
        self.facts: dict[str, Any] = {"comments": grid.comments}

    def label(self, gold: Gold | None) -> None:
        if gold:
            labels = self._gold_labels(gold)
        elif self.roles.labels:
            cells = {column: self.columns[column] for column in self.roles.labels}
            self.votes, classes = read_votes(self.table, cells, self.lines)
            labels, self.facts["label_values"] = decide(self.votes, self.options.annotators), classes
            if positive_values(self.options) and len(set(map(names.label_value, classes["negative"]))) > 1:
                self.warnings.append(
                    f"These labels all count as negative: {listing(map(show, classes['negative']))}."
                )
        else:
            return
        if (labelled := labels != NO_LABEL).any():
            self.frame["label"], self.facts["unlabelled"] = labels, int(np.count_nonzero(~labelled))
            self._keep(labelled)

    def convert(self) -> None:
        roles, columns = self.roles, self.columns
        converter = Converter(self.table, self.lines, self.decimal)
        converter.check_words(self.frame, roles.words, columns)
        counts = converter.counts(roles.counts, columns)
        for name, column in sorted(roles.scores.items()):
            as_count = [counts[role] for role in counts if roles.counts[role] == column]
            self.scores[name] = converter.scores(column, as_count[0] if as_count else columns[column])
        converter.problems.raise_if_any()
        if counts:
            self.frame |= converter.signature(counts, roles.counts)
            converter.problems.raise_if_any()
        self.warnings += converter.notes
        for role, (first, *second) in roles.tags.items():
            tags = columns[first]
            if second:
                tags = Cells.of(as_words(tags).texts() + " " + as_words(columns[second[0]]).texts())
            self.frame[role] = as_words(tags)
        if roles.identifier is not None:
            self.frame["id"] = as_words(columns[roles.identifier])
        self.columns = {}

    def merge_repeats(self) -> None:
        """Keep one of each repeated candidate. Rows with neither words nor an id are all different."""
        frame, column = self.frame, self.roles.identifier
        parts = [frame[name] for name in (*IDENTITY, "id") if name in frame]
        if not parts:
            return
        key = identity(parts)
        if not self.roles.words:
            nameless = are_empty(frame["id"])
            key[nameless] = -1 - np.flatnonzero(nameless)
        values = {name: cells for name, cells in frame.items() if not isinstance(cells, Cells)}
        values |= {f"the score {show(name)}": scores for name, scores in self.scores.items()}
        problems = self.table.source.problems()

        def name_of(row: int) -> str:
            kind = "candidate" if self.roles.words else "id"
            return f"the {kind} {show(' '.join(part[row] for part in parts))}"

        advice = "" if self.roles.words else f", or set {self.options.key('columns.id')} to false"
        repeated = find_repeats(key, values, self.lines, problems, name_of, advice)
        # A column such as patient_id may well name a group of rows.
        if (
            problems.count
            and column is not None
            and self.table.keys[column] != "id"
            and not self.options.column("id")
        ):
            self.warnings.append(
                f"Rows that differ share a value of {self.table.title(column)}; each counts on its own."
            )
            self.roles.identifier = None
            del frame["id"]
            return
        problems.raise_if_any()
        if rows := np.flatnonzero(repeated).tolist():
            self.facts["repeats"] = len(rows)
            self.warnings.append(
                f"{counted(len(rows), 'row repeats', 'rows repeat')} an earlier one and "
                f"{'is' if len(rows) == 1 else 'are'} left out, such as {name_of(rows[0])} "
                f"on {problems.unit} {self.lines[rows[0]]}."
            )
            self._keep(~repeated)

    def finish(self) -> Candidates:
        order = sort_rows(len(self.lines), self.frame, self.scores)
        index = pd.RangeIndex(len(order))

        def in_order(cells: Any) -> Any:
            if isinstance(cells, Cells):
                return pd.Series(cells.values, dtype=str).array.take(cells.codes[order])
            return cells[order]

        frame = {name: in_order(self.frame[name]) for name in FRAME_COLUMNS if name in self.frame}
        return Candidates(
            pd.DataFrame(frame, index, copy=False),
            pd.DataFrame(
                {name: scores.take(order) for name, scores in self.scores.items()}, index, copy=False
            ),
            dict(sorted(self.roles.directions.items())),
            self._summary(),
            self.lines[order],
        )

    def _summary(self) -> Summary:
        source, dialect, size = self.table.source, self.table.dialect, len(self.lines)
        if "label" in self.frame:
            positives = int(self.frame["label"].sum())
            self.facts |= {"positives": positives, "negatives": size - positives}
            if self.votes is not None and len(self.votes) > 1:
                voters = [self.table.name(column) for column in self.roles.labels]
                self.facts["agreement"] = agreement(self.votes, voters, self.options.annotators)
        if source.other_sheets:
            self.warnings.append(
                f"The sheet {show(str(source.sheet))} is read, "
                f"not {listing(map(show, source.other_sheets))}. "
                f"To choose another, set {self.options.key('sheet')}."
            )
        missing = {name: int(np.count_nonzero(np.isnan(scores))) for name, scores in self.scores.items()}
        return Summary(
            size,
            format=source.format,
            sheet=source.sheet,
            encoding=source.encoding,
            encoding_guessed=source.guessed,
            separator=separator_name(dialect.separator) if source.format == "text" else None,
            decimal=self.decimal,
            header_line=dialect.header_line,
            columns=[Column(at + 1, dialect.names[at], role) for at, role in self.roles.by_column().items()],
            missing_scores={name: number for name, number in missing.items() if number},
            warnings=self.warnings,
            **self.facts,
        )

    def _gold_labels(self, gold: Gold) -> NDArray[np.int64]:
        if not self.roles.words:
            key = self.options.key
            raise self.table.error(
                f"a gold list needs the candidates' words, and none were found. Set {key('columns.w1')} and "
                f"{key('columns.w2')}, or {key('columns.bigram')}."
            )
        labels, self.facts["gold"] = match_words(self.frame["w1"], self.frame["w2"], gold)
        self.facts["agreement"] = gold.agreement
        self.warnings += gold.warnings
        if any(map(self.table.sample, self.roles.labels)):
            self.warnings.append(
                f"The labels come from the gold list, not from {self.table.titles(self.roles.labels)}."
            )
        self.roles.unused |= dict.fromkeys(self.roles.labels, "other labels")
        self.roles.labels = []
        return labels

    def _check_text_columns(self) -> None:
        """No column of scores may be dropped in silence because of the words in it."""
        converter = Converter(self.table, self.lines, self.decimal)
        for column in self.roles.textual:
            cells = self.columns.pop(column)
            # Long columns of distinct names would be slow to go through, and a spread sample tells as much.
            spread = cells.take(np.arange(0, len(self.lines), len(self.lines) // 5000 + 1))
            if is_mostly_numeric(spread):
                converter.scores(column, cells)
            elif any(map(numbers.is_number, spread.values)):
                self.warnings.append(
                    f"Column {self.table.title(column)} holds numbers but mostly other text, "
                    "so it is no score."
                )
        converter.problems.raise_if_any()

    def _keep(self, rows: NDArray[np.bool_]) -> None:
        if rows.all():
            return
        self.lines = self.lines[rows]
        self.votes = None if self.votes is None else self.votes[:, rows]
        groups: tuple[dict[Any, Any], ...] = (self.columns, self.frame, self.scores)
        for group in groups:
            group.update(
                {name: c.take(rows) if isinstance(c, Cells) else c[rows] for name, c in group.items()}
            )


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
        f"{key('columns.label')}, or give a list of true collocations as {key('gold')}.{hint}"
    )


def _check_classes(table: Table, summary: Summary) -> None:
    sizes = f"{summary.positives:,} positive and {summary.negatives:,} negative"
    if min(summary.positives or 0, summary.negatives or 0) >= 2:
        return
    cause = "too few in a class" if summary.positives and summary.negatives else "only one class"
    left_out = f" Left out for want of a label: {counted(summary.unlabelled, 'row')}." * bool(
        summary.unlabelled
    )
    raise InputError(
        f"{table.source.place}: {cause}: the candidates are {sizes}, and ROC curves need at least 2 of each."
        f"{left_out} Check the labels and {table.options.key('gold' if summary.gold else 'positive')}."
    )
