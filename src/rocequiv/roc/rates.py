"""Rates of a confusion matrix, by name."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv.roc.confusion import KEYS, Confusion


@dataclass(frozen=True)
class Rate:
    """A named function of counts. Where its denominator is 0 it gives NaN.

    Call it on a Confusion, a RocCurve, a mapping of the four counts or a list of those, for a number or
    an array; or on a mapping of names to any of them, for a dict.
    """

    name: str
    aliases: tuple[str, ...]
    meaning: str
    _formula: Callable[..., Any] = field(repr=False)

    def __call__(self, counts: Any) -> Any:
        if isinstance(counts, Mapping) and counts.keys().isdisjoint(KEYS.values()):
            return {key: self(value) for key, value in counts.items()}
        c = Confusion.of(counts)
        # Floats, because products of large counts overflow integers.
        tp, fp, tn, fn = (np.asarray(cell, dtype=np.float64) for cell in (c.tp, c.fp, c.tn, c.fn))
        with np.errstate(invalid="ignore"):
            value = self._formula(tp, fp, tn, fn)
        return value if np.ndim(value) else float(value)


def _matthews(tp: NDArray, fp: NDArray, tn: NDArray, fn: NDArray) -> NDArray:
    return (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))


def _area(tp: NDArray, fp: NDArray, tn: NDArray, fn: NDArray) -> Any:
    fpr, tpr = np.atleast_1d(fp / (fp + tn), tp / (tp + fn))
    if not fpr.size:
        return np.nan
    order = np.lexsort((tpr, fpr))
    ends = [(0, 0)] * (fpr.ndim - 1) + [(1, 1)]
    x, y = (np.pad(np.take_along_axis(v, order, -1), ends, constant_values=(0, 1)) for v in (fpr, tpr))
    return np.trapezoid(y, x)


RATES = (
    Rate(
        "TPR",
        ("Recall", "Sensitivity", "TruePositiveRate"),
        "true positive rate",
        lambda tp, fp, tn, fn: tp / (tp + fn),
    ),
    Rate(
        "SPC",
        ("TNR", "Specificity", "TrueNegativeRate"),
        "specificity",
        lambda tp, fp, tn, fn: tn / (tn + fp),
    ),
    Rate("PPV", ("Precision",), "positive predictive value", lambda tp, fp, tn, fn: tp / (tp + fp)),
    Rate("NPV", (), "negative predictive value", lambda tp, fp, tn, fn: tn / (tn + fn)),
    Rate("FPR", ("FalsePositiveRate",), "false positive rate", lambda tp, fp, tn, fn: fp / (fp + tn)),
    Rate("FDR", ("FalseDiscoveryRate",), "false discovery rate", lambda tp, fp, tn, fn: fp / (fp + tp)),
    Rate("FNR", ("FalseNegativeRate",), "false negative rate", lambda tp, fp, tn, fn: fn / (fn + tp)),
    Rate("FOR", ("FalseOmissionRate",), "false omission rate", lambda tp, fp, tn, fn: fn / (fn + tn)),
    Rate("ACC", ("Accuracy",), "accuracy", lambda tp, fp, tn, fn: (tp + tn) / (tp + fp + tn + fn)),
    Rate("F1", ("F1Score",), "F1 score", lambda tp, fp, tn, fn: 2 * tp / (2 * tp + fp + fn)),
    Rate("MCC", ("MatthewsCorrelationCoefficient",), "Matthews correlation coefficient", _matthews),
    Rate("AUROC", ("AreaUnderROCCurve",), "area under the ROC curve", _area),
)

_BY_NAME = {name.casefold(): each for each in RATES for name in (each.name, *each.aliases)}


@overload
def rate(name: str) -> Rate: ...
@overload
def rate(name: list[str] | tuple[str, ...]) -> list[Rate]: ...
def rate(name: str | Iterable[str]) -> Rate | list[Rate]:
    """Return the rate of that name, in any letter case, or a list of rates for a list of names.

    AUROC is the one rate that makes one number of many sets of counts: the trapezoids under their
    points, sorted, with (0, 0) and (1, 1) added.

    Examples
    --------
    >>> rate("precision")(Confusion(tp=3, fp=1, tn=4, fn=2))
    0.75
    """
    if not isinstance(name, str) and isinstance(name, Iterable):
        return [rate(each) for each in name]
    if str(name).casefold() not in _BY_NAME:
        hint = did_you_mean(str(name), rate_names()) or " rate_names() lists them."
        raise InputError(f"There is no rate {name!r}.{hint}")
    return _BY_NAME[name.casefold()]


def rate_names() -> list[str]:
    """Every name that `rate` accepts."""
    return list(rate_meanings())


def rate_meanings() -> dict[str, str]:
    """Every name that `rate` accepts, with its meaning in words."""
    return {name: each.meaning for each in RATES for name in (each.name, *each.aliases)}


def point_rate(name: str) -> Rate:
    """As `rate`, for uses that need a value at each threshold."""
    if rate(name).name == "AUROC":
        raise InputError("AUROC belongs to a whole curve and has no value at a threshold.")
    return rate(name)


def rate_table(counts: Any, names: Iterable[str] | None = None) -> dict[str, Any]:
    """Columns for a DataFrame: the thresholds if known, the counts, and rates (all but AUROC by default).

    Keys are in lower case.
    """
    c = Confusion.of(counts)
    if names is None:
        names = [each.name for each in RATES if each.name != "AUROC"]
    if isinstance(names, str):
        names = [names]
    table = {} if c.threshold is None else {"threshold": c.threshold}
    table |= {"tp": c.tp, "fp": c.fp, "tn": c.tn, "fn": c.fn}
    return table | {name.lower(): point_rate(name)(c) for name in names}
