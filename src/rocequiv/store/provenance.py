"""provenance.json: what a run read, with which settings and software, and what it wrote."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rocequiv._base.files import digest, read_json
from rocequiv.store import migrations, paths, software

FORMAT = 2
NAME = "provenance.json"
_ABOUT_RESULTS = ("files", "checksums", "digest")


def description_of(
    settings: Mapping[str, Any], inputs: list[dict[str, Any]], versions: Mapping[str, str]
) -> dict[str, Any]:
    """The part of the record that is known before the run, and that decides every result."""
    return {"rocequiv_provenance": FORMAT, "settings": settings, "inputs": inputs, "versions": versions}


def as_text(description: Mapping[str, Any], checksums: Mapping[str, str]) -> str:
    """The whole record of a run, for publishing. `checksums` are those of its results."""
    published = _without_absolute_paths(description)
    if published["rocequiv_provenance"] == FORMAT:  # `rocequiv draw` also publishes earlier records again
        published.setdefault("environment", software.installed() | software.commit())
    return _serialised(published, checksums)


def _serialised(description: Mapping[str, Any], checksums: Mapping[str, str]) -> str:
    """The record cannot list its own checksum, so its last key is a digest of the others."""
    record = {**description, "files": [*checksums, NAME], "checksums": dict(checksums)}
    return json.dumps(record | {"digest": digest(record)}, indent=1, ensure_ascii=False) + "\n"


def _without_absolute_paths(description: Mapping[str, Any]) -> dict[str, Any]:
    settings, inputs = description["settings"], description["inputs"]
    named = [path for group in paths.paths_in(settings).values() for path in group]
    shown = paths.portable([*named, *(item["path"] for item in inputs)])
    result = dict(description)
    result["settings"] = paths.with_paths(settings, shown)
    result["inputs"] = [item | {"path": shown[item["path"]]} for item in inputs]
    if "compared" in description:
        result["compared"] = list(paths.portable(description["compared"]).values())
    return result


def matches(record: Mapping[str, Any], description: Mapping[str, Any]) -> bool:
    """Whether the record is that of a run with these settings, inputs and software."""
    wanted = _without_absolute_paths(description)
    # A run under conda records more versions than the command that asks can know.
    same_software = wanted.pop("versions").items() <= record["versions"].items()
    return same_software and all(record.get(key) == value for key, value in wanted.items())


def unedited(file: Path) -> dict[str, Any]:
    """The record in this file, provided that it is exactly as a run wrote it; or else an empty map."""
    record = read_json(file)
    checksums = record.get("checksums")
    if not isinstance(checksums, dict):
        return {}
    description = {key: value for key, value in record.items() if key not in _ABOUT_RESULTS}
    return record if file.read_bytes() == _serialised(description, checksums).encode() else {}


def is_provenance(document: Any) -> bool:
    return isinstance(document, Mapping) and "rocequiv_provenance" in document


def ordered_settings(record: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that repeat a run. A record's maps are sorted, so it keeps a study's order apart."""
    settings = migrations.current_settings(record)
    for key, names in record.get("order", {}).items():
        if names:
            settings["study"][key] = {name: settings["study"][key][name] for name in names}
    return settings
