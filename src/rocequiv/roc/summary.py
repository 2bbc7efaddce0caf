"""Everything that the tables say about one curve, from one pass over its resamples."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.options import Count, Options, Share, setting
from rocequiv.roc.areas import partial_auroc
from rocequiv.roc.bootstrap import Bootstrap, roc_band
from rocequiv.roc.curve import RocCurve
from rocequiv.roc.precision import longest_list, n_best_precision, pecina_average_precision
from rocequiv.roc.resampling import Resamples
from rocequiv.roc.thresholds import at_level, at_power, best_threshold, break_even


@dataclass(frozen=True)
class CurveOptions(Options):
    level: Share = setting(0.05, "The false positive rate of rough translation.")
    power: Share = setting(0.95, "The true positive rate of fine translation.")
    partial_fpr: float = setting(0.1, "The false positive rate at which the partial area ends.", gt=0, le=1)
    n_best: list[Count] = setting((100, 500, 1000, 2000), "The lengths of the lists that are tabulated.")


@dataclass(frozen=True, eq=False)
class CurveSummary:
    """One curve's numbers, as plain Python values in flat dicts.

    Attributes
    ----------
    row : the areas, average precisions and counts of scores
    operating_points : one dict per point, with its name under "point" and the keys of OperatingPoint.row
    n_best : one dict per list length
    resampled : each resampled curve's TPR on FPR_GRID, one row per resample
    band_low, band_high : the simultaneous band on FPR_GRID
    """

    row: dict[str, Any]
    operating_points: list[dict[str, Any]]
    n_best: list[dict[str, Any]]
    resampled: NDArray[np.float32]
    band_low: NDArray[np.float64]
    band_high: NDArray[np.float64]


def summarise(
    curve: RocCurve,
    resamples: Resamples | None = None,
    *,
    confidence: float = 0.95,
    level: float = CurveOptions.level,
    power: float = CurveOptions.power,
    partial_fpr: float = CurveOptions.partial_fpr,
    n_best: Iterable[int] = CurveOptions.n_best,
    dependence: Any = None,
    sample_weight: Any = None,
    resampled: NDArray[np.float32] | None = None,
) -> CurveSummary:
    """Summarise a curve. Lengths in `n_best` beyond the number of candidates are left out.

    `level` sets the point of rough translation, `power` that of fine translation, and `partial_fpr`
    the end of the partial area. Without `resamples` the result does not depend on row order.
    `resampled` spares work, if you already have `resamples.curves(curve.ranking)`.
    """
    bootstrap = Bootstrap(curve, resamples, dependence=dependence, sample_weight=sample_weight)
    if resampled is not None:
        bootstrap.curves = resampled
    curve = bootstrap.curve
    uncertainty: dict[str, Any] = {"confidence": confidence, "bootstrap": bootstrap}
    band = roc_band(curve, **uncertainty)
    low, high = curve.auroc_interval(confidence)
    row = {
        "auroc": curve.auroc,
        "auroc_low": low,
        "auroc_high": high,
        "average_precision": curve.average_precision,
        "pecina_average_precision": pecina_average_precision(curve),
        "partial_auroc": partial_auroc(curve, fpr=partial_fpr),
        "partial_auroc_mcclish": partial_auroc(curve, fpr=partial_fpr, mcclish=True),
        "n_missing": curve.n_missing,
        "n_distinct": curve.n_distinct,
        "below_chance": curve.below_chance,
        "band_half_width": band.half_width,
    }
    points = {
        "rough_translation": at_level(curve, level, **uncertainty),
        "fine_translation": at_power(curve, power, **uncertainty),
        "youden": best_threshold(curve, "youden", **uncertainty),
        "closest_to_corner": best_threshold(curve, "closest_to_corner", **uncertainty),
        "f1": best_threshold(curve, "f1", **uncertainty),
        "break_even": break_even(curve, **uncertainty),
    }
    lengths = sorted({n for n in n_best if n <= longest_list(curve.ranking)})
    return CurveSummary(
        row,
        [{"point": name, **point.row()} for name, point in points.items()],
        n_best_precision(curve, lengths, **uncertainty).rows(),
        bootstrap.curves,
        band.low,
        band.high,
    )
