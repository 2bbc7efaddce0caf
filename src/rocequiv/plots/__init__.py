"""Plots. Each draws on the Axes passed in and returns its Artists; none touches pyplot."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rocequiv.plots.curves import plot_rates, plot_rates_by_threshold, plot_roc
    from rocequiv.plots.distributions import plot_score_distributions
    from rocequiv.plots.matrix import plot_confusion_matrix
    from rocequiv.plots.parts import Artists
    from rocequiv.plots.precision import plot_n_best, plot_precision_recall
    from rocequiv.plots.proximity import plot_proximity
    from rocequiv.plots.ranks import plot_ranks
    from rocequiv.plots.tau import plot_tau, plot_tau_difference
    from rocequiv.plots.tree import plot_bundles, plot_dendrogram

__all__ = [
    "Artists",
    "plot_bundles",
    "plot_confusion_matrix",
    "plot_dendrogram",
    "plot_n_best",
    "plot_precision_recall",
    "plot_proximity",
    "plot_ranks",
    "plot_rates",
    "plot_rates_by_threshold",
    "plot_roc",
    "plot_score_distributions",
    "plot_tau",
    "plot_tau_difference",
]

_MODULES = ("parts", "tree", "proximity", "curves", "distributions", "matrix", "precision", "ranks", "tau")


def __getattr__(name: str) -> Any:
    # On first use, so that `rocequiv.plots.colours` loads without Matplotlib.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = (import_module(f"{__name__}.{module}") for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return list(__all__)
