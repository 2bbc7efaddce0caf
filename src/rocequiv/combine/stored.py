"""Versioned JSON files: data only, so that opening one can never run code."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from rocequiv._base.errors import InputError
from rocequiv._base.files import write_text

T = TypeVar("T")


def save(path: str | Path, kind: str, version: int, content: Mapping[str, Any]) -> None:
    document = {"format": f"rocequiv {kind}", "version": version, **content}
    try:
        text = json.dumps(document, allow_nan=False, separators=(",", ":"))
    except (TypeError, ValueError) as error:
        raise InputError(f"{path}: the {kind} holds something that JSON cannot store: {error}.") from None
    write_text(path, text + "\n")


def load(path: str | Path, kind: str, version: int, build: Callable[[dict[str, Any]], T]) -> T:
    """Read a file of this kind and of at most this version. An error in `build` counts as damage."""
    try:
        document = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot read the {kind}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not a JSON file, or it is cut short: {error}.") from None
    if not isinstance(document, dict) or document.get("format") != f"rocequiv {kind}":
        raise InputError(f"{path}: this is not a {kind} of rocequiv.")
    try:
        if document["version"] <= version:
            return build(document)
    except KeyError as error:
        raise InputError(f"{path}: the {kind} is damaged: {error} is missing.") from None
    except (AttributeError, IndexError, OverflowError, TypeError, ValueError) as error:
        raise InputError(f"{path}: the {kind} is damaged: {error}.") from None
    raise InputError(
        f"{path}: this {kind} has version {document['version']}, and this release reads up to "
        f"version {version}. Upgrade rocequiv."
    )


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
