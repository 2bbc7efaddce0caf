"""The settings of the tree and its cuts."""

from dataclasses import dataclass
from typing import Literal, get_args

from rocequiv._base.options import Count, Options, setting
from rocequiv.equivalence.multiplicity import Adjustment

Linkage = Literal["complete", "single", "average", "weighted"]
LINKAGES = get_args(Linkage)


@dataclass(frozen=True)
class ClusterOptions(Options):
    linkage: Linkage = setting("complete", "The distance between two clusters.")
    groups: Count = setting(8, "The number of groups, a coarser cut than the classes.")
    adjust: Adjustment = setting("none", "The adjustment of the p-values at which the tree is cut.")
