"""A quick, seeded part of benchmarks/calibration.py."""

import calibration
import pytest
from scipy import stats

RUNS = 150
NULL_RUNS = 1200
CASES = {case.name: case for case in calibration.CASES}


def too_many(rate, runs=NULL_RUNS):
    return rate * runs > stats.binom.isf(0.005, runs, calibration.LEVEL) + 0.5


def test_a_true_size_of_eight_percent_would_fail_nine_times_in_ten():
    failing = [count for count in range(NULL_RUNS + 1) if too_many(count / NULL_RUNS)]
    assert stats.binom.pmf(failing, NULL_RUNS, 0.08).sum() > 0.9


@pytest.mark.parametrize("name", ["equal, rho 0.9", "equal, rho 0.8, mean 3, 30% missing"])
def test_true_nulls_are_rarely_rejected(name):
    rates = calibration.rejection_rates(CASES[name], NULL_RUNS, ("antoch_paired", "nbest", "delong"))
    assert not any(map(too_many, rates.values()))


def test_ties_break_the_talks_test_and_not_the_default():
    rates = calibration.rejection_rates(
        CASES["equal, rho 0.8, five levels"], NULL_RUNS, ("antoch_paired", "antoch")
    )
    assert not too_many(rates["antoch_paired"])
    assert calibration.agrees(rates["antoch"], 0.79, NULL_RUNS)


def test_venkatraman_keeps_its_level_in_a_small_sample():
    rates = calibration.rejection_rates(
        CASES["equal, rho 0.5, 100 and 50 candidates"], NULL_RUNS, ("venkatraman",)
    )
    assert rates["venkatraman"] > 0.01 and not too_many(rates["venkatraman"])


@pytest.mark.parametrize("case", calibration.CASES[-2:], ids=lambda case: case.name)
def test_power_against_the_reference(case):
    rates = calibration.rejection_rates(case, RUNS, calibration.METHODS[:4])
    for rate, reference in zip(rates.values(), case.reference, strict=True):
        assert calibration.agrees(rate, reference, RUNS)


def test_the_bound_covers_the_true_area():
    assert calibration.bound_coverage(calibration.CASES[-2], 60)[0] >= 0.95
