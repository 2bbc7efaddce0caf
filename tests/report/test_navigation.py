"""Finding one's way on the page: links, Back, the search and the keyboard."""

import re

import pytest
from pages import LAPTOP, PHONE, choose_pair, is_on_screen, report_page


@pytest.fixture
def page(browser, example, tmp_path):
    with report_page(browser, example, tmp_path, viewport=LAPTOP) as shown:
        yield shown


def chosen(page):
    return [page.inner_text(f"#{side} option:checked") for side in ("first", "second")]


def test_a_view_survives_a_reload_and_a_visit_to_another_section(page, example):
    page.click("nav >> text=All measures")
    page.fill("#search", "s")
    page.get_by_role("button", name="Behind at most").click()
    choose_pair(page, example, "u_cost", "pmi")
    page.select_option("#matrix-test", "delong")
    page.click("nav >> text=How sure")
    page.reload()
    page.locator("#verdict h3").wait_for()
    assert chosen(page) == [example.name("u_cost"), example.name("pmi")]
    assert (page.input_value("#search"), page.input_value("#matrix-test")) == ("s", "delong")
    assert page.get_attribute("th[aria-sort]", "data-key") == "behind"
    assert is_on_screen(page, "#certainty h2")


def test_a_typed_address_opens_its_fold_and_names_what_the_run_lacks(page):
    page.evaluate("location.hash = '#candidates?first=nobody'")
    page.wait_for_selector("#candidates[open]")
    assert is_on_screen(page, "#candidates summary")
    assert "This run has no measure nobody" in page.inner_text("#verdict")


def test_a_verdicts_link_works_every_time(page, example):
    for _ in range(2):
        page.evaluate("measures.open = true; document.getElementById('measure-pmi').scrollIntoView()")
        page.click("#measure-pmi a.pill")
        assert is_on_screen(page, "#verdict")
        assert chosen(page)[1] == example.name("pmi")


def test_back_returns_to_the_previous_pair_and_then_to_the_previous_place(page, example):
    page.click("nav >> text=All measures")
    page.locator("#measure-pmi").scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    page.click("#measure-pmi a.pill")
    page.select_option("#second", label=example.name("u_cost"))
    page.go_back()
    page.locator("#verdict h3", has_text=example.name("pmi")).wait_for()
    assert is_on_screen(page, "#verdict")
    page.go_back()
    page.wait_for_function("(place) => Math.abs(scrollY - place) < 2", arg=place)
    page.go_forward()
    page.locator("#verdict h3", has_text=example.name("pmi")).wait_for()


def test_a_row_leads_to_its_top_candidates(page, example):
    page.click("nav >> text=All measures")
    page.click("#measure-t_test >> text=Its top candidates")
    assert is_on_screen(page, "#top-first-list h4")
    assert page.inner_text("#top-first-list h4") == example.name("t_test")


def test_a_name_leads_to_its_row_even_after_a_search(page, example):
    page.click("nav >> text=All measures")
    page.fill("#search", "nothing at all")
    page.click(f"#advice >> text={example.name('t_test')}")
    assert page.get_attribute("#measure-table .sought", "id") == "measure-t_test"
    assert is_on_screen(page, "#measure-t_test")


def test_the_matrix_its_readout_and_the_card_are_on_one_screen(page):
    page.click("nav >> text=Compare two")
    assert all(is_on_screen(page, part) for part in ("#matrix", "#matrix-readout", "#verdict"))


def test_compare_is_a_few_keys_away(page):
    for key in ("Tab", "Tab", "Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.id") == "first"


def test_the_keyboards_focus_never_hides_under_the_fixed_column(page):
    page.set_viewport_size(PHONE)
    page.click("nav >> text=All measures")
    page.get_by_role("button", name="Class", exact=True).focus()
    is_uncovered = """() => {
      const { left, top, height } = document.activeElement.getBoundingClientRect();
      return document.elementFromPoint(left + 2, top + height / 2) === document.activeElement;
    }"""
    for _ in range(8):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(is_uncovered)
    assert re.match("Standing", page.evaluate("document.activeElement.textContent"))


def test_search_knows_the_usual_names(page):
    typed = {
        "z_score": ["z-score"],
        "log_likelihood_ratio": ["G2", "LLR", "LL", "loglikelihood"],
        "chi_squared": ["chi2", "χ²", "X2"],
        "t_test": ["t-score"],
        "joint_probability": ["frequency"],
        "log_frequency_biased_md": ["MI3"],
        "delta_p_y_given_x": ["ΔP"],
        "pmi": ["PMI"],
        "log_dice": ["log dice"],
    }
    page.click("nav >> text=All measures")
    for measure, queries in typed.items():
        for query in queries:
            page.fill("#search", query)
            assert page.is_visible(f"#measure-{measure}"), query
            assert not page.is_visible("#measure-u_cost"), query
