"""Whether new candidates are like those of a run, on which alone its model and thresholds were tried."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.text import listing

_USUAL_SHARE = 0.1  # a sample from the same source has about 2 / n outside the range of n others
_SIZE_FACTOR = 2  # most measures move with N


def outside_the_run(
    before: pd.DataFrame | None, now: pd.DataFrame, scores_before: Mapping[str, Any], scores_now: Any
) -> list[str]:
    """A warning, if the counts, or else the scores, lie outside the range that the run had."""
    findings = []
    if before is not None and "f" in before and "f" in now:
        old, new = before["N"].median(), now["N"].median()
        if not 1 / _SIZE_FACTOR <= new / old <= _SIZE_FACTOR:
            findings.append(f"N is {new:,.0f}, not {old:,.0f}")
        for name in ("f", "f1", "f2"):
            if share := _share_outside(before[name], now[name]):
                findings.append(
                    f"{share:.0%} have {name} outside {before[name].min():,} to {before[name].max():,}"
                )
    if not findings:
        shares = {name: _share_outside(values, scores_now[name]) for name, values in scores_before.items()}
        findings = [f"{share:.0%} lie outside its range of {name}" for name, share in shares.items() if share]
    if not findings:
        return []
    return [
        f"These candidates are unlike the run's: {listing(findings, 4)}. "
        "What the run found may not hold for them. Label a sample of these, and run again."
    ]


def _share_outside(before: Any, now: Any) -> float:
    """The share of the new values outside the range of the old ones; 0 if chance would explain it."""
    before, now = np.asarray(before, float), np.asarray(now, float)
    if np.isnan(before).all():
        return 0
    outside = np.count_nonzero((now < np.nanmin(before)) | (now > np.nanmax(before)))
    share = outside / len(now)
    return share if outside > 1 and share > _USUAL_SHARE + 4 / len(before) else 0
