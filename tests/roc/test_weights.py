"""Sampling weights, against the reference: each row written out as often as its weight, as one unit."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score
from weighted_samples import weighted_sample, written_out

from rocequiv import InputError, roc_curve
from rocequiv.roc import (
    Bootstrap,
    Resamples,
    at_level,
    at_power,
    break_even,
    n_best_precision,
    roc_band,
    summarise,
)
from rocequiv.roc.precision import precision_at


def estimates_of(summary):
    """Every number of a summary that is not the limit of an interval, a count of rows or from resamples."""
    rows = [summary.row, *summary.operating_points, *summary.n_best]
    others = ("_low", "_high", "point", "band_half_width", "n_missing")
    return [
        float(value)
        for row in rows
        for key, value in row.items()
        if not key.endswith(others) and not key.startswith("corrected")
    ]


def all_numbers(summary):
    rows = [summary.row, *summary.operating_points, *summary.n_best]
    numbers = [value for row in rows for key, value in row.items() if key != "point"]
    return np.concatenate([numbers, summary.band_low, summary.band_high])


@pytest.mark.parametrize("seed", range(6))
def test_estimates_equal_those_of_the_rows_written_out(seed):
    labels, scores, weights = weighted_sample(seed)
    copies = written_out(weights)
    lengths = [10, 100, 1000]
    weighted = summarise(roc_curve(labels, scores[:, 0], sample_weight=weights), n_best=lengths)
    reference = summarise(roc_curve(labels[copies], scores[copies, 0], dependence=copies), n_best=lengths)
    assert [row["n"] for row in weighted.n_best] == lengths
    np.testing.assert_allclose(estimates_of(weighted), estimates_of(reference), rtol=1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_standard_errors_are_within_a_tenth_of_the_references(seed):
    labels, scores, weights = weighted_sample(seed)
    copies = written_out(weights)
    weighted = roc_curve(labels, scores[:, 0], sample_weight=weights)
    reference = roc_curve(labels[copies], scores[copies, 0], dependence=copies)

    def errors(curve):
        parts = precision_at(curve.ranking, 500).parts
        independent = parts @ parts
        of_precision = independent * curve.units.design_effect(parts, independent)
        return np.sqrt([curve.auroc_variance * curve.design_effect, of_precision])

    np.testing.assert_allclose(errors(weighted), errors(reference), rtol=0.1)


def test_areas_match_scikit_learn_with_fractional_weights(tied):
    labels, scores = tied
    weights = np.random.default_rng(0).lognormal(size=len(labels))
    curve = roc_curve(labels, scores, sample_weight=weights)
    assert curve.auroc == pytest.approx(roc_auc_score(labels, scores, sample_weight=weights), abs=1e-13)
    expected = average_precision_score(labels, scores, sample_weight=weights)
    assert curve.average_precision == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize("weight", [1, 27.98, 1e-11])
def test_equal_weights_change_no_rate_and_no_interval(weight):
    labels = np.arange(500) < 100
    scores = np.random.default_rng(1).normal(labels)

    def findings(**weighting):
        curve = roc_curve(labels, scores, **weighting)
        points = [at_level(curve), at_power(curve), break_even(curve)]
        rates = [[p.threshold, p.fpr, p.tpr, *p.fpr_interval, *p.tpr_interval] for p in points]
        thresholds = [point.threshold_interval for point in points]
        return np.concatenate([curve.auroc_interval(), *rates, *thresholds, roc_band(curve).low])

    np.testing.assert_allclose(findings(sample_weight=np.full(500, weight)), findings(), atol=1e-6)


def test_row_order_changes_no_digit(tied):
    labels, scores = tied
    rng = np.random.default_rng(2)
    weights = rng.lognormal(size=len(labels))
    units = rng.integers(15, size=len(labels))

    def numbers(order):
        curve = roc_curve(labels[order], scores[order], dependence=units[order], sample_weight=weights[order])
        return all_numbers(summarise(curve, n_best=[10]))

    np.testing.assert_array_equal(numbers(np.arange(len(labels))), numbers(rng.permutation(len(labels))))


def test_weights_count_wherever_they_are_given():
    labels, scores, weights = weighted_sample(0)
    plain = roc_curve(labels, scores[:, 0])
    weighted = roc_curve(labels, scores[:, 0], sample_weight=weights)
    expected = at_level(weighted)
    assert expected.tpr != at_level(plain).tpr
    assert at_level(plain, sample_weight=weights) == expected
    assert at_level(plain, bootstrap=Bootstrap(plain, sample_weight=weights)) == expected
    assert summarise(plain, Resamples(labels, 20, sample_weight=weights)).row["auroc"] == weighted.auroc
    assert plain.auroc_interval(sample_weight=weights) == weighted.auroc_interval()
    assert roc_curve(labels, scores[:, 0], dependence=weighted.units).auroc == weighted.auroc
    assert n_best_precision(plain, 2000, sample_weight=weights).tp == n_best_precision(weighted, 2000).tp
    with pytest.raises(InputError, match="same curve"):
        at_level(weighted, bootstrap=Bootstrap(plain))


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 2, 3], "differ in length"),
        ([1, 0, 1, 1], "above 0, but has 0 at position 1"),
        ([1, 1, -2, 1], "has -2 at position 2"),
        ([1, 1, 1, None], "has nan at position 3"),
        ([1, 1, 1, np.inf], "has inf"),
        (["1", "2", "3", "4"], "must hold numbers"),
        ([1, 1, 1, 1e12], "at most 1e\\+09 times"),
        (pd.Series([1, 2, 3, 4], index=[3, 2, 1, 0]), "indexes"),
    ],
)
def test_bad_weights(weights, message):
    with pytest.raises(InputError, match=message):
        roc_curve(pd.Series([0, 1, 0, 1]), [1, 2, 3, 4], sample_weight=weights)


@pytest.mark.parametrize("seed", range(90, 110))
def test_every_interval_holds_its_own_estimate_in_tiny_samples(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(4, 40))
    labels = rng.permutation(np.arange(size) < rng.integers(2, size - 1))
    scores = np.round(rng.normal(rng.choice([0, 1, 9, -9]) * labels), rng.choice([-2, 0, 3]))
    weights = rng.lognormal(sigma=rng.choice([1, 3]), size=size)
    found = summarise(roc_curve(labels, scores), Resamples(labels, 32), n_best=[1, 3], sample_weight=weights)
    for row in [found.row, *found.operating_points, *found.n_best]:
        for name in (name for name in row if f"{name}_low" in row):
            # Written so that an interval of NaN, which is none, passes.
            assert not row[f"{name}_low"] > row[name] + 1e-12, name
            assert not row[f"{name}_high"] < row[name] - 1e-12, name
