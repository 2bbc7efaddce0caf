"""The page as a linguist and a clinician see it: on a laptop, on a phone, in the dark, and on paper."""

import re
from itertools import pairwise

import pytest
from pages import LAPTOP, PHONE, is_on_screen, report_page, serious_findings

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="700"/>'


@pytest.fixture(params=["example", "clinic"])
def either(request, browser, tmp_path):
    figures = {name: tmp_path / f"{name}.svg" for name in ("dendrogram", "proximity", "ranks", "roc")}
    for file in figures.values():
        file.write_text(SVG)
    results = request.getfixturevalue(request.param)
    with report_page(browser, results, tmp_path, figures=figures, viewport=LAPTOP) as page:
        yield page


@pytest.fixture
def clinical(browser, clinic, tmp_path):
    with report_page(browser, clinic, tmp_path, unfolded=True) as page:
        yield page


def test_the_first_screen_has_the_advice_and_its_curves_and_the_tree_comes_next(either):
    assert is_on_screen(either, "#advice")
    assert is_on_screen(either, "#picture svg")
    for name in ("dendrogram", "proximity"):
        assert either.locator(f"#figure-{name}").bounding_box()["y"] < 1.4 * LAPTOP["height"]
    assert either.locator("table:visible").count() == 1


def test_the_first_screens_curves_enclose_the_area_that_is_stated(clinical, clinic):
    read = """(curves) => curves.map((curve) =>
      [curve.textContent, curve.getAttribute("d"), curve.getBBox().width, curve.getBBox().height])"""
    auroc = {clinic.name(measure): value for measure, value in clinic.measures["auroc"].items()}
    for name, path, width, height in clinical.eval_on_selector_all("#picture .curve", read):
        points = [tuple(map(float, point.split())) for point in path[1:].split("L")]
        area = sum((x1 - x0) * (height - (y0 + y1) / 2) for (x0, y0), (x1, y1) in pairwise(points))
        assert area / (width * height) == pytest.approx(auroc.pop(name), abs=0.002)
    assert auroc == {}


def test_the_outcome_is_named_and_is_not_painted_as_good(clinical):
    assert "cases whose outcome is Poor" in clinical.inner_text("#advice")
    assert set(clinical.locator("#top .pill, #candidates .pill").all_inner_texts()) == {"Poor", "Good"}
    assert clinical.locator("#top .good").count() == 0


def test_cut_offs_give_the_rates_shown(clinical, clinic):
    poor = clinic.typed["outcome"] == "Poor"
    names = {clinic.name(name): name for name in clinic.scores}
    for body in clinical.locator("#cut-offs tbody").all():
        scores = clinic.typed[names[body.locator("th").inner_text()]]
        for row in body.locator("tr:not(.corrected):has(.number)").all():
            _, rule, sensitivity, specificity, *_ = row.locator("td").all_inner_texts()
            called = scores >= float(rule.split()[-1].replace("−", "-"))
            assert sensitivity == f"{called[poor].mean():.1%}"
            assert specificity == f"{(~called[~poor]).mean():.1%}"
    text = clinical.inner_text("#cut-offs")
    assert "No useful cut-off reaches this aim." in text
    assert not re.search(r"\bnever\b|calling", text)


def test_bigrams_get_n_best_lists_and_defined_symbols_and_no_caution(browser, example, tmp_path):
    with report_page(browser, example, tmp_path, unfolded=True) as page:
        assert page.is_visible("#lists table")
        assert page.locator("#cut-offs, #warnings").count() == 0
        defined = " ".join(page.locator("#symbols dt").all_text_contents())
        assert all(
            symbol in defined for symbol in ("R1", "C2", "Eij", "D", "lg", "C_x", "df(w)", "cos(u, v)")
        )


def test_both_themes_pass_axe_and_the_matrix_follows_them(either):
    either.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
    assert serious_findings(either) == []
    lightest = """() => {
      const copy = new OffscreenCanvas(60, matrix.height).getContext("2d");
      copy.drawImage(matrix, 0, 0);
      const { data } = copy.getImageData(0, 0, 60, matrix.height);
      const reds = data.filter((_, at) => at % 4 === 0 && data[at + 3] > 200);
      return reds.reduce((one, other) => Math.max(one, other), 0);
    }"""
    either.wait_for_function(f"() => ({lightest})() < 100")
    either.emulate_media(color_scheme="dark")
    either.wait_for_function(f"() => ({lightest})() > 200")


def test_on_a_phone_nothing_overflows_and_names_stay_beside_their_verdicts(either):
    either.set_viewport_size(PHONE)
    either.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
    either.wait_for_function(f"() => document.documentElement.scrollWidth === {PHONE['width']}")
    either.evaluate("document.querySelector('#measures .scroll').scrollLeft = 9999")
    assert 0 <= either.locator("#measure-table tbody th").first.bounding_box()["x"] < 30


def test_print_unfolds_everything_and_cuts_nothing(either):
    either.set_viewport_size({"width": 688, "height": 900})  # A4 within the margins
    either.emulate_media(media="print")
    assert not either.is_visible("#first")
    assert either.is_visible("#tests table")
    assert either.is_visible("#measure-table")
    either.wait_for_function("() => document.documentElement.scrollWidth === 688")
    cut = "[...document.querySelectorAll('.scroll')].filter((box) => box.scrollWidth > box.clientWidth + 1)"
    assert either.evaluate(f"{cut}.map((box) => box.ariaLabel)") == []


def test_the_methods_are_copied_with_their_references(browser, clinic, tmp_path):
    with report_page(browser, clinic, tmp_path, permissions=["clipboard-read", "clipboard-write"]) as page:
        page.click("text=Copy with references")
        page.wait_for_selector("text=Copied.")
        copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("Labels came from the column “outcome”")
    assert "DeLong, E. R." in copied
