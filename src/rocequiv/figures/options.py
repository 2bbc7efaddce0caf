"""The settings of the figures."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

from rocequiv.errors import InputError

POINTS_PER_MM = 72 / 25.4
WIDTHS = {"column": 85.0, "page": 175.0}  # in millimetres
_LEAST_EMS = 20  # a narrower figure has no room beside its own labels


@dataclass(frozen=True)
class FigureOptions:
    """How figures look.

    Attributes
    ----------
    width : "column" (85 mm), "page" (175 mm) or millimetres; None takes what suits each figure
    font, font_size : an installed font family, and its size in points
    dpi : of PNG files
    measures : those shown where there is room for a few; the first stands alone. Empty: typical ones
    pair : the two measures whose test is drawn. Empty: a telling pair
    """

    width: str | float | None = None
    font: str = "DejaVu Sans"
    font_size: float = 8
    dpi: float = 300
    measures: tuple[str, ...] = ()
    pair: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _check_range("font_size", self.font_size, 4, 24)
        _check_range("dpi", self.dpi, 30, 1200)
        if self.width not in (None, *WIDTHS):
            _check_range("width", self.width, 30, 1000, "column, page or millimetres")
        if self.width_in_points("page") < _LEAST_EMS * self.font_size:
            raise InputError(
                f"figures.width: {self.width} is too narrow for a font size of {self.font_size:g}. Give at "
                f"least {_LEAST_EMS * self.font_size / POINTS_PER_MM + 0.5:.0f} mm, or a smaller font_size."
            )
        if self.pair and (len(self.pair) != 2 or self.pair[0] == self.pair[1]):
            raise InputError(f"figures.pair must name two different measures, not {list(self.pair)}.")

    @classmethod
    def from_config(cls, section: Mapping[str, Any]) -> "FigureOptions":
        """The options in the `figures` section of a configuration."""
        given = {f.name: section[f.name] for f in fields(cls) if section.get(f.name) is not None}
        for key in given.keys() & {"measures", "pair"}:
            given[key] = (given[key],) if isinstance(given[key], str) else tuple(given[key])
        return cls(**given)

    def width_in_points(self, suitable: str) -> float:
        """The width of a figure that, left to itself, would take the `suitable` one."""
        width = self.width or (suitable if self.font_size <= 11 else "page")
        return (WIDTHS[width] if isinstance(width, str) else width) * POINTS_PER_MM


def _check_range(key: str, value: Any, low: float, high: float, kind: str = "a number") -> None:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise InputError(f"figures.{key} must be {kind} from {low} to {high}, not {value!r}.")
