"""The palettes. This module does not load Matplotlib, so that the report can use it too."""

from dataclasses import dataclass

from rocequiv._base.errors import InputError

# Okabe and Ito's palette for colour-blind readers. A wine red replaces its yellow, which is faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#882255")
GREY = "#767676"

# Black is kept for what belongs to no group. The added colours are from Paul Tol's muted palette.
GROUP_COLOURS = (*COLOURS[:6], "#332288", "#882255", "#999933", "#44AA99", "#AA4499", "#117733")


@dataclass(frozen=True)
class Palette:
    """The colours of a figure, as #RRGGBB. They repeat when there are more series or groups than colours.

    `colormap` names one of Matplotlib's, from light to dark.
    """

    series_colours: tuple[str, ...]
    group_colours: tuple[str, ...]
    colormap: str
    is_grey: bool

    @property
    def accent(self) -> str:
        """The colour of a figure that needs only one."""
        return self.series_colours[0]

    def series(self, index: int) -> str:
        """The colour of a named curve or measure, counted from 0."""
        return self.series_colours[index % len(self.series_colours)]

    def group(self, number: int) -> str:
        """The colour of a group, counted from 1."""
        if number < 1:
            raise InputError(f"Groups are numbered from 1; there is no group {number}.")
        return self.group_colours[(number - 1) % len(self.group_colours)]


# Print keeps only a few greys apart. So they alternate, and dashes, markers and numbers do the rest.
_GREYS = ("#000000", "#8C8C8C")
PALETTES = {
    "colour": Palette(COLOURS, GROUP_COLOURS, "Blues", is_grey=False),
    "grey": Palette(_GREYS, _GREYS, "Greys", is_grey=True),
}


def palette_named(name: str) -> Palette:
    if name not in PALETTES:
        raise InputError(f'palette must be "colour" or "grey", not {name!r}.')
    return PALETTES[name]


def group_colour(group: int) -> str:
    """The colour, as #RRGGBB, of a group numbered from 1. Colours repeat after 12 groups."""
    return PALETTES["colour"].group(group)
