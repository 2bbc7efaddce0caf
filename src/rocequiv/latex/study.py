"""A study's main tables as LaTeX."""

import math
from collections.abc import Callable
from pathlib import Path

from rocequiv._base.files import write_text
from rocequiv.choice.criteria import title
from rocequiv.latex import typeset
from rocequiv.latex.table import Table
from rocequiv.latex.typeset import escape, number, text_column
from rocequiv.study.names import STUDY_LATEX
from rocequiv.study.results import Study

_DATASETS_SIDE_BY_SIDE = 6


def write_study_latex(study: Study, path_of: Callable[[str], Path]) -> None:
    """Write each of `STUDY_LATEX` to the path that `path_of` gives. An empty one is not published."""
    contents = ([_measures(study)], _datasets(study), _pairs(study))
    for name, tables in zip(STUDY_LATEX, contents, strict=True):
        write_text(path_of(name), "".join(table.as_latex(study.settings) for table in tables))


def _measures(study: Study) -> Table:
    return Table(
        label="study-measures",
        caption=f"The {study.noun}s by their mean loss in {title(study.criterion)} against the best of each "
        "analysis, with the loss in their worst data set and the share of shortlists that hold them. Each "
        "data set counts once.",
        columns=text_column(0.33) + "r" * 6,
        head=[[study.noun.title(), "Data sets", "Value", "Rank", "Loss", "Worst", "Shortlisted"]],
        rows=[
            [
                escape(study.titles[row.Index]),
                str(row.datasets),
                number(row.mean_value),
                number(row.mean_rank, 1),
                number(row.mean_loss),
                number(row.worst_loss),
                number(row.shortlisted, 2),
            ]
            for row in study.standings().itertuples()
        ],
    )


def _datasets(study: Study) -> list[Table]:
    """One table for every few data sets."""
    values = study.by_dataset.pivot(index="measure", columns="dataset", values="value")
    values = values.loc[study.standings().index, [name for name in study.datasets if name in values]]
    tables: list[Table] = []
    for start in range(0, values.shape[1], _DATASETS_SIDE_BY_SIDE):
        part = values.iloc[:, start : start + _DATASETS_SIDE_BY_SIDE]
        cells = part.map(number)
        cells = cells.mask(part == part.max(), cells.map(typeset.bold))
        table = Table(
            label=f"study-datasets-{len(tables) + 1}",
            caption=f"The mean {title(study.criterion)} in each data set. The highest is in bold.",
            columns=text_column(0.28) + text_column(0.09) * part.shape[1],
            head=[[study.noun.title(), *map(escape, part)]],
            rows=[[escape(study.titles[name]), *row] for name, row in cells.iterrows()],
        )
        tables.append(table)
    return tables


def _pairs(study: Study) -> list[Table]:
    if study.pairs.empty:
        return []
    best = study.forest_pair()[0]
    table = Table(
        label="study-pairs",
        caption=f"{escape(study.titles[best])} minus each other {study.noun} in {title(study.criterion)}, "
        f"pooled over the data sets: the {typeset.per_cent(study.settings['confidence'])} interval, the "
        "$p$-value after Holm's adjustment over all pairs, and the range to expect on a new data set.",
        columns=text_column(0.28) + "rcrc",
        head=[["Against", "Difference", "Interval", "$p$", "New data set"]],
        rows=[
            [
                escape(study.titles[row.Index]),
                number(row.difference),
                typeset.interval(row.low, row.high),
                _p_value(row.p_holm),
                typeset.interval(row.new_low, row.new_high),
            ]
            for row in study.against(best).sort_values("difference", kind="stable").itertuples()
        ],
    )
    return [table]


def _p_value(p: float) -> str:
    return "--" if math.isnan(p) else typeset.p_value(math.log10(max(p, 1e-300)))
