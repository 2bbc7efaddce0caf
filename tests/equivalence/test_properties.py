"""What must hold for every test, and the pairs that are easy to get wrong."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import slow_statistics as slow
from scipy import stats

from rocequiv import InputError, compare, roc_test
from rocequiv.equivalence import METHODS, effect_size, tau_process
from rocequiv.equivalence.multiplicity import adjusted

QUICK = {"permutations": 99, "resamples": 40}


def everything(y, **scores):
    return compare(y, scores, method=METHODS, **QUICK).pairs


@pytest.mark.parametrize("seed", range(8))
def test_row_order_changes_nothing(seed):
    y, a, b = slow.awkward_pair(seed, n=120)
    order = np.random.default_rng(seed).permutation(len(y))
    pd.testing.assert_frame_equal(
        everything(y, a=a, b=b), everything(y[order], b=b[order], a=a[order]), check_exact=True
    )


@pytest.mark.parametrize("seed", range(8))
def test_a_monotone_transform_changes_only_antoch(seed):
    y, a, b = slow.awkward_pair(seed, n=120)
    plain = everything(y, a=a, b=b)
    transformed = everything(y, a=a**3, b=np.arctan(b))
    on_ranks = plain["test"] != "antoch"
    pd.testing.assert_frame_equal(plain[on_ranks], transformed[on_ranks], check_exact=True)


@pytest.mark.parametrize("unit", [1e-200, 1e-9, 1e200])
def test_antoch_does_not_depend_on_the_unit_of_a_score(unit):
    y, a, b = slow.awkward_pair(0, n=200)
    expected = roc_test(y, a, b, method="antoch").log10_pvalue
    assert roc_test(y, a, b * unit, method="antoch").log10_pvalue == pytest.approx(expected)


@pytest.mark.parametrize("method", METHODS[:4])
def test_p_is_symmetric(method):
    y, a, b = slow.awkward_pair(5, n=150)
    assert roc_test(y, a, b, method=method).pvalue == pytest.approx(roc_test(y, b, a, method=method).pvalue)


@pytest.mark.parametrize("method", METHODS)
def test_a_score_against_its_own_logarithm_is_identical(method):
    y, a, _ = slow.awkward_pair(1)
    result = roc_test(y, np.exp(a), a, method=method)
    assert (result.status, result.statistic, result.pvalue) == ("identical", 0, 1)


@pytest.mark.parametrize("null_distribution", ["exact", "montecarlo"])
def test_no_tiny_input_gives_nan_or_a_crash(null_distribution):
    rng = np.random.default_rng(0)
    statuses = set()
    values = np.array([np.nan, -np.inf, 0, 1, 1e-300, 2, 1e308, -1e308, np.inf])
    for _ in range(150):
        y = np.repeat([0, 1], rng.integers(2, 7, size=2))
        a, b = (rng.choice(rng.choice(values, rng.integers(1, 6)), len(y)) for _ in range(2))
        pairs = compare(
            y,
            {"a": a, "b": b},
            method=METHODS,
            null_distribution=null_distribution,
            draws=50,
            grid=8,
            **QUICK,
        ).pairs
        assert pairs[["statistic", "critical_value", "area", "area_upper"]].notna().all().all()
        assert pairs["log10_p"].between(-1e6, 0).all()
        statuses |= set(pairs["status"])
    assert statuses >= {"identical", "small_sample", "one_direction", "fallback_nbest"}


def test_perfect_against_reversed_is_degenerate():
    y = np.repeat([0, 1], 30)
    pairs = everything(y, a=y, b=-y).set_index("test")
    assert pairs["status"].tolist() == ["fallback_nbest", "fallback_nbest", "degenerate", "degenerate", "ok"]
    assert pairs["log10_p"].tolist() == [-1e6] * 4 + [-2]
    assert pairs["area"].eq(1).all()


@pytest.mark.parametrize("sizes", [(37, 23), (7001, 2999)])
def test_a_constant_against_a_perfect_score_has_no_variance(sizes):
    y = np.repeat([0, 1], sizes)
    for method in ("nbest", "delong"):
        assert roc_test(y, y, np.zeros(len(y)), method=method).status == "degenerate"


def test_one_separating_score_leaves_one_direction():
    y, a, b = slow.awkward_pair(0, n=100)
    result = roc_test(y, b + 100 * y, a)
    assert result.status == "one_direction"
    assert math.isnan(result.log10_pvalue_ab)
    assert result.statistic == result.statistic_ba == roc_test(y, a, b + 100 * y).statistic


def test_reordering_within_the_classes_keeps_the_curve():
    y, a, _ = slow.awkward_pair(1, n=300)
    b = a.copy()
    rng = np.random.default_rng(0)
    for k in (0, 1):
        b[y == k] = rng.permutation(a[y == k])
    pairs = everything(y, a=a, b=b)
    assert pairs["p_value"].eq(1).all() and pairs["status"].eq("ok").all() and pairs["area"].eq(0).all()
    assert pairs["spearman"].max() < 0.5


def test_rankings_one_swap_apart_are_not_rejected():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1], [100, 50])
    for _ in range(60):
        a = stats.rankdata(rng.normal(size=150) + 1.2 * y)
        low = rng.choice(np.flatnonzero(np.diff(y[np.argsort(a)]))) + 1
        b = a + (a == low) - (a == low + 1)
        assert roc_test(y, a, b).pvalue > 0.05


def test_equal_areas_are_not_equal_curves():
    y = np.repeat([0, 1], 40)
    a, b = np.r_[1:21, 61:81, 21:61], np.r_[21:61, 1:21, 61:81]
    areas = roc_test(y, a, b, method="delong")
    curves = roc_test(y, a, b, method="venkatraman")
    assert areas.pvalue == 1 and "areas under the two ROC curves are equal" in str(areas)
    assert (curves.statistic, curves.pvalue) == pytest.approx((1600, 1 / 2001))
    assert "Null hypothesis: the two ROC curves are equal" in str(curves)
    assert roc_test(y, a, b).pvalue < 1e-4 and effect_size(y, a, b).area == 0.5


def test_many_curves_at_once():
    a = np.array([1, 2, 4, 3, 5, 6])
    found = compare(
        [0, 0, 0, 1, 1, 1], pd.DataFrame({"C": [6, 5, 3, 4, 2, 1], "B": 10 * a, "A": a}), method="delong"
    )
    pairs = found.pairs
    assert list(zip(pairs["a"], pairs["b"], strict=True)) == [("A", "B"), ("A", "C"), ("B", "C")]
    assert pairs["auroc_difference"].tolist() == pytest.approx([0, 7 / 9, 7 / 9])
    p = pairs["p_value"][1]
    assert pairs["p_value"].tolist() == [1, p, p]
    assert pairs["p_holm"].tolist() == pytest.approx([1, 3 * p, 3 * p])
    assert found.matrix().to_numpy().tolist() == [[1, 1, p], [1, 1, p], [p, p, 1]]
    assert found.proximity().loc["C", "A"] == 1 - p
    assert "Null hypothesis of delong" in str(found)


def test_verdicts():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1], [4000, 1500])
    a, other, noise = rng.normal(size=(3, len(y)))
    scores = {"a": a + y, "close": a + y + 0.02 * noise, "independent": other + y, "worse": a + 0.3 * y}
    pairs = compare(y, scores).pairs.query("a == 'a'")
    assert pairs["verdict"].tolist() == ["equivalent", "undecided", "differ"]
    assert not compare(y, scores, margin=1e-4).pairs["equivalent"].any()


def test_adjustments_against_their_definitions():
    p = np.random.default_rng(0).random(40).round(2) ** 4 * 0.9 + 1e-9
    np.testing.assert_allclose(10 ** adjusted(np.log10(p), "bh"), stats.false_discovery_control(p))
    holm = [min(1, max((p >= q).sum() * q for q in p[p <= value])) for value in p]
    np.testing.assert_allclose(10 ** adjusted(np.log10(p), "holm"), holm)
    assert adjusted(np.array([-5000.0, -400]), "holm").tolist() == pytest.approx(
        [-5000 + math.log10(2), -400]
    )


@pytest.mark.parametrize("method", METHODS[:3])
def test_monte_carlo_null_is_seeded_and_near_the_exact_one(method):
    y, a, b = slow.awkward_pair(2, n=300)
    exact = roc_test(y, a, b, method=method)
    first, again, other = (
        roc_test(y, a, b, method=method, null_distribution="montecarlo", draws=20_000, seed=seed)
        for seed in (1, 1, 2)
    )
    assert first.pvalue == again.pvalue and first.critical_value != other.critical_value
    assert first.pvalue == pytest.approx(exact.pvalue, abs=0.015)
    assert first.critical_value == pytest.approx(exact.critical_value, rel=0.05)


def test_keeping_few_eigenvalues_lowers_p():
    y, a, b = slow.awkward_pair(2, n=300)
    full = roc_test(y, a, b, method="antoch")
    few = roc_test(y, a, b, method="antoch", eigenvalues=2)
    assert few.weights.tolist() == full.weights[:2].tolist() and few.pvalue < full.pvalue


def test_threads_do_not_disturb_each_other():
    data = [slow.awkward_pair(seed, n=200) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        threaded = list(pool.map(lambda arrays: roc_test(*arrays).log10_pvalue, data))
    assert threaded == [roc_test(*arrays).log10_pvalue for arrays in data]


@pytest.mark.parametrize("method", METHODS[:2])
def test_tau_process_gives_the_statistic_and_shows_where_curves_part(method):
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1], 4000)
    a, b = rng.normal(size=(2, len(y))) + 0.5 * y
    b[(y == 1) & (b > 1)] += 2
    found = tau_process(y, a, b, method=method)
    integral = np.sum(found.difference**2) * (found.position[1] - found.position[0])
    assert len(y) * integral == pytest.approx(roc_test(y, a, b, method=method).statistic)
    outside = np.abs(found.difference) > found.band
    assert outside[found.fpr < 0.12].all() and not outside[found.fpr > 0.5].any()


def test_lists_arrays_and_series_agree():
    y, a, b = slow.awkward_pair(3)
    expected = roc_test(y, a, b).log10_pvalue
    words = pd.Series(np.where(y, "yes", "no"))
    assert roc_test(y.tolist(), a.tolist(), b.tolist()).log10_pvalue == expected
    assert roc_test(words, pd.Series(a), pd.Series(b), pos_label="yes").log10_pvalue == expected
    assert compare(y, np.column_stack([a, b])).pairs["log10_p"].item() == expected


Y = [0, 0, 1, 1]
A = [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: roc_test(Y, A, A[:3]), "differ in length"),
        (lambda: roc_test(pd.Series(Y), pd.Series(A, index=[3, 2, 1, 0]), A), "indexes"),
        (lambda: compare(pd.Series(Y), pd.DataFrame({"a": A, "b": A}, index=A)), "indexes"),
        (lambda: roc_test(list("aabb"), A, A), "pos_label"),
        (lambda: roc_test([0, 0, 0, 1], A, A), "at least 2"),
        (lambda: roc_test(Y, A, A, method="delon"), "Did you mean 'delong'"),
        (lambda: roc_test(Y, A, A, gird=3), "Did you mean 'grid'"),
        (lambda: roc_test(Y, A, A, trim=0.5), "trim"),
        (lambda: compare(Y, {"a": A}), "at least 2 scorers"),
        (lambda: compare(Y, pd.DataFrame([[1, 2]] * 4, columns=["a", "a"])), "more than one column"),
        (lambda: compare(Y, {"a": A, "b": list("wxyz")}), "must hold numbers"),
        (lambda: compare(Y, {"a": A, "b": A}).matrix("statistic"), "column must be"),
        (lambda: tau_process(Y, A, A), "undefined"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
