"""The settings of the figures."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, Field

from rocequiv._base.errors import InputError
from rocequiv._base.memory import require_memory
from rocequiv._base.options import Flag, Names, Options, Text, given, setting

POINTS_PER_MM = 72 / 25.4
WIDTHS = {"column": 85.0, "page": 175.0}  # in millimetres
_LEAST_EMS = 20  # a narrower figure has no room beside its own labels
# A configuration may say null for these lists, but an options object always holds a tuple.
if TYPE_CHECKING:
    _Choice = Names
else:
    _Choice = Names | None
_Width = Literal["column", "page"] | Annotated[float, Field(ge=30, le=1000)]


def _without_repeats(formats: list[str]) -> list[str]:
    if len(set(formats)) < len(formats):
        raise ValueError("a list without repeats")
    return formats


_Formats = Annotated[
    list[Literal["pdf", "svg", "png", "eps", "tiff"]], Field(min_length=1), AfterValidator(_without_repeats)
]


@dataclass
class FileSettings:
    """The settings under `figures` that say which files are written."""

    draw: Names = setting(
        ("dendrogram", "proximity", "roc"), "Figures by name, or all. These three and ranks always come."
    )
    formats: _Formats = setting(("pdf", "svg", "png"), "Their file formats.")
    latex: Flag = setting(False, "Whether the main tables come as LaTeX too.")
    table_style: Literal["longtable", "tabular"] = setting(
        "longtable", "longtable breaks across pages; tabular fits a paper with two columns."
    )


@dataclass(frozen=True)
class FigureOptions(Options):
    """How figures look."""

    section: ClassVar[str] = "figures"

    width: _Width | None = setting(
        None, "column (85 mm), page (175 mm) or millimetres; by default what suits each figure."
    )
    palette: Literal["colour", "grey"] = setting("colour", "colour, or grey for print without colours.")
    font: Text = setting("DejaVu Sans", "An installed font family.")
    font_size: float = setting(8, "Its size in points.", ge=4, le=24)
    dpi: float = setting(300, "The resolution of PNG and TIFF files.", ge=30, le=1200)
    measures: _Choice = setting((), "Those to show where only a few fit, in this order.")
    pair: _Choice = setting((), "The two measures whose test is drawn; by default two that clearly differ.")

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(measures=self.measures or (), pair=self.pair or ())
        if self.width_in_points("page") < _LEAST_EMS * self.font_size:
            raise InputError(
                f"figures.width: {self.width} is too narrow for a font size of {self.font_size:g}. Give at "
                f"least {_LEAST_EMS * self.font_size / POINTS_PER_MM + 0.5:.0f} mm, or a smaller font_size."
            )
        if self.pair and (len(self.pair) != 2 or self.pair[0] == self.pair[1]):
            raise InputError(f"figures.pair must name two different measures, not {list(self.pair)}.")

    @classmethod
    def from_config(cls, section: Mapping[str, Any] | None) -> "FigureOptions":
        """The options in the `figures` section of a configuration."""
        return cls(**given(section, cls))

    def require_room_for_png(self) -> None:
        """Refuse a PNG or TIFF that would not fit in memory. Drawing holds its pixels about three times."""
        pixels = self.width_in_points("page") / 72 * self.dpi
        advice = "Lower figures.dpi or figures.width, or leave png and tiff out of figures.formats."
        require_memory(3 * 4 * 1.3 * pixels**2, f"An image {pixels:,.0f} pixels wide", advice)

    def width_in_points(self, suitable: str) -> float:
        """The width that the user set, or else the one that suits the figure. A large font needs a page."""
        automatic = suitable if self.font_size <= 11 else "page"
        width = self.width or automatic
        return (WIDTHS[width] if isinstance(width, str) else width) * POINTS_PER_MM
