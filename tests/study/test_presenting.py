"""A study's page, figures and LaTeX."""

import copy
from urllib.parse import unquote, urlparse

import pandas as pd
import pytest
from figure_checks import compiles, layout_faults
from pages import check_page, opened

from rocequiv.figures import FigureOptions
from rocequiv.figures.study import draw_study_figure
from rocequiv.study import Study
from rocequiv.study.names import STUDY_FIGURES, STUDY_LATEX


def test_the_page_opens_with_the_advice_and_links_each_analysis(browser, study):
    check_page(browser, study.folder / "report.html")
    with opened(browser, study.folder / "report.html") as page:
        assert page.inner_text("#advice .lead") in study.output
        assert page.locator("i").count() == 0 and page.locator("figure img").count() == 5
        assert "Student's t over the data sets" in page.inner_text("#methods-text")
        links = page.locator("#analyses th a").evaluate_all("links => links.map(link => link.href)")
    assert sorted(unquote(urlparse(link).path) for link in links) == sorted(
        map(str, study.folder.glob("analyses/*/report.html"))
    )


@pytest.mark.parametrize("width", [None, "column", "page"])
@pytest.mark.parametrize("name", STUDY_FIGURES)
def test_no_label_is_clipped_or_overlaps(study, name, width):
    figure, numbers = draw_study_figure(name, Study.open(study.folder), FigureOptions(width=width))
    assert layout_faults(figure) == [] and len(numbers) >= 4


def test_bars_join_only_measures_of_which_no_pair_is_rejected(study):
    found = copy.copy(Study.open(study.folder))
    rejected = [("a", "c"), ("a", "d"), ("e", "b"), ("a", "e")]
    found.pairs = pd.DataFrame(rejected, columns=["a", "b"]).assign(criterion="auroc", p_holm=0.01)
    assert found.undivided(list("abcde")) == [(0, 1), (1, 3), (2, 4)]


def test_the_tables_compile(study, tmp_path):
    assert compiles([study.folder / "tables" / name for name in STUDY_LATEX], tmp_path)
