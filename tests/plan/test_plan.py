import itertools
import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import made_up_results
import pytest
import running

from rocequiv import InputError
from rocequiv.plan import Plan
from rocequiv.plan.blocks import blocks, pairs_in
from rocequiv.steps import run_step


@pytest.fixture
def table(tmp_path):
    return running.write(running.counts_table(), tmp_path / "table.tsv")


def plan_for(table, **settings):
    return Plan({"input": {"candidates": str(table)}, "measures": running.MEASURES} | settings)


def wildcards(path):
    return SimpleNamespace(a=Path(path).parent.name, b=Path(path).stem)


@pytest.mark.parametrize("size", [2, 3, 7, 100, 10**6])
@pytest.mark.parametrize("scorers", [2, 3, 9, 86])
def test_blocks_hold_every_pair_once_and_survive_an_appended_scorer(scorers, size):
    cut = list(blocks(scorers, size))
    pairs = sorted(pair for block in cut for pair in pairs_in(block))
    assert pairs == list(itertools.combinations(range(scorers), 2))
    assert all(0 < len(block) <= size for block in cut)
    assert list(blocks(scorers + 1, size))[: len(cut) - 1] == cut[:-1]


def test_an_appended_measure_runs_only_its_own_pairs_in_blocks():
    before, after = (Plan({"pairs_per_job": 100, "measures": ["pecina", *more]}) for more in ([], ["lrc"]))
    (new,) = set(after.pair_files()) - set(before.pair_files())
    assert after.pair.size(wildcards(new)) == (83, 82)


def test_a_block_of_other_measures_has_another_name(table):
    first, second = (
        plan_for(table, pairs_per_job=9, measures=["pmi", "dice", last]) for last in ("mi2", "mi3")
    )
    assert first.pair_files() != second.pair_files()
    with pytest.raises(InputError, match="another list"):
        second.pair.key(wildcards(first.pair_files()[0]))


def test_keys_tell_apart_what_snakemakes_cache_does_not(table):
    plan = plan_for(table)
    pmi, t_score = (SimpleNamespace(measure=name) for name in ("pmi", "t_score"))
    assert plan.score_key(pmi) != plan.score_key(t_score)  # wildcards
    assert plan.score_key(pmi) != plan.curve_key(pmi)  # rules
    forward, backward = SimpleNamespace(a="pmi", b="t_score"), SimpleNamespace(a="t_score", b="pmi")
    assert plan.pair.key(forward) != plan.pair.key(backward)  # the order of inputs
    in_conda = Plan(plan.settings, in_conda=True)
    assert plan.score_key(pmi) != in_conda.score_key(pmi)  # software


def test_keys_do_not_depend_on_where_the_input_lies(table, tmp_path):
    moved = shutil.copy(table, tmp_path / "elsewhere.tsv")
    assert plan_for(moved).pair_files() == plan_for(table).pair_files()


def test_a_measures_own_settings_rerun_its_own_pairs_only():
    def pairs(formula="a", **settings):
        return set(
            Plan(
                {"measures": ["pmi", "dice", "l1_norm"], "formulas": {"mine": formula}} | settings
            ).pair_files()
        )

    assert len(pairs()) == 6
    assert len(pairs(contexts={"window": 0}) - pairs()) == len(pairs("a + 1") - pairs()) == 3


def test_sets_leave_out_what_the_input_cannot_support_and_names_do_not(table):
    plan = plan_for(table, measures=["pecina"])
    assert (len(plan.scores), len(plan.left_out)) == (55, 29)
    with pytest.raises(InputError, match="needs contexts"):
        plan_for(table, measures=["pmi", "l1_norm"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"measures": []}, "no measure"),
        ({"figures": {"pair": ["pmi", "mi3"]}}, "figures.pair: 'mi3' is not a measure of this run"),
        ({"figures": {"draw": ["dendogram"]}}, "dendrogram"),
        ({"figures": {"font": "No Such Font"}}, "No Such Font"),
        ({"formulas": {"x": "__import__('os')"}}, "__import__"),
        ({"input": {"corpus": "nowhere/*.txt"}}, "no file matches"),
        ({"input": {"corpus": "a", "candidates": "b"}}, "both set"),
        ({"input": {"candidates": "."}}, "folder"),
    ],
)
def test_bad_plans_are_named(table, settings, message):
    with pytest.raises(InputError, match=message):
        plan_for(table, **settings)


def test_own_scores_stand_beside_computed_ones(tmp_path):
    frame = running.counts_table().assign(pmi=lambda t: -t["f"], mine=lambda t: -t["f"])
    table = running.write(frame, tmp_path / "own.tsv")
    with pytest.raises(InputError, match="both a score column and a measure"):
        plan_for(table, input={"candidates": str(table), "scores": ["pmi"]})
    formulas = {"rare": {"formula": "1 / a", "direction": "lower"}}
    given = {"input": {"scores": {"mine": "lower"}}, "measures": ["frequency"], "formulas": formulas}
    results = made_up_results.analyse(tmp_path, table, **given)
    assert list(results.scores) == ["frequency", "mine", "rare"]
    assert set(results.comparison.pairs["status"]) == {"identical"}


def test_an_input_that_changes_after_planning_is_not_filed_under_the_old_key(table, tmp_path):
    plan = plan_for(table)
    running.write(running.counts_table(seed=1), table)
    inputs = {"candidates": str(table), "gold": [], "contexts": []}
    with pytest.raises(InputError, match="changed while"):
        run_step(inputs, [], plan.ingest.key(), [tmp_path / "log"])


def test_a_cluster_gets_blocks_unless_told_otherwise():
    assert len(Plan({}, on_cluster=True).pair_files()) == 1
    assert len(Plan({"pairs_per_job": 1}, on_cluster=True).pair_files()) == 3655
    assert len(Plan({"tests": ["venkatraman"]}, on_cluster=True).pair_files()) in range(4, 20)


def test_resources_grow_with_the_input_and_on_a_retry_up_to_the_limits(table):
    small, large = plan_for(table).resources.of("ingest"), Plan({}).resources.of("ingest")
    assert small["mem_mb"](None, 1) < large["mem_mb"](None, 1) < large["mem_mb"](None, 2)
    assert large["runtime"](None, 1) < large["runtime"](None, 2)
    limited = Plan({"hpc": {"max_memory_mb": 700, "max_minutes": 7, "account": "lab"}}).resources.of("ingest")
    assert (limited["mem_mb"](None, 3), limited["runtime"](None, 3), limited["slurm_account"]) == (
        700,
        7,
        "lab",
    )


def test_a_block_whose_scorers_do_not_fit_in_memory_asks_for_time_to_prepare_them_again():
    plan = Plan({})
    plan.resources.rows = 10**6
    minutes = plan.resources.of_pairs(lambda _: (76, 2850))["runtime"](None, 1)
    assert minutes > 2850 * 2 * 0.43 / 60  # nearly every pair prepares both scorers, at the measured cost


def test_the_library_and_a_pair_job_load_neither_matplotlib_nor_snakemake():
    code = (
        "import json, sys, rocequiv, rocequiv.plan, rocequiv.steps.pair;"
        "[getattr(rocequiv, name) for name in rocequiv.__all__]; print(json.dumps(list(sys.modules)))"
    )
    loaded = json.loads(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)
    assert "rocequiv.equivalence.api" in loaded and not {"matplotlib", "snakemake"} & set(loaded)
