"""How often the band and the intervals of a single curve hold the truth, by seeded simulation.

Negatives score N(0, 1) and positives N(mean, 1); tied scores are those numbers cut into levels.
Usage: python benchmarks/coverage_of_intervals.py [RUNS]
"""

import sys
from collections import defaultdict

import dependent_coverage
import numpy as np
from scipy.special import ndtr, ndtri
from timing import show

from rocequiv.roc import FPR_GRID, Resamples, roc_curve, summarise

NEGATIVES = 2000
POSITIVES = 500
LEVEL = 0.05
POWER = 0.95
LENGTHS = (100, 500, 1000, 2000)
CASES = {  # the positives' mean, and the cuts between levels
    "continuous": (1.2, None),
    "tied like counts": (1.2, np.log(np.arange(1, 5000) / 1.5)),  # floor(1.5 exp(x))
    "five levels": (1.2, np.array([-0.5, 0.3, 1, 1.8])),
    "two levels": (1.2, np.array([0.6])),
}


def true_curve(mean, cuts):
    """FPR and TPR at the corners of the population's curve, or densely if it is smooth."""
    cuts = np.linspace(-7, 9, 100_001) if cuts is None else cuts
    thresholds = np.concatenate([[np.inf], cuts[::-1], [-np.inf]])
    return ndtr(-thresholds), ndtr(mean - thresholds)


def coverage(mean, cuts, runs, negatives=NEGATIVES, positives=POSITIVES):
    """The share of runs in which each 95% interval holds its true value."""
    fpr, tpr = true_curve(mean, cuts)
    area = np.trapezoid(tpr, fpr)
    on_grid = np.interp(FPR_GRID, fpr, tpr)
    listed = negatives * fpr + positives * tpr
    precision = {n: positives * np.interp(n, listed, tpr) / n for n in (*LENGTHS, positives)}
    point_truths = {
        "TPR at the level": (0, "curve_tpr", np.interp(LEVEL, fpr, tpr)),
        "FPR at the power": (1, "curve_fpr", np.interp(POWER, tpr, fpr)),
        "break-even": (-1, "curve_tpr", precision[positives]),
    }
    if cuts is None:  # among a few levels, an interval for a threshold is nearly always right
        point_truths["threshold at the level"] = (0, "threshold", -ndtri(LEVEL))
        point_truths["threshold at the power"] = (1, "threshold", mean - ndtri(POWER))

    def holds(row, name, truth):
        return row[f"{name}_low"] <= truth <= row[f"{name}_high"]

    rng = np.random.default_rng(2010)
    held = defaultdict(int)
    for number in range(runs):
        labels = rng.random(negatives + positives) < positives / (negatives + positives)
        resamples = Resamples(labels, seed=number)
        scores = rng.normal(mean * labels)
        curve = roc_curve(labels, scores if cuts is None else np.searchsorted(cuts, scores))
        found = summarise(curve, resamples, level=LEVEL, power=POWER, n_best=LENGTHS)
        held["band"] += np.all((found.band_low <= on_grid) & (on_grid <= found.band_high))
        held["AUROC"] += holds(found.row, "auroc", area)
        for what, (index, name, truth) in point_truths.items():
            held[what] += holds(found.operating_points[index], name, truth)
        for row in found.n_best:
            held[f"precision of the {row['n']} best"] += holds(row, "precision", precision[row["n"]])
    return {what: count / runs for what, count in held.items()}


def run(runs):
    """Print every coverage, and return whether all lie between 93% and 98%.

    A coverage has a standard error of 0.5 points at 2,000 runs; far fewer runs will miss by chance.
    """
    met = [
        show(f"{case}, {what}", 100 * share, at_least=93, at_most=98, unit="%")
        for case, (mean, cuts) in CASES.items()
        for what, share in coverage(mean, cuts, runs).items()
    ]
    return all(met)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    sys.exit(not all([run(runs), dependent_coverage.run(runs)]))
