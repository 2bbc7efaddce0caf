"""A study's main tables as LaTeX."""

import math
from collections.abc import Callable
from pathlib import Path

import pandas as pd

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
    words = study.words
    standings = study.standings()
    top_groups = {"top_group": "Here"}
    caption = (
        f"The {study.noun}s by their mean loss in {title(study.criterion)} against each analysis's best: "
        f"the mean value with its {_confidence(study)} interval, the mean loss, the loss in their worst "
        f"{words.one}, and the mean rank. Each {words.one} counts once. The top group holds those that could "
        f"be the best on these {words.many} (Here)"
    )
    if standings["top_group_new"].notna().any():
        top_groups["top_group_new"] = "New"
        caption += ", or on new ones like them (New)"
    caption += "."
    if study.recommended:
        caption += f" The recommended {study.noun} is in bold."
    if not standings["everywhere"].all():
        caption += f" A dagger marks one that only some {words.many} have."
    rows = []
    for measure, row in standings.iterrows():
        name = escape(study.titles[measure])
        if measure == study.recommended:
            name = typeset.bold(name)
        if not row["everywhere"]:
            name += r"$^\dagger$"
        rows.append(
            [
                name,
                number(row["mean_value"]),
                typeset.interval(row["mean_low"], row["mean_high"]),
                number(row["mean_loss"]),
                number(row["worst_loss"]),
                number(row["mean_rank"], 1),
                *(_yes_or_no(row[column]) for column in top_groups),
            ]
        )
    head = [study.noun.title(), "Value", "Interval", "Loss", "Worst", "Rank"]
    return Table(
        label="study-measures",
        caption=caption,
        columns=text_column(0.3) + "rcrrr" + "c" * len(top_groups),
        head=[
            [""] * len(head) + [typeset.spanning("Top group", len(top_groups))],
            [*head, *top_groups.values()],
        ],
        rows=rows,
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
            caption=f"The mean {title(study.criterion)} in each {study.words.one}. The highest is in bold.",
            columns=text_column(0.28) + text_column(min(0.15, 0.54 / part.shape[1])) * part.shape[1],
            head=[[study.noun.title(), *(escape(study.words.title(name)) for name in part)]],
            rows=[[escape(study.titles[name]), *row] for name, row in cells.iterrows()],
        )
        tables.append(table)
    return tables


def _pairs(study: Study) -> list[Table]:
    """The recommended measure against each other one. A study of one scorer has no such table."""
    if not study.forest_pair():
        return []
    first = study.forest_pair()[0]
    pairs = study.against(first).sort_values("difference", kind="stable")
    asks_about_new = pairs["p_value"].notna().any()
    rows = []
    for row in pairs.itertuples():
        cells = [escape(study.titles[row.Index]), number(row.difference), f"{row.wins}:{row.losses}"]
        cells += [typeset.interval(row.here_low, row.here_high), _p_value(row.here_p_value)]
        if asks_about_new:
            cells += [typeset.interval(row.low, row.high), _p_value(row.p_value)]
        rows.append(cells)
    many = study.words.many
    questions = [f"These {many}", f"New {many}"] if asks_about_new else [f"These {many}"]
    table = Table(
        label="study-pairs",
        caption=f"{escape(study.titles[first])} minus each other {study.noun} in {title(study.criterion)}: "
        f"the mean difference, the numbers of {many} won and lost, the {_confidence(study)} interval and "
        "the unadjusted $p$-value.",
        columns=text_column(0.21 if asks_about_new else 0.33) + "rc" + "cr" * len(questions),
        head=[
            ["", "", "", *(typeset.spanning(question, 2) for question in questions)],
            ["Against", "Mean", "Won", *["Interval", "$p$"] * len(questions)],
        ],
        rows=rows,
    )
    return [table]


def _confidence(study: Study) -> str:
    return typeset.per_cent(study.settings["confidence"])


def _yes_or_no(value: bool | None) -> str:
    if pd.isna(value):
        return "--"
    return "yes" if value else "no"


def _p_value(p: float) -> str:
    return "--" if math.isnan(p) else typeset.p_value(math.log10(max(p, 1e-300)))
