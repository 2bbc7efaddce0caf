"""What every reader yields."""

from collections.abc import Sequence
from operator import eq
from typing import NamedTuple

from rocequiv._base.errors import InputError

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
    heads: Sequence[int] | None = None  # from 1, with 0 for a root or no head; None if all are EMPTY
    relations: Sequence[str] = ()
    units: Sequence[Unit] | None = None  # None if the sentence was not annotated for them
    headless: int = 0  # the tokens whose head is missing or points nowhere


def bad_line(source: str, line: int, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}")


def check_forms(forms: Sequence[str], lines: Sequence[int], source: str) -> None:
    if "" in forms:
        raise bad_line(source, lines[forms.index("")], "the word is empty.")


def parse_heads(
    ids: Sequence[str], heads: Sequence[str], lines: Sequence[int], source: str
) -> tuple[list[int] | None, int]:
    """Turn heads, which refer to `ids`, into positions, and count the tokens whose head is of no use."""
    if heads.count(EMPTY) == len(heads):
        return None, 0
    position = {"0": 0} | dict(zip(ids, range(1, len(ids) + 1), strict=True))
    if "0" in ids:  # numbered from zero, so the root is marked otherwise
        position["-1"] = 0
    parsed = [position.get(head, -1) for head in heads]
    if -1 not in parsed and any(parsed) and not any(map(eq, ids, heads)):  # nearly every sentence
        return parsed, 0
    parsed = []
    headless = 0
    for own, head, line in zip(ids, heads, lines, strict=True):
        if head != own and head in position:
            parsed.append(position[head])
        elif head in (EMPTY, "-", "", own) or head.removeprefix("-").isdecimal():
            parsed.append(0)
            headless += 1
        else:
            raise bad_line(source, line, f"the head {head!r} is not a word's number.")
    # Some converters fill the column with zeros in place of underscores.
    return parsed, headless if any(parsed) else max(headless, len(parsed) - 1)
