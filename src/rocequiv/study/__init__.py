"""Many analyses, one answer: pooling over data sets, and a study's results."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rocequiv.study.pooling import pooled_test
    from rocequiv.study.results import Study

__all__ = ["Study", "pooled_test"]


def __getattr__(name: str) -> Any:
    # Planning reads only the files' names, and needs no SciPy.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{'results' if name == 'Study' else 'pooling'}"), name)
