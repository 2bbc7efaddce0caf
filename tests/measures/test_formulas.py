import math
import re

import numpy as np
import pandas as pd
import pytest
from measures.table_samples import TABLE_MEASURES, cells, dense_tables

from rocequiv._base.errors import InputError
from rocequiv.measures import REGISTRY, formula_measures, orient, score, select

TABLE = cells([(4, 6, 16, 74)])


def values(formula, counts=TABLE):
    return score(counts, formula_measures({"own": {"formula": formula}})).own


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a / sqrt(E)", 4 / math.sqrt(2)),
        ("a^2 + b", 22),
        ("-a ** 2", -16),
        ("2^3^2", 512),
        ("  f1 * f2\n / N - f", -2),
        ("R2 + C2 + D", 90 + 80 + 200),
        ("max(a, c, b) - min(b, 5)", 11),
        ("lg(c) + log2(a) + log10(N) + ln(exp(1)) + log(1) + log1p(0)", 9),
        ("abs(a - b) * sign(a - b) + lgamma(a)", math.log(6) - 2),
        ("1 / 0", math.inf),
        ("9**9**9", math.inf),
        ("0 * ln(0)", math.nan),
        ("(-a)^0.5", math.nan),
    ],
)
def test_arithmetic(formula, expected):
    np.testing.assert_allclose(values(formula), [expected])


def test_the_catalogues_formulas_are_what_is_computed():
    counts = dense_tables(50, 1000) + 1
    in_words = re.compile(r"!|Oij|E12|E21|_cost|hypergeometric|interval")
    plain = [id for id in TABLE_MEASURES if not in_words.search(REGISTRY[id].formula)]
    assert len(plain) == 69
    for id, computed in score(counts, plain).items():
        np.testing.assert_allclose(values(REGISTRY[id].formula, counts), computed, 1e-9, err_msg=id)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("open('x')", "unknown function 'open'"),
        ("np.log(a)", "unknown function 'np.log'"),
        ("a.real", "attribute access is not allowed: a.real"),
        ("a[0]", "indexing"),
        ("a > b", "a comparison"),
        ("a if b else c", "a condition"),
        ("a % b", "this operator is not allowed: a % b"),
        ("not a", "this operator"),
        ("[a for a in b]", "anything but arithmetic"),
        ("sqrt(*a)", "anything but arithmetic"),
        ("0,5 * a", "a comma"),
        ("'a'", "not a real number"),
        ("True", "not a real number"),
        ("2j", "not a real number"),
        ("9" * 400, "too large"),
        ("n + 1", "unknown variable 'n'"),
        ("log(a, 2)", "log takes one argument, not 2"),
        ("max(a)", "two or more"),
        ("sqrt(a, out=b)", "no named arguments"),
        ("2a", "cannot read"),
        ("a +", "cannot read"),
        ("a\0", "cannot read"),
        ("a # b", "'#'"),
        ("", "needs a formula"),
        (None, "needs a formula"),
        ("a+" * 600 + "a", "at most 1000"),
        ("-" * 999 + "a", "100 operations deep"),
        ("(" * 400 + "a" + ")" * 400, "too many nested"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_anything_else_is_refused_by_name(formula, message):
    with pytest.raises(InputError, match=f"^Formula 'own': .*{re.escape(message)}"):
        values(formula)


@pytest.mark.parametrize("name", ["pmi", "PMI", "dice", "pecina", "label", "N", "w1", "", 7])
def test_taken_names_are_refused(name):
    with pytest.raises(InputError, match="name"):
        formula_measures({name: "a"})


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ({"formula": "a", "direction": "up"}, "'higher' or 'lower'"),
        ({"formla": "a"}, "Did you mean 'formula'"),
    ],
)
def test_bad_definitions(definition, message):
    with pytest.raises(InputError, match=message):
        formula_measures({"own": definition})


def test_names_are_free_text_and_directions_count():
    own = formula_measures({"../50% <b>": {"formula": "a", "direction": "lower"}, "příliš": "2"})
    assert orient(score(TABLE, own), own).to_dict("list") == {"../50% <b>": [-4], "příliš": [2]}
    assert formula_measures(None) == formula_measures({}) == ()


SOME = pd.DataFrame({"f": [30, 10, 4], "f1": [100, 300, 8], "f2": [200, 400, 16], "N": 1024 * 1000})


def test_formulas_build_on_measures_on_columns_and_on_one_another():
    own = formula_measures({"both": "weighted - lm", "weighted": "PMI * log(f)", "turned": "-lm"}, ["lm"])
    found = score(SOME.assign(lm=[1.0, 2.0, np.nan]), own)
    weighted = np.log2(SOME["f"] * SOME["N"] / SOME["f1"] / SOME["f2"]) * np.log(SOME["f"])
    np.testing.assert_allclose(found["weighted"], weighted)
    np.testing.assert_allclose(found["both"], weighted - [1, 2, np.nan])
    assert score(pd.DataFrame({"lm": [3.0, 4.0]}), own[2])["turned"].tolist() == [-3, -4]


def test_a_long_chain_of_formulas_is_worked_out_once_a_link():
    chain = {"x0": "f"} | {f"x{n + 1}": f"(x{n} + x{n}) / 2 + 1" for n in range(400)}
    assert score(SOME, formula_measures(chain)[-1])["x400"].tolist() == [430, 410, 404]


@pytest.mark.parametrize(
    ("formulas", "message"),
    [
        ({"x": "y + 1", "y": "z * pmi", "z": "x"}, "cycle: '.' uses '.' uses '.' uses '.'"),
        ({"x": "x"}, "cycle: 'x' uses 'x'"),
        ({"x": "log_dise"}, "Did you mean 'log_dice'"),
    ],
)
def test_a_cycle_or_an_unknown_measure_is_named(formulas, message):
    with pytest.raises(InputError, match=message):
        formula_measures(formulas)


def test_a_formula_of_a_context_measure_needs_contexts():
    with pytest.raises(InputError, match="needs contexts"):
        score(SOME, formula_measures({"x": "pmi - left_context_entropy"}))


def test_the_baselines_stand_apart_and_yield_their_names():
    assert score(SOME, "baselines").iloc[2].tolist() == pytest.approx([np.log2(128_000), np.log2(64_000)])
    assert "first_word_rarity" not in score(SOME)
    own = formula_measures({"first_word_rarity": "f", "twice": "2 * first_word_rarity"})
    chosen = select("baselines", has_counts=True, has_contexts=False, formulas=own).measures
    assert score(SOME, chosen)[["first_word_rarity", "twice"]].iloc[0].tolist() == [30, 60]
