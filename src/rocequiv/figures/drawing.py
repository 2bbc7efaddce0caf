"""A run's figures, drawn by name and written as files.

Matplotlib's settings are global, so draw in one thread of a process at a time.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from rocequiv._base.errors import InputError
from rocequiv._base.files import atomic
from rocequiv.figures.catalogue import FIGURES, shown_test, split_name
from rocequiv.figures.options import FigureOptions
from rocequiv.figures.subject import Subject
from rocequiv.figures.typography import check_font, house_style
from rocequiv.results import Results
from rocequiv.tables import write_tsv

__all__ = ["FigureOptions", "check_font", "draw_figure", "write_figure"]

# Without dates, a rerun gives the same bytes. PNG's usual compression takes twice as long to save little.
_SAVING: Mapping[str, dict[str, Any]] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
    "png": {"pil_kwargs": {"compress_level": 3}},
}
_PLACING = ["GPOS", "GSUB", "GDEF", "MATH", "kern"]


def draw_figure(
    name: str, results: Results, options: FigureOptions | None = None
) -> tuple[Figure, pd.DataFrame]:
    """One of the figures that `figure_names` lists, and the numbers behind it."""
    options = options or FigureOptions()
    subject = Subject(results, options, shown_test(name, results.tests))
    with house_style(options):
        canvas, numbers = resolve_name(FIGURES[split_name(name)[0]].draw)(subject)
        return canvas.finish(), numbers


def write_figure(
    name: str, results: Results, options: FigureOptions, paths: Mapping[str, str | Path]
) -> None:
    """Write a figure. `paths` maps any of "pdf", "svg", "png" and "tsv" (its numbers) to files."""
    unknown = sorted(paths.keys() - {*_SAVING, "tsv"})
    if unknown:
        raise InputError(f"A figure can be written as pdf, svg, png or tsv, not as {unknown[0]!r}.")
    if "png" in paths:
        options.require_room_for_png()
    save(*draw_figure(name, results, options), options, paths)


def save(
    figure: Figure, numbers: pd.DataFrame, options: FigureOptions, paths: Mapping[str, str | Path]
) -> None:
    with house_style(options):
        for kind, path in paths.items():
            if kind == "tsv":
                write_tsv(numbers, path)
                continue
            with atomic(path) as unfinished, _glyphs_only() if kind == "pdf" else nullcontext():
                figure.savefig(
                    unfinished, format=kind, dpi=options.dpi if kind == "png" else 72, **_SAVING[kind]
                )


@contextmanager
def _glyphs_only() -> Iterator[None]:
    """Embed fonts without their tables for placing glyphs. A PDF never reads them, as its glyphs are placed.

    Cutting them down takes a third of a PDF's time, and Matplotlib has no setting to leave them out.
    """
    from fontTools.subset import Options

    dropped = getattr(Options, "_drop_tables_default", [])
    dropped += _PLACING
    try:
        yield
    finally:
        del dropped[-len(_PLACING) :]
