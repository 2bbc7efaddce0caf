"""Noise gets no recommendation, however many scorers there are to choose from."""

import numpy as np
import pytest
from advice import noise_above_chance

from rocequiv.choice.chance import beats_chance
from rocequiv.choice.criteria import criterion
from rocequiv.choice.estimates import Estimates
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import INDEPENDENT, units_of


def is_above_chance(labels, scores, units=INDEPENDENT):
    rankings = {f"s{number:02}": Ranking.of(labels, column) for number, column in enumerate(scores.T)}
    aurocs = Estimates(criterion("auroc"), list(rankings), rankings.__getitem__, units, 0.95)
    return beats_chance(aurocs, seed=0)


@pytest.mark.parametrize(("scorers", "from_data"), [(10, False), (30, False), (10, True)])
def test_pure_noise_seldom_beats_chance(scorers, from_data):
    assert 0.01 < noise_above_chance(scorers, 400, rows=120, from_data=from_data) <= 0.06


def test_noise_that_is_shared_within_patients_seldom_beats_chance():
    rng = np.random.default_rng(2)
    patient = np.repeat(np.arange(40), 10)
    labels = patient < 20
    units = units_of(patient, labels)
    tables = [rng.normal(size=(40, 10))[patient] + 0.3 * rng.normal(size=(400, 10)) for _ in range(100)]
    assert np.mean([is_above_chance(labels, scores, units) for scores in tables]) <= 0.06
    assert np.mean([is_above_chance(labels, scores) for scores in tables]) > 0.5


def test_the_luckiest_of_ten_is_not_recommended_but_a_real_signal_is(analysed):
    rng = np.random.default_rng(3)
    labels = np.arange(200) % 2
    scores = {f"gene{number}": rng.normal(size=200) for number in range(10)}
    scores["gene0"] += 0.15 * labels
    # Alone, the best would seem to beat chance.
    while analysed(labels, scores).table["low"].max() <= 0.5:
        scores["gene0"] += 0.01 * labels
    found = analysed(labels, scores)
    assert found.facts["auroc"]["recommendation"]["status"] == "chance"
    assert not found.table["recommended"].any()

    scores["gene0"] += labels
    assert analysed(labels, scores).table.query("recommended")["measure"].tolist() == ["gene0"]


def test_a_perfect_score_on_very_few_cases_may_be_luck():
    def separating(size):
        return np.arange(2 * size) >= size, np.arange(2 * size)[:, None]

    assert not is_above_chance(*separating(2))
    assert is_above_chance(*separating(5))
