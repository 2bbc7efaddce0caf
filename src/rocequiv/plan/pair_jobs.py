"""The jobs of the rule `pair`: a pair each, or a block each."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from rocequiv.files import digest
from rocequiv.plan.blocks import blocks, pairs_in
from rocequiv.plan.scorers import PlannedScore

BLOCK = "block"


class PairJobs:
    """A job's wildcards are two tokens, or `block` and a range of pairs with a digest of its scorers.

    Either says all that the job does, so a cluster node need not know the block size.
    """

    def __init__(self, scores: Sequence[PlannedScore], pairs_per_job: int) -> None:
        self._scores, self._size = scores, pairs_per_job
        self._by_token = {score.token: score for score in scores}

    def jobs(self) -> list[str]:
        if self._size == 1:
            return [
                f"{a.token}/{b.token}" for a, b in combinations(sorted(self._scores, key=lambda s: s.name), 2)
            ]
        return [f"{BLOCK}/{self._label(block)}" for block in blocks(len(self._scores), self._size)]

    def work(self, a: str, b: str) -> dict[str, Any]:
        """The job's scorers, and its pairs as positions among them. LookupError if it is another run's."""
        if a != BLOCK:
            scores, pairs = [self._by_token[a], self._by_token[b]], [(0, 1)]
        elif self._label(block := range(*map(int, b.split("-")[:2]))) == b:
            pairs = pairs_in(block)
            place = {number: i for i, number in enumerate(sorted({n for pair in pairs for n in pair}))}
            scores, pairs = (
                [self._scores[number] for number in place],
                [(place[i], place[j]) for i, j in pairs],
            )
        else:
            raise KeyError(b)
        return {"names": [s.name for s in scores], "measure": [s.token for s in scores], "pairs": pairs}

    def _label(self, block: range) -> str:
        needed = sorted({number for pair in pairs_in(block) for number in pair})
        return f"{block.start}-{block.stop}-{digest([self._scores[number].token for number in needed])}"
