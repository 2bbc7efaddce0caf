"""The numbers that the page shows for a pair, against pairs.tsv and differences.tsv."""

import math
import re
from decimal import Decimal

import numpy as np
import pytest
from pages import report_page

from rocequiv.report import findings, payload

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="9"><style>*{fill:red}</style></svg>'
# Picks two measures as the menus do, and reads what is then shown.
READ_PAIR = """([first, second]) => {
  for (const [id, name] of [["first", first], ["second", second]]) {
    const menu = document.getElementById(id);
    menu.selectedIndex = [...menu.options].findIndex((option) => option.text === name);
    menu.dispatchEvent(new Event("change"));
  }
  const read = (root) => Object.fromEntries(
    [...root.querySelectorAll("[data-column]")].map((cell) => [cell.dataset.column, cell.textContent]));
  const [area, spearman] = document.querySelectorAll(".effects > :not([data-criterion])");
  const effects = { ...read(area), ...(spearman && read(spearman)) };
  const tests = [...document.querySelectorAll("[data-test]")];
  const criteria = [...document.querySelectorAll("[data-criterion]")];
  return {
    verdict: [...document.querySelectorAll("#verdict .pill")].at(-1)?.textContent ?? "the same",
    criteria: Object.fromEntries(criteria.map((entry) => [entry.dataset.criterion, read(entry)])),
    tests: Object.fromEntries(tests.map((body) => [body.dataset.test, {...read(body), ...effects}])),
  };
}"""
ALWAYS = {"p_value", "area", "area_upper"}
DETAILS = {"p_holm", "p_bh", "statistic", "critical_value", "spearman"}


def opened(browser, results, folder, **options):
    (folder / "roc.svg").write_text(SVG)
    about = {"inputs": [{"role": "candidates", "name": "long" * 40, "sha256": "0" * 64}]}
    figures = {"roc": folder / "roc.svg"}
    return report_page(browser, results, folder, figures=figures, about=about, unfolded=True, **options)


@pytest.fixture(scope="module")
def page(browser, scorers, tmp_path_factory):
    with opened(browser, scorers, tmp_path_factory.mktemp("page")) as shown:
        yield shown


def check_number(column, text, row):
    """The text must be the table's value, to its last digit shown."""
    logarithm = {"p_value": "log10_p", "p_ab": "log10_p_ab", "p_ba": "log10_p_ba"}.get(column)
    true = Decimal(10) ** Decimal(row[logarithm]) if logarithm else Decimal(row[column])
    if text == "above 0.9999":
        assert 0.9999 < true <= 1
        return
    shown = Decimal(text.removeprefix("at most ").replace("∞", "Infinity"))
    if shown == 0 or shown.is_infinite():
        assert shown == true
    elif column in ("p_holm", "p_bh") and true < 1e-300:  # the table's own value underflows
        assert 1 <= float(shown / Decimal(10) ** Decimal(row["log10_p"])) * 1.01 < 22
    else:
        assert len(shown.as_tuple().digits) >= 3
        error = float((shown - true) / Decimal(1).scaleb(shown.as_tuple().exponent))
        assert -1e-6 <= error < 1 if text.startswith("at most") else abs(error) <= 0.5 + 1e-6


def check_differences(shown, results, pair, is_swapped):
    rows = results.differences.set_index(["a", "b"]).sort_index().loc[[pair]].set_index("criterion")
    assert list(shown) == list(results.criteria)
    for criterion, row in rows.to_dict("index").items():
        if is_swapped:
            row = {"difference": -row["difference"], "low": -row["high"], "high": -row["low"]}
        for column in ("difference", "low", "high"):
            check_number(column, shown[criterion][column], row)


def check_pairs(page, results, deciding, floors):
    verdicts = set()
    texts = []
    for number, ((a, b), rows) in enumerate(results.comparison.pairs.groupby(["a", "b"])):
        is_swapped = number % 2 == 0
        shown = page.evaluate(READ_PAIR, list(map(results.name, [b, a] if is_swapped else [a, b])))
        assert list(shown["tests"]) == results.tests
        check_differences(shown["criteria"], results, (a, b), is_swapped)
        for row in rows.to_dict("records"):
            cells = shown["tests"][row["test"]]
            if is_swapped and row["test"] == "delong":
                row["statistic"] *= -1
            rejected = row[deciding] <= results.settings["alpha"]
            assert cells.pop("decision") == ("rejected" if rejected else "not rejected")
            expected = ALWAYS | DETAILS
            expected |= {f"p_{way}" for way in ("ab", "ba") if not math.isnan(row[f"log10_p_{way}"])}
            expected |= {"fpr_low", "fpr_high"} if (row["fpr_low"], row["fpr_high"]) != (0, 1) else set()
            assert expected <= set(cells)
            for column, text in cells.items():
                check_number(column, text, row)
            if row["p_value"] == pytest.approx(floors.get(row["test"], -1)):
                assert cells["p_value"].startswith("at most")
            elif "p_ab" not in cells and "p_ba" not in cells:
                assert not cells["p_value"].startswith("at most")
            texts.append(cells["p_value"])
            if row["test"] == results.tests[0]:
                assert row["verdict"] in shown["verdict"].replace("the same", "equivalent")
                assert ("differ" in shown["verdict"]) == rejected
        verdicts.add(shown["verdict"])
    return verdicts, texts


def test_every_pair_shows_the_numbers_of_pairs_tsv(page, scorers):
    verdicts, texts = check_pairs(page, scorers, "p_value", {})
    assert len(verdicts) == 5
    assert any(re.fullmatch(r"\d\.\d\de-\d{4}", text) for text in texts)


def test_simulated_floors_adjustment_and_words(browser, bigrams, tmp_path):
    floors = dict.fromkeys(("antoch_paired", "antoch", "nbest"), 1 / 301) | {"venkatraman": 1 / 201}
    with opened(browser, bigrams, tmp_path) as page:
        _, texts = check_pairs(page, bigrams, "p_holm", floors)
        assert {"at most 0.00333", "at most 0.00498"} <= set(texts)
        page.select_option("#first", label="Joint probability")
        rows = [row.split("\t") for row in page.locator("#top-first-list tbody tr").all_inner_texts()]
        table = bigrams.candidates.sort_values("f", ascending=False, kind="stable")
        assert [row[0] for row in rows] == (table["w1"] + " kůň").tolist()[:20]
        assert [row[1] == "positive" for row in rows] == table["label"].astype(bool).tolist()[:20]
        first_ranks = table["f"].rank(method="min", ascending=False).tolist()[:20]
        assert [int(row[3].split("–")[0]) for row in rows] == first_ranks
        assert "</script> kůň" in [row[0] for row in rows]
        tied = table[table["f"] == table["f"].iloc[19]]
        assert f"{len(tied)} candidates share the last score, and 0 of" in page.inner_text("#top-first-list")


@pytest.mark.parametrize("pair", [("</script>", "příliš"), ("<!--", "50%")])
def test_thresholds_on_the_curves_give_the_rates_shown(page, scorers, pair):
    page.evaluate(READ_PAIR, pair)
    curves = page.locator("#curves")
    labels = scorers.labels
    readouts = []
    for x, y in [(70, 250), (110, 60), (400, 20)]:
        curves.hover(position={"x": x, "y": y})
        readouts.append(page.locator("#curves-readout p").all_inner_texts())
    for key in ("Home", "Shift+ArrowRight", "End", "ArrowLeft"):
        curves.press(key)
        readouts.append(page.locator("#curves-readout p").all_inner_texts())
    assert len({tuple(readout) for readout in readouts}) == len(readouts)
    for readout in readouts:
        for name, text in zip(pair, readout, strict=True):
            scores = scorers.scores[name].to_numpy()
            if rule := re.search(r"score ([≤≥]) (\S+)", text):
                threshold = float(rule[2].replace("∞", "inf"))
                assert threshold in scores
                called = scores <= threshold if rule[1] == "≤" else scores >= threshold
            else:
                called = np.full(len(scores), "every case" in text)
            assert (
                f"sensitivity {called[labels].mean():.4f}, specificity {1 - called[~labels].mean():.4f}"
                in text
            )


def test_the_difference_is_first_minus_second(page):
    def heights(pair):
        page.evaluate(READ_PAIR, pair)
        return [float(y) for y in re.findall(r" ([\d.]+)", page.get_attribute("#difference .gap", "d"))]

    zero, *better = heights(["50%", "<!--"])
    assert min(better) < zero == max(better)  # the page's y runs downwards
    assert set(heights(["<b>x</b>", "</script>"])) == {zero}


def test_the_matrix_by_mouse_and_keyboard(page, scorers):
    order = scorers.clustering().table["measure"].tolist()
    matrix = page.locator("#matrix")

    def chosen():
        return [page.inner_text(f"#{side} option:checked") for side in ("first", "second")]

    side = matrix.bounding_box()["width"]
    matrix.click(position={"x": side - 8, "y": side - 8})
    assert chosen() == [order[-1], order[-1]]
    assert page.inner_text("#verdict h3") == "One scorer"
    for key in ("Home", "ArrowRight", "ArrowUp", "ArrowUp", "ArrowDown"):
        page.keyboard.press(key)
    assert chosen() == [order[-2], order[1]]
    for test in ("delong", "antoch_paired"):
        page.select_option("#matrix-test", test)
        shown = re.search(r"p = (\S+);", page.inner_text("#matrix-readout"))[1]
        log10_p = scorers.comparison.matrix("log10_p", method=test).at[order[-2], order[1]]
        check_number("p_value", shown, {"log10_p": log10_p})


def test_sorting_searching_and_opening_a_row(page, scorers):
    def listed():
        return page.locator("#measure-table tbody tr:visible .name").all_inner_texts()

    assert listed() == scorers.ranks["measure"].tolist()[:7]
    for ascending in (False, True):
        page.get_by_role("button", name="Average precision").press("Enter")
        values = scorers.measures.loc[listed(), "average_precision"].tolist()
        assert values == sorted(values, reverse=not ascending)
    page.fill("#search", "PRILIS")
    assert listed() == ["příliš"]
    page.locator("#measure-table tbody a.pill:visible").press("Enter")
    page.locator("#verdict h3", has_text="příliš").wait_for()
    assert page.inner_text("#second option:checked") == "příliš"
    page.fill("#search", "")
    assert len(listed()) == 7


def test_names_stay_text_and_nothing_overflows_a_phone(page):
    assert page.locator("b").count() == 0
    assert page.locator("script").count() == 2
    assert page.evaluate("document.querySelector('figure img').naturalWidth") == 900
    policy = page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
    assert policy.startswith("default-src 'none'; img-src data:; font-src data:; style-src 'sha256-")
    before = page.viewport_size
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.set_viewport_size(before)


def test_findings_and_the_table_need_no_javascript_and_print_whole(browser, scorers, tmp_path):
    with opened(browser, scorers, tmp_path, java_script_enabled=False) as page:
        text = " ".join(page.inner_text("main").split())
        assert [sentence for sentence in findings(scorers) if " ".join(sentence.split()) not in text] == []
        assert (
            page.locator("#measure-table tbody .name").all_inner_texts()
            == scorers.ranks["measure"].tolist()[:7]
        )
        assert page.is_visible("#unscripted")
        assert not page.is_visible("#first")
        page.set_viewport_size({"width": 688, "height": 200})  # A4 within the margins
        page.emulate_media(media="print")
        table, frame = (page.locator(part).bounding_box() for part in ("#measure-table", "#measures .scroll"))
        assert table["height"] <= frame["height"]
        assert table["width"] <= 688


def test_a_large_run_says_what_it_leaves_out(browser, scorers, tmp_path, monkeypatch):
    monkeypatch.setattr(payload, "DETAILED", 3)
    monkeypatch.setattr(payload, "EVERY_TEST", 5)
    names = scorers.measures.index
    pairs = scorers.comparison.pairs.set_index(["test", "a", "b"])
    with opened(browser, scorers, tmp_path) as page:
        assert "among the best 3 scorers. Beyond the best 5" in page.inner_text("#size-note")
        for worse, tests, columns in ((2, 4, ALWAYS | DETAILS), (3, 4, ALWAYS), (5, 1, ALWAYS)):
            pair = sorted([names[1], names[worse]])
            shown = page.evaluate(READ_PAIR, pair)["tests"]
            assert len(shown) == tests
            given = {column: text for column, text in shown["antoch_paired"].items() if text != "–"}
            assert set(given) & (ALWAYS | DETAILS) == columns
            for column in columns:
                check_number(column, given[column], pairs.loc["antoch_paired", *pair])
        page.select_option("#matrix-test", "delong")
        assert "not in this page" in page.inner_text("#matrix-readout")
