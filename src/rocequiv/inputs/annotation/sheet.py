"""The rows and columns of the sheet."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rocequiv._base.errors import InputError
from rocequiv._base.files import digest
from rocequiv.inputs.annotation.options import AnnotationOptions
from rocequiv.inputs.annotation.sampling import draw_sample, random_numbers, top_shares
from rocequiv.measures import orient
from rocequiv.tables.drawn import Draw, FilledSheet, Round
from rocequiv.tables.labels import NO_LABEL
from rocequiv.tables.names import DRAWN

_COUNTS = ["f", "f1", "f2", "N"]

Examples = Callable[[pd.DataFrame], list[list[str]]]


@dataclass(frozen=True)
class EarlierLabels:
    """The rows that have labels already, indexed by their positions in the whole list.

    `votes` has one column per annotator. `chances` are those with which the rows came to be labelled.
    """

    votes: pd.DataFrame
    chances: pd.Series
    sheet: FilledSheet


def key_columns(candidates: pd.DataFrame) -> list[str]:
    """The columns by which a row of the sheet is found in the whole list again."""
    for columns in (["w1", "w2"], ["expression"], ["id"]):
        if set(columns) <= set(candidates) and not candidates.duplicated(columns).any():
            return columns
    raise InputError("A sheet to label needs words, or an id that no two rows share. See input.columns.id.")


def sheet_of(
    candidates: pd.DataFrame,
    scores: pd.DataFrame,
    options: AnnotationOptions,
    seed: int,
    examples_of: Examples | None = None,
    *,
    directions: dict[str, str] | None = None,
    earlier: EarlierLabels | None = None,
) -> pd.DataFrame:
    """The words, labels to fill in, examples of use and, unless the sheet is blind, counts and scores."""
    lines = options.examples if examples_of else 0
    cells = None
    if options.sample or options.blind or earlier:
        draw = Draw(0, len(candidates), seed, options.blind, lines, options.design)
        oriented = orient(scores, directions or {})
        cells = _drawn_cells(candidates, oriented, draw, options.sample or len(candidates), earlier)
        rows = cells.index
    elif "f" in candidates:
        rows = candidates.sort_values("f", ascending=False, kind="stable").index
    else:
        rows = candidates.index

    chosen = candidates.loc[rows]
    keys = key_columns(candidates)
    parts = [chosen[keys], _label_columns(rows, options, earlier)]
    if examples_of:
        examples = [shown + [""] * (lines - len(shown)) for shown in examples_of(chosen)]
        parts.append(pd.DataFrame(examples, rows, [f"example_{line + 1}" for line in range(lines)]))
    if options.blind:
        parts.append(chosen.drop(columns=[*keys, *_COUNTS], errors="ignore"))
    else:
        parts += [chosen.drop(columns=keys), scores.loc[rows]]
    if cells is not None:
        parts.append(cells.rename(DRAWN))
    return pd.concat(parts, axis=1)


def _label_columns(rows: pd.Index, options: AnnotationOptions, earlier: EarlierLabels | None) -> pd.DataFrame:
    """With earlier labels the sheet keeps their annotators, so that all rows are judged alike."""
    if not earlier:
        return pd.DataFrame("", rows, options.label_columns)
    votes = earlier.votes.reindex(rows, fill_value=NO_LABEL)
    names = replace(options, annotators=votes.shape[1]).label_columns
    return votes.astype(object).where(votes != NO_LABEL, "").set_axis(names, axis=1)


def _drawn_cells(
    candidates: pd.DataFrame, oriented: pd.DataFrame, draw: Draw, size: int, earlier: EarlierLabels | None
) -> pd.Series:
    """The record of each row of the sheet: the new rows, shuffled, and then those with earlier labels."""
    keys = candidates[key_columns(candidates)]
    numbers = random_numbers(keys, draw.seed)
    shares = top_shares(oriented)
    counts = candidates[[name for name in _COUNTS if name in candidates]]
    whole_list = digest([keys.to_numpy().tolist(), counts.to_numpy().tolist()])[:8]
    draw = replace(draw, fingerprint=f"{whole_list}-{digest(sorted(oriented))[:4]}")

    labelled = candidates.index.isin(earlier.votes.index if earlier else [])
    if labelled.all():
        raise InputError(
            "Every candidate has a label, so there is nothing to draw. "
            "To analyse the labels, set annotation.further to false."
        )
    rounds = _earlier_rounds(earlier.sheet, draw, numbers) if earlier else ()
    sample = draw_sample(numbers, shares, size, draw.design, labelled, rounds)
    if earlier:
        # A label that was not drawn, such as one at the top of a list, has the chance 1.
        sample.earlier[earlier.chances.index] = earlier.chances
    chance = np.maximum(sample.chance, sample.earlier)

    # The order must be independent of the draw, or the top of a sheet would be no random sample.
    order = random_numbers(keys.iloc[sample.new], draw.seed, "order", len(sample.rounds))
    rows = [*sample.new[np.argsort(order)], *np.flatnonzero(labelled)]
    draw = replace(draw, sample=len(rows), new=len(sample.new), rounds=sample.rounds)
    cells = [
        draw.cell(number, float(chance[row]), float(sample.earlier[row]))
        for number, row in enumerate(rows, start=1)
    ]
    return pd.Series(cells, index=rows)


def _earlier_rounds(sheet: FilledSheet, draw: Draw, numbers: np.ndarray) -> tuple[Round, ...]:
    """The rounds behind the earlier labels, provided that they were drawn from this list with this seed."""
    before = sheet.draw
    if not before:
        return ()
    if before.seed != draw.seed:
        raise InputError(f"The earlier sheet was drawn with the seed {before.seed}. Set seed to that.")
    old_list, _, old_measures = before.fingerprint.partition("-")
    new_list, _, new_measures = draw.fingerprint.partition("-")
    if before.population != draw.population or old_list not in ("", new_list):
        raise InputError(
            f"The earlier sheet was drawn from another list ({before.population:,} candidates; this one has "
            f"{draw.population:,}). Use the same input and the same settings for extracting and filtering."
        )
    if any(each.top for each in before.rounds) and old_measures != new_measures:
        raise InputError(
            "The earlier sheet favours the tops of other measures' lists. "
            "Draw with the same measures as then. The analysis may use any measures."
        )
    if not before.rounds:  # a sheet of version 0.1.0 took the smallest random numbers
        threshold = np.append(np.sort(numbers), 1)[min(before.sample, len(numbers))]
        return (Round(float(threshold), 0.0, sheet.filled),)
    return (*before.rounds[:-1], replace(before.rounds[-1], filled=sheet.filled))
