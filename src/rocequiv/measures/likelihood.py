"""Likelihood ratios, exact probabilities and confidence bounds, accurate at any corpus size.

Differences of log-factorials lose as many digits as N has. Everything here is built instead from
small non-negative terms, as in Loader's saddle-point method for binomial probabilities.
"""

import numpy as np
import scipy  # loads scipy.special on first use, which most jobs never reach

from rocequiv.measures.contingency import Contingency, Floats
from rocequiv.measures.families import snap

LN2 = np.log(2)
LN10 = np.log(10)
LRC_ALPHA = 0.001

_WIDEST_BLOCK = 4096
_TERMS_IN_MEMORY = 2**18


def deviance(observed: Floats, expected: Floats, excess: Floats) -> Floats:
    """O*ln(O/E) - (O - E), never negative, given O - E without cancellation."""
    v = excess / (observed + expected)
    series = np.zeros_like(v)
    for odd in range(19, 1, -2):
        series = (series + 1 / odd) * (v * v)
    near = v * (excess + 2 * observed * series)
    far = observed * np.log(observed / expected) - excess
    return np.where(observed == 0, expected, np.where(np.abs(v) < 0.1, near, far))


def cell_deviances(t: Contingency) -> list[Floats]:
    signs = (1, -1, -1, 1)
    return [deviance(o, e, sign * t.excess) for o, e, sign in zip(t.cells, t.expected, signs, strict=True)]


def cell_sum(terms: list[Floats]) -> Floats:
    """Add a term for each of a, b, c, d in an order that swapping b and c leaves alone."""
    return (terms[0] + terms[3]) + (terms[1] + terms[2])


def g2(t: Contingency) -> Floats:
    """The unsigned log-likelihood ratio, the base of its family."""
    return snap(2 * cell_sum(cell_deviances(t)), 50)


def j_measure(t: Contingency) -> Floats:
    a, b, c, _ = cell_deviances(t)
    return (a + np.maximum(b, c)) / (t.N * LN2)


def conditional_divergence(t: Contingency, cue: Floats, outcome: Floats) -> Floats:
    """How far, in bits, the cue moves the outcome's distribution. Both are margins of `t`."""
    excess = t.D / (t.N * cue)
    present = deviance(t.a / cue, outcome / t.N, excess)
    absent = deviance((cue - t.a) / cue, (t.N - outcome) / t.N, -excess)
    return (present + absent) / LN2


def stirling_rest(n: Floats) -> Floats:
    """ln n! - (n*ln n - n)."""
    x = 1 / (n * n)
    series = (1 / 12 - (1 / 360 - (1 / 1260 - (1 / 1680 - x / 1188) * x) * x) * x) / n
    direct = scipy.special.gammaln(n + 1) - scipy.special.xlogy(n, n) + n
    return np.where(n > 15, 0.5 * np.log(2 * np.pi * n) + series, direct)


def table_surprisal(t: Contingency) -> Floats:
    """-ln of the hypergeometric probability of the observed table."""
    r1, r2, c1, c2 = (stirling_rest(margin) for margin in (t.R1, t.R2, t.C1, t.C2))
    cells = cell_sum([stirling_rest(cell) for cell in t.cells])
    rest = (cells + stirling_rest(t.N)) - ((r1 + r2) + (c1 + c2))
    return np.where(t.margin_product == 0, 0.0, np.maximum(cell_sum(cell_deviances(t)) + rest, 0))


def fisher_p(t: Contingency) -> Floats:
    """-log10 P(X >= a). Sums whichever tail falls away from a, relative to P(X = a)."""
    attracted = t.D > 0
    shrinking = np.where(attracted, (t.b, t.c), (t.a, t.d))
    growing = np.where(attracted, (t.a, t.d), (t.b, t.c))
    beyond, surprisal = _tail_beyond(shrinking, growing), table_surprisal(t)
    upper = np.maximum(surprisal - np.log1p(beyond), 0)
    return np.where(attracted, upper, -np.log1p(-beyond * np.exp(-surprisal))) / LN10


def _tail_beyond(shrinking: Floats, growing: Floats) -> Floats:
    """The summed probability of all more extreme tables over that of the observed one.

    Each step moves a count from both shrinking cells to both growing ones. Every row takes the same
    blocks of steps, whatever the other rows are, and leaves when its terms no longer count.
    """
    total, last = np.zeros(shrinking.shape[1]), np.ones(shrinking.shape[1])
    active = np.arange(len(total))
    done, width = 0, 8
    while len(active):
        steps = np.arange(done, done + width)
        for rows in np.array_split(active, 1 + len(active) * width // _TERMS_IN_MEMORY):
            down = np.maximum(shrinking[:, rows, None] - steps, 0)
            up = growing[:, rows, None] + (steps + 1)
            terms = last[rows, None] * np.cumprod(down[0] * down[1] / (up[0] * up[1]), axis=1)
            total[rows] += np.cumsum(terms, axis=1)[:, -1]
            last[rows] = terms[:, -1]
        done, width = done + width, min(2 * width, _WIDEST_BLOCK)
        active = active[last[active] * done > 1e-17 * total[active]]
    return total


def conservative_log_ratio(t: Contingency) -> Floats:
    """The end of a Bonferroni-corrected confidence interval of the log ratio that is nearer to 0."""
    level = LRC_ALPHA / (2 * (t.list_size or max(len(t), 1)))
    attracted = t.D >= 0
    # A repelled pair is an attracted one with the table's rows exchanged.
    more, fewer = np.where(attracted, (t.a, t.c), (t.c, t.a))
    sizes = np.where(attracted, t.R2 / t.R1, t.R1 / t.R2)
    p = np.where(more > 0, scipy.special.betaincinv(more, fewer + 1, level), 0.0)
    rest, high = 1 - p, p > 0.99
    rest[high] = scipy.special.betainccinv(fewer[high] + 1, more[high], level)
    bound = np.maximum(np.log2(sizes * p / rest), 0)
    return np.where(t.R1 * t.R2 == 0, np.nan, np.where(attracted, bound, -bound))
