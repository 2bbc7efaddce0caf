"""Figures with one cell for each measure and analysis, each level and data set, or each two measures."""

from itertools import groupby

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import Normalize, PowerNorm
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from rocequiv.choice.criteria import title
from rocequiv.figures.canvas import Canvas, NothingToDraw
from rocequiv.figures.options import FigureOptions
from rocequiv.figures.rows import MOST_FOR_A_COLUMN, dot
from rocequiv.figures.study.featured import by_interest, featured
from rocequiv.figures.study.grid import MOST_MARKED_CELLS, Column, Grid, has_room_for_titles
from rocequiv.figures.subject import Drawn
from rocequiv.figures.typography import fitted
from rocequiv.study.breakdown import by_level, leading_column, level_title
from rocequiv.study.losses import with_losses
from rocequiv.study.naming import value_title
from rocequiv.study.results import Study

_MOST_CELLS_ACROSS_A_COLUMN = 5
_MOST_DATASETS_BESIDE_LEVELS = 4
_MEASURES_IN_A_LEVEL = 4
_MOST_ROWS = 48


def heat_map(study: Study, options: FigureOptions) -> Drawn:
    table = with_losses(study.leading(study.ranks))
    names = study.standings().index.tolist()
    if len(names) < 2:
        raise NothingToDraw("One scorer has no loss against others.")
    analyses = table.drop_duplicates("analysis")
    cells = table.pivot(index="measure", columns="analysis")
    canvas = _canvas(options, len(names), len(analyses))
    blocks = [Column(study.words.title(name), len(list(own))) for name, own in groupby(analyses["dataset"])]
    columns = blocks
    if has_room_for_titles(canvas, len(analyses)):
        columns = [Column(text) for text in _analysis_titles(study, analyses)]
    _add_key(canvas, study, len(names) * len(analyses), "on that analysis's shortlist")
    titles = {name: study.titles[name] for name in names}
    grid = Grid(canvas, titles, by_interest(study), columns, row_noun=study.noun)
    _fill(grid, study, cells, names, analyses["analysis"].tolist())
    if len(blocks) < len(analyses):
        grid.divide(columns=[block.span for block in blocks])
    return canvas, table[["analysis", "dataset", "measure", "value", "loss", "shortlist"]]


def _analysis_titles(study: Study, analyses: pd.DataFrame) -> list[str]:
    """Such as "news, ≥ 5". If that does not tell the analyses apart, their names are used."""
    titles = [
        ", ".join([study.words.title(row["dataset"]), *(value_title(row[key]) for key in study.varied)])
        for _, row in analyses.iterrows()
    ]
    return titles if len(set(titles)) == len(titles) else analyses["analysis"].tolist()


def breakdown(study: Study, options: FigureOptions) -> Drawn:
    """A few measures within each level of one column, such as the category, in each data set."""
    by = leading_column(study)
    if by is None:
        raise NothingToDraw("No analysis has levels to compare.")
    table = by_level(study, by)
    names = [name for name in featured(study, options, _MEASURES_IN_A_LEVEL) if name in set(table["measure"])]
    levels = table["level"].unique().tolist()
    shown = levels[: _MOST_ROWS // len(names)]
    datasets = [name for name in study.datasets if name in set(table["dataset"])]
    canvas = Canvas(options, "column" if len(datasets) <= _MOST_DATASETS_BESIDE_LEVELS else "page")
    if len(shown) < len(levels):
        canvas.remark(f"Only {len(shown):,} of the {len(levels):,} levels are shown.")
    _add_key(canvas, study, len(shown) * len(names) * len(datasets), "on the shortlist there")
    short_names = fitted(names, 0.2 * canvas.width, canvas.small, study.titles)
    rows = [(level, name) for level in shown for name in names]
    titles = {
        str(number): f"{level_title(by, level)}: {short_names[name]}"
        for number, (level, name) in enumerate(rows)
    }
    columns = [Column(study.words.title(name)) for name in datasets]
    grid = Grid(canvas, titles, list(titles), columns, row_noun="row", share_for_names=0.45)
    _fill(grid, study, table.pivot(index=["level", "measure"], columns="dataset"), rows, datasets)
    grid.divide(rows=[len(names)] * len(shown))
    return canvas, table.assign(by=by)[["by", "level", "dataset", "measure", "value", "loss", "shortlist"]]


def _canvas(options: FigureOptions, rows: int, columns: int) -> Canvas:
    is_small = columns <= _MOST_CELLS_ACROSS_A_COLUMN and rows <= MOST_FOR_A_COLUMN
    return Canvas(options, "column" if is_small else "page")


def _add_key(canvas: Canvas, study: Study, cells: int, meaning_of_a_dot: str) -> None:
    if cells <= MOST_MARKED_CELLS and len(study.titles) > 1:
        canvas.key([(dot("#000000"), meaning_of_a_dot)])


def _fill(grid: Grid, study: Study, cells: pd.DataFrame, rows: list, columns: list[str]) -> None:
    """Shade by the `loss`, write the `value`, and mark the `shortlist`."""
    wanted = {"index": rows, "columns": columns}
    losses = cells["loss"].reindex(**wanted).astype(float)
    # The square root keeps small losses apart even if one measure is far behind.
    scale = PowerNorm(0.5, 0, max(float(np.nanmax(losses)), 0.001))
    colours = colormaps[grid.canvas.palette.colormap].reversed()
    grid.shade(losses, colours, scale, f"Loss in {title(study.criterion)}")
    dotted = cells["shortlist"].reindex(**wanted) if len(study.titles) > 1 else None
    if grid.annotate(cells["value"].reindex(**wanted), dotted):
        grid.canvas.remark(f"Numbers give the {title(study.criterion)}.")
    if losses.isna().any(axis=None):
        grid.canvas.remark("A cross marks a cell without a value.")


def together(study: Study, options: FigureOptions) -> Drawn:
    if study.together.empty:
        raise NothingToDraw("No analysis has two scorers.")
    square = _shares_in_one_bundle(study)
    names = square.index.tolist()
    canvas = _canvas(options, len(names), len(names))
    titles = {name: study.titles[name] for name in names}
    if has_room_for_titles(canvas, len(names)):
        columns = [Column(text) for text in titles.values()]
    else:
        columns = [Column("", len(names))]
        canvas.remark("The columns are in the order of the rows.")
    if square.isna().any(axis=None):
        canvas.remark("A cross marks a pair that no analysis has.")
    grid = Grid(canvas, titles, by_interest(study), columns, row_noun=study.noun, is_square=True)
    label = f"Share of {study.words.many} in one bundle"
    grid.shade(square, colormaps[canvas.palette.colormap], Normalize(0, 1), label)
    grid.annotate(square, most_decimals=2)
    return canvas, square.rename_axis(index="measure", columns=None).reset_index(allow_duplicates=True)


def _shares_in_one_bundle(study: Study) -> pd.DataFrame:
    """A square table, in the leaf order of average linkage."""
    names = study.standings().index
    pairs = study.together[study.together["a"].isin(names) & study.together["b"].isin(names)]
    shares = np.where(np.eye(len(names)), 1.0, np.nan)
    a = names.get_indexer(pairs["a"])
    b = names.get_indexer(pairs["b"])
    shares[a, b] = shares[b, a] = pairs["together"]
    order = hierarchy.leaves_list(hierarchy.linkage(squareform(1 - np.nan_to_num(shares)), "average"))
    return pd.DataFrame(shares, names, names).iloc[order, order]
