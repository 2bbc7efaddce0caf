"""The settings that the tests share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.options import Count, Factor, Options, Share, setting
from rocequiv.roc.intervals import MOST_CONFIDENCE


@dataclass(frozen=True)
class TestOptions(Options):
    """Settings of the tests. Each can also be given to `roc_test` and `compare` as a keyword."""

    __test__ = False  # keeps pytest, in users' suites too, from collecting this class

    grid: int = setting(64, "The number of points at which two curves are compared.", ge=2, le=512)
    trim: float = setting(
        0.05, "The share of each class that the antoch tests omit at each end.", gt=0, lt=0.5
    )
    bandwidth: Factor = setting(0.9, "The factor of min(sd, IQR / 1.34) * n_k^(-1/5) in antoch's bandwidth.")
    c_k: Factor = setting(2.0, "The factor of n / n_k in antoch's kernel.")
    eigenvalues: Count | None = setting(None, "How many of the largest eigenvalues the null keeps.")
    null_distribution: Literal["exact", "montecarlo"] = setting("exact", "How p is computed.")
    draws: Count = setting(10_000, "The number of draws in a simulation.")
    permutations: Count = setting(2_000, "The number of permutations in venkatraman.")
    level: float = setting(0.05, "The level at which the critical value is given.", gt=0, lt=0.5)
    resamples: Count = setting(500, "The number of resamples behind bands and bounds.", ge=2)
    confidence: Share = setting(0.95, "The level of intervals, bands and bounds.", le=MOST_CONFIDENCE)
    seed: int = setting(0, "The seed of every random stream.", ge=0)

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "TestOptions":
        """The options in a workflow's configuration."""
        general = {key: settings[key] for key in ("confidence", "seed") if key in settings}
        return cls(**settings["inference"], **general)

    def updated(self, settings: Mapping[str, Any]) -> "TestOptions":
        """These options with some of them replaced. An unknown name is an InputError."""
        for name in settings:
            if name not in vars(self):
                raise InputError(f"Unknown setting {name!r}.{did_you_mean(name, vars(self))}")
        return type(self)(**vars(self) | dict(settings)) if settings else self
