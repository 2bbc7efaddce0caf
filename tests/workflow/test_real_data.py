"""The steps on real annotated lists."""

import json
from collections import defaultdict

import pandas as pd
import pytest
from made_up_results import analyse
from running import read, run
from sklearn.metrics import roc_auc_score

from rocequiv.locations import EXAMPLE_TABLE
from rocequiv.measures import REGISTRY

FAMILIES = defaultdict(list)
for measure in REGISTRY.values():
    FAMILIES[measure.family].append(measure.id)
del FAMILIES[None]


@pytest.mark.parametrize("data", ["example", "krenn"])
def test_each_exact_family_is_one_class_at_distance_zero(data, reference_file, tmp_path):
    table = EXAMPLE_TABLE if data == "example" else reference_file("krenn_pp_verb.ds")
    columns = {} if data == "example" else {"label": "b.TP"}
    measures = [name for members in FAMILIES.values() for name in members] + ["z_score", "fifth_sokal_sneath"]
    settings = {
        "tests": ["antoch_paired", "antoch"],
        "inference": {"resamples": 20},
        "input": {"columns": columns},
    }
    results = analyse(tmp_path, table, measures=measures, **settings)
    assert len(FAMILIES) == 11
    for test in results.tests:
        classes = results.clustering(test).table.set_index("measure")["class"]
        proximity = results.table(f"by_test/{test}/proximity.tsv").set_index("measure")
        assert classes.nunique() > 4
        for members in FAMILIES.values():
            assert classes[members].nunique() == 1
            assert not proximity.loc[members, members].to_numpy().any()


def test_the_tests_answer_different_questions_on_krenns_data(reference_file, tmp_path):
    settings = {
        "measures": ["frequency", "chi_squared_signed", "z_score"],
        "input": {"columns": {"label": "b.TP"}},
        "dependence": "none",
    }
    pairs = analyse(tmp_path, reference_file("krenn_pp_verb.ds"), **settings).comparison.pairs
    far, near = (
        pairs.query(f"a == 'chi_squared_signed' and b == '{b}'").set_index("test")
        for b in ("frequency", "z_score")
    )
    assert far.at["antoch", "p_value"] == pytest.approx(0.47, abs=0.01)
    assert far.at["antoch", "area"] == pytest.approx(0.16, abs=0.005)
    assert far.at["antoch_paired", "p_value"] < 1e-10
    assert near.at["delong", "log10_p"] == pytest.approx(-34, abs=0.5)
    assert near.at["delong", "area"] == pytest.approx(0.0004, abs=0.00005)
    assert near.at["delong", "verdict"] == "equivalent"


def test_asah_gives_procs_areas_and_p_values(reference_file, tmp_path):
    settings = {"input": {"columns": {"label": "outcome"}, "positive": "Poor"}}
    results = analyse(tmp_path, reference_file("aSAH.tsv"), **settings)
    expected = json.loads(reference_file("proc-asah.json").read_text())
    assert set(results.measures.index) == {"age", "wfns", "s100b", "ndka"}
    assert list(results.summary["table"]["not_scores"]) == ["gos6"]  # the outcome was made from it
    for name, marker in expected["markers"].items():
        found = results.measures.loc[name, ["auroc", "auroc_low", "auroc_high"]].tolist()
        assert found == pytest.approx([marker["auc"], *marker["delong_ci95"]])
    p = results.comparison.matrix(method="delong")
    for pair in expected["pairs"]:
        assert p.at[pair["first"], pair["second"]] == pytest.approx(pair["delong_paired"]["p"])


def test_the_titanic_has_one_score_and_gets_its_tables(reference_file, tmp_path):
    output = run(reference_file("titanic.tsv"), tmp_path, "--set", "input.columns.label=survived")
    assert "age is the only score" in output and not (tmp_path / "pairs.tsv").exists()
    passengers = pd.read_csv(reference_file("titanic.tsv"), sep="\t").dropna()
    (area,) = read(tmp_path / "measures.tsv")["auroc"]
    assert "263 rows with a missing score" in output
    assert area == pytest.approx(roc_auc_score(passengers["survived"] == "yes", passengers["age"]))
