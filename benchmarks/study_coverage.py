"""Are a study's top groups and intervals right? Seeded simulations on made-up scores."""

import sys

import numpy as np
import pandas as pd
from scipy import sparse, special
from threadpoolctl import threadpool_limits
from timing import show

from rocequiv import roc_curve
from rocequiv.choice import rank_differences
from rocequiv.study.overlap import Overlap
from rocequiv.study.pairs import pooled_pairs, top_groups
from rocequiv.study.pooling import Design, interval_of_mean

MEASURES = list("abcdef")  # the first is the best, by next to nothing, which is the hardest case
CLASS_SIZE = 60


def design_of(count, positives, rows, *, share=0.0):
    """Data sets of one size, of which each two have this share of their cases in common."""
    analyses = [{"dataset": number, "n": rows, "positives": positives, "df": None} for number in range(count)]
    overlap = Overlap(sparse.csr_array(share * (1 - np.eye(count))), has_shared_cases=share > 0)
    return Design.of(analyses, overlap, is_sample=True)


def differences_in(rng, aurocs, share):
    """One study's differences with DeLong's errors. `aurocs` is the truth, by data set and measure.

    A shared case has the same noise in every data set, so their errors are as related as they can be.
    """
    count, measures = aurocs.shape
    noise = rng.normal(size=(count, measures, 2, CLASS_SIZE))
    shared = round(share * CLASS_SIZE)
    noise[..., :shared] = noise[:1, ..., :shared]
    positives = noise[:, :, 1] + np.sqrt(2) * special.ndtri(aurocs)[..., None]
    is_above = positives[..., :, None] > noise[:, :, 0][..., None, :]
    of_positives = is_above.mean(axis=-1)
    of_negatives = is_above.mean(axis=-2)
    a, b = np.triu_indices(measures, 1)
    difference = (of_positives[:, a] - of_positives[:, b]).mean(axis=-1)
    variance = sum((parts[:, a] - parts[:, b]).var(axis=-1, ddof=1) for parts in (of_positives, of_negatives))
    error = np.sqrt(variance / CLASS_SIZE)
    return {
        "a": np.tile(np.take(MEASURES, a), count),
        "b": np.tile(np.take(MEASURES, b), count),
        "dataset": np.repeat(np.arange(count), len(a)),
        "difference": difference.ravel(),
        "standard_error": error.ravel(),
        "low": (difference - 1.96 * error).ravel(),
        "high": (difference + 1.96 * error).ravel(),
    }


def best_is_in_its_group(count, runs, *, share=0.0, on_new=False, spread=0.03):
    """The share of studies whose top group holds the truly best measure.

    Each data set shifts each measure's AUROC by about `spread`. For the question about these data sets,
    a measure's shifts add up to 0. For that about new ones, only their expectation is 0.
    """
    rng = np.random.default_rng(count)
    studies = []
    for run in range(runs):
        shifts = rng.normal(0, spread, (count, len(MEASURES)))
        if not on_new:
            shifts -= shifts.mean(axis=0)
        studies.append(pd.DataFrame(differences_in(rng, 0.75 + shifts, share)).assign(criterion=run))
    design = design_of(count, CLASS_SIZE, 2 * CLASS_SIZE, share=share)
    pairs = pooled_pairs(pd.concat(studies, ignore_index=True), design, 0.95, 1.0)
    column = "top_group_new" if on_new else "top_group"
    return np.mean(
        [top_groups(own, MEASURES, 0.05, 1.0).at["a", column] for _, own in pairs.groupby("criterion")]
    )


def mean_over_folds_is_covered(folds, class_size, auroc, runs):
    """Each fold's scores have their own scale, which changes no fold's AUROC."""
    rng = np.random.default_rng(class_size)
    labels = np.arange(2 * class_size) % 2
    rows = []
    for _ in range(runs * folds):
        scores = rng.uniform(1, 9) * (
            rng.normal(size=len(labels)) + np.sqrt(2) * special.ndtri(auroc) * labels
        )
        curve = roc_curve(labels, scores)
        rows.append([curve.auroc, *curve.auroc_interval()])
    values, lows, highs = np.reshape(rows, (runs, folds, 3)).transpose(2, 0, 1)
    low, high = interval_of_mean(values, lows, highs, design_of(folds, class_size, 2 * class_size))
    return np.mean((low <= auroc) & (auroc <= high))


def class_scores(rng, truth, classes):
    """Two models' probabilities. Their errors are related, and one is weaker on the last class."""
    common = rng.normal(size=(len(truth), classes))
    scores = {}
    for name, lifts in {"one": [1.8] * classes, "two": [1.5] * (classes - 1) + [0.8]}.items():
        logits = 0.6 * common + 0.8 * rng.normal(size=common.shape) + np.eye(classes)[truth] * lifts
        scores[name] = special.softmax(logits, axis=1)
    return scores


def differences_by_class(rng, rows, classes):
    truth = np.arange(rows) % classes
    scores = class_scores(rng, truth, classes)
    tables = []
    for number in range(classes):
        columns = {name: probabilities[:, number] for name, probabilities in scores.items()}
        tables.append(rank_differences(truth == number, columns).assign(dataset=number))
    return pd.concat(tables)


def difference_over_classes_is_covered(classes, class_size, runs):
    rng = np.random.default_rng(class_size)
    true = differences_by_class(rng, 100_000 * classes, classes)["difference"].mean()
    rows = classes * class_size
    studies = [differences_by_class(rng, rows, classes).assign(criterion=run) for run in range(runs)]
    design = design_of(classes, class_size, rows, share=1.0)
    pairs = pooled_pairs(pd.concat(studies, ignore_index=True), design, 0.95, 1.0)
    return np.mean((pairs["here_low"] <= true) & (true <= pairs["here_high"]))


def main():
    met = []
    for on_new in (False, True):
        for share in (0, 0.5, 1):
            for count in (3, 6, 20):
                held = best_is_in_its_group(count, 1000, share=share, on_new=on_new)
                group = "top_group_new" if on_new else "top_group"
                met.append(
                    show(f"{group} holds the best, {count} data sets, share {share}", held, at_least=0.94)
                )
    for folds, class_size, auroc in [
        (5, 6, 0.75),
        (5, 6, 0.95),
        (10, 20, 0.75),
        (10, 20, 0.95),
        (5, 100, 0.85),
    ]:
        covered = mean_over_folds_is_covered(folds, class_size, auroc, 1000)
        met.append(show(f"mean of {folds} folds of 2 x {class_size}, AUROC {auroc}", covered, at_least=0.93))
    for classes, class_size in [(3, 10), (3, 100), (6, 30)]:
        covered = difference_over_classes_is_covered(classes, class_size, 400)
        met.append(show(f"difference over {classes} classes of {class_size}", covered, at_least=0.93))
    return int(not all(met))


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
