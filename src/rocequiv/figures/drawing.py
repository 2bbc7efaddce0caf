"""A run's figures, drawn by name and written as files.

Matplotlib's settings are global, so only one thread of a process may draw at a time.
"""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd
from matplotlib.figure import Figure

from rocequiv._base.errors import InputError
from rocequiv._base.files import atomic, write_text
from rocequiv.figures.canvas import NothingToDraw
from rocequiv.figures.catalogue import FIGURES, shown_test, split_name
from rocequiv.figures.fonts import missing_letter_warnings
from rocequiv.figures.formats import WRITERS
from rocequiv.figures.options import FigureOptions
from rocequiv.figures.subject import Subject
from rocequiv.figures.typography import house_style
from rocequiv.results import Results
from rocequiv.tables import write_tsv

__all__ = ["draw_figure", "write_figure"]


def draw_figure(
    name: str, results: Results, options: FigureOptions | None = None
) -> tuple[Figure, pd.DataFrame]:
    """One of the figures that `figure_names` lists, and the numbers behind it.

    Raises InputError if the run has nothing to show in it, such as a breakdown without levels.
    """
    options = options or FigureOptions()
    kind, _ = split_name(name)
    draw = resolve_name(FIGURES[kind].draw)
    with house_style(options):
        canvas, numbers = draw(Subject(results, options, shown_test(name, results.tests)))
        return canvas.finish(), numbers


def write_figure(
    name: str, results: Results, options: FigureOptions, paths: Mapping[str, str | Path]
) -> list[str]:
    """Write a figure, and return any warnings for the user.

    `paths` maps any of "pdf", "svg", "png", "eps", "tiff" and "tsv" (the figure's numbers) to files.
    """
    figure, numbers = draw_figure(name, results, options)
    return save(figure, numbers, options, paths)


def write_if_not_empty(
    name: str, results: Results, options: FigureOptions, paths: Mapping[str, str | Path]
) -> list[str]:
    """As `write_figure`, but a figure with nothing to show gives empty files and a message."""
    try:
        return write_figure(name, results, options, paths)
    except NothingToDraw as reason:
        write_empty(paths)
        return [str(reason)]


def save(
    figure: Figure, numbers: pd.DataFrame, options: FigureOptions, paths: Mapping[str, str | Path]
) -> list[str]:
    """Write a finished figure as `write_figure` does. This may change the figure."""
    for kind in paths:
        if kind != "tsv" and kind not in WRITERS:
            raise InputError(f"A figure can be written as {', '.join(WRITERS)} or tsv, not as {kind!r}.")
    if "png" in paths or "tiff" in paths:
        options.require_room_for_png()
    if "tsv" in paths:
        write_tsv(numbers, paths["tsv"])
    with house_style(options):
        for kind, writer in WRITERS.items():
            if kind in paths:
                with atomic(paths[kind]) as unfinished:
                    unfinished.write_bytes(writer(figure, options))
        return missing_letter_warnings(figure)


def write_empty(paths: Mapping[str, str | Path]) -> None:
    """A rule must write its files even if there is nothing to draw. Empty ones are not published."""
    for path in paths.values():
        write_text(path, "")
