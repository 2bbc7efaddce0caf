"""A run's figures and LaTeX tables.

`catalogue` and `options` are light; `drawing` loads Matplotlib and `latex` loads pandas.
"""

from rocequiv.figures.catalogue import COMBINED_TABLE, LATEX_TABLES, caption, figure_names
from rocequiv.figures.options import FigureOptions

__all__ = ["COMBINED_TABLE", "LATEX_TABLES", "FigureOptions", "caption", "figure_names"]
