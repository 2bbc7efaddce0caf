"""The tests by name."""

from collections.abc import Mapping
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
