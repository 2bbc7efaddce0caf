"""Which settings `rocequiv draw` takes: those that change the presentation, and no number."""

import argparse
from collections.abc import Mapping
from copy import copy
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.files import checksum
from rocequiv._base.text import joined
from rocequiv.cli.arguments import given_settings
from rocequiv.settings import Settings, from_preset, merged, resolve
from rocequiv.settings.definitions import SECTIONS
from rocequiv.store import migrations, paths

_PRESENTATION = ("figures", "names", "report")
_WITHOUT_EFFECT = ("hpc", "pairs_per_job")  # these only say how jobs are run
_WHAT_MAY_CHANGE = "draw can change only names, study.reports and the settings under figures and report"


def presentation_in(settings: Mapping[str, Any]) -> Settings:
    part = {key: settings[key] for key in _PRESENTATION if key in settings}
    if "reports" in settings.get("study", {}):
        part["study"] = {"reports": settings["study"]["reports"]}
    return part


def requested_presentation(
    arguments: argparse.Namespace, record: Mapping[str, Any]
) -> tuple[Settings, list[str]]:
    """The settings of the presentation that the command gives, and messages for the user.

    Any other setting must be as it was in the run, so that the run's own configuration file can be given.
    """
    without_presets = copy(arguments)
    without_presets.preset = []
    if refused := _changed_keys(given_settings(without_presets), record):
        raise InputError(
            f"Another value of {joined(refused)} would change the numbers, and so needs a new run. "
            f"The command {_WHAT_MAY_CHANGE}."
        )
    messages = []
    for name in arguments.preset:
        preset = from_preset(name)
        ignored = _changed_keys(preset, record)
        if not presentation_in(preset).keys() & _PRESENTATION:
            raise InputError(f"The preset {name} needs a new run. The command {_WHAT_MAY_CHANGE}.")
        if ignored:
            messages.append(f"The preset {name} is used without {joined(ignored)}, which needs a new run.")
    return presentation_in(given_settings(arguments)), messages


def _changed_keys(given: Settings, record: Mapping[str, Any]) -> list[str]:
    """The dotted keys in which the given settings differ from the run's, apart from the presentation."""
    given = paths.with_paths(given, _checksums_of_files(given, record))
    checksums = {item["path"]: item["sha256"] for item in record["inputs"]}
    # For a run of an earlier release, a value may be given as it was written then, or as it is today.
    as_written, as_today = (
        _differences(paths.with_paths(recorded, checksums), given)
        for recorded in (record["settings"], migrations.current_settings(record))
    )
    return sorted(as_written & as_today)


def _checksums_of_files(given: Settings, record: Mapping[str, Any]) -> dict[str, str]:
    """An input is known by its content. If it is not here, as with a co-author, its name is enough."""
    by_name = {Path(item["path"]).name: item["sha256"] for item in record["inputs"]}
    named = (path for files in paths.paths_in(given).values() for path in files)
    return {
        path: checksum(path) if Path(path).is_file() else by_name.get(Path(path).name, path) for path in named
    }


def _differences(recorded: Settings, given: Settings) -> set[str]:
    before = resolve(recorded)
    after = resolve(merged(recorded, given))
    keys = set()
    for name in before.keys() - {*_PRESENTATION, *_WITHOUT_EFFECT}:
        if name in SECTIONS:
            keys |= {f"{name}.{key}" for key, value in after[name].items() if value != before[name].get(key)}
        elif after[name] != before[name]:
            keys.add(name)
    return keys - {"study.reports"}
