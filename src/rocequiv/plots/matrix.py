"""A confusion matrix as a shaded table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties

from rocequiv._base.errors import InputError
from rocequiv.plots.parts import Artists
from rocequiv.plots.style import plain
from rocequiv.roc import Confusion
from rocequiv.roc.confusion import as_count_table

_DIGIT_WIDTH = 0.64  # of the font size


def plot_confusion_matrix(
    ax: Axes,
    matrix: Any,
    classes: Sequence | None = None,
    *,
    predicted_classes: Sequence | None = None,
    normalise: bool = False,
    totals: Any = True,
    cmap: Any = "Blues",
    **mesh: Any,
) -> Artists:
    """Draw a table of counts, with actual classes as rows and predicted ones as columns. Zeros stay white.

    Parameters
    ----------
    matrix : a Confusion (positives first), or a dense or sparse table or DataFrame of any size
    classes, predicted_classes : the names of the rows, and of the columns if theirs differ
    normalise : show each cell as a share of its row; an empty row shows dashes
    totals : write the counts' row and column sums in the margins; or a table to take those sums from
    cmap, further keywords : passed to `Axes.pcolormesh`, whose result is `areas["cells"]`
    """
    table, row_names, column_names = _named_table(matrix, classes, predicted_classes)
    rows, columns = table.shape
    with np.errstate(invalid="ignore"):
        shown = table / table.sum(axis=1, keepdims=True) if normalise else table
    cells = {place: _share(value) if normalise else _count(value) for place, value in np.ndenumerate(shown)}
    if totals is not False:
        summed = table if totals is True else as_count_table(totals)
        if summed.shape != table.shape:
            raise InputError(f"totals has shape {summed.shape}, but the table has {table.shape}.")
        cells.update({(row, columns): _count(total) for row, total in enumerate(summed.sum(axis=1))})
        cells.update({(rows, column): _count(total) for column, total in enumerate(summed.sum(axis=0))})
        cells[rows, columns] = _count(summed.sum())
        row_names.append("total")
        column_names.append("total")

    artists = Artists()
    highest = 1 if normalise else table.max()
    scale = {} if "norm" in mesh else {"vmin": 0, "vmax": highest or 1}
    artists.areas["cells"] = shaded = ax.pcolormesh(
        np.arange(columns + 1) - 0.5,
        np.arange(rows + 1) - 0.5,
        np.ma.masked_where(table == 0, shown),
        cmap=colormaps.get_cmap(cmap).with_extremes(bad="white"),
        **{**scale, "edgecolors": "#dddddd", "linewidth": 0.5, **mesh},
    )
    size = _frame(ax, row_names, column_names, max(map(len, cells.values())))
    brightness = shaded.to_rgba(np.ma.masked_where(table == 0, shown))[..., :3] @ [0.299, 0.587, 0.114]
    for (row, column), words in cells.items():
        is_dark = row < rows and column < columns and brightness[row, column] < 0.5
        colour = "white" if is_dark else "black"
        artists.texts.append(ax.text(column, row, words, ha="center", va="center", color=colour, size=size))
    return artists


def _named_table(
    matrix: Any, classes: Sequence | None, predicted_classes: Sequence | None
) -> tuple[np.ndarray, list[str], list[str]]:
    """The counts, the names of their rows and the names of their columns."""
    if isinstance(matrix, Confusion) or Confusion.is_mapping(matrix):
        counts = Confusion.of(matrix)
        matrix = [[counts.tp, counts.fn], [counts.fp, counts.tn]]
        if classes is None:
            classes = ("positive", "negative")
    elif hasattr(matrix, "iloc") and classes is None:
        classes = list(matrix.index)
        if predicted_classes is None:
            predicted_classes = list(matrix.columns)
    table = as_count_table(matrix)
    rows, columns = table.shape
    if predicted_classes is None:
        predicted_classes = range(columns) if classes is None else classes
    row_names = [plain(name) for name in (range(rows) if classes is None else classes)]
    column_names = [plain(name) for name in predicted_classes]
    if (len(row_names), len(column_names)) != table.shape:
        raise InputError(
            f"The table has {rows} rows and {columns} columns, "
            f"but they have {len(row_names)} and {len(column_names)} names."
        )
    return table, row_names, column_names


def _frame(ax: Axes, row_names: list[str], column_names: list[str], most_digits: int) -> float:
    """Name the rows and the columns. Return the font size at which the longest number fits a cell."""
    ax.set(xlabel="Predicted", ylabel="Actual", aspect="equal")
    ax.set(xlim=(-0.5, len(column_names) - 0.5), ylim=(len(row_names) - 0.5, -0.5))
    ax.spines[:].set_visible(False)
    ax.grid(False)
    ax.apply_aspect()
    cell_width = ax.get_window_extent().width * 72 / ax.figure.dpi / len(column_names)
    # A layout engine may still shrink the Axes to make room for long names.
    room = 0.75 * cell_width
    usual_size = FontProperties().get_size_in_points()
    name_size = min(usual_size, room)
    slanted: dict[str, Any] = {}
    if max(map(len, column_names)) * _DIGIT_WIDTH * name_size > cell_width:
        slanted = {"rotation": 45, "ha": "left", "rotation_mode": "anchor"}
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.set_xticks(range(len(column_names)), column_names, fontsize=name_size, **slanted)
    ax.set_yticks(range(len(row_names)), row_names, fontsize=name_size)
    ax.tick_params(length=0)
    return min(usual_size, room / (_DIGIT_WIDTH * most_digits))


def _count(value: float) -> str:
    return f"{value:.0f}" if value == round(value) or value >= 1000 else f"{value:.3g}"


def _share(value: float) -> str:
    return "–" if np.isnan(value) else f"{value:.2f}"
