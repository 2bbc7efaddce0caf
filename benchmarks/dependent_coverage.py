"""The part of coverage_of_intervals.py for rows that share words."""

from functools import partial

import numpy as np
import pandas as pd
from designs import DIFFERENT, example
from scipy.special import ndtr, ndtri
from simulating import in_parallel
from timing import show

from rocequiv import rank, roc_curve, score
from rocequiv.choice import rank_differences
from rocequiv.equivalence import effect_size
from rocequiv.roc import FPR_GRID, roc_band

MEASURES = ["pmi", "chi_squared", "g2_signed", "log_dice", "t_score", "frequency"]
CRITERIA = ("auroc", "average_precision", "precision_at_100", "partial_auroc")


def misses(column, runs, criteria=CRITERIA):
    """How often intervals miss the example's own values, when one column's words are drawn again."""
    frame = example()
    rng = np.random.default_rng([9, int(column[1])])
    y = frame["label"].to_numpy()
    scores = score(frame, MEASURES)

    def estimates(rows, criterion, **units):
        data = y[rows], scores.iloc[rows].reset_index(drop=True)
        values = rank(*data, criterion=criterion, **units).sort_values("measure").reset_index(drop=True)
        return values, rank_differences(*data, criterion=criterion, **units).rename(
            columns={"difference": "value"}
        )

    truth = {criterion: estimates(np.arange(len(y)), criterion) for criterion in criteria}
    rows_of = list(frame.groupby(column).indices.values())
    missed = []
    for _ in range(runs):
        drawn = [rows_of[word] for word in rng.integers(len(rows_of), size=len(rows_of))]
        rows = np.concatenate(drawn)
        units = frame[["w1", "w2"]].iloc[rows].reset_index(drop=True)
        # A word that is drawn twice counts as two words.
        units[column] = np.repeat(np.arange(len(drawn)), [len(own) for own in drawn])
        for criterion in criteria:
            found = estimates(rows, criterion, dependence=units)
            for kind, own, true in zip(("values", "differences"), found, truth[criterion], strict=True):
                missed.append((criterion, kind, 1 - true["value"].between(own["low"], own["high"]).mean()))
    return pd.DataFrame(missed).groupby([0, 1], sort=False)[2].mean()


def band_and_bound(runs):
    """How often the band holds the true curve, and the bound the true area, under word effects."""
    rng = np.random.default_rng(10)
    (first, second) = DIFFERENT.means
    held = []
    curve = ndtr(first + ndtri(FPR_GRID))
    area = ndtr(second / np.sqrt(2)) - ndtr(first / np.sqrt(2))
    for run in range(runs):
        y, units, scores = DIFFERENT.draw(rng)
        band = roc_band(roc_curve(y, scores[:, 0]), dependence=units)
        bound = effect_size(y, *scores.T, dependence=units, seed=run).area_upper
        held.append([np.all((band.low <= curve) & (curve <= band.high)), bound >= area])
    return np.mean(held, axis=0)


def run(runs):
    columns = ("w1", "w2")
    missed = dict(zip(columns, in_parallel(partial(misses, runs=runs // 10), columns), strict=True))
    met = [
        show(f"{column} resampled, {criterion}, {kind} missed", 100 * share, at_most=7, unit="%")
        for column, shares in missed.items()
        for (criterion, kind), share in shares.items()
    ]
    for what, share in zip(("band", "area bound"), band_and_bound(runs // 10), strict=True):
        met.append(show(f"word effects, {what}", 100 * share, at_least=93, unit="%"))
    return all(met)
