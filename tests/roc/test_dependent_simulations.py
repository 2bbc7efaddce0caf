"""A quick, seeded part of the benchmarks for dependent rows."""

import dependent_calibration as calibration
import dependent_coverage as coverage
import pytest
from scipy import stats


@pytest.mark.parametrize(
    ("design", "runs"), [("the example's words", 100), ("20 patients of 1 to 19 rows", 400)]
)
def test_true_nulls_are_rarely_rejected_unless_the_units_are_ignored(design, runs):
    *allowing, ignoring = calibration.rejection_rates(design, runs)
    assert max(allowing) * runs <= stats.binom.isf(0.005, runs, 0.05) and ignoring > 2 * allowing[0]


def test_a_real_difference_is_still_found():
    assert calibration.rejection_rates(calibration.DIFFERENT.name, 30).min() >= 0.9


def test_a_truly_best_scorer_is_on_the_shortlist():
    assert calibration.shortlisted("20 patients of 1 to 19 rows", 60).min() >= 0.94


@pytest.mark.parametrize("case", calibration.SEPARATED)
def test_small_separated_samples_claim_little(case):
    equivalent, *held = calibration.separated(case, 100)
    assert equivalent <= 0.05 and min(held) >= 0.93


def test_equal_scorers_in_a_large_sample_are_still_equivalent():
    assert calibration.equivalent_when_equal(10) >= 0.9


def test_bundles_agree_between_halves():
    found = [calibration.agreement_of_halves(None, split, with_classes=False)[0] for split in range(12)]
    assert stats.ttest_1samp(found, 0.7, alternative="less").pvalue > 0.05 and min(found) > 0.4


def test_intervals_hold_for_other_first_words():
    assert coverage.misses("w1", 25, ("auroc", "average_precision")).max() <= 0.1


def test_bands_and_bounds_hold_under_word_effects():
    misses = round(20 * (1 - coverage.band_and_bound(20).min()))
    assert misses <= stats.binom.isf(0.02, 20, 0.05)
