import itertools
import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import made_up_results
import pytest
import running

from rocequiv import InputError
from rocequiv.jobs.job import run_step
from rocequiv.plan import estimates, plan_of
from rocequiv.plan.blocks import blocks
from rocequiv.plan.contents import for_ingest
from rocequiv.plan.graph import Graph, Stage
from rocequiv.plan.resources import Resources, most_workers
from rocequiv.settings import resolve

STEPS = ["ingest", "units", "score", "collect", "curve", "summarise", "tabulate", "rank", "breakdown", "pair"]
STEPS += ["gather", "cluster", "bundle", "figures", "report", "publish"]


@pytest.fixture
def table(tmp_path):
    return running.write(running.counts_table(), tmp_path / "table.tsv")


def plan_for(table, **settings):
    return plan_of({"input": {"candidates": str(table)}, "measures": running.MEASURES} | settings)


def pair_jobs(*arguments, **how):
    return plan_of(*arguments, **how).pairs.jobs()


@pytest.mark.parametrize("size", [2, 3, 7, 100, 10**6])
@pytest.mark.parametrize("scorers", [2, 3, 9, 86])
def test_blocks_hold_every_pair_once_and_survive_an_appended_scorer(scorers, size):
    cut = list(blocks(scorers, size, held=7))
    pairs = sorted(pair for block in cut for pair in block.pairs())
    assert pairs == list(itertools.combinations(range(scorers), 2))
    assert all(0 < len(block.pairs()) <= size and len(block.rows) <= 7 for block in cut)
    bands = {block.rows for block in cut}
    later = blocks(scorers + 1, size, held=7, finished=bands.__contains__)
    assert sorted(pair for block in later if block not in cut for pair in block.pairs()) == [
        (i, scorers) for i in range(scorers)
    ]


def test_an_appended_measure_runs_only_its_own_pairs_in_blocks(tmp_path):
    before, after = (plan_of({"pairs_per_job": 100, "measures": ["pecina", *more]}) for more in ([], ["lrc"]))
    (tmp_path / "block").mkdir()
    for job in before.pairs.jobs():
        (tmp_path / f"{job}.json").touch()
    (new,) = set(after.pairs.jobs(tmp_path)) - set(before.pairs.jobs())
    work = after.pairs.work(*new.split("/"))
    assert (len(work["names"]), len(work["pairs"])) == (83, 82)


def test_a_block_of_other_measures_has_another_name(table):
    first, second = (
        plan_for(table, pairs_per_job=9, measures=["pmi", "dice", last]).pairs for last in ("mi2", "mi3")
    )
    assert first.jobs() != second.jobs()
    with pytest.raises(LookupError):
        second.work(*first.jobs()[0].split("/"))


def graph_of(*plans):
    """Two stages as the rules would declare them."""
    graph = Graph(plans)
    ingest = Stage(graph, "ingest", Path(__file__), reads=["input"])
    ingest.given("candidates")
    curve = Stage(
        graph, "curve", Path(__file__), reads=["seed"], job=lambda run, measure: run.by_token[measure]
    )
    return ingest, curve, curve.needs("<results>/work/ingest-*/{measure}.npy")


def job(stage, run, **wildcards):
    return {"digest": stage.folder(run).partition("-")[2], **wildcards}


def test_analyses_share_a_stage_exactly_where_they_need_the_same_from_it(table, tmp_path):
    moved = shutil.copy(table, tmp_path / "elsewhere.tsv")
    other = running.write(running.counts_table(seed=1), tmp_path / "other.tsv")
    base = plan_for(table)
    alike = [plan_for(moved), plan_for(table, alpha=0.01), plan_for(table, measures=["mi3"])]
    reseeded, apart = plan_for(table, seed=1), [plan_for(other), plan_of(base.settings, in_conda=True)]
    ingest, curve, needs = graph_of(base, *alike, reseeded, *apart)
    assert {curve.folder(run) for run in alike} == {curve.folder(base)} != {curve.folder(reseeded)}
    assert ingest.folder(reseeded) == ingest.folder(base)
    assert len({curve.folder(run) for run in (base, *apart)}) == 3
    assert needs(job(curve, apart[0], measure="pmi")) == [f"<results>/work/{ingest.folder(apart[0])}/pmi.npy"]
    keys = [json.loads(curve.key(job(curve, base, measure=name))) for name in ("pmi", "mi3")]
    assert [key["job"]["name"] for key in keys] == ["pmi", "mi3"] and keys[0]["settings"] == {"seed": 0}
    with pytest.raises(InputError, match="belongs to other settings"):
        curve.key(job(curve, base, measure="mi2"))


def test_a_measures_own_settings_rerun_its_own_pairs_only():
    def pairs(formula="a", **settings):
        return set(
            pair_jobs({"measures": ["pmi", "dice", "l1_norm"], "formulas": {"mine": formula}} | settings)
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
        ({"prefer": ["t_scroe"]}, "prefer: 't_scroe'"),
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
    ingest = Stage(
        Graph([plan]),
        "ingest",
        Path(__file__),
        reads=["input"],
        facts=lambda run: for_ingest(run.settings, True),
    )
    ingest.given("candidates")
    running.write(running.counts_table(seed=1), table)
    inputs = {"candidates": str(table), "gold": [], "contexts": []}
    with pytest.raises(InputError, match="changed while"):
        run_step(inputs, [], ingest.key(job(ingest, plan)), [tmp_path / "log"])


def test_a_cluster_gets_blocks_unless_told_otherwise():
    assert len(pair_jobs({}, on_cluster=True)) == len(pair_jobs(plan_of({}).settings, on_cluster=True)) == 1
    assert len(pair_jobs({"pairs_per_job": 1}, on_cluster=True)) == 3655
    assert len(pair_jobs({"tests": ["venkatraman"]}, on_cluster=True)) in range(4, 20)


@pytest.mark.parametrize("cores", [2, 16])
def test_automatic_blocks_give_every_core_several(cores):
    pairs = plan_of({"pairs_per_job": "auto"}, cores=cores).pairs
    sizes = [len(pairs.work(*job.split("/"))["pairs"]) for job in pairs.jobs()]
    assert sum(sizes) == 3655 and max(sizes) < 3655 / cores / 2 and len(sizes) < 100


def test_resources_grow_with_the_input_and_on_a_retry_up_to_the_limits(table):
    small, large, again = (
        plan.resources.request("ingest", {}, attempt)
        for plan, attempt in ((plan_for(table), 1), (plan_of({}), 1), (plan_of({}), 2))
    )
    assert small["mem_mb"] < large["mem_mb"] < again["mem_mb"] and large["runtime"] < again["runtime"]
    limited = plan_of({"hpc": {"max_memory_mb": 700, "max_minutes": 7}}).resources
    assert limited.request("ingest", {}, 3) == {"mem_mb": 700, "runtime": 7}


def huge(scorers=1000, **overrides):
    files = {role: [] for role in ("corpus", "candidates", "contexts", "score_files")}
    files["candidates"] = [SimpleNamespace(unpacked_size=lambda: (8e6 * scorers, 1e6))]
    return Resources(resolve(overrides), SimpleNamespace(estimated_rows=lambda: 10**6, files=files), scorers)


def test_no_step_of_a_huge_run_asks_for_more_than_16_gigabytes():
    resources, job = huge(), {"names": [0] * 1000, "pairs": [0] * 5000}
    assert max(resources.request(step, job, 1)["mem_mb"] for step in STEPS) <= 16_000
    limited = huge(hpc={"max_memory_mb": 2000})
    assert 2 < limited.scorers_held < resources.scorers_held
    assert 500 + 1.5 * 140 * (limited.scorers_held + 1) <= 2000


def test_workers_are_bounded_by_work_cores_quota_and_memory(table, monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 12)
    monkeypatch.setattr("rocequiv.plan.resources.available_bytes", lambda: 64e9)
    example = [plan_of({}).resources]
    assert (most_workers(example, 4), most_workers(example, 16)) == (4, 12)
    assert (
        most_workers(
            [plan_of({"input": {"candidates": str(table)}, "measures": ["pmi", "dice"]}).resources], 16
        )
        == 0
    )
    monkeypatch.setattr("rocequiv.plan.resources.available_bytes", lambda: 16e9)
    assert most_workers([huge(100, pairs_per_job="auto")], 16) == 2


def test_a_released_local_run_is_repeated_in_blocks_on_a_cluster():
    settings = {key: value for key, value in plan_of({}).settings.items() if key != "dependence"}
    record = {
        "rocequiv_provenance": 1,
        "inputs": [],
        "versions": {},
        "settings": settings | {"pairs_per_job": 1},
    }
    assert len(pair_jobs(record, on_cluster=True)) == 1


def test_the_library_and_a_pair_job_load_neither_matplotlib_nor_snakemake():
    code = (
        "import json, sys, rocequiv, rocequiv.plan, rocequiv.steps.pair;"
        "[getattr(rocequiv, name) for name in rocequiv.__all__]; print(json.dumps(list(sys.modules)))"
    )
    loaded = json.loads(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)
    assert "rocequiv.equivalence.api" in loaded and not {"matplotlib", "snakemake"} & set(loaded)


def test_a_test_that_is_not_valid_under_sampling_weights_is_left_out_with_its_reason(tmp_path):
    table = running.write(running.counts_table().assign(chance=[1, 2] * 120), tmp_path / "sample.tsv")
    plan = plan_for(table, input={"candidates": str(table), "sampling_weight": "chance"})
    assert plan.tests == plan.settings["tests"] == ["antoch_paired", "nbest", "delong"]
    assert list(plan.tests_left_out) == ["antoch"]


def test_a_dry_run_reads_only_some_tables_of_a_large_study(table, monkeypatch):
    given = {"input": {"candidates": str(table), "where": {"f": ">=5"}}, "measures": ["pmi", "dice"]}
    study = plan_of(resolve(given | {"study": {"vary": {"seed": list(range(50))}}}))
    read = Mock(wraps=estimates.read_table)
    monkeypatch.setattr(estimates, "read_table", read)
    sizes = estimates.true_sizes(study.plans)
    kept = (running.counts_table()["f"] >= 5).sum()
    assert [size.rows for size in sizes.values()] == [kept] * 50 and kept < 240
    assert read.call_count == 30
