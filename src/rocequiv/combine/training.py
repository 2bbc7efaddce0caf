"""Everything that learns from labels. It is handed the training rows and sees no others."""

import threading
import warnings
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv.choice.bundles import area_tree
from rocequiv.clustering import Clustering, cluster
from rocequiv.clustering.tree import build_tree
from rocequiv.combine.model import Layer, Model
from rocequiv.combine.options import CombineOptions, SelectionSettings
from rocequiv.combine.scale import Floats, RankScale
from rocequiv.equivalence import TestOptions, compare
from rocequiv.equivalence.scorer import Scorer
from rocequiv.roc import RocCurve
from rocequiv.roc.ranking import Ranking, typical_weight
from rocequiv.roc.units import INDEPENDENT, Units

SMALL_CLASS = 20

# Fitting changes warning filters and thread limits, which belong to the whole process.
_FITTING = threading.Lock()


class Training:
    """Chooses measures and fits learners on one set of labelled rows. `stream` numbers its random draws."""

    def __init__(
        self,
        labels: NDArray[np.bool_],
        columns: Mapping[str, Floats],
        options: CombineOptions,
        settings: SelectionSettings,
        stream: int,
        units: Units = INDEPENDENT,
    ) -> None:
        rankings = {name: Ranking.of(labels, values, units.weights) for name, values in columns.items()}
        self._rankings = {name: ranking for name, ranking in rankings.items() if len(ranking.values) > 1}
        if not self._rankings:
            raise InputError("Nothing to combine: every measure is constant on the training candidates.")
        self._labels = labels
        self._options = options
        self._settings = settings
        self._units = units
        self._columns = {name: columns[name] for name in self._rankings}
        self._scales = {name: RankScale.fit(values, units.weights) for name, values in self._columns.items()}
        self._draw_seed, self._weight_seed = np.random.SeedSequence([settings.seed, stream]).generate_state(2)
        self._clustering: Clustering | None = None
        self._models: dict[tuple[tuple[str, ...], str], Model] = {}

    @cached_property
    def best_first(self) -> list[str]:
        """The measures that vary, by falling AUROC and then by name."""
        return sorted(self._rankings, key=lambda name: (-self._rankings[name].auroc, name))

    @property
    def best_by_precision(self) -> str:
        """The measure with the highest average precision."""
        return max(self.best_first, key=lambda name: RocCurve(self._rankings[name]).average_precision)

    def choose(self, selection: str) -> tuple[str, ...]:
        """The measures of one of SELECTIONS, sorted by name."""
        names = list(self._rankings)
        if selection == "all" or len(names) == 1:
            return tuple(names)
        if selection == "bundles":
            tree = area_tree(
                [Scorer(name, ranking, TestOptions()) for name, ranking in self._rankings.items()]
            )
            return self._best_of_each(dict(zip(names, tree.cut(self._settings.margin).tolist(), strict=True)))
        self._clustering = self._clustering or self._cluster()
        table = self._clustering.table
        size = len(self._clustering.representatives)
        if selection == "random":
            drawn = np.random.default_rng(self._draw_seed).permutation(len(names))[:size]
            return tuple(names[index] for index in sorted(drawn))
        if selection == "spearman":
            part_of = dict(zip(names, self._spearman_clusters(size).tolist(), strict=True))
        else:
            parts = table["group" if selection == "groups" else "class"]
            part_of = dict(zip(table["measure"], parts, strict=True))
        return self._best_of_each(part_of)

    def _best_of_each(self, part_of: Mapping[str, int]) -> tuple[str, ...]:
        best: dict[int, str] = {}
        for name in self.best_first:
            best.setdefault(part_of[name], name)
        return tuple(sorted(best.values()))

    def fit(self, measures: tuple[str, ...], learner: str) -> Model:
        if (measures, learner) not in self._models:
            transform = self._options.transform
            scales = {name: self._scales[name] for name in measures}
            inputs = np.column_stack([s.apply(self._columns[name], transform) for name, s in scales.items()])
            estimator = fit_estimator(
                inputs, self._labels, learner, self._options, int(self._weight_seed), self._units.weights
            )
            self._models[measures, learner] = Model(scales, transform, layers_of(estimator))
        return self._models[measures, learner]

    def _cluster(self) -> Clustering:
        settings = self._settings
        pairs = compare(
            self._labels,
            self._columns,
            method=settings.method,
            options=settings.test_options,
            effects=False,
            dependence=self._units,
        )
        return cluster(
            pairs,
            alpha=settings.alpha,
            adjust=settings.adjust,
            groups=settings.groups,
            linkage=settings.linkage,
        )

    def _spearman_clusters(self, size: int) -> NDArray[np.intp]:
        """Cluster on 1 - |rho|, by letting |rho| stand where the tree expects p."""
        ranks = np.array([ranking.midranks() for ranking in self._rankings.values()])
        covariance = np.cov(ranks, aweights=self._units.weights, ddof=0)
        spread = np.sqrt(covariance.diagonal())
        correlations = (covariance / np.outer(spread, spread))[np.triu_indices(len(ranks), 1)]
        # Rounded so that the order of a sum cannot decide between equal distances.
        rho = np.abs(correlations).round(12).clip(1e-12, 1)
        auroc = np.array([ranking.auroc for ranking in self._rankings.values()])
        tree = build_tree(list(self._rankings), np.log10(rho), rho == 1, auroc, self._settings.linkage)
        return tree.partition(size)


def fit_estimator(
    inputs: Floats,
    labels: NDArray[np.bool_],
    learner: str,
    options: CombineOptions,
    seed: int,
    weights: Floats | None = None,
) -> Any:
    """A fitted scikit-learn classifier."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression
    from sklearn.neural_network import MLPClassifier
    from threadpoolctl import threadpool_limits

    if weights is not None:
        # They then add up to the effective size, so that the penalty is weighed against what the rows tell.
        weights = weights / typical_weight(weights)
    if learner == "logistic":
        estimator = LogisticRegression(solver="newton-cholesky", tol=1e-8)
        if "alpha" in estimator.get_params():  # from scikit-learn 1.10, in place of its inverse
            estimator.set_params(alpha=options.penalty)
        else:
            estimator.set_params(C=1 / options.penalty)
    else:
        # On a handful of candidates the full penalty takes every weight to 0, and leaves a random ranking.
        relief = min(1, np.bincount(labels, weights).min() / SMALL_CLASS)
        estimator = MLPClassifier(
            (options.hidden_units,),
            activation="logistic",
            solver="lbfgs",
            alpha=options.penalty * relief,
            max_iter=options.iterations,
            max_fun=50 * options.iterations,
            random_state=seed,
        )
    # With one thread the weights do not depend on the number of cores.
    with _FITTING, threadpool_limits(1), warnings.catch_warnings():
        if learner == "network":  # stopping after `iterations` is intended
            warnings.simplefilter("ignore", ConvergenceWarning)
        return estimator.fit(inputs, labels, sample_weight=weights)


def layers_of(estimator: Any) -> tuple[Layer, ...]:
    if hasattr(estimator, "coefs_"):
        return tuple(zip(estimator.coefs_, estimator.intercepts_, strict=True))
    return ((estimator.coef_.T, estimator.intercept_),)
