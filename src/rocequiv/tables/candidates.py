"""Candidates as understood, and candidates.tsv."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import TooFew
from rocequiv._base.options import Direction
from rocequiv.tables import names
from rocequiv.tables.cells import Cells
from rocequiv.tables.gold_match import GoldMatch
from rocequiv.tables.labels import agreement
from rocequiv.tables.options import TableOptions
from rocequiv.tables.ordering import in_file_order, sort_rows
from rocequiv.tables.roles import CELLS, SCORE_MARK, SIGNATURE, is_special
from rocequiv.tables.rows import Rows
from rocequiv.tables.summary import Summary
from rocequiv.tables.tsv import write_tsv

_COUNT_NAMES = {alias for role in SIGNATURE + CELLS for alias in names.ALIASES[role]}


@dataclass(frozen=True, eq=False)
class Candidates:
    """Candidates in canonical order.

    Attributes
    ----------
    frame : any of w1 and w2 or expression, f, f1, f2, N, label (0 or 1), pos, relation and id;
        then, as text, any that mark units, levels of a breakdown, or tell rows apart
    scores : the user's own scores for the same rows, by name, as given; NaN where missing
    directions : for each own score, whether "higher" or "lower" means positive
    summary : what was understood
    origin : each row's line in the file, or its position in the frame given to `from_frame`
    votes : each annotator's 1 or 0 for the same rows; negative where there is none
    """

    frame: pd.DataFrame
    scores: pd.DataFrame
    directions: dict[str, Direction]
    summary: Summary
    origin: NDArray[np.intp]
    votes: pd.DataFrame = field(default_factory=pd.DataFrame)

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        scores: pd.DataFrame | None = None,
        directions: Mapping[str, Direction] | None = None,
        *,
        gold: GoldMatch | None = None,
    ) -> "Candidates":
        """Put valid candidates in canonical order. Rows without a label go, unless no row has one."""
        rows = Rows.of(frame)
        for name, column in () if scores is None else scores.items():
            rows.scores[name] = column.to_numpy(np.float64, na_value=np.nan)[rows.lines] + 0.0
        rows.directions, rows.facts["gold"] = dict(directions or {}), gold
        return cls.from_rows(rows, TableOptions())

    @classmethod
    def from_rows(cls, rows: Rows, options: TableOptions, *, two_classes: bool = False) -> "Candidates":
        """The last step of reading. It uses up `rows`, so that the scores are never held twice."""
        facts = rows.facts
        if options.missing == "drop" and rows.scores:
            facts["incomplete"] = rows.keep(~reduce(np.logical_or, map(np.isnan, rows.scores.values())))
            if not len(rows.lines):
                raise TooFew(f"{rows.place}: no row has every score, as {options.key('missing')} asks.")
        rows.keep(sort_rows(rows.frame, rows.scores))
        if "label" in rows.frame:
            positives = int(rows.frame["label"].sum())
            facts |= {"positives": positives, "negatives": len(rows.lines) - positives}
        if len(rows.votes) > 1:
            facts["agreement"] = agreement(
                np.array([*rows.votes.values()]), [*rows.votes], options.annotators
            )
        own = dict(sorted(rows.scores.items()))
        missing = {name: gaps for name in own if (gaps := int(np.isnan(own[name]).sum()))}
        summary = Summary(len(rows.lines), missing_scores=missing, **facts)
        if two_classes and (why := summary.lack_of_a_class()):
            raise TooFew(f"{rows.place}: {why}")
        columns = {name: rows.frame[name] for name in in_file_order(rows.frame)}
        texts = {name: cells for name, cells in columns.items() if isinstance(cells, Cells)}
        columns |= {name: pd.array(cells.values, str).take(cells.codes) for name, cells in texts.items()}
        index = pd.RangeIndex(len(rows.lines))
        frame, scores, votes = (pd.DataFrame(part, index, copy=False) for part in (columns, own, rows.votes))
        directions = {name: rows.directions.get(name, "higher") for name in own}
        return cls(frame, scores, directions, summary, rows.lines, votes)

    @property
    def score_headers(self) -> dict[str, str]:
        """Each own score's heading in candidates.tsv: its name, marked if that suggests another role."""
        whole = [name for name in self.scores if names.key(name) in _COUNT_NAMES and self._is_whole(name)]

        def needs_mark(name: str) -> bool:
            key = names.key(name)
            if key in _COUNT_NAMES:
                taken = "f" in self.frame and key in ("f", "f1", "f2", "n")
                return taken or (name in whole and len(whole) > 2)
            return "label" not in self.frame if key in names.LABEL_LIKE else is_special(name)

        return {name: name + SCORE_MARK * needs_mark(name) for name in self.scores}

    def _is_whole(self, name: str) -> bool:
        values = self.scores[name].to_numpy()
        return bool(np.any(np.isfinite(values) & (values == np.floor(values))))


def write_candidates(candidates: Candidates, path: str | Path) -> None:
    """Write candidates.tsv: the frame, then the own scores. It is valid input."""
    scores = candidates.scores.rename(columns=candidates.score_headers)
    write_tsv(pd.concat([candidates.frame, scores], axis=1), path)
