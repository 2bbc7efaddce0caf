"""The statistics as their definitions read: dense matrices, loops, and no code shared with the package."""

import math
from fractions import Fraction

import numpy as np
from scipy import stats


def intervals(scores):
    """Each candidate's tie block on the rank scale; a missing score lies below everything."""
    keys = [(0, 0.0) if math.isnan(s) else (1, float(s)) for s in scores]
    return [(sum(other < key for other in keys), sum(other <= key for other in keys)) for key in keys]


def membership(blocks, u):
    return [min(max(Fraction(u - lo) / (hi - lo), 0), 1) for lo, hi in blocks]


class Count:
    """A class count on the rank scale, in exact arithmetic."""

    def __init__(self, blocks, y, k):
        self.blocks = [block for block, label in zip(blocks, y, strict=True) if label == k]
        self.size = len(self.blocks)
        self.table = [self(u) for u in range(len(y) + 1)]

    def __call__(self, u):
        return sum(membership(self.blocks, u))

    def inverse(self, height):
        """Both ends of the stretch on which the count has this height."""
        height = Fraction(height)
        if abs(height - round(height)) < 1e-10:
            height = Fraction(round(height))
        hits = [Fraction(u) for u, value in enumerate(self.table) if value == height]
        for u, (left, right) in enumerate(zip(self.table, self.table[1:], strict=False)):
            if left < height < right:
                hits.append(u + (height - left) / (right - left))
        return min(hits), max(hits)


def antoch_paired(y, a, b, grid, trim=Fraction(1, 20)):
    """T, Delta and Sigma of a against b, or None if the interval is empty."""
    n = len(y)
    first, second = ([Count(intervals(s), y, k) for k in (0, 1)] for s in (a, b))
    start = max(count.inverse(trim * count.size)[1] for count in first)
    end = min(count.inverse((1 - trim) * count.size)[0] for count in first)
    if end <= start:
        return None
    h = (end - start) / grid
    tau = np.zeros((2, grid))
    rows = [np.zeros((count.size, grid)) for count in first]
    for k in (0, 1):
        for j in range(grid):
            u = start + (j + Fraction(1, 2)) * h
            c = first[k](u)
            low, high = second[k].inverse(c)
            tau[k, j] = position = min(max(u, low), high)
            w = float(min(c, first[k].size - c)) ** (2 / 3)
            left, right = max(c - w, 0.5), min(c + w, first[k].size - 0.5)
            spacing = (second[k].inverse(right)[1] - second[k].inverse(left)[0]) / (right - left)
            memberships = zip(
                membership(first[k].blocks, u), membership(second[k].blocks, position), strict=True
            )
            rows[k][:, j] = [spacing * (own - other) for own, other in memberships]
    delta = tau[0] - tau[1]
    d = np.vstack(rows)
    return n * float(h / n) * np.sum((delta / n) ** 2), delta, d.T @ d


def nbest(y, a, b, grid):
    n = len(y)
    blocks = [intervals(a), intervals(b)]
    first, second = (Count(each, y, 1) for each in blocks)
    w = max(n / grid, n ** (2 / 3) / 2)
    delta = np.zeros(grid)
    d = np.zeros((n, grid))
    for j in range(grid):
        u = (j + Fraction(1, 2)) * n / grid
        delta[j] = first(u) - second(u)
        low, high = max(u - w, 0), min(u + w, n)
        slope = (first(high) + second(high) - first(low) - second(low)) / 2 / (high - low)
        moved = np.array(membership(blocks[0], u), float) - np.array(membership(blocks[1], u), float)
        d[:, j] = (y - float(slope)) * moved
    for k in (0, 1):
        d[y == k] -= d[y == k].mean(axis=0)
    return delta, d.T @ d


def antoch(y, a, b, grid=64, trim=0.05, bandwidth=0.9, c_k=2):
    """T and the null's weights for a against b, or None where the direction is undefined."""
    a, b = (np.where(np.isnan(s), -np.inf, s) for s in (a, b))

    def inverse(sample, share):
        return min((z for z in sample if np.mean(sample <= z) > share + 1e-12), default=np.inf)

    start = max(inverse(a[y == k], trim) for k in (0, 1))
    end = min(inverse(a[y == k], 1 - trim) for k in (0, 1))
    if not (np.isfinite(start) and np.isfinite(end) and start < end):
        return None
    h = (end - start) / grid
    tau = np.zeros((2, grid))
    kernel = np.zeros((grid, grid))
    for k in (0, 1):
        own = a[y == k]
        other = b[y == k]
        shares = [np.mean(own <= start + (j + 0.5) * h) for j in range(grid)]
        tau[k] = [inverse(other, share) for share in shares]
        finite = other[np.isfinite(other)]
        if not np.isfinite(tau[k]).all() or np.ptp(finite) == 0:
            return None
        deviation = finite.std(ddof=1)
        spread = stats.iqr(finite) / 1.34
        width = bandwidth * (min(deviation, spread) if spread else deviation) * len(other) ** -0.2
        density = [stats.norm.pdf(z, finite, width).sum() / len(other) for z in tau[k]]
        for s in range(grid):
            for t in range(grid):
                bridge = shares[min(s, t)] * (1 - shares[max(s, t)])
                kernel[s, t] += c_k * len(y) / len(own) * bridge / (density[s] * density[t])
    return len(y) * h * np.sum((tau[0] - tau[1]) ** 2), np.linalg.eigvalsh(h * kernel)[::-1]


def venkatraman(y, a, b):
    def errors(blocks, j):
        called_negative = np.array(membership(blocks, j), float)
        return called_negative[y == 1].sum() + (1 - called_negative[y == 0]).sum()

    first, second = intervals(a), intervals(b)
    return sum(abs(errors(first, j) - errors(second, j)) for j in range(1, len(y)))


def awkward_pair(seed, n=None):
    """Labels and two correlated scores; by the seed they are tied, missing, infinite or nearly equal."""
    rng = np.random.default_rng(seed)
    n = n or int(rng.integers(30, 70))
    y = (np.arange(n) < n * rng.uniform(0.25, 0.6)).astype(int)
    a = rng.normal(size=n) + y * rng.uniform(0, 1.5)
    b = a + rng.normal(size=n) * rng.choice([0.05, 0.5, 2])
    if seed % 2:
        a = np.round(a * rng.choice([1, 3]))
    if seed % 3 == 1:
        b = np.round(b * rng.choice([1, 3]))
    if seed % 4 == 3:
        b[rng.integers(n, size=3)] = np.nan, np.inf, -np.inf
        a[rng.random(n) < 0.03] = np.nan
    return y, a, b
