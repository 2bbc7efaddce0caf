"""The advice and the console's conclusion, against the numbers that they state."""

import copy
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from made_up_results import make_results
from varied_runs import with_settings

from rocequiv.cli.conclusion import of_a_run
from rocequiv.report import findings
from rocequiv.report.headline import sentences
from rocequiv.report.practice import next_sheet


def said(results):
    return " ".join(findings(results))


def with_recommendation(results, **changes):
    changed = copy.copy(results)
    changed.recommendation = lambda: replace(results.recommendation(), **changes)
    return changed


def test_the_example_recommends_a_well_known_measure_and_names_the_leader(example):
    ranks = example.ranks[example.ranks["criterion"] == "auroc"].set_index("measure")
    own = ranks.loc["chi_squared"]
    use, as_good, avoid, slightly_behind, scope = sentences(example)
    assert use == (
        f"Use Pearson's chi-squared (chi_squared): its AUROC is {own['value']:.3f}, "
        f"at most {math.ceil(1000 * own['behind_at_most']) / 1000:.3f} behind the best (95% confidence)."
    )
    assert as_good.startswith("Fifth Sokal-Sneath (ahead here by less than 0.001)")
    assert "are as good" in as_good
    gap = ranks["value"].max() - ranks.at["joint_probability", "value"]
    assert avoid.startswith(f"Avoid Joint probability ({gap:.3f} behind)")
    assert "Pointwise mutual information" in slightly_behind
    assert scope.startswith("This holds for lists like this one, also with other words")
    top = example.labels[np.argsort(-example.scores["chi_squared"].to_numpy())[:100]]
    assert f"100 best candidates by Pearson's chi-squared, {top.mean():.0%} are positive" in said(example)


def test_fixed_words_and_a_choice_for_counts_alone_are_named(example):
    results = with_recommendation(example, counts_only="pmi")
    ways = example.dependence["ways"] | {"w1": example.dependence["ways"]["w1"] | {"fixed": ["der", "sich"]}}
    results.dependence = example.dependence | {"ways": ways}
    headline = sentences(results)
    assert len(headline) == 5
    assert headline[0].endswith("if you have only counts, use Pointwise mutual information.")
    assert "in which “der” and “sich” are about as common as here" in headline[-1]


@pytest.mark.parametrize(
    ("setting", "scope"), [("none", "these very words only"), ("auto", "lists like this")]
)
def test_the_advice_is_limited_to_these_words_only_if_shared_words_were_ignored(example, setting, scope):
    results = copy.copy(example)
    results.dependence = example.dependence | {"setting": setting, "ways": {}, "df": None}
    assert sentences(results)[-1].startswith(f"This holds for {scope}")


def test_an_open_answer_says_what_more_labels_would_buy(varied):
    further = varied["close"].recommendation().more_labels.further
    assert sentences(varied["close"])[-1] == (
        f"About {further:,} more labelled cases would bring the possible loss under 0.02."
    )
    assert "more labelled" not in said(varied["settled"])


def test_labels_that_the_list_does_not_have_are_not_asked_for(example):
    tight = with_settings(example, margin=0.002, criteria=["auroc"])
    forecast = replace(tight.recommendation().more_labels, further=42_000, unit_factor=2.14)
    last = sentences(with_recommendation(tight, more_labels=forecast))[-1]
    assert last == "It would take about 2.1 times as many words to bring the possible loss under 0.002."


def test_the_page_gives_the_command_that_draws_further_rows_only_if_there_are_any(example):
    tight = with_settings(example, margin=0.002, criteria=["auroc"])
    assert next_sheet(tight) == []
    tight.summary = tight.summary | {"table": tight.summary["table"] | {"unlabelled": 700}}
    assert "--preset annotate --set annotation.sample=700" in next_sheet(tight)[0].sentences[0]


def test_the_command_for_a_sheet_alone_names_the_filled_sheet(example):
    tight = with_settings(example, margin=0.002, criteria=["auroc"], input={})  # as a job's: without paths
    tight.summary = tight.summary | {"sample": {"population": 20_000, "labelled": 13_990}}
    assert "--set input.gold=SHEET" in next_sheet(tight)[0].sentences[0]


def test_nothing_is_recommended_on_noise(varied):
    assert sentences(varied["noise"])[0] == "No scorer is shown to beat chance, so none is recommended."
    assert not re.search("Use |as good|cut-off", said(varied["noise"]))


def test_too_few_units_leave_the_answer_open(varied):
    text = said(varied["few_genes"])
    assert text.startswith("These data cannot tell which scorer is best on other values of gene")
    assert "One of them alone holds 112 of the 160 positives" in text
    assert "as good" not in text


def test_a_best_that_is_reversed_qualifies_the_advice(clinic):
    assert sentences(clinic)[0].startswith("With the directions as they stand, use")


def test_a_leader_with_no_positive_at_its_top_is_not_recommended_in_silence(varied):
    results = varied["bad_top"]
    assert "but not by" in sentences(results)[-1]
    assert "precision in the top 100" in sentences(results)[-1]
    sharp = results.labels[np.argsort(-results.scores["b"].to_numpy())[:100]].mean()
    assert f"b leads with {sharp:.3f}, and a has no positive in its top 100" in said(results)


def test_a_level_that_reverses_the_order_is_named(varied):
    results = varied["parts"]
    table = results.breakdown.query("criterion == 'auroc' and level == 'young'")
    value = table.set_index("measure")["value"]
    assert "but not where age is young" in " ".join(sentences(results))
    assert f"the AUROC of b is {value['b']:.3f}, and that of a is {value['a']:.3f}." in said(results)


def test_levels_that_are_too_small_are_named_on_the_console_too(varied, monkeypatch):
    monkeypatch.setenv("COLUMNS", "500")
    for text in (said(varied["parts"]), of_a_run(varied["parts"])):
        assert re.search(r"no breakdown by ward: “ward 0”, “ward 1”, .* and 2 more are too small", text)


def test_a_chosen_cut_off_has_its_corrected_rates(varied):
    points = varied["settled"].operating_points.query("point == 'youden'").set_index("measure")
    point = points.loc[varied["settled"].recommendation().recommended]
    assert (
        f"on new ones expect {point['corrected_tpr']:.0%} "
        f"(95% interval {point['corrected_tpr_low']:.0%} to {point['corrected_tpr_high']:.0%})"
    ) in said(varied["settled"])


def test_the_console_wraps_its_lines_and_shows_near_identical_measures_as_one_row(example, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = of_a_run(example).splitlines()
    assert max(len(line) for line in lines if not line.startswith("  ")) <= 80
    table = [re.split(r"\s\s+", line.strip()) for line in lines if line.startswith("  ")]
    assert table[0] == ["Measure", "AUROC", "95% interval", "Standing"]
    assert table[1][:2] == ["Pearson's chi-squared (+2 alike)", "0.719"]
    assert not {"z score", "Fifth Sokal-Sneath"} & {row[0] for row in table}


def test_one_scorer(tmp_path):
    labels = np.arange(100) % 2
    results = make_results(tmp_path, {"only": np.random.default_rng(0).normal(size=100) + labels}, labels)
    auroc = results.measures.at["only", "auroc"]
    for text in (said(results), of_a_run(results)):
        assert text.startswith(f"only is the only scorer: its AUROC is {auroc:.3f}")
        assert "It beats chance" in text
