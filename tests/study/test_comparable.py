"""A study pools only what is comparable, and passes on every caution."""

import shutil

import numpy as np
import pandas as pd
import pytest
from running import published
from scipy import stats

from rocequiv._base.errors import InputError
from rocequiv.figures import FigureOptions
from rocequiv.figures.study import draw_study_figure
from rocequiv.report.study.advice import StudyAdvice
from rocequiv.report.wording import plain
from rocequiv.results import Results
from rocequiv.results.cautions import cautions_of
from rocequiv.study import Study
from rocequiv.study.chance import beats_chance, variance_of_noise
from rocequiv.study.losses import with_losses
from rocequiv.study.overlap import Overlap
from rocequiv.study.pooling import Design


def cautions_in(study):
    texts = [plain(text) for finding in StudyAdvice(study).cautions() for text in finding.sentences]
    return " ".join(" ".join(texts).split())


def test_every_analysis_s_cautions_reach_the_console_and_the_page_without_reports(shelf, pooled):
    (caution,) = [
        each for each in cautions_of(Results.open(shelf.runs["turned"])) if each.kind == "direction"
    ]
    words = " ".join(caution.text.split())
    assert "xgboost is below chance" in words
    assert f"In turned: {words}" in " ".join(shelf.output.split())
    assert "xgboost is below chance" in (shelf.folder / "report.html").read_text(encoding="utf-8")
    assert words in cautions_in(pooled("turned", "other_model"))


def test_runs_of_one_table_with_other_scorers_lose_against_one_best(shelf, pooled):
    standings = pooled("strong", "weak").standings()
    assert standings.index.tolist() == ["strong", "good", "weak", "poor"]
    assert standings["mean_rank"].tolist() == [1, 2, 3, 4] and not standings.at["poor", "top_group"]
    assert standings["mean_loss"].tolist() == pytest.approx(
        standings["mean_value"].max() - standings["mean_value"]
    )


def test_a_measure_gains_nothing_from_being_only_in_the_easier_analysis():
    rows = [("easy", "a", 0.9, 1), ("easy", "b", 0.8, 2), ("hard", "a", 0.7, 1)]
    ranks = pd.DataFrame(rows, columns=["analysis", "measure", "value", "rank"])
    assert with_losses(ranks.assign(dataset="d", criterion="auroc"))["loss"].tolist() == pytest.approx(
        [0, 0.1, 0]
    )


def test_one_table_in_three_row_orders_is_one_data_set(shelf, pooled):
    study = pooled("first", "shuffled", "reversed")
    assert study.datasets == ["first"] and study.pairs["p_value"].isna().all()
    assert "count as one data set" in cautions_in(study)
    assert {"shuffled", "reversed"}.isdisjoint(Study.open(shelf.folder).datasets)


def test_the_sheets_of_one_workbook_are_three_data_sets(pooled):
    assert pooled("sheet0", "sheet1", "sheet2").datasets == ["sheet0", "sheet1", "sheet2"]


def test_a_run_joins_the_data_set_of_a_study_that_has_its_table(study, pooled, tmp_path):
    run = shutil.copytree(study.folder / "analyses/plain,f=ge1", tmp_path / "alone")
    assert pooled(study.folder, run).datasets == study.names


def test_settings_that_the_runs_share_are_kept(pooled):
    study = pooled("first", "capitals")
    assert study.facts["criteria"] == ["average_precision", "auroc"]
    assert study.settings["confidence"] == 0.9 and study.titles["baseline"] == "The baseline"
    assert pooled("first", "capitals", criteria=["auroc"]).criterion == "auroc"


def test_settings_in_which_the_runs_differ_are_named(study, pooled):
    assert "differ in criteria and confidence" in cautions_in(pooled("first", study.folder))


def test_runs_with_opposite_directions_are_refused(pooled):
    with pytest.raises(
        InputError, match="Higher values of xgboost mean positive in first, but lower ones in turned"
    ):
        pooled("first", "turned")


def test_letter_case_is_ignored_in_a_scorer_s_name(shelf, pooled):
    study = pooled("first", "capitals")
    assert study.common == ["xgboost", "baseline"] and study.recommended == "xgboost"
    own = study.leading(study.differences).set_index("dataset").loc["capitals"]
    stored = Results.open(shelf.runs["capitals"]).differences.iloc[0]
    assert (stored["a"], own["a"]) == ("XGBoost", "baseline")
    assert (own["difference"], own["low"]) == pytest.approx((-stored["difference"], -stored["high"]))


def test_one_common_scorer_is_no_advice(pooled):
    study = pooled("first", "other_model")
    assert study.common == ["baseline"] and study.recommended is None
    assert "Only The baseline is in every data set" in StudyAdvice(study).sentences()[0]


def test_noise_gets_no_recommendation(pooled):
    study = pooled("noise", "more_noise")
    assert study.recommended is None
    assert "shown to beat chance" in StudyAdvice(study).sentences()[0]


def test_noise_beats_chance_at_most_at_the_level():
    scorers = 30
    rng = np.random.default_rng(scorers)
    variance = variance_of_noise(70, 30)
    rows = pd.MultiIndex.from_product([range(scorers), list("abc")], names=["measure", "dataset"]).to_frame(
        index=False
    )
    design = Design(list("abc"), np.full(3, np.inf), Overlap.none(3))

    def passes(mean):
        aurocs = rows.assign(auroc=rng.normal(mean, variance**0.5, len(rows)), variance=variance)
        return beats_chance(aurocs, design, alpha=0.05, on_both_sides=False)

    assert stats.binomtest(sum(passes(0.5) for _ in range(100)), 100, 0.05, "greater").pvalue > 0.01
    assert passes(0.65)


def test_the_forest_plot_gives_each_data_set_its_own_interval(shelf, pooled):
    results = Results.open(shelf.runs["words"])
    assert results.dependence["df"] < 15  # so that a normal interval would be clearly too narrow
    _, numbers = draw_study_figure(
        "forest", pooled("first", "words"), FigureOptions(pair=("baseline", "xgboost"))
    )
    drawn = numbers.set_index("dataset").loc["words", ["low", "high"]]
    assert drawn.tolist() == pytest.approx(results.differences.loc[0, ["low", "high"]].tolist())


def test_a_study_s_own_files_hold_no_path_and_no_cell_of_a_column(shelf):
    assert "empty is left out" in shelf.output
    own = {name: content for name, content in published(shelf.folder).items() if "provenance" not in name}
    assert {"report.html", "study.json"} < own.keys()
    for secret in (b"Secret Street", str(shelf.home).encode()):
        assert not [name for name, content in own.items() if secret in content]
