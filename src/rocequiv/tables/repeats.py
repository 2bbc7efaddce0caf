"""Rows that share their words or id: repeats, different cases of one unit, or one case's several scores."""

from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.text import counted
from rocequiv.tables import hints, limits, names
from rocequiv.tables.cells import Cells
from rocequiv.tables.ordering import IDENTITY, ranks
from rocequiv.tables.problems import show
from rocequiv.tables.roles import Roles
from rocequiv.tables.rows import Rows
from rocequiv.tables.table import Table


class Repeats:
    """Rows with neither words nor an id are all different."""

    def __init__(self, table: Table, roles: Roles, rows: Rows) -> None:
        self.table, self.roles, self.rows = table, roles, rows
        self.identity = [name for name in (*IDENTITY, "id", names.COPY) if name in rows.frame]
        self.id_repeats = False

    def merge(self) -> int:
        """Keep one of each repeated candidate, and return how many rows went."""
        rows, is_bigram = self.rows, "w1" in self.rows.frame
        if not self.identity or not (shared := self._again()).any():
            return 0
        # A bigram is the same whatever its example sentence; a patient's two eyes are not.
        texts = [rows.raw[column] for column in self._spare()] * (not is_bigram)
        asked = self.table.options.carried
        texts += [rows.frame[name] for name in self.roles.carried if not is_bigram or name in asked]
        repeated = self._again(*self._values().values(), *texts)
        if (shared & ~repeated).any() and not is_bigram:
            self._take_as_units()
            return 0
        first = int(repeated.argmax())
        example = f"such as {self._name(first)} on {self.table.source.unit} {rows.lines[first]}"
        if left_out := rows.keep(~repeated):
            verbs = counted(left_out, "row repeats", "rows repeat"), "is" if left_out == 1 else "are"
            self.roles.warnings.append(f"{verbs[0]} an earlier one and {verbs[1]} left out, {example}.")
        self._refuse_conflicts()
        return left_out

    def widen(self) -> None:
        """A long table's rows into a row a case, with a column a scorer."""
        rows, roles, options = self.rows, self.roles, self.table.options
        scorer, score = rows.raw[roles.others["scorer"]].sorted(names.word), rows.scores.pop("")
        wanted = {str(name): way for name, way in options.score_directions or []}
        wanted = wanted or dict.fromkeys(scorer.values, "higher")
        if "" in wanted or not wanted.keys() <= set(scorer.values) or len(wanted) > limits.MAX_MEASURES:
            raise self.table.error(
                f"column {self.table.title(roles.others['scorer'])} must name a scorer in every row, at most "
                f"{limits.MAX_MEASURES:,} in all, and among them any in {options.key('scores')}."
            )
        if not self.identity:
            raise self.table.error(f"a long table needs words or ids. Set {options.key('columns.id')}.")
        self._tell_apart(scorer)
        case = self._key().pipe(lambda key: key.groupby(list(key), sort=False).ngroup().to_numpy())
        self._refuse_conflicts(self._again(scorer), "has that scorer's score again")
        for name, values in self._values().items():
            self._refuse_conflicts(self._again() & ~self._again(values), f"has another {name}")
        limits.check_size(rows.place, case.max() + 1, len(scorer.values))
        wide = np.full((len(scorer.values), case.max() + 1), np.nan)
        wide[scorer.codes, case] = score
        rows.keep(np.unique(case, return_index=True)[1])
        rows.scores = {name: own for name, own in zip(scorer.values, wide, strict=True) if name in wanted}
        roles.directions = wanted
        if "id" in rows.frame and self.rows.keys(rows.frame["id"]).duplicated().any():
            self._take_as_units()

    def _key(self, *more: Any) -> pd.DataFrame:
        frame = self.rows.frame
        own = [frame[name] for name in self.identity]
        if "w1" not in frame:  # a row without a name is like no other
            own.append(self.rows.lines * ~np.any([cells.map(bool) for cells in own], axis=0))
        return self.rows.keys(*own, *more)

    def _values(self) -> dict[str, Any]:
        values = {name: cells for name, cells in self.rows.frame.items() if not isinstance(cells, Cells)}
        return values | {f"the score {show(name)}": scores for name, scores in self.rows.scores.items()}

    def _spare(self) -> list[int]:
        read = [column for column in self.roles.unused_as("text", "ids") if column in self.rows.raw]
        return [c for c in read if c != self.roles.identifier and self.table.names[c]]

    def _name(self, row: int) -> str:
        kind = "candidate" if self.roles.words else "id"
        return f"the {kind} {show(' '.join(self.rows.frame[name][row] for name in self.identity))}"

    def _telling(self, *more: Any) -> list[int]:
        """The columns of a few kinds, such as a tag or a side, within each of which no row repeats."""
        raw, most = self.rows.raw, max(2, len(self.rows.lines) / 2)
        few = [c for c in (*self._spare(), *self.roles.carried.values()) if len(raw[c].values) <= most]
        return [column for column in few if not self._again(raw[column], *more).any()]

    def _again(self, *more: Any) -> Any:
        """The rows that equal an earlier one in name, and in these columns."""
        return self._key(*([ranks(list(more))] if len(more) > 4 else more)).duplicated().to_numpy()

    def _carry(self, column: int) -> str:
        name = self.table.name(column)
        name += " (text)" * (name in self.rows.frame and name not in self.roles.carried)
        self.roles.carried[name], self.rows.frame[name] = column, self.rows.raw[column].sorted(names.word)
        return name

    def _tell_apart(self, *more: Any) -> None:
        if self._again(*more).any():
            for column in self._telling(*more)[:1]:
                self.identity.append(self._carry(column))
                self.roles.warnings += [f"Column {self.table.title(column)} tells apart rows of one name."]

    def _take_as_units(self) -> None:
        table, roles, telling = self.table, self.roles, self._telling()
        if "id" not in self.rows.frame or roles.identifier is None:
            return
        asked = table.options.carried.get(table.name(roles.identifier)) == "dependence"
        if len(self.rows.scores) == 1 and telling and not asked and not table.options.long:
            self._suggest_long(telling[0])
        for column in telling[:1] or self._spare():
            self._carry(column)
        self.id_repeats = True
        kept = f"Rows that differ share a value of {table.title(roles.identifier)}; all are kept."
        roles.warnings += [kept] * (not asked)
        if table.keys[roles.identifier] != "id" and names.is_id(table.name(roles.identifier)):
            del self.rows.frame["id"]
            self._carry(roles.identifier)

    def _suggest_long(self, column: int) -> None:
        table, (score,), key = self.table, self.rows.scores, self.table.options.key
        likely = table.keys[column] in hints.SCORER_NAMES or table.keys[self.roles.identifier or 0] == "id"
        if likely and (self._again() == self._again(self.rows.frame.get("label", 0))).all():
            long = {"scorer": table.name(column), "score": score}
            raise table.error(
                f"each case has a row for several values of {table.title(column)}. If those are scorers, "
                f"set {key('long')}={{scorer: {long['scorer']}, score: {score}}}. If they are cases that "
                "share a unit, name the unit's column in dependence.",
                {"long": long},
            )

    def _refuse_conflicts(self, bad: Any = None, what: str = "") -> None:
        rows, problems = self.rows, self.table.source.problems()
        if bad is None:
            if len(rows.scores) == 1 and "f" not in rows.frame and self._again().any():
                for column in (c for c in self._telling() if self.table.keys[c] in hints.SCORER_NAMES):
                    self._suggest_long(column)
            # Two labels for the same counts are a conflict, whoever gave them.
            if not self._again(*(cells for name, cells in self._values().items() if name != "label")).any():
                self._tell_apart()
            bad = self._again()

        def describe(row: int) -> str:
            key = self._key()
            first = int((key == key.iloc[row]).all(axis=1).argmax())
            pairs = ((name, str(cells[row]), str(cells[first])) for name, cells in self._values().items())
            differing = (f"{name} is {a} here and {b} there" for name, a, b in pairs if a != b)
            why = f"it {what}" if what else next(differing, "a column that is kept differs")
            place = f"{problems.unit} {rows.lines[first]}"
            return f"{self._name(row)} conflicts with {place}: {why}. Keep one of the two."

        problems.add_rows(rows.lines, bad, describe)
        problems.raise_if_any()
