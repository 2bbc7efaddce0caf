"""One scorer, and one pair of them, with the work that tests and pairs share."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import numpy as np

from rocequiv.equivalence.options import TestOptions
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import INDEPENDENT, Units, with_shared_weights

T = TypeVar("T")


@dataclass(eq=False)
class _Sharing:
    _derived: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False, repr=False)

    def shared(self, build: Callable[[Self], T]) -> T:
        """`build(self)`, computed once. Two threads may both compute it; their results are equal."""
        if build not in self._derived:
            self._derived[build] = build(self)
        return self._derived[build]


@dataclass(eq=False)
class Scorer(_Sharing):
    """A ranking under given settings. What depends on it alone is kept for all of its pairs.

    `resampled` holds its bootstrapped curves, from draws that all scorers of a comparison share.
    """

    name: str
    ranking: Ranking
    options: TestOptions
    resampled: np.ndarray | None = None
    units: Units = INDEPENDENT

    def __post_init__(self) -> None:
        self.ranking, self.units = with_shared_weights(self.ranking, self.units)


@dataclass(eq=False)
class Pair(_Sharing):
    a: Scorer
    b: Scorer

    @property
    def options(self) -> TestOptions:
        return self.a.options

    @property
    def units(self) -> Units:
        return self.a.units

    @property
    def identical(self) -> bool:
        return self.a.shared(_fingerprint) == self.b.shared(_fingerprint)

    def rng(self, purpose: str) -> np.random.Generator:
        """Random numbers that depend on the seed and the names only, not on which job asks or when."""
        digest = hashlib.sha256(json.dumps([self.a.name, self.b.name, purpose]).encode()).digest()
        return np.random.default_rng([self.options.seed, int.from_bytes(digest[:16])])


def _fingerprint(scorer: Scorer) -> bytes:
    return hashlib.sha256(scorer.ranking.block.astype(np.int32).tobytes()).digest()
