"""What must hold for every measure of the 2x2 table. A RuntimeWarning fails any test."""

import numpy as np
import pandas as pd
import pytest
from measures.table_samples import TABLE_MEASURES, all_tables, cells, dense_tables, sparse_tables

from rocequiv.measures import REGISTRY, Contingency, orient, score

MIRRORS = {
    "conditional_probability": "reverse_conditional_probability",
    "delta_p_y_given_x": "delta_p_x_given_y",
    "kld_y_given_x": "kld_x_given_y",
}
ASYMMETRIC = {*MIRRORS, *MIRRORS.values(), "log_ratio", "lrc"}


@pytest.fixture(scope="module")
def tables():
    parts = [all_tables(n) for n in (1, 2, 7)]
    parts += [sparse_tables(700, n) for n in (10**3, 10**7, 10**12, 2**53 - 1)]
    return pd.concat(parts + [dense_tables(150, n) for n in (10**3, 10**7, 10**12)], ignore_index=True)


@pytest.fixture(scope="module")
def scores(tables):
    return score(tables)


def assert_same(left, right):
    pd.testing.assert_frame_equal(left, right, check_exact=True)


def test_every_column_is_float64_without_negative_zero(scores):
    assert list(scores) == TABLE_MEASURES
    assert (scores.dtypes == np.float64).all()
    assert not (np.signbit(scores) & (scores == 0)).any(axis=None)


def test_row_order_does_not_matter(tables, scores):
    assert_same(score(tables.sample(frac=1, random_state=0)).sort_index(), scores)


@pytest.mark.parametrize("size", [1, 3, 17, 200])
def test_other_rows_do_not_matter(tables, scores, size):
    for seed in range(4):
        part = tables.sample(size, random_state=seed)
        assert_same(score(part, list_size=len(tables)), scores.loc[part.index])


def test_only_lrc_depends_on_the_length_of_the_list(tables, scores):
    changed = score(tables[:500]).compare(scores[:500])
    assert set(changed.columns.get_level_values(0)) == {"lrc"}


def test_both_forms_of_counts_agree(tables, scores):
    t = tables
    signature = pd.DataFrame({"N": t.sum(axis=1), "f": t.a, "f1": t.a + t.b, "f2": t.a + t.c})
    assert_same(score(signature), scores)


def test_swapping_the_words_changes_no_bit_of_a_symmetric_measure(tables, scores):
    swapped = score(tables.rename(columns={"b": "c", "c": "b"}))
    assert set(swapped.compare(scores).columns.get_level_values(0)) == ASYMMETRIC
    for one, other in MIRRORS.items():
        np.testing.assert_array_equal(swapped[one], scores[other])


def test_scores_are_finite_without_a_zero_cell(tables, scores):
    full = (tables > 0).all(axis=1) & (tables.sum(axis=1) < 10**13)
    assert np.isfinite(scores[full]).all(axis=None)


def test_scores_are_missing_only_for_an_empty_margin(tables, scores):
    filled = Contingency.from_frame(tables).margin_product > 0
    assert scores[filled].drop(columns="salience").notna().all(axis=None)


def test_functions_leave_the_table_alone(tables):
    table = Contingency.from_frame(tables)
    for id in TABLE_MEASURES:
        REGISTRY[id].function(table)[:] = -1
    np.testing.assert_array_equal(np.column_stack(table.cells), tables)
    assert (table.E >= 0).all() and (table.N > 0).all()


def test_directions_favour_the_stronger_of_two_attracted_pairs():
    weak, strong = orient(score(cells([(20, 80, 180, 99720), (60, 40, 140, 99760)]))).to_numpy()
    # u_cost sees only the margins, which are equal here.
    assert [id for id, up in zip(TABLE_MEASURES, strong > weak, strict=True) if not up] == ["u_cost"]


def test_two_sided_measures_rise_with_repulsion_too():
    independent, repelled = orient(score(cells([(250, 250, 250, 250), (50, 450, 450, 50)]))).to_numpy()
    rising = {id for id, up in zip(TABLE_MEASURES, repelled > independent, strict=True) if up}
    rising.remove("poisson_stirling")  # it rises from -E, but only to 0
    assert rising == {id for id in TABLE_MEASURES if REGISTRY[id].two_sided}
