import pytest

from rocequiv._base.errors import InputError
from rocequiv.measures import REGISTRY, SETS, formula_measures, get_measure, select
from rocequiv.measures.registry import COMMON_NAMES

EVERYTHING = {"has_counts": True, "has_contexts": True}
NO_CONTEXTS = {"has_counts": True, "has_contexts": False}


def ids(selection):
    return [measure.id for measure in selection.measures]


def test_the_sets():
    assert {name: len(members) for name, members in SETS.items()} == {
        "pecina": 84,
        "modern": 25,
        "all": 110,
        "baselines": 2,
    }
    assert [REGISTRY[id].number for id in SETS["pecina"]] == [*range(1, 83), None, None]
    assert len(ids(select(["pecina", "log_dice", "npmi", "delta_p_y_given_x", "lrc"], **EVERYTHING))) == 88


def test_every_name_means_one_measure():
    for measure in REGISTRY.values():
        for name in (measure.id, *measure.aliases):
            assert get_measure(name.upper()) is measure
            assert name.casefold() not in SETS


@pytest.mark.parametrize(
    ("alias", "id"),
    [
        ("Dice", "normalized_expectation"),
        ("logDice", "log_dice"),
        ("yulle_q", "yule_q"),
        ("T-score", "t_score"),
    ],
)
def test_aliases(alias, id):
    assert get_measure(alias).id == id


@pytest.mark.parametrize("name", ["MI", "log_likelihood", "z.score", "fisher", "chi.squared", "mi_like"])
def test_names_that_differ_between_tools_are_refused(name):
    with pytest.raises(InputError, match="Unknown measure"):
        get_measure(name)


@pytest.mark.parametrize(
    ("typo", "meant"), [("jacard", "jaccard"), ("yulle_", "yule_q"), ("pecna", "pecina")]
)
def test_an_unknown_name_gets_a_suggestion(typo, meant):
    with pytest.raises(InputError, match=f"Unknown measure '{typo}'. Did you mean '{meant}'"):
        select([typo], **EVERYTHING)


def test_order_is_kept_and_repeats_are_dropped():
    chosen = ids(select(["npmi", "dice", "MODERN", "normalized_expectation"], **EVERYTHING))
    assert chosen == ["npmi", "normalized_expectation", *(id for id in SETS["modern"] if id != "npmi")]


def test_a_set_leaves_out_what_the_input_cannot_support():
    selection = select(["pecina"], **NO_CONTEXTS)
    assert (*ids(selection), *selection.left_out) == SETS["pecina"]
    assert len(selection.measures) == 55 and "needs contexts" in selection.left_out["context_entropy"]
    nothing = select(["all"], has_counts=False, has_contexts=False)
    assert not nothing.measures and "needs counts" in nothing.left_out["pmi"]


def test_an_unsupported_name_is_an_error_even_beside_its_set():
    with pytest.raises(InputError, match="'context_entropy' needs contexts"):
        select(["pecina", "context_entropy"], **NO_CONTEXTS)
    with pytest.raises(InputError, match="'pmi' needs counts"):
        select(["pmi"], has_counts=False, has_contexts=False)


def test_formulas_are_always_selected():
    own = formula_measures({"First": "a", "Second": "b"})
    assert ids(select(["second", "pmi"], formulas=own, **NO_CONTEXTS)) == ["Second", "pmi", "First"]
    with pytest.raises(InputError, match="'First' needs counts"):
        select([], formulas=own, has_counts=False, has_contexts=False)


def test_two_measures_cannot_share_a_name():
    with pytest.raises(InputError, match="Two different measures are named 'x'"):
        select([*formula_measures({"x": "a"}), *formula_measures({"x": "b"})], **NO_CONTEXTS)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("chi2", "chi_squared"), ("LLR", "log_likelihood_ratio"), ("ΔP", "delta_p_y_given_x")],
)
def test_a_common_name_leads_to_its_measure(typed, meant):
    assert COMMON_NAMES.keys() <= REGISTRY.keys()
    with pytest.raises(InputError, match=f"Did you mean '{meant}'"):
        get_measure(typed)
