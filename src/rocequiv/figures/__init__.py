"""A run's figures. Only `drawing` and what it calls load Matplotlib."""

from rocequiv.figures.catalogue import COMBINED_TABLE, LATEX_TABLES, caption, figure_names
from rocequiv.figures.options import FigureOptions

__all__ = ["COMBINED_TABLE", "LATEX_TABLES", "FigureOptions", "caption", "figure_names"]
