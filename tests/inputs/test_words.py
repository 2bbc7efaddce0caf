"""The commonest words are held fixed under `dependence: auto`, and only there."""

import tarfile
from pathlib import Path

import advice
import halves
import numpy as np
import pandas as pd
import pytest
from made_up_results import analyse

from rocequiv import InputError, rank
from rocequiv.inputs import dependence
from rocequiv.inputs.words import word_units
from rocequiv.results import Results


@pytest.fixture
def rows():
    """Two articles hold half of the rows, and a light verb a third of the positives."""
    rng = np.random.default_rng(0)
    labels = np.arange(1200) % 4 == 0
    first = np.array([f"word{number}" for number in rng.integers(30, size=1200)], object)
    first[:600] = np.repeat(["the", "a"], [400, 200])
    first[800:][labels[800:]] = "take"
    return pd.DataFrame({"w1": first, "w2": rng.integers(300, size=1200).astype(str), "label": labels * 1})


def degrees_of_freedom(labels, words):
    units = words.fillna(pd.Series(words.index.astype(str), words.index))
    influence = (pd.crosstab(units, labels, normalize="columns") ** 2).sum(axis=1)
    return influence.sum() ** 2 / (influence**2).sum()


def test_words_are_fixed_in_order_of_influence_until_there_are_enough_degrees_of_freedom(rows):
    described = dependence.describe(rows, "auto", [])
    assert described["ways"]["w1"]["fixed"] == ["the", "take", "a"]
    assert described["ways"]["w2"]["fixed"] == []
    assert described["ways"]["w1"]["rows_without_unit"] == 0
    assert described["ways"]["w1"]["largest"][0]["unit"].startswith("word")

    def without(words):
        return degrees_of_freedom(rows["label"], rows["w1"].mask(rows["w1"].isin(words)))

    assert without(["the", "take"]) < 25 < without(["the", "take", "a"])
    assert described["ways"]["w1"]["df"] == pytest.approx(min(without(["the", "take", "a"]), 256))
    assert "held fixed: “the”, “take” and “a”." in " ".join(dependence.lines(described))


def test_a_word_with_few_rows_is_never_fixed():
    labels = np.arange(200) < 8
    words = ["x"] * 4 + ["y"] * 4 + [f"word{row // 2}" for row in range(192)]
    assert word_units(labels, {"w1": words}).attrs["fixed"] == {"w1": []}


def test_named_columns_and_patients_are_never_changed(rows):
    patients = rows.rename(columns={"w1": "patient"}).drop(columns="w2")
    for table, setting in ((rows, ["w1", "w2"]), (rows, "words_or_id"), (patients, "auto")):
        described = dependence.describe(table, setting, ["patient"])
        assert described["df"] < 5
        assert dependence.fixed_words(described) == {}


def test_the_one_node_of_a_list_of_collocates_is_named_as_fixed(rows):
    described = dependence.describe(rows.assign(w1="time"), "auto", [])
    assert list(described["ways"]) == ["w2"]
    assert dependence.fixed_words(described) == {"w1": ["time"]}


def test_word_units_gives_the_workflows_units_in_any_order_of_the_rows(rows):
    scores = pd.DataFrame(np.random.default_rng(1).normal(size=(1200, 3))).add(rows["label"], axis=0)

    def ranks(table):
        units = word_units(table["label"], table[["w1", "w2"]])
        return rank(table["label"], scores.loc[table.index], dependence=units)

    pd.testing.assert_frame_equal(ranks(rows.sample(frac=1, random_state=0)), ranks(rows), check_exact=True)
    described = dependence.describe(rows, "auto", [])
    words = word_units(rows["label"], rows[["w1", "w2"]])
    assert words.attrs["fixed"] == {name: way["fixed"] for name, way in described["ways"].items()}
    assert words["w1"].isna().equals(rows["w1"].isin(["the", "take", "a"]))
    assert dependence.units_of_run(rows, described, whole=True).df < 5


def test_word_units_refuses_words_that_do_not_fit(rows):
    with pytest.raises(InputError, match="one column or two"):
        word_units(rows["label"], rows)
    with pytest.raises(InputError, match="differ in length"):
        word_units(rows["label"], {"w1": ["a", "b"]})


@pytest.mark.parametrize("name", advice.FIXED_WORDS)
def test_the_fixed_words_of_real_lists(reference_file, name):
    if name != "example":
        reference_file("krenn_pp_verb.ds")
    assert advice.fixed_words(name) == advice.FIXED_WORDS[name]


def test_halves_of_the_italian_corpus_agree_and_decide_many_pairs(reference_file):
    reference_file("parseme/it-dev.cupt.xz")
    found = halves.shares(halves.ITALIAN, splits=2)
    assert found.at[halves.FIXED, "contradicted"] <= 0.07
    assert found.at[halves.FIXED, "decided"] >= 0.4
    assert found.at["every word random", "decided"] < 0.4


def test_naming_both_words_gives_the_p_values_of_the_release_that_fixed_none(tmp_path):
    with tarfile.open(Path(__file__).parent.parent / "released" / "version2" / "stored.tar.xz") as stored:
        stored.extractall(tmp_path, filter="data")
    old = Results.open(tmp_path / "corpus")
    assert dependence.fixed_words(dependence.describe(old.rows, "auto", []))
    measures = [name for name, entry in old.summary["measures"].items() if entry["kind"] == "counts"]
    new = analyse(tmp_path, old.file("candidates.tsv"), measures=measures, dependence=["w1", "w2"])

    before, after = (run.comparison.pairs.set_index(["test", "a", "b"])["p_value"] for run in (old, new))
    assert len(after) >= 4
    pd.testing.assert_series_equal(after, before[after.index], rtol=1e-9)
    assert {"recommended", "same_as"} < set(new.table("ranks.tsv"))
