"""The page's findings beyond the headline, against the tables."""

import copy
import re

import numpy as np
import pandas as pd
import pytest
from made_up_results import analyse, make_results

from rocequiv.combine import CombineOptions, cross_validate
from rocequiv.equivalence import Comparison
from rocequiv.report import findings, write_report
from rocequiv.report.methods import methods
from rocequiv.report.overview import Overview
from rocequiv.results import Results
from rocequiv.settings import merged

QUICK = {"resamples": 20, "grid": 16}


def said(results):
    return " ".join(findings(results))


def test_counts_are_those_of_the_tables(scorers):
    pairs = scorers.comparison.pairs
    clusters = scorers.clustering().table.set_index("measure")["class"]
    rejected = pairs.assign(no=pairs["p_value"] <= 0.05).pivot(index=["a", "b"], columns="test", values="no")
    across = sum(clusters[a] != clusters[b] and not no for (a, b), no in rejected["antoch_paired"].items())
    text = said(scorers)
    assert f"form {clusters.max()} equivalence classes" in text
    assert f"need not differ: {across} pair" in text
    assert f"form {scorers.bundles['bundle'].max()} bundles" in text
    assert "</script> and <b>x</b> rank the cases identically" in text
    only_areas = (rejected["delong"] & ~rejected["antoch_paired"]).sum()
    assert Overview(scorers).disagreement("delong")[0] == only_areas


def test_warnings_about_the_scores(scorers):
    text = said(scorers)
    assert re.search(r"<!-- is below chance, with an AUROC of 0.0\d\d. Reversed, it would have 0.9", text)
    assert f"{scorers.scores['příliš'].isna().sum()} in příliš" in text
    assert "flat is left out, because it is constant" in text
    assert "venkatraman" not in text


def test_a_small_class_recommends_the_permutation_test(bigrams):
    text = said(bigrams)
    assert "only 15 positives" in text
    assert "Prefer the permutation test venkatraman" in text


@pytest.mark.parametrize(
    ("settings", "warning"),
    [
        ({"tests": ["delong"]}, "rest on delong, which compares areas only"),
        ({"tests": ["antoch"]}, "not calibrated on paired or tied scores. Prefer antoch_paired"),
        ({"inference": {"eigenvalues": 1}}, "keeps at most 1 eigenvalue"),
    ],
)
def test_a_doubtful_leading_test_is_named(scorers, settings, warning):
    assert warning in said(Results(scorers.files, merged(scorers.settings, settings)))


def test_every_set_of_identical_rankings_is_listed(tmp_path):
    rng = np.random.default_rng(0)
    labels = np.arange(60) % 2
    scores = {f"s{number}": rng.normal(size=60) + labels for number in range(8)}
    scores |= {f"twice_{name}": 2 * values for name, values in scores.items()}
    results = make_results(tmp_path, scores, labels, tests=["delong"], inference=QUICK)
    write_report(results, tmp_path / "report.html", figures={}, about={})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    listed = re.search(r'<details id="identical">.*?</details>', page, re.DOTALL)[0]
    assert "There are 8 sets of scorers" in said(results)
    assert sorted(re.findall("<bdi>(.*?)</bdi>", listed)) == sorted(scores)


def test_a_floor_above_the_level_is_not_passed_off_as_agreement(tmp_path):
    labels = np.arange(100) % 2
    scores = {"good": np.arange(100) + 80.0 * labels, "poor": np.arange(100) - 80.0 * labels}
    results = make_results(
        tmp_path, scores, labels, tests=["venkatraman"], inference=QUICK | {"permutations": 9}
    )
    assert "too large to reject 1 pair. Raise inference.permutations" in said(results)


def test_rejected_pairs_inside_a_class_are_admitted(tmp_path):
    rng = np.random.default_rng(4)
    labels = np.arange(400) % 2
    scores = {f"s{i}": rng.normal(size=400) + (0.5 + 0.12 * i) * labels for i in range(8)}
    results = make_results(
        tmp_path, scores, labels, tests=["delong"], inference=QUICK, clustering={"linkage": "single"}
    )
    number = results.clustering().table.set_index("measure")["class"]
    pairs = results.comparison.pairs
    inside = ((pairs["a"].map(number) == pairs["b"].map(number)) & (pairs["p_value"] <= 0.05)).sum()
    assert inside > 1
    assert f"{inside} pairs inside a class are rejected" in said(results)


def test_a_guessed_encoding_and_a_gold_list_are_reported(tmp_path):
    words = [f"{word}{i}" for i in range(10) for word in ("příliš", "žluťoučký", "úpěl", "ďábelské")]
    rows = [f"{word}\tkůň\t{3 + i % 7}\t{20 + i}\t{90 - i}\t9000\n" for i, word in enumerate(words)]
    (tmp_path / "table.tsv").write_bytes(("w1\tw2\tf\tf1\tf2\tN\n" + "".join(rows)).encode("cp1250"))
    (tmp_path / "gold.txt").write_text("".join(f"{w} kůň\n" for w in [*words[:9], "jiný"]), encoding="utf-8")
    settings = {"measures": ["pmi", "t_test"], "tests": ["delong"], "inference": QUICK}
    results = analyse(
        tmp_path, tmp_path / "table.tsv", input={"gold": str(tmp_path / "gold.txt")}, **settings
    )
    write_report(results, tmp_path / "report.html", figures={}, about={})
    assert "encoding is guessed to be" in said(results)
    assert "Of its 10 entries, 9 matched" in methods(Overview(results), None)[0]
    assert "9 of 10 entries matched" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_gain_from_combining_is_claimed_only_if_its_interval_shows_it(varied, tmp_path):
    results = copy.copy(varied["parts"])
    options = CombineOptions(folds=2, selection="all", learner="logistic", iterations=5)
    results.combined = cross_validate(results.labels, results.scores, options, method="delong").table
    results.settings = {**results.settings, "combine": vars(options)}
    row = results.combined.set_index("model").loc["combined"]
    assert f"reaches an AUROC of {row['auroc']:.3f}" in said(results)
    assert f"Combining helps: the change in AUROC is {row['auroc_gain']:+.3f}" in said(results)
    write_report(results, tmp_path / "report.html", figures={}, about={})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "The 2 folds were stratified by class." in page
    assert "Combining helps" in page
    results.combined = results.combined.assign(auroc_gain_low=-0.01)
    assert "Combining is not shown to help" in said(results)


def test_a_mean_with_a_direction_at_the_floor_is_a_bound(scorers):
    results = copy.copy(scorers)
    pairs = scorers.comparison.pairs
    floored = pd.Series({"log10_p_ab": -1e6, "log10_p_ba": -20.0})
    means = np.where(pairs["test"] == "antoch", floored.mean(), -3.0)  # nbest's p prevails in the others
    results.comparison = Comparison(pairs.assign(**floored, log10_p=means), scorers.comparison.auroc)
    tables = Overview(results).pairs
    assert tables["antoch"]["at_most"].all()
    assert not tables["antoch_paired"]["at_most"].any()
