import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from combine.combine_samples import sample
from designs import example_words
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from rocequiv import InputError, cluster, compare, rank, roc_test
from rocequiv.combine import (
    CombineOptions,
    FoldResult,
    assign_folds,
    cross_validate,
    fit_fold,
    fit_model,
    merge_folds,
)

OPTIONS = CombineOptions(folds=3)
Y, SCORES = sample()


@pytest.fixture(scope="module")
def result():
    return cross_validate(Y, SCORES, OPTIONS, groups=2)


@pytest.fixture(scope="module")
def table(result):
    return result.table.set_index("model")


def assert_same(left, right):
    for part in ("table", "predictions", "selections"):
        pd.testing.assert_frame_equal(getattr(left, part), getattr(right, part), check_exact=True)


def test_the_layout(result, table):
    assert list(result.table.columns[:3]) == ["model", "auroc", "average_precision"]
    assert list(table.index[:2]) == ["best_single", "combined"] and len(table) == 13
    assert table.loc["combined"].equals(table.loc["representatives_network"])
    sizes = table.n_measures
    assert (sizes.best_single, sizes.groups_network, sizes.all_network) == (1, 2, 5)
    assert sizes.random_network == sizes.spearman_network == sizes.combined <= 4


def test_combining_comes_close_to_the_best_possible(table):
    ideal = roc_auc_score(Y, 1.6 * SCORES.strong + SCORES.fair + 0.5 * SCORES.weak)
    assert table.auroc.best_single == pytest.approx(roc_auc_score(Y, SCORES.strong), abs=0.005)
    assert table.auroc.all_logistic == pytest.approx(ideal, abs=0.015)
    assert table.auroc.all_network == pytest.approx(ideal, abs=0.015)
    assert table.auroc_gain_low.all_network > 0


def test_the_table_follows_from_the_predictions(result, table):
    found = result.predictions
    assert (found.label == Y).all()
    for model, row in table.iterrows():
        assert row.auroc == pytest.approx(roc_auc_score(Y, found[model]))
        assert row.average_precision == pytest.approx(average_precision_score(Y, found[model]))
        for name in ("auroc", "average_precision"):
            assert row[f"{name}_gain"] == pytest.approx(row[name] - table[name].best_single)
    np.testing.assert_allclose(found.combined, (found.groupby("fold").probability.rank() - 0.5) / 150)


def test_the_intervals_against_delong_and_scipys_bootstrap(result, table):
    row = table.loc["all_network"]
    found = result.predictions
    z = roc_test(Y, found.all_network, found.best_single, method="delong").statistic
    assert row.auroc_gain_high - row.auroc_gain == pytest.approx(stats.norm.ppf(0.975) * row.auroc_gain / z)

    def precision_and_gain(rows):
        values = found[["all_network", "best_single"]].to_numpy()[rows].T
        at_least = values[:, None, :] >= values[:, Y[rows], None]
        ours, single = ((at_least & Y[rows]).sum(axis=2) / at_least.sum(axis=2)).mean(axis=1)
        return ours, ours - single

    resampled = stats.bootstrap(
        [np.arange(len(Y))], precision_and_gain, n_resamples=1000, method="percentile", rng=1
    )
    names = ["average_precision", "average_precision_gain"]
    errors = [(row[f"{name}_high"] - row[name]) / stats.norm.ppf(0.975) for name in names]
    assert errors == pytest.approx(resampled.standard_error, rel=0.1)


def test_intervals_are_those_of_the_ranks():
    words = pd.DataFrame(np.random.default_rng(0).integers([60, 200], size=(len(Y), 2)))
    found = cross_validate(Y, SCORES, CombineOptions(folds=2, iterations=5), dependence=words)
    table = found.table.set_index("model")
    ranks = rank(Y, found.predictions[table.index], criterion="average_precision", dependence=words)
    np.testing.assert_allclose(
        table.loc[ranks["measure"], ["average_precision_low", "average_precision_high"]],
        ranks[["low", "high"]],
    )


def test_the_folds_do_not_depend_on_the_processors_matrix_products():
    code = (
        "from designs import example_words; from rocequiv.combine import assign_folds;"
        "y, words = example_words(); print(assign_folds(y, 5, dependence=words).tolist())"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_CORETYPE": "Nehalem"}
    elsewhere = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, check=True)
    y, words = example_words()
    assert np.array_equal(json.loads(elsewhere.stdout), assign_folds(y, 5, dependence=words))


def test_a_fold_chooses_from_its_training_rows(result):
    train = result.predictions.fold != 2
    chosen = result.selections.query("fold == 2").groupby("selection").measure.agg(list)
    clustering = cluster(compare(Y[train], SCORES[train], effects=False))
    assert chosen.representatives == sorted(clustering.representatives)
    assert chosen.best_single == chosen.best_single_by_precision == ["strong"]
    assert "strong" in chosen.spearman and "strong_copy" not in chosen.spearman


def test_a_fold_learns_nothing_from_its_own_labels(monkeypatch):
    """With the folds held fixed, inverting the held-out labels changes nothing at all."""
    folds = assign_folds(Y, 3)
    monkeypatch.setattr("rocequiv.combine.folds.assign_folds", lambda *_, **__: folds)
    plain = fit_fold(Y, SCORES, 1, OPTIONS)
    inverted = fit_fold(Y ^ (folds == 1), SCORES, 1, OPTIONS)
    np.testing.assert_equal(vars(inverted), vars(plain))
    assert not np.array_equal(
        fit_fold(Y ^ (folds == 2), SCORES, 1, OPTIONS).probabilities, plain.probabilities
    )


def test_a_fold_learns_nothing_from_its_own_scores():
    plain = fit_fold(Y, SCORES, 1, OPTIONS)
    changed = SCORES.copy()
    changed.iloc[plain.rows[10:]] += 100
    found = fit_fold(Y, changed, 1, OPTIONS)
    assert found.measures == plain.measures
    np.testing.assert_array_equal(found.probabilities[:10], plain.probabilities[:10])


def test_many_useless_measures_stay_at_chance():
    rng = np.random.default_rng(0)
    y = np.arange(400) % 2 == 0
    scores = pd.DataFrame(rng.normal(size=(400, 25)))
    options = CombineOptions(folds=3, selection="all", iterations=60)
    found = cross_validate(y, scores, options, method="delong")
    assert roc_auc_score(y, found.model.predict(scores)) > 0.7  # what leakage would look like
    assert found.table.auroc.between(0.4, 0.6).all()


def test_different_best_measures_are_pooled_on_one_scale():
    rng = np.random.default_rng(3)
    base = rng.normal(size=len(Y)) + 2 * Y
    folds = assign_folds(Y, 3)  # each measure is slightly worse in one fold, and so wins without it
    scores = pd.DataFrame({f"m{k}": base - 0.05 * (Y & (folds == k)) + 1000 * k for k in (1, 2, 3)})
    found = cross_validate(Y, scores, OPTIONS, method="delong")
    assert found.selections.query("selection == 'best_single'").measure.nunique() == 3
    assert found.table.auroc[0] == pytest.approx(roc_auc_score(Y, base), abs=0.01)


def test_stored_folds_from_threads_merge_to_the_same_result(result, tmp_path):
    def job(fold):
        fit_fold(Y, SCORES, fold, OPTIONS, groups=2).save(tmp_path / f"{fold}.json")
        return FoldResult.load(tmp_path / f"{fold}.json")

    with ThreadPoolExecutor(3) as pool:
        folds = list(pool.map(job, (3, 1, 2)))
    assert_same(merge_folds(Y, folds), result)
    np.testing.assert_array_equal(fit_model(Y, SCORES, OPTIONS).predict(SCORES), result.model.predict(SCORES))
    for wrong in ([], folds[:2], [*folds[:2], folds[0]]):
        with pytest.raises(InputError, match="every candidate once"):
            merge_folds(Y, wrong)


def test_only_the_order_of_the_scores_matters(result):
    scores = SCORES.iloc[:, ::-1] ** 3
    scores["constant"] = np.nan
    scores.loc[scores.fair.idxmax(), "fair"] = np.inf
    scores.loc[scores.weak.idxmin(), "weak"] = -np.inf
    assert_same(cross_validate(Y, scores, OPTIONS, groups=2), result)


def test_missing_scores_are_evidence_and_the_index_is_kept():
    scores = SCORES[["noise", "weak"]].assign(noise=SCORES.noise.mask(~Y)).set_axis(SCORES.index + 7)
    found = cross_validate(Y, scores, CombineOptions(folds=2, transform="ranks", learner="logistic"))
    assert found.table.auroc[0] == 1 and found.table.auroc[1] > 0.99
    assert found.predictions.index.equals(scores.index) and found.predictions.notna().all(axis=None)


def test_folds_are_stratified_and_seeded():
    y = np.arange(103) < 17
    sizes = pd.crosstab(assign_folds(y, 5), y)
    assert list(sizes.index) == [1, 2, 3, 4, 5] and (sizes.max() - sizes.min() <= 1).all()
    assert (assign_folds(y, 5, seed=1) != assign_folds(y, 5)).any()


@pytest.mark.parametrize(("folds", "least"), [(2, 4), (3, 3), (5, 5)])
def test_the_smallest_inputs(folds, least):
    y = np.arange(2 * least) >= least
    options = CombineOptions(folds=folds)
    scores = pd.DataFrame({"u": np.arange(2 * least), "v": np.arange(2 * least) % 2})
    assert cross_validate(y, scores, options).table.auroc[0] == 1
    with pytest.raises(InputError, match=f"in {folds} folds. Each class needs at least {least}"):
        cross_validate(y[1:], scores[1:], options)


def test_the_network_ranks_the_right_way_on_a_handful_of_candidates():
    for seed in range(10):
        y, scores = sample(9, seed)
        scores = scores[["strong", "fair"]].add(y, axis=0)
        model = fit_model(y, scores, CombineOptions(selection="all"), seed=seed)
        assert roc_auc_score(y, model.predict(scores)) > 0.85


def test_one_varying_measure_is_enough():
    assert fit_model(Y, SCORES[["weak"]].assign(flat=1.0)).measures == ("weak",)


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (SCORES[["weak"]], "at least 2 measures"),
        (SCORES * 0, "every measure is constant"),
        (SCORES[:-1], "differ in length"),
        (SCORES[["weak", "weak", "fair"]], "more than one column named 'weak'"),
        (SCORES.assign(word="x"), "word must hold numbers"),
        (SCORES.to_numpy(), "must be a DataFrame"),
    ],
)
def test_bad_scores(scores, message):
    with pytest.raises(InputError, match=message):
        cross_validate(Y, scores)


def test_options():
    assert CombineOptions.from_config({"folds": None, "enabled": True}) == CombineOptions(enabled=True)
    for key, value in [("folds", 1), ("transform", "log"), ("hidden_units", 0), ("penalty", 0), ("fold", 3)]:
        with pytest.raises(InputError, match=f"combine.{key}\\b"):
            CombineOptions.from_config({key: value})
    with pytest.raises(InputError, match="fold must be from 1 to 3"):
        fit_fold(Y, SCORES, 0, OPTIONS)
