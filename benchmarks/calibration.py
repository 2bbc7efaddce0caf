"""How often each test rejects at level 0.05, and how often the bound covers the true area.

Scores are binormal with unit variances and correlated within each class. Usage: calibration.py [RUNS]
"""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import dependent_calibration
import numpy as np
from scipy import stats
from simulating import in_parallel
from timing import show

from rocequiv import score
from rocequiv.equivalence import METHODS, TestOptions, effect_size
from rocequiv.equivalence.api import make_scorers
from rocequiv.equivalence.pairwise import run_test
from rocequiv.equivalence.scorer import Pair
from rocequiv.locations import EXAMPLE_TABLE
from rocequiv.tables import read_candidates

LEVEL = 0.05
REFERENCE_RUNS = 600
REAL_PAIRS = [("pmi", "odds_ratio"), ("frequency", "t_score"), ("jaccard", "lrc")]


def unchanged(x, rng):
    return x


def counts(x, rng):
    return np.floor(1.5 * np.exp(x))


def five_levels(x, rng):
    return np.digitize(x, [-0.5, 0.3, 1, 1.8])


def binary(x, rng):
    return x > 0.6


def partly_missing(x, rng):
    return np.where(rng.random(len(x)) < 0.3, np.nan, x)


@dataclass(frozen=True)
class Case:
    """`reference`: the rates of an independent implementation, in the order of METHODS."""

    name: str
    rho: float
    reference: tuple
    sizes: tuple = (2000, 500)
    mean: float = 1.2
    second_positives: tuple | None = None  # their mean and deviation, where the curves differ
    record: Callable = unchanged

    def draw(self, rng):
        y = np.repeat([False, True], self.sizes)
        first, noise = rng.normal(size=(2, len(y)))
        second = self.rho * first + math.sqrt(1 - self.rho**2) * noise
        mean, deviation = self.second_positives or (self.mean, 1)
        second = np.where(y, mean + deviation * second, second)
        return y, self.record(first + self.mean * y, rng), self.record(second, rng)

    def true_area(self):
        mean, deviation = self.second_positives or (self.mean, 1)
        cuts = stats.norm.isf((np.arange(100_000) + 0.5) / 100_000)
        return np.abs(stats.norm.sf(cuts, self.mean) - stats.norm.sf(cuts, mean, deviation)).mean()


CASES = [
    Case("equal, rho 0", 0, (0.03, 0.03, 0.05, 0.03)),
    Case("equal, rho 0.9", 0.9, (0.02, 0, 0.05, 0.07)),
    Case("equal, rho 0.99", 0.99, (0.01, 0, 0.06, 0.05)),
    Case("equal, rho 0.8, counts floor(1.5 exp(x))", 0.8, (0.03, 0.36, 0.05, 0.05), record=counts),
    Case("equal, rho 0.8, five levels", 0.8, (0.03, 0.79, 0.05, 0.05), record=five_levels),
    Case("equal, rho 0.8, positives' mean 3", 0.8, (0.02, 0.01, 0.05, 0.07), mean=3),
    Case("equal, rho 0.5, 100 and 50 candidates", 0.5, (0.03, 0.01, 0.06, 0.05), sizes=(100, 50)),
    Case("equal, rho 0.8, binary", 0.8, (0.06, None, 0.07), record=binary),
    Case("equal, rho 0.8, mean 3, 30% missing", 0.8, (0.06, None, 0.06), mean=3, record=partly_missing),
    Case("equal, rho 0.5, 500 and 10 candidates", 0.5, (0.03, None, 0.06), sizes=(500, 10)),
    Case("shifted (mean 1.27), rho 0.9", 0.9, (0.35, 0, 0.58, 0.74), second_positives=(1.27, 1)),
    Case(
        "crossing at equal area, rho 0.9",
        0.9,
        (0.23, 0, 0.53, 0.04),
        second_positives=(1.2 * math.sqrt((1 + 1.12**2) / 2), 1.12),
    ),
]


def rejection_rates(case, runs, methods=METHODS):
    return _rates(partial(case.draw, np.random.default_rng([1, CASES.index(case)])), runs, methods)


def _rates(draw, runs, methods):
    rejections = np.zeros(len(methods))
    for run in range(runs):
        y, a, b = draw()
        options = TestOptions(permutations=199, seed=run)
        pair = Pair(*make_scorers(y, {"a": a, "b": b}, options, pos_label=None, resample=False))
        rejections += [run_test(pair, method).pvalue <= LEVEL + 1e-12 for method in methods]
    return dict(zip(methods, rejections / runs, strict=True))


def real_rejection_rates(measures, runs):
    """A true null with real dependence and ties: resample two measures' ranks, and swap half of them."""
    candidates = read_candidates(EXAMPLE_TABLE).frame
    y = candidates["label"].to_numpy() == 1
    ranks = score(candidates, measures).rank().to_numpy()
    rng = np.random.default_rng([3, REAL_PAIRS.index(measures)])
    classes = (ranks[~y], ranks[y])

    def draw():
        drawn = rng.permuted(np.vstack([rng.choice(rows, len(rows)) for rows in classes]), axis=1)
        return np.sort(y), *drawn.T

    return _rates(draw, runs, METHODS)


def bound_coverage(case, runs):
    """How often the bound covers the true area, and the interval the true AUROC difference."""
    rng = np.random.default_rng([2, CASES.index(case)])
    area = case.true_area()
    mean, deviation = case.second_positives
    difference = stats.norm.cdf(case.mean / math.sqrt(2)) - stats.norm.cdf(mean / math.hypot(1, deviation))
    found = [effect_size(*case.draw(rng), seed=run) for run in range(runs)]
    inside = [size.auroc_difference_low <= difference <= size.auroc_difference_high for size in found]
    return np.mean([size.area_upper >= area for size in found]), np.mean(inside)


def agrees(rate, reference, runs):
    """Within three standard errors of both simulations, plus the reference's rounding."""
    share = (rate + reference) / 2
    return abs(rate - reference) <= 0.005 + 3 * math.sqrt(
        share * (1 - share) * (1 / runs + 1 / REFERENCE_RUNS)
    )


def main(runs):
    table = in_parallel(partial(rejection_rates, runs=runs), CASES)
    real = in_parallel(partial(real_rejection_rates, runs=runs // 2), REAL_PAIRS)
    coverage = in_parallel(partial(bound_coverage, runs=runs // 2), CASES[-2:])
    print(f"| Case ({runs:,} runs each) | " + " | ".join(METHODS) + " |\n" + "|---" * 6 + "|")
    names = [case.name for case in CASES]
    names += [f"equal, from the example's {a} and {b} ({runs // 2:,} runs)" for a, b in REAL_PAIRS]
    for name, rates in zip(names, table + real, strict=True):
        print(f"| {name} | " + " | ".join(f"{rate:.3f}" for rate in rates.values()) + " |")
    strays = []
    for case, rates in zip(CASES, table, strict=True):
        for method, reference in zip(METHODS, case.reference, strict=False):
            if reference is not None and not agrees(rates[method], reference, runs):
                strays.append(f"{method} in '{case.name}' (reference {reference})")
    met = [not strays]
    print(f"Rates that stray from the reference implementation's: {'; '.join(strays) or 'none'}")
    for method in ("antoch_paired", "venkatraman"):
        worst = max(
            r[method] for name, r in zip(names, table + real, strict=True) if name.startswith("equal")
        )
        met.append(show(f"{method}, highest rejection rate of a true null", worst, at_most=0.07))
    for case, (bound, interval) in zip(CASES[-2:], coverage, strict=True):
        met.append(show(f"bound covers the true area, {case.name}", bound, at_least=0.95))
        met.append(
            show(f"interval covers the AUROC difference, {case.name}", interval, at_least=0.93, at_most=0.98)
        )
    return all(met)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    raise SystemExit(not all([main(runs), dependent_calibration.run(runs)]))
