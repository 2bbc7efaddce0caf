"""The ranking as its reader meets it: how many of the candidates at the top are right."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocequiv._base.errors import InputError
from rocequiv.roc.areas import checked_range
from rocequiv.roc.bootstrap import Bootstrap, estimate, with_units
from rocequiv.roc.curve import RocCurve
from rocequiv.roc.intervals import normal_quantile, wilson
from rocequiv.roc.resampling import read_off


@dataclass(frozen=True, eq=False)
class PrecisionRecall:
    """Precision and recall at each distinct score, best first, and a random ranking's precision."""

    precision: NDArray[np.float64]
    recall: NDArray[np.float64]
    thresholds: NDArray[np.float64]
    baseline: float


def precision_recall(curve: RocCurve) -> PrecisionRecall:
    """The precision-recall curve. It has no point for the empty list, whose precision is undefined."""
    tp, fp = curve.tp[1:], curve.fp[1:]
    return PrecisionRecall(tp / (tp + fp), curve.tpr[1:], curve.thresholds[1:], curve.prevalence)


def pecina_average_precision(curve: RocCurve, recall: tuple[float, float] = (0.1, 0.9)) -> float:
    """The mean precision over a range of recall, as Pecina and Schlesinger (2006) rank measures.

    Each positive gets the precision at the end of its tie block, so the range (0, 1) gives
    `curve.average_precision`.
    """
    low, high = checked_range("recall", recall)
    widths = np.diff(np.clip(curve.tpr, low, high))
    return float(np.sum(widths * precision_recall(curve).precision) / np.sum(widths))


@dataclass(frozen=True, eq=False)
class NBest:
    """Lists of the n best candidates. Every field but `baseline` has the shape of `n`.

    `tp` is fractional where a list ends inside a tie; `low` and `high` bound the precision;
    `baseline` is the precision of a random ranking.
    """

    n: Any
    tp: Any
    precision: Any
    low: Any
    high: Any
    recall: Any
    baseline: float

    def rows(self) -> list[dict[str, float]]:
        """A flat dict for each n."""
        columns = {
            "n": self.n,
            "tp": self.tp,
            "precision": self.precision,
            "precision_low": self.low,
            "precision_high": self.high,
            "recall": self.recall,
        }
        rows = zip(*(np.ravel(column).tolist() for column in columns.values()), strict=True)
        return [{**dict(zip(columns, row, strict=True)), "baseline": self.baseline} for row in rows]


def n_best_precision(
    curve: RocCurve,
    n: ArrayLike,
    *,
    confidence: float | None = 0.95,
    bootstrap: Bootstrap | None = None,
    dependence: Any = None,
) -> NBest:
    """The precision of the n best candidates, for one n or several.

    A list that ends inside a tie gets its share of the tie's positives: the mean over all ways to break
    it. Without `dependence`, intervals hold both class sizes fixed, so they close on the baseline as n
    nears the whole list. `confidence=None` skips them.
    """
    sizes = np.ravel(n)
    if sizes.dtype.kind not in "iuf" or not np.all(
        (sizes >= 1) & (sizes <= curve.ranking.n) & (sizes == np.round(sizes))
    ):
        raise InputError(f"n must hold whole numbers from 1 to {curve.ranking.n}, not {n!r}.")
    sizes = sizes.astype(np.int64)

    curve = with_units(curve, dependence, bootstrap)

    def reading(fp: NDArray, tp: NDArray) -> NDArray:
        listed = fp.astype(np.uint32) + tp
        lengths = sizes * (listed[:, -1:] / curve.ranking.n)  # the same share of a resample of another size
        return read_off(listed, tp, lengths) / lengths

    tp = read_off((curve.fp + curve.tp)[None], curve.tp[None], sizes)[0]
    precision, low, high = estimate(curve, reading, sizes, confidence, bootstrap)
    negatives, positives = curve.ranking.class_sizes
    if confidence is not None:
        # Once a list holds a whole class, so does every resample; yet new data may leave a few outside.
        outside = [size * wilson(0, size, normal_quantile(confidence))[1] for size in (negatives, positives)]
        low = np.where(tp == positives, np.minimum(low, (tp - outside[1]) / sizes), low)
        high = np.where(sizes - tp == negatives, np.maximum(high, (tp + outside[0]) / sizes), high)
        possible = np.maximum(sizes - negatives, 0) / sizes, np.minimum(sizes, positives) / sizes
        low, high = np.clip([low, high], *((0, 1) if curve.units else possible))
    columns: list[Any] = [
        column.reshape(np.shape(n)) if np.ndim(n) else column.item()
        for column in (sizes, tp, precision, low, high, tp / positives)
    ]
    columns.append(curve.prevalence)
    return NBest(*columns)
