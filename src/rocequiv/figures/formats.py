"""A finished figure as the bytes of each file format. They hold no date, so they can be repeated."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from xml.sax.saxutils import escape

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import Collection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from PIL import Image

from rocequiv.figures import fonts
from rocequiv.figures.options import FigureOptions


def _svg(figure: Figure, options: FigureOptions) -> bytes:
    """Text stays text, so that it can be edited. The figure's label, which holds its remarks, goes along."""
    drawing = _saved(figure, "svg", metadata={"Date": None, "Description": figure.get_label() or None})
    css = escape(fonts.embedded_as_css(figure)).encode()
    return drawing.replace(b"</style>", b"\n" + css + b"</style>", 1)


def _pdf(figure: Figure, options: FigureOptions) -> bytes:
    return _with_embedded_fonts(figure, "pdf", metadata={"CreationDate": None})


def _eps(figure: Figure, options: FigureOptions) -> bytes:
    _make_opaque(figure)
    return re.sub(rb"%%CreationDate: .*\n", b"", _with_embedded_fonts(figure, "eps"), count=1)


def _png(figure: Figure, options: FigureOptions) -> bytes:
    # The usual level of compression takes twice as long, and saves little.
    return _as_pixels(figure, options, format="png", compress_level=3)


def _tiff(figure: Figure, options: FigureOptions) -> bytes:
    return _as_pixels(figure, options, format="tiff", compression="tiff_lzw")


# EPS comes last, because writing it changes the figure.
WRITERS: Mapping[str, Callable[[Figure, FigureOptions], bytes]] = {
    "svg": _svg,
    "pdf": _pdf,
    "png": _png,
    "tiff": _tiff,
    "eps": _eps,
}


def _saved(figure: Figure, kind: str, **saving: Any) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=72, **saving)
    return buffer.getvalue()


def _with_embedded_fonts(figure: Figure, kind: str, **saving: Any) -> bytes:
    # Journals prefer Type 42, which is TrueType. But Matplotlib would label any other font as TrueType too,
    # which makes a faulty file. Its PDF writer reads both of these settings.
    font_type = 42 if fonts.uses_only_truetype(figure) else 3
    with (
        matplotlib.rc_context({"pdf.fonttype": font_type, "ps.fonttype": font_type}),
        _joined_scripts_as_outlines(figure),
    ):
        return _saved(figure, kind, **saving)


@contextmanager
def _joined_scripts_as_outlines(figure: Figure) -> Iterator[None]:
    """Matplotlib's PDF loses or misplaces letters whose shape depends on their neighbours, as in Persian."""
    texts = [text for text in figure.findobj(Text) if any(map(_joins_others, text.get_text()))]
    for text in texts:
        text.set_path_effects([Normal()])  # any effect turns a text into outlines
    yield
    for text in texts:
        text.set_path_effects([])


def _joins_others(letter: str) -> bool:
    is_arabic = unicodedata.bidirectional(letter) == "AL"
    return is_arabic or unicodedata.category(letter) in ("Mn", "Mc", "Cf")  # marks and joiners


def _as_pixels(figure: Figure, options: FigureOptions, **saving: Any) -> bytes:
    """Without an alpha channel, which journals refuse."""
    dpi_of_layout = figure.dpi
    figure.set_dpi(options.dpi)
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()
    figure.set_dpi(dpi_of_layout)
    image = Image.frombuffer("RGBA", size, pixels).convert("L" if options.palette == "grey" else "RGB")
    buffer = io.BytesIO()
    image.save(buffer, dpi=(options.dpi, options.dpi), **saving)
    return buffer.getvalue()


def _make_opaque(figure: Figure) -> None:
    """EPS has no transparency, so each transparent area gets the colour that it has on white paper."""
    for artist in figure.findobj():
        if not isinstance(artist, Collection | Patch):
            continue
        rgba = to_rgba_array(artist.get_facecolor())
        opacity = rgba[:, 3:]
        if np.any((opacity > 0) & (opacity < 1)):
            on_white: Any = 1 - opacity * (1 - rgba[:, :3])
            artist.set_alpha(None)
            artist.set_edgecolor("none")
            artist.set_facecolor(on_white if isinstance(artist, Collection) else on_white[0])
