"""Drawing candidates at random, and the record of the draw that travels in the sheet."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_RECORD = re.compile(r"(\d{1,9}) of (\d{1,12}) / seed (\d{1,40}) / (blind|with scores) / examples (\d{1,2})")


def random_order(candidates: pd.DataFrame, seed: int) -> NDArray[np.intp]:
    """Row positions, of which the first n are a simple random sample for every n.

    A candidate's lot depends on its words and the seed alone, so labels stay of use when the list changes.
    """
    pairs = zip(candidates["w1"].tolist(), candidates["w2"].tolist(), strict=True)
    lots = [hashlib.sha256(json.dumps([seed, *pair]).encode()).hexdigest()[:16] for pair in pairs]
    return np.argsort(lots, kind="stable")


@dataclass(frozen=True)
class Draw:
    """How a sheet came about. Every row repeats it, so that it survives sorting and any file format."""

    sample: int
    population: int
    seed: int
    blind: bool
    examples: int

    def __str__(self) -> str:
        view = "blind" if self.blind else "with scores"
        return f"{self.sample} of {self.population} / seed {self.seed} / {view} / examples {self.examples}"


def recorded_draw(cells: Sequence[str]) -> dict[str, Any] | None:
    """The draw that a filled sheet's labelled rows record, and how many are `labelled`; or else None.

    Rows of sheets that differ only in size are one draw, the larger. Other mixtures are none.
    """
    found = [_RECORD.fullmatch(cell.strip()) for cell in set(cells)]
    records = [match.groups() for match in found if match]
    if len(records) < len(found) or len({record[1:3] for record in records}) != 1:
        return None
    sizes, populations, seeds, views, examples = zip(*records, strict=True)
    sample, shown = max(map(int, sizes)), min(map(int, examples))
    draw = Draw(sample, int(populations[0]), int(seeds[0]), set(views) == {"blind"}, shown)
    return asdict(draw) | {"labelled": len(cells)}
