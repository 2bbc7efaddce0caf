"""What the registry knows about one measure."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.options import Direction

Needs = Literal["counts", "contexts", "scores"]


@dataclass(frozen=True)
class Measure:
    """One association measure.

    `function` gets the candidates' contingency tables when `needs` is "counts", and their shared
    context statistics when it is "contexts". It returns the formula's values, not oriented.
    A formula that `uses` other scores gets the tables, or None if it needs "scores" alone, and those by name.
    """

    id: str
    name: str
    formula: str
    source: str
    function: Callable[..., NDArray[np.float64]]
    direction: Direction = "higher"
    needs: Needs = "counts"
    number: int | None = None  # in Pecina and Schlesinger 2006
    aliases: tuple[str, ...] = ()
    family: str | None = None  # members of one family always rank alike
    two_sided: bool = False  # strongly repelled pairs score high too
    direction_is_convention: bool = False
    departure: str | None = None  # how and why it differs from the printed formula
    other_names: tuple[tuple[str, str], ...] = ()  # (tool, its name for the measure)
    uses: tuple[str, ...] = ()  # a formula's context measures and score columns, however indirect
    parts: tuple[tuple[str, str], ...] = ()  # the names and texts of the other formulas that it builds on
