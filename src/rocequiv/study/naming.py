"""What a study's page and figures call its data sets and its varied settings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rocequiv._base.text import counted

_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[+-]?\d+)?")
_SIGNS = {">=": "≥ ", "<=": "≤ ", ">": "> ", "<": "< "}
_SIGN = re.compile(r"^([<>]=?)\s*")
# Columns whose name is a noun for their values. Any other column gives "parts".
_NOUNS = ("fold", "task", "site", "language", "domain", "hospital", "year", "repeat", "seed", "split")
_SETTINGS = {
    "input.where.f": "frequency",
    "input.gold": "gold list",
    "input.missing": "treatment of missing scores",
    "input.annotators": "rule for several annotators",
    "extract.min_frequency": "minimum frequency",
    "extract.bigrams": "kind of bigram",
    "extract.pos_patterns": "tag patterns",
    "extract.window": "window size",
}


@dataclass(frozen=True)
class DatasetWords:
    """The noun for one data set and for several, such as "class" and "classes"."""

    one: str = "data set"
    many: str = "data sets"

    @classmethod
    def of(cls, parts: Mapping[str, Any] | None) -> "DatasetWords":
        """`parts` is that entry of study.json."""
        if not parts:
            return cls()
        columns = [column.casefold() for column in parts["columns"]]
        if not columns:
            return cls("class", "classes")
        if len(columns) == 1 and columns[0] in _NOUNS and not parts["classes"]:
            return cls(columns[0], f"{columns[0]}s")
        return cls("part", "parts")

    def counted(self, number: int) -> str:
        return counted(number, self.one, self.many)

    def title(self, dataset: str) -> str:
        """A part's name may be a bare number, which would not read as a name."""
        is_bare = self != DatasetWords() and _NUMBER.fullmatch(dataset)
        return f"{self.one} {dataset}" if is_bare else dataset


def setting_title(key: str) -> str:
    """A varied key in words, such as "minimum frequency"."""
    if key in _SETTINGS:
        return _SETTINGS[key]
    if key.startswith("input.where."):
        return key.removeprefix("input.where.")
    return key.rpartition(".")[2].replace("_", " ")


def value_title(text: str) -> str:
    """A varied value as it is read, such as "≥ 5"."""
    return _SIGN.sub(lambda sign: _SIGNS[sign[1]], text)


def in_order(values: Sequence[str]) -> tuple[list[str], bool]:
    """The values of a varied key, and whether they have an order. If so, they are sorted."""
    numbers = [_SIGN.sub("", value) for value in values]
    signs = {value.removesuffix(number) for value, number in zip(values, numbers, strict=True)}
    if len(signs) > 1 or not all(map(_NUMBER.fullmatch, numbers)):
        return list(values), False
    return sorted(values, key=lambda value: float(_SIGN.sub("", value))), True
