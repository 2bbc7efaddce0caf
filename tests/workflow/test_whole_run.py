"""What one run leaves, and that nothing but input and settings decides its bytes."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import running
from running import ROOT, call, jobs, published, read, run, settings, tables
from sklearn.metrics import average_precision_score, roc_auc_score

import rocequiv
from rocequiv.roc import Bootstrap, roc_band
from rocequiv.tables import read_tsv


def test_every_stage_runs_with_one_job_per_pair(first_run):
    expected_jobs = {"ingest": 1, "score": 4, "curve": 4, "pair": 6, "figures": 4, "report": 1}
    assert jobs(first_run.output).items() >= expected_jobs.items()
    assert f"Report: {first_run.folder / 'report.html'}" in first_run.output
    assert "240 candidates" in first_run.output
    names = {"candidates", "scores", "measures", "pairs", "proximity", "clusters", "by_test/delong/clusters"}
    expected = {f"{name}.tsv" for name in names} | {
        "figures/roc.svg",
        "by_test/antoch/tree.nwk",
        "report.html",
    }
    assert expected < set(published(first_run.folder))


def test_a_run_leaves_no_empty_log_and_no_record_of_each_pair(first_run):
    logs = list(first_run.folder.glob("work/logs/*/*"))
    assert logs and all(log.stat().st_size for log in logs)
    records = [path.read_text() for path in first_run.folder.glob(".snakemake/metadata/*") if path.is_file()]
    assert {"gather", "figures"} <= {json.loads(record)["rule"] for record in records}
    assert not {"score", "curve", "pair"} & {json.loads(record)["rule"] for record in records}
    assert len([path for path in first_run.folder.glob("work/pair-*/**/*") if path.is_file()]) == 6 + 1


def test_snakemakes_table_appears_only_on_request(first_run, earlier):
    as_a_user = {"SNAKEMAKE_LOGGER_ROCEQUIV_TABLE": "false"}
    (earlier / "pairs.tsv").unlink()
    output = run(first_run.table, earlier, *settings(), env=as_a_user)
    assert "Report: " in output and not re.search(
        "Job stats|profile|[Ss]nakemake", output.replace(str(earlier), "")
    )
    (earlier / "pairs.tsv").unlink()
    assert jobs(run(first_run.table, earlier, *settings(), "-v", env=as_a_user)) == {"publish": 1, "all": 1}


def test_the_tables_hold_what_the_library_and_scikit_learn_compute(first_run):
    candidates = read_tsv(first_run.folder / "candidates.tsv", ["w1"])
    assert sorted(candidates["w1"]) == sorted(running.counts_table()["w1"])
    scores, y = read(first_run.folder / "scores.tsv"), candidates["label"]
    np.testing.assert_allclose(scores["pmi"], np.log2(candidates.eval("f * N / f1 / f2")))
    for row in read(first_run.folder / "measures.tsv").itertuples():
        assert row.auroc == pytest.approx(roc_auc_score(y, scores[row.measure]))
        assert row.average_precision == pytest.approx(average_precision_score(y, scores[row.measure]))

    pairs = read(first_run.folder / "pairs.tsv")
    rows, tests = np.random.default_rng(0).permutation(len(y)), ["antoch_paired", "antoch", "nbest", "delong"]
    expected = rocequiv.compare(y[rows], scores.iloc[rows], method=tests, resamples=40, row_key=rows)
    pd.testing.assert_frame_equal(pairs, expected.pairs, rtol=1e-9)
    curve = rocequiv.roc_curve(y[rows], scores["pmi"][rows])
    band = roc_band(curve, bootstrap=Bootstrap(curve, n_resamples=40, row_key=rows))
    np.testing.assert_allclose(
        read(first_run.folder / "bands.tsv").query("measure == 'pmi'")["low"], band.low
    )

    clusters, proximity = read(first_run.folder / "clusters.tsv"), read(first_run.folder / "proximity.tsv")
    pd.testing.assert_frame_equal(clusters, rocequiv.cluster(expected).table)
    order = clusters["measure"].tolist()
    assert proximity["measure"].tolist() == list(proximity)[1:] == order
    np.testing.assert_allclose(proximity[order], expected.proximity().loc[order, order], atol=1e-12)


def test_one_core_blocks_and_shuffled_rows_give_the_same_bytes(first_run, tmp_path):
    table = running.write(running.counts_table().sample(frac=1, random_state=1), tmp_path / "shuffled.tsv")
    output = run(
        table, tmp_path / "out", "-c", 1, *settings("pairs_per_job=100", measures=running.MEASURES[::-1])
    )
    assert jobs(output)["pair"] == 1
    assert tables(tmp_path / "out") == tables(first_run.folder)
    assert published(tmp_path / "out", "*.svg") == published(first_run.folder, "*.svg")


def test_a_runs_own_candidates_give_the_same_results(first_run, tmp_path):
    run(first_run.folder / "candidates.tsv", tmp_path / "out", *settings("pairs_per_job=2"))
    assert tables(tmp_path / "out") == tables(first_run.folder)


def test_plain_snakemake_repeats_a_run_from_its_provenance_and_reports_on_it(first_run, tmp_path):
    record = first_run.folder / "provenance.json"
    assert json.loads(record.read_text())["versions"]["numpy"] == np.__version__
    where = ["--snakefile", ROOT / "Snakefile", "--configfile", record]
    call("snakemake", "--cores", 2, *where, cwd=tmp_path)
    assert published(tmp_path / "results") == published(first_run.folder)
    assert "Nothing to be done" in call("snakemake", "--cores", 2, *where, cwd=tmp_path)
    call("snakemake", "--report", "made.html", *where, cwd=tmp_path)
    assert "dendrogram" in (tmp_path / "made.html").read_text()


def test_a_dry_run_of_the_example_lists_a_job_for_each_pair(tmp_path):
    output = call("snakemake", "-n", "--snakefile", ROOT / "Snakefile", cwd=tmp_path)
    assert (jobs(output)["score"], jobs(output)["pair"]) == (86, 3655)
    assert output.count("rule pair:") == 3655 and "a=jaccard, b=pmi" in output
    assert running.stages(output)["pair"]["jobs"] == 3655 and "Disk space" in output.splitlines()[-1]
    assert not (tmp_path / "results").exists()


def test_scores_with_awkward_names_in_awkward_places_and_their_combination(tmp_path):
    rng = np.random.default_rng(0)
    y = rng.random(300) < 0.4
    names = ["<b>x</b>", "$a_{$", "50%", "=A1", "../up", "příliš"]
    table = pd.DataFrame({"label": y * 1, **{name: rng.normal(size=300) + y for name in names}, "flat": 1.5})
    table["50%"] *= -1
    home = tmp_path / "my {data} <results> $(x) 'ž'"
    home.mkdir()
    table.to_csv(home / "a {b} <temp>.csv", index=False)
    directions = json.dumps({name: "lower" if name == "50%" else "higher" for name in [*names, "flat"]})
    more = [f"input.scores={directions}", "combine={enabled: true, folds: 2}", "figures.latex=true"]
    output = run("a {b} <temp>.csv", "out {1}", *settings(*more, "pairs_per_job=9", measures=None), cwd=home)
    out = home / "out {1}"
    assert "constant on this input: flat" in output
    assert sorted(path.name for path in home.iterdir()) == ["a {b} <temp>.csv", "out {1}"]
    assert list(tmp_path.iterdir()) == [home]
    measures = read_tsv(out / "measures.tsv", ["measure"]).set_index("measure")
    assert sorted(measures.index) == sorted(names)
    assert measures.at["50%", "auroc"] == pytest.approx(roc_auc_score(y, -table["50%"]))
    for point in read(out / "operating_points.tsv").query("measure == '50%'").itertuples():
        called = table["50%"] <= point.threshold
        assert (point.rule, point.tp, point.fp) == ("<=", (called & y).sum(), (called & ~y).sum())
    assert "<b>x</b>" not in (out / "report.html").read_text()
    assert "'<b>x</b>'" in (out / "by_test/nbest/tree.nwk").read_text()
    assert "combined" in (out / "tables/combined.tex").read_text().lower()

    combined = read(out / "combined.tsv").set_index("model")["auroc"]
    assert combined["all_logistic"] > combined["best_single"] + 0.1
    table.drop(columns="label").to_csv(home / "new.csv", index=False)
    call("rocequiv", "apply", out, "new.csv", "-o", "ranked.tsv", cwd=home)
    ranked = read(home / "ranked.tsv")
    assert ranked["rank"].is_monotonic_increasing and ranked["probability"].is_monotonic_decreasing
    assert roc_auc_score(y[ranked["line"] - 2], ranked["probability"]) > 0.7


def test_a_large_run_leaves_no_timers_that_would_wake_the_scheduler(tmp_path):
    scores = np.random.default_rng(0).normal(size=(60, 20))
    table = running.write(pd.DataFrame(scores).add_prefix("s").assign(label=[0, 1] * 30), tmp_path / "t.tsv")
    (tmp_path / "Snakefile").write_text(
        f"include: {str(ROOT / 'Snakefile')!r}\n"
        "import threading\n"
        "onsuccess: print('timers:', sum(isinstance(t, threading.Timer) for t in threading.enumerate()))\n"
    )
    (tmp_path / "my.yaml").write_text(f"input: {{candidates: {table}}}\ninference: {{resamples: 20}}")
    profile = ["--workflow-profile", ROOT / "profiles" / "default"]
    output = call("snakemake", "all", "--until", "pair", "--configfile", "my.yaml", *profile, cwd=tmp_path)
    assert jobs(output)["pair"] == 190 and "timers: 0" in output


def test_a_local_run_works_out_the_memory_of_its_jobs_only_under_a_limit(tmp_path):
    table = running.write(running.counts_table(), tmp_path / "list.tsv")
    listing = [*settings(), "--", "-n"]
    assert "mem_mb=" not in run(table, tmp_path / "free", *listing)
    assert "mem_mb=" in run(table, tmp_path / "limited", *listing, "--resources", "mem_mb=8000")
