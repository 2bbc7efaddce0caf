"""The tests by name."""

from collections.abc import Mapping, Sequence
from importlib import import_module

from rocequiv.equivalence.record import PairTest

_MODULES = (
    "rocequiv.equivalence.antoch_paired",
    "rocequiv.equivalence.antoch",
    "rocequiv.equivalence.nbest",
    "rocequiv.equivalence.delong",
    "rocequiv.equivalence.venkatraman",
)

TESTS: Mapping[str, PairTest] = {test.name: test for test in (import_module(name).TEST for name in _MODULES)}
METHODS = tuple(TESTS)
HYPOTHESES = {name: test.hypothesis for name, test in TESTS.items()}


def why_no_weights(name: str) -> str:
    """Why this test is not valid with sampling weights, as a sentence."""
    return f"The test {name} is not valid with sampling weights, because {TESTS[name].no_weights}."


def tests_for_weights(tests: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The tests to run on rows with sampling weights, and a sentence for each test that is left out.

    If none is valid, the default test takes their place.
    """
    kept = [name for name in tests if not TESTS[name].no_weights]
    ending = "It is left out." if kept else f"{METHODS[0]} is run in its place."
    reasons = {name: f"{why_no_weights(name)} {ending}" for name in tests if name not in kept}
    return kept or [METHODS[0]], reasons
