"""Questions about a table's own scores: codes for missing values, directions, and missing scores.

They are asked in that order, and each question takes the likeliest answers to the earlier ones.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.options import Direction
from rocequiv._base.questions import Ambiguous, Answer, Question
from rocequiv._base.text import counted, joined
from rocequiv.roc.ranking import Ranking
from rocequiv.tables import TableOptions, copies, names, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.directions import settle_directions, undeclared
from rocequiv.tables.missing import blank_out_codes, complete_rows, partly_missing
from rocequiv.tables.options import as_list
from rocequiv.tables.problems import show
from rocequiv.tables.rows import Rows

Floats = NDArray[np.float64]

_LEVEL = 0.01
_NINES = (99, 999, 9999, 99999, 999999, 9999999, 99.9, 99.99, 999.9, 999.99, 9999.9)
_LARGE_CODES = (*_NINES, 777, 888, 997, 998, 7777, 8888, 9997, 9998)
_SMALL_CODES = (-1, -2, -7, -8, -9, -77, -88, -98)  # only beside scores that are never negative
_CODES = np.array([*_LARGE_CODES, *(-code for code in _LARGE_CODES), *_SMALL_CODES], float)
_LARGEST_UNASKED_SHIFT = 0.05  # in AUROC, beside measures that are not computed yet


class AmbiguousScores(Ambiguous):
    """Also holds what `check_scores` would have returned, which a study needs from every data set."""

    def __init__(self, questions: Sequence[Question], distances: dict[str, float]) -> None:
        super().__init__(questions)
        self.args = (questions, distances)  # a worker process sends its error by these
        self.distances = distances


def check_scores(
    rows: Rows, options: TableOptions, joined_scores: Sequence[str] = (), *, are_models: bool = False
) -> dict[str, float]:
    """Raise Ambiguous if the scores can be read in two ways.

    `joined_scores` are the unlisted scores from other files. `are_models` says that all scores are the
    same column of different files.
    Return each score's distance from chance in standard errors, if no setting gives its direction.
    """
    labels = rows.frame.get("label")
    if not rows.scores or labels is None or min(labels.sum(), (1 - labels).sum()) < 2:
        return {}
    blank_out_codes(rows, options)
    questions = _about_codes(rows, options) if options.inspect else []
    settle_directions(rows, options)
    if not options.inspect:
        return {}
    questions += _about_copies(rows, joined_scores)
    distances = {name: _distance_from_chance(rows, name, options) for name in undeclared(rows, options)}
    below = [name for name, distance in distances.items() if distance < -clear_distance(len(rows.scores))]
    if below and options.directions != "from_data":
        areas = [f"{show(name)} ({_ranking(rows, name, scored_only=True).auroc:.2f})" for name in below]
        question = direction_question(below, f"The AUROC is clearly below 0.5 for {joined(areas, 12)}.")
        if are_models and 2 * len(below) < len(rows.scores):  # one column seldom runs both ways
            question = replace(question, answers=question.answers[::-1])
        else:
            rows.directions |= dict.fromkeys(below, "lower")
        questions.append(question)
    if options.missing is None:
        questions += _about_missing_scores(rows, options)
    if questions:
        raise AmbiguousScores(questions, distances)
    return distances


def clear_distance(scores: int) -> float:
    """How many standard errors from chance count as clear, allowing for the number of scores."""
    return -NormalDist().inv_cdf(_LEVEL / scores)


def direction_question(scores: Sequence[str], finding: str) -> Question:
    """Turning a score without asking would be wrong, since a scorer may really be that poor."""
    these = "this score" if len(scores) == 1 else "these scores"
    return Question(
        f"{finding} No setting gives a direction for {these}.",
        [
            Answer("lower values mean positive", {"input.directions": dict.fromkeys(scores, "lower")}),
            Answer(
                "higher values mean positive, and the results are really that poor",
                {"input.directions": dict.fromkeys(scores, "higher")},
            ),
        ],
        shared=True,
    )


def _ranking(rows: Rows, name: str, *, scored_only: bool, among: Any = None) -> Ranking:
    values = rows.scores[name]
    kept = np.ones(len(values), bool) if among is None else among
    if scored_only:
        kept = kept & ~np.isnan(values)
    weights = rows.frame.get(names.SAMPLING_WEIGHT)
    oriented = values[kept] if rows.directions[name] == "higher" else -values[kept]
    return Ranking.of(rows.frame["label"][kept] == 1, oriented, None if weights is None else weights[kept])


def _distance_from_chance(rows: Rows, name: str, options: TableOptions) -> float:
    """The Mann-Whitney z of the score as it stands, on the rows that it scores.

    Its variance is the larger of that for independent rows and the cluster-robust one.
    """
    scored = ~np.isnan(rows.scores[name])
    if len(np.unique(rows.frame["label"][scored])) < 2:
        return 0.0
    ranking = _ranking(rows, name, scored_only=True)
    negatives, positives = ranking.effective_sizes
    without_ties = 1 - np.sum((np.diff(ranking.edges) / ranking.size) ** 3)
    variance = without_ties * (negatives + positives + 1) / (12 * negatives * positives)
    named = [column for column, setting in options.carried.items() if setting == "dependence"]
    for column in (*rows.facts.get("units", ()), *named):
        if isinstance(units := rows.frame.get(column), Cells):
            parts = ranking.auroc_parts() * units.map(bool)[scored]
            variance = max(variance, np.sum(np.bincount(units.codes[scored], parts) ** 2))
    distance = (ranking.auroc - 0.5) / math.sqrt(variance) if variance > 0 else 0.0
    return distance if rows.directions[name] == "higher" else -distance


def _about_codes(rows: Rows, options: TableOptions) -> list[Question]:
    """A number such as -999 that repeats far outside a score's other values. It is then blanked out."""
    real = [numbers.value_of(str(value)) for value in as_list(options.not_missing)]
    found = {name: _outlying_codes(values, real) for name, values in sorted(rows.scores.items())}
    sizes = {
        code: sum(int(np.sum(rows.scores[name] == code)) for name in found if code in found[name])
        for code in {code for codes in found.values() for code in codes}
    }
    codes = sorted(code for code, size in sizes.items() if size > 1)
    if not codes:
        return []
    found = {name: own for name in found if (own := [code for code in found[name] if code in codes])}
    cause = (
        f"In {joined(map(show, found))}, {counted(sum(sizes[code] for code in codes), 'cell')} hold "
        f"{joined(map(str, codes))}, far outside the other values."
    )
    answers = [
        Answer(
            "this is a code for a missing score", {"input.missing_values": _as_missing(rows, options, found)}
        ),
        Answer("these are real scores", {"input.not_missing": [*as_list(options.not_missing), *codes]}),
    ]
    for name, own in found.items():
        rows.scores[name][np.isin(rows.scores[name], own)] = np.nan
    return [Question(cause, answers)]


def _outlying_codes(values: Floats, real: list[float]) -> list[float]:
    finite = values[np.isfinite(values)]
    if not len(finite) or not np.isin([finite.min(), finite.max()], _CODES).any():
        return []
    is_code = np.isin(finite, _CODES) & ~np.isin(finite, real)
    others = finite[~is_code]
    kinds = len(np.unique(others))
    if kinds < 2:
        return []
    spread = np.ptp(np.percentile(others, [5, 95])) or np.ptp(others)
    could_be_minus_one = others.min() == 0 and np.all(others == np.round(others))
    found = []
    for code in np.unique(finite[is_code]).tolist():
        is_only_negative = code < 0 <= others.min()
        if code in _SMALL_CODES:
            is_far = (
                is_only_negative and kinds > copies.MOST_VALUES and not (code > -3 and could_be_minus_one)
            )
        else:
            is_far = is_only_negative or max(others.min() - code, code - others.max()) > 2 * spread
        if is_far:
            found.append(int(code) if code.is_integer() else code)
    return found


def _as_missing(rows: Rows, options: TableOptions, found: Mapping[str, list[float]]) -> Any:
    """The value of `input.missing_values`: a list, or a map if another score has a code as a real value."""
    codes = sorted({code for own in found.values() for code in own})
    given = options.missing_values
    if isinstance(given, Mapping):
        return {name: [*as_list(given.get(name)), *own] for name, own in found.items()}
    is_real_elsewhere = any(
        np.isin(values, [code for code in codes if code not in found.get(name, ())]).any()
        for name, values in rows.scores.items()
    )
    could_be_label = any(code in _SMALL_CODES for code in codes)
    if given is None and (is_real_elsewhere or could_be_label):
        return dict(found)
    return [*as_list(given), *codes]


def _about_copies(rows: Rows, joined_scores: Sequence[str]) -> list[Question]:
    """A score file without labels may hold a copy of them, which shows only after joining."""
    found = [name for name in joined_scores if copies.fixes_label(rows.scores[name], rows.frame["label"])]
    others = sorted(set(rows.scores) - set(found))
    if not found or not others:
        return []
    answers = [
        Answer("this is a copy of the label, and no scorer", {"input.scores": others}),
        Answer("it is a scorer", {"input.scores": sorted(rows.scores)}),
    ]
    for name in found:
        del rows.scores[name]
    return [Question(f"The few values of {joined(map(show, found))} fix the label.", answers)]


def _about_missing_scores(rows: Rows, options: TableOptions) -> list[Question]:
    gaps = partly_missing(rows)
    if not gaps:
        return []
    labels = rows.frame["label"]
    complete = complete_rows(rows, gaps)
    sizes = np.bincount(labels, minlength=2)
    kept = np.bincount(labels[complete], minlength=2)
    skews = {name: _skew(np.isnan(rows.scores[name]), labels) for name in gaps}
    skewed = [name for name in gaps if abs(skews[name]) > clear_distance(2)]  # two-sided
    lacking = joined(f"{show(name)} in {number:,}" for name, number in gaps.items())
    cause = f"Some of the {len(labels):,} rows lack a score: {lacking}."
    if np.any(2 * kept < sizes):
        cause += (
            f" The rows that have every score hold only {kept[1]:,} of the {sizes[1]:,} positives "
            f"and {kept[0]:,} of the {sizes[0]:,} negatives."
        )
    elif skewed and kept.min() and (difference := _difference_of_readings(rows, complete)):
        cause += f" For {joined(map(show, skewed))}, being missing depends on the label. {difference}"
    else:
        return []
    drop = Answer("only the rows that have every score are to be compared", {"input.missing": "drop"})
    lowest = Answer("a missing score is a low score", {"input.missing": "lowest"})
    answers = [drop, *_without_sparsest(rows, options, gaps), lowest]
    if kept.min() < 2:
        answers.remove(drop)
    if skewed and all(skews[name] < 0 and _omits_low_scores(rows, name) for name in skewed):
        answers = [lowest, *answers[:-1]]
    return [Question(cause, answers)]


def _skew(missing: NDArray[np.bool_], labels: NDArray[np.int64]) -> float:
    """The z of the chi-squared test. It is negative if the score is missing more often in negatives."""
    return float(np.corrcoef(missing, labels)[0, 1]) * math.sqrt(len(labels) - 1)


def _omits_low_scores(rows: Rows, name: str) -> bool:
    """Whether the rows without this score are as seldom positive as the quarter that it ranks lowest."""
    values = rows.scores[name] if rows.directions[name] == "higher" else -rows.scores[name]
    lowest = values <= np.nanquantile(values, 0.25, method="nearest")
    return bool(rows.frame["label"][np.isnan(values)].mean() <= rows.frame["label"][lowest].mean())


def _difference_of_readings(rows: Rows, complete: NDArray[np.bool_]) -> str | None:
    """How dropping the incomplete rows and ranking them lowest would differ, if that matters."""
    scores = sorted(rows.scores)
    dropped = {name: _ranking(rows, name, scored_only=False, among=complete).auroc for name in scores}
    lowest = {name: _ranking(rows, name, scored_only=False).auroc for name in scores}
    leaders = [max(scores, key=areas.__getitem__) for areas in (dropped, lowest)]
    if leaders[0] != leaders[1]:
        return (
            f"On the rows that have every score, {show(leaders[0])} leads. "
            f"With missing scores ranked lowest, {show(leaders[1])} does."
        )
    name = max(scores, key=lambda name: abs(dropped[name] - lowest[name]))
    if "f" in rows.frame and abs(dropped[name] - lowest[name]) > _LARGEST_UNASKED_SHIFT:
        return (
            f"The AUROC of {show(name)} is {dropped[name]:.2f} on the rows that have every score, "
            f"and {lowest[name]:.2f} with missing scores ranked lowest."
        )
    return None


def _without_sparsest(rows: Rows, options: TableOptions, gaps: Mapping[str, int]) -> list[Answer]:
    """The answer that leaves out the scores that most rows lack, if enough others remain."""
    sparse = [name for name, number in gaps.items() if 2 * number > len(rows.lines)]
    others = sorted(set(rows.scores) - set(sparse))
    if not sparse or len(others) < (1 if "f" in rows.frame else 2):
        return []
    settings: dict[str, Any] = {"input.scores": others}
    if options.declared_scores:  # the list takes the place of the map that declared them
        declared: dict[str, Direction] = {name: rows.directions[name] for name in others}
        settings["input.directions"] = declared
    return [Answer(f"{joined(map(show, sparse))} should be left out", settings)]
