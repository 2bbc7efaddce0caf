"""Missing scores, and leaving out the rows that have one."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import TooFew
from rocequiv.tables import names, numbers
from rocequiv.tables.options import TableOptions, as_list
from rocequiv.tables.rows import Rows


def blank_out_codes(rows: Rows, options: TableOptions) -> None:
    """Apply `input.missing_values` where it is a map from scores to their own codes."""
    if not isinstance(options.missing_values, Mapping):
        return
    for pattern, codes in options.missing_values.items():
        amounts = [numbers.value_of(str(code)) for code in as_list(codes)]
        for name, values in rows.scores.items():
            if names.matches(pattern, name):
                values[np.isin(values, amounts)] = np.nan


def gaps_by_score(rows: Rows) -> dict[str, int]:
    """How many values each score lacks, for those that lack any."""
    gaps = {name: int(np.isnan(rows.scores[name]).sum()) for name in sorted(rows.scores)}
    return {name: number for name, number in gaps.items() if number}


def partly_missing(rows: Rows) -> dict[str, int]:
    """As `gaps_by_score`, without the scores that have no value at all. A run leaves those out."""
    return {name: gaps for name, gaps in gaps_by_score(rows).items() if gaps < len(rows.lines)}


def complete_rows(rows: Rows, scores: Mapping[str, int]) -> NDArray[np.bool_]:
    """The rows that have a value for each of these scores."""
    complete = np.ones(len(rows.lines), bool)
    for name in scores:
        complete &= ~np.isnan(rows.scores[name])
    return complete


def drop_incomplete(rows: Rows, options: TableOptions) -> None:
    gaps = partly_missing(rows)
    rows.facts["incomplete_by_score"] = gaps
    rows.facts["incomplete"] = rows.keep(complete_rows(rows, gaps))
    if gaps and not len(rows.lines):
        raise TooFew(
            f"{rows.place}: no row has every score. "
            f"To rank missing scores lowest, set {options.key('missing')} to lowest."
        )
