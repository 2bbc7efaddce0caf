"""How often a sample's intervals for the criteria and their differences miss the whole list's values."""

import sys

import numpy as np
import pandas as pd
from designs import DATA
from reference_lists import COMMON_MEASURES, candidates_of, oriented_scores
from threadpoolctl import threadpool_limits
from timing import show

from rocequiv.choice.criteria import DEFAULT_CRITERIA, criterion
from rocequiv.choice.estimates import Estimates
from rocequiv.choice.ranks import checked_rankings

LABELS = 500


def chances(scores, design):
    """Equal chances, or for "top" half of the labels spent near the tops of the lists."""
    share = np.full(len(scores), 1 / len(scores))
    if design == "top":
        closeness = (1 / (scores.rank(ascending=False) + 100)).mean(axis=1).to_numpy()
        share = (share + closeness / closeness.sum()) / 2
    return np.minimum(LABELS * share, 1)


def estimates_of(labels, scores, weights=None):
    rankings, units = checked_rankings(labels, scores, sample_weight=weights)
    return [
        Estimates(criterion(name), list(rankings), rankings.__getitem__, units, 0.95)
        for name in DEFAULT_CRITERIA
    ]


def misses(name, design, samples):
    """For each criterion, the share of misses among the values and among the differences."""
    candidates = candidates_of(name)
    labels = candidates["label"].to_numpy()
    scores = oriented_scores(candidates, COMMON_MEASURES)
    truths = [(whole.values, whole.differences()["difference"]) for whole in estimates_of(labels, scores)]
    chance = chances(scores, design)
    rng = np.random.default_rng(4)
    rows = []
    for _ in range(samples):
        drawn = rng.random(len(labels)) < chance
        sampled = estimates_of(labels[drawn], scores[drawn], 1 / chance[drawn])
        for found, (values, differences) in zip(sampled, truths, strict=True):
            low, high = found.intervals()
            pairs = found.differences()
            rows.append(
                {
                    "criterion": found.criterion.name,
                    "values": np.mean((values < low) | (values > high)),
                    "differences": 1 - differences.between(pairs["low"], pairs["high"]).mean(),
                }
            )
    return pd.DataFrame(rows).groupby("criterion", sort=False).mean()


def main():
    met = []
    for name in ["example", "krenn", "treebank"] if DATA.is_dir() else ["example"]:
        for design in ("top", "even"):
            for (own, kind), share in misses(name, design, 200).stack().items():
                met.append(show(f"{name}, {design}, {own}, {kind}", share, at_most=0.08))
    return int(not all(met))


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
