import math

import numpy as np
import pytest

from rocequiv._base.text import p_text
from rocequiv.report import digits
from rocequiv.report.payload import thin
from rocequiv.roc import roc_curve


@pytest.mark.parametrize(
    ("log10_p", "at_most", "text"),
    [
        (0.0, False, "1.00"),
        (math.log10(0.03124), False, "0.0312"),
        (math.log10(0.0009996), False, "0.00100"),
        (math.log10(0.000123), False, "1.23e-4"),
        (-512 + math.log10(4.2), False, "4.20e-512"),
        (-1e6, True, "at most 1.00e-1000000"),
        (-math.log10(301), True, "at most 0.00333"),  # 0.003322: a bound is rounded up
        (-math.log10(2000), True, "at most 5.00e-4"),
    ],
)
def test_p_values_in_text(log10_p, at_most, text):
    assert p_text(log10_p, at_most=at_most) == text


def test_rounding_agrees_with_formatting():
    rng = np.random.default_rng(0)
    values = [*rng.normal(size=2000) * 10.0 ** rng.integers(-300, 300, 2000), 1.0, 1000.0, 9.9996, 0.001]
    for value, mantissa, exponent in zip(values, *digits.from_values(values), strict=True):
        assert f"{mantissa / 1000:.3f}e{exponent:+03d}" == f"{value:.3e}"


def test_special_values_keep_their_meaning():
    mantissas, _ = digits.from_values([0.0, np.inf, -np.inf, np.nan])
    assert mantissas.tolist() == [0, digits.INFINITE, -digits.INFINITE, digits.MISSING]


def test_a_thinned_curve_stays_near_the_true_one_and_keeps_a_long_tie():
    rng = np.random.default_rng(0)
    labels = rng.random(50_000) < 0.1
    scores = rng.normal(size=len(labels)) + labels
    scores[(scores > 0) & (scores < 1)] = 0.5
    curve = roc_curve(labels, scores)
    kept = thin(curve, 200)
    tie = int(np.flatnonzero(curve.thresholds == 0.5)[0])
    assert len(kept) <= 205
    assert {0, tie - 1, tie, len(curve.fpr) - 1} <= set(kept.tolist())
    along = curve.fpr + curve.tpr
    assert np.abs(np.interp(along, along[kept], curve.tpr[kept]) - curve.tpr).max() < 1 / 200
