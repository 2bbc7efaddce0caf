"""Intermediate arrays on disk."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rocequiv.files import atomic


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    with atomic(path) as partial, partial.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_arrays(path: Path, *names: str) -> list[np.ndarray]:
    with np.load(path) as stored:
        return [stored[name] for name in names]


def as_array(value: Any) -> np.ndarray:
    """Plain data as bytes, to lie beside arrays."""
    return np.frombuffer(json.dumps(value).encode(), dtype=np.uint8)


def from_array(array: np.ndarray) -> Any:
    return json.loads(array.tobytes())
