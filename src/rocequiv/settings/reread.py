"""A configuration that plain Snakemake has already read, made to mean what it means to `rocequiv run`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from rocequiv._base.files import read_json
from rocequiv._base.options import KeyPath
from rocequiv.settings.as_typed import typed_texts
from rocequiv.settings.layers import Settings, from_file
from rocequiv.store.provenance import is_provenance


def from_snakemake(config: Mapping[str, Any], files: Iterable[str | Path]) -> Settings:
    """`config` is what Snakemake made of these files and of its command line."""
    paths = [Path(file) for file in files if Path(file).is_file()]
    if is_provenance(config):
        records = [path for path in paths if is_provenance(read_json(path))]
        return from_file(records[-1]) if records else dict(config)
    typed: dict[KeyPath, tuple[Any, str]] = {}
    for path in paths:
        if path.suffix != ".json":
            typed |= _typed_in(path)
    return _restored(dict(config), (), typed)


def _typed_in(path: Path) -> dict[KeyPath, tuple[Any, str]]:
    root = yaml.compose(path.read_bytes(), yaml.SafeLoader)
    found = typed_texts(root) if root else {}
    # A workflow that imports ours may keep our settings under keys of its own.
    return {keys[start:]: value for keys, value in found.items() for start in range(len(keys))}


def _restored(value: Any, path: KeyPath, typed: Mapping[KeyPath, tuple[Any, str]]) -> Any:
    if isinstance(value, Mapping):
        return {key: _restored(item, (*path, key), typed) for key, item in value.items()}
    if isinstance(value, list):
        return [_restored(item, (*path, number), typed) for number, item in enumerate(value)]
    if path in typed and typed[path][0] == value:
        return typed[path][1]
    return value
