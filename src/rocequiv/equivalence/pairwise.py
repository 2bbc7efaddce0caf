"""Everything that is computed for one pair, as plain rows."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv.equivalence import delong
from rocequiv.equivalence.effects import EffectSize, effect
from rocequiv.equivalence.registry import HYPOTHESES, METHODS, TESTS, why_no_weights
from rocequiv.equivalence.result import SMALL_CLASS, RocTestResult
from rocequiv.equivalence.scorer import Pair

TEST_COLUMNS = (
    "test",
    "a",
    "b",
    "statistic",
    "log10_p",
    "critical_value",
    "status",
    "log10_p_ab",
    "log10_p_ba",
    "statistic_ba",
    "fpr_low",
    "fpr_high",
)
EFFECT_COLUMNS = tuple(field.name for field in fields(EffectSize))


def check_method(method: str) -> None:
    if method not in METHODS:
        hint = did_you_mean(str(method), METHODS)
        raise InputError(f"Unknown test {method!r}; the tests are {', '.join(METHODS)}.{hint}")


def check_takes_weights(pair: Pair, method: str) -> None:
    """Raise an InputError if the pair has sampling weights and the test is not valid with them."""
    if pair.units.weights is not None and TESTS[method].no_weights:
        raise InputError(why_no_weights(method))


def run_test(pair: Pair, method: str) -> RocTestResult:
    """One test's result, with its null hypothesis in words."""
    result = _outcome(pair, method)
    tested = "nbest" if result.status == "fallback_nbest" else method
    return replace(result, null_hypothesis=HYPOTHESES[tested])


def _outcome(pair: Pair, method: str) -> RocTestResult:
    check_takes_weights(pair, method)
    if pair.identical:
        critical = delong.test(pair).critical_value if method == "delong" else 0.0
        return RocTestResult(method, 0.0, 0.0, critical, "identical")
    result = pair.shared(TESTS[method].run)
    if result.status == "ok" and min(pair.a.ranking.effective_sizes) < SMALL_CLASS:
        return replace(result, status="small_sample")
    return result


def pair_rows(pair: Pair, methods: Sequence[str], *, effects: bool = True) -> list[tuple[Any, ...]]:
    """One row per test: `TEST_COLUMNS`, then `EFFECT_COLUMNS` if asked for, then the design effect."""
    effect_sizes = tuple(vars(effect(pair)).values()) if effects else ()
    rows = []
    for method in methods:
        found = _outcome(pair, method)
        fpr_low, fpr_high = found.fpr_range
        of_the_test = (
            method,
            pair.a.name,
            pair.b.name,
            found.statistic,
            found.log10_pvalue,
            found.critical_value,
            found.status,
            found.log10_pvalue_ab,
            found.log10_pvalue_ba,
            found.statistic_ba,
            fpr_low,
            fpr_high,
        )
        rows.append((*of_the_test, *effect_sizes, found.design_effect))
    return rows
