"""How often the band and the intervals of a curve hold the truth, by seeded simulation.

Negatives score N(0, 1) and positives N(1.2, 1), and a fifth of the rows are positive on average. Tied scores
are those numbers cut into levels. Usage: python benchmarks/coverage_of_intervals.py [RUNS]
"""

import sys
from dataclasses import dataclass
from functools import cached_property, partial

import dependent_coverage
import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri
from simulating import in_parallel
from timing import show

from rocequiv.equivalence import TestOptions
from rocequiv.equivalence.api import make_scorers
from rocequiv.equivalence.effects import effect, resampling_error
from rocequiv.equivalence.scorer import Pair
from rocequiv.roc import FPR_GRID, Resamples, RocCurve, summarise
from rocequiv.roc.resampling import tpr_on_grid

ROWS = 2500
PREVALENCE = 0.2
MEAN = 1.2
SECOND_MEAN = 1.35  # of a second scorer, for the area between two curves
RESAMPLES = 192  # fewer than the default, to save time
LEVEL = 0.05
POWER = 0.95
LENGTHS = (100, 500, 2000)
CHOSEN = ("youden", "closest_to_corner", "f1")
SIMULTANEOUS = ("band", "error of the area between curves")


@dataclass(frozen=True)
class Case:
    """How a sample is made.

    `cuts` turn the scores into levels. `units` has the number of units in each grouping column, and each
    column explains `share` of the variance. With `is_sampled`, rows are drawn by their first score.
    """

    name: str
    cuts: tuple | None = None
    units: tuple = ()
    share: float = 0.15
    is_sampled: bool = False

    @property
    def list_size(self):
        return 4 * ROWS if self.is_sampled else ROWS

    def draw(self, rng):
        """Labels, two columns of scores, the units or None, and the sampling weights or None."""
        labels = rng.random(self.list_size) < PREVALENCE
        noise = np.sqrt(1 - self.share * len(self.units)) * rng.normal(size=(self.list_size, 3))
        units = {}
        for column, count in enumerate(self.units):
            sizes = 1 / np.arange(10, count + 10)  # unequal, as words are
            units[column] = rng.choice(count, self.list_size, p=sizes / sizes.sum())
            effects = rng.normal(size=(3, count, 3))
            by_class = effects[0] + effects[1:]
            noise += np.sqrt(self.share / 2) * by_class[labels.astype(int), units[column]]
        scores = 0.8 * noise[:, :1] + 0.6 * noise[:, 1:] + np.outer(labels, [MEAN, SECOND_MEAN])
        if self.is_sampled:
            chances = np.where(scores[:, 0] > 1.5, 0.6, 0.15)
            drawn = rng.random(self.list_size) < chances
            return labels[drawn], scores[drawn], None, 1 / chances[drawn]
        if self.cuts:
            scores = np.searchsorted(self.cuts, scores)
        return labels, scores, units or None, None

    def true_curve(self, mean=MEAN):
        """The population's thresholds, FPR and TPR: at its corners, or densely if it is smooth."""
        cuts = np.array(self.cuts) if self.cuts else np.linspace(-7, 9, 20_001)
        thresholds = np.concatenate([[np.inf], cuts[::-1], [-np.inf]])
        return thresholds, ndtr(-thresholds), ndtr(mean - thresholds)

    def true_rates(self, threshold):
        """The population's rates under the rule score >= threshold."""
        if self.cuts:
            threshold = [-np.inf, *self.cuts, np.inf][int(min(threshold, len(self.cuts) + 1))]
        tpr = ndtr(MEAN - threshold)
        spc = ndtr(threshold)
        tp = PREVALENCE * tpr
        tn = (1 - PREVALENCE) * spc
        called = tp + (1 - PREVALENCE) - tn
        return {"tpr": tpr, "spc": spc, "ppv": tp / called, "npv": tn / (1 - called)}

    @cached_property
    def truths(self):
        """For each interval, its true value, the point or list that has it, and its column."""
        thresholds, fpr, tpr = self.true_curve()
        listed = (1 - PREVALENCE) * fpr + PREVALENCE * tpr
        truths = {
            "AUROC": (np.trapezoid(tpr, fpr), "curve", "auroc"),
            "TPR at level 5%": (np.interp(LEVEL, fpr, tpr), "rough_translation", "curve_tpr"),
            "FPR at power 95%": (np.interp(POWER, tpr, fpr), "fine_translation", "curve_fpr"),
            "break-even": (np.interp(PREVALENCE, listed, tpr), "break_even", "curve_tpr"),
        }
        for n in LENGTHS:
            share = n / self.list_size
            precision = PREVALENCE * np.interp(share, listed, tpr) / share
            truths[f"precision of the {n} best"] = (precision, n, "precision")
        if not self.cuts:  # among a few levels, an interval for a threshold is nearly always right
            best = {
                "youden": np.argmax(tpr - fpr),
                "closest_to_corner": np.argmin(fpr**2 + (1 - tpr) ** 2),
                "f1": np.argmax(tpr / (listed + PREVALENCE)),
            }
            truths["threshold at level 5%"] = (-ndtri(LEVEL), "rough_translation", "threshold")
            truths["threshold at power 95%"] = (MEAN - ndtri(POWER), "fine_translation", "threshold")
            truths |= {f"{name}: threshold": (thresholds[at], name, "threshold") for name, at in best.items()}
        return truths

    @cached_property
    def true_grids(self):
        """Both scorers' true TPR on FPR_GRID."""
        return [np.interp(FPR_GRID, *self.true_curve(mean)[1:]) for mean in (MEAN, SECOND_MEAN)]


CASES = {
    case.name: case
    for case in [
        Case("continuous"),
        Case("tied like counts", cuts=tuple(np.log(np.arange(1, 5000) / 1.5))),  # floor(1.5 exp(x))
        Case("five levels", cuts=(-0.5, 0.3, 1, 1.8)),
        Case("two levels", cuts=(0.6,)),
        Case("one column", units=(160,)),
        Case("two columns", units=(160, 600)),
        Case("two columns without effect", units=(160, 600), share=0),
        Case("sampling weights", is_sampled=True),
    ]
}


def held_once(case, rng, resamples):
    """Whether each interval of one sample holds its true value."""
    labels, scores, units, weights = case.draw(rng)
    options = TestOptions(resamples=resamples, seed=int(rng.integers(2**31)))
    columns = {"a": scores[:, 0], "b": scores[:, 1]}
    a, b = make_scorers(
        labels, columns, options, pos_label=None, resample=False, dependence=units, sample_weight=weights
    )
    draws = Resamples(a.ranking.labels, resamples, options.seed, dependence=a.units)
    found = summarise(RocCurve(a.ranking, a.units), draws, level=LEVEL, power=POWER, n_best=LENGTHS)
    rows = {"curve": found.row}
    rows |= {row["point"]: row for row in found.operating_points}
    rows |= {row["n"]: row for row in found.n_best}

    def holds(truth, row, column):
        return rows[row][f"{column}_low"] <= truth <= rows[row][f"{column}_high"]

    true_a, true_b = case.true_grids
    held = {"band": np.all((found.band_low <= true_a) & (true_a <= found.band_high))}
    held |= {what: holds(*truth) for what, truth in case.truths.items()}
    for name in CHOSEN:
        for rate, truth in case.true_rates(rows[name]["threshold"]).items():
            held[f"{name}: {rate}"] = holds(truth, name, f"corrected_{rate}")

    a.resampled = found.resampled
    b.resampled = draws.curves(b.ranking)
    pair = Pair(a, b)
    error = np.abs(tpr_on_grid(a.ranking) - tpr_on_grid(b.ranking) - (true_a - true_b)).mean()
    held["error of the area between curves"] = error <= resampling_error(pair) * a.units.widening(0.95)
    held["bound on the area"] = effect(pair).area_upper >= np.abs(true_a - true_b).mean()
    held["degrees of freedom"] = a.units.df
    return held


def coverage(name, runs, resamples=RESAMPLES):
    """The share of runs in which each 95% interval holds its true value, and the mean degrees of freedom."""
    rng = np.random.default_rng([2010, list(CASES).index(name)])
    return pd.DataFrame([held_once(CASES[name], rng, resamples) for _ in range(runs)]).mean()


def run(runs):
    """Print every coverage, and return whether all meet their targets.

    A coverage has a standard error of 0.5 points at 2,000 runs; far fewer runs will miss by chance.
    """
    table = pd.DataFrame(dict(zip(CASES, in_parallel(partial(coverage, runs=runs), CASES), strict=True)))
    degrees = table.loc["degrees of freedom"]
    table = 100 * table.drop("degrees of freedom")
    print(table.round(1).to_string(na_rep=""))
    simultaneous = table.loc[list(SIMULTANEOUS)]
    pointwise = table.drop([*SIMULTANEOUS, "bound on the area"])
    # Under two grouping columns these cover up to 99% without being wider, so they have no upper target.
    best_thresholds = [f"{name}: threshold" for name in CHOSEN]
    others = pointwise.drop(best_thresholds)
    met = [
        show("fewest degrees of freedom", degrees.min(), at_least=25),
        show("pointwise intervals, least coverage", pointwise.min(axis=None), at_least=93, unit="%"),
        show("pointwise intervals, most coverage", others.max(axis=None), at_most=98, unit="%"),
        show("best thresholds, most coverage", pointwise.loc[best_thresholds].max(axis=None), unit="%"),
        show("bands, least coverage", simultaneous.min(axis=None), at_least=93, unit="%"),
        show("bands, most coverage", simultaneous.max(axis=None), at_most=99, unit="%"),
        show(
            "bound on the area, least coverage", table.loc["bound on the area"].min(), at_least=95, unit="%"
        ),
    ]
    return all(met)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    sys.exit(not all([run(runs), dependent_coverage.run(runs)]))
