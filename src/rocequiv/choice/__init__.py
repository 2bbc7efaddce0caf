"""Which scorer to use: ranks with a shortlist, bundles of curves that lie together, and breakdowns."""

from rocequiv.choice.breakdown import break_down
from rocequiv.choice.bundles import bundle
from rocequiv.choice.ranks import rank, rank_differences

__all__ = ["break_down", "bundle", "rank", "rank_differences"]
