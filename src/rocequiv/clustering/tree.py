"""The tree of scorers under the distance 1 - p."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv.clustering.options import LINKAGES

Floats = NDArray[np.float64]

_LN10 = math.log(10)
_RESOLUTION = 2.0**-53  # 1 - p cannot tell a smaller p from 0
# Processors were seen to differ by about a thousandth of these.
_RELATIVE_ROUNDING = 1e-9
_ABSOLUTE_ROUNDING = 1e-11


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """A binary tree in SciPy's numbering: leaves 0..n-1, and merge i makes node n + i.

    Attributes
    ----------
    names : the leaves, sorted
    children : shape (n - 1, 2), lowest merge first; the child with the best AUROC comes first
    """

    names: tuple[str, ...]
    children: NDArray[np.intp]

    @property
    def leaf_order(self) -> list[int]:
        n = len(self.names)
        order = []
        pending = [2 * n - 2]
        while pending:
            node = pending.pop()
            if node < n:
                order.append(node)
            else:
                pending.extend(self.children[node - n, ::-1].tolist())
        return order

    def partition(self, parts: int) -> NDArray[np.intp]:
        """Each leaf's part when the highest merges are undone, numbered from 1 in leaf order."""
        n = len(self.names)
        top = np.arange(2 * n - 1)
        for merge in reversed(range(n - parts)):
            top[self.children[merge]] = top[n + merge]
        numbers = {node: i for i, node in enumerate(dict.fromkeys(top[self.leaf_order].tolist()), start=1)}
        return np.array([numbers[node] for node in top[:n].tolist()])

    def _newick(self, of_merges: Floats) -> str:
        heights = [0.0] * len(self.names) + of_merges.tolist()
        texts = [_newick_label(name) for name in self.names]
        for children in self.children.tolist():
            height = heights[len(texts)]
            texts.append("(" + ",".join(f"{texts[c]}:{height - heights[c]!r}" for c in children) + ")")
        return texts[-1] + ";\n"


@dataclass(frozen=True, eq=False)
class Tree(Hierarchy):
    """The tree of one test's p-values. `log10_p` holds each merge's height as log10 p."""

    log10_p: Floats

    @property
    def heights(self) -> Floats:
        """Each merge's height as 1 - p."""
        return 0.0 - np.expm1(self.log10_p * _LN10)

    def newick(self, *, log: bool = False) -> str:
        """The tree with branch lengths in 1 - p, or with `log` in -log10 p."""
        return self._newick(0.0 - self.log10_p if log else self.heights)


@dataclass(frozen=True, eq=False)
class AreaTree(Hierarchy):
    """The complete-linkage tree of the areas between curves. `heights` holds each merge's area."""

    heights: Floats

    @classmethod
    def of(cls, names: Sequence[str], areas: Floats, auroc: Floats) -> "AreaTree":
        """As `build_tree`, which under complete linkage needs only the order of the distances."""
        tree = build_tree(names, -areas, areas == 0, auroc, "complete")
        return cls(tree.names, tree.children, 0.0 - tree.log10_p)

    def cut(self, area: float) -> NDArray[np.intp]:
        """Each leaf's part, such that no two curves in one are farther apart than this."""
        return self.partition(1 + int(np.count_nonzero(self.heights > area)))

    def newick(self) -> str:
        return self._newick(self.heights)


def _newick_label(name: str) -> str:
    # Unquoted, an underscore would be read as a space.
    return name if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", name) else "'" + name.replace("'", "''") + "'"


def _near_ties_made_equal(values: Floats) -> Floats:
    """Give values that differ by rounding alone the lowest of them, so that no processor can reorder them."""
    order = np.argsort(values)
    ascending = values[order]
    tolerance = _RELATIVE_ROUNDING * np.abs(ascending[1:]) + _ABSOLUTE_ROUNDING
    starts_run = np.append(True, np.diff(ascending) > tolerance)
    result = np.empty(len(values))
    result[order] = ascending[starts_run][starts_run.cumsum() - 1]
    return result


def build_tree(
    names: Sequence[str], log10_p: Floats, identical: NDArray[np.bool_], auroc: Floats, linkage: str
) -> Tree:
    """Link sorted names, given one value per pair in the order of `itertools.combinations`.

    Identical rankings merge first, and equal or nearly equal distances in the order of the names.
    """
    from scipy.cluster import hierarchy

    if linkage not in LINKAGES:
        raise InputError(f"linkage must be one of {', '.join(LINKAGES)}, not {linkage!r}.")
    log10_p = np.where(identical, log10_p, _near_ties_made_equal(log10_p))
    if linkage in ("complete", "single"):
        # These depend only on the order of the distances, which log p keeps where 1 - p rounds to 1.
        order = np.lexsort((~identical, -log10_p))
        merges = hierarchy.linkage(np.argsort(order).astype(np.float64), linkage)
        heights = log10_p[order[merges[:, 2].astype(np.intp)]]
    else:
        distances = np.where(identical, 0.0, np.maximum(-np.expm1(log10_p * _LN10), 1e-300))
        merges = hierarchy.linkage(distances, linkage)
        heights = np.log1p(-np.minimum(merges[:, 2], 1 - _RESOLUTION)) / _LN10 + 0.0
    children = merges[:, :2].astype(np.intp)
    best = [(-float(area), name) for area, name in zip(auroc, names, strict=True)]
    for row in children:
        row[:] = sorted(row, key=best.__getitem__)
        best.append(best[row[0]])
    return Tree(tuple(names), children, heights)
