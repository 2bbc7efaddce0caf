"""The library's functions for one pair of scorers."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rocequiv._base.errors import InputError
from rocequiv.equivalence.effects import EffectSize, effect
from rocequiv.equivalence.options import TestOptions
from rocequiv.equivalence.pairwise import check_method, check_takes_weights, run_test
from rocequiv.equivalence.registry import TESTS
from rocequiv.equivalence.result import RocTestResult, TauProcess
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.roc.inputs import (
    as_labels,
    as_scores,
    as_weights,
    check_aligned,
    check_class_sizes,
    check_index,
)
from rocequiv.roc.ordering import in_order
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.resampling import Resamples


def make_scorers(
    y_true: ArrayLike,
    scores: Mapping[str, Any],
    options: TestOptions,
    *,
    pos_label: Any,
    resample: bool,
    dependence: Any = None,
    sample_weight: Any = None,
    row_key: ArrayLike | None = None,
) -> list[Scorer]:
    """Validate, rank, and put the rows in an order of their own, so that the caller's cannot matter."""
    check_index(y_true, dependence)
    check_aligned(y_true=y_true, **{f"score {name}": values for name, values in scores.items()})
    labels = as_labels(y_true, pos_label=pos_label)
    check_class_sizes(labels)
    weights = as_weights(sample_weight, y_true)
    rankings = [Ranking.of(labels, as_scores(values, name), weights) for name, values in scores.items()]
    rankings, units = in_order(rankings, dependence, row_key)
    draws = None
    if resample:
        draws = Resamples(rankings[0].labels, options.resamples, options.seed, dependence=units)
    return [
        Scorer(name, ranking, options, draws.curves(ranking) if draws else None, units)
        for name, ranking in zip(scores, rankings, strict=True)
    ]


def _pair(y_true: ArrayLike, a: ArrayLike, b: ArrayLike, options: TestOptions, **how: Any) -> Pair:
    return Pair(*make_scorers(y_true, {"a": a, "b": b}, options, **how))


def roc_test(
    y_true: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    *,
    method: str = "antoch_paired",
    pos_label: Any = None,
    dependence: Any = None,
    sample_weight: Any = None,
    options: TestOptions | None = None,
    **settings: Any,
) -> RocTestResult:
    """Test whether two scores of the same candidates have the same ROC curve.

    Parameters
    ----------
    y_true : labels; any but 0/1, -1/1 and booleans need `pos_label`
    a, b : scores, larger meaning positive. NaN ranks below everything
    method : "antoch_paired", "antoch", "nbest", "venkatraman", or "delong" (equal areas only)
    dependence : each row's unit, such as its patient; or a DataFrame of one or two such columns, such as a
        bigram's words. The p-value then holds for other units. A row without a unit stands alone. "antoch"
        ignores this, and "venkatraman" allows for the column with fewer degrees of freedom
    sample_weight : each row's sampling weight, which is 1 / its chance of being in the sample. The curves of
        the whole list are then compared. "antoch" and "venkatraman" are not valid with weights
    options, **settings : see `TestOptions`; a keyword such as `grid=128` overrides `options`

    Returns
    -------
    A `RocTestResult`, which does not depend on the order of the rows.

    Examples
    --------
    >>> roc_test([0, 0, 1, 1], [1, 3, 2, 4], [10, 30, 20, 40]).status
    'identical'
    """
    check_method(method)
    options = (options or TestOptions()).updated(settings)
    pair = _pair(
        y_true,
        a,
        b,
        options,
        pos_label=pos_label,
        dependence=dependence,
        sample_weight=sample_weight,
        resample=False,
    )
    return run_test(pair, method)


def effect_size(
    y_true: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    *,
    pos_label: Any = None,
    dependence: Any = None,
    sample_weight: Any = None,
    row_key: ArrayLike | None = None,
    options: TestOptions | None = None,
    **settings: Any,
) -> EffectSize:
    """The area between two curves with its upper bound, the AUROC difference and Spearman's rho.

    See `compare` for `row_key`.
    """
    options = (options or TestOptions()).updated(settings)
    pair = _pair(
        y_true,
        a,
        b,
        options,
        pos_label=pos_label,
        dependence=dependence,
        sample_weight=sample_weight,
        resample=True,
        row_key=row_key,
    )
    return effect(pair)


def tau_process(
    y_true: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    *,
    method: str = "antoch_paired",
    pos_label: Any = None,
    dependence: Any = None,
    sample_weight: Any = None,
    options: TestOptions | None = None,
    **settings: Any,
) -> TauProcess:
    """tau_0 and tau_1 of a against b, with a simultaneous band for their difference.

    The band is asymptotic, has the level `confidence` and comes from the test's own covariance.
    Raises `InputError` where this direction of the test is undefined.
    """
    tau = TESTS[method].tau if method in TESTS else None
    if tau is None:
        names = " and ".join(name for name, test in TESTS.items() if test.tau)
        raise InputError(f"Only {names} have a tau process, not {method!r}.")
    options = (options or TestOptions()).updated(settings)
    pair = _pair(
        y_true,
        a,
        b,
        options,
        pos_label=pos_label,
        dependence=dependence,
        sample_weight=sample_weight,
        resample=False,
    )
    check_takes_weights(pair, method)
    found = tau(pair.a, pair.b)
    if found is None:
        raise InputError(
            f"{method} is undefined for a against b: the classes do not overlap after trimming, "
            "or scores there are infinite or constant."
        )
    scale = "score" if method == "antoch" else "rank / n"
    tau0, tau1 = (values * found.unit for values in found.tau)
    sigma = found.process.sigma
    units = found.process.units
    if units:  # a sum over two grouping columns may have negative eigenvalues
        spectrum, vectors = np.linalg.eigh(sigma)
        sigma = (vectors * spectrum.clip(0)) @ vectors.T
    band = _band(sigma, options, pair.rng("band")) * found.unit * units.widening(options.confidence)
    return TauProcess(
        position=found.position,
        fpr=found.fpr,
        tau0=tau0,
        tau1=tau1,
        difference=tau0 - tau1,
        band=band,
        x_label=f"first {scale}",
        y_label=f"second {scale}",
    )


def _band(sigma: np.ndarray, options: TestOptions, rng: np.random.Generator) -> np.ndarray:
    """Pointwise standard errors times the quantile of the largest standardised deviation."""
    errors = np.sqrt(np.maximum(sigma.diagonal(), 0))
    varying = errors > 1e-6 * errors.max()
    if not varying.any():
        return errors
    correlation = sigma[np.ix_(varying, varying)] / np.outer(errors[varying], errors[varying])
    spectrum, vectors = np.linalg.eigh(correlation)
    # Unlike the eigenvectors, the symmetric root does not depend on the signs that a processor gives them.
    root = (vectors * np.sqrt(spectrum.clip(0))) @ vectors.T
    paths = rng.standard_normal((options.draws, len(spectrum))) @ root
    largest = np.sort(np.abs(paths).max(axis=1))
    return errors * largest[math.ceil(options.confidence * options.draws) - 1]
