"""What each test decides about each pair, and whether its p-value is only an upper bound."""

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv.equivalence.multiplicity import rejected
from rocequiv.equivalence.registry import TESTS
from rocequiv.equivalence.result import LOG10_FLOOR
from rocequiv.results.run import Results

_ROUNDING = 1e-9


def pair_decisions(results: Results, test: str) -> pd.DataFrame:
    """The test's rows of pairs.tsv, with four more columns.

    `rejected` is the decision, after `clustering.adjust`. `at_most` says that p is an upper bound, and
    `ab_at_most` and `ba_at_most` say the same of the test's two directions.
    """
    pairs = results.comparison.pairs
    pairs = pairs[pairs["test"] == test]
    settings = results.settings
    floor = smallest_log10_p(results, test)
    ab_at_most = _is_at(floor, pairs["log10_p_ab"])
    ba_at_most = _is_at(floor, pairs["log10_p_ba"])
    mean_of_directions = (pairs["log10_p_ab"] + pairs["log10_p_ba"]) / 2
    is_mean = np.abs((pairs["log10_p"] - mean_of_directions).to_numpy(np.float64)) < _ROUNDING
    return pairs.assign(
        rejected=rejected(pairs["log10_p"].to_numpy(), settings["alpha"], settings["clustering"]["adjust"]),
        at_most=_is_at(floor, pairs["log10_p"]) | (is_mean & (ab_at_most | ba_at_most)),
        ab_at_most=ab_at_most,
        ba_at_most=ba_at_most,
    )


def smallest_log10_p(results: Results, test: str) -> float:
    """A simulated p-value cannot fall below 1 / (draws + 1)."""
    options = results.test_options
    if TESTS[test].null == "permutation":
        return -math.log10(options.permutations + 1)
    if TESTS[test].null != "quadratic":
        return LOG10_FLOOR
    is_simulated = options.null_distribution == "montecarlo"
    smallest = -math.log10(options.draws + 1) if is_simulated else LOG10_FLOOR
    if test == "antoch":  # it allows for no dependence, so its p is not referred to Student's t
        return smallest
    return results.units.students_step(smallest)


def _is_at(floor: float, log10_p: pd.Series) -> NDArray[np.bool_]:
    return log10_p.to_numpy(np.float64) <= floor + _ROUNDING
