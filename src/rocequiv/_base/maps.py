"""Nested maps."""

from collections.abc import Iterator, Mapping
from typing import Any


def flattened(nested: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value that is no map, with its dotted key."""
    for key, value in nested.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
