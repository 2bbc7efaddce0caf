"""The rule for the recommendation, near-identical sets, and the forecast for more labels."""

import advice
import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from rocequiv import InputError, rank
from rocequiv.choice.advice import Recommendation, preferred, recommend


def advised(rows, **options):
    table = pd.DataFrame(rows, index=["value", "shortlist", "behind_at_most"]).T
    table = table.astype({"value": float, "shortlist": bool, "behind_at_most": float})
    return recommend(table, criterion="auroc", margin=0.02, **options)


def recommendation(ranks, criterion="auroc"):
    return Recommendation.from_json(ranks.facts[criterion]["recommendation"])


MEASURES = {
    "exotic": (0.800, True, 0.010),
    "known": (0.795, True, 0.015),
    "twin": (0.794, True, 0.016),
    "steady": (0.793, False, 0.012),
    "noisy": (0.785, True, 0.050),
    "poor": (0.700, False, 0.150),
    "poor twin": (0.699, False, 0.150),
    "worst": (0.600, False, 0.250),
    "unknown": (0.500, False, 0.350),
}
KNOWN = ["known", "steady", "noisy", "poor", "poor twin", "worst"]
SETS = {name: name for name in MEASURES} | {"twin": "known", "poor twin": "poor"}


def test_each_measure_gets_its_place_in_the_advice():
    found = advised(MEASURES, prefer=KNOWN, sets=SETS)
    assert (found.status, found.leader, found.recommended) == ("settled", "exotic", "known")
    assert (found.behind, found.behind_at_most) == pytest.approx((0.005, 0.015))
    assert (found.near_identical, found.as_good, found.undecided) == (["twin"], ["exotic"], ["noisy"])
    assert list(found.avoid.items()) == [("worst", pytest.approx(0.2)), ("poor", pytest.approx(0.1))]
    assert found.slightly_behind == {"steady": pytest.approx(0.007)}
    assert found.same_as == SETS


@pytest.mark.parametrize("prefer", [[], ["steady"], ["noisy"]])
def test_the_leader_stays_unless_a_preferred_one_is_shortlisted_and_within_half_the_margin(prefer):
    assert advised(MEASURES, prefer=prefer).recommended == "exotic"


def test_a_set_is_shown_under_a_preferred_member_but_never_hides_the_recommended_one():
    assert advised(MEASURES, prefer=["poor twin"], sets=SETS).same_as["poor"] == "poor twin"
    found = advised(MEASURES, prefer=["steady"], sets=SETS | {"steady": "exotic"})
    assert found.same_as["steady"] == found.recommended == "exotic"


def test_a_choice_that_needs_contexts_comes_with_the_best_that_needs_counts_alone():
    simple = ["steady", "noisy", "poor"]
    assert advised(MEASURES, prefer=["poor"], counts_only=simple).counts_only == "steady"
    assert advised(MEASURES, prefer=["noisy"], counts_only=simple).counts_only == "noisy"
    assert advised(MEASURES, counts_only=["exotic", *simple]).counts_only is None
    assert advised(MEASURES, counts_only=simple, needs_more=["twin"]).counts_only is None


def test_too_few_units_give_no_recommendation_unless_the_loss_is_small_anyway():
    wide = {"a": (0.8, True, 0.2), "b": (0.7, True, 0.4)}
    assert (advised(wide, df=3).status, advised(wide, df=3).recommended) == ("few_units", None)
    assert advised(wide, df=30).status == "open"
    assert advised({"a": (0.8, True, 0.01), "b": (0.8, True, 0.01)}, df=3).status == "settled"


def test_prefer_takes_aliases_and_refuses_a_misspelling():
    assert preferred(["PMI", "mine", "t_score"], ["pmi", "mine", "log_dice"]) == ["pmi", "mine"]
    assert preferred(None, ["pmi", "mine"]) == ["pmi"]
    with pytest.raises(InputError, match="mien"):
        rank([0, 1] * 5, {"mine": range(10), "pmi": range(10)}, prefer=["mien"])


def test_near_identical_sets_hold_only_pairs_that_correlate_enough():
    """Neighbours in this chain correlate enough and its ends do not, so single linkage would be wrong."""
    rng = np.random.default_rng(0)
    labels = np.arange(2000) % 2
    base = rng.normal(size=2000) + labels
    step = rng.normal(size=2000)
    scores = pd.DataFrame({f"s{k}": base + 0.03 * k * step for k in range(5)}).assign(reverse=-base)
    table = rank(labels, scores)
    sets = table.groupby("same_as")["measure"].agg(list)
    assert 3 <= len(sets) < 6
    for members in sets:
        assert all(spearmanr(scores[a], scores[b]).statistic >= 0.999 for a in members for b in members)


@pytest.mark.parametrize("draw", [advice.independent_cases, advice.sixty_patients])
def test_the_recommended_measures_bound_holds(draw):
    assert advice.bound_holds(draw, 100) >= 0.94


def test_the_forecast_from_a_quarter_of_the_example_is_near_the_truth():
    assert 0.75 <= np.median(advice.forecast_ratios(3)) <= 1.25


def two_equal_scores(rows, seed=0):
    """Their AUROCs are exactly equal, as the second half of the rows is the first with the scores swapped."""
    rng = np.random.default_rng(seed)
    labels = np.arange(rows // 2) % 2
    a, b = rng.normal(size=(2, rows // 2)) + labels
    return np.tile(labels, 2), {"a": np.append(a, b), "b": np.append(b, a)}


def test_the_labels_that_are_asked_for_do_bring_the_bound_to_the_margin(analysed):
    first = recommendation(analysed(*two_equal_scores(600)))
    more = first.more_labels
    assert (first.status, more.labelled, more.unit_factor) == ("open", 600, None)
    second = recommendation(analysed(*two_equal_scores(600 + more.further, seed=1)))
    assert second.behind_at_most == pytest.approx(0.02, rel=0.1)


def test_when_patients_differ_only_more_patients_can_help(analysed):
    labels, scores = two_equal_scores(80)
    rows = np.repeat(np.arange(80), 20)
    more = recommendation(
        analysed(labels[rows], pd.DataFrame(scores).iloc[rows], dependence=rows)
    ).more_labels
    assert more.further is None
    assert more.least_bound > 0.02

    labels, scores = two_equal_scores(2 * round(40 * more.unit_factor), seed=1)
    assert recommendation(analysed(labels, scores)).behind_at_most == pytest.approx(0.02, rel=0.25)


def test_the_example_recommends_chi_squared():
    found = advice.recommendation_for("example")
    assert (found["recommended"], found["leader"]) == ("chi_squared", "fifth_sokal_sneath")
    assert len(found["near_identical"]) == 7
    assert "pmi" in found["slightly_behind"]
    assert next(iter(found["avoid"])) == "joint_probability"


@pytest.mark.parametrize("language", ["de", "fr", "it"])
def test_parseme_gets_a_recommendation_without_a_filter(reference_file, language):
    reference_file(f"parseme/{language}-dev.cupt.xz")
    assert advice.recommendation_for(language)["recommended"] is not None
