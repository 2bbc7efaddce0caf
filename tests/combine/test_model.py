import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from combine.combine_samples import sample
from scipy import stats

from rocequiv import InputError, score
from rocequiv.combine import CombineOptions, Model, fit_model
from rocequiv.combine.options import LEARNERS
from rocequiv.combine.scale import RankScale
from rocequiv.combine.training import fit_estimator, layers_of

Y, SCORES = sample()
SCORES.loc[:5, "fair"] = [np.nan, np.inf, -np.inf, np.inf, np.nan, 5e-324]
METADATA = {"formulas": {"příliš": {"formula": "a / E"}}, "alpha": 0.05}


@pytest.fixture(scope="module")
def model():
    return fit_model(Y, SCORES, CombineOptions(selection="all"), metadata=METADATA)


@pytest.fixture
def saved(model, tmp_path):
    model.save(tmp_path / "model.json")
    return tmp_path / "model.json"


@pytest.mark.parametrize("transform", ["ranks", "normal"])
@pytest.mark.parametrize("learner", LEARNERS)
def test_predictions_are_scikit_learns(learner, transform):
    shares = SCORES.rank(na_option="top").to_numpy() / (len(Y) + 1)
    inputs = stats.norm.ppf(shares) if transform == "normal" else (shares - 0.5) * 12**0.5
    estimator = fit_estimator(inputs, Y, learner, CombineOptions(), 0)
    scales = {name: RankScale.fit(values.to_numpy()) for name, values in SCORES.items()}
    model = Model(scales, transform, layers_of(estimator))
    assert model.learner == learner
    np.testing.assert_allclose(model.predict(SCORES), estimator.predict_proba(inputs)[:, 1], rtol=1e-12)


def test_a_long_scale_is_small_and_close_to_the_ranks():
    rng = np.random.default_rng(0)
    values = rng.standard_cauchy(50_000) * (rng.random(50_000) < 0.7)  # with a large tie at 0
    scale = RankScale.fit(values)
    found = scale.apply(values, "ranks") / 12**0.5 + 0.5
    exact = stats.rankdata(values) / 50_001
    assert len(scale.edges) <= 1000 and np.abs(found - exact).max() < 0.0015
    assert found[values == 0] == pytest.approx(exact[values == 0], abs=1e-12)
    assert len(set(found[np.argsort(values)[-4:]])) > 2


def test_scores_beyond_the_training_range_stay_finite_and_ordered():
    found = RankScale.fit(np.array([1.0, 2, 3])).apply(np.array([np.nan, -np.inf, 1, 2.5, np.inf]), "normal")
    np.testing.assert_allclose(found, stats.norm.ppf([1 / 8, 1 / 8, 1 / 4, 1 / 2, 3 / 4]))


def test_a_prediction_ignores_other_rows_and_columns(model):
    expected = model.predict(SCORES)
    for rows in ([7], [3, 3, 400], []):
        np.testing.assert_array_equal(model.predict(SCORES.iloc[rows, ::-1].assign(w1="x")), expected[rows])
    with pytest.raises(InputError, match="needs: fair, weak"):
        model.predict(SCORES.drop(columns=["fair", "weak"]))


def test_a_saved_model_is_standard_json_and_predicts_the_same(model, saved):
    json.loads(saved.read_text(), parse_constant=pytest.fail)
    loaded = Model.load(saved)
    assert (loaded.measures, loaded.metadata, loaded.list_size) == (model.measures, METADATA, len(Y))
    np.testing.assert_array_equal(loaded.predict(SCORES), model.predict(SCORES))


def test_version_1_opens_without_scikit_learn(tmp_path):
    (tmp_path / "model.json").write_text(
        '{"format": "rocequiv combined model", "version": 1, "metadata": {}, "transform": "ranks",'
        '"layers": [{"weights": [[2.0]], "biases": [-1.0]}],'
        '"inputs": [{"measure": "pmi", "edges": ["-inf", 4.0], "counts": [0, 0, 2, 1]}]}'
    )
    program = (
        "import sys; from rocequiv.combine import Model\n"
        "print(*Model.load('model.json').log_odds({'pmi': [0, 5]})); assert 'sklearn' not in sys.modules"
    )
    printed = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, check=True)
    expected = 2 * (np.array([1.5, 3]) / 4 - 0.5) * 12**0.5 - 1
    np.testing.assert_allclose(np.array(printed.stdout.split(), dtype=float), expected)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda d: d.update(version=3), "version 3.*Upgrade"),
        (lambda d: d.update(version="one"), "damaged"),
        (lambda d: d.update(format="other"), "not a combined model"),
        (lambda d: d.pop("layers"), "'layers' is missing"),
        (lambda d: d.update(transform="log"), "transform is unknown"),
        (lambda d: d["layers"].pop(), "one output"),
        (lambda d: d["inputs"].pop(), "does not fit"),
        (lambda d: d["layers"][1].update(biases=[None]), "not a number"),
        (lambda d: d["inputs"][0]["edges"].reverse(), "scale of 'fair'"),
        (lambda d: d["inputs"][0]["counts"].pop(), "scale of 'fair'"),
    ],
)
def test_a_damaged_file_is_refused(saved, damage, message):
    document = json.loads(saved.read_text())
    damage(document)
    saved.write_text(json.dumps(document))
    with pytest.raises(InputError, match=f"model.json: .*{message}"):
        Model.load(saved)


def test_a_short_or_absent_file_is_refused(saved):
    saved.write_bytes(saved.read_bytes()[:100])
    with pytest.raises(InputError, match="cut short"):
        Model.load(saved)
    with pytest.raises(InputError, match="cannot read the combined model"):
        Model.load(saved.with_name("absent.json"))


def test_new_candidates_get_lrc_on_the_training_scale():
    rng = np.random.default_rng(0)
    counts = pd.DataFrame({"a": rng.integers(5, 50, len(Y)) + 30 * Y, "b": 50, "c": 500, "d": 10**6})
    scores = score(counts, ["lrc", "pmi"])
    model = fit_model(Y, scores, CombineOptions(selection="all"))
    again = score(counts[:5], model.measures, list_size=model.list_size)
    np.testing.assert_array_equal(model.predict(again), model.predict(scores)[:5])
    assert (model.predict(score(counts[:5], model.measures)) != model.predict(again)).any()
