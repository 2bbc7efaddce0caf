"""What differs between the records of two runs: inputs, settings and software."""

import json
from collections.abc import Mapping
from typing import Any

from rocequiv._base.maps import flattened
from rocequiv._base.text import listing
from rocequiv.settings import defaults, merged
from rocequiv.store import migrations, paths

# These change how a run is carried out, and never its results.
_WITHOUT_EFFECT = ("pairs_per_job", "hpc")


def causes(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    """One line for each of the three."""
    found = {
        "Inputs": _inputs(one, other),
        "Settings": _differing(_settings(one), _settings(other)),
        "Software": _differing(_software(one, other), _software(other, one)),
    }
    return [
        f"{kind}: {listing(items, 6)}." if items else f"{kind}: the same." for kind, items in found.items()
    ]


def _inputs(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    """Files are known by their content, so one that has only moved is the same."""
    first, second = (
        {(item["role"], item["sha256"]): item["path"] for item in record["inputs"]} for record in (one, other)
    )
    found = []
    for role in sorted({role for role, _ in first.keys() ^ second.keys()}):
        only_first = [path for key, path in first.items() if key[0] == role and key not in second]
        only_second = [path for key, path in second.items() if key[0] == role and key not in first]
        files = f"{listing(only_first, 2) or 'none'} against {listing(only_second, 2) or 'none'}"
        found.append(f"the {role} differ in content ({files})")
    return found


def _settings(record: Mapping[str, Any]) -> dict[str, Any]:
    settings = merged(defaults(), migrations.current_settings(record))
    files = [path for group in paths.paths_in(settings).values() for path in group]
    settings = paths.with_paths(settings, dict.fromkeys(files, "a file"))
    return dict(flattened({key: value for key, value in settings.items() if key not in _WITHOUT_EFFECT}))


def _software(record: Mapping[str, Any], other: Mapping[str, Any]) -> dict[str, Any]:
    """The software that computed the results, as far as both records know it."""
    own, theirs = _all_software(record), _all_software(other)
    return {name: version for name, version in own.items() if name in theirs}


def _all_software(record: Mapping[str, Any]) -> dict[str, Any]:
    environment = record.get("job_environment") or record.get("environment") or {}
    found = dict(record["versions"])
    found["rocequiv's code"] = str(found.pop("source", ""))[:8]
    found |= {key: environment[key] for key in ("python", "platform", "linear_algebra") if key in environment}
    found["python"] = found["python"].removeprefix("CPython ")
    return found | environment.get("packages", {})


def _differing(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    def shown(value: Any) -> str:
        return (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))[:60]

    return [
        f"{key} ({shown(one.get(key))} against {shown(other.get(key))})"
        for key in {**one, **other}
        if one.get(key) != other.get(key)
    ]
