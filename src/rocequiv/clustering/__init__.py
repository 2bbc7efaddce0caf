"""From the p-values of all pairs to a tree, equivalence classes and groups."""

from rocequiv.clustering.classes import Clustering, cluster
from rocequiv.clustering.options import LINKAGES
from rocequiv.clustering.tree import Tree

__all__ = ["LINKAGES", "Clustering", "Tree", "cluster"]
