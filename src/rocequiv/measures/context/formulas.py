"""The context measures, from the shared sums. A score that uses an empty context is missing."""

import numpy as np

from rocequiv.measures.context.statistics import ContextStatistics
from rocequiv.measures.context.sums import ONE, ROOT_ONE, SMALL_ONE, Exact, Floats, exact, fixed, ratio, root


def _totals(s: ContextStatistics) -> tuple[Exact, Exact]:
    return s.context("x")["total"], s.context("y")["total"]


def _unless_empty(s: ContextStatistics, scores: Floats, *contexts: str) -> Floats:
    empty = np.any([s.context(which)["total"] == 0 for which in contexts], axis=0)
    return np.where(empty, np.nan, scores)


def _mean_per_token(s: ContextStatistics, side: str, fixed_sum: Exact) -> Floats:
    return _unless_empty(s, ratio(fixed_sum, s.context(side)["total"] * ONE), "x", "y")


def _unshared(s: ContextStatistics, side: str) -> Exact:
    return s.context(side)["total"] - s.shared()[f"tokens_{side}"]


def _cosine(dot: Exact, one_length: Exact, other_length: Exact) -> Exact:
    return np.sign(dot) * root(dot * dot, one_length * other_length)


def entropy(s: ContextStatistics, which: str) -> Floats:
    sums = s.context(which)
    return ratio(sums["entropy"], sums["total"] * ONE)


def immediate_divergence(s: ContextStatistics, which: str) -> Floats:
    p = (s.f1 if which == "left" else s.f2) / s.n
    return p * np.log2(p) + entropy(s, which)


def _cross_entropy_sum(s: ContextStatistics, side: str) -> Exact:
    return s.against_corpus(side)["surprise"] - s.shared()[f"relief_{side}"]


def cross_entropy(s: ContextStatistics, side: str) -> Floats:
    return _mean_per_token(s, side, _cross_entropy_sum(s, side))


def kl_divergence(s: ContextStatistics, side: str) -> Floats:
    return _mean_per_token(s, side, _cross_entropy_sum(s, side) - s.context(side)["entropy"])


def skew_divergence(s: ContextStatistics, side: str) -> Floats:
    cost_of_a_miss = int(fixed(-np.log2([1 - s.settings.skew]))[0])
    return _mean_per_token(s, side, s.shared()[f"skew_{side}"] + _unshared(s, side) * cost_of_a_miss)


def jensen_shannon_divergence(s: ContextStatistics) -> Floats:
    tx, ty = _totals(s)
    of_x, of_y = (s.shared()[f"to_mean_{side}"] + _unshared(s, side) * ONE for side in "xy")
    return ratio(of_x * ty + of_y * tx, 2 * tx * ty * ONE)


def intersection_measure(s: ContextStatistics) -> Floats:
    sizes = s.context("x")["boolean"] + s.context("y")["boolean"]
    return _unless_empty(s, ratio(2 * s.shared()["words"], sizes), "x", "y")


def euclidean_norm(s: ContextStatistics) -> Floats:
    tx, ty = _totals(s)
    squares = s.context("x")["tf"] * ty**2 + s.context("y")["tf"] * tx**2 - 2 * s.shared()["dot"] * tx * ty
    return _unless_empty(s, ratio(root(squares, (tx * ty) ** 2), ROOT_ONE), "x", "y")


def cosine_norm(s: ContextStatistics) -> Floats:
    cosine = _cosine(s.shared()["dot"], s.context("x")["tf"], s.context("y")["tf"])
    return _unless_empty(s, ratio(cosine, ROOT_ONE), "x", "y")


def l1_norm(s: ContextStatistics) -> Floats:
    tx, ty = _totals(s)
    return ratio(2 * (tx * ty - s.shared()["minimum"]), tx * ty)


def confusion_probability(s: ContextStatistics, side: str) -> Floats:
    return ratio(s.confusion() * s.n, exact(s.f1 if side == "x" else s.f2) * SMALL_ONE)


def cosine_of_pmi(s: ContextStatistics) -> Floats:
    cosine = _cosine(s.shared()["pmi"], s.against_corpus("x")["pmi"], s.against_corpus("y")["pmi"])
    return _unless_empty(s, ratio(cosine, ROOT_ONE), "x", "y")


def phrase_word_cooccurrence(s: ContextStatistics) -> Floats:
    return _unless_empty(s, ratio(s.components_in_bigram_context(), 2 * s.f), "xy")


def word_association(s: ContextStatistics) -> Floats:
    return _unless_empty(s, ratio(s.components_in_each_other() - 2 * s.f, 2 * s.f), "x", "y")


def cosine_similarity(s: ContextStatistics, weights: str) -> Floats:
    of_bigram = s.squared_length("xy", weights)
    of_x, of_y = (_cosine(s.dot(side, weights), s.squared_length(side, weights), of_bigram) for side in "xy")
    return _unless_empty(s, ratio(of_x + of_y, 2 * ROOT_ONE), "xy")


def dice_similarity(s: ContextStatistics, weights: str) -> Floats:
    with_x, with_y = (s.squared_length(side, weights) + s.squared_length("xy", weights) for side in "xy")
    mean = ratio(s.dot("x", weights) * with_y + s.dot("y", weights) * with_x, with_x * with_y)
    return _unless_empty(s, mean, "xy")


def mean_offset(s: ContextStatistics) -> Floats:
    return ratio(s.offsets()[0], s.f)


def variance_offset(s: ContextStatistics) -> Floats:
    plain, squared = s.offsets()
    return ratio(s.f * squared - plain**2, s.f * (s.f - 1))
