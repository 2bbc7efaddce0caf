"""The settings of the combined classifier."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import ClassVar

from rocequiv.corpus.settings import Settings
from rocequiv.equivalence import TestOptions
from rocequiv.roc.inputs import check_integer

TRANSFORMS = ("ranks", "normal")
SELECTIONS = ("representatives", "groups", "spearman", "random", "all")
LEARNERS = ("logistic", "network")


@dataclass(frozen=True, kw_only=True)
class CombineOptions(Settings):
    """The section `combine` of the configuration.

    Attributes
    ----------
    enabled : whether the workflow builds the classifier; the library ignores it
    folds : the number of stratified folds
    transform : scores enter the learners as "ranks" or as "normal" scores
    selection, learner : which of the compared models is `combined`, and is saved
    hidden_units : the size of the network's one hidden layer
    penalty : the weight of the L2 penalty in both learners
    iterations : the most steps that the network's optimiser takes
    """

    section: ClassVar[str] = "combine"

    enabled: bool = False
    folds: int = 5
    transform: str = "normal"
    selection: str = "representatives"
    learner: str = "network"
    hidden_units: int = 5
    penalty: float = 1.0
    iterations: int = 300

    def __post_init__(self) -> None:
        self._check_choice("enabled", (True, False))
        self._check_choice("transform", TRANSFORMS)
        self._check_choice("selection", SELECTIONS)
        self._check_choice("learner", LEARNERS)
        self._check_whole("folds", 2)
        self._check_whole("hidden_units", 1, 1000)
        self._check_whole("iterations", 1)
        penalty = self.penalty
        if isinstance(penalty, bool) or not isinstance(penalty, Real) or not 0 < penalty < math.inf:
            self._refuse("penalty", "a number above 0")


@dataclass(frozen=True, kw_only=True)
class SelectionSettings:
    """How measures are compared and clustered; see `compare` and `cluster`. `seed` also draws the
    folds, the random measures and the network's first weights."""

    method: str = "antoch_paired"
    test_options: TestOptions | None = None
    alpha: float = 0.05
    groups: int = 8
    linkage: str = "complete"
    adjust: str = "none"
    seed: int = 0

    def __post_init__(self) -> None:
        check_integer("seed", self.seed, 0)
