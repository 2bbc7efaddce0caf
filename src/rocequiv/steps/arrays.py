"""Intermediate arrays and rows on disk."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rocequiv.folder.work import SEAL_BYTES, sealed


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    with sealed(path) as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_arrays(path: Path, *names: str) -> list[np.ndarray]:
    with np.load(path) as stored:
        return [stored[name] for name in names]


def save_rows(path: Path, rows: Any) -> None:
    with sealed(path) as file:
        file.write(json.dumps(rows).encode() + b"\n")


def load_rows(path: Path) -> Any:
    return json.loads(path.read_bytes()[:-SEAL_BYTES])


def as_array(value: Any) -> np.ndarray:
    """Plain data as bytes, to lie beside arrays."""
    return np.frombuffer(json.dumps(value).encode(), dtype=np.uint8)


def from_array(array: np.ndarray) -> Any:
    return json.loads(array.tobytes())
