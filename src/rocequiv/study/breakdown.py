"""The analyses' breakdowns side by side: each level, such as a category, in each data set."""

import pandas as pd

from rocequiv.study.pooling import means
from rocequiv.study.results import Study

# These are broken down by default. The category, and any column that the user named, say more.
_LESS_TELLING = ("pos", "relation", "frequency")


def leading_column(study: Study) -> str | None:
    """The most telling column of the breakdown. One whose levels recur in several data sets comes first."""
    rows = _comparable_rows(study)
    recurs = rows.groupby(["by", "level"])["dataset"].nunique().groupby("by").max() > 1

    def order(by: str) -> tuple[bool, bool, int]:
        return by != "category", not recurs[by], _LESS_TELLING.index(by) if by in _LESS_TELLING else -1

    return min(rows["by"].unique(), key=order, default=None)


def by_level(study: Study, by: str) -> pd.DataFrame:
    """Each measure's mean `value` and `loss` in each `level` and `dataset`. The commonest levels come first.

    `shortlist` says whether it is on the level's shortlist in all analyses of the data set, and `is_behind`
    whether it is on none.
    """
    rows = _comparable_rows(study)
    rows = rows[rows["by"] == by]
    best = rows.groupby(["analysis", "level"])["value"].transform("max")
    table = means(
        rows.assign(loss=best - rows["value"]),
        ["level", "dataset", "measure"],
        ["value", "loss", "shortlist"],
    )
    table["is_behind"] = table["shortlist"] == 0
    table["shortlist"] = table["shortlist"] == 1
    datasets = table.groupby("level")["dataset"].transform("nunique")
    return table.loc[datasets.sort_values(ascending=False, kind="stable").index].reset_index(drop=True)


def _comparable_rows(study: Study) -> pd.DataFrame:
    """Each analysis has its own bands of frequency. Only those that most data sets have can be compared."""
    rows = study.leading(study.breakdown)
    datasets = rows.groupby(["by", "level"])["dataset"].transform("nunique")
    return rows[(rows["by"] != "frequency") | (datasets > len(study.datasets) / 2)]


def level_title(by: str, level: str) -> str:
    """A level that is a number or a band needs its column's name."""
    return f"{by} {level}" if level[:1].isdigit() else level
