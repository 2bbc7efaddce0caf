"""Several files on the command line: one for each model on the same cases, or one for each data set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.errors import InputError
from rocequiv._base.questions import Ambiguous, Answer, Question
from rocequiv.inputs.score_file import options_for, options_like_the_table
from rocequiv.plan.datasets import datasets_of
from rocequiv.tables import joining, names
from rocequiv.tables.case_keys import Cases, choose_keys
from rocequiv.tables.layout import open_table
from rocequiv.tables.options import TableOptions, as_list
from rocequiv.tables.reading import peek

_SAME_CASES = 0.9  # the share of both files' ids that must agree
_FEWEST_SHARED = 20  # cases whose labels agree, if the files share fewer than that share


class _Verdict(Enum):
    SAME_CASES = auto()
    OTHER_CASES = auto()
    OTHER_LABELS = auto()  # although the ids agree
    ONLY_SORTED = auto()  # the labels agree, but so would any that are sorted


@dataclass(frozen=True)
class _File:
    path: str
    cases: Cases
    labels: pd.Series | None  # by line; empty where a row has none


def settings_for_files(paths: Sequence[str], settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that make these files the input. `settings` are the user's others.

    Raises Ambiguous if the files could be either models or data sets.
    """
    section = settings.get("input") or {}
    kind = section.get("files_are") or "auto"
    if kind == "datasets":
        return _as_datasets(paths)
    options = TableOptions.from_config(section)
    try:
        # The table must be a file with labels, if there is one.
        first = next((path for path in paths if _has_labels(path, paths[0], options)), paths[0])
        others = list(paths)
        others.remove(first)
        if kind == "auto" and not _are_models(first, others, options, has_gold=bool(section.get("gold"))):
            return _as_datasets(paths)
    except Ambiguous:
        raise
    except InputError:
        if kind == "models":
            raise
        return _as_datasets(paths)  # the study names the data set that cannot be read, and says why
    return {"input": {"candidates": first, "score_files": [*others, *as_list(section.get("score_files"))]}}


def _as_datasets(paths: Sequence[str]) -> dict[str, Any]:
    return {"study": {"datasets": datasets_of(paths)}}


def _has_labels(path: str, first: str, options: TableOptions) -> bool:
    own = options_like_the_table(options) if path == first else options_for(Path(path), options, None)
    return bool(open_table(path, own, head_only=True)[1].labels)


def _are_models(first: str, others: list[str], options: TableOptions, *, has_gold: bool) -> bool:
    from rocequiv.corpus import looks_like_corpus

    if looks_like_corpus(first) or not (table := _open(first, options_like_the_table(options))):
        return False
    if table.labels is None and not has_gold:
        return False
    verdicts: dict[_Verdict, str] = {}  # with the first file that got each
    for path in others:
        own = options_for(Path(path), options, table.cases.table.names)
        if not (other := _open(path, own)):
            return False
        verdicts.setdefault(_compare(table, other), path)
    if verdicts.keys() <= {_Verdict.SAME_CASES} or verdicts.keys() == {_Verdict.OTHER_CASES}:
        return _Verdict.SAME_CASES in verdicts
    raise Ambiguous([_question(table, verdicts)])


def _open(path: str, options: TableOptions) -> _File | None:
    """None for a file that cannot be a model's: one with words or counts, or without rows."""
    table, roles = open_table(path, options, head_only=True)
    if roles.words or roles.counts or not table.rows:
        return None
    table, roles = open_table(path, options, head_only=False)
    labels = None
    if roles.labels:
        body = table.read(roles.labels[:1], optional_from=1)
        cells = body.columns[roles.labels[0]]
        values = cells.map(lambda text: "" if options.is_missing(text) else _label_value(text), object)
        labels = pd.Series(values, body.lines, dtype=object)
    return _File(path, Cases(table, roles), labels)


def _label_value(text: str) -> str:
    value = names.label_value(text)
    if value in names.TRUE:
        return "1"
    return "0" if value in names.FALSE else value


def _compare(one: _File, other: _File) -> _Verdict:
    try:
        keys = choose_keys(one.cases, other.cases)
    except InputError:
        return _Verdict.OTHER_CASES
    ours = pd.Index(keys.ours, dtype=object)
    theirs = pd.Index(keys.theirs, dtype=object)
    match = joining.match_keys(ours, theirs)
    joined = match.partner != joining.NO_PARTNER
    ids_agree = min(joined.mean(), 1 - match.spare.mean()) >= _SAME_CASES
    most_of_one = max(joined.mean(), 1 - match.spare.mean()) > 0.5
    if one.labels is None or other.labels is None:
        return _Verdict.SAME_CASES if most_of_one else _Verdict.OTHER_CASES

    own = one.labels.to_numpy()[joined]
    their_own = other.labels.to_numpy()[match.partner[joined]]
    labelled = (own != "") & (their_own != "")
    if (own != their_own)[labelled].any():
        has_ids = keys.by not in (["row"], ["row number"])
        return _Verdict.OTHER_LABELS if has_ids and ids_agree else _Verdict.OTHER_CASES
    is_sorted = np.count_nonzero(own[labelled][1:] != own[labelled][:-1]) < len(set(own[labelled]))
    if is_sorted and (keys.by == ["row"] or _only_count_the_rows(ours)):
        return _Verdict.ONLY_SORTED if ids_agree else _Verdict.OTHER_CASES
    if ids_agree or (most_of_one and np.count_nonzero(labelled) >= _FEWEST_SHARED):
        return _Verdict.SAME_CASES
    return _Verdict.OTHER_CASES


def _only_count_the_rows(keys: pd.Index) -> bool:
    """Ids such as 1, 2, 3 agree between any two files of one length."""
    numbers = list(map(str, range(len(keys) + 1)))
    return keys.tolist() in (numbers[:-1], numbers[1:])


def _question(table: _File, verdicts: dict[_Verdict, str]) -> Question:
    first = table.path
    # A data set needs two scorers to compare.
    has_one_score = len(peek(first, table.cases.table.options).scores) < 2
    datasets = Answer("each file is a data set of its own", {"input.files_are": "datasets"})
    if _Verdict.OTHER_CASES in verdicts:
        alike = next(path for verdict, path in verdicts.items() if verdict != _Verdict.OTHER_CASES)
        cause = (
            f"{first} and {alike} seem to hold the same cases, but {verdicts[_Verdict.OTHER_CASES]} holds "
            "others. To compare models, give only the files of one data set."
        )
        return Question(cause, [datasets])
    if path := verdicts.get(_Verdict.OTHER_LABELS):
        models = Answer(
            f"each file is a model, and the labels in {first} are the true ones",
            {"input.files_are": "models", "input.gold": first},
        )
        cause = f"{first} and {path} have the same ids, but other labels."
        return Question(cause, [models, datasets] if has_one_score else [datasets, models])
    cause = (
        f"{first} and {verdicts[_Verdict.ONLY_SORTED]} have the same labels row by row, but the labels are "
        "sorted, so this does not show that the cases are the same."
    )
    models = Answer(
        "each file is a model, on the same cases in the same order", {"input.files_are": "models"}
    )
    return Question(cause, [models, datasets] if has_one_score else [datasets, models])
