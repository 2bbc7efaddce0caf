"""Candidates as understood, and candidates.tsv."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.errors import TooFew
from rocequiv._base.options import Direction
from rocequiv.tables import names
from rocequiv.tables.cells import Cells
from rocequiv.tables.directions import settle_directions
from rocequiv.tables.gold_match import GoldMatch
from rocequiv.tables.labels import agreement
from rocequiv.tables.missing import blank_out_codes, drop_incomplete, gaps_by_score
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
    frame : any of w1 and w2 or expression, f, f1, f2, N, label (0 or 1), pos, relation, id and
        sampling_weight; and, as text, grouping columns, breakdown columns and those that tell rows apart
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
        rows.directions = dict(directions or {})
        rows.facts["gold"] = gold
        return cls.from_rows(rows, TableOptions(missing="lowest"))

    @classmethod
    def from_rows(cls, rows: Rows, options: TableOptions, *, two_classes: bool = False) -> "Candidates":
        """The last step of reading. It uses up `rows`, so that the scores are never held twice."""
        blank_out_codes(rows, options)
        settle_directions(rows, options)
        if options.missing == "drop" or (options.missing is None and "label" in rows.frame):
            drop_incomplete(rows, options)
        rows.keep(sort_rows(rows.frame, rows.scores))
        summary = _summary_of(rows, options)
        if two_classes and (reason := summary.lack_of_a_class()):
            raise TooFew(f"{rows.place}: {reason}")
        columns = {name: _for_pandas(rows.frame[name]) for name in in_file_order(rows.frame)}
        scores = dict(sorted(rows.scores.items()))
        index = pd.RangeIndex(len(rows.lines))
        return cls(
            frame=pd.DataFrame(columns, index, copy=False),
            scores=pd.DataFrame(scores, index, copy=False),
            directions={name: rows.directions[name] for name in scores},
            summary=summary,
            origin=rows.lines,
            votes=pd.DataFrame(rows.votes, index, copy=False),
        )

    @property
    def score_headers(self) -> dict[str, str]:
        """Each own score's heading in candidates.tsv: its name, marked if that suggests another role."""
        like_counts = [
            name for name in self.scores if names.key(name) in _COUNT_NAMES and self._is_whole(name)
        ]

        def needs_mark(name: str) -> bool:
            key = names.key(name)
            if key in _COUNT_NAMES:
                is_taken = "f" in self.frame and key in ("f", "f1", "f2", "n")
                return is_taken or (name in like_counts and len(like_counts) > 2)
            if key in names.LABEL_LIKE:
                return "label" not in self.frame
            return is_special(name)

        return {name: name + SCORE_MARK if needs_mark(name) else name for name in self.scores}

    def _is_whole(self, name: str) -> bool:
        values = self.scores[name].to_numpy()
        return bool(np.any(np.isfinite(values) & (values == np.floor(values))))


def _summary_of(rows: Rows, options: TableOptions) -> Summary:
    facts = dict(rows.facts)
    if "label" in rows.frame:
        facts["positives"] = int(rows.frame["label"].sum())
        facts["negatives"] = len(rows.lines) - facts["positives"]
    if len(rows.votes) > 1:
        votes = np.array(list(rows.votes.values()))
        facts["agreement"] = agreement(votes, list(rows.votes), options.annotators)
    return Summary(len(rows.lines), missing_scores=gaps_by_score(rows), **facts)


def _for_pandas(column: Any) -> Any:
    return pd.array(column.values, str).take(column.codes) if isinstance(column, Cells) else column


def write_candidates(candidates: Candidates, path: str | Path) -> None:
    """Write candidates.tsv: the frame, then the own scores. It is valid input."""
    scores = candidates.scores.rename(columns=candidates.score_headers)
    write_tsv(pd.concat([candidates.frame, scores], axis=1), path)
