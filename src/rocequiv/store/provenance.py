"""provenance.json: what a run read, with which settings and software, and what it wrote."""

import json
import re
import sys
from collections.abc import Mapping
from copy import deepcopy
from functools import reduce
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.files import checksum, digest, read_json

FORMAT = 1
NAME = "provenance.json"
_ENCODING_KEYS = {"candidates": ("input",), "gold": ("input", "gold_format"), "corpus": ("extract",)}


def question(
    settings: Mapping[str, Any], inputs: list[dict[str, Any]], versions: Mapping[str, str]
) -> dict[str, Any]:
    """The part of the record that is known before the run, and that decides every result."""
    return {"rocequiv_provenance": FORMAT, "settings": settings, "inputs": inputs, "versions": versions}


def as_text(asked: Mapping[str, Any], checksums: Mapping[str, str]) -> str:
    """The whole record. It cannot list its own checksum, so its last key is a digest of the others."""
    record = {**asked, "files": [*checksums, NAME], "checksums": dict(checksums)}
    return json.dumps(record | {"digest": digest(record)}, indent=1, ensure_ascii=False) + "\n"


def unedited(file: Path) -> dict[str, Any]:
    """The record in this file, provided that it is exactly as a run wrote it; or else an empty map."""
    record = read_json(file)
    asked = {key: value for key, value in record.items() if key not in ("files", "checksums", "digest")}
    checksums = record.get("checksums")
    return (
        record
        if isinstance(checksums, dict) and file.read_bytes() == as_text(asked, checksums).encode()
        else {}
    )


def is_provenance(document: Any) -> bool:
    return isinstance(document, Mapping) and "rocequiv_provenance" in document


def recorded_settings(
    document: Mapping[str, Any],
    source: str,
    versions: Mapping[str, str],
    overridden: Mapping[str, Any] | None = None,
) -> Any:
    """The settings of an earlier run, provided that the files it read are unchanged."""
    if document["rocequiv_provenance"] != FORMAT:
        raise InputError(f"{source}: this record was written by a later release of rocequiv. Please upgrade.")
    if "compared" in document:
        raise InputError(f"{source}: this records `rocequiv compare`. Repeat that command on the same runs.")
    try:
        inputs = [(Path(item["path"]), item["sha256"]) for item in document["inputs"]]
        differing = [f"{k} {v}" for k, v in document["versions"].items() if versions.get(k, v) != v]
        settings = deepcopy(document["settings"])
        for key, names in document.get("order", {}).items():
            if names:
                settings["study"][key] = {name: settings["study"][key][name] for name in names}
        if differing:
            _keep_encodings(settings, document, Path(source), overridden or {})
    except (KeyError, TypeError, AttributeError):
        raise InputError(f"{source}: this provenance record is damaged.") from None
    for path, recorded in inputs:
        # A file that has moved is left to the run, which the user can point to its new place.
        if path.is_file() and checksum(path) != recorded:
            raise InputError(f"{path}: the file has changed since the run that {source} records.")
    if differing:
        print(f"The recorded run used other software: {', '.join(differing)}.", file=sys.stderr)
    if isinstance(settings, dict) and "dependence" not in settings:
        # Version 0.1.0 took all rows as independent, and recorded a local run's default as 1.
        size = settings.get("pairs_per_job")
        settings |= {"dependence": "none", "pairs_per_job": None if size == 1 else size}
    return settings


def encodings_in(summary: Mapping[str, Any]) -> dict[str, Any]:
    """The encoding in which each input was read, from a run's summary.json."""
    if "encodings" in summary:
        return summary["encodings"]
    # Version 0.1.0 kept the table's alone as such, and the corpus's guess in a note.
    guesses = re.findall(r"Encoding guessed to be ([\w-]+)", " ".join(summary.get("lines", ())))
    found = {"candidates": (summary.get("table") or {}).get("encoding"), "corpus": ", ".join(guesses)}
    gold = re.search(r"gold list's encoding is guessed to be ([\w-]+)", json.dumps(summary))
    return {role: name for role, name in (found | {"gold": gold and gold[1]}).items() if name}


def _keep_encodings(settings: Any, document: Mapping[str, Any], file: Path, later: Mapping[str, Any]) -> None:
    """Other software may guess another code page for the same bytes, so the recorded one is set."""
    encodings = document.get("encodings") or encodings_in(read_json(file.with_name("summary.json")))
    if "order" not in document:
        _set_encodings(settings, encodings, document["inputs"], later)
        return
    datasets, changed = settings["study"]["datasets"], later.get("study", {}).get("datasets")
    for name, own in encodings.items():
        moved = changed.get(name) if isinstance(changed, Mapping) else changed
        if moved is None:  # else it may be another file
            _set_encodings(datasets[name] if datasets else settings, own, document["inputs"], later)


def _set_encodings(settings: Any, encodings: Any, inputs: Any, later: Mapping[str, Any]) -> None:
    for role, keys in _ENCODING_KEYS.items():
        recorded = {item["sha256"] for item in inputs if item["role"] == role}
        given = later.get("input", {}).get(role) or []
        moved = map(Path, [given] if isinstance(given, str) else given)
        name = encodings.get(role, "utf")
        if not re.search("utf|,", name) and all(
            path.is_file() and checksum(path) in recorded for path in moved
        ):
            holder = reduce(lambda section, key: section.setdefault(key, {}), keys, settings)
            holder["encoding"] = holder.get("encoding") or name
