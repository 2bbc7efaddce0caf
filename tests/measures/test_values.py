"""The measures against worked values, other tools and high-precision arithmetic."""

import mpmath as mp
import numpy as np
import pandas as pd
import pytest
from measures.expected_values import EXPECTED, TABLES
from measures.table_samples import (
    TABLE_MEASURES,
    all_tables,
    cells,
    dense_tables,
    read_tabs,
    signatures,
    sparse_tables,
)
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from rocequiv.measures import orient, score

LG10, LN10 = np.log2(10), np.log(10)


def test_worked_tables():
    assert set(EXPECTED) == set(TABLE_MEASURES)
    scores = score(cells(TABLES), list_size=1)
    for id, expected in EXPECTED.items():
        np.testing.assert_allclose(scores[id], expected[:3], rtol=1e-7, err_msg=id)


def test_areas_on_krenns_data(reference_file):
    data = read_tabs(reference_file("krenn_pp_verb.ds"))
    for id, ranks in orient(score(data)).rank().items():
        found = roc_auc_score(data["b.TP"], ranks), average_precision_score(data["b.TP"], ranks)
        assert found == pytest.approx(EXPECTED[id][3:], abs=5e-5), id


UCS = {  # its name: ours, and what ours is divided by
    "MI": ("pmi", LG10),
    "MI2": ("mi2", LG10),
    "MI3": ("mi3", LG10),
    "local.MI": ("local_mi", LG10),
    "average.MI": ("average_mi", LG10 / 191998),
    "Dice": ("normalized_expectation", 1),
    "Jaccard": ("jaccard", 1),
    "gmean": ("driver_kroeber", 1),
    "MS": ("min_sensitivity", 1),
    "frequency": ("frequency", 1),
    "t.score": ("t_score", 1),
    "z.score": ("z_score_simple", 1),
    "chi.squared": ("chi_squared_signed", 1),
    "log.likelihood": ("g2_signed", 1),
    "simple.ll": ("simple_ll", 1),
    "Poisson.Stirling": ("poisson_stirling", LN10),
    "Fisher.pv": ("fisher_p", 1),
    "odds.ratio.disc": ("log_odds_ratio_disc", LN10),
}


@pytest.mark.parametrize(("name", "skip", "shared"), [("krenn_pp_verb.ds", 0, 7), ("ucs-gold-100.ds", 5, 18)])
def test_against_ucs(reference_file, name, skip, shared):
    data = read_tabs(reference_file(name), skip)
    scores = score(data)
    present = [theirs for theirs in UCS if f"am.{theirs}" in data]
    assert len(present) == shared
    for theirs in present:
        ours, divisor = UCS[theirs]
        np.testing.assert_allclose(scores[ours] / divisor, data[f"am.{theirs}"], 1e-9, 5e-8, err_msg=ours)

    clamped = (data.f - data.f1 * data.f2 / data.N).abs() <= 0.5
    assert (scores.chi_squared_yates[clamped] == 0).all()
    np.testing.assert_allclose(scores.chi_squared_yates[~clamped], data["am.chi.squared.corr"][~clamped])
    if "am.odds.ratio" in data:
        full = data.f < data.f2
        np.testing.assert_allclose(np.log10(scores.odds_ratio[full]), data["am.odds.ratio"][full])


def textbook(a, b, c, d):
    """The formulas in their long, printed forms, for tables without a zero cell."""
    a, b, c, d = o = [mp.mpf(int(cell)) for cell in (a, b, c, d)]
    n, r1, r2, c1, c2 = a + b + c + d, a + b, c + d, a + c, b + d
    expected = [r * column / n for r in (r1, r2) for column in (c1, c2)]
    e, p, px, py = expected[0], a / n, r1 / n, c1 / n
    ln, sqrt, sign = mp.log, mp.sqrt, mp.sign(a * d - b * c)

    def lg(x):
        return mp.log(x, 2)

    def gini(a, b, c, d):
        rows = sum((x**2 + y**2) / ((x + y) * n) for x, y in ((a, b), (c, d)))
        return rows - ((a + c) / n) ** 2 - ((b + d) / n) ** 2

    bits = [x * lg(x / y) for x, y in zip(o, expected, strict=True)]
    chi = sum((x - y) ** 2 / y for x, y in zip(o, expected, strict=True))
    g2, odds = 2 * ln(2) * sum(bits), a * d / (b * c)
    po, pe = (a + d) / n, px * py + (1 - px) * (1 - py)
    phi = (p - px * py) / sqrt(px * py * (1 - px) * (1 - py))
    u, s = lg(1 + (min(b, c) + a) / (max(b, c) + a)), lg(2 + min(b, c) / (a + 1)) ** -0.5
    r, added = lg(1 + a / r1) * lg(1 + a / c1), max(a / r1 - py, a / c1 - px)
    point = sum(mp.loggamma(x + 1) for x in (n, *o)) - sum(mp.loggamma(x + 1) for x in (r1, r2, c1, c2))
    return {
        **dict.fromkeys(["joint_probability", "russell_rao"], p),
        **dict.fromkeys(["pearson", "phi"], phi),
        **dict.fromkeys(["simpson", "confidence"], max(a / r1, a / c1)),
        **dict.fromkeys(["braun_blanquet", "min_sensitivity"], min(a / r1, a / c1)),
        "conditional_probability": a / r1,
        "reverse_conditional_probability": a / c1,
        "pmi": lg(p / (px * py)),
        "mutual_dependency": lg(p**2 / (px * py)),
        "log_frequency_biased_md": lg(p**2 / (px * py)) + lg(p),
        "normalized_expectation": 2 * a / (r1 + c1),
        "mutual_expectation": 2 * a / (r1 + c1) * p,
        "salience": lg(p**2 / (px * py)) * lg(a),
        "chi_squared": chi,
        "fisher_point": point / ln(10),
        "t_test": (a - e) / sqrt(a * (1 - p)),
        "z_score": (a - e) / sqrt(e * (1 - e / n)),
        "poisson_significance": (e - a * ln(e) + mp.loggamma(a + 1)) / ln(n),
        "log_likelihood_ratio": g2,
        "squared_log_likelihood_ratio": 2 * sum(ln(x**2) / y for x, y in zip(o, expected, strict=True)),
        "sokal_michener": po,
        "rogers_tanimoto": (a + d) / (a + 2 * b + 2 * c + d),
        "hamann": (a + d - b - c) / n,
        "third_sokal_sneath": (b + c) / (a + d),
        "jaccard": a / (a + b + c),
        "first_kulczynski": a / (b + c),
        "second_sokal_sneath": a / (a + 2 * (b + c)),
        "second_kulczynski": (a / r1 + a / c1) / 2,
        "fourth_sokal_sneath": (a / r1 + a / c1 + d / r2 + d / c2) / 4,
        "odds_ratio": odds,
        "yule_omega": (sqrt(a * d) - sqrt(b * c)) / (sqrt(a * d) + sqrt(b * c)),
        "yule_q": (a * d - b * c) / (a * d + b * c),
        "driver_kroeber": a / sqrt(r1 * c1),
        "fifth_sokal_sneath": a * d / sqrt(r1 * r2 * c1 * c2),
        "baroni_urbani": (a + sqrt(a * d)) / (a + b + c + sqrt(a * d)),
        "michael": 4 * (a * d - b * c) / ((a + d) ** 2 + (b + c) ** 2),
        "mountford": 2 * a / (2 * b * c + a * b + a * c),
        "fager": a / sqrt(r1 * c1) - 1 / (2 * sqrt(max(r1, c1))),
        "fager_printed": a / sqrt(r1 * c1) - max(b, c) / 2,
        "unigram_subtuples": ln(odds) - mp.mpf("3.29") * sqrt(sum(1 / x for x in o)),
        "u_cost": u,
        "s_cost": s,
        "r_cost": r,
        "t_combined_cost": sqrt(u * s * r),
        "kappa": (po - pe) / (1 - pe),
        "j_measure": (bits[0] + max(bits[1], bits[2])) / n,
        "gini_index": max(gini(a, b, c, d), gini(a, c, b, d)),
        "laplace": max((a + 1) / (r1 + 2), (a + 1) / (c1 + 2)),
        "conviction": max(px * (1 - py) / (b / n), (1 - px) * py / (c / n)),
        "piatetsky_shapiro": p - px * py,
        "certainty_factor": max((a / r1 - py) / (1 - py), (a / c1 - px) / (1 - px)),
        "added_value": added,
        "collective_strength": po / pe * (1 - pe) / (1 - po),
        "klosgen": sqrt(p) * added,
        "frequency": a,
        "log_dice": 14 + lg(2 * a / (r1 + c1)),
        "npmi": ln(a / e) / -ln(p),
        "ppmi": max(0, lg(a / e)),
        "mi2": lg(a**2 / e),
        "mi3": lg(a**3 / e),
        "local_mi": bits[0],
        "average_mi": sum(bits) / n,
        "mi_log_f": lg(a / e) * ln(a + 1),
        "g2_signed": sign * g2,
        "simple_ll": sign * 2 * (a * ln(a / e) - (a - e)),
        "poisson_stirling": a * (ln(a / e) - 1),
        "chi_squared_signed": sign * chi,
        "chi_squared_yates": sign * sum(max(abs(a - e) - 0.5, 0) ** 2 / y for y in expected),
        "t_score": (a - e) / sqrt(a),
        "z_score_simple": (a - e) / sqrt(e),
        "delta_p_y_given_x": a / r1 - c / r2,
        "delta_p_x_given_y": a / c1 - b / c2,
        "log_ratio": lg((a + 0.5) / (r1 + 0.5) / ((c + 0.5) / (r2 + 0.5))),
        "log_odds_ratio_disc": ln((a + 0.5) * (d + 0.5) / ((b + 0.5) * (c + 0.5))),
        "kld_y_given_x": (bits[0] + bits[1]) / r1,
        "kld_x_given_y": (bits[0] + bits[2]) / c1,
    }


@pytest.mark.parametrize("n", [100, 10**6, 10**12])
def test_against_mpmath(n):
    almost_independent = cells([(n // 100 + 1, n // 100 * 9, n // 100 * 9, n // 100 * 81)])
    tables = pd.concat([sparse_tables(40, n) + 1, dense_tables(15, n) + 1, almost_independent])
    with mp.workdps(70):
        exact = pd.DataFrame([textbook(*row) for row in tables.to_numpy()]).astype(float)
    assert set(TABLE_MEASURES) - set(exact) == {"fisher_p", "lrc"}  # both have tests of their own
    scores = score(tables, list(exact))
    for id, expected in exact.items():
        x = expected.to_numpy()
        # The documented cost of exact families: a ratio's grid widens with its distance from 1.
        grid = {
            "odds_ratio": lambda x: 2.0**-49 * np.maximum(x * x, 1),
            "first_kulczynski": lambda x: 2.0**-44 * x * x,
            "conviction": lambda x: 2.0**-51 * x * x,
            "third_sokal_sneath": lambda x: 2.0**-52 * (1 + x) ** 2,
            "certainty_factor": lambda x: 2.0**-50,
            "mutual_dependency": lambda x: 2.0**-43,  # a logarithm's error is absolute
            "salience": lambda x: 2.0**-43 * np.log2(n),
            "log_ratio": lambda x: 2.0**-50,
            "log_odds_ratio_disc": lambda x: 2.0**-50,
            "yule_q": lambda x: 1e-14,
            "yule_omega": lambda x: 1e-14 + 2.0**-46 / (1 - abs(x)),
        }.get(id, lambda x: 1e-50)(x)
        wrong = ~(np.abs(scores[id].to_numpy() - x) <= 1e-10 * np.abs(x) + grid)
        assert not wrong.any(), (id, tables[wrong].to_numpy(), x[wrong], scores[id].to_numpy()[wrong])


def test_fisher_p_against_scipy_on_all_small_tables():
    t = all_tables(18)
    expected = stats.hypergeom.sf(t.a - 1, 18, t.a + t.b, t.a + t.c)
    np.testing.assert_allclose(10 ** -score(t, "fisher_p").fisher_p, expected, rtol=1e-12)


@pytest.mark.parametrize(
    "table",
    [
        (5000, 10**6, 10**7, 10**12),
        (10_050, 10**8, 10**8, 10**12),
        (10_000, 10**8, 10**8, 10**12),
        (9000, 10**8, 10**8, 10**12),
        (1, 1, 1, 10**12),
        (3, 10**7, 10**7, 10**12),
    ],
)
def test_fisher_p_against_mpmath_at_large_n(table):
    a, b, c, d = table
    with mp.workdps(60):
        term = mp.binomial(a + b, a) * mp.binomial(c + d, c) / mp.binomial(a + b + c + d, a + c)
        total = 0
        while term > total * mp.mpf("1e-60"):
            total, term = total + term, term * b * c / ((a + 1) * (d + 1))
            a, b, c, d = a + 1, b - 1, c - 1, d + 1
        expected = float(-mp.log10(total))
    assert score(cells([table]), "fisher_p").fisher_p[0] == pytest.approx(expected, rel=1e-11, abs=1e-45)


def test_fisher_p_separates_strong_associations():
    found = score(signatures([(20, 100, 100, 1e6), (40, 100, 100, 1e6)]), "fisher_p").fisher_p
    assert list(found) == pytest.approx([60.158, 135.813], abs=5e-4)


def test_lrc_against_clopper_pearson_intervals():
    tables = pd.concat([sparse_tables(40, 10**6) + 1, dense_tables(40, 10**4) + 1])
    expected = []
    for a, b, c, d in tables.to_numpy().tolist():
        ends = np.array(stats.binomtest(a, a + c).proportion_ci(1 - 0.001 / len(tables)))
        expected.append(np.clip(0, *np.log2((c + d) / (a + b) * ends / (1 - ends))))
    assert set(np.sign(expected)) == {-1, 0, 1}
    np.testing.assert_allclose(score(tables, "lrc").lrc, expected, atol=1e-4)


def test_lrc_keeps_its_digits_when_the_bound_is_near_one():
    a, d = 10**11, 10**12
    expected = np.log2(d / a / np.expm1(-np.log(0.0005) / a))  # with c = 0, the bound is level^(1/a)
    assert score(cells([(a, 0, 0, d)]), "lrc").lrc[0] == pytest.approx(expected, rel=1e-12)


def test_integer_counts_do_not_overflow():
    counts = signatures(np.array([(30000, 60000, 60000, 1000000)], dtype=np.int32))
    assert score(counts, "chi_squared").chi_squared[0] == pytest.approx(219103.66681756, rel=1e-13)


def test_only_the_signed_likelihood_ratio_tells_repulsion():
    scores = score(signatures([(8, 10, 10, 20), (2, 10, 10, 20)]), ["log_likelihood_ratio", "g2_signed"])
    np.testing.assert_allclose(scores, [[7.70979, 7.70979], [7.70979, -7.70979]], rtol=1e-6)


def test_an_empty_margin_keeps_the_candidate():
    row = score(signatures([(3, 10, 3, 10)])).iloc[0]
    assert (row.pmi, row.log_likelihood_ratio, row.fisher_p, row.fisher_point) == (0, 0, 0, 0)
    assert row.normalized_expectation == pytest.approx(6 / 13)
    assert row[["chi_squared", "phi", "conviction", "delta_p_y_given_x", "lrc"]].isna().all()


def test_unseen_pairs_take_their_limits():
    row = score(cells([(0, 20, 50, 930)])).iloc[0]  # E = 1
    minus_infinity = "pmi mutual_dependency log_frequency_biased_md t_test log_dice mi2 mi3 t_score"
    assert set(row.index[row == -np.inf]) == set(minus_infinity.split())
    assert list(row.index[row.isna() | (row == np.inf)]) == ["salience"]
    assert (row[["ppmi", "local_mi", "mi_log_f", "poisson_stirling", "fisher_p", "jaccard"]] == 0).all()
    assert (row.npmi, row.simple_ll, row.z_score_simple) == (-1, -2, -1)
    assert row.odds_ratio == pytest.approx(0.5 * 930.5 / (20.5 * 50.5))
    assert row.poisson_significance == pytest.approx(1 / np.log(1000))


def test_zero_denominators_rank_first():
    row = score(cells([(5, 0, 0, 995)])).iloc[0]
    infinite = {"first_kulczynski", "mountford", "conviction", "collective_strength"}
    assert set(row.index[~np.isfinite(row)]) == infinite == set(row.index[row == np.inf])


def test_real_signatures_with_zeros(reference_file):
    data = read_tabs(reference_file("df-zeros-sig.tsv"))
    scores = score(data)
    unseen, empty = data.f == 0, data.f2 == 0
    assert empty.any() and (unseen & ~empty).any()
    assert np.isfinite(scores[~unseen].drop(columns="conviction")).all(axis=None)
    assert scores[~empty].drop(columns="salience").notna().all(axis=None)
    assert (scores.pmi[unseen & ~empty] == -np.inf).all() and scores.pmi[empty].isna().all()
    expected = stats.hypergeom.sf(data.f - 1, data.N, data.f1, data.f2)
    np.testing.assert_allclose(10**-scores.fisher_p, expected, rtol=1e-8)


def test_the_first_words_rarity_alone_does_well_on_krenns_data(reference_file):
    data = read_tabs(reference_file("krenn_pp_verb.ds"))
    found = roc_auc_score(data["b.TP"], score(data, ["first_word_rarity"])["first_word_rarity"])
    assert found == pytest.approx(roc_auc_score(data["b.TP"], -data["f1"]))
    assert found == pytest.approx(0.83, abs=0.005)
