"""Long tables, which have one row for each case and scorer."""

import re

import numpy as np

from rocequiv._base.options import Direction
from rocequiv._base.questions import Ambiguous, Answer, Question
from rocequiv.tables import hints, limits, names
from rocequiv.tables.cells import Cells
from rocequiv.tables.options import Reference
from rocequiv.tables.problems import show
from rocequiv.tables.repeats import Repeats
from rocequiv.tables.rows import Rows, positions_within

_MOST_ANSWERS = 3


def widen(repeats: Repeats) -> None:
    """Turn the rows into one row per case, with one column per scorer."""
    rows = repeats.rows
    scorer = rows.raw[repeats.roles.others["scorer"]].sorted(names.word)
    score = rows.scores.pop("")
    wanted = _wanted_scorers(repeats, scorer)
    if repeats.identity:
        case = _cases_by_identity(repeats, scorer)
    elif lists_same_cases(rows, scorer):
        case = positions_within(scorer)
        rows.note("The table has no ids, so each scorer's rows are matched in their order.")
    else:
        raise repeats.table.error(
            "a long table needs words or ids, unless each scorer's rows have the same labels in the "
            f"same order. Set {repeats.table.options.key('columns.id')}."
        )
    limits.check_size(rows.place, case.max() + 1, len(scorer.values))
    wide = np.full((len(scorer.values), case.max() + 1), np.nan)
    wide[scorer.codes, case] = score
    rows.keep(np.unique(case, return_index=True)[1])
    rows.scores = {name: own for name, own in zip(scorer.values, wide, strict=True) if name in wanted}
    repeats.roles.directions = wanted
    if "id" in rows.frame and repeats.rows.keys(rows.frame["id"]).duplicated().any():
        repeats.take_id_as_unit()


def lists_same_cases(rows: Rows, column: Cells) -> bool:
    """Whether each value of the column has as many rows as the others, with the same labels in order."""
    sizes = np.bincount(column.codes)
    if len(sizes) < 2 or sizes.min() < sizes.max():
        return False
    if "label" not in rows.frame:
        return True
    labels = rows.frame["label"][np.argsort(column.codes, kind="stable")].reshape(len(sizes), -1)
    return bool((labels == labels[0]).all())


def ask_if_long(repeats: Repeats) -> None:
    """Pooling the rows of several scorers would make one scorer of them."""
    table = repeats.table
    rows = repeats.rows
    if not rows.scores or "f" in rows.frame or not table.options.inspect:
        return
    columns = [*repeats.spare_columns(), *repeats.roles.carried.values()]
    named = [column for column in columns if hints.names_scorers(table.name(column))]
    if repeats.identity:
        found = _scorers_by_identity(repeats, named)
    else:
        found = [at for at in named if "label" in rows.frame and lists_same_cases(rows, rows.raw[at])]
    names_a_unit = "dependence" in table.options.carried.values()  # which is the other answer
    if not found or (names_a_unit and "w1" not in rows.frame):
        return
    scorer = table.name(found[0])
    key = table.options.key("long")
    scores = sorted(rows.scores, key=lambda name: not re.search("(?i)prob|score|pred", name))
    answers = [
        Answer(
            f"they are scorers, and their score is {show(score)}", {key: {"scorer": scorer, "score": score}}
        )
        for score in scores[:_MOST_ANSWERS]
    ]
    if "id" in rows.frame:
        unit = table.name(repeats.roles.identifiers[0])
        answers.append(Answer("they are different cases of one unit", {"dependence": unit}))
    elif not repeats.identity:
        answers.append(Answer("the rows are all different cases", {table.options.key("inspect"): False}))
    raise Ambiguous([Question(f"Each case has a row for several values of {show(scorer)}.", answers)])


def _scorers_by_identity(repeats: Repeats, named: list[int]) -> list[int]:
    """The columns that may name scorers: they vary within a case, and the label does not."""
    rows = repeats.rows
    again = repeats.again()
    if not again.any() or (again != repeats.again(rows.frame.get("label", 0))).any():
        return []
    found = [column for column in named if (again & ~repeats.again(rows.raw[column])).any()]
    identifier = repeats.roles.identifier
    has_plain_id = identifier is not None and repeats.table.keys[identifier] == "id"
    if not found and has_plain_id and len(rows.scores) == 1:
        found = [
            at for at in repeats.distinguishing_columns() if not hints.names_runs(repeats.table.name(at))
        ]
    return found


def _wanted_scorers(repeats: Repeats, scorer: Cells) -> dict[str, Direction]:
    table = repeats.table
    options = table.options
    wanted: dict[str, Direction] = {}
    is_complete = True
    every_scorer: list[tuple[Reference, Direction]] = [("*", "higher")]
    listed = options.score_directions or every_scorer
    for reference, direction in listed:
        pattern = str(reference)
        found = (
            [pattern] if pattern in scorer.values else [n for n in scorer.values if names.matches(pattern, n)]
        )
        is_complete &= bool(found)
        wanted |= {name: direction for name in found if name == pattern or name not in wanted}
    if not is_complete or "" in wanted or len(wanted) > limits.MAX_MEASURES:
        raise table.error(
            f"column {table.title(repeats.roles.others['scorer'])} must name a scorer in every row, at most "
            f"{limits.MAX_MEASURES:,} in all, and among them any in {options.key('scores')}."
        )
    return wanted


def _cases_by_identity(repeats: Repeats, scorer: Cells) -> np.ndarray:
    """Each row's case, numbered from 0."""
    repeats.tell_apart(scorer)
    repeats.refuse(repeats.again(scorer), "it has that scorer's score again")
    for name, values in repeats.values().items():
        repeats.refuse(repeats.again() & ~repeats.again(values), f"it has another {name}")
    key = repeats.key()
    return key.groupby(list(key), sort=False).ngroup().to_numpy()
