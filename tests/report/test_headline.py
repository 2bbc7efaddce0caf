"""The advice, against the numbers that it states."""

import math

import numpy as np
import pandas as pd
from made_up_results import analyse, make_results

from rocequiv.report import findings
from rocequiv.report.headline import sentences
from rocequiv.tables import write_tsv

QUICK = {"inference": {"resamples": 20, "grid": 16}, "tests": ["nbest"]}


def said(results):
    return " ".join(sentences(results))


def test_the_choice_its_loss_and_its_equals(example):
    ranks = example.ranks[example.ranks["criterion"] == "auroc"]
    best, text = ranks.iloc[0], said(example)
    assert text.startswith(
        "Use Fifth Sokal-Sneath (fifth_sokal_sneath): it has the highest AUROC of the 11 measures, "
        f"{best['value']:.3f} (95% interval {best['low']:.3f} to {best['high']:.3f})."
    )
    assert f"you lose at most {math.ceil(1000 * best['behind_at_most']) / 1000:.3f} of AUROC" in text
    assert "Pearson's chi-squared and z score are as good" in text
    assert f"The other {(~ranks['shortlist']).sum()} measures are shown not to be the best." in text
    top = example.labels[np.argsort(-example.scores["fifth_sokal_sneath"].to_numpy())[:100]]
    assert f"Of its 100 best candidates {top.mean():.0%} are positive" in text


def test_when_nothing_differs_nothing_is_ruled_out_or_called_as_good(tmp_path):
    rng, labels = np.random.default_rng(3), np.arange(120) % 2
    scores = {name: rng.normal(size=120) + labels for name in ("one", "two", "three")}
    results = make_results(tmp_path, scores, labels, **QUICK)
    assert results.ranks["shortlist"].all()
    assert "So no scorer is ruled out; it would take more cases" in said(results)
    assert "as good" not in said(results)


def test_a_best_that_is_reversed_qualifies_the_advice(clinic):
    assert sentences(clinic)[0].startswith("With the directions as they stand, use")


def test_a_leader_with_no_positive_at_its_top_is_not_recommended_in_silence(tmp_path):
    rng, labels = np.random.default_rng(0), np.arange(4000) % 4 == 0
    overall = rng.normal(size=4000) + 3 * labels
    overall[np.flatnonzero(~labels)[:100]] += 20
    results = make_results(
        tmp_path, {"overall": overall, "sharp": rng.normal(size=4000) + 1.3 * labels}, labels, **QUICK
    )
    sharp = results.labels[np.argsort(-results.scores["sharp"].to_numpy())[:100]].mean()
    assert results.measures.index[0] == "overall"
    expected = (
        f"by precision in the top 100, sharp leads with {sharp:.3f} "
        "and overall has no positive in its top 100"
    )
    assert expected in said(results) and "The criteria disagree" in said(results)


def test_one_scorer(tmp_path):
    labels = np.arange(100) % 2
    results = make_results(tmp_path, {"only": np.random.default_rng(0).normal(size=100) + labels}, labels)
    auroc = results.measures.at["only", "auroc"]
    assert findings(results)[0].startswith(f"only is the only scorer: its AUROC is {auroc:.3f}")
    assert "It beats chance" in said(results)


def test_too_few_units_are_named_and_nothing_is_called_as_good(tmp_path):
    rng, labels = np.random.default_rng(0), np.arange(600) % 2
    genes = np.where(np.arange(600) < 400, "BRCA1", np.arange(600).astype(str))
    scores = {
        f"tool{i}": rng.normal(size=600) + (1 + i / 4) * labels * np.where(genes == "BRCA1", 1, 1 - i / 3)
        for i in range(4)
    }
    write_tsv(pd.DataFrame({"label": labels, "gene": genes, **scores}), tmp_path / "t.tsv")
    text = said(analyse(tmp_path, tmp_path / "t.tsv", dependence=["gene"], **QUICK))
    assert text.startswith("These data cannot tell which scorer is best on other values of gene")
    assert "as good" not in text and "with the cases taken as independent, the shortlist is" in text


def test_a_level_that_reverses_the_order_is_named(tmp_path):
    rng, labels, young = np.random.default_rng(0), np.arange(2000) % 2, np.arange(2000) < 400
    scores = {
        name: rng.normal(size=2000) + labels * np.where(young, *shifts)
        for name, shifts in {"a": (0, 2), "b": (2, 0.5)}.items()
    }
    write_tsv(
        pd.DataFrame({"label": labels, "age": np.where(young, "young", "old"), **scores}), tmp_path / "t.tsv"
    )
    results = analyse(tmp_path, tmp_path / "t.tsv", breakdown=["age"], **QUICK)
    value = results.breakdown.set_index(["criterion", "level", "measure"])["value"].sort_index()[
        "auroc", "young"
    ]
    expected = (
        f"where age is young (400 cases): the AUROC of a is {value['a']:.3f} "
        f"there, and that of b is {value['b']:.3f}."
    )
    assert expected in said(results)
