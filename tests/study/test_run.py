"""A study through the workflow."""

import json
import re
import shutil

import numpy as np
import pytest
import running
from running import ROOT, call, jobs, published, read, run, settings, tables
from scipy import stats

from rocequiv.results import Results
from rocequiv.study import Study


@pytest.fixture
def copy(study, tmp_path):
    shutil.copytree(study.folder, tmp_path / "out")
    return tmp_path / "out"


def again(study, folder, *more, **how):
    return call("rocequiv", *study.arguments, "-o", folder, *more, cwd=study.home, **how)


def test_an_analysis_is_the_same_run_made_alone(study, tmp_path):
    own = study.folder / "analyses/007,f=ge3"
    run(study.home / "007.tsv", tmp_path / "alone", *settings("input.where.f=>=3", "tests=[nbest]"))
    assert tables(own) == tables(tmp_path / "alone")
    page = (own / "report.html").read_text(encoding="utf-8")
    without_link = re.sub(r'<p id="in-study">.*?</p>\n', "", page, flags=re.DOTALL)
    assert without_link == (tmp_path / "alone/report.html").read_text(encoding="utf-8")
    assert Results.open(own).settings["input"]["where"] == {"f": ">=3"}


def test_an_analysis_with_too_little_is_listed_and_the_rest_finish(study):
    left_out = Study.open(study.folder).facts["left_out"]
    assert [each["name"] for each in left_out] == [f"{name},f=ge900" for name in study.names]
    assert "007,f=ge900 are left out" in study.output and "input.where" in left_out[0]["reason"]
    assert len(list(study.folder.glob("analyses/*"))) == 6


def test_the_tables_follow_from_the_analyses(study):
    found = Study.open(study.folder)
    folders = [[study.folder / f"analyses/{name},f=ge{f}" for f in (1, 3)] for name in study.names]
    assert list(found.ranks)[:6] == ["analysis", "dataset", "input.where.f", "n", "positives", "criterion"]
    auroc = [[Results.open(folder).measures["auroc"] for folder in own] for own in folders]
    losses = np.array([np.mean([each.max() - each["pmi"] for each in own]) for own in auroc])
    pmi = found.standings().loc["pmi"]
    assert (pmi["mean_loss"], pmi["worst_loss"]) == pytest.approx((losses.mean(), losses.max()))

    def pair(folder):
        return (
            Results.open(folder).differences.set_index(["criterion", "a", "b"]).loc["auroc", "pmi", "t_score"]
        )

    d = np.array([np.mean([each["pmi"] - each["t_score"] for each in own]) for own in auroc])
    v = np.array([np.mean([pair(folder)["standard_error"] ** 2 for folder in own]) for own in folders])
    # These tables have the same words, so all their cases are shared.
    covariance = (np.sqrt(v).sum() ** 2 - v.sum()) / 9
    t = d.mean() / np.sqrt(max(d.var(ddof=1), v.mean()) / 3 + covariance)
    pooled = found.against("pmi").loc["t_score"]
    assert (pooled["difference"], pooled["p_value"]) == pytest.approx((d.mean(), 2 * stats.t.sf(abs(t), 2)))
    assert found.against("t_score").at["pmi", "low"] == -pooled["high"]
    assert found.together.set_index(["a", "b"]).at[("jaccard", "normalized_expectation"), "together"] == 1


def test_the_advice_is_tried_on_each_data_set_left_out(study):
    found = Study.open(study.folder)
    loss = found.by_dataset.set_index(["measure", "dataset"])["loss"].unstack()
    held = [loss.at[loss.drop(columns=name).mean(axis=1).idxmin(), name] for name in study.names]
    assert found.recommendation().leader == loss.mean(axis=1).idxmin()
    assert f"loses {np.mean(held):.3f} on that one" in (study.folder / "report.html").read_text("utf-8")


def test_more_values_and_data_sets_run_only_what_is_new(study, copy):
    vary = 'study.vary={input.where.f: [">=1", ">=3", ">=900"], alpha: [0.05, 0.01]}'
    counts = jobs(again(study, copy, "--set", vary, "--set", "study.reports=false"))
    assert counts.keys() == {"gather", "cluster", "bundle", "pool", "charts", "overview", "publish", "all"}
    assert not list(copy.glob("analyses/*/report.html"))
    # alpha changes no rank, and analyses of one data set are no more evidence than one.
    assert (copy / "study_pairs.tsv").read_bytes() == (study.folder / "study_pairs.tsv").read_bytes()

    fourth = running.write(running.counts_table(9), copy.parent / "fourth.tsv")
    arguments = ["run", fourth, *study.arguments[1:], "--set", "study.reports=false", "-o", copy]
    counts = jobs(call("rocequiv", *arguments, cwd=study.home))
    assert (counts["ingest"], counts["curve"], counts["pair"]) == (3, 12, 3)


def test_one_record_repeats_the_study_under_plain_snakemake_with_the_cache(study, tmp_path):
    where = ["--snakefile", ROOT / "Snakefile", "--configfile", study.folder / "provenance.json", "--cache"]
    (tmp_path / "cache").mkdir()
    call(
        "snakemake",
        "results/study.tsv",
        *where,
        cwd=tmp_path,
        env={"SNAKEMAKE_OUTPUT_CACHE": str(tmp_path / "cache")},
    )
    assert published(tmp_path / "results") == published(study.folder)
    assert list((tmp_path / "cache").iterdir())


def test_an_edit_is_set_aside_and_a_failure_loses_nothing(study, copy):
    assert "Nothing to be done" in again(study, copy)
    before = published(copy)
    edited = copy / "analyses/plain,f=ge1/ranks.tsv"
    one_class = running.write(running.counts_table(5).assign(label=1), copy.parent / "ones.tsv")
    arguments = ["run", study.home / "007.tsv", one_class, *settings("seed=5"), "-o", copy]
    output = call("rocequiv", *arguments, status=2)
    assert output.count("Error") == 1 and "Data set 'ones'" in output and published(copy) == before
    assert len(list(copy.glob("work/curve-*/*.npz"))) == len(list(study.folder.glob("work/curve-*/*.npz")))

    edited.write_text("mine")
    assert "analyses/plain,f=ge1/ranks.tsv was edited" in again(study, copy)
    assert next(copy.glob("set_aside/*/analyses/*/ranks.tsv")).read_text() == "mine"
    assert edited.read_bytes() == before["analyses/plain,f=ge1/ranks.tsv"]


def test_a_corpus_is_indexed_once_and_two_data_sets_give_no_p(tmp_path):
    rng = np.random.default_rng(0)
    words = [f"word{letter}" for letter in "abcdefghijkl"]
    (tmp_path / "text.txt").write_text(
        "\n".join(" ".join(rng.choice(words[: rng.integers(3, 13)], 5)) for _ in range(400))
    )
    (tmp_path / "gold.txt").write_text(
        "".join(f"{a} {b}\n" for a in words for b in words if rng.random() < 0.3)
    )
    datasets = {
        "text": {"input": {"corpus": "text.txt", "gold": "gold.txt"}},
        "table": str(running.write(running.counts_table(), tmp_path / "t.tsv")),
    }
    study = {"datasets": datasets, "vary": {"extract.min_frequency": [2, 4]}, "reports": False}
    (tmp_path / "study.json").write_text(json.dumps({"study": study}))
    measures = [*running.MEASURES, "context_entropy"]
    output = call("rocequiv", "run", "--config", "study.json", *settings(measures=measures), cwd=tmp_path)
    assert (jobs(output)["index"], jobs(output)["extract"], jobs(output)["ingest"]) == (1, 2, 3)
    page = (tmp_path / "results/report.html").read_text(encoding="utf-8")
    assert "not everywhere" in page and "In text, candidates were adjacent bigrams of" in page
    assert read(tmp_path / "results/study_pairs.tsv")["p_value"].isna().all()
