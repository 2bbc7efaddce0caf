"""How often each test rejects a true null at level 0.05, when rows are drawn with unequal chances.

Two scorers have the same curve on a population. A list is drawn from it, and then a sample of the list.
Usage: python benchmarks/weighted_calibration.py [RUNS]
"""

import sys
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.stats import rankdata
from simulating import in_parallel
from timing import show

from rocequiv.equivalence import TestOptions
from rocequiv.equivalence.api import make_scorers
from rocequiv.equivalence.pairwise import run_test
from rocequiv.equivalence.scorer import Pair

TESTS = ("antoch_paired", "nbest", "delong")
LIST_SIZE = 5000


def in_three_steps(score):
    """Chances of 1/16, 1/4 and 1, the last for the best 6%."""
    return np.array([1 / 16, 1 / 4, 1])[np.digitize(score, np.quantile(score, [0.75, 0.94]))]


def by_first_scorer(labels, scores):
    return in_three_steps(scores[:, 0])


def against_first_scorer(labels, scores):
    return in_three_steps(-scores[:, 0])


def by_both_scorers(labels, scores):
    return in_three_steps(scores.max(axis=1))


def by_label(labels, scores):
    return np.where(labels, 0.4, 0.05)


def by_top_design(labels, scores):
    """About 500 rows, as `annotation.design: top` draws them."""
    nearness = (1 / (rankdata(-scores, axis=0) + 100)).mean(axis=1)
    return np.minimum(500 * (0.5 / len(labels) + 0.5 * nearness / nearness.sum()), 1)


@dataclass(frozen=True)
class Sampling:
    name: str
    chances: object
    correlation: float = 0.8
    prevalence: float = 0.2
    is_tied: bool = False
    patients: int = 0

    def draw(self, rng):
        """The sample's labels, two columns of scores, sampling weights, and units or None."""
        labels = rng.random(LIST_SIZE) < self.prevalence
        noise = rng.normal(size=(LIST_SIZE, 3))
        patient = rng.integers(max(self.patients, 1), size=LIST_SIZE)
        if self.patients:  # each patient moves the scores of its positives and its negatives in its own way
            effects = rng.normal(size=(2, self.patients, 3))
            noise = 0.8**0.5 * noise + 0.2**0.5 * effects[labels.astype(int), patient]
        shared = self.correlation**0.5 * noise[:, :1] + 1.2 * labels[:, None]
        scores = shared + (1 - self.correlation) ** 0.5 * noise[:, 1:]
        chances = self.chances(labels, scores)
        drawn = rng.random(LIST_SIZE) < chances
        if self.is_tied:
            scores = np.floor(1.5 * np.exp(scores))
        return labels[drawn], scores[drawn], 1 / chances[drawn], patient[drawn] if self.patients else None


SAMPLINGS = [
    Sampling("by one scorer", by_first_scorer),
    Sampling("by one scorer, correlation 0.3", by_first_scorer, correlation=0.3),
    Sampling("by one scorer, tied like counts", by_first_scorer, is_tied=True),
    Sampling("by one scorer, 5% positives", by_first_scorer, prevalence=0.05),
    Sampling("by one scorer, favouring its lowest scores", against_first_scorer),
    Sampling("by one scorer, 60 patients", by_first_scorer, patients=60),
    Sampling("by both scorers", by_both_scorers),
    Sampling("by both scorers, the design top", by_top_design),
    Sampling("by the label", by_label),
]


def rejection_rates(sampling, runs):
    rng = np.random.default_rng([11, SAMPLINGS.index(sampling)])
    rejected = []
    for _ in range(runs):
        labels, scores, weights, units = sampling.draw(rng)
        scorers = make_scorers(
            labels,
            {"a": scores[:, 0], "b": scores[:, 1]},
            TestOptions(),
            pos_label=None,
            resample=False,
            dependence=units,
            sample_weight=weights,
        )
        pair = Pair(*scorers)
        rejected.append([run_test(pair, test).pvalue <= 0.05 + 1e-12 for test in TESTS])
    return np.mean(rejected, axis=0)


def run(runs):
    rates = np.array(in_parallel(partial(rejection_rates, runs=runs), SAMPLINGS))
    print(f"| Chances ({runs:,} runs each) | {' | '.join(TESTS)} |")
    print("|---" * (len(TESTS) + 1) + "|")
    for sampling, own in zip(SAMPLINGS, rates, strict=True):
        print(f"| {sampling.name} | " + " | ".join(f"{rate:.3f}" for rate in own) + " |")
    return show("sampling weights, highest rejection rate of a true null", rates.max(), at_most=0.07)


if __name__ == "__main__":
    sys.exit(not run(int(sys.argv[1]) if len(sys.argv) > 1 else 2000))
