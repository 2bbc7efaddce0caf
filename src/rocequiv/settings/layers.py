"""Where settings come from, and how a later source overrides an earlier one."""

from collections.abc import Mapping
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.files import read_json
from rocequiv._base.options import KeyPath, SettingError, checked, plain
from rocequiv.locations import DEFAULTS, PRESETS
from rocequiv.settings.definitions import SECTIONS, configuration, defined_defaults
from rocequiv.settings.parsing import MAX_BYTES, MAX_DEPTH, parse
from rocequiv.settings.recorded import Record
from rocequiv.store.provenance import is_provenance

Settings = dict[str, Any]


def from_file(path: Path, overridden: Mapping[str, Any] | None = None) -> Settings:
    """The settings in a YAML or JSON file, or those that a provenance.json records.

    A record is refused if one of its inputs has changed. `overridden` holds the settings that will be laid
    over it, and may give an input's new place.
    """
    settings, record = read_configuration(path)
    if record:
        record.require_same_inputs(merged(settings, overridden or {}))
    return settings


def read_configuration(path: Path) -> tuple[Settings, Record | None]:
    """The file's settings. If it is a provenance.json, also the record, whose inputs are still unchecked."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read the configuration: {error.strerror}.") from None
    # A large study's record lists more files than a configuration may hold values.
    document = read_json(path) if path.suffix == ".json" else {}
    lines: dict[KeyPath, int] = {}
    if not is_provenance(document):
        document, lines = parse(content, str(path))
    if is_provenance(document):
        record = Record(document, path)
        return _checked(record.settings, str(path)), record
    return _checked(document, str(path), lines), None


def from_preset(name: str) -> Settings:
    """The settings of a preset, such as "paper"."""
    presets = {path.stem: path for path in sorted(PRESETS.glob("*.yaml"))}
    if name not in presets:
        raise InputError(
            f"Unknown preset {name!r}; there is: {', '.join(presets)}.{did_you_mean(name, presets)}"
        )
    return from_file(presets[name])


def from_assignment(assignment: str) -> Settings:
    """The settings in `dotted.key=YAML`."""
    source = f"--set {assignment[:80]}"
    key, equals, text = assignment.partition("=")
    if not equals or key.count(".") > MAX_DEPTH:
        raise InputError(f"{source}: expected KEY=VALUE, such as alpha=0.01.")
    key = key.strip()
    return at_key(key, typed_value(text, source, key=key), source)


def typed_value(text: str, source: str, key: str = "") -> Any:
    """The value that was typed for a dotted key. It is YAML, but *.conllu, >=10 and #N/A stay text."""
    if text.startswith(("*", ">", "#")):
        return text
    return parse(text, source, parents=(key,))[0]


def at_key(dotted: str, value: Any, source: str) -> Settings:
    """The checked settings that give one key this value."""
    for part in reversed(dotted.split(".")):
        value = {part: value}
    return _checked(value, source)


def _checked(settings: Any, source: str, lines: Mapping[KeyPath, int] | None = None) -> Settings:
    """The settings as given, provided that each is known and fits."""
    settings = {} if settings is None else settings
    if isinstance(settings, dict):  # a section whose keys are all commented out reads as null
        maps = (*SECTIONS, "formulas", "names")
        settings = {key: value for key, value in settings.items() if value is not None or key not in maps}
    try:
        _require_text_keys(settings)
        checked(settings, configuration())
    except SettingError as error:
        line = (lines or {}).get(error.path)
        place = f"{source}, line {line}" if line else source
        raise InputError(f"{place}: {error}") from None
    return settings


def _require_text_keys(value: Any, parent: str = "") -> None:
    for key, child in value.items() if isinstance(value, dict) else ():
        if not isinstance(key, str):
            raise SettingError(
                f"the key {key!r} in {parent or 'the configuration'} must be text; put it in quotes."
            )
        _require_text_keys(child, f"{parent}.{key}".lstrip("."))


def merged(base: Mapping[str, Any], *overrides: Mapping[str, Any]) -> Settings:
    """Maps merge key by key; any other value replaces the earlier one."""
    result = deepcopy(dict(base))
    for override in overrides:
        for key, value in override.items():
            both_maps = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
            result[key] = merged(result[key], value) if both_maps else deepcopy(value)
    return result


@cache
def _defaults() -> Settings:
    return merged(defined_defaults(), from_file(DEFAULTS))  # in a clone, users edit that file


def defaults() -> Settings:
    """Every setting with its default."""
    return deepcopy(_defaults())


def resolve(overrides: Mapping[str, Any]) -> Settings:
    """Check a user's settings and lay them over the defaults."""
    given = dict(overrides)
    if is_provenance(overrides):
        record = Record(overrides)
        given = record.settings
        record.require_same_inputs(given)
    settings = merged(_defaults(), _checked(given, "configuration"))
    settings.pop("pathvars", None)
    return plain(checked(settings, configuration()))
