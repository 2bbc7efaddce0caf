import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rocequiv._base.errors import InputError
from rocequiv.study import pooled_test
from rocequiv.study.pooling import means


def simulated(k, mean, runs=20_000):
    """True differences spread by 0.03, and standard errors from 0.004 to 0.04."""
    rng = np.random.default_rng(k)
    errors = np.exp(rng.uniform(np.log(0.004), np.log(0.04), (runs, k + 1)))
    true = rng.normal(mean, 0.03, (runs, k + 1))
    return pooled_test(rng.normal(true, errors)[:, :k], errors[:, :k] ** 2), true[:, k]


@pytest.mark.parametrize(("k", "power"), [(3, 0.16), (5, 0.50), (10, 0.89), (30, 1.0)])
def test_level_power_and_the_range_for_a_new_data_set(k, power):
    null, new = simulated(k, 0)
    assert (null["p_value"] <= 0.05).mean() <= 0.06
    assert ((null["new_low"] <= new) & (new <= null["new_high"])).mean() >= 0.95
    assert (simulated(k, 0.04)[0]["p_value"] <= 0.05).mean() == pytest.approx(power, abs=0.04)


@pytest.mark.parametrize("k", [3, 5, 30])
def test_it_is_students_test_where_the_floor_does_not_bind(k):
    d = np.random.default_rng(k).normal(0.01, 0.03, (50, k))
    found = pooled_test(d, np.full_like(d, 1e-12), 0.9)
    expected = stats.ttest_1samp(d, 0, axis=1)
    assert found["p_value"].tolist() == pytest.approx(expected.pvalue, rel=1e-9)
    assert found[["low", "high"]].T.to_numpy() == pytest.approx(np.array(expected.confidence_interval(0.9)))


def test_data_sets_that_agree_by_luck_are_held_to_their_own_errors():
    (p,) = pooled_test([0.02, 0.0201, 0.0199], [0.03**2] * 3)["p_value"]
    assert p == pytest.approx(2 * stats.t.sf(0.02 / (0.03 / np.sqrt(3)), 2))


def test_a_missing_data_set_is_passed_over_and_two_give_no_p():
    found = pooled_test(
        [[0.1, np.nan, 0.3], [0, 0, 0], [0.5, 0.5, 0.5]], [[0.1, np.nan, 0.1], [0] * 3, [0] * 3]
    )
    assert found["datasets"].tolist() == [2, 3, 3] and found["difference"].tolist() == [0.2, 0, 0.5]
    assert found.loc[0, ["low", "p_value", "new_high"]].isna().all()
    assert found["p_value"][1:].tolist() == [1, 0.25]
    with pytest.raises(InputError, match="one variance"):
        pooled_test([0.1, 0.2], [0.1])


def test_the_mean_of_equal_values_is_that_value():
    table = pd.DataFrame({"key": "a", "x": [0.1] * 7})
    assert means(table, ["key"], ["x"])["x"].tolist() == [0.1]
