"""When a table's scores and labels raise a question, and when they just run."""

import numpy as np
import pandas as pd
import pytest
from made_up_tables import areas, markers, named, patients
from running import counts_table
from sklearn.metrics import roc_auc_score

from rocequiv import measures
from rocequiv._base.questions import Ambiguous
from rocequiv.inputs.intake import take_table
from rocequiv.tables import TableOptions


@pytest.fixture
def take(tmp_path):
    def take(table, gold=None, **settings):
        table.to_csv(tmp_path / "table.csv", index=False)
        if gold is not None:
            gold.to_csv(tmp_path / "gold.csv", index=False)
        gold_file = None if gold is None else tmp_path / "gold.csv"
        return take_table(tmp_path / "table.csv", TableOptions(**settings), gold_file, None)

    return take


@pytest.fixture
def likeliest(take):
    """The likeliest answers to a table's questions; empty if it just runs."""

    def likeliest(table, **settings):
        try:
            take(table, **settings)
        except Ambiguous as error:
            return {key: value for each in error.questions for key, value in each.likeliest.items()}
        return {}

    return likeliest


def test_a_score_below_chance_asks_unless_its_direction_is_given(likeliest, take):
    table = markers().assign(p=lambda rows: -rows["alpha"])
    assert likeliest(table) == likeliest(table, scores=["p", "beta"]) == {"input.directions": {"p": "lower"}}
    for settings in ({"directions": "higher"}, {"scores": {"p": "higher"}}, {"inspect": False}):
        assert take(table, **settings).candidates.directions["p"] == "higher"
    assert take(table, directions="from_data").record()["directions_from_data"] == ["alpha", "beta", "p"]
    assert take(table, directions={"p": "lower"}).record()["assumed_directions"] == ["alpha", "beta"]


def test_noise_seldom_asks_even_with_many_scores_or_dependent_rows(likeliest):
    asked = 0
    for seed in range(25):
        rng = np.random.default_rng(seed)
        table, patient = patients(units=40, rows_each=5, seed=seed)
        noise = pd.DataFrame(rng.normal(size=(40, 30))[patient], columns=named("g", range(30)))
        asked += bool(likeliest(noise.assign(label=table["label"], patient_id=named("p", patient))))
    assert asked <= 1


def test_rows_that_lack_a_score_are_left_out(take):
    table = markers()
    table.loc[::4, "alpha"] = np.nan
    complete = table.dropna()
    found = take(table).candidates
    assert areas(found) == {name: roc_auc_score(complete["label"], complete[name]) for name in found.scores}
    assert found.summary.incomplete_by_score == {"alpha": 50}


def test_losing_half_of_a_class_asks(likeliest):
    table = markers()
    table.loc[table.index % 3 > 0, "beta"] = np.nan
    assert likeliest(table) == {"input.missing": "drop"}
    assert likeliest(table, missing="drop") == likeliest(table, missing="lowest") == {}


def test_a_detector_that_omits_its_low_scores_asks_if_the_leader_changes(likeliest):
    table = markers(2000)
    table["beta"] = np.random.default_rng(5).normal(1.62 * table["label"])
    table["alpha"] = table["alpha"].where(table["alpha"] > -0.1)
    assert likeliest(table) == {"input.missing": "lowest"}
    assert likeliest(table.assign(beta=table["beta"] + 3 * table["label"])) == {}


@pytest.mark.parametrize("code", [-999, -99, 9999, 99.9])
def test_a_code_far_outside_the_scores_asks(code, likeliest):
    table = markers()
    table.loc[::20, "alpha"] = code
    assert likeliest(table) == {"input.missing_values": [code]}
    assert likeliest(table, missing_values=code) == likeliest(table, not_missing=code) == {}


def test_a_code_is_judged_within_its_own_score(likeliest):
    table = markers().assign(percent=lambda rows: (20 * rows["alpha"] + 50).clip(0, 99).round())
    assert (table["percent"] == 99).sum() > 1 and likeliest(table) == {}
    table.loc[::20, "beta"] = 99
    assert likeliest(table) == {"input.missing_values": {"beta": [99]}}
    assert likeliest(markers().assign(sign=lambda rows: np.sign(rows["alpha"].round()))) == {}


def judged_tops(depth=15):
    table = markers(300).assign(id=named("c", range(300)))
    is_top = (table[["alpha", "beta"]].rank(ascending=False) <= depth).any(axis=1)
    table.loc[is_top, "label"] = np.minimum(table.index[is_top] % 3, 1)
    return table.assign(label=table["label"].where(is_top))


def test_labels_only_at_the_tops_ask(likeliest, take):
    table = judged_tops()
    assert likeliest(table)["annotation.further"]
    assert likeliest(table.drop(columns="label"), gold=table.dropna()[["id", "label"]])["annotation.further"]
    found = take(table, unlabelled="negative").candidates
    assert (len(found.frame), found.summary.positives) == (300, table["label"].sum())
    assert (
        len(take(table, unlabelled="left_out", directions="higher").candidates.frame)
        == table["label"].count()
    )


def test_tops_by_built_in_measures_ask_and_a_frequency_threshold_or_a_sample_does_not(likeliest):
    table = counts_table(rows=400)
    is_top = (measures.score(table, ["pmi", "t_score"]).rank(ascending=False) <= 30).any(axis=1)
    assert likeliest(table.assign(label=table["label"].where(is_top)))
    assert not likeliest(table.assign(label=table["label"].where(table["f"] >= 6)))
    assert not likeliest(table.assign(label=table["label"].where(table.index % 4 == 0)))


def test_a_sheets_rows_stand_for_the_whole_list_also_after_a_filter(take):
    whole = markers(100).assign(id=named("c", range(100)))
    sheet = whole[:20].assign(drawn="20 of 100 / seed 0 / blind / examples 3")
    as_table = take(sheet, where={"id": named("c", range(12))})
    as_gold = take(whole.drop(columns="label"), gold=sheet[["id", "label", "drawn"]])
    for found, rows in ((as_table, 12), (as_gold, 20)):
        assert found.candidates.frame["sampling_weight"].tolist() == [5] * rows
    assert "sampling_weight" not in take(sheet, inspect=False).candidates.frame
