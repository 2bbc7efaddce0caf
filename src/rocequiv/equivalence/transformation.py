"""The quantile transformation of one scorer against another, on which both `antoch` tests rest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rocequiv.equivalence.quadratic import Process

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Transformation:
    """One scorer against another. `tau` has one row per class. It and the process are in units of `unit`."""

    position: Floats
    fpr: Floats
    tau: tuple[Floats, Floats]
    unit: float
    process: Process
