"""The statements that a paper would take from the results, and which of them differ between two runs."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from rocequiv._base.text import counted
from rocequiv.verification.tables import TOLERANCE, row_name

# For each table, the columns that hold a conclusion, and what the message calls it.
_CONCLUSIONS = {
    "ranks.tsv": {"recommended": "the recommendation", "shortlist": "the shortlist"},
    "pairs.tsv": {"verdict": "the verdicts on pairs"},
    "clusters.tsv": {"class": "the classes"},
    "bundles.tsv": {"bundle": "the bundles"},
    "breakdown.tsv": {"shortlist": "the shortlists of the breakdown"},
    "study_measures.tsv": {
        "recommended": "the study's recommendation",
        "top_group": "the top group on these data sets",
        "top_group_new": "the top group on new data sets",
    },
}
# The tables that order the measures, with the column that does it and its best end.
_LEADERS = {"ranks.tsv": ("value", 1), "study_measures.tsv": ("mean_loss", -1)}


def holds_conclusions(name: str) -> bool:
    return Path(name).name in _CONCLUSIONS


def changed_conclusions(name: str, one: pd.DataFrame, other: pd.DataFrame) -> Iterator[str]:
    """A sentence for each kind of conclusion that differs. The tables are from `read_result`."""
    if len(one.index.symmetric_difference(other.index)):
        yield f"what is compared ({name})"
        return
    other = other.loc[one.index]
    file = Path(name).name
    if file in _LEADERS:
        yield from _changed_leaders(name, one, other, *_LEADERS[file])
    for column, subject in _CONCLUSIONS[file].items():
        if column in one and column in other:
            changed = one.index[one[column] != other[column]]
            if len(changed):
                example = row_name(one.index, changed[0])
                yield f"{subject} ({counted(len(changed), 'row')} of {name}, such as {example})"


def _changed_leaders(
    name: str, one: pd.DataFrame, other: pd.DataFrame, column: str, sign: int
) -> Iterator[str]:
    """Measures within rounding of the best share the lead, so that a swap among them changes nothing."""
    for criterion in one.index.unique("criterion"):
        leaders = []
        for table in (one, other):
            values = sign * table.xs(criterion, level="criterion")[column]
            leaders.append(set(values.index[np.isclose(values, values.max(), rtol=0, atol=TOLERANCE)]))
        if leaders[0] and leaders[1] and leaders[0].isdisjoint(leaders[1]):
            yield f"the best measure by {criterion} ({min(leaders[0])} against {min(leaders[1])} in {name})"
