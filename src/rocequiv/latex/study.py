"""A study's main tables as LaTeX."""

import math
from collections.abc import Callable
from pathlib import Path

from rocequiv._base.files import write_text
from rocequiv.choice.criteria import title
from rocequiv.latex import typeset
from rocequiv.latex.typeset import escape, number
from rocequiv.study.names import STUDY_LATEX
from rocequiv.study.results import Study

_COLUMNS = 6  # data sets side by side


def write_study_latex(study: Study, path_of: Callable[[str], Path]) -> None:
    for name, text in zip(STUDY_LATEX, (_measures(study), _datasets(study), _pairs(study)), strict=True):
        write_text(path_of(name), text)


def _measures(study: Study) -> str:
    rows = [
        [
            *(
                escape(study.titles[row.Index]),
                str(row.datasets),
                number(row.mean_value),
                number(row.mean_rank, 1),
            ),
            *(number(row.mean_loss), number(row.worst_loss), number(row.shortlisted, 2)),
        ]
        for row in study.standings().itertuples()
    ]
    caption = (
        f"The {study.noun}s by their mean loss in {title(study.criterion)} "
        "against each analysis's best, with "
        "the loss in their worst data set and the share of shortlists "
        "that hold them. Each data set counts once."
    )
    head = [[study.noun.title(), "Data sets", "Value", "Rank", "Loss", "Worst", "Shortlisted"]]
    return typeset.long_table("study-measures", caption, typeset.text_column(0.33) + "r" * 6, head, rows)


def _datasets(study: Study) -> str:
    values = study.by_dataset.pivot(index="measure", columns="dataset", values="value")
    values, tables = (
        values.loc[study.standings().index, [name for name in study.datasets if name in values]],
        [],
    )
    for part, start in enumerate(range(0, values.shape[1], _COLUMNS), start=1):
        own = values.iloc[:, start : start + _COLUMNS]
        rows = [
            [
                escape(study.titles[name]),
                *(_bold(number(x), x == best) for x, best in zip(row, own.max(), strict=True)),
            ]
            for name, row in own.iterrows()
        ]
        caption = f"The mean {title(study.criterion)} in each data set, the highest in bold."
        columns = typeset.text_column(0.28) + typeset.text_column(0.09) * own.shape[1]
        head = [[study.noun.title(), *map(escape, own)]]
        tables.append(typeset.long_table(f"study-datasets-{part}", caption, columns, head, rows))
    return "".join(tables)


def _bold(text: str, is_bold: bool) -> str:
    return rf"\textbf{{{text}}}" if is_bold else text


def _pairs(study: Study) -> str:
    best = study.forest_pair()[0]
    pairs = study.against(best)
    rows = [
        [
            *(escape(study.titles[row.Index]), number(row.difference), typeset.interval(row.low, row.high)),
            "--" if math.isnan(row.p_holm) else typeset.p_value(math.log10(max(row.p_holm, 1e-300))),
            typeset.interval(row.new_low, row.new_high),
        ]
        for row in pairs.sort_values("difference", kind="stable").itertuples()
    ]
    caption = (
        f"{escape(study.titles[best])} less each other {study.noun} in {title(study.criterion)}, pooled over "
        f"data sets: the {typeset.per_cent(study.settings['confidence'])} "
        "interval, the $p$-value after Holm's "
        "adjustment over all pairs, and the range to expect on a new data set."
    )
    head = [["Against", "Difference", "Interval", "$p$", "New data set"]]
    return typeset.long_table("study-pairs", caption, typeset.text_column(0.28) + "rcrc", head, rows)
