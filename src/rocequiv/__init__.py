"""Compare many scorers by their ROC curves.

The public names load on first use, so that a command or a job imports only what it needs.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from rocequiv.moved import EarlierNames

if TYPE_CHECKING:
    from rocequiv.choice import bundle, rank
    from rocequiv.clustering import Clustering, cluster
    from rocequiv.equivalence import Comparison, RocTestResult, compare, roc_test, roc_test_unpaired
    from rocequiv.errors import InputError
    from rocequiv.measures import score
    from rocequiv.roc import Confusion, RocCurve, rate, roc_curve

__version__ = "0.1.0"

__all__ = [
    "Clustering",
    "Comparison",
    "Confusion",
    "InputError",
    "RocCurve",
    "RocTestResult",
    "bundle",
    "cluster",
    "compare",
    "rank",
    "rate",
    "roc_curve",
    "roc_test",
    "roc_test_unpaired",
    "score",
]

_HOMES = {
    "clustering": ("Clustering", "cluster"),
    "equivalence": ("Comparison", "RocTestResult", "compare", "roc_test", "roc_test_unpaired"),
    "choice": ("bundle", "rank"),
    "errors": ("InputError",),
    "measures": ("score",),
    "roc": ("Confusion", "RocCurve", "rate", "roc_curve"),
}

sys.meta_path.append(EarlierNames())


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"rocequiv.{module}"), name)
    raise AttributeError(f"module 'rocequiv' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
