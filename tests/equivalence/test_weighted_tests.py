"""The tests and effect sizes under sampling weights."""

import numpy as np
import pytest
import weighted_calibration
from scipy import stats
from weighted_samples import weighted_sample, written_out

from rocequiv import InputError, compare, roc_test, roc_test_unpaired
from rocequiv.equivalence import effect_size, rank_scale, registry, tau_process

VALID = ["antoch_paired", "nbest", "delong"]
ESTIMATES = ["statistic", "statistic_ba", "fpr_low", "fpr_high", "area", "auroc_difference", "spearman"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("with_units", [False, True])
def test_against_the_rows_written_out(seed, with_units, monkeypatch):
    # The reference smooths over copies and not over effective rows, so the weighted test gets its windows.
    monkeypatch.setattr(rank_scale, "typical_weight", lambda weights: 1.0)
    labels, scores, weights = weighted_sample(seed)
    copies = written_out(weights)
    units = np.random.default_rng(seed).integers(150, size=len(labels)) if with_units else None
    how = {"method": VALID, "resamples": 100}
    weighted = compare(labels, scores, dependence=units, sample_weight=weights, **how).pairs.set_index("test")
    of_copies = units[copies] if with_units else copies
    reference = compare(labels[copies], scores[copies], dependence=of_copies, **how).pairs.set_index("test")
    curves = ["antoch_paired", "nbest"]
    np.testing.assert_allclose(weighted.loc[curves, ESTIMATES], reference.loc[curves, ESTIMATES], rtol=1e-9)
    # DeLong's z is a difference over its standard error, and a critical value is a multiple of a variance.
    for test, column, power in [
        ("delong", "statistic", 1),
        ("nbest", "critical_value", 0.5),
        ("antoch_paired", "critical_value", 0.5),
    ]:
        ratios = (weighted.loc[test, column] / reference.loc[test, column]) ** power
        assert ratios.between(0.9, 1.1).all(), (test, ratios)


@pytest.mark.parametrize("factor", [1e-12, 0.37, 1e9])
@pytest.mark.parametrize("seed", range(2))
def test_multiplying_all_weights_changes_no_p_value(seed, factor):
    labels, scores, weights = weighted_sample(seed)
    columns = ["log10_p", "area", "area_upper", "auroc_difference_low", "spearman"]
    how = {"method": VALID, "resamples": 50}
    before, after = (compare(labels, scores, sample_weight=w, **how) for w in (weights, factor * weights))
    np.testing.assert_allclose(after.auroc, before.auroc, rtol=1e-13)
    np.testing.assert_allclose(after.pairs[columns], before.pairs[columns], rtol=1e-6)


@pytest.mark.parametrize("seed", range(2))
def test_equal_weights_give_the_p_values_of_no_weights(seed):
    labels, scores, _ = weighted_sample(seed)
    plain = compare(labels, scores, method=VALID).pairs
    weighted = compare(labels, scores, method=VALID, sample_weight=np.full(len(labels), 27.98)).pairs
    columns = ["log10_p", "area", "area_upper", "auroc_difference_high"]
    np.testing.assert_allclose(weighted[columns], plain[columns], rtol=1e-6)


@pytest.mark.parametrize("method", VALID)
def test_equal_curves_and_constant_scores_leave_no_rounding_noise(method):
    labels = np.arange(60) >= 35
    weights = np.random.default_rng(0).lognormal(size=60)
    ascending = np.arange(60.0)
    reordered = np.concatenate([ascending[:35][::-1], ascending[35:][::-1]])
    how = {"method": method, "sample_weight": weights}
    assert roc_test(labels, ascending, reordered, **how).pvalue == 1
    assert roc_test(labels, ascending, np.zeros(60), **how).pvalue < 0.05
    assert np.isnan(effect_size(labels, ascending, np.zeros(60), sample_weight=weights).spearman)


def test_a_test_that_is_not_valid_with_weights_says_why():
    labels, scores, weights = weighted_sample(0)
    for function in (roc_test, tau_process):
        with pytest.raises(InputError, match="simple random sample"):
            function(labels, scores[:, 0], scores[:, 1], method="antoch", sample_weight=weights)
    kept, reasons = registry.tests_for_weights(["antoch", "delong", "venkatraman"])
    assert kept == ["delong"] and list(reasons) == ["antoch", "venkatraman"]
    assert registry.tests_for_weights(["antoch"])[0] == ["antoch_paired"]


def test_separate_samples():
    (y_a, a, w_a) = weighted_sample(0)
    (y_b, b, w_b) = weighted_sample(2)
    found = roc_test_unpaired(y_a, a[:, 0], y_b, b[:, 2], sample_weight=(w_a, w_b))
    of_a = written_out(w_a)
    of_b = written_out(w_b)
    reference = roc_test_unpaired(y_a[of_a], a[of_a, 0], y_b[of_b], b[of_b, 2], dependence=(of_a, of_b))
    assert found.statistic == pytest.approx(reference.statistic, rel=0.1)
    with pytest.raises(InputError, match="not valid with sampling weights"):
        roc_test_unpaired(y_a, a[:, 0], y_b, b[:, 2], method="venkatraman", sample_weight=(w_a, None))


@pytest.mark.parametrize("name", ["by one scorer", "by both scorers, the design top", "by the label"])
def test_true_nulls_are_rarely_rejected(name):
    (sampling,) = [each for each in weighted_calibration.SAMPLINGS if each.name == name]
    rates = weighted_calibration.rejection_rates(sampling, 200)
    assert 0 < rates.max() * 200 <= stats.binom.isf(0.005, 200, 0.05)
