"""The column `drawn` of an annotation sheet: how its sample was drawn, and the weights that follow.

Every row repeats the whole record, so that it survives sorting and any file format. A cell reads

    500 of 13990 / seed 0 / blind / examples 3 / top / row 17 / new 500 / list 1a2b3c4d / rounds … / chance …

The sheets of version 0.1.0 end after `examples`.
"""

import hashlib
import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.questions import Ambiguous, Answer, Question
from rocequiv._base.text import counted

_START = re.compile(r"(\d{1,9}) of (\d{1,12}) / seed (\d{1,40}) / (blind|with scores) / examples (\d{1,2})")
_REST = re.compile(
    r" / (even|top) / row (\d{1,9}) / new (\d{1,9}) / list (\S+) / rounds (\S+) / chance (\S+)"
)
# Annotators skip a few rows that they cannot judge. More gaps than this may depend on the label.
_FEW_GAPS = 2
_FEW_GAPS_SHARE = 0.05
_FEWEST_SAMPLED = 20  # fewer rows cannot stand for the rest of a list
_IMPROBABLE = 1e-4


@dataclass(frozen=True)
class Round:
    """After this round, the sheet holds each row whose random number is below `even` or `top` * its share.

    `filled` is the share of the round's new rows that were labelled.
    """

    even: float
    top: float
    filled: float = 1.0


@dataclass(frozen=True)
class Draw:
    """What all rows of a sheet share. Its first `new` rows are to be labelled; the others already were."""

    sample: int
    population: int
    seed: int
    blind: bool
    examples: int
    design: str = "even"
    new: int = 0
    fingerprint: str = ""  # of the whole list
    rounds: tuple[Round, ...] = ()  # empty for a sheet of version 0.1.0

    def cell(self, row: int, chance: float, earlier: float) -> str:
        """`chance` is that of being on this sheet, and `earlier` that of having been labelled before it."""
        if self.blind:  # a high chance tells that some measure ranks the row high
            chances = self._masked(struct.pack(">dd", chance, earlier), row).hex()
        else:
            chances = f"{chance!r}:{earlier!r}"
        rounds = ",".join(f"{each.even!r}:{each.top!r}:{each.filled!r}" for each in self.rounds)
        parts = [
            f"{self.sample} of {self.population}",
            f"seed {self.seed}",
            "blind" if self.blind else "with scores",
            f"examples {self.examples}",
            self.design,
            f"row {row}",
            f"new {self.new}",
            f"list {self.fingerprint}",
            f"rounds {rounds}",
            f"chance {chances}",
        ]
        return " / ".join(parts)

    def chances_in(self, text: str, row: int) -> tuple[float, float]:
        if self.blind:
            return struct.unpack(">dd", self._masked(bytes.fromhex(text), row))
        chance, earlier = map(float, text.split(":"))
        return chance, earlier

    def _masked(self, content: bytes, row: int) -> bytes:
        mask = hashlib.shake_128(f"{self.seed} {row}".encode()).digest(len(content))
        return bytes(a ^ b for a, b in zip(content, mask, strict=True))


@dataclass(frozen=True)
class _Row:
    draw: Draw
    number: int = 0
    chance: float = 1.0
    earlier: float = 0.0


def _parsed(cell: str) -> _Row | None:
    """None for a cell that is no record, as in a row that the user has added."""
    start = _START.match(cell)
    if not start:
        return None
    draw = Draw(int(start[1]), int(start[2]), int(start[3]), start[4] == "blind", int(start[5]))
    if start.end() == len(cell):
        return _Row(draw)
    try:
        rest = _REST.fullmatch(cell, start.end())
        if not rest:
            raise ValueError(cell)
        rounds = tuple(Round(*map(float, each.split(":"))) for each in rest[5].split(","))
        draw = replace(draw, design=rest[1], new=int(rest[3]), fingerprint=rest[4], rounds=rounds)
        chance, earlier = draw.chances_in(rest[6], int(rest[2]))
        if not (0 <= earlier <= 1 and 1e-12 < chance <= 1):
            raise ValueError(cell)
    except (ValueError, TypeError, struct.error):
        raise InputError(
            f"The column 'drawn' of the sheet was edited in the cell that begins {cell[:70]!r}. "
            "Copy that column back from the sheet as it was written."
        ) from None
    return _Row(draw, int(rest[2]), chance, earlier)


class FilledSheet:
    """A sheet, known from the `drawn` cells of all its labelled rows, before any filter has dropped some.

    `draw` is None if the cells record no single draw.
    """

    def __init__(self, cells: Iterable[str]) -> None:
        rows = [(cell, _parsed(cell.strip())) for cell in cells]
        numbered = {cell: row for cell, row in rows if row and row.number}  # a repeated row counts once
        self._rows = [*numbered.items(), *((cell, row) for cell, row in rows if cell not in numbered)]
        self._drawn = [row for _, row in self._rows if row]
        self.draw = _one_draw({row.draw for row in self._drawn})

    @property
    def filled(self) -> float:
        """The share of the newest round's rows that have a label."""
        assert self.draw
        if not self.draw.rounds:
            return min(len(self._drawn) / self.draw.sample, 1)
        return len(self._new_rows) / max(self.draw.new, 1)

    @property
    def _new_rows(self) -> set[int]:
        return {row.number for row in self._drawn if row.number <= row.draw.new}

    def weights(self, *, gaps_are_random: bool = False) -> dict[str, float] | None:
        """For each cell, the candidates of the whole list that its row stands for.

        None if this is no sample. A row that the user has added stands for itself.
        """
        if not self.draw:
            return None
        if not gaps_are_random:
            self._require_few_gaps(self.draw)
        certain = {cell for cell, row in self._rows if not row or row.earlier == 1}
        weights = dict.fromkeys(certain, 1.0)
        sampled = [(cell, row) for cell, row in self._rows if row and cell not in certain]
        if len(sampled) < min(_FEWEST_SAMPLED, self.draw.new):
            raise InputError(
                f"Only {len(sampled):,} of the rows that were drawn have a label, too few to stand for the "
                "whole list. Check that this is the file that you filled in, and fill in more from the top."
            )
        if any(each.top for each in self.draw.rounds):
            filled = self.filled
            for cell, row in sampled:
                weights[cell] = 1 / (row.earlier + (row.chance - row.earlier) * filled)
        else:
            # Equal chances are known exactly from the counts, which is better than from the threshold.
            rest = self.draw.population - (len(self._rows) - len(sampled))
            count = min(len(sampled), self.draw.sample)  # sheets that were pasted together overlap
            weights |= {cell: max(rest / count, 1) for cell, _ in sampled}
        return weights if set(weights.values()) != {1.0} else None

    def _require_few_gaps(self, draw: Draw) -> None:
        """The top of a shuffled sheet is a random sample. Rows that an annotator picked are not."""
        if draw.rounds:
            reached = max(self._new_rows, default=0)
            gaps = reached - len(self._new_rows)
        elif draw.blind:  # shuffled, but without the rows' numbers
            return
        else:  # sorted by frequency
            reached = draw.sample
            gaps = reached - len(self._drawn)
        if gaps > max(_FEW_GAPS, _FEW_GAPS_SHARE * reached):
            cause = (
                f"The sheet has no label in {gaps:,} of its first {counted(reached, 'row')}. "
                "Only a sheet that is filled in from the top is a random sample, so best fill in the gaps."
            )
            answers = [Answer("the rows were skipped at random", {"input.unlabelled": "left_out"})]
            # After a long empty end, the annotator has stopped, and those rows are not negative.
            if (gaps / reached) ** max(draw.new - reached, 0) > _IMPROBABLE:
                answers.append(Answer("an empty label means negative", {"input.unlabelled": "negative"}))
            else:
                cause += " If an empty label means negative, write 0 into the rows that you have seen."
            raise Ambiguous([Question(cause, answers)])

    def summary(self) -> dict[str, Any] | None:
        """The entry `sample` of summary.json."""
        if not self.draw:
            return None
        keys = ("sample", "population", "seed", "blind", "examples")
        return {key: getattr(self.draw, key) for key in keys} | {
            "labelled": len(self._rows),
            "design": "top" if any(each.top for each in self.draw.rounds) else "even",
            "rounds": max(len(self.draw.rounds), 1),
            "labelled_beforehand": sum(not row or row.earlier == 1 for _, row in self._rows),
        }


def _one_draw(draws: set[Draw]) -> Draw | None:
    if len(draws) <= 1:
        return next(iter(draws), None)
    if any(map(_needs_chances, draws)):
        raise InputError(
            "The rows come from different sheets, as the column 'drawn' shows, so their weights are unknown. "
            "Use the newest sheet alone. To add to a sheet, draw further rows with --preset annotate."
        )
    if len({(draw.population, draw.seed) for draw in draws}) > 1:
        return None
    # Even samples of one list under one seed lie inside one another, so together they are the largest.
    largest = max(draws, key=lambda draw: draw.sample)
    is_blind = all(draw.blind for draw in draws)
    examples = min(draw.examples for draw in draws)
    return Draw(largest.sample, largest.population, largest.seed, is_blind, examples)


def _needs_chances(draw: Draw) -> bool:
    return draw.design == "top" or len(draw.rounds) > 1 or (bool(draw.rounds) and draw.new < draw.sample)
