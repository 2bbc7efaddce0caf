"""Whether any measure of a study beats chance. If none does, the best of them is only the luckiest."""

import numpy as np
import pandas as pd
from scipy import special

from rocequiv.results import Results
from rocequiv.study.pooling import Design, error_on_these, means


def aurocs_of(results: Results) -> pd.DataFrame:
    """Each `measure` of one analysis, with its `auroc` and the `variance` by which to judge that."""
    rows = []
    for name in results.directions:
        curve = results.curve(name)
        least = variance_of_noise(*curve.ranking.effective_sizes)
        rows.append((name, curve.auroc, max(curve.design_effect * curve.auroc_variance, least)))
    return pd.DataFrame(rows, columns=["measure", "auroc", "variance"])


def variance_of_noise(negatives: float, positives: float) -> float:
    """The variance of a random score's AUROC. A small sample's own estimate is often far below it."""
    return (negatives + positives + 1) / (12 * negatives * positives)


def beats_chance(aurocs: pd.DataFrame, design: Design, *, alpha: float, on_both_sides: bool) -> bool:
    """Whether some measure's mean AUROC is above 0.5, allowing for the number of measures.

    `aurocs` holds the rows of `aurocs_of` for all analyses, each with its `dataset`. Where directions were
    chosen from the data, a measure has had a chance `on_both_sides`.
    """
    by_dataset = means(aurocs, ["measure", "dataset"], ["auroc", "variance"])
    values = design.spread_out(by_dataset, "measure", "auroc").to_numpy()
    error, df = error_on_these(design.spread_out(by_dataset, "measure", "variance").to_numpy(), design)
    p = special.stdtr(df, (0.5 - np.nanmean(values, axis=1)) / error)
    tries = len(values) * (2 if on_both_sides else 1)
    return bool((p <= alpha / tries).any())
