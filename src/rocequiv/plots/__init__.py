"""Plots. Each draws on the Axes passed in and returns its Artists; none touches pyplot."""

from rocequiv.plots.curves import plot_rates, plot_rates_by_threshold, plot_roc
from rocequiv.plots.distributions import plot_score_distributions
from rocequiv.plots.matrix import plot_confusion_matrix
from rocequiv.plots.parts import Artists
from rocequiv.plots.precision import plot_n_best, plot_precision_recall
from rocequiv.plots.tau import plot_tau, plot_tau_difference

__all__ = [
    "Artists",
    "plot_confusion_matrix",
    "plot_n_best",
    "plot_precision_recall",
    "plot_rates",
    "plot_rates_by_threshold",
    "plot_roc",
    "plot_score_distributions",
    "plot_tau",
    "plot_tau_difference",
]
