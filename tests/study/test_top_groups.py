"""The question about these very data sets, the top groups, and what data sets share."""

import numpy as np
import pandas as pd
import pytest
import study_coverage
from scipy import sparse, stats
from study_coverage import design_of

from rocequiv.settings import resolve
from rocequiv.study.conclusions import Gathered, measures_table
from rocequiv.study.content import are_row_numbers
from rocequiv.study.overlap import Keys, Overlap, RowKeys
from rocequiv.study.pairs import pooled_pairs, top_groups
from rocequiv.study.pooling import Design

DIFFERENCES = np.array([0.05, 0.02, -0.01, 0.04])
ERRORS = np.array([0.01, 0.02, 0.015, 0.03])
DEGREES = np.array([12.0, 30.0, np.inf, 25.0])


def pooled(design, differences=DIFFERENCES, errors=ERRORS, pair="ab"):
    rows = pd.DataFrame({"dataset": design.datasets, "difference": differences, "standard_error": errors})
    rows = rows.assign(
        criterion="auroc", a=pair[0], b=pair[1], low=differences - 2 * errors, high=differences + 2 * errors
    )
    return pooled_pairs(rows, design, 0.95, 1.0)


def test_the_mean_over_these_data_sets_has_satterthwaite_s_degrees_of_freedom():
    (row,) = pooled(Design(list("wxyz"), DEGREES, Overlap.none(4))).itertuples()
    error = np.sqrt((ERRORS**2).sum()) / 4
    df = (ERRORS**2).sum() ** 2 / (ERRORS**4 / DEGREES).sum()
    assert (row.here_low, row.here_high) == pytest.approx(stats.t.interval(0.95, df, 0.025, error))
    assert row.here_p_value == pytest.approx(2 * stats.t.sf(0.025 / error, df))
    assert (row.wins, row.losses) == (3, 1)


def test_data_sets_with_the_same_cases_are_no_more_precise_than_one():
    overlap = Overlap(sparse.csr_array(1 - np.eye(4)), has_shared_cases=True)
    (row,) = pooled(Design(list("wxyz"), DEGREES, overlap)).itertuples()
    assert (row.here_low, row.here_high) == pytest.approx(stats.t.interval(0.95, 12, 0.025, ERRORS.mean()))
    covariance = ERRORS.mean() ** 2 - (ERRORS**2).sum() / 16
    error = np.sqrt(DIFFERENCES.var(ddof=1) / 4 + covariance)
    assert row.p_value == pytest.approx(2 * stats.t.sf(0.025 / error, 3))


def test_no_range_goes_beyond_what_a_difference_can_be():
    (row,) = pooled(design_of(3, 50, 100), np.array([0.5, -0.3, 0.4]), np.full(3, 0.05)).itertuples()
    assert (row.new_low, row.new_high) == (-1, 1)


@pytest.mark.parametrize(("z", "group"), [(1.9, ["a", "b", "c"]), (2.0, ["a", "c"])])
def test_a_measure_is_out_if_another_beats_it_at_its_share_of_the_level(z, group):
    design = design_of(4, 50, 100)
    errors = np.full(4, 0.02)  # so the mean has an error of 0.01, and 0.05 / 2 lies at 1.96
    leads = {"ab": 0.01 * z, "ac": 0.005, "bc": 0.005 - 0.01 * z}
    pairs = pd.concat(pooled(design, np.full(4, lead), errors, pair) for pair, lead in leads.items())
    table = top_groups(pairs, list("abc"), 0.05, 1.0)
    assert table.index[table["top_group"]].tolist() == group
    assert table.at["c", "behind_at_most"] == pytest.approx(0.005 + 0.01 * stats.norm.isf(0.025))


@pytest.mark.parametrize(
    ("behind", "error", "expected"),
    [(0.005, 0.02, "known"), (0.005, 0.001, "best"), (0.015, 0.04, "best")],
    ids=["as good", "shown to be behind", "beyond half the margin"],
)
def test_a_preferred_measure_is_recommended_where_it_is_as_good(behind, error, expected):
    design = design_of(3, 50, 100)
    values = [("best", 0.8, 1), ("known", 0.8 - behind, 2)]
    rows = [(dataset, dataset, *row) for dataset in design.datasets for row in values]
    ranks = pd.DataFrame(rows, columns=["analysis", "dataset", "measure", "value", "rank"])
    ranks = ranks.assign(criterion="auroc", low=0.7, high=0.9, shortlist=True)
    pairs = pooled(design, np.full(3, behind), np.full(3, error), ["best", "known"])
    facts = {"criteria": ["auroc"], "beats_chance": True, "measures": {"best": {}, "known": {}}}
    study = Gathered(ranks, pd.DataFrame(), facts, design, resolve({"prefer": ["Known"]}))
    table, _ = measures_table(study, pairs)
    assert table.loc[table["recommended"], "measure"].tolist() == [expected]


def test_a_share_counts_the_rows_whose_case_or_unit_occurs_in_the_other():
    def keys(cases, units):
        rows = np.arange(len(cases))
        return RowKeys(len(cases), [Keys(rows, np.uint64(cases))], [Keys(rows, np.uint64(units))])

    first = keys([1, 2, 3, 4], [10, 10, 11, 12])
    second = keys([4, 5], [13, 10])
    third = keys([6, 7], [11, 14])
    assert Overlap.of([first, second, third]).shares.toarray().tolist() == [
        [0, 0.75, 0.25],
        [1, 0, 0],
        [0.5, 0, 0],
    ]
    assert Overlap.of([first, second]).has_shared_cases
    assert not Overlap.of([first, third]).has_shared_cases


def test_row_numbers_are_no_real_ids():
    assert are_row_numbers(pd.Series(["1", "2", "4", "5"]))
    assert not are_row_numbers(pd.Series(["p1", "p2"]))
    assert not are_row_numbers(pd.Series(["480113", "591207"]))


@pytest.mark.parametrize(
    ("count", "share", "on_new"), [(3, 0, False), (6, 1, False), (20, 0, True), (6, 1, True)]
)
def test_the_best_measure_is_in_the_top_group(count, share, on_new):
    held = study_coverage.best_is_in_its_group(count, 100, share=share, on_new=on_new)
    assert stats.binomtest(round(100 * held), 100, 0.95, "less").pvalue > 0.02


def test_the_mean_over_folds_and_the_difference_over_classes_are_covered():
    for covered in (
        study_coverage.mean_over_folds_is_covered(5, 20, 0.8, 100),
        study_coverage.difference_over_classes_is_covered(3, 30, 100),
    ):
        assert stats.binomtest(round(100 * covered), 100, 0.95, "less").pvalue > 0.02
