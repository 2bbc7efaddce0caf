"""The error of 500 labels under the design `top`, against that of an even sample.

Samples are drawn as a sheet draws them, and labelled from the whole list's labels. For each pair of measures,
the error is that of their difference against the whole list's. The figure is the median pair's ratio of
mean squared errors.
"""

import sys

import numpy as np
from designs import DATA
from reference_lists import COMMON_MEASURES, candidates_of, oriented_scores
from timing import show

from rocequiv.choice.criteria import criterion
from rocequiv.inputs.annotation.sampling import draw_sample, top_shares
from rocequiv.roc.ranking import Ranking

LABELS = 500
SAMPLES = 400
TARGETS = {"auroc": 1.4, "average_precision": None, "precision_at_100": 0.5}
SMALLEST_DIFFERENCE = 0.005  # closer pairs have next to no error under either design


def differences(labels, scores, weights=None):
    """One row for each criterion, and one column for each pair of measures."""
    rankings = [Ranking.of(labels, column, weights) for column in scores.T]
    values = np.array([[criterion(name).estimate(ranking)[0] for ranking in rankings] for name in TARGETS])
    first, second = np.triu_indices(len(rankings), 1)
    return values[:, first] - values[:, second]


def error_ratios(candidates, samples):
    labels = candidates["label"].to_numpy() == 1
    table = oriented_scores(candidates, COMMON_MEASURES)
    scores = table.to_numpy()
    shares = top_shares(table)
    truth = differences(labels, scores)
    rng = np.random.default_rng(0)
    errors = {"even": np.zeros_like(truth), "top": np.zeros_like(truth)}
    for _ in range(samples):
        for design, total in errors.items():
            sample = draw_sample(rng.random(len(labels)), shares, LABELS, design, np.zeros_like(labels))
            rows = sample.new
            weights = 1 / sample.chance[rows] if design == "top" else np.full(LABELS, len(labels) / LABELS)
            total += (differences(labels[rows], scores[rows], weights) - truth) ** 2
    apart = np.abs(truth) > SMALLEST_DIFFERENCE
    return {
        name: np.median(errors["top"][row, apart[row]] / errors["even"][row, apart[row]])
        for row, name in enumerate(TARGETS)
    }


def main():
    met = []
    for name in ["example", "krenn", "treebank"] if DATA.is_dir() else ["example"]:
        for own, ratio in error_ratios(candidates_of(name), SAMPLES).items():
            met.append(show(f"{name}, {own}: top / even", ratio, at_most=TARGETS[own]))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
