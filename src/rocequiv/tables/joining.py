"""Finding each row's partner in another file, by keys such as words or ids."""

import heapq
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.questions import Ambiguous, Answer, Question
from rocequiv._base.text import counted, listing
from rocequiv.tables.problems import Problems, show

NO_PARTNER = -1
_MOST_UNCLEAR = 0.05  # of the keys that matched; a large dictionary always has a few unclear spellings


@dataclass(frozen=True)
class Match:
    """How the rows of another file ("theirs") met the rows of a table ("ours")."""

    partner: NDArray[np.intp]  # for each of our rows, one of theirs or NO_PARTNER
    spare: NDArray[np.bool_]  # their rows that match none of ours
    case_ignored: int = 0  # their keys that matched only because letter case was ignored
    other_case: int = 0  # their spare keys that differ from one of ours only in letter case

    def take(self, values: Any, missing: float) -> NDArray[Any]:
        """A column of theirs, in the order of our rows."""
        return np.append(values, missing)[self.partner]


def match_keys(ours: pd.Index, theirs: pd.Index) -> Match:
    """Match equal keys. Of a repeated key the first row is the partner. An empty key matches nothing."""
    usable = np.flatnonzero(~theirs.duplicated() & (theirs != ""))
    partner = np.append(usable, NO_PARTNER)[theirs[usable].get_indexer(ours)]
    return Match(partner, spare=~theirs.isin(ours) | (theirs == ""))


def match_words(
    ours: pd.Index, theirs: pd.Index, values: NDArray[Any], letter_case: str, place: str
) -> Match:
    """Match equal words, and then those that differ in letter case, as `input.letter_case` says.

    `values` has equal numbers for rows of theirs that say the same. Under "auto", letter case is ignored
    where we have only one spelling of the words, and all their spellings of them say the same.
    """
    exact = match_keys(ours, theirs)
    if letter_case != "ignore" and not exact.spare.any():
        return exact
    our_lower = lowered(ours)
    their_lower = lowered(theirs)
    is_open = exact.partner == NO_PARTNER
    partner = exact.partner.copy()
    if letter_case != "exact":
        statements = pd.DataFrame({"key": their_lower, "value": values}).drop_duplicates()["key"]
        unclear = statements[statements.duplicated()].tolist()
        if letter_case == "auto":
            spellings = our_lower[~ours.duplicated()]
            unclear += spellings[spellings.duplicated()].tolist()
        is_clear = is_open & ~our_lower.isin(unclear)
        partner[is_clear] = match_keys(our_lower[is_clear], their_lower).partner

    gained = is_open & (partner != NO_PARTNER)
    spare = exact.spare & ~their_lower.isin(our_lower[gained])
    undecided = theirs[spare & their_lower.isin(our_lower[partner == NO_PARTNER])].unique()
    if letter_case == "auto" and len(undecided) > _MOST_UNCLEAR * np.count_nonzero(~spare):
        raise _about_letter_case(place, undecided)
    return Match(
        partner,
        spare,
        case_ignored=theirs[exact.spare & ~spare].nunique(),
        other_case=theirs[spare & their_lower.isin(our_lower)].nunique(),
    )


def refuse_conflicts(
    keys: pd.Index, values: NDArray[Any], lines: Any, problems: Problems, by: list[str], what: str
) -> None:
    """Raise InputError if rows with one key have different values. `what` is such as "another label"."""
    if not keys.has_duplicates:
        return

    def describe(row: int) -> str:
        first = lines[np.argmax(keys == keys[row])]
        return (
            f"{show(examples(keys[[row]])[0])} has {what} on {problems.unit} {first}, and rows are told "
            f"apart by {' and '.join(by)} alone. Keep one of the two, or add a column to input.columns.id."
        )

    is_new = ~pd.DataFrame({"key": keys, "value": values}).duplicated().to_numpy()
    problems.add_rows(lines, keys.duplicated() & is_new & (keys != ""), describe)
    problems.raise_if_any()


def lowered(keys: pd.Index) -> pd.Index:
    # Not casefold, which would take the German Maße for Masse. İ would keep its dot as a second one.
    return pd.Index([key.lower().replace("i\u0307", "i") for key in keys], dtype=object)


def examples(keys: pd.Index, count: int = 3) -> list[str]:
    """A few of the keys, whatever the order of the rows."""
    return [key.replace("\t", " ").strip() for key in heapq.nsmallest(count, keys.unique())]


def _about_letter_case(place: str, keys: pd.Index) -> Ambiguous:
    cause = (
        f"{place}: {counted(len(keys), 'entry', 'entries')}, such as {listing(map(show, examples(keys)))}, "
        "would match only in another letter case, and those words are spelled in several ways."
    )
    answers = [
        Answer("letter case does not matter", {"input.letter_case": "ignore"}),
        Answer("words in another letter case are other words", {"input.letter_case": "exact"}),
    ]
    return Ambiguous([Question(cause, answers)])
