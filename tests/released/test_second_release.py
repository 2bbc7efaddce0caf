"""What users stored with release f544a07 opens, and repeats with its old meaning. record.py wrote it."""

import json

import pandas as pd
import pytest
import yaml
from running import call, read

from rocequiv.cli import main
from rocequiv.results import Results
from rocequiv.settings import from_file, resolve
from rocequiv.study import Study

RUNS = ("corpus", "table", "weighted", "annotated")
# What no correction has touched. The keys come first.
UNCHANGED = {
    "measures.tsv": ["measure", "direction", "auroc", "auroc_low", "auroc_high", "average_precision"],
    "pairs.tsv": ["test", "a", "b", "statistic", "log10_p", "p_holm", "area", "auroc_difference_low"],
    "ranks.tsv": ["criterion", "measure", "value", "low", "high", "behind_at_most"],
    "clusters.tsv": ["measure", "class"],
}


def assert_same_meaning(old, new):
    for name in ("candidates.tsv", "scores.tsv"):
        pd.testing.assert_frame_equal(read(new / name), read(old / name), obj=name)
    for name, columns in UNCHANGED.items():
        pd.testing.assert_frame_equal(
            read(new / name)[columns], read(old / name)[columns], rtol=1e-6, obj=name
        )
    before, after = (json.loads((folder / "dependence.json").read_bytes()) for folder in (old, new))
    assert (after["columns"], after["df"]) == (before["columns"], pytest.approx(before["df"]))


@pytest.mark.parametrize("run", RUNS)
def test_a_run_opens_whole(second, run):
    results = Results.open(second / run)
    for name in results.measures.index:
        assert results.curve(name).auroc == results.measures.at[name, "auroc"]
    assert results.units.df == pytest.approx(results.dependence["df"] or float("inf"))
    assert len(results.ranks) and len(results.bundles) and len(results.operating_points)
    assert main(["verify", str(second / run)]) == 0


@pytest.mark.parametrize("run", RUNS)
def test_a_record_repeats_with_its_rows_directions_units_and_weights(second, run):
    quick = ["--set", "pairs_per_job=100", "--set", "combine.enabled=false"]
    call("rocequiv", "run", "--config", second / run / "moved.json", "-o", second / "again", *quick)
    assert_same_meaning(second / run, second / "again")


def test_a_study_opens_and_repeats(second):
    study = Study.open(second / "study")
    assert set(study.ranks["dataset"]) == {"north", "south", "east"}
    call("rocequiv", "run", "--config", second / "study/moved.json", "-o", second / "again")
    for name in ("north", "south", "east"):
        assert_same_meaning(second / "study/analyses" / name, second / "again/analyses" / name)
    before, after = (read(second / folder / "study_pairs.tsv") for folder in ("study", "again"))
    same = ["criterion", "a", "b", "datasets", "difference"]
    pd.testing.assert_frame_equal(after[same], before[same], rtol=1e-6)
    # The three tables have the same ids, which that release overlooked. The correction widens the intervals.
    assert (after["low"] < before["low"]).all() and (after["high"] > before["high"]).all()


def test_an_earlier_output_of_apply_is_replaced_by_the_same(second):
    before = read(second / "applied.tsv")
    arguments = [second / "corpus", second / "corpus/candidates.tsv", "-o", second / "applied.tsv"]
    assert main(["apply", *map(str, arguments)]) == 0
    pd.testing.assert_frame_equal(read(second / "applied.tsv"), before)


def test_every_setting_keeps_its_name_and_only_the_announced_defaults_change(second):
    old, now = yaml.safe_load((second / "defaults.yaml").read_bytes()), resolve({})
    assert resolve(from_file(second / "defaults.yaml"))
    changed = []
    for name, value in old.items():
        if isinstance(value, dict) and value:
            changed += [f"{name}.{key}" for key in value if now[name][key] != value[key]]
        elif now[name] != value:
            changed.append(name)
    assert changed == ["input.missing"]


def test_a_studys_recommendation_ranks_new_cases(second):
    assert (
        main(["apply", str(second / "study"), str(second / "table.csv"), "-o", str(second / "ranked.tsv")])
        == 0
    )
    assert (
        list(read(second / "ranked.tsv")["score"])
        == sorted(pd.read_csv(second / "table.csv")["rising"])[::-1]
    )


def test_a_corpus_is_counted_as_the_runs_own_was(second):
    for name, new in (("corpus.tsv", "corpus.txt"), ("table.tsv", "corpus/candidates.tsv")):
        assert main(["apply", str(second / "corpus"), str(second / new), "-o", str(second / name)]) == 0
    columns = ["w1", "w2", "f", "N", "log_odds"]
    pd.testing.assert_frame_equal(read(second / "corpus.tsv")[columns], read(second / "table.tsv")[columns])
