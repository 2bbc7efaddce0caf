"""The four counts of a yes-or-no decision, and tables of counts for more classes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv.roc.inputs import as_classes, as_labels, as_scores, check_aligned, listed
from rocequiv.roc.ranking import Ranking

KEYS = {"tp": "TruePositive", "fp": "FalsePositive", "tn": "TrueNegative", "fn": "FalseNegative"}
_TWENTIETHS = tuple(step / 20 for step in range(21))


@dataclass(frozen=True, eq=False, kw_only=True)
class Confusion:
    """True and false positives and negatives: four numbers, or four arrays of one shape.

    `threshold` optionally says where each set of counts was taken. A Confusion of arrays can be
    indexed, sliced and iterated over. Two are equal when their counts are.
    """

    tp: Any
    fp: Any
    tn: Any
    fn: Any
    threshold: Any = None

    def __post_init__(self) -> None:
        for name in (*KEYS, "threshold"):
            if name == "threshold" and self.threshold is None:
                continue
            value = np.asarray(getattr(self, name))
            if name in KEYS and (
                value.dtype.kind not in "iuf" or not np.all(np.isfinite(value) & (value >= 0))
            ):
                raise InputError(f"{name} must hold counts of 0 or more, not {getattr(self, name)!r}.")
            if value.shape != np.shape(self.tp):
                raise InputError(f"{name} has shape {value.shape}, but tp has {np.shape(self.tp)}.")
            object.__setattr__(self, name, value if value.ndim else value.item())

    @classmethod
    def from_labels(cls, y_true: Any, y_pred: Any, *, pos_label: Any = None) -> "Confusion":
        """Count actual against predicted labels: `pos_label` against all the others."""
        matrix, classes = confusion_matrix(y_true, y_pred)
        return cls.from_matrix(matrix, classes, pos_label=pos_label)

    @classmethod
    def from_pair_counts(cls, counts: Mapping[tuple, float], *, pos_label: Any = None) -> "Confusion":
        """Sum counts keyed by (actual, predicted): `pos_label` against all the others."""
        if not all(isinstance(key, tuple) and len(key) == 2 for key in counts):
            raise InputError(f"The keys must be (actual, predicted) pairs, not {listed(counts)}.")
        classes = list(dict.fromkeys(label for pair in counts for label in pair))
        matrix = [[counts.get((actual, predicted), 0) for predicted in classes] for actual in classes]
        return cls.from_matrix(matrix, classes, pos_label=pos_label)

    @classmethod
    def from_matrix(cls, matrix: Any, classes: Sequence, *, pos_label: Any = None) -> "Confusion":
        """Collapse a square table with one row per actual class: `pos_label` against all the others."""
        positive = as_labels(list(classes), pos_label=pos_label)
        table = as_count_table(matrix)
        if table.shape != (len(classes), len(classes)):
            raise InputError(f"The table has shape {table.shape}, but there are {len(classes)} classes.")
        hits = table[positive]
        others = table[~positive]
        return cls(
            tp=hits[:, positive].sum(),
            fp=others[:, positive].sum(),
            tn=others[:, ~positive].sum(),
            fn=hits[:, ~positive].sum(),
        )

    @classmethod
    def from_scores(
        cls, y_true: Any, y_score: Any, thresholds: Any, *, pos_label: Any = None, strict: bool = False
    ) -> "Confusion":
        """Count at one threshold or a list of them, in the order given.

        A candidate is called positive when score >= threshold, or score > threshold if `strict`.
        A missing score is always called negative.
        """
        check_aligned(y_true=y_true, y_score=y_score)
        scores = as_scores(y_score)
        ranking = Ranking.of(as_labels(y_true, pos_label=pos_label), scores)
        if not ranking.n:
            raise InputError("y_true and y_score are empty.")
        cuts = as_scores(thresholds if np.ndim(thresholds) else [thresholds], "thresholds")
        if np.isnan(cuts).any():
            raise InputError("A threshold is missing (NaN).")
        values = np.empty(len(ranking.values), dtype=scores.dtype)  # large integers stay exact
        values[ranking.block] = scores
        skipped = int(ranking.n_missing > 0)
        first_called = skipped + np.searchsorted(values[skipped:], cuts, side="right" if strict else "left")
        tn, fn = ranking.below[:, first_called]
        negatives, positives = ranking.class_sizes
        counts = cls(tp=positives - fn, fp=negatives - tn, tn=tn, fn=fn, threshold=cuts)
        return counts if np.ndim(thresholds) else counts[0]

    @classmethod
    def from_probabilities(
        cls,
        y_true: Any,
        probabilities: Any,
        thresholds: Any = _TWENTIETHS,
        *,
        pos_label: Any = None,
        classes: Sequence | None = None,
        strict: bool = False,
    ) -> "Confusion":
        """Threshold the column of `pos_label` (by default the first) in a table of class probabilities.

        The table is a DataFrame or a mapping with one column per class, or an array whose columns
        `classes` names. The thresholds default to 0, 0.05, ..., 1.
        """
        if hasattr(probabilities, "keys") and classes is None:
            columns = dict(probabilities.items())
        else:
            table = np.asarray(probabilities)
            if classes is None or table.ndim != 2 or table.shape[1] != len(classes):
                raise InputError(f"classes must name each column of probabilities, of shape {table.shape}.")
            check_aligned(y_true=y_true, probabilities=probabilities)
            columns = dict(zip(np.asarray(classes, dtype=object), table.T, strict=True))
        if pos_label is None:
            pos_label = next(iter(columns), None)
        if pos_label not in columns:
            raise InputError(f"probabilities has no column {pos_label!r}, only {listed(columns)}.")
        return cls.from_scores(y_true, columns[pos_label], thresholds, pos_label=pos_label, strict=strict)

    @classmethod
    def from_mapping(cls, counts: Mapping[str, Any]) -> "Confusion":
        """Read the keys TruePositive, FalsePositive, TrueNegative, FalseNegative and any ROCParameter."""
        absent = [key for key in KEYS.values() if key not in counts]
        if absent:
            raise InputError(f"The counts lack {', '.join(absent)}.")
        return cls(**{name: counts[key] for name, key in KEYS.items()}, threshold=counts.get("ROCParameter"))

    @staticmethod
    def is_mapping(counts: Any) -> bool:
        """Whether this is a mapping with the four keys that `from_mapping` needs."""
        return isinstance(counts, Mapping) and all(key in counts for key in KEYS.values())

    @classmethod
    def of(cls, counts: Any) -> "Confusion":
        """One Confusion from a Confusion, a RocCurve, a mapping of the four keys, or a list of such."""
        counts = getattr(counts, "confusion", counts)
        if isinstance(counts, Confusion):
            return counts
        if isinstance(counts, Mapping):
            return cls.from_mapping(counts)
        if not isinstance(counts, list | tuple):
            raise InputError(f"Expected a Confusion, a RocCurve or a list of counts, not {counts!r}.")
        parts = [cls.of(part) for part in counts]
        if len({np.shape(part.tp) for part in parts}) > 1:
            raise InputError("The sets of counts differ in length: give them as a mapping of names.")
        names = [*KEYS, "threshold"] if all(part.threshold is not None for part in parts) else KEYS
        return cls(**{name: np.array([getattr(part, name) for part in parts]) for name in names})

    def to_mapping(self) -> dict[str, Any]:
        """The inverse of `from_mapping`."""
        counts = {key: getattr(self, name) for name, key in KEYS.items()}
        return counts if self.threshold is None else {**counts, "ROCParameter": self.threshold}

    def __len__(self) -> int:
        if not np.ndim(self.tp):
            raise TypeError("This Confusion holds one set of counts, not arrays.")
        return len(self.tp)

    def __bool__(self) -> bool:
        return np.size(self.tp) > 0

    def __getitem__(self, index: Any) -> "Confusion":
        threshold = None if self.threshold is None else self.threshold[index]
        return Confusion(**{name: getattr(self, name)[index] for name in KEYS}, threshold=threshold)

    def __iter__(self) -> Iterator["Confusion"]:
        return (self[index] for index in range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Confusion):
            return NotImplemented
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in KEYS)


def confusion_matrix(y_true: Any, y_pred: Any, *, classes: Sequence | None = None) -> tuple[NDArray, list]:
    """Count any number of classes: return the table, and the classes in its order.

    The table has one row per actual class and one column per predicted class. The classes are sorted,
    unless `classes` gives their order.
    """
    check_aligned(y_true=y_true, y_pred=y_pred)
    actual = as_classes(y_true, "y_true").tolist()
    predicted = as_classes(y_pred, "y_pred").tolist()
    if not actual:
        raise InputError("y_true and y_pred are empty.")
    if all(isinstance(label, str) for label in actual) != all(isinstance(label, str) for label in predicted):
        raise InputError(
            f"y_true holds {listed(set(actual))} but y_pred holds {listed(set(predicted))}: "
            "text never equals a number."
        )
    seen = {*actual, *predicted}
    if classes is None:
        classes = sorted(seen, key=lambda label: (isinstance(label, str), label))
    place = {label: index for index, label in enumerate(classes)}
    if len(place) != len(classes) or not seen <= place.keys():
        raise InputError(f"classes must name each of {listed(seen)} once.")
    cells = [place[row] * len(place) + place[column] for row, column in zip(actual, predicted, strict=True)]
    return np.bincount(cells, minlength=len(place) ** 2).reshape(len(place), -1), list(classes)


def as_count_table(matrix: Any) -> NDArray:
    """Return a dense or sparse table as a two-dimensional array of counts."""
    table = np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix)
    if table.ndim != 2 or not table.size or table.dtype.kind not in "iuf":
        raise InputError("A confusion matrix must be a two-dimensional table of numbers.")
    if not np.all(np.isfinite(table) & (table >= 0)):
        raise InputError("A confusion matrix must hold counts of 0 or more.")
    return table
