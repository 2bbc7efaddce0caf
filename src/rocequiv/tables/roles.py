"""Deciding what each column is, from the header, the first rows and the settings."""

from dataclasses import dataclass, field
from typing import Any

from rocequiv._base.options import Direction
from rocequiv._base.text import listing
from rocequiv.tables import hints, limits, names, numbers
from rocequiv.tables.labels import positive_values
from rocequiv.tables.options import as_list
from rocequiv.tables.problems import show
from rocequiv.tables.table import Table

SIGNATURE = ("f", "f1", "f2", "N")
CELLS = ("a", "b", "c", "d")
SCORE_MARK = " (score)"  # candidates.tsv adds it to a score whose name would give it another role


@dataclass
class Roles:
    """Column indices by role."""

    words: dict[str, int] = field(default_factory=dict)  # w1 and w2, or bigram, or expression
    tags: dict[str, list[int]] = field(default_factory=dict)  # pos, relation
    counts: dict[str, int] = field(default_factory=dict)
    labels: list[int] = field(default_factory=list)
    identifier: int | None = None
    carried: dict[str, int] = field(default_factory=dict)  # text that travels with the candidates
    others: dict[str, int] = field(default_factory=dict)  # weight; scorer and score in a long table
    scores: dict[str, int] = field(default_factory=dict)
    directions: dict[str, Direction] = field(default_factory=dict)
    unused: dict[int, str] = field(default_factory=dict)  # with the reason
    undecided: list[int] = field(default_factory=list)  # scores, unless empty to the end
    textual: list[int] = field(default_factory=list)  # would be scores if they held numbers
    warnings: list[str] = field(default_factory=list)

    def other(self, role: str) -> list[int]:
        return as_list(self.others.get(role))

    def unused_as(self, *reasons: str) -> list[int]:
        return [column for column, why in self.unused.items() if why in reasons]

    def by_column(self) -> dict[int, str]:
        """Each column's role in words."""
        roles = {column: f"not used ({why})" for column, why in self.unused.items()}
        roles |= dict.fromkeys(self.carried.values(), "kept")
        roles |= {column: role for role, column in (self.words | self.counts | self.others).items()}
        roles |= {column: role for role, columns in self.tags.items() for column in columns}
        roles |= dict.fromkeys(self.labels, "label") | dict.fromkeys(as_list(self.identifier), "id")
        for name, column in self.scores.items():
            also = f"{roles[column]} and " if column in roles else ""
            roles[column] = f"{also}score ({self.directions[name]} means positive)"
        return dict(sorted(roles.items()))

    def add_score(self, table: Table, column: int, direction: Direction = "higher") -> None:
        name, key = unmarked(table.name(column)), table.options.key("scores")
        if self.scores.get(name, column) != column:
            numeric = [*self.scores.values(), *filter(table.is_numeric, table.columns[column:])]
            unique = [c for c in numeric if table.keys.count(table.keys[c]) == 1]
            choices = [table.name(c) for c in unique if not table.holds_counts(c)], [*map(table.name, unique)]
            why = f"two score columns are named {show(name)}. Rename one, or list the scores in {key}."
            raise table.error(why, *({"scores": some} for some in choices if len(some) > 1))
        if len(self.scores) == (most := limits.MAX_MEASURES):
            raise table.error(f"more than the limit of {most:,} score columns. Choose some with {key}.")
        self.scores[name], self.directions[name] = column, direction


def is_special(name: str) -> bool:
    """Whether a column of this name may be given a role other than score."""
    while name.endswith(SCORE_MARK):
        name = name.removesuffix(SCORE_MARK)
    has_role = names.is_known(name) or names.is_id(name) or names.is_row_number(name)
    return has_role or bool(hints.BOOKKEEPING.fullmatch(names.key(name)))


def unmarked(name: str) -> str:
    return name.removesuffix(SCORE_MARK) if is_special(name) else name


class RoleFinder:
    """Gives out roles one kind after another; settings come before names."""

    def __init__(self, table: Table, *, ignore_labels: bool = False) -> None:
        self.table, self.options, self.roles = table, table.options, Roles()
        self.given: dict[str, list[int]] = {}
        owners: dict[int, str] = {}
        for role, value in self.options.columns.items():
            for reference in as_list(None if value is False else value):
                absent = isinstance(reference, str) and not table.matching(reference)
                if role == "label" and ignore_labels and absent:
                    continue
                column = table.locate(reference, f"columns.{role}")
                if column in owners:
                    twice = f"{self.options.key('columns')}: as {owners[column]} and as {role}"
                    raise table.error(f"column {table.title(column)} is given twice in {twice}.")
                owners[column] = role
                self.given.setdefault(role, []).append(column)
        named: dict[str, Any] = {"weight": self.options.weight, **(self.options.long or {})}
        for role in filter(named.get, named):
            self.roles.others[role] = table.locate(named[role], role if role == "weight" else f"long.{role}")
        for reference, direction in [] if self.options.long else self.options.score_directions or []:
            marked = table.matching(f"{reference}{SCORE_MARK}") if is_special(str(reference)) else []
            self.roles.add_score(table, marked[0] if marked else table.locate(reference, "scores"), direction)
        self._taken = {*owners, *self.roles.others.values()}

    def free(self) -> list[int]:
        used = self._taken | set(self.roles.scores.values())
        return [column for column in self.table.columns if column not in used]

    def find_words(self, *, numerals_are_words: bool) -> None:
        table, free = self.table, self.free()
        found = {role: self._columns(role, free) for role in ("w1", "w2")}
        for pair in names.WORD_PAIRS:
            if not any(found.values()) and all(name in table.keys for name in pair):
                found = {role: table.by_alias([name], free) for role, name in zip(found, pair, strict=True)}
        asked = "w1" in self.given or "w2" in self.given
        if all(found.values()) and "bigram" not in self.given:
            # Two classifiers may well be called l1 and l2.
            scores = all(table.is_numeric(at) and table.keys[at][0] != "w" for at, *_ in found.values())
            if asked or numerals_are_words or not scores:
                self.roles.words = {role: table.single(columns, role) for role, columns in found.items()}
        elif asked and "bigram" not in self.given:
            lacking = "w2" if found["w1"] else "w1"
            raise table.error(f"no column for {lacking}. Set {self.options.key('columns.' + lacking)}.")
        elif bigram := self._columns("bigram", [column for column in free if self._may_hold_bigrams(column)]):
            self.roles.words = {"bigram": table.single(bigram, "bigram")}
        self._taken |= set(self.roles.words.values())

    def find_expression(self) -> None:
        """Beside scores an expression may have any length, and a list of collocates has one word a row."""
        table, roles = self.table, self.roles
        if roles.counts or "w1" in roles.words:
            return
        aliases = (*names.EXPRESSIONS, *(() if roles.labels else names.COLLOCATES))
        texts = [column for column in self.free() if table.is_numeric(column) is False]
        for column in [*roles.words.values(), *table.by_alias(aliases, texts)][:1]:
            roles.words = {"expression": column}
            self._taken.add(column)

    def find_carried(self) -> None:
        """Columns that settings name, unless they are ours already."""
        table, roles = self.table, self.roles
        ours = {*roles.tags, *("w1", "w2", "expression") * bool(roles.words), *SIGNATURE * bool(roles.counts)}
        always = names.COPY, *["category"] * bool(roles.words)
        for name, setting in (dict.fromkeys(always, "") | self.options.carried).items():
            spare = [at for at in table.columns if table.names[at] == name and at != roles.identifier]
            wanted = setting or len(spare) == 1  # without a setting, only if it is there
            if wanted and name not in (*ours, "label") and (name != "id" or roles.identifier is None):
                roles.carried[name] = table.locate(name, setting)
        self._taken |= set(roles.carried.values())

    def find_tags(self) -> None:
        free = self.free()
        for role in ("pos", "relation"):
            found = self.table.by_alias(names.ALIASES[role], free)[:1]
            sides = [column for side in "12" for column in self.table.by_alias([role + side], free)[:1]]
            found = found or (sides if len(sides) == 2 else [])
            if found and not all(map(self.table.is_numeric, found)):
                self.roles.tags[role] = found
                self._taken |= set(found)

    def find_labels(self) -> None:
        table, free = self.table, self.free()
        if self.options.column("label") is not None:
            self.roles.labels = self.given.get("label", [])
        elif named := table.by_alias(names.LABEL, free):
            self.roles.labels = [table.single(named, "label")]
        elif likely := self._label_like(free):
            self.roles.labels = [table.single(likely, "label")]
        votes = [column for column in free if names.ANNOTATOR.fullmatch(table.keys[column])]
        votes = [column for column in votes if len(table.label_values(column)) <= 4]
        if self.options.column("label") is None and not self.roles.labels:
            self.roles.labels = votes
        elif self.roles.labels:  # beside the truth raters are scorers, unless they are votes beside scores
            numeric = [c for c in free if table.is_numeric(c) and c not in (*self.roles.labels, *votes)]
            raters = [c for c in numeric if names.ANNOTATOR.fullmatch(table.keys[c])]
            if raters or all(names.is_id(n) or names.is_row_number(n) for n in map(table.name, numeric)):
                votes = [column for column in votes if not table.is_numeric(column)]
        self.roles.unused |= dict.fromkeys(set(votes) - set(self.roles.labels), "other labels")
        self._taken |= {*self.roles.labels, *votes}

    def find_counts(self) -> None:
        table, free = self.table, [column for column in self.table.columns if column not in self._taken]
        has_size = bool(self.options.sample_size or table.source.sample_size)
        forms = [form for form in (SIGNATURE, CELLS) if self.given.keys() & set(form) - {"N"}]
        shortfalls = []
        for form in forms or (SIGNATURE, CELLS):
            found = {role: columns for role in form if (columns := self._columns(role, free))}
            if form is CELLS and "d" not in found and (size := self._columns("N", free)):
                found["N"] = size
            lacking = [role for role in form[:3] if role not in found]
            lacking += [form[3]] * (not has_size and not found.keys() - form[:3])
            if forms or self._are_counts(found, form, complete=not lacking):
                if not lacking:
                    self.roles.counts = {role: table.single(columns, role) for role, columns in found.items()}
                    self._taken |= set(self.roles.counts.values())
                    return
                if forms or len(lacking) == 1:
                    shortfalls.append(lacking)
        if shortfalls and (forms or not self.roles.scores):
            lacking = shortfalls[0]
            or_size = f", or give the sample size as {self.options.key('N')}" * (lacking[-1] in "Nd")
            raise table.error(
                f"no column for the count {' and '.join(lacking)}; "
                f"the columns are {table.titles(table.columns)}. "
                f"Name it in {self.options.key('columns.' + lacking[0])}{or_size}. "
                f"If the columns are scores, list them in {self.options.key('scores')}."
            )

    def find_identifier(self) -> None:
        table, ids = self.table, []
        for column in self.free():
            name = table.names[column]
            if unmarked(name) != name or (table.is_numeric(column) and not table.holds_counts(column)):
                continue  # a score, whatever its name
            row_names = column == 0 and table.has_header and not name
            if names.is_row_number(name) or (row_names and table.is_numeric(column)):
                self.roles.unused[column] = "row numbers"
            elif self._holds_ids(column) or (row_names and table.sample(column)):
                self.roles.unused[column] = "ids"
                ids.append(column)
        self._taken |= self.roles.unused.keys()
        if "id" in self.given:
            self.roles.identifier = self.given["id"][0]
        elif ids and not self.roles.words.keys() - {"expression"} and self.options.column("id") is not False:
            self.roles.identifier = min(ids, key=lambda column: table.keys[column] != "id")

    def find_scores(self) -> None:
        table, roles = self.table, self.roles
        automatic, listed = not (roles.counts or roles.scores or self.options.long), bool(roles.words)
        automatic &= self.options.own_scores != "none"
        kinds = {column: table.is_numeric(column) for column in self.free()}
        numeric = [column for column in kinds if kinds[column]]
        positive = positive_values(self.options) or names.TRUE
        mirrored, passed_over = hints.complements(table, numeric, positive) if automatic else {}, []
        for column, kind in kinds.items():
            if not automatic or (table.has_header and not table.names[column]):
                roles.unused[column] = {True: "numbers", False: "text", None: "empty"}[kind]
                if automatic and kind:
                    roles.warnings += [f"Column {column + 1} holds numbers but no name, so it is no score."]
            elif kind is None:
                roles.undecided.append(column)
            elif not kind:
                roles.unused[column] = "text"
                roles.textual.append(column)
            elif len(numeric) > 1 and (why := mirrored.get(column) or hints.no_score(table, column, listed)):
                roles.unused[column] = why
                passed_over.append(f"{table.title(column)} ({why})")
            else:
                roles.add_score(table, column)
                if table.keys[column] in hints.WEIGHTS and table.holds_counts(column) and not roles.words:
                    roles.warnings.append(
                        f"Column {table.title(column)} is taken for a score. If it says how many cases a row "
                        f"stands for, set {self.options.key('weight')}."
                    )
        if passed_over:
            passed_over += [f"{table.title(c)} (row numbers)" for c in roles.unused_as("row numbers")]
            advice = f"To choose, list the scores in {self.options.key('scores')}."
            roles.warnings.append(f"Not taken for scores: {listing(passed_over)}. {advice}")

    def _columns(self, role: str, free: list[int]) -> list[int]:
        return self.given.get(role) or self.table.by_alias(names.ALIASES[role], free)

    def _may_hold_bigrams(self, column: int) -> bool:
        key = self.table.keys[column]
        if key not in names.ALIASES["bigram"]:
            return False
        cells = self.table.sample(column)
        pairs = sum(names.split_bigram(cell) is not None for cell in cells)
        return not self.table.is_numeric(column) and (key == "bigram" or 2 * pairs > len(cells))

    def _label_like(self, columns: list[int]) -> list[int]:
        named = [at for at in columns if self.table.keys[at] in (*names.LABEL_LIKE, "collocation")]
        few = {at: values for at in named if len(values := self.table.label_values(at)) <= 3}
        positive, usual = positive_values(self.options) or set(), names.TRUE | names.FALSE
        return [at for at in few if few[at] & positive or (few[at] and few[at] <= usual)] or list(few)

    def _are_counts(self, found: dict[str, list[int]], form: tuple[str, ...], *, complete: bool) -> bool:
        """Whether columns with the names of counts are counts, and not scores called a, b, c and d."""
        table, columns = self.table, [column for column, *_ in found.values()]
        if set(columns) <= set(self.roles.scores.values()):
            return False
        if complete and self.roles.words and form is SIGNATURE:
            return True
        if not all(map(table.holds_counts, columns)):
            return False
        if form is SIGNATURE or self.roles.words or any(len(table.keys[column]) > 1 for column in columns):
            return True
        if "d" not in found:
            return complete
        rows = [[numbers.parse(row[column], ".") or 0 for column in columns] for row in table.rows]
        likely = len(set(map(sum, rows))) == 1 or sum(row[-1] == max(row) for row in rows) >= 0.9 * len(rows)
        if complete and not likely and not self.roles.scores:
            self.roles.warnings.append(
                "The columns a, b, c and d are taken for scores, since their sum varies and d is not the "
                f"largest. If they are counts, set {self.options.key('columns.a')}."
            )
        return complete and likely

    def _holds_ids(self, column: int) -> bool:
        name, cells = self.table.names[column], self.table.sample(column)
        if not names.is_id(name):
            return False
        # Numbers under a vaguer name, such as "sample", have to look the part.
        return "id" in name.lower() or not self.table.is_numeric(column) or 2 * len(set(cells)) > len(cells)


def find_roles(table: Table, *, ignore_labels: bool = False) -> Roles:
    """The roles in a candidate table."""
    options = table.options
    if not table.has_header and not any(options.columns.values()) and not options.score_directions:
        first = table.first_row_text
        raise table.error(
            f"found no header; the table seems to start with {show(first)}. Give the columns' numbers in "
            f"{options.key('columns')}, or set {options.key('header')} or {options.key('separator')}."
        )
    finder = RoleFinder(table, ignore_labels=ignore_labels)
    finder.find_words(numerals_are_words=all(key in table.keys for key in SIGNATURE[:3]))
    roles = finder.roles
    if roles.words:
        finder.find_tags()
    finder.find_labels()
    finder.find_counts()
    finder.find_expression()
    finder.find_identifier()
    finder.find_carried()
    finder.find_scores()
    if both := set(roles.labels) & set(roles.scores.values()):
        raise table.error(f"column {table.titles(both)} is both the label and in {options.key('scores')}.")
    texts = list(map(table.title, roles.unused_as("text")))
    if roles.counts and not roles.words and (len(texts) >= 2 or {"w1", "w2"} & set(table.keys)):
        roles.warnings.append(
            f"No columns of words were recognised. If they are among {listing(texts)}, "
            f"set {options.key('columns.w1')} and {options.key('columns.w2')}."
        )
    return roles
