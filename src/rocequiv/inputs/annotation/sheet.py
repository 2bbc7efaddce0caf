"""The rows and columns of the sheet."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from rocequiv.inputs.annotation.options import AnnotationOptions
from rocequiv.inputs.annotation.sampling import Draw, random_order
from rocequiv.tables.names import DRAWN

_COUNTS = ["f", "f1", "f2", "N"]

Examples = Callable[[pd.DataFrame], list[list[str]]]


def sheet_of(
    candidates: pd.DataFrame,
    scores: pd.DataFrame,
    options: AnnotationOptions,
    seed: int,
    examples_of: Examples | None = None,
) -> pd.DataFrame:
    """The words, empty labels, examples of use and, unless the sheet is blind, counts and scores."""
    is_drawn = bool(options.sample) or options.blind
    rows = random_order(candidates, seed)[: options.sample] if is_drawn else np.arange(len(candidates))
    if not options.blind:
        rows = np.sort(rows)
        rows = rows[np.argsort(-candidates["f"].to_numpy()[rows], kind="stable")]
    chosen = candidates.iloc[rows]
    lines = options.examples if examples_of else 0
    examples = [shown + [""] * (lines - len(shown)) for shown in examples_of(chosen)] if examples_of else None
    parts = [
        chosen[["w1", "w2"]],
        pd.DataFrame("", chosen.index, options.label_columns),
        pd.DataFrame(examples, chosen.index, [f"example_{line + 1}" for line in range(lines)]),
        chosen.drop(columns=["w1", "w2", *_COUNTS * options.blind]),
        *[scores.iloc[rows]] * (not options.blind),
    ]
    if is_drawn:
        draw = Draw(len(rows), len(candidates), seed, options.blind, lines)
        parts.append(pd.DataFrame({DRAWN: str(draw)}, chosen.index))
    return pd.concat(parts, axis=1)
