"""The line styles that all figures share, and how to draw users' names as plain text."""

import re
from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.legend import Legend
from matplotlib.lines import Line2D

from rocequiv.plots.colours import COLOURS, GREY

# There are 7 styles and 8 colours, so the first 56 lines all look different.
LINE_STYLES = (
    "solid",
    (0, (4, 1.5)),
    (0, (1, 1.2)),
    (0, (5, 1.3, 1, 1.3)),
    (0, (8, 2)),
    (0, (4, 1.2, 1, 1.2, 1, 1.2)),
    (0, (2, 2.5)),
)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
GUIDE: Mapping[str, Any] = {"color": GREY, "linewidth": 0.8, "linestyle": (0, (3, 3)), "zorder": 1}
AREA_ALPHA = 0.18

_UNNAMED = re.compile(r"|_child\d+|_nolegend_")


def line_style(index: int, *overrides: Mapping[str, Any] | None) -> dict[str, Any]:
    """The colour and dashes of a series, counted from 0. A later override wins over an earlier one."""
    style = {
        "color": COLOURS[index % len(COLOURS)],
        "linestyle": LINE_STYLES[index % len(LINE_STYLES)],
        "linewidth": 1.5,
    }
    for override in overrides:
        style.update(normalize_kwargs(dict(override or {}), Line2D))
    return style


def plain(name: object) -> str:
    """A name escaped so that Matplotlib draws it as typed, not as a formula."""
    return str(name).replace("$", r"\$")


def add_legend(ax: Axes, **options: Any) -> Legend | None:
    """A legend of everything labelled on the Axes. Unlike `ax.legend()`, it keeps names like `_score`."""
    drawn = [*ax.lines, *ax.patches, *ax.collections]
    handles = [artist for artist in drawn if not _UNNAMED.fullmatch(str(artist.get_label() or ""))]
    if not handles:
        return None
    # Markers without a line come last.
    handles.sort(key=lambda artist: isinstance(artist, Line2D) and artist.get_linestyle() == "None")
    options = {"fontsize": "small", "handlelength": 2.6, "framealpha": 0.85, "edgecolor": "none", **options}
    return ax.legend(handles, [str(artist.get_label()) for artist in handles], **options)
