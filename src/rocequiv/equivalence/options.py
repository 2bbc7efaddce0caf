"""The settings that the tests share."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any

from rocequiv.errors import InputError, did_you_mean
from rocequiv.roc.inputs import check_integer, check_share

MAX_GRID = 512


@dataclass(frozen=True)
class TestOptions:
    """Settings of the tests. Each can also be given to `roc_test` and `compare` as a keyword.

    Attributes
    ----------
    grid : the number of points at which two curves are compared
    trim : the share of each class left out at either end by the two `antoch` tests
    bandwidth : the factor in `antoch`'s bandwidth, factor * min(sd, IQR / 1.34) * n_k^(-1/5)
    c_k : the factor in `antoch`'s kernel constants, c_k * n / n_k
    eigenvalues : how many of the largest eigenvalues the null keeps (J); None keeps all
    null_distribution : "exact", or "montecarlo" with `draws` draws
    permutations : for `venkatraman`
    level : the level at which the critical value is given
    resamples : bootstrap resamples behind the upper bound of the area between two curves
    confidence : of intervals and bounds
    seed : of every random stream
    """

    __test__ = False  # keeps pytest, in users' suites too, from collecting this class

    grid: int = 64
    trim: float = 0.05
    bandwidth: float = 0.9
    c_k: float = 2.0
    eigenvalues: int | None = None
    null_distribution: str = "exact"
    draws: int = 10_000
    permutations: int = 2_000
    level: float = 0.05
    resamples: int = 500
    confidence: float = 0.95
    seed: int = 0

    def __post_init__(self) -> None:
        for name, least in (("grid", 2), ("draws", 1), ("permutations", 1), ("resamples", 2), ("seed", 0)):
            check_integer(name, getattr(self, name), least)
        if self.eigenvalues is not None:
            check_integer("eigenvalues", self.eigenvalues, 1)
        check_share("confidence", self.confidence)
        for name, limit in (("trim", 0.5), ("level", 0.5), ("bandwidth", math.inf), ("c_k", math.inf)):
            value = getattr(self, name)
            if not (isinstance(value, Real) and 0 < float(value) < limit):
                raise InputError(f"{name} must be a number above 0 and below {limit:g}, not {value!r}.")
        if self.grid > MAX_GRID:
            raise InputError(f"grid must be at most {MAX_GRID}, not {self.grid!r}.")
        if self.null_distribution not in ("exact", "montecarlo"):
            raise InputError(
                f"null_distribution must be 'exact' or 'montecarlo', not {self.null_distribution!r}."
            )

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "TestOptions":
        """The options in a workflow's configuration."""
        return cls(**settings["inference"], confidence=settings["confidence"], seed=settings["seed"])

    def updated(self, settings: Mapping[str, Any]) -> "TestOptions":
        known = [field.name for field in fields(self)]
        for name in settings:
            if name not in known:
                raise InputError(f"Unknown setting {name!r}.{did_you_mean(name, known)}")
        return replace(self, **settings)
