"""What every reader yields."""

from collections.abc import Sequence
from typing import NamedTuple

from rocequiv.errors import InputError

EMPTY = "_"


class Unit(NamedTuple):
    """An annotated multiword unit; positions count from 0 within the sentence."""

    category: str
    positions: list[int]


class Sentence(NamedTuple):
    """One sentence, a sequence for each column. EMPTY stands for a missing lemma or tag."""

    line: int
    starts_document: bool
    forms: Sequence[str]
    lemmas: Sequence[str]
    tags: Sequence[str]
    heads: Sequence[int] | None = None  # from 1, with 0 for the root; None without a whole tree
    relations: Sequence[str] = ()
    units: Sequence[Unit] | None = None  # None if the sentence was not annotated for them


def bad_line(source: str, line: int, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}")


def check_forms(forms: Sequence[str], lines: Sequence[int], source: str) -> None:
    if "" in forms:
        raise bad_line(source, lines[forms.index("")], "the word is empty.")


def parse_heads(
    ids: Sequence[str], heads: Sequence[str], lines: Sequence[int], source: str
) -> list[int] | None:
    """Turn heads, which refer to `ids`, into positions. Return None unless the sentence has a tree."""
    if heads.count(EMPTY) == len(heads):
        return None
    position = {"0": 0, EMPTY: -1} | dict(zip(ids, range(1, len(ids) + 1), strict=True))
    if "0" in ids:  # numbered from zero, so the root is marked otherwise
        position["-1"] = 0
    parsed = []
    for own, head, line in zip(ids, heads, lines, strict=True):
        if head not in position:
            where = f"is outside its sentence, whose words are numbered {ids[0]} to {ids[-1]}"
            cause = where if head.removeprefix("-").isdecimal() else "is not a word's number"
            raise bad_line(source, line, f"the head {head!r} {cause}.")
        if head == own:
            raise bad_line(source, line, f"word {own} is its own head.")
        parsed.append(position[head])
    # Some converters fill the column with zeros in place of underscores.
    return None if -1 in parsed or (len(parsed) > 1 and not any(parsed)) else parsed
