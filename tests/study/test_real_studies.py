"""Values from release 0.1.0 and scikit-learn."""

import json

import pytest
from running import call, settings

from rocequiv.results import Results
from rocequiv.study import Study

QUICK = settings("study.reports=false", "tests=[delong]", "criteria=[auroc]", "breakdown=none", measures=None)


def studied(folder, **config):
    (folder / "study.json").write_text(json.dumps(config))
    call("rocequiv", "run", "--config", "study.json", *QUICK, cwd=folder)
    table = Study.open(folder / "results").ranks
    return table, table.drop_duplicates("dataset")[["n", "positives"]].to_numpy().tolist()


def test_parseme(reference_file, tmp_path):
    files = {
        code: [str(reference_file(f"parseme/{code}-{part}.cupt.xz")) for part in ("dev", "test")]
        for code in ("de", "fr", "it")
    }
    expected = {
        "pmi": [0.684, 0.646, 0.658],
        "log_dice": [0.671, 0.663, 0.645],
        "delta_p_y_given_x": [0.648, 0.647, 0.531],
    }
    datasets = {code: {"input.corpus": own} for code, own in files.items()}
    table, sizes = studied(
        tmp_path, measures=list(expected), extract={"min_frequency": 2}, study={"datasets": datasets}
    )
    assert sizes == [[1885, 129], [8109, 216], [6464, 210]]
    for measure, values in expected.items():
        assert table.loc[table["measure"] == measure, "value"].tolist() == pytest.approx(values, abs=5e-4)


def test_variants(reference_file, tmp_path):
    datasets = {name: str(reference_file(f"{name}.csv.xz")) for name in ("exovar", "varibench", "swissvar")}
    expected = {
        "MutationTaster": [0.876, 0.656, 0.743],
        "PolyPhen2": [0.844, 0.682, 0.712],
        "FatHMM-W": [0.917, 0.938, 0.713],
    }
    scores = {name: "lower" if name == "FatHMM-W" else "higher" for name in expected}
    described = {"columns": {"label": "True Label"}, "scores": scores, "missing": "lowest"}
    _, sizes = studied(tmp_path, input=described, dependence="Ensembl-Gene-ID", study={"datasets": datasets})
    assert sizes == [[8850, 5156], [10266, 4309], [12729, 4526]]
    found = [Results.open(tmp_path / "results/analyses" / name).measures["auroc_scored"] for name in datasets]
    for tool, values in expected.items():
        assert [own[tool] for own in found] == pytest.approx(values, abs=5e-4)


def test_the_example_s_study_shows_frequency_to_be_behind(tmp_path):
    """`make study` at one of its thresholds, which is three times as fast."""
    one_threshold = ["--set", 'study.vary={input.where.f: [">=4"]}']
    output = call("rocequiv", "run", "--preset", "study", *QUICK, *one_threshold, cwd=tmp_path)
    study = Study.open(tmp_path / "results")
    assert not study.standings().at["joint_probability", "top_group"]
    assert "joint_probability" in study.recommendation().avoid and "Avoid Joint probability" in output
    assert min(study.facts["shared"].values()) > 0.3
