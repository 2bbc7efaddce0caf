import math

import mpmath
import numpy as np
import pytest
from scipy import integrate, stats

from rocequiv import InputError
from rocequiv.equivalence import critical_value, log10_survival, null


@pytest.mark.parametrize("freedom", [1, 2, 3, 10, 64, 512])
def test_equal_weights_against_chi_squared(freedom):
    for t in [1e-12, 1e-4, *(freedom * np.array([0.02, 0.3, 0.9, 0.999, 1, 1.2, 3, 50])), 4e4, 4e6]:
        expected = float(mpmath.log10(mpmath.gammainc(freedom / 2, t / 2, regularized=True)))
        assert log10_survival(2.5 * t, [2.5] * freedom) == pytest.approx(expected, rel=1e-9, abs=1e-8)


@pytest.mark.parametrize("freedom", [1, 2, 7, 512])
@pytest.mark.parametrize("level", [0.5, 0.05, 1e-3, 1e-12])
def test_critical_value_against_chi_squared(freedom, level):
    assert critical_value(level, [3] * freedom) == pytest.approx(3 * stats.chi2.isf(level, freedom), rel=1e-7)


def test_against_the_cramer_von_mises_law():
    weights = 1 / (np.arange(1, 2001) * math.pi) ** 2
    rest = 1 / 6 - weights.sum()  # the weights left out act as a constant
    assert critical_value(0.05, weights) + rest == pytest.approx(0.46136, abs=5e-6)
    samples = np.random.default_rng(0).random((5, 20_000))
    for found in (stats.cramervonmises(sample, "uniform") for sample in samples):
        assert 10 ** log10_survival(found.statistic - rest, weights) == pytest.approx(found.pvalue, abs=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_unequal_weights_against_imhof(seed):
    rng = np.random.default_rng(seed)
    weights = np.append(rng.uniform(0.3, 1, 8), np.exp(-rng.uniform(0, 25, rng.integers(1, 56))))

    def integrand(u, t):
        angle = np.arctan(weights * u).sum() / 2 - t * u / 2
        return math.sin(angle) / (u * np.prod((1 + (weights * u) ** 2) ** 0.25))

    for t in weights.sum() * np.array([0.2, 0.99, 1.01, 3]):
        expected = 0.5 + integrate.quad(integrand, 0, 300, args=(t,), limit=3000)[0] / math.pi
        assert 10 ** log10_survival(t, weights) == pytest.approx(expected, abs=2e-8)


def test_one_dominant_weight_beside_many_small_ones():
    # The small ones are nearly a constant, so the tail is found by integrating over their sum.
    for small, count in ((1e-2, 63), (1e-3, 511), (1e-6, 63)):
        for t in (small * count * 1.2, 0.9, 2, 40):
            rest = stats.chi2(count, scale=small)
            points = rest.ppf((np.arange(40_000) + 0.5) / 40_000)
            expected = stats.chi2.sf(t - points, 1).mean()
            assert 10 ** log10_survival(t, [1] + [small] * count) == pytest.approx(expected, rel=1e-5)


def test_monte_carlo_agrees_with_exact():
    weights = 0.7 ** np.arange(20)
    sample = null.simulate(weights, 45_000, np.random.default_rng(0))
    assert len(sample) == 45_000
    for level in (0.5, 0.05, 0.005):
        simulated = 10 ** null.sampled_log10_tail(critical_value(level, weights), sample)
        assert simulated == pytest.approx(level, abs=4 * math.sqrt(level / len(sample)))


def test_sampled_critical_value_is_where_the_sampled_p_crosses_the_level():
    sample = np.arange(1.0, 200)
    assert null.sampled_quantile(0.05, sample) == 190
    assert null.sampled_log10_tail(190.5, sample) == pytest.approx(math.log10(0.05))
    assert null.sampled_log10_tail(190, sample) > math.log10(0.05)
    assert null.sampled_quantile(0.05, sample[:18]) == math.inf


def test_extremes_stay_finite():
    assert log10_survival(0, [1, 2]) == 0
    assert log10_survival(math.inf, [1, 2]) == log10_survival(1e300, [1e-5]) == -1e6


@pytest.mark.parametrize("weights", [[], [0], [-1, 2], [math.nan]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="weights"):
        log10_survival(1, weights)
