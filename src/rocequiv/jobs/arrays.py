"""Intermediate arrays and rows on disk."""

import hashlib
import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np

from rocequiv._base.files import atomic, write_text
from rocequiv.jobs.memory import kept
from rocequiv.roc.units import INDEPENDENT, Units

_LONG_LIST = 10_000


def save_arrays(path: Path, arrays: Mapping[str, Any], *, compressed: Collection[str] = ()) -> None:
    """As `numpy.savez`, but the arrays named in `compressed` get the quickest compression."""
    with atomic(path) as partial, ZipFile(partial, "w", compresslevel=1) as archive:
        for name, array in arrays.items():
            archive.compression = ZIP_DEFLATED if name in compressed else ZIP_STORED
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load_arrays(path: Path, *names: str) -> list[np.ndarray]:
    with np.load(path) as stored:
        return [stored[name] for name in names]


def save_rows(path: Path, rows: Any) -> None:
    write_text(path, json.dumps(rows) + "\n")


def load_rows(path: Path) -> Any:
    return json.loads(path.read_bytes())


def as_array(value: Any) -> np.ndarray:
    """JSON data as an array of bytes, so that it can be stored among other arrays."""
    return np.frombuffer(json.dumps(value).encode(), dtype=np.uint8)


def from_array(array: np.ndarray) -> Any:
    return json.loads(array.tobytes())


def save_units(path: Path, labels: np.ndarray, units: Units, **others: Any) -> None:
    """Write the labels, their grouping columns and sampling weights, and any other arrays."""
    arrays = {
        "labels": labels,
        "ways": np.array(list(units.ways.values()), np.int32).reshape(-1, len(labels)),
        "way_names": as_array(list(units.ways)),
        "weights": np.zeros(0) if units.weights is None else units.weights,
    }
    arrays |= others
    # Compressing the resampled curves takes the most time. Those of a long list hardly shrink.
    left_as_it_is = {"resampled"} if len(labels) >= _LONG_LIST else set()
    save_arrays(path, arrays, compressed=arrays.keys() - left_as_it_is)


def load_units(path: Path) -> tuple[np.ndarray, Units]:
    """The labels and the units. All files of an analysis give one object, which keeps what it works out."""
    labels, ways, names, weights = load_arrays(path, "labels", "ways", "way_names", "weights")
    if not len(ways) and not len(weights):
        return labels, INDEPENDENT
    columns = dict(zip(from_array(names), ways, strict=True))

    def build() -> Units:
        return Units(labels, columns, weights=weights if len(weights) else None)

    key = "units", fingerprint(names, labels, ways, weights)
    return labels, kept(key, 100e-6 * len(labels), build)


def fingerprint(*arrays: np.ndarray) -> bytes:
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).digest()
