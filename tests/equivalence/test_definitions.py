"""Every statistic against a slow implementation of its definition, and against pROC."""

import itertools
import json
import math

import numpy as np
import pandas as pd
import pytest
import slow_statistics as slow
from scipy import stats

from rocequiv import roc_test
from rocequiv.equivalence import TestOptions, antoch_paired, effect_size, log10_survival, nbest
from rocequiv.equivalence.api import make_scorers
from rocequiv.equivalence.density import KernelSums


def scorers(y, a, b, **settings):
    return make_scorers(y, {"a": a, "b": b}, TestOptions(**settings), pos_label=None, resample=False)


def log10_p(delta, sigma):
    return log10_survival(delta @ delta, np.linalg.eigvalsh(sigma).clip(0)) if delta @ delta > 1e-18 else 0


@pytest.mark.parametrize("seed", range(24))
def test_antoch_paired_against_its_definition(seed):
    y, a, b = slow.awkward_pair(seed)
    grid = (4, 9, 16)[seed % 3]
    statistic, delta, sigma = slow.antoch_paired(y, a, b, grid)
    process = antoch_paired.direction(*scorers(y, a, b, grid=grid)).process
    np.testing.assert_allclose(process.delta, delta, atol=1e-10)
    np.testing.assert_allclose(process.sigma, sigma, atol=1e-9)

    result = roc_test(y, a, b, grid=grid)
    directions = log10_p(delta, sigma), log10_p(*slow.antoch_paired(y, b, a, grid)[1:])
    assert result.statistic == pytest.approx(statistic, abs=1e-12)
    assert (result.log10_pvalue_ab, result.log10_pvalue_ba) == pytest.approx(directions, abs=1e-7)
    expected = max(np.mean(directions), log10_p(*slow.nbest(y, a, b, grid)))
    assert result.log10_pvalue == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("positives", [2, 3, 5])
def test_antoch_paired_with_a_tiny_class_against_its_definition(positives):
    rng = np.random.default_rng(positives)
    y = (np.arange(40) < positives).astype(int)
    a, b = rng.normal(size=(2, 40))
    process = antoch_paired.direction(*scorers(y, a, b, grid=32)).process
    np.testing.assert_allclose(process.sigma, slow.antoch_paired(y, a, b, 32)[2], atol=1e-8)


@pytest.mark.parametrize("seed", range(12))
def test_nbest_against_its_definition(seed):
    y, a, b = slow.awkward_pair(seed)
    grid = (5, 16, 64)[seed % 3]
    delta, sigma = slow.nbest(y, a, b, grid)
    np.testing.assert_allclose(nbest.process(*scorers(y, a, b, grid=grid)).sigma, sigma, atol=1e-10)
    result = roc_test(y, a, b, method="nbest", grid=grid)
    assert result.statistic == pytest.approx(delta @ delta, abs=1e-10)
    assert result.log10_pvalue == pytest.approx(log10_p(delta, sigma), abs=1e-7)


@pytest.mark.parametrize("seed", range(12))
def test_antoch_against_its_definition(seed):
    y, a, b = slow.awkward_pair(seed, n=160)
    settings = [{"grid": 12}, {"grid": 7, "trim": 0.1, "bandwidth": 1.3, "c_k": 1}][seed // 6]
    result = roc_test(y, a, np.exp(b), method="antoch", **settings)
    both = slow.antoch(y, a, np.exp(b), **settings), slow.antoch(y, np.exp(b), a, **settings)
    defined = [found for found in both if found]
    assert result.status == ("ok" if len(defined) == 2 else "one_direction")
    statistic, weights = defined[0]
    assert result.statistic == pytest.approx(statistic, rel=1e-10)
    np.testing.assert_allclose(result.weights, weights[: len(result.weights)], atol=1e-10 * weights[0])
    expected = np.mean([log10_survival(t, w.clip(0)) for t, w in defined])
    assert result.log10_pvalue == pytest.approx(expected, abs=1e-7)
    assert log10_survival(result.critical_value, result.weights) == pytest.approx(math.log10(0.05))


@pytest.mark.parametrize("tail", [0.1, 3, 25])
def test_kernel_sums_against_the_direct_sum(tail):
    sample = np.sort(np.exp(tail * np.random.default_rng(0).normal(size=1500)).round(3))
    bandwidth = 0.03 * np.median(sample)
    direct = np.exp(-(((sample[:, None] - sample) / bandwidth) ** 2) / 2).sum(axis=1)
    np.testing.assert_allclose(KernelSums(sample, bandwidth).at(np.arange(1500)), direct, rtol=1e-12)


@pytest.mark.parametrize("seed", range(8))
def test_venkatraman_statistic_against_its_definition(seed):
    y, a, b = slow.awkward_pair(seed)
    result = roc_test(y, a, b, method="venkatraman", permutations=5)
    assert result.statistic == pytest.approx(slow.venkatraman(y, a, b), abs=1e-9)


def test_venkatraman_p_against_all_permutations():
    y = np.array([0, 0, 0, 0, 1, 1, 1, 1])
    a, b = stats.rankdata([1, 2, 2, 5, 4, 7, 7, 8]), stats.rankdata([6, 3, 8, 2, 3, 1, 5, 7])
    swaps = np.array(list(itertools.product([False, True], repeat=8)))
    values = np.array([slow.venkatraman(y, np.where(s, b, a), np.where(s, a, b)) for s in swaps])
    result = roc_test(y, a, b, method="venkatraman", permutations=40_000)
    assert result.pvalue == pytest.approx(np.mean(values >= values[0] - 1e-9), abs=0.007)
    assert set(result.null_sample.round(8)) == set(values.round(8))


@pytest.mark.parametrize("seed", range(8))
def test_effect_size_against_numerical_integration_and_scipy(seed):
    y, a, b = slow.awkward_pair(seed)
    grid = (np.arange(200_000) + 0.5) / 200_000
    curves = []
    ranks = []
    for scores in (a, b):
        ranks.append(np.mean(slow.intervals(scores), axis=1))
        called = ranks[-1] >= np.append(np.inf, np.unique(ranks[-1])[::-1])[:, None]
        curves.append(np.interp(grid, called[:, y == 0].mean(axis=1), called[:, y == 1].mean(axis=1)))
    found = effect_size(y, a, b)
    assert found.area == pytest.approx(np.abs(curves[0] - curves[1]).mean(), abs=1e-5)
    assert found.auroc_difference == pytest.approx((curves[0] - curves[1]).mean(), abs=1e-5)
    assert found.spearman == pytest.approx(stats.spearmanr(*ranks).statistic)
    assert found.area < found.area_upper


@pytest.fixture(scope="module")
def asah(reference_file):
    table = pd.read_csv(reference_file("aSAH.tsv"), sep="\t")
    return table, json.loads(reference_file("proc-asah.json").read_text())["pairs"]


def test_delong_against_proc(asah):
    table, pairs = asah
    for pair in pairs:
        data = table["outcome"], table[pair["first"]], table[pair["second"]]
        result = roc_test(*data, method="delong", pos_label="Poor")
        size = effect_size(*data, pos_label="Poor")
        expected = pair["delong_paired"]
        assert (result.statistic, result.pvalue) == pytest.approx((expected["z"], expected["p"]), rel=1e-12)
        assert [size.auroc_difference_low, size.auroc_difference_high] == pytest.approx(expected["ci95"])


def test_venkatraman_against_proc_once_ties_are_broken_its_way(asah):
    table, pairs = asah
    for pair in pairs:
        a, b = (table[pair[side]].rank(method="first") for side in ("first", "second"))
        result = roc_test(table["outcome"], a, b, method="venkatraman", pos_label="Poor", permutations=10_000)
        expected = pair["venkatraman_paired"]
        assert result.statistic == expected["E"]
        error = math.sqrt(expected["p_monte_carlo"] * (1 / 5000 + 1 / 10_000))
        assert result.pvalue == pytest.approx(expected["p_monte_carlo"], abs=3.5 * error)
