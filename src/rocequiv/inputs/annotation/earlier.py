"""The labels that a list already has, when further rows are to be drawn from it."""

from collections.abc import Callable

import pandas as pd

from rocequiv._base.errors import InputError
from rocequiv.inputs.annotation.sheet import EarlierLabels, key_columns
from rocequiv.inputs.intake import Intake
from rocequiv.tables import Gold
from rocequiv.tables.drawn import FilledSheet
from rocequiv.tables.names import SAMPLING_WEIGHT


def from_table(whole: pd.DataFrame, labelled: Intake) -> EarlierLabels:
    """`labelled` is the same table, read as for an analysis."""
    frame = labelled.candidates.frame
    sheet = FilledSheet(labelled.drawn)
    weights = frame[SAMPLING_WEIGHT] if sheet.draw and SAMPLING_WEIGHT in frame else 1.0
    votes = labelled.candidates.votes
    return _placed(whole, frame.assign(weight=weights), frame[["label"]] if votes.empty else votes, sheet)


def from_gold(whole: pd.DataFrame, gold: Gold, spell: Callable[[str, str], tuple[str, str]]) -> EarlierLabels:
    """For a corpus. `spell` gives two words as the corpus has them."""
    if not gold.labelled:
        raise InputError(
            f"{gold.place}: a plain list makes all other candidates negative, so there is nothing to draw. "
            "To analyse it, set annotation.further to false."
        )
    sheet = FilledSheet(gold.drawn)
    by_cell = sheet.weights(gaps_are_random=True)  # the gaps are drawn again
    words = [spell(w1, w2) for w1, w2 in zip(gold.frame["w1"], gold.frame["w2"], strict=True)]
    rows = pd.DataFrame(words, columns=["w1", "w2"])
    rows["weight"] = [by_cell[cell] for cell in gold.drawn] if by_cell else 1.0
    return _placed(whole, rows, gold.votes.loc[gold.frame["line"]], sheet)


def _placed(
    whole: pd.DataFrame, rows: pd.DataFrame, votes: pd.DataFrame, sheet: FilledSheet
) -> EarlierLabels:
    keys = key_columns(whole)
    positions = pd.Index(whole.set_index(keys).index.get_indexer(rows.set_index(keys).index))
    found = (positions >= 0) & ~positions.duplicated()
    chances = pd.Series(1 / rows["weight"].to_numpy(), positions)
    return EarlierLabels(votes.set_axis(positions)[found], chances[found], sheet)
