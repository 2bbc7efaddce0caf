"""A study's figures, drawn by name."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from rocequiv.figures.canvas import NothingToDraw
from rocequiv.figures.drawing import save, write_empty
from rocequiv.figures.options import FigureOptions
from rocequiv.figures.study.forest import forest
from rocequiv.figures.study.heat_maps import breakdown, heat_map, together
from rocequiv.figures.study.mean_ranks import mean_ranks
from rocequiv.figures.study.settings import settings
from rocequiv.figures.typography import house_style
from rocequiv.study.results import Study

_DRAWINGS = {draw.__name__: draw for draw in (heat_map, mean_ranks, forest, settings, together, breakdown)}


def options_of(study: Study) -> FigureOptions:
    """The study's settings for figures, with the measures that they name as the study calls them."""
    style = dict(study.settings["figures"])
    measures = [study.id_of(name) for name in style.get("measures") or ()]
    pair = [study.id_of(name) for name in style.get("pair") or ()]
    style["measures"] = [measure for measure in measures if measure]
    style["pair"] = pair if all(pair) else []
    return FigureOptions.from_config(style)


def draw_study_figure(name: str, study: Study, options: FigureOptions) -> tuple[Figure, pd.DataFrame]:
    """One of `STUDY_FIGURES`, and the numbers behind it. Raises NothingToDraw if it would be empty."""
    with house_style(options):
        canvas, numbers = _DRAWINGS[name](study, options)
        return canvas.finish(), numbers


def write_study_figure(
    name: str, study: Study, options: FigureOptions, paths: Mapping[str, str | Path]
) -> list[str]:
    """Write a figure in each format, and return any warnings. With nothing to draw, the files are empty."""
    try:
        figure, numbers = draw_study_figure(name, study, options)
    except NothingToDraw:
        write_empty(paths)
        return []
    return save(figure, numbers, options, paths)
