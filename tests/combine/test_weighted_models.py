"""The combined classifier under sampling weights, and folds that keep other units whole."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from weighted_samples import weighted_sample

from rocequiv.combine import CombineOptions, Model, cross_validate, fit_model

QUICK = CombineOptions(folds=2, iterations=10, selection="all", learner="logistic")


def test_probabilities_describe_the_whole_list_and_not_the_sample(tmp_path):
    rng = np.random.default_rng(0)
    labels = rng.random(20_000) < 0.1
    scores = pd.DataFrame(rng.normal(size=(20_000, 2)) + labels[:, None], columns=["u", "v"])
    chances = np.where(labels, 0.5, 0.05)
    drawn = rng.random(20_000) < chances
    model = fit_model(labels[drawn], scores[drawn], QUICK, sample_weight=1 / chances[drawn])
    of_all = fit_model(labels, scores, QUICK).predict(scores)
    assert labels[drawn].mean() > 0.5
    assert np.abs(model.predict(scores) - of_all).mean() < 0.02
    assert model.list_size == drawn.sum()
    model.save(tmp_path / "model.json")
    np.testing.assert_array_equal(Model.load(tmp_path / "model.json").predict(scores), model.predict(scores))


def test_models_are_judged_on_the_whole_list_whatever_the_scale_of_the_weights():
    labels, scores, weights = weighted_sample(0)
    found, scaled = (
        cross_validate(labels, pd.DataFrame(scores), QUICK, sample_weight=factor * weights)
        for factor in (1, 1 / 64)
    )
    expected = roc_auc_score(labels, found.predictions["combined"], sample_weight=weights)
    assert found.table.set_index("model").loc["combined", "auroc"] == pytest.approx(expected)
    pd.testing.assert_frame_equal(scaled.table, found.table)


def test_folds_keep_a_word_whole_that_the_tests_hold_fixed():
    labels, scores, _ = weighted_sample(0)
    words = pd.Series(np.random.default_rng(0).zipf(1.3, len(labels)))
    without_the_commonest = words.where(words > 1)
    found = cross_validate(
        labels, pd.DataFrame(scores), QUICK, dependence=without_the_commonest, fold_units=words
    )
    assert found.predictions.groupby(words)["fold"].nunique().max() == 1
