"""A study's page: what a reader can do on it, and whether its statements agree with the tables."""

import re
import shutil
from urllib.parse import unquote, urlparse

import numpy as np
import pytest
from pages import check_page, opened
from scipy import stats

from rocequiv._base.text import rounded_up
from rocequiv.choice.criteria import DEFAULT_CRITERIA
from rocequiv.report.study.advice import StudyAdvice
from rocequiv.report.study.details import details
from rocequiv.report.study.methods import methods
from rocequiv.report.study.payload import payload
from rocequiv.report.terms import pair_address
from rocequiv.report.verdicts import PAIR_VERDICTS
from rocequiv.report.wording import plain
from rocequiv.study import Study


def test_the_page_opens_with_the_advice_and_links_each_analysis(browser, study):
    check_page(browser, study.folder / "report.html")
    with opened(browser, study.folder / "report.html") as page:
        assert page.inner_text("#advice .lead") in " ".join(study.output.split())
        assert page.locator("i").count() == 0 and page.locator("figure img").count() == 6
        assert "Student's t over the data sets" in page.inner_text("#methods-text")
        links = page.locator("#analyses th a").evaluate_all("links => links.map(link => link.href)")
    pages = map(str, study.folder.glob("analyses/*/report.html"))
    assert sorted(unquote(urlparse(link).path) for link in links) == sorted(pages)


def test_any_two_measures_are_compared_across_the_data_sets(browser, study):
    found = Study.open(study.folder)

    def numbers(page):
        cells = page.locator("#pair-table tbody td:nth-child(2)").all_inner_texts()
        return np.array([re.findall(r"-?\d\.\d+", cell) for cell in cells[:4]], dtype=float)

    def expected(first, second):
        own = found.between(first, second)[["difference", "low", "high"]]
        mean = found.against(first).loc[second, ["difference", "here_low", "here_high"]]
        return np.vstack([own, mean]).astype(float)

    with opened(browser, study.folder / "report.html", pair_address("t_score", "pmi")) as page:
        assert numbers(page) == pytest.approx(expected("t_score", "pmi"), abs=6e-4)
        page.click("#swap")
        assert numbers(page) == pytest.approx(expected("pmi", "t_score"), abs=6e-4)
        page.select_option("#second", label=found.titles["jaccard"])
        assert numbers(page) == pytest.approx(expected("pmi", "jaccard"), abs=6e-4)
        page.go_back()
        assert numbers(page) == pytest.approx(expected("pmi", "t_score"), abs=6e-4)
        page.select_option("#second", label=found.titles["pmi"])
        assert "Choose two different ones" in page.inner_text("#verdict")


def test_the_page_has_each_measure_in_each_data_set_and_says_what_a_setting_does(browser, study):
    found = Study.open(study.folder)
    values = found.by_dataset.pivot(index="measure", columns="dataset", values="value")
    ranks = found.leading(found.ranks)
    means = ranks.groupby("input.where.f")["value"].mean()
    with opened(browser, study.folder / "report.html") as page:
        cells = page.locator("#by-dataset tbody td").all_inner_texts()
        said = page.inner_text("#varied dl")
        page.fill("#search", "t-score")
        assert page.locator("#measure-table tbody tr:visible").count() == 1
    shown = [float(re.search(r"\d\.\d+", cell)[0]) for cell in cells]
    assert shown == pytest.approx(
        values.loc[found.standings().index, study.names].to_numpy().ravel(), abs=6e-4
    )
    assert f"{means['>=1']:.3f} with ≥ 1 and {means['>=3']:.3f} with ≥ 3" in said and "Frequency" in said


def test_links_lead_both_ways_after_the_folder_is_moved(browser, study, tmp_path):
    moved = shutil.copytree(study.folder, tmp_path / "moved", ignore=shutil.ignore_patterns("work"))
    page = browser.new_page()
    page.goto((moved / "report.html").as_uri())
    page.locator("#analyses th a").nth(2).click()
    assert study.names[1] in page.inner_text("#in-study")
    page.click("#in-study a")
    assert page.url.split("#")[0] == (moved / "report.html").as_uri()
    page.close()


def test_a_tie_is_announced(study, pooled):
    found = Study.open(study.folder)
    twins = ["jaccard", "normalized_expectation"]
    found.measures = found.measures[found.measures["measure"].isin(twins)]
    found.facts["recommendations"] = dict.fromkeys(found.facts["criteria"])
    (tie,) = [finding for finding in details(StudyAdvice(found)) if finding.heading == "A tie"]
    assert all(found.titles[name] in plain(tie.sentences[0]) for name in twins)


def test_the_methods_text_says_only_what_was_done(study, pooled):
    two = methods(pooled("first", "capitals"), "1")
    assert "rows were taken as independent" in two.lower() and "“label”" in two
    assert not re.search("Student|Cameron|Friedman|varied|correlated|weighted", two)
    assert "In words, variances allowed for rows that share their first word" in methods(
        pooled("first", "words"), "1"
    )
    assert "We varied frequency (input.where.f) over ≥ 1 and ≥ 3" in methods(Study.open(study.folder), "1")


@pytest.mark.parametrize("criterion", [*DEFAULT_CRITERIA[:2], "partial_auroc", "precision_at_20"])
@pytest.mark.parametrize("count", [2, 10])
def test_the_statements_agree_with_the_tables_and_with_one_another(made_up_study, count, criterion):
    study = made_up_study(count, criterion)
    advice = StudyAdvice(study)
    table = study.standings()
    headline = advice.sentences()
    (best,) = table.index[table["recommended"]]
    assert len(headline) <= 5 and headline[0].startswith(f"Use {best}")
    assert f"{table.at[best, 'mean_value']:.3f}" in headline[0]
    bound = table.at[best, "behind_at_most"]
    assert (rounded_up(bound) if bound else "shown to be the best") in headline[0]
    assert ("It would take" in headline[-1]) == (bound > study.recommendation().margin)
    assert table["top_group_new"].isna().all() == (count == 2)

    # A measure is outside a top group exactly if some pair's card says that another is better.
    data = payload(advice, study.forest_pair())
    ids = [measure["id"] for measure in data["measures"]]
    beaten = [set(), set()]
    for key, pair in data["pairs"].items():
        first, second = (ids[int(position)] for position in key.split())
        for question, verdict in enumerate(pair["verdicts"]):
            if verdict is not None and list(PAIR_VERDICTS)[verdict] in ("better", "slightly_better"):
                beaten[question].add(second if pair["summary"][0] > 0 else first)
    assert beaten[0] == set(table.index[~table["top_group"]])
    assert beaten[1] == set(table.index[~table["top_group_new"].fillna(True)])
    in_top = {
        name
        for name, verdict in advice.standings.items()
        if verdict.words in ("recommended", "as good", "could be best")
    }
    assert in_top == set(table.index[table["top_group"]])

    values = study.leading(study.ranks).pivot(index="dataset", columns="measure", values="value")
    assert table["mean_value"].to_dict() == pytest.approx(values.mean().to_dict())
    assert (
        study.against(best)["wins"].to_dict()
        == values.drop(columns=best).lt(values[best], axis=0).sum().to_dict()
    )
    if count > 2:
        friedman = stats.friedmanchisquare(*values.T.to_numpy())
        assert study.facts["friedman"][criterion]["p_value"] == pytest.approx(friedman.pvalue)


def test_a_preferred_measure_that_is_far_behind_is_to_be_avoided(made_up_study):
    study = made_up_study(10, "auroc", prefer=["POOR"])
    assert study.recommended == study.common[0]
    assert "Avoid poor" in " ".join(StudyAdvice(study).sentences())
