"""Candidates as understood, and candidates.tsv."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.options import Direction
from rocequiv.tables import names
from rocequiv.tables.labels import NO_LABEL
from rocequiv.tables.ordering import FRAME_COLUMNS, NUMBER_COLUMNS, canonical_order
from rocequiv.tables.roles import CELLS, SCORE_MARK, SIGNATURE, is_special
from rocequiv.tables.summary import GoldMatch, Summary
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
    """

    frame: pd.DataFrame
    scores: pd.DataFrame
    directions: dict[str, Direction]
    summary: Summary
    origin: NDArray[np.intp]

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
        own = pd.DataFrame(index=frame.index) if scores is None else scores[sorted(scores)].astype(np.float64)
        if "label" in frame:
            labels = frame["label"].astype(np.float64).fillna(NO_LABEL)
            frame = frame.assign(label=labels) if (labels != NO_LABEL).any() else frame.drop(columns="label")
        kept = [name for name in (*FRAME_COLUMNS, "category") if name in frame]
        frame = frame[kept].astype({name: np.int64 if name in NUMBER_COLUMNS else str for name in kept})
        order = canonical_order(frame, own)
        positives = negatives = None
        if "label" in frame:
            order = order[frame["label"].to_numpy()[order] != NO_LABEL]
            positives = int((frame["label"] == 1).sum())
            negatives = len(order) - positives
        return cls(
            frame.iloc[order].reset_index(drop=True),
            own.iloc[order].reset_index(drop=True) + 0.0,
            {name: (directions or {}).get(name, "higher") for name in own},
            Summary(len(order), positives, negatives, unlabelled=len(frame) - len(order), gold=gold),
            order,
        )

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
