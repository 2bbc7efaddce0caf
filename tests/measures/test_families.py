"""The members of a family rank alike to the last tie, and rounding neither makes nor splits ties."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from measures.table_samples import (
    all_tables,
    cells,
    crowded_tables,
    dense_tables,
    read_tabs,
    signatures,
    sparse_tables,
)

from rocequiv.measures import REGISTRY, SETS, orient, score

FAMILIES = [
    {"joint_probability", "russell_rao", "frequency"},
    {"mutual_dependency", "driver_kroeber", "mi2"},
    {"log_frequency_biased_md", "mi3"},
    {"normalized_expectation", "jaccard", "first_kulczynski", "second_sokal_sneath", "log_dice"},
    {"sokal_michener", "rogers_tanimoto", "hamann", "third_sokal_sneath"},
    {"odds_ratio", "yule_omega", "yule_q"},
    {"pearson", "phi", "chi_squared_signed"},
    {"simpson", "confidence"},
    {"braun_blanquet", "min_sensitivity"},
    {"conviction", "certainty_factor"},
    {"log_likelihood_ratio", "average_mi"},
]
NEED_ONE_N = {"frequency", "mi2", "mi3", "chi_squared_signed", "average_mi"}
EXAMPLE = Path(__file__).parents[2] / "data" / "wordnet-glosses.tsv"


def assert_rank_alike(counts, families=FAMILIES):
    ranks = orient(score(counts, set().union(*families))).rank(na_option="top")
    for family in families:
        first, *others = sorted(family)
        for other in others:
            assert (ranks[first] != ranks[other]).sum() == 0, (first, other)


def test_the_registry_declares_the_families():
    declared = {}
    for measure in REGISTRY.values():
        if measure.family:
            declared.setdefault(measure.family, set()).add(measure.id)
    assert sorted(map(sorted, declared.values())) == sorted(map(sorted, FAMILIES))


@pytest.mark.parametrize("n", [1000, 1_500_000, 10**9 + 7, 10**12])
def test_families_rank_alike_on_random_tables(n):
    assert_rank_alike(pd.concat([sparse_tables(20_000, n), dense_tables(20_000, n), crowded_tables(n)]))


def test_families_rank_alike_on_all_small_tables():
    assert_rank_alike(all_tables(30))


def test_families_rank_alike_when_n_varies():
    tables = pd.concat([crowded_tables(n + step) for n in (10**8, 10**12 - 1) for step in (0, 1)])
    assert_rank_alike(tables, [family - NEED_ONE_N for family in FAMILIES])


@pytest.mark.parametrize("empty", ["bc", "ad"])
def test_the_odds_family_ranks_alike_at_every_magnitude(empty):
    full = np.unique(np.geomspace(1, 5e11, 100_000).round())
    tables = pd.DataFrame({name: 0 if name in empty else full for name in "abcd"})
    assert_rank_alike(tables, [{"odds_ratio", "yule_omega", "yule_q"}])
    exact = (2 * full + 1) ** (2 if empty == "bc" else -2)
    scores = score(tables, ["odds_ratio", "yule_q"])
    np.testing.assert_allclose(scores.odds_ratio, exact, rtol=2**-7)  # half the widest step of the grid
    np.testing.assert_allclose(scores.yule_q, (exact - 1) / (exact + 1), rtol=0, atol=3e-11)


def test_families_rank_alike_on_krenns_data(reference_file):
    counts = read_tabs(reference_file("krenn_pp_verb.ds"))
    assert_rank_alike(counts)
    assert len(score(counts, SETS["pecina"][:55]).pipe(orient).rank().T.drop_duplicates()) == 42


def test_families_rank_alike_on_the_example():
    assert_rank_alike(read_tabs(EXAMPLE))


def test_signed_measures_join_when_every_pair_is_attracted():
    tables = sparse_tables(20_000, 10**6)
    attracted = tables[tables.a * tables.d > tables.b * tables.c]
    assert_rank_alike(attracted, [{"chi_squared", "phi"}, {"g2_signed", "average_mi"}, {"ppmi", "pmi"}])


@pytest.mark.parametrize(
    ("measure", "exact"),
    [
        ("pmi", lambda a, b, c, d: Fraction(a, (a + b) * (a + c))),
        ("driver_kroeber", lambda a, b, c, d: Fraction(a**2, (a + b) * (a + c))),
        ("mi3", lambda a, b, c, d: Fraction(a**3, (a + b) * (a + c))),
        ("log_dice", lambda a, b, c, d: Fraction(a, b + c)),
        ("hamann", lambda a, b, c, d: Fraction(a + d)),
        ("yule_q", lambda a, b, c, d: Fraction(a * d, b * c)),
        ("second_kulczynski", lambda a, b, c, d: Fraction(a, a + b) + Fraction(a, a + c)),
        ("delta_p_y_given_x", lambda a, b, c, d: Fraction(a, a + b) - Fraction(c, c + d)),
        ("certainty_factor", lambda a, b, c, d: max(Fraction(a * d - b * c, b), Fraction(a * d - b * c, c))),
        (
            "phi",
            lambda a, b, c, d: Fraction(
                (a * d - b * c) * abs(a * d - b * c), (a + b) * (c + d) * (a + c) * (b + d)
            ),
        ),
    ],
)
def test_ties_are_those_of_exact_fractions(measure, exact):
    tables = pd.concat([sparse_tables(1500, 996) + 1, dense_tables(1500, 996) + 1])
    fractions = [exact(*row) for row in tables.to_numpy().tolist()]
    place = {value: i for i, value in enumerate(sorted(set(fractions)))}
    found = np.unique(score(tables, measure)[measure], return_inverse=True)[1]
    assert found.tolist() == [place[value] for value in fractions]


def test_equal_pmi_is_not_split_by_rounding():
    pmi = score(signatures([(1, 2, 5, 1000), (3, 6, 5, 1000)]), "pmi").pmi
    assert pmi[0] == pmi[1] == pytest.approx(np.log2(100))


def test_tiny_dice_scores_stay_apart():
    dice = score(signatures([(1, 3_000_000, 5, 1e8), (1, 3_100_000, 5, 1e8)]), "dice").iloc[:, 0]
    assert dice[0] > dice[1]


def test_pairs_that_never_occur_apart_tie_at_the_top():
    tables = cells([(a, 0, 0, 10**7 - a) for a in range(1, 3000)])
    assert (score(tables, ["npmi", "phi", "dice", "kappa", "ochiai", "certainty_factor"]) == 1).all(axis=None)
