"""Finding the columns of scores, among those that have no other role."""

from rocequiv._base.text import listing
from rocequiv.tables import hints, names
from rocequiv.tables.classes import ClassColumns, find_class_columns
from rocequiv.tables.labels import positive_values
from rocequiv.tables.options import as_list
from rocequiv.tables.problems import show
from rocequiv.tables.roles import RoleFinder
from rocequiv.tables.table import Table

_KINDS = {True: "numbers", False: "text", None: "empty"}


def find_scores(finder: RoleFinder) -> None:
    """Without a list in the settings, and without counts, every column of numbers is a score."""
    table = finder.table
    roles = finder.roles
    options = finder.options
    for name in options.levels:
        table.locate(name, "levels")
    if not (roles.counts or roles.scores or options.long or options.own_scores == "none"):
        _take_class_columns(finder)
    _expand_globs(finder)
    if roles.counts or roles.scores or options.long or options.own_scores == "none":
        for column in finder.free():
            roles.unused[column] = _unused_kind(finder, column)
    else:
        roles.unlisted = True
        _take_all_numbers(finder)


def levels_of(table: Table, column: int) -> list[str] | None:
    """The values of a score that is text, lowest first: from the settings, or from an ordered categorical."""
    for name, levels in table.options.levels.items():
        if table.matching(name) == [column]:
            return list(map(str, levels))
    listed = [str(name) for name, _ in table.options.score_directions or []]
    is_listed = any(names.matches(name, table.name(column)) for name in listed)
    return table.levels(column) if table.options.inspect or is_listed else None


def _holds_scores(table: Table, column: int) -> bool | None:
    """None if the column's first cells are all empty."""
    return True if levels_of(table, column) else table.is_numeric(column)


def _unused_kind(finder: RoleFinder, column: int) -> str:
    is_numeric = finder.table.is_numeric(column)
    if is_numeric and finder.options.inspect and not finder.roles.counts:
        return hints.holds_categories(finder.table, column) or _KINDS[True]
    return _KINDS[is_numeric]


def _expand_globs(finder: RoleFinder) -> None:
    table = finder.table
    for pattern, direction in finder.unresolved.items():
        if not names.is_glob(pattern):
            table.locate(pattern, "scores")  # raises the error for an unknown column
        others = [column for column in table.columns if column not in finder.taken]
        found = [at for at in others if names.matches(pattern, table.names[at]) and _holds_scores(table, at)]
        if not found:
            raise table.error(
                f"no column of numbers matches {show(pattern)} ({finder.options.key('scores')}). "
                f"The columns are {table.titles(table.columns)}."
            )
        for column in found:
            if column not in finder.roles.scores.values():  # a name comes before a glob
                finder.roles.add_score(table, column, direction)


def _take_class_columns(finder: RoleFinder) -> None:
    """Each scorer's column for the positive class. `input.scores` may choose among the scorers."""
    table = finder.table
    roles = finder.roles
    if len(roles.labels) > 1:
        return
    found = find_class_columns(table, roles.labels[0] if roles.labels else None, finder.free())
    wanted = finder.unresolved or {"*": "higher"}
    if not all(any(names.matches(pattern, scorer) for scorer in found) for pattern in wanted):
        return
    chosen = _chosen_class(finder, found)
    for scorer, columns in found.items():
        directions = [wanted[pattern] for pattern in wanted if names.matches(pattern, scorer)]
        for name, column in columns.items():
            if directions and names.label_value(name) == chosen:
                roles.add_score(table, column, directions[0], name=scorer)
            else:
                roles.unused[column] = "another class" if directions else "numbers"
                finder.taken.add(column)
    finder.unresolved = {}


def _chosen_class(finder: RoleFinder, found: ClassColumns) -> str:
    """The positive class. If none is given, the first class stands in, and `roles.classes` lists all."""
    options = finder.options
    values = [set(map(names.label_value, columns)) for columns in found.values()]
    shared = set.intersection(*values)
    classes = [name for name in next(iter(found.values())) if names.label_value(name) in shared]
    positive = {names.label_value(str(value)) for value in as_list(options.positive)}
    if not positive and len(classes) == 2:
        positive = shared & names.TRUE
    if not positive:
        finder.roles.classes = tuple(classes)
        return names.label_value(classes[0])
    if len(positive) > 1 or not positive <= shared:
        raise finder.table.error(
            f"the scores are those of the classes {listing(map(show, classes))}, so "
            f"{options.key('positive')} must be one of them. "
            f"For another question, list the columns to compare in {options.key('scores')}."
        )
    return positive.pop()


def _take_all_numbers(finder: RoleFinder) -> None:
    table = finder.table
    roles = finder.roles
    kinds = {column: _holds_scores(table, column) for column in finder.free()}
    numeric = [column for column in kinds if kinds[column]]
    complements = hints.complements(table, numeric, positive_values(finder.options) or names.TRUE)
    passed_over = []
    for column, kind in kinds.items():
        if table.has_header and not table.names[column]:
            roles.unused[column] = _KINDS[kind]
            if kind:
                roles.warnings.append(f"Column {column + 1} holds numbers but no name, so it is no score.")
        elif kind is None:
            roles.undecided.append(column)
        elif not kind:
            roles.unused[column] = "text"
            roles.textual.append(column)
        elif len(numeric) > 1 and (reason := complements.get(column) or _no_score(finder, column)):
            roles.unused[column] = reason
            if reason != finder.options.key("where"):
                passed_over.append(column)
        else:
            roles.add_score(table, column)
    if passed_over:
        columns = dict.fromkeys([*passed_over, *roles.unused_as("row numbers")])
        reasons = listing(f"{table.title(column)} ({roles.unused[column]})" for column in columns)
        roles.warnings.append(
            f"Not taken for scores: {reasons}. To choose, list the scores in {finder.options.key('scores')}."
        )


def _no_score(finder: RoleFinder, column: int) -> str | None:
    if levels_of(finder.table, column):
        return None
    return hints.no_score(finder.table, column, lists_words=bool(finder.roles.words))
