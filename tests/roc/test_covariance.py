"""The covariance against its slow, obvious form, against statsmodels, and on real data."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from designs import example
from scipy import stats

from rocequiv import InputError, compare, roc_test, score
from rocequiv.choice import rank_differences
from rocequiv.equivalence import TestOptions, nbest
from rocequiv.equivalence.api import make_scorers
from rocequiv.tables import TableOptions, read_candidates


def sample(seed, rows=300):
    """Tied scores, and two crossed grouping columns with effects, some of whose pairs repeat."""
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < 0.4
    units = pd.DataFrame({"u": rng.integers(0, 25, rows), "v": rng.integers(0, 40, rows)})
    effects = rng.normal(size=(25, 2))[units["u"]] + rng.normal(size=(40, 2))[units["v"]]
    return y, units, np.round(rng.normal(size=(rows, 2)) + (effects + 1) * y[:, None], 1)


def placement_parts(y, scores):
    """Each row's share in the difference of the two AUROCs, centred within its class."""
    wins = [(own[y, None] > own[~y]) + 0.5 * (own[y, None] == own[~y]) for own in scores.T]
    gap = wins[0] - wins[1]
    parts = np.zeros(len(y))
    parts[y], parts[~y] = (
        (gap.mean(axis=1) - gap.mean()) / y.sum(),
        (gap.mean(axis=0) - gap.mean()) / (~y).sum(),
    )
    return gap.mean(), parts


def slow_covariance(y, units, rows):
    """Over each column's units, minus over their intersections. `rows` are centred within each class."""

    def over(keys):
        sums = [
            sum(rows[own & kind].sum(axis=0) / (1 - (own & kind).sum() / kind.sum()) for kind in (y, ~y))
            for own in (keys == key for key in np.unique(keys))
        ]
        return sum(np.outer(each, each) for each in sums)

    columns = units.to_numpy().T
    return (
        over(columns[0])
        if len(columns) == 1
        else over(columns[0]) + over(columns[1]) - over(columns[0] * 1000 + columns[1])
    )


def degrees(y, keys):
    v = np.array([((keys == key)[y].mean()) ** 2 + ((keys == key)[~y].mean()) ** 2 for key in set(keys)])
    return v.sum() ** 2 / (v @ v)


@pytest.mark.parametrize("columns", [["u"], ["u", "v"]])
@pytest.mark.parametrize("seed", range(3))
def test_delong_is_the_slow_form(seed, columns):
    y, units, scores = sample(seed, 250)
    difference, parts = placement_parts(y, scores)
    error = np.sqrt(slow_covariance(y, units[columns], parts[:, None]).item())
    expected = 2 * stats.t.sf(
        abs(difference) / error, min(degrees(y, units[column].to_numpy()) for column in columns)
    )
    assert roc_test(y, *scores.T, method="delong", dependence=units[columns]).pvalue == pytest.approx(
        expected, rel=1e-2
    )
    assert rank_differences(y, scores, dependence=units[columns])["standard_error"].item() == pytest.approx(
        error, rel=5e-3
    )


@pytest.mark.parametrize("columns", [["u"], ["u", "v"]])
def test_the_n_best_covariance_is_the_slow_form(columns):
    y, units, scores = sample(4, 250)
    a, b = make_scorers(
        y,
        dict(zip("ab", scores.T, strict=True)),
        TestOptions(grid=8),
        pos_label=None,
        resample=False,
        dependence=units[columns],
    )
    positions = (np.arange(8) + 0.5) * 250 / 8
    reach = max(250 / 8, 250 ** (2 / 3) / 2)
    low, high = np.maximum(positions - reach, 0), np.minimum(positions + reach, 250)

    def below(own, at):
        """The share of each row that lies below each position; a tie is spread over its places."""
        start = (own[:, None] > own).sum(axis=1)
        size = (own[:, None] == own).sum(axis=1)
        return np.clip((at - start[:, None]) / size[:, None], 0, 1)

    precision = np.mean(
        [(below(own, high) - below(own, low))[y].sum(axis=0) / (high - low) for own in scores.T], axis=0
    )
    rows = (below(scores[:, 0], positions) - below(scores[:, 1], positions)) * (y[:, None] - precision)
    for kind in (y, ~y):
        rows[kind] -= rows[kind].mean(axis=0)
    np.testing.assert_allclose(
        nbest.process(a, b).sigma, slow_covariance(y, units[columns], rows), rtol=1e-9, atol=1e-9
    )


def test_one_column_is_statsmodels_clustered_sandwich():
    """With units alike in size and classes, the jackknife's correction is the factor G / (G - 1)."""
    rng = np.random.default_rng(0)
    unit = np.arange(400) // 10
    y = np.arange(400) % 10 < 4
    scores = rng.normal(size=(400, 2)) + (rng.normal(size=(40, 2))[unit] + 1) * y[:, None]
    _, parts = placement_parts(y, scores)
    fit = sm.OLS(400 * parts, np.ones(400)).fit(
        cov_type="cluster", cov_kwds={"groups": unit, "use_correction": False}
    )
    found = rank_differences(y, scores, dependence=unit)["standard_error"].item()
    assert found == pytest.approx(fit.bse[0] * 40 / 39, rel=1e-9)


def test_units_of_one_row_change_nothing_and_row_order_no_bit():
    y, units, scores = sample(0)
    methods = ["antoch_paired", "nbest", "delong", "venkatraman"]
    pd.testing.assert_frame_equal(
        compare(y, scores, method=methods, dependence=np.arange(300)).pairs,
        compare(y, scores, method=methods).pairs,
    )
    order = np.random.default_rng(0).permutation(300)
    shuffled = compare(y[order], scores[order], method=methods, dependence=units.to_numpy()[order])
    pd.testing.assert_frame_equal(
        shuffled.pairs,
        compare(y, scores, method=methods, dependence=units.to_numpy()).pairs,
        check_exact=True,
    )


def test_the_talks_own_test_ignores_units_and_one_unit_per_class_is_refused():
    y, units, scores = sample(0)
    assert (
        roc_test(y, *scores.T, method="antoch", dependence=units).pvalue
        == roc_test(y, *scores.T, method="antoch").pvalue
    )
    with pytest.raises(InputError, match="holds a whole class"):
        roc_test(y, *scores.T, dependence=np.where(y, 0, units["u"]))


def check_p(frame, a, b, method, units, without, expected):
    assert roc_test(frame["label"], a, b, method=method).pvalue == pytest.approx(without, rel=0.05)
    assert 0.5 < roc_test(frame["label"], a, b, method=method, dependence=units).pvalue / expected < 2


@pytest.mark.parametrize(
    ("other", "method", "without", "expected"),
    [("log_dice", "antoch_paired", 2.4e-9, 0.17), ("chi_squared", "nbest", 7.1e-24, 2.3e-5)],
)
def test_the_example(other, method, without, expected):
    scores = score(example(), ["pmi", other])
    check_p(example(), scores["pmi"], scores[other], method, example()[["w1", "w2"]], without, expected)


def test_krenns_list(reference_file):
    frame = read_candidates(
        reference_file("krenn_pp_verb.ds"), TableOptions.from_config({"columns": {"label": "b.TP"}})
    ).frame
    scores = score(frame, ["g2_signed", "delta_p_y_given_x"])
    check_p(
        frame,
        scores["g2_signed"],
        scores["delta_p_y_given_x"],
        "delong",
        frame[["w1", "w2"]],
        2.8e-36,
        3.3e-4,
    )


def test_variants_by_gene(reference_file):
    tools = [
        "MutationTaster",
        "MutationAssessor",
        "PolyPhen2",
        "CADD",
        "GERP++",
        "PhyloP",
        "SIFT",
        "LRT",
        "FatHMM-U",
        "FatHMM-W",
    ]
    described = {"columns": {"label": "True Label"}, "scores": tools, "missing": "drop"}
    options = replace(TableOptions.from_config(described), carried={"Ensembl-Gene-ID": "dependence"})
    found = read_candidates(reference_file("exovar.csv.xz"), options)
    assert len(found.frame) == 6871
    check_p(
        found.frame,
        -found.scores["LRT"],
        found.scores["PolyPhen2"],
        "delong",
        found.frame["Ensembl-Gene-ID"],
        9.0e-6,
        0.0079,
    )
