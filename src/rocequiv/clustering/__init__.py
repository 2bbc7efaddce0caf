"""Build a tree, equivalence classes and groups from the p-values of all pairs."""

from rocequiv.clustering.classes import Clustering, cluster
from rocequiv.clustering.tree import Tree

__all__ = ["Clustering", "Tree", "cluster"]
