"""Matching the values in settings against cells, and choosing rows by `input.where`."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import TooFew
from rocequiv._base.text import listing
from rocequiv.tables import names, numbers
from rocequiv.tables.cells import Cells
from rocequiv.tables.options import as_list
from rocequiv.tables.problems import show

_YES = frozenset({"1", "true", "yes", "on"})
_NO = frozenset({"0", "false", "no", "off"})
_INITIALS = {_YES: {"y", "t"}, _NO: {"n", "f"}}


def spelled(setting: Any) -> set[str]:
    """A setting's values in the form in which labels are compared. True stands for all its spellings."""
    values = set()
    for value in as_list(setting):
        values.add(names.label_value(str(value)))
        if isinstance(value, bool):
            words = _YES if value else _NO
            values |= words | _INITIALS[words]
    return values


def matcher(wanted: set[str], present: set[str], *, initials: bool = True) -> Callable[[str], bool]:
    """A test of whether a value is wanted, given all the values that are `present`.

    A wanted value that occurs means only itself. Otherwise >50 is a bound, 1.50 is the number 1.5, and
    yes means true or 1. With `initials` it also means y.
    """
    absent = wanted - present
    bounds = [bound for bound in map(numbers.bound, absent) if bound]
    amounts = {numbers.value_of(text) for text in absent if numbers.is_number(text)}
    accepted = set(wanted)
    for words in (_YES, _NO):
        if (wanted & words) - {"0", "1"} and not wanted & present:
            accepted |= (words | _INITIALS[words]) if initials else words

    def is_wanted(value: str) -> bool:
        if value in accepted or any(numbers.meets(value, *bound) for bound in bounds):
            return True
        return bool(amounts) and numbers.value_of(value) in amounts

    return is_wanted


def meeting(
    where: Mapping[str, Any], column_of: Callable[[str], Any], size: int, place: str
) -> NDArray[np.bool_]:
    """The rows that `input.where` keeps."""
    kept = np.ones(size, bool)
    for name, setting in where.items():
        wanted = as_list(setting)
        if not wanted:
            continue
        cells = column_of(name)
        if not isinstance(cells, Cells):
            codes, distinct = pd.factorize(cells, use_na_sentinel=False)
            cells = Cells(codes, list(map(repr, distinct.tolist())))
        meant = {text for value in wanted for text in _meant_by(value, cells.values)}
        kept &= cells.map(meant.__contains__)
        if not kept.any():
            present = sorted(set(map(names.word, cells.values)))
            raise TooFew(
                f"{place}: input.where keeps no row, once {show(name)} must be "
                f"{listing(map(repr, wanted))}. It holds {listing(map(show, present))}."
            )
    return kept


def _meant_by(value: Any, texts: Collection[str]) -> list[str]:
    """The cells that one value selects. Letter case and leading zeros count if a cell has them as typed."""
    folded = {text: names.label_value(text) for text in texts}
    is_wanted = matcher(spelled([value]), set(folded.values()), initials=False)
    found = [text for text in texts if is_wanted(folded[text])]
    typed = names.word(str(value))
    if isinstance(value, bool) or (numbers.bound(typed) and names.label_value(typed) not in folded.values()):
        return found
    if numbers.is_number(typed):
        return [text for text in found if _leading_zeros(text) == _leading_zeros(typed)] or found
    return [text for text in found if names.word(text) == typed] or found


def _leading_zeros(text: str) -> int:
    zeros = re.match(r"0*(?=\d)", text.strip())
    return zeros.end() if zeros else 0
