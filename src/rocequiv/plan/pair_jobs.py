"""The jobs of the rule `pair`: a pair each, or a block each."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

from rocequiv.errors import InputError
from rocequiv.plan.blocks import blocks, pairs_in
from rocequiv.plan.scorers import PlannedScore
from rocequiv.plan.stage import Stage, digest

BLOCK = "block"


class PairJobs:
    """A job's wildcards are two tokens, or `block` and a range of pairs with a digest of its scorers.

    Either says all that the job does, so a cluster node need not know the block size.
    """

    def __init__(self, stage: Stage, curves: Stage, scores: Sequence[PlannedScore]) -> None:
        self.stage, self._curves, self._scores = stage, curves, scores
        self._by_token = {score.token: score for score in scores}
        self._work = lru_cache(maxsize=1024)(self._find_work)

    def outputs(self, pairs_per_job: int) -> list[str]:
        if pairs_per_job == 1:
            by_name = sorted(self._scores, key=lambda score: score.name)
            jobs = [(a.token, b.token) for a, b in combinations(by_name, 2)]
        else:
            jobs = [(BLOCK, self._label(block)) for block in blocks(len(self._scores), pairs_per_job)]
        return [self.stage.path(f"{a}/{b}.json") for a, b in jobs]

    def inputs(self, wildcards: Any) -> list[str]:
        return [self._curves.path(f"{score.token}.npz") for score in self._work(wildcards.a, wildcards.b)[0]]

    def key(self, wildcards: Any) -> str:
        scores, pairs = self._work(wildcards.a, wildcards.b)
        return self.stage.key(names=[s.name for s in scores], tokens=[s.token for s in scores], pairs=pairs)

    def size(self, wildcards: Any) -> tuple[int, int]:
        """The numbers of scorers and of pairs in a job."""
        scores, pairs = self._work(wildcards.a, wildcards.b)
        return len(scores), len(pairs)

    def _label(self, block: range) -> str:
        needed = sorted({number for pair in pairs_in(block) for number in pair})
        return f"{block.start}-{block.stop}-{digest([self._scores[number].token for number in needed])}"

    def _find_work(self, a: str, b: str) -> tuple[list[PlannedScore], list[tuple[int, int]]]:
        """The job's scorers, and its pairs as positions among them."""
        if a != BLOCK:
            return [self._by_token[a], self._by_token[b]], [(0, 1)]
        block = range(*map(int, b.split("-")[:2]))
        if self._label(block) != b:
            raise InputError(f"The block {b} belongs to another list of measures. Start the run again.")
        pairs = pairs_in(block)
        position = {number: i for i, number in enumerate(sorted({n for pair in pairs for n in pair}))}
        return [self._scores[number] for number in position], [(position[i], position[j]) for i, j in pairs]
