"""A change reruns what it touches, and nothing is ever answered from old results."""

import os
import shutil

import pytest
import running
from running import MEASURES, call, jobs, published, read, run, settings, tables

ANALYSIS = ("ingest", "score", "curve", "summarise", "pair", "gather", "cluster", "figures", "fold")


def pending(table, folder, *arguments):
    counted = jobs(run(table, folder, *arguments, "--", "-n"))
    return [counted.get(rule, 0) for rule in ANALYSIS]


def test_nothing_runs_twice_even_if_the_input_is_touched(first_run, earlier):
    first_run.table.touch()
    assert "Nothing to be done" in run(first_run.table, earlier, *settings())
    assert "Nothing to be done" in run(first_run.table, earlier, *settings(), "--", "--keep-going")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("alpha=0.01", [0, 0, 0, 0, 0, 1, 4, 4, 0]),
        ("clustering.linkage=average", [0, 0, 0, 0, 0, 0, 4, 4, 0]),
        ("figures.font_size=9", [0, 0, 0, 0, 0, 0, 0, 4, 0]),
        ("figures.draw=tau", [0, 0, 0, 0, 0, 0, 0, 1, 0]),
        ("pairs_per_job=100", [0, 0, 0, 0, 0, 0, 0, 0, 0]),
        ("curves.n_best=[10]", [0, 0, 0, 4, 0, 0, 4, 4, 0]),
        ("inference.grid=32", [0, 0, 0, 0, 6, 1, 4, 4, 0]),
        ("seed=1", [0, 0, 4, 4, 6, 1, 4, 4, 0]),
        (f"measures=[npmi,{','.join(MEASURES)}]", [0, 1, 1, 1, 4, 1, 4, 4, 0]),
        ("formulas.mine.formula=a/E", [0, 1, 1, 1, 4, 1, 4, 4, 0]),
    ],
)
def test_jobs_that_a_change_reruns(first_run, earlier, change, expected):
    assert pending(first_run.table, earlier, *settings(change)) == expected


def test_the_folds_rerun_only_for_what_they_read(first_run, earlier):
    combining = "combine={enabled: true, folds: 2}"
    run(first_run.table, earlier, *settings(combining), "--", "--until", "fold")
    for change, folds in (("margin=0.03", 0), ("curves.level=0.2", 0), ("alpha=0.2", 2)):
        assert pending(first_run.table, earlier, *settings(combining, change))[-1] == folds


def test_new_content_under_an_old_time_stamp_and_without_snakemakes_records(first_run, earlier, tmp_path):
    table = running.write(running.counts_table(seed=1), tmp_path / "table.tsv")
    os.utime(table, (0, 0))
    shutil.rmtree(earlier / ".snakemake")
    assert pending(table, earlier, *settings()) == [1, 4, 4, 4, 6, 1, 4, 4, 0]


def test_changed_settings_replace_and_remove_results_and_changing_back_restores_them(first_run, earlier):
    (earlier / "figures" / "mine.txt").write_text("my notes")
    shutil.rmtree(earlier / ".snakemake")
    output = run(
        first_run.table, earlier, *settings("tests=[nbest]", "figures.formats=[png]", "figures.dpi=50")
    )
    assert "score" not in jobs(output)
    assert set(read(earlier / "pairs.tsv")["test"]) == {"nbest"}
    assert [path.name for path in (earlier / "by_test").iterdir()] == ["nbest"]
    assert {path.suffix for path in (earlier / "figures").iterdir()} == {".png", ".tsv", ".txt"}
    assert len(list(earlier.glob("work/pair-*"))) == 1
    run(first_run.table, earlier, *settings())
    assert published(earlier) == published(first_run.folder) | {"figures/mine.txt": b"my notes"}


def test_a_deleted_result_comes_back(first_run, earlier):
    (earlier / "pairs.tsv").unlink()
    assert set(jobs(run(first_run.table, earlier, *settings()))) == {"publish", "all"}
    assert published(earlier) == published(first_run.folder)


def cached_run(table, folder, cache, *arguments, **how):
    """Run, and count the results that had to be computed for the cache."""
    before = set(cache.glob("*.*"))
    run(table, folder, "--cache", cache, *arguments, **how)
    return len(set(cache.glob("*.*")) - before)


def test_the_cache_shares_work_and_never_changes_a_byte(first_run, tmp_path):
    cache, expected = tmp_path / "cache", tables(first_run.folder)
    other = running.write(running.counts_table(seed=1), tmp_path / "table.tsv")
    assert cached_run(other, tmp_path / "other", cache, *settings(), "--", "--until", "pair") == 14

    # Two projects at once, through a cache that holds the other data's results under the same wildcards.
    moved = shutil.copy(first_run.table, tmp_path / "renamed.tsv")
    arguments = ["run", moved, "-o", tmp_path / "twin", "--cache", cache, *settings()]
    with running.subprocess.Popen(running.command("rocequiv", *arguments)) as twin:
        run(first_run.table, tmp_path / "cold", "--cache", cache, *settings())
    assert twin.returncode == 0
    # An entry for each of 4 scores, curves and summaries, and 6 pairs: no wildcard or rule is confused.
    assert len(list(cache.glob("*.*"))) == 14 + 18
    assert tables(tmp_path / "cold") == tables(tmp_path / "twin") == expected

    forecast = running.stages(run(first_run.table, tmp_path / "new", "--cache", cache, "-n", *settings()))
    assert (forecast["pair"]["done"], forecast["gather"]["done"]) == (6, 0)

    written = {path: path.stat().st_ino for path in cache.glob("*.*")}
    run(first_run.table, "warm", "--cache", "cache", *settings(), cwd=tmp_path)
    assert {path: path.stat().st_ino for path in cache.glob("*.*")} == written
    assert all(path.is_symlink() for path in tmp_path.glob("warm/work/pair-*/*/*"))

    shutil.rmtree(cache)
    assert tables(tmp_path / "warm") == expected  # real files, not links
    run(first_run.table, tmp_path / "warm", *settings("margin=0.0201"))
    assert tables(tmp_path / "warm")["by_test/nbest/proximity.tsv"] == expected["by_test/nbest/proximity.tsv"]


def test_changed_code_reruns_what_runs_it_and_is_not_answered_from_the_cache(first_run, clone, tmp_path):
    (cache := tmp_path / "cache").mkdir()
    (clone.path / "my.yaml").write_text(
        f"input: {{candidates: '{first_run.table}'}}\nmeasures: [pmi, dice]\nfigures: {{formats: [svg]}}\n"
    )

    def snakemake(*arguments):
        env = clone.env | {"SNAKEMAKE_OUTPUT_CACHE": str(cache)}
        return jobs(
            call("snakemake", *arguments, "--configfile", "my.yaml", "--cache", cwd=clone.path, env=env)
        )

    snakemake()
    clone.edit("report/assets/print.css", "@media", "\n@media")
    assert set(snakemake("-n")) == {"report", "publish", "all"}
    clone.edit("plots/style.py", "0.18", "0.2")
    (newer := clone.path / "src" / "matplotlib-99.dist-info").mkdir()
    (newer / "METADATA").write_text("Metadata-Version: 2.1\nName: matplotlib\nVersion: 99\n")
    assert set(snakemake("-n")) == {"figures", "report", "publish", "all"}
    clone.edit("equivalence/pairwise.py", "found.status", "'edited'")
    counted = snakemake("--until", "pair")
    assert counted["pair"] == 1 and "curve" not in counted
    assert sorted("edited" in path.read_text() for path in cache.glob("*.json")) == [False, True]


def test_editing_comments_and_docstrings_reruns_nothing(first_run, earlier, clone):
    clone.edit("steps/pair.py", '"""The tests', '# A new comment.\n"""In other words: the tests')
    clone.edit("roc/ranking.py", "import numpy as np\n", "import numpy as np  # arrays\n\n")
    rules = clone.path / "workflow" / "rules" / "pair.smk"
    rules.write_text("# A new comment.\n" + rules.read_text().replace('"""Test one', '"""Compare one'))
    assert "the results are up to date" in run(first_run.table, earlier, *settings(), env=clone.env)
