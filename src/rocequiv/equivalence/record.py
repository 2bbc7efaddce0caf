"""All that the schema, the plan, the figures and the report know about one test."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from rocequiv.equivalence.options import TestOptions
from rocequiv.equivalence.result import RocTestResult
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.equivalence.transformation import Transformation


@dataclass(frozen=True, kw_only=True)
class PairTest:
    """A test of two scorers on the same candidates.

    Attributes
    ----------
    run : gives the result for a pair whose rankings differ
    hypothesis, symbol : the null hypothesis in words, and the statistic's name
    description : follows the test's name in a paper's methods; a template over the fields of `TestOptions`
    note : what a reader of its result should know
    seconds : roughly what a pair of so many rows costs
    null : where p comes from; a permutation test's p has a floor, and holds in small samples too
    compares : what is equal under the null
    caveat : why the findings should not rest on this test alone
    own_choices : what this project chose where the test's source is silent
    tau : for a test that has one, the quantile transformation of one scorer against another
    no_weights : why the test is not valid with sampling weights; empty if it is
    """

    name: str
    run: Callable[[Pair], RocTestResult]
    hypothesis: str
    symbol: str
    description: str
    note: str = ""
    seconds: Callable[[int, TestOptions], float] = lambda rows, options: 1e-8 * rows
    null: Literal["quadratic", "normal", "permutation"] = "normal"
    compares: Literal["curves", "areas"] = "curves"
    caveat: str = ""
    own_choices: tuple[str, ...] = ()
    tau: Callable[[Scorer, Scorer], Transformation | None] | None = None
    no_weights: str = "it was not written for them"
