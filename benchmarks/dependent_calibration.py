"""The part of calibration.py for rows that share units: tests, shortlists, small samples and bundles."""

from functools import cache, partial

import numpy as np
import pandas as pd
from designs import DESIGNS, DIFFERENT, KRENN, NULLS, example
from scipy.special import ndtr, ndtri
from simulating import in_parallel
from sklearn.metrics import adjusted_rand_score
from timing import show

from rocequiv import bundle, cluster, compare, rank, roc_test, score
from rocequiv.corpus import read_contexts
from rocequiv.equivalence import effect_size
from rocequiv.locations import EXAMPLE_CONTEXTS
from rocequiv.measures import orient
from rocequiv.settings import defaults

TESTS = ("antoch_paired", "nbest", "delong")
CRITERIA = ("auroc", "average_precision", "precision_at_30", "partial_auroc")
SEPARATED = [(5, 0.99, 0.90), (10, 0.99, 0.95), (30, 0.999, 0.975)]
MARGIN = 0.02
SPLITS = 100  # one split's index varies by 0.11, so a mean of 20 would miss by chance


def rejection_rates(name, runs):
    """By each test with the units, and last by the first test without them."""
    rng = np.random.default_rng([4, list(DESIGNS).index(name)])
    rejected = []
    for _ in range(runs):
        y, units, scores = DESIGNS[name].draw(rng)
        pairs = compare(y, scores, method=TESTS, effects=False, dependence=units).pairs
        p = pairs.set_index("test")["p_value"]
        rejected.append([*p[list(TESTS)], roc_test(y, *scores.T).pvalue])
    return np.mean(np.array(rejected) <= 0.05, axis=0)


def shortlisted(name, runs):
    """How often one of eight equal scorers, each truly best, is on the shortlist; by criterion."""
    rng = np.random.default_rng([5, list(DESIGNS).index(name)])
    found = []
    for _ in range(runs):
        y, units, scores = DESIGNS[name].draw(rng, (1.2,) * 8)
        found.append(
            [rank(y, scores, criterion=each, dependence=units)["shortlist"].mean() for each in CRITERIA]
        )
    return np.mean(found, axis=0)


def two_scorers(rng, size, aurocs, correlation):
    y = np.arange(2 * size) >= size
    (first, noise) = rng.normal(size=(2, 2 * size))
    second = correlation * first + np.sqrt(1 - correlation**2) * noise
    return y, np.column_stack([first, second]) + np.outer(y, np.sqrt(2) * ndtri(aurocs))


def separated(case, runs):
    """How often two different scorers are called equivalent, and each one's interval holds its AUROC."""
    (size, *aurocs) = case
    rng = np.random.default_rng([6, case[0]])
    found = []
    for run in range(runs):
        y, scores = two_scorers(rng, size, aurocs, 0.5)
        table = rank(y, pd.DataFrame(scores, columns=["a", "b"])).sort_values("measure")
        held = (table["low"] <= aurocs) & (aurocs <= table["high"])
        found.append([effect_size(y, *scores.T, seed=run).area_upper < MARGIN, *held])
    return np.mean(found, axis=0)


def equivalent_when_equal(runs):
    rng = np.random.default_rng(7)
    draws = (two_scorers(rng, 2000, [ndtr(1.2 / np.sqrt(2))] * 2, 0.99) for _ in range(runs))
    return np.mean([effect_size(y, *scores.T).area_upper < MARGIN for y, scores in draws])


@cache
def _example_scores():
    scores = orient(score(example(), defaults()["measures"], contexts=read_contexts(EXAMPLE_CONTEXTS)))
    return scores.loc[:, scores.nunique() > 1]


def agreement_of_halves(by, split, *, with_classes=True):
    """The adjusted Rand index of the bundles, and of the classes, in two halves of the example."""
    frame = example()
    scores = _example_scores()
    codes = pd.factorize(frame[by])[0] if by else np.arange(len(frame))
    first = (np.random.default_rng([8, split]).permutation(codes.max() + 1) % 2 == 0)[codes]
    bundles = []
    classes = []
    for half in (first, ~first):
        data = (frame["label"][half], scores[half])
        words = frame.loc[half, ["w1", "w2"]]
        bundles.append(bundle(*data, resamples=2).sort_values("measure")["bundle"])
        if with_classes:
            found = cluster(compare(*data, effects=False, dependence=words))
            classes.append(found.table.sort_values("measure")["class"])
    return adjusted_rand_score(*bundles), adjusted_rand_score(*classes) if classes else np.nan


def _one_split(by, split):
    return agreement_of_halves(by, split, with_classes=split < 4)


def run(runs):
    names = [design.name for design in (*NULLS, DIFFERENT) if KRENN.is_file() or "Krenn" not in design.name]
    ranked = [name for name in names if name.startswith(("the example", "Krenn's words", "20 "))]
    rates = np.array(in_parallel(partial(rejection_rates, runs=runs // 2), names))
    listed = in_parallel(partial(shortlisted, runs=runs // 10), ranked)
    small = in_parallel(partial(separated, runs=runs // 2), SEPARATED)
    halves = {
        by: np.nanmean(in_parallel(partial(_one_split, by), range(SPLITS)), axis=0)
        for by in (None, "w1", "w2")
    }
    print(f"| Design ({runs // 2:,} runs each) | {' | '.join(TESTS)} | the first, ignoring units |")
    print("|---" * 5 + "|")
    for name, own in zip(names, rates, strict=True):
        print(f"| {name} | " + " | ".join(f"{rate:.3f}" for rate in own) + " |")
    met = [
        show("dependent rows, highest rejection rate of a true null", rates[:-1, :3].max(), at_most=0.07),
        show("dependent rows, least power", rates[-1, :3].min(), at_least=0.95),
        show(
            "a truly best scorer is on the shortlist, least over designs and criteria",
            np.min(listed),
            at_least=0.94,
        ),
        show(
            "equal scorers, 2,000 per class, are equivalent", equivalent_when_equal(runs // 10), at_least=0.9
        ),
    ]
    for (size, *_), (equivalent, *held) in zip(SEPARATED, small, strict=True):
        met.append(show(f"{size} cases per class, falsely equivalent", equivalent, at_most=0.05))
        met.append(show(f"{size} cases per class, least coverage of an AUROC", min(held), at_least=0.93))
    for by, (bundles, classes) in halves.items():
        what = f"bundles agree between halves by {by or 'row'}, {SPLITS} splits"
        detail = f"classes {classes:.2f}, 4 splits"
        met.append(show(what, bundles, at_least=None if by else 0.7, detail=detail))
    return all(met)
