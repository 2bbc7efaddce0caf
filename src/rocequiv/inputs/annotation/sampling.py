"""Drawing the rows of a sheet, evenly or in favour of the tops of the lists, in one round or several.

Each row has a share, and a random number u that depends on its words and the seed alone. The rows with the
smallest u / share are taken. A row's chance is then min(1, t * share), where t is the first ratio that was
not taken (priority sampling: Duffield, Lund and Thorup 2007). Later rounds use the same u and a larger t.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.tables.drawn import Round

Floats = NDArray[np.float64]

_RANK_OFFSET = 100  # the first hundred or so of each list are about equally likely


def random_numbers(keys: pd.DataFrame, seed: int, *purpose: Any) -> Floats:
    """A uniform number for each row, from its words or id. Another `purpose` gives independent ones."""
    texts = (json.dumps([seed, *key, *purpose]) for key in keys.itertuples(index=False, name=None))
    return np.array([int(hashlib.sha256(text.encode()).hexdigest()[:16], 16) / 2**64 for text in texts])


def top_shares(oriented_scores: pd.DataFrame) -> Floats:
    """Half of the sample is spread evenly, and half by how high the measures rank each row."""
    ranks = oriented_scores.sort_index(axis=1).rank(ascending=False, na_option="bottom")
    closeness = (1 / (ranks + _RANK_OFFSET)).mean(axis=1).to_numpy()
    return 0.5 / len(closeness) + 0.5 * closeness / closeness.sum()


def chances_after(round: Round, shares: Floats) -> Floats:
    return np.minimum(1, np.maximum(round.even, round.top * shares))


@dataclass(frozen=True)
class Sample:
    """`new` holds the positions of the rows to label. `chance` and `earlier` are as in `Draw.cell`."""

    new: NDArray[np.intp]
    rounds: tuple[Round, ...]
    chance: Floats
    earlier: Floats


def draw_sample(
    numbers: Floats,
    shares: Floats,
    size: int,
    design: str,
    labelled: NDArray[np.bool_],
    rounds: Sequence[Round] = (),
) -> Sample:
    """Draw `size` rows that have no label, after the earlier `rounds`.

    Rows that an earlier sheet left without a label are always drawn again, and count towards `size`.
    """
    last = rounds[-1] if rounds else Round(0.0, 0.0)
    ratios = numbers / shares if design == "top" else numbers
    left_over = ~labelled & (numbers < chances_after(last, shares) * (1 - 1e-12))
    others = np.flatnonzero(~labelled & ~left_over)
    others = others[np.argsort(ratios[others], kind="stable")]
    count = max(size - int(left_over.sum()), 0)

    if count >= len(others):
        newest = Round(1.0, last.top)
    elif design == "top":
        newest = Round(last.even, max(float(ratios[others[count]]), last.top))
    else:
        newest = Round(max(float(ratios[others[count]]), last.even), last.top)

    earlier = np.zeros(len(numbers))
    for round in rounds:
        earlier += (chances_after(round, shares) - earlier) * round.filled
    new = np.concatenate([np.flatnonzero(left_over), others[:count]])
    return Sample(new, (*rounds, newest), chances_after(newest, shares), earlier)
