"""Many made-up runs: what each page states agrees with the tables, and with the rest of the page."""

import re
from collections import Counter
from functools import partial
from itertools import combinations

import pytest
from pages import report_page
from varied_runs import KINDS, with_settings

OTHER_CRITERIA = ["average_precision", "partial_auroc", "precision_at_40"]
TITLES = {
    "auroc": "AUROC",
    "average_precision": "average precision",
    "partial_auroc": "partial AUROC",
    "precision_at_40": "precision in the top 40",
}
CASES = [
    (kind.__name__, criterion)
    for number, kind in enumerate(KINDS)
    for criterion in ("auroc", OTHER_CRITERIA[number % 3])
]
READ_PAGE = """(pairs) => {
  const texts = (root, selector) => [...root.querySelectorAll(selector)].map((node) => node.innerText.trim());
  const byName = (selector) => Object.fromEntries([...document.querySelectorAll(selector)].map(
    (row) => [texts(row, ".name")[0], texts(row, "td")]));
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  const cards = pairs.map((pair) => {
    ["first", "second"].forEach((side, at) => {
      const menu = document.getElementById(side);
      menu.selectedIndex = [...menu.options].findIndex((option) => option.text === pair[at]);
    });
    document.getElementById("second").dispatchEvent(new Event("change"));
    const card = document.getElementById("verdict");
    return { heading: texts(card, "h3")[0], text: card.innerText, pills: texts(card, ".pill") };
  });
  return {
    headline: [...document.querySelectorAll("#advice p")].map((p) => [p.innerText, texts(p, "a")]),
    picture: byName("#picture tbody tr"),
    curves: [...document.querySelectorAll("#picture .curve")].map((curve) => curve.textContent),
    table: byName("#measure-table tbody tr"),
    cards,
    text: document.body.innerText,
  };
}"""
PAIRS = list(combinations("abcd", 2))


@pytest.fixture(scope="module")
def read_page(browser, varied, once):
    """Returns a function that gives a case's results, its rows of ranks.tsv, and what its page shows."""
    context = browser.new_context()

    def read(name, criterion, folder):
        results = varied[name] if criterion == "auroc" else with_settings(varied[name], criteria=[criterion])
        with report_page(context, results, folder) as page:
            shown = page.evaluate(READ_PAGE, PAIRS)
        ranks = results.ranks[results.ranks["criterion"] == criterion].set_index("measure")
        return results, ranks, shown

    yield lambda name, criterion: once(f"{name}-{criterion}", partial(read, name, criterion))
    context.close()


def expected_standings(ranks, margin):
    has_advice = ranks["recommended"].any()
    standings = {}
    for measure, row in ranks.iterrows():
        if row["recommended"]:
            standings[measure] = "recommended"
        elif row["shortlist"]:
            standings[measure] = (
                "as good" if has_advice and row["behind_at_most"] <= margin else "could be best"
            )
        else:
            standings[measure] = (
                "slightly behind" if ranks["value"].max() - row["value"] <= margin else "behind"
            )
    return standings


def margin_of(criterion):
    return 0.002 if criterion == "partial_auroc" else 0.02


@pytest.mark.parametrize("case", CASES, ids="-".join)
def test_both_tables_give_the_values_and_standings_of_ranks_tsv(read_page, case):
    _, ranks, shown = read_page(*case)
    standings = expected_standings(ranks, margin_of(case[1]))
    assert {measure: cells[0] for measure, cells in shown["table"].items()} == standings
    for measure, row in ranks.iterrows():
        assert shown["table"][measure][3].split("\n") == [
            f"{row['value']:.3f}",
            f"{row['low']:.3f} to {row['high']:.3f}",
        ]
    for measure, cells in shown["picture"].items():
        assert cells == [standings[measure], *shown["table"][measure][3].split("\n")]
    assert sorted(shown["curves"]) == sorted(shown["picture"])


@pytest.mark.parametrize("case", CASES, ids="-".join)
def test_the_headline_says_what_the_table_says(read_page, case):
    _, ranks, shown = read_page(*case)
    standings = {measure: cells[0] for measure, cells in shown["table"].items()}
    assert 2 <= len(shown["headline"]) <= 5
    assert all(len(text.split()) <= 30 for text, _ in shown["headline"])
    first, first_names = shown["headline"][0]
    assert first.startswith("Use") == ("recommended" in standings.values())
    if first.startswith("Use"):
        row = ranks.loc[first_names[0]]
        assert row["recommended"]
        assert f"its {TITLES[case[1]]} is {row['value']:.3f}" in first
        bound = re.search(r"([\d.]+) behind the best", first)
        assert 0 <= (float(bound[1]) if bound else 0) - row["behind_at_most"] < 0.001
        assert ("may be up to" in first) == (row["behind_at_most"] > margin_of(case[1]))
    claims = {
        "as good": {"as good", "could be best"} if "could also" in shown["headline"][1][0] else {"as good"},
        "could also be the best": {"as good", "could be best"},
        "only slightly behind": {"slightly behind"},
        "behind, by": {"behind"},
    }
    for text, names in shown["headline"][1:]:
        for phrase, allowed in claims.items():
            if phrase in text:
                assert {standings[name] for name in names} <= allowed
    for name in {name for _, names in shown["headline"] for name in names}:
        assert ranks.at[name, "same_as"] in set(ranks.loc[shown["curves"], "same_as"])


@pytest.mark.parametrize("case", CASES, ids="-".join)
def test_the_cards_agree_with_the_shortlist_and_explain_a_single_comparison(read_page, case):
    results, ranks, shown = read_page(*case)
    differences = results.differences.set_index(["criterion", "a", "b"]).loc[case[1]]
    times_beaten = Counter()
    for pair, card in zip(PAIRS, shown["cards"], strict=True):
        if "same ranking" in card["heading"]:
            assert differences.loc[pair, "difference"] == 0
            continue
        assert card["heading"].endswith(f"by {TITLES[case[1]]}")
        higher, lower = sorted(pair, key=lambda measure: ranks.at[measure, "rank"])
        assert card["pills"][:2] == [shown["table"][measure][0] for measure in (higher, lower)]
        row = differences.loc[pair]
        stated = float(re.search(r"The difference is (\S+)", card["text"])[1])
        assert stated == pytest.approx(abs(row["difference"]), abs=0.0006)
        differs_alone = row["low"] > 0 or row["high"] < 0
        is_better = re.match(f"{higher} is (slightly )?better than {lower} ", card["heading"])
        if is_better:
            times_beaten[lower] += 1
            assert differs_alone
            assert bool(is_better[1]) == (abs(row["difference"]) <= margin_of(case[1]))
        else:
            assert card["heading"].startswith("Neither")
        assert ("Taken alone" in card["text"]) == (differs_alone and not is_better)
        if not is_better and ranks.at[higher, "shortlist"] != ranks.at[lower, "shortlist"]:
            assert "is still behind, because" in card["text"]
    assert [times_beaten[measure] for measure in ranks.index] == (ranks["rank_low"] - 1).tolist()


@pytest.mark.parametrize("case", CASES, ids="-".join)
def test_a_card_and_the_table_give_one_verdict_on_whole_curves(read_page, case):
    results, _, shown = read_page(*case)
    pairs = results.comparison.pairs.set_index(["test", "a", "b"]).loc[results.tests[0]]
    reference = next(measure for measure, cells in shown["table"].items() if not cells[-3])
    for pair, card in zip(PAIRS, shown["cards"], strict=True):
        verdict = card["pills"][-1] if card["pills"] else "the same"
        assert ("different" in verdict) == (pairs.loc[pair, "p_value"] <= 0.05)
        assert (verdict.startswith("equivalent") or verdict == "the same") == pairs.loc[pair, "equivalent"]
        if reference in pair:
            other = next(measure for measure in pair if measure != reference)
            assert shown["table"][other][-3] == verdict


@pytest.mark.parametrize("case", CASES, ids="-".join)
def test_a_table_of_scores_meets_no_broken_sentence_and_no_linguists_word(read_page, case):
    text = read_page(*case)[2]["text"].replace("candidates.tsv", "")
    assert re.findall(r"(?i)candidate|n-best|collocation|\b(?:nan|none|undefined)\b(?! \w)|[{}]", text) == []


def test_the_cases_cover_every_verdict(read_page):
    shown = [read_page(*case)[2] for case in CASES]
    assert len({cells[0] for each in shown for cells in each["table"].values()}) == 5
    cards = " ".join(card["text"] for each in shown for card in each["cards"])
    for phrase in ("same ranking", "is better than", "slightly better", "Taken alone", "Neither"):
        assert phrase in cards


def test_a_card_follows_the_leading_criterion_where_auroc_says_the_opposite(read_page):
    assert read_page("bad_top", "auroc")[2]["cards"][0]["heading"].startswith("a is better than b")
    assert read_page("bad_top", "precision_at_40")[2]["cards"][0]["heading"].startswith("b is better than a")
