"""Tests of whether two ROC curves, measured on the same candidates, are equal."""

from rocequiv.equivalence.api import effect_size, roc_test, tau_process
from rocequiv.equivalence.comparison import Comparison, compare
from rocequiv.equivalence.effects import EffectSize
from rocequiv.equivalence.null import critical_value, log10_survival
from rocequiv.equivalence.options import TestOptions
from rocequiv.equivalence.registry import METHODS
from rocequiv.equivalence.result import RocTestResult, TauProcess
from rocequiv.equivalence.unpaired import roc_test_unpaired

__all__ = [
    "METHODS",
    "Comparison",
    "EffectSize",
    "RocTestResult",
    "TauProcess",
    "TestOptions",
    "compare",
    "critical_value",
    "effect_size",
    "log10_survival",
    "roc_test",
    "roc_test_unpaired",
    "tau_process",
]
