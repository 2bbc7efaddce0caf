"""The page as a linguist and a clinician use it, on the example and on a table of scores."""

import re

import pytest
from pages import PHONE, opened, serious_findings

from rocequiv.report import write_report


@pytest.fixture(scope="module")
def files(example, clinic, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for name, results in (("example", example), ("clinic", clinic)):
        write_report(results, folder / f"{name}.html", figures={}, about={})
    return folder


@pytest.fixture(params=["example", "clinic"])
def either(request, browser, files):
    with opened(browser, files / f"{request.param}.html") as page:
        yield ready(page), request.getfixturevalue(request.param)


@pytest.fixture
def clinical(browser, files):
    with opened(browser, files / "clinic.html") as page:
        yield ready(page)


@pytest.fixture
def linguistic(browser, files):
    with opened(browser, files / "example.html") as page:
        yield ready(page)


def ready(page):
    page.locator("#verdict h3").wait_for()
    return page


def choose(page, results, first, second):
    for side, measure in (("first", first), ("second", second)):
        page.select_option(f"#{side}", label=results.name(measure))


def cells(page, selector):
    return [row.split("\t") for row in page.locator(f"{selector} tbody tr").all_inner_texts()]


def is_on_screen(page, selector):
    return 0 <= page.locator(selector).bounding_box()["y"] < page.viewport_size["height"]


def test_a_view_survives_a_reload_and_a_visit_to_another_section(either):
    page, results = either
    first, second = results.measures.index[[-1, -2]]
    page.fill("#search", "s")
    page.get_by_role("button", name="Behind at most").click()
    choose(page, results, first, second)
    page.select_option("#matrix-test", "delong")
    page.click("nav >> text=How sure")
    page.wait_for_url(re.compile(r"#certainty\?"))
    page.reload()
    assert (
        ready(page).inner_text("#verdict h3").startswith(f"{results.name(first)} and {results.name(second)}")
    )
    assert (page.input_value("#search"), page.input_value("#matrix-test")) == ("s", "delong")
    assert page.get_attribute("th[aria-sort]", "data-key") == "behind"
    assert is_on_screen(page, "#certainty")


@pytest.mark.parametrize("name", ["example", "clinic"])
@pytest.mark.parametrize("place", ["compare", "candidates"])
def test_an_address_reaches_its_section(browser, files, name, place):
    with opened(browser, files / f"{name}.html", f"#{place}?first=nobody") as page:
        assert is_on_screen(ready(page), f"#{place}")
        assert re.search("This run has no (measure|scorer) nobody", page.inner_text("#verdict"))


def test_the_first_screen_answers_with_one_picture(either):
    page, results = either
    assert is_on_screen(page, "#advice") and is_on_screen(page, "#picture figcaption")
    best = results.ranks.iloc[0]
    assert f"{best['value']:.3f}" in page.inner_text("#advice")
    assert cells(page, "#picture")[0][0].strip() == results.name(best["measure"])


def test_the_outcome_is_named_and_is_not_painted_as_good(clinical):
    assert "cases whose outcome is Poor" in clinical.inner_text("#advice")
    assert set(clinical.locator("#top .pill, #candidates .pill").all_inner_texts()) == {"Poor", "Good"}
    assert clinical.locator("#top .good").count() == 0


def test_a_tie_is_shown_in_its_true_proportion_and_rows_can_be_traced(clinical, clinic):
    choose(clinical, clinic, "swab", "s100b")
    typed = clinic.typed
    share = (typed.loc[typed["swab"] == 1, "outcome"] == "Poor").mean()
    rows = cells(clinical, "#top-first-list")
    assert abs(sum(row[1] == "Poor" for row in rows) - 20 * share) <= 1
    for text, outcome, _, score in cells(clinical, "#top-second-list"):
        own = typed.iloc[int(re.fullmatch(r"line (\d+) of the input", text)[1]) - 2]
        assert (own["outcome"], own["s100b"]) == (outcome, float(score))


def test_a_table_of_scores_has_its_own_words_and_true_cut_offs(clinical, clinic):
    text = clinical.inner_text("body")
    assert not re.search(
        "candidate|n-best list|top of the list|collocation|measure\\b", text.split("Methods")[0]
    )
    poor, names = clinic.typed["outcome"] == "Poor", {clinic.name(name): name for name in clinic.scores}
    for body in clinical.locator("#cut-offs tbody").all():
        scores = clinic.typed[names[body.locator("th").inner_text()]]
        for row in body.locator("tr").all():
            _, rule, sensitivity, specificity, *_ = row.locator("td").all_inner_texts()
            called = scores >= (
                float("inf") if rule == "never" else float(rule.split()[-1].replace("−", "-"))
            )
            assert (sensitivity, specificity) == (
                f"{called[poor].mean():.1%}",
                f"{(~called[~poor]).mean():.1%}",
            )


def test_bigrams_get_n_best_lists_and_no_warning(linguistic):
    assert linguistic.is_visible("#lists") and linguistic.locator("#cut-offs, #warnings").count() == 0


def test_the_card_names_both_the_better_and_the_test_in_the_chosen_order(either):
    page, results = either
    auroc = results.measures["auroc"]
    best, worst = auroc.index[[0, -1]]
    for first, second in ((best, worst), (worst, best)):
        choose(page, results, first, second)
        card = page.inner_text("#verdict")
        assert card.startswith(f"{results.name(first)} and {results.name(second)} differ")
        assert f"{results.name(best)} is the better by AUROC" in card and "antoch_paired rejects" in card
        shown = float(page.inner_text("[data-column=auroc_difference]"))
        assert shown == pytest.approx(auroc[first] - auroc[second], abs=1e-4)


def test_the_rows_on_which_two_part_have_the_widest_gaps(linguistic, example):
    ranks = example.scores.rank(ascending=False).set_axis(example.rows["w1"] + " " + example.rows["w2"])
    choose(linguistic, example, "t_test", "pmi")
    for side, high, low in (("first", "t_test", "pmi"), ("second", "pmi", "t_test")):
        rows, gaps = cells(linguistic, f"#parting-{side}"), ranks[low] - ranks[high]
        assert gaps[[row[0] for row in rows]].tolist() == pytest.approx(gaps.nlargest(6).tolist(), abs=1)
        for text, _, _, *shown in rows:
            assert [int(x.replace(",", "")) for x in shown] == pytest.approx(
                ranks.loc[text, [high, low]].tolist(), abs=0.5
            )


def test_search_knows_the_usual_spellings(linguistic):
    typed = {"z-score": "z_score", "G2": "log_likelihood_ratio", "chi2": "chi_squared", "χ²": "chi_squared"}
    typed |= {"loglikelihood": "log_likelihood_ratio", "PMI": "pmi", "log dice": "log_dice"}
    for query, measure in typed.items():
        linguistic.fill("#search", query)
        assert linguistic.is_visible(f"#measure-{measure}"), query
        assert not linguistic.is_visible("#measure-u_cost")


def test_a_name_leads_to_its_row_even_after_a_search(either):
    page, results = either
    page.fill("#search", "nothing at all")
    page.click("#picture a >> nth=-1")
    row = page.locator("#measure-table .sought")
    assert results.name(results.measures.index[-1]) in row.inner_text()
    assert is_on_screen(page, "#measure-table .sought")


def test_every_symbol_of_a_formula_is_defined(linguistic):
    defined = " ".join(linguistic.locator("#symbols dt").all_text_contents())
    assert all(symbol in defined for symbol in ("R1", "C2", "Eij", "D", "lg", "C_x", "df(w)", "cos(u, v)"))


def test_both_themes_pass_axe_and_the_matrix_follows_them(either):
    page, _ = either
    page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
    assert serious_findings(page) == []
    lightest = """() => {
      const copy = new OffscreenCanvas(60, matrix.height).getContext("2d");
      copy.drawImage(matrix, 0, 0);
      const { data } = copy.getImageData(0, 0, 60, matrix.height);
      const reds = data.filter((_, at) => at % 4 === 0 && data[at + 3] > 200);
      return reds.reduce((one, other) => Math.max(one, other), 0);
    }"""
    page.wait_for_function(f"() => ({lightest})() < 100")
    page.emulate_media(color_scheme="dark")
    page.wait_for_function(f"() => ({lightest})() > 200")


def test_on_a_phone_names_stay_beside_their_verdicts(either):
    page, _ = either
    page.set_viewport_size(PHONE)
    page.wait_for_function(f"() => document.documentElement.scrollWidth === {PHONE['width']}")
    page.evaluate("document.querySelector('#measures .scroll').scrollLeft = 9999")
    assert 0 <= page.locator("#measure-table tbody th").first.bounding_box()["x"] < 30


def test_compare_is_a_few_keys_away(either):
    page, _ = either
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_function("() => document.activeElement.id === 'compare'")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "first"


def test_print_cuts_nothing(either):
    page, _ = either
    page.set_viewport_size({"width": 688, "height": 900})  # A4 within the margins
    page.emulate_media(media="print")
    assert not page.is_visible("#first") and page.is_visible("#tests table")
    page.wait_for_function("() => document.documentElement.scrollWidth === 688")
    cut = "[...document.querySelectorAll('.scroll')].filter((box) => box.scrollWidth > box.clientWidth + 1)"
    assert page.evaluate(f"{cut}.map((box) => box.ariaLabel)") == []
