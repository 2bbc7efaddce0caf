"""The settings of the combined classifier."""

from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from rocequiv._base.options import Count, Factor, Flag, Options, setting
from rocequiv.clustering.options import ClusterOptions
from rocequiv.equivalence import TestOptions
from rocequiv.equivalence.effects import DEFAULT_MARGIN
from rocequiv.equivalence.multiplicity import ALPHA
from rocequiv.roc.inputs import check_integer

Transform = Literal["ranks", "normal"]
Selection = Literal["representatives", "groups", "spearman", "random", "all", "bundles"]
Learner = Literal["logistic", "network"]
TRANSFORMS = get_args(Transform)
LEARNERS = get_args(Learner)
SELECTIONS = get_args(Selection)[:-1]  # always compared; bundles, which depend on the margin, only if chosen


@dataclass(frozen=True, kw_only=True)
class CombineOptions(Options):
    """The section `combine` of the configuration."""

    section: ClassVar[str] = "combine"

    enabled: Flag = setting(False, "Whether the workflow builds the classifier; the library ignores it.")
    folds: Count = setting(5, "The number of folds in the cross-validation.", ge=2)
    transform: Transform = setting("normal", "Whether scores enter the learners as ranks or normal scores.")
    selection: Selection = setting("representatives", "The measures of the model that is saved.")
    learner: Learner = setting("network", "The learner of the model that is saved.")
    hidden_units: int = setting(5, "The size of the network's one hidden layer.", ge=1, le=1000)
    penalty: Factor = setting(1.0, "The weight of the L2 penalty in both learners.")
    iterations: Count = setting(300, "The most steps that the network's optimiser takes.")


@dataclass(frozen=True, kw_only=True)
class SelectionSettings:
    """How measures are compared and clustered; see `compare` and `cluster`.

    `seed` also draws the folds, the random measures and the network's first weights.
    """

    method: str = "antoch_paired"
    test_options: TestOptions | None = None
    alpha: float = ALPHA
    groups: int = ClusterOptions.groups
    linkage: str = ClusterOptions.linkage
    adjust: str = ClusterOptions.adjust
    seed: int = TestOptions.seed
    margin: float = DEFAULT_MARGIN

    def __post_init__(self) -> None:
        check_integer("seed", self.seed, 0)
