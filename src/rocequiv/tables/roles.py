"""The role of each column, from the header, the first rows and the settings.

This module finds the words, the labels and the ids. count_columns.py and score_columns.py find the
numbers, and layout.py calls them all in order.
"""

from dataclasses import dataclass, field

from rocequiv._base.options import Direction
from rocequiv.tables import hints, limits, names
from rocequiv.tables.classes import find_class_columns
from rocequiv.tables.labels import positive_values
from rocequiv.tables.options import Reference, as_list
from rocequiv.tables.problems import show
from rocequiv.tables.table import Table

SIGNATURE = ("f", "f1", "f2", "N")
CELLS = ("a", "b", "c", "d")
SCORE_MARK = " (score)"  # candidates.tsv adds it to a score whose name would give it another role
_MOST_WORDS = 9


@dataclass
class Roles:
    """Column indices by role."""

    words: dict[str, int] = field(default_factory=dict)  # w1 and w2, or bigram, or expression
    further_words: list[int] = field(default_factory=list)  # of an expression that has a column per word
    tags: dict[str, list[int]] = field(default_factory=dict)  # pos, relation
    counts: dict[str, int] = field(default_factory=dict)
    labels: list[int] = field(default_factory=list)
    identifiers: list[int] = field(default_factory=list)  # together they are the id
    carried: dict[str, int] = field(default_factory=dict)  # text that is kept with the candidates
    others: dict[str, int] = field(default_factory=dict)  # the weights; scorer and score in a long table
    scores: dict[str, int] = field(default_factory=dict)
    directions: dict[str, Direction] = field(default_factory=dict)
    unlisted: bool = False  # whether the scores were found, and not listed in the settings
    classes: tuple[str, ...] = ()  # if each has its own scores, and none is chosen as positive
    unused: dict[int, str] = field(default_factory=dict)  # with the reason
    undecided: list[int] = field(default_factory=list)  # scores, unless empty to the end
    textual: list[int] = field(default_factory=list)  # would be scores if they held numbers
    warnings: list[str] = field(default_factory=list)

    @property
    def identifier(self) -> int | None:
        """The first column of the id."""
        return self.identifiers[0] if self.identifiers else None

    def other(self, role: str) -> list[int]:
        return as_list(self.others.get(role))

    def unused_as(self, *reasons: str) -> list[int]:
        return [column for column, reason in self.unused.items() if reason in reasons]

    def by_column(self) -> dict[int, str]:
        """Each column's role, as the summary shows it."""
        roles = {column: f"not used ({reason})" for column, reason in self.unused.items()}
        roles |= dict.fromkeys(self.carried.values(), "kept")
        roles |= {column: role for role, column in (self.words | self.counts | self.others).items()}
        roles |= dict.fromkeys(self.further_words, "expression")
        roles |= {column: role for role, columns in self.tags.items() for column in columns}
        roles |= dict.fromkeys(self.labels, "label")
        roles |= dict.fromkeys(self.identifiers, "id")
        for name, column in self.scores.items():
            also = f"{roles[column]} and " if column in roles else ""
            roles[column] = f"{also}score ({self.directions[name]} means positive)"
        return dict(sorted(roles.items()))

    def add_score(self, table: Table, column: int, direction: Direction = "higher", name: str = "") -> None:
        """The score is named after its column, unless `name` is given."""
        name = name or unmarked(table.name(column))
        key = table.options.key("scores")
        if self.scores.get(name, column) != column:
            numeric = [*self.scores.values(), *filter(table.is_numeric, table.columns[column:])]
            unique = [each for each in numeric if table.keys.count(table.keys[each]) == 1]
            fractional = [each for each in unique if not table.holds_counts(each)]
            choices = [list(map(table.name, columns)) for columns in (fractional, unique) if len(columns) > 1]
            raise table.error(
                f"two score columns are named {show(name)}. Rename one, or list the scores in {key}.",
                *({"scores": choice} for choice in choices),
            )
        if len(self.scores) == limits.MAX_MEASURES:
            raise table.error(
                f"more than the limit of {limits.MAX_MEASURES:,} score columns. Choose some with {key}."
            )
        self.scores[name] = column
        self.directions[name] = direction

    def remove_score(self, name: str, reason: str) -> None:
        self.unused[self.scores.pop(name)] = reason
        del self.directions[name]


def is_special(name: str) -> bool:
    """Whether a column of this name may be given a role other than score."""
    while name.endswith(SCORE_MARK):
        name = name.removesuffix(SCORE_MARK)
    has_role = names.is_known(name) or names.is_id(name) or names.is_row_number(name)
    return has_role or name == names.SAMPLING_WEIGHT or hints.is_bookkeeping(name)


def unmarked(name: str) -> str:
    return name.removesuffix(SCORE_MARK) if is_special(name) else name


class RoleFinder:
    """Gives out roles, one kind after another. What the settings say comes before what names suggest."""

    def __init__(self, table: Table, *, ignore_labels: bool = False) -> None:
        self.table = table
        self.options = table.options
        self.roles = Roles()
        self.given: dict[str, list[int]] = {}  # the columns that `input.columns` names
        self.unresolved: dict[str, Direction] = {}  # entries of `input.scores` that name no column
        self._owners: dict[int, str] = {}
        self._take_given_columns(ignore_labels)
        self._take_listed_scores()
        self.taken = set(self._owners)

    def free(self) -> list[int]:
        used = self.taken | set(self.roles.scores.values())
        return [column for column in self.table.columns if column not in used]

    def columns_for(self, role: str, free: list[int]) -> list[int]:
        """The columns that the settings give the role, or else the free ones that are named for it."""
        if role in self.given:
            return self.given[role]
        aliases = names.ALIASES[role]
        if role in names.TEXT2VEC and self.is_from_text2vec:
            aliases = (*aliases, names.TEXT2VEC[role])
        return self.table.by_alias(aliases, free)

    @property
    def is_from_text2vec(self) -> bool:
        return self.options.inspect and set(names.TEXT2VEC.values()) <= set(self.table.keys)

    def find_words(self, *, numerals_are_words: bool) -> None:
        table = self.table
        free = self.free()
        found = {role: self.columns_for(role, free) for role in ("w1", "w2")}
        for first, second in names.WORD_PAIRS:
            if not any(found.values()) and first in table.keys and second in table.keys:
                found = {"w1": table.by_alias([first], free), "w2": table.by_alias([second], free)}
        is_given = "w1" in self.given or "w2" in self.given
        if all(found.values()) and "bigram" not in self.given:
            # Two classifiers may well be called l1 and l2.
            firsts = [columns[0] for columns in found.values()]
            are_scores = all(table.is_numeric(at) and not table.keys[at].startswith("w") for at in firsts)
            if is_given or numerals_are_words or not are_scores:
                self.roles.words = {role: table.single(columns, role) for role, columns in found.items()}
        elif is_given and "bigram" not in self.given:
            lacking = "w2" if found["w1"] else "w1"
            raise table.error(f"no column for {lacking}. Set {self.options.key('columns.' + lacking)}.")
        elif bigram := self.columns_for("bigram", list(filter(self._may_hold_bigrams, free))):
            self.roles.words = {"bigram": table.single(bigram, "bigram")}
        self.taken |= set(self.roles.words.values())

    def find_further_words(self) -> None:
        """With w3 beside w1 and w2, the candidates are longer expressions."""
        table = self.table
        roles = self.roles
        if "w1" not in roles.words or "w1" in self.given or not self.options.inspect:
            return
        second = table.keys[roles.words["w2"]]
        further = []
        for place in range(3, _MOST_WORDS + 1):
            found = table.by_alias([second.replace("2", str(place))], self.free())
            if not found or table.is_numeric(found[0]) is not False:
                break
            further.append(found[0])
        if further:
            roles.further_words = [roles.words["w2"], *further]
            roles.words = {"expression": roles.words["w1"]}
            self.taken |= set(further)

    def find_expression(self) -> None:
        """Beside scores, an expression may have any length. A list of collocates has one word per row."""
        table = self.table
        roles = self.roles
        if "w1" in roles.words or (roles.counts and (roles.words or roles.labels)):
            return
        texts = [column for column in self.free() if table.is_numeric(column) is False]
        found = [] if roles.counts else [*roles.words.values(), *table.by_alias(names.EXPRESSIONS, texts)]
        if not roles.labels and (self.options.inspect or not roles.counts):
            found += table.by_alias(names.COLLOCATES, texts)
        if not roles.labels and self.options.inspect:  # such as "Lemma (tagger)"
            found += [at for at in texts if table.keys[at].partition("(")[0].strip() in names.COLLOCATES]
        if found:
            roles.words = {"expression": found[0]}
            self.taken.add(found[0])

    def find_tags(self) -> None:
        table = self.table
        free = self.free()
        for role in ("pos", "relation"):
            found = table.by_alias(names.ALIASES[role], free)[:1]
            sides = [column for side in "12" for column in table.by_alias([role + side], free)[:1]]
            if not found and len(sides) == 2:
                found = sides
            if found and not all(map(table.is_numeric, found)):
                self.roles.tags[role] = found
                self.taken |= set(found)

    def find_labels(self) -> None:
        table = self.table
        roles = self.roles
        free = self.free()
        is_given = self.options.column("label") is not None
        if is_given:
            roles.labels = self.given.get("label", [])
        elif found := table.by_alias(names.LABEL, free) or self._label_like(free):
            roles.labels = [table.single(found, "label")]
        annotators = [column for column in free if names.ANNOTATOR.fullmatch(table.keys[column])]
        votes = [column for column in annotators if len(table.label_values(column)) <= 4]
        if not is_given and not roles.labels:
            roles.labels = votes
        elif roles.labels and self._raters_are_scorers(free, votes):
            votes = [column for column in votes if not table.is_numeric(column)]
        roles.unused |= dict.fromkeys(set(votes) - set(roles.labels), "other labels")
        self.taken |= {*roles.labels, *votes}

    def find_sampling_weight(self) -> None:
        if self.options.sampling_weight is None and self.options.inspect:
            found = self.table.by_alias(("samplingweight", "sampleweight"), self.free())
            if found:
                self.roles.others[names.SAMPLING_WEIGHT] = found[0]
                self.taken.add(found[0])

    def find_identifier(self) -> None:
        table = self.table
        roles = self.roles
        ids = []
        for column in self.free():
            name = table.names[column]
            is_numeric = table.is_numeric(column)
            if unmarked(name) != name or (is_numeric and not table.holds_counts(column)):
                continue  # a score, whatever its name
            is_row_name = column == 0 and table.has_header and not name
            is_row_index = self.options.inspect and table.keys[column] in ("rowindex", "rowidx")
            if names.is_row_number(name) or is_row_index or (is_row_name and is_numeric):
                roles.unused[column] = "row numbers"
            elif self._holds_ids(column) or (is_row_name and table.sample(column)):
                roles.unused[column] = "ids"
                ids.append(column)
            elif self.options.inspect and names.is_group(name):
                roles.unused[column] = "ids"
        self.taken |= roles.unused.keys()
        has_bigrams = bool(roles.words.keys() - {"expression"})
        if "id" in self.given:
            roles.identifiers = self.given["id"]
        elif ids and not has_bigrams and self.options.column("id") is not False:
            roles.identifiers = [min(ids, key=lambda column: table.keys[column] != "id")]

    def find_carried(self) -> None:
        """The columns that other settings name, unless they are kept under another role anyway."""
        table = self.table
        roles = self.roles
        kept = {"label", *roles.tags}
        wanted = {names.COPY: ""}  # without a setting, a column is only kept if it is there
        if roles.words:
            kept |= {"w1", "w2", "expression"}
            wanted["category"] = ""
        if roles.counts:
            kept |= set(SIGNATURE)
        if roles.identifiers:
            kept.add("id")
        for name, setting in (wanted | self.options.carried).items():
            present = [at for at in table.columns if table.names[at] == name and at != roles.identifier]
            if name not in kept and (setting or len(present) == 1):
                roles.carried[name] = table.locate(name, setting)
        if len(roles.identifiers) > 1:
            roles.carried |= {table.name(at): at for at in roles.identifiers if table.name(at) not in kept}
        self.taken |= set(roles.carried.values())

    def _take_given_columns(self, ignore_labels: bool) -> None:
        options = self.options
        for role, value in options.columns.items():
            for reference in as_list(None if value is False else value):
                is_absent = isinstance(reference, str) and not self.table.matching(reference)
                if not (role == "label" and ignore_labels and is_absent):
                    self.given.setdefault(role, []).append(self._claim(reference, f"columns.{role}"))
        for role, reference in (options.long or {}).items():
            self.roles.others[role] = self._claim(reference, f"long.{role}")  # type: ignore[arg-type]
        if options.weight:
            # A count such as f may serve as the weight too.
            is_count = self.table.locate(options.weight, "weight") in self.given.get("f", [])
            claim = self.table.locate if is_count else self._claim
            self.roles.others["weight"] = claim(options.weight, "weight")
        if options.sampling_weight:
            self.roles.others[names.SAMPLING_WEIGHT] = self._claim(options.sampling_weight, "sampling_weight")

    def _claim(self, reference: Reference, setting: str) -> int:
        """The column that a setting names. No two settings may name the same one."""
        column = self.table.locate(reference, setting)
        if column in self._owners:
            first = self.options.key(self._owners[column])
            raise self.table.error(
                f"column {self.table.title(column)} is given twice: "
                f"in {first} and in {self.options.key(setting)}."
            )
        self._owners[column] = setting
        return column

    def _take_listed_scores(self) -> None:
        if self.options.long:  # there, the list names values of the scorers' column
            return
        table = self.table
        for reference, direction in self.options.score_directions or []:
            marked = table.matching(f"{reference}{SCORE_MARK}") if is_special(str(reference)) else []
            if marked:
                self.roles.add_score(table, marked[0], direction)
            elif isinstance(reference, str) and not table.matching(reference):
                self.unresolved[reference] = direction
            else:
                self.roles.add_score(table, table.locate(reference, "scores"), direction)

    def _may_hold_bigrams(self, column: int) -> bool:
        key = self.table.keys[column]
        if key not in names.ALIASES["bigram"] or self.table.is_numeric(column):
            return False
        cells = self.table.sample(column)
        pairs = sum(names.split_bigram(cell) is not None for cell in cells)
        return key == "bigram" or 2 * pairs > len(cells)

    def _label_like(self, columns: list[int]) -> list[int]:
        """The columns with a name such as "outcome" or "y_true" whose values could be labels."""
        table = self.table
        named = [column for column in columns if table.keys[column] in (*names.LABEL_LIKE, "collocation")]
        values = {column: table.label_values(column) for column in named}
        few = [column for column in named if len(values[column]) <= 3]
        positive = positive_values(self.options) or set()
        usual = names.TRUE | names.FALSE
        likely = [at for at in few if values[at] & positive or (values[at] and values[at] <= usual)]
        return likely or few or [at for at in named if find_class_columns(table, at, columns)]

    def _raters_are_scorers(self, free: list[int], votes: list[int]) -> bool:
        """Beside the true label, raters are scorers. Beside other scores, they are further votes."""
        table = self.table
        numeric = [at for at in free if table.is_numeric(at) and at not in (*self.roles.labels, *votes)]
        if any(names.ANNOTATOR.fullmatch(table.keys[column]) for column in numeric):
            return True
        return all(names.is_id(name) or names.is_row_number(name) for name in map(table.name, numeric))

    def _holds_ids(self, column: int) -> bool:
        name = self.table.names[column]
        if not names.is_id(name):
            return False
        if "id" in name.lower() or not self.table.is_numeric(column):
            return True
        # Under a vaguer name, such as "sample", numbers are ids only if most of them differ.
        cells = self.table.sample(column)
        return 2 * len(set(cells)) > len(cells)
