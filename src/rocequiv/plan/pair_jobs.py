"""The jobs of the rule `pair`: one job per pair, or one per block of pairs."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from rocequiv._base.files import digest
from rocequiv.plan.blocks import Block, band, blocks
from rocequiv.plan.scorers import PlannedScore

BLOCK = "block"


class PairJobs:
    """A job's wildcards are two tokens, or `block` and its rows and columns with a digest of its scorers.

    Either says all that the job does, so a cluster node need not know the block size. A job of a block
    keeps at most `held` scorers in memory.
    """

    def __init__(self, scores: Sequence[PlannedScore], pairs_per_job: int, held: int) -> None:
        self._scores = scores
        self._size = pairs_per_job
        self._held = held
        self._by_token = {score.token: score for score in scores}
        self._listed: dict[Path | None, list[str]] = {}

    def jobs(self, folder: Path | None = None) -> list[str]:
        """Blocks that an earlier run left in the stage's `folder` are kept where they still fit."""
        if folder not in self._listed:  # the folder fills while the run goes on
            self._listed[folder] = self._single_pairs() if self._size == 1 else self._blocks(folder)
        return self._listed[folder]

    def work(self, a: str, b: str) -> dict[str, Any]:
        """The job's scorers, and its pairs as positions among them. LookupError if it is another run's."""
        if a != BLOCK:
            scores = [self._by_token[a], self._by_token[b]]
            pairs = [(0, 1)]
        else:
            top, bottom, left, right = map(int, b.split("-")[:4])
            block = Block(range(top, bottom), range(left, right))
            if self._label(block) != b:
                raise KeyError(b)
            place = {number: i for i, number in enumerate(block.scorers())}
            scores = [self._scores[number] for number in place]
            pairs = [(place[i], place[j]) for i, j in block.pairs()]
        names = [score.name for score in scores]
        return {"names": names, "measure": [score.token for score in scores], "pairs": pairs}

    def _single_pairs(self) -> list[str]:
        by_name = sorted(self._scores, key=lambda score: score.name)
        return [f"{a.token}/{b.token}" for a, b in combinations(by_name, 2)]

    def _blocks(self, folder: Path | None) -> list[str]:
        made = {path.stem for path in (folder / BLOCK).glob("*.json")} if folder else set()
        bands = {tuple(label.split("-")[:2]) for label in made}

        def finished(rows: range) -> bool:
            return (str(rows.start), str(rows.stop)) in bands and any(
                self._label(block) in made for block in band(rows, self._size)
            )

        cut = blocks(len(self._scores), self._size, self._held, finished)
        return [f"{BLOCK}/{self._label(block)}" for block in cut]

    def _label(self, block: Block) -> str:
        tokens = [self._scores[number].token for number in block.scorers()]
        corners = block.rows.start, block.rows.stop, block.columns.start, block.columns.stop
        return "-".join([*map(str, corners), digest(tokens)])
