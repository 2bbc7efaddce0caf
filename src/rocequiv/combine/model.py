"""A fitted classifier as plain data."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy

from rocequiv._base.errors import InputError
from rocequiv.combine import stored
from rocequiv.combine.options import TRANSFORMS
from rocequiv.combine.scale import Floats, RankScale
from rocequiv.roc.inputs import as_scores

KIND = "combined model"
VERSION = 2  # counts may be fractional. A model with whole counts is still written as version 1

Layer = tuple[Floats, Floats]  # weights of shape (inputs, units), and a bias for each unit


@dataclass(frozen=True, eq=False)
class Model:
    """Gives the probability that a candidate is positive, from its scores.

    Attributes
    ----------
    scales : for each measure, in the order of the inputs, its distribution in the training data
    transform : "ranks" or "normal"
    layers : of logistic units; one for logistic regression, two for the network
    metadata : the caller's own JSON data, saved and loaded with the model
    """

    scales: Mapping[str, RankScale]
    transform: str
    layers: tuple[Layer, ...]
    metadata: Mapping[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Model: {self.learner} on {len(self.scales)} measures, {self.list_size:,} candidates>"

    @property
    def measures(self) -> tuple[str, ...]:
        """The columns that `predict` reads."""
        return tuple(self.scales)

    @property
    def learner(self) -> str:
        return "logistic" if len(self.layers) == 1 else "network"

    @property
    def list_size(self) -> int:
        """The number of training candidates. Pass it to `score`, to keep `lrc` on their scale."""
        return round(next(iter(self.scales.values())).counts.sum().item())

    def predict(self, scores: pd.DataFrame) -> Floats:
        """The probability for each row of oriented scores. It does not depend on the other rows.

        Columns other than `measures` are ignored; a missing one is an InputError.
        """
        return scipy.special.expit(self.log_odds(scores))

    def log_odds(self, scores: pd.DataFrame) -> Floats:
        """The logit of `predict`, which still orders candidates whose probabilities round to 1."""
        columns = score_columns(scores, self.measures)
        signals = [scale.apply(columns[name], self.transform) for name, scale in self.scales.items()]
        for weights, biases in self.layers:
            # No matrix product: its last digit can vary with a row's position, and so split ties.
            totals = biases[:, None] + sum(w[:, None] * x for w, x in zip(weights, signals, strict=True))
            signals = list(scipy.special.expit(totals))
        return totals[0]

    def save(self, path: str | Path) -> None:
        """Write standard JSON, from which `load` restores exactly the same predictions."""
        inputs = [
            {
                "measure": name,
                "edges": [edge if math.isfinite(edge) else str(edge) for edge in scale.edges.tolist()],
                "counts": scale.counts.tolist(),
            }
            for name, scale in self.scales.items()
        ]
        layers = [{"weights": weights.tolist(), "biases": biases.tolist()} for weights, biases in self.layers]
        content = {
            "metadata": dict(self.metadata),
            "transform": self.transform,
            "layers": layers,
            "inputs": inputs,
        }
        is_weighted = any(scale.counts.dtype.kind == "f" for scale in self.scales.values())
        stored.save(path, KIND, VERSION if is_weighted else 1, content)

    @classmethod
    def load(cls, path: str | Path) -> "Model":
        """Read a saved model. A missing, damaged or too new file is an InputError."""
        return stored.load(path, KIND, VERSION, _restore)


def score_columns(scores: Any, names: Sequence[str] | None = None) -> dict[str, Floats]:
    """The columns `names` of a DataFrame or mapping, as floats; by default all, sorted by name."""
    if not isinstance(scores, pd.DataFrame | Mapping):
        raise InputError("scores must be a DataFrame with a column for each measure.")
    scores = pd.DataFrame(scores).rename(columns=str)
    names = sorted(scores.columns) if names is None else names
    if lacking := [name for name in names if name not in scores.columns]:
        raise InputError(f"The scores lack measures that the model needs: {', '.join(lacking)}.")
    if repeated := [name for name in names if scores[name].ndim > 1]:
        raise InputError(f"scores has more than one column named {repeated[0]!r}.")
    return {name: as_scores(scores[name], name).astype(np.float64) for name in names}


def _restore(document: dict[str, Any]) -> Model:
    stored.require(document["transform"] in TRANSFORMS, "its transform is unknown")
    scales = {}
    for entry in document["inputs"]:
        edges = np.array([float(edge) for edge in entry["edges"]])
        counts = np.array(entry["counts"], dtype=np.int64 if document["version"] == 1 else np.float64)
        ordered = (edges[1:] > edges[:-1]).all() and not np.isnan(edges).any()
        counted = counts.shape == (len(edges) + 2,) and counts.min() >= 0 and 0 < counts.sum() < math.inf
        stored.require(ordered and counted, f"the scale of {entry['measure']!r} is inconsistent")
        scales[str(entry["measure"])] = RankScale(edges, counts)
    layers = tuple(
        (np.array(layer["weights"], dtype=np.float64), np.array(layer["biases"], dtype=np.float64))
        for layer in document["layers"]
    )
    width = len(scales)
    for weights, biases in layers:
        stored.require(weights.shape == (width, *biases.shape), "a layer does not fit its inputs")
        stored.require(np.isfinite(weights).all() and np.isfinite(biases).all(), "a weight is not a number")
        width = len(biases)
    stored.require(layers and width == 1, "its layers do not end in one output")
    return Model(scales, document["transform"], layers, dict(document["metadata"]))
