"""Which columns mark dependent rows."""

import numpy as np
import pandas as pd
import pytest
from made_up_tables import markers, named, patients

from rocequiv._base.questions import Ambiguous
from rocequiv.tables import write_candidates


@pytest.fixture
def take(read):
    return lambda table, **settings: read(table.to_csv(index=False), **settings)


def test_a_second_id_column_marks_the_units(take):
    table, patient = patients()
    table = table.assign(image_id=named("img", table.index), patient_id=named("p", patient))
    found = take(table)
    assert found.summary.units == ["patient_id"] and found.frame["patient_id"].nunique() == 30
    assert take(table, inspect=False).summary.units == []


@pytest.mark.parametrize("name", ["patient", "animal", "Subject no."])
def test_a_numbered_group_is_a_unit_and_no_score(name, take):
    table, patient = patients()
    found = take(table.assign(**{name: patient + 1}))
    assert found.summary.units == [name] and list(found.scores) == ["alpha", "beta"]


def test_under_any_name_one_label_per_value_marks_units(take):
    table, patient = patients()
    assert take(table.assign(cage=named("c", patient))).summary.units == ["cage"]
    assert take(table.assign(cage=named("c", table.index % 30))).summary.units == []
    assert take(table.assign(cage=patient), scores=["alpha", "beta"]).summary.units == ["cage"]


def test_a_score_is_never_a_unit_and_words_come_first(take):
    table, patient = patients()
    assert take(table.assign(points=patient)).summary.units == []
    words = table.assign(w1=named("a", table.index), w2="b", patient_id=patient)
    assert take(words).summary.units == []


def test_a_diagnosis_describes_the_label_and_hides_no_unit(take):
    table, patient = patients(units=60)
    diagnosis = np.where(table["label"], named("type", patient % 12), "healthy")
    assert take(table.assign(diagnosis=diagnosis, patient_id=patient)).summary.units == ["patient_id"]


def test_of_nested_columns_the_coarsest_counts_and_three_crossed_ones_ask(take):
    table = markers(600)
    rng = np.random.default_rng(1)
    assert take(table.assign(eye_id=table.index // 2, family_id=table.index // 20)).summary.units == [
        "family_id"
    ]
    crossed = {"reader_id": rng.integers(0, 12, 600), "scanner_id": rng.integers(0, 20, 600)}
    table = table.assign(patient_id=table.index // 4, **crossed)
    assert set(take(table.drop(columns="scanner_id")).summary.units) == {"patient_id", "reader_id"}
    with pytest.raises(Ambiguous, match=r"dependence: \[reader_id, scanner_id\]"):
        take(table)


@pytest.mark.parametrize("placeholder", ["?", ".", "-", "NA"])
def test_a_placeholder_is_no_id(placeholder, take):
    table = markers().assign(rs_id=named("rs", range(20)) + [placeholder] * 180)
    found = take(table)
    assert found.summary.units == [] and len(found.frame) == 200


def test_a_weight_keeps_the_units_and_makes_none(take, read, tmp_path):
    table, patient = patients()
    table["w"] = 1 + table.index % 3
    for ids, units in ((patient, ["patient_id"]), (table.index, [])):
        found = take(table.assign(patient_id=named("p", ids)), weight="w")
        assert found.summary.units == units and len(found.frame) == table["w"].sum()
        write_candidates(found, tmp_path / "candidates.tsv")
        again = read((tmp_path / "candidates.tsv").read_text())
        assert again.summary.units == units and len(again.frame) == len(found.frame)


def repeated(column, values):
    cases = markers(30)
    noise = np.random.default_rng(2).normal(0, 0.1, len(values))
    blocks = [
        cases.assign(alpha=cases["alpha"] + at, **{column: v}) for v, at in zip(values, noise, strict=True)
    ]
    return pd.concat(blocks, ignore_index=True)


def test_carets_row_index_marks_the_cases(take):
    table = repeated("Resample", named("Fold1.Rep", range(4)))
    found = take(table.assign(rowIndex=1 + table.index % 30))
    assert found.summary.units == ["rowIndex"] and list(found.scores) == ["alpha", "beta"]
    assert found.summary.fold == "Resample"


def test_blocks_under_several_seeds_are_the_same_cases(take):
    table = repeated("seed", [42, 123, 456])
    found = take(table)
    assert found.summary.units == ["case"] and list(found.scores) == ["alpha", "beta"]
    assert (found.scores["beta"].groupby(found.frame["case"]).nunique() == 1).all()
    with pytest.raises(Ambiguous, match="split: seed"):
        take(table.sample(frac=1, random_state=0))


def test_equal_scores_under_two_seeds_are_both_kept(take):
    cases = markers(30).assign(id=named("c", range(30)))
    found = take(pd.concat([cases.assign(seed=7), cases.assign(seed=99)]))
    assert len(found.frame) == 60 and found.summary.units == ["id"]


def test_lesions_with_different_findings_are_no_stacked_tasks(take):
    table = markers(60).assign(patient_id=lambda rows: rows.index // 2)
    table["finding"] = np.where(table["label"], "carcinoma", "cyst")
    assert take(table).summary.units == ["patient_id"]


def test_an_id_may_have_several_columns(take):
    table = markers(120)
    table = table.assign(source=named("d", table.index // 4), system=named("s", table.index % 4))
    found = take(table, columns={"id": ["source", "system"]})
    assert found.frame["id"].is_unique and found.summary.units == ["source"]


def test_a_warning_names_no_id(take):
    table = markers(20).assign(patient_id=named("MRN", range(20)))
    (warning,) = take(pd.concat([table, table[:1]])).summary.warnings
    assert "line 22" in warning and "MRN" not in warning
