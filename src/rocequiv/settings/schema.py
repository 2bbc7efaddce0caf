"""Checking settings against the JSON Schema, with one message in plain words."""

import math
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError, validators

from rocequiv.errors import InputError, did_you_mean
from rocequiv.locations import SCHEMA
from rocequiv.settings.parsing import KeyPath

_TYPES = {
    "object": "a map of keys to values",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "null",
}
_EXPECTED = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "above {}",
    "exclusiveMaximum": "below {}",
    "minItems": "a list of at least {}",
    "maxItems": "a list of at most {}",
    "minLength": "text that is not empty",
    "uniqueItems": "a list without repeats",
    "pattern": "a name without spaces or special characters",
    "required": "a map with the keys {}",
}


@cache
def schema() -> dict[str, Any]:
    return yaml.load(SCHEMA.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def _validator() -> Any:
    # By default 64.0 would pass as a whole number, and NaN would pass every bound.
    checker = Draft202012Validator.TYPE_CHECKER.redefine_many(
        {
            "integer": lambda _, value: type(value) is int,
            "number": lambda _, value: type(value) is int or (type(value) is float and math.isfinite(value)),
        }
    )
    return validators.extend(Draft202012Validator, type_checker=checker)(schema())


def check(settings: Any, source: str, lines: Mapping[KeyPath, int] | None = None) -> None:
    """Raise InputError for the first setting that the schema refuses."""
    problem = next(_keys_that_are_not_text(settings), None)
    if problem is None and (error := next(_validator().iter_errors(settings), None)):
        problem = _describe(error)
    if problem:
        path, text = problem
        line = (lines or {}).get(path)
        raise InputError(f"{source}{f', line {line}' if line else ''}: {text}")


def _keys_that_are_not_text(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    for key, child in value.items() if isinstance(value, dict) else ():
        if not isinstance(key, str):
            yield path, f"the key {key!r} in {_dotted(path)} must be text; put it in quotes."
        yield from _keys_that_are_not_text(child, (*path, key))


def _dotted(path: KeyPath) -> str:
    return ".".join(part for part in path if isinstance(part, str)) or "the configuration"


def _all_keys(node: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, child in node.get("properties", {}).items():
        yield prefix + key
        yield from _all_keys(child, f"{prefix}{key}.")


def _describe(error: ValidationError) -> tuple[KeyPath, str]:
    path = tuple(error.absolute_path)
    value: Any = error.instance
    rule: Any = error.validator_value
    if error.validator == "additionalProperties":
        known = error.schema["properties"]  # type: ignore[index]
        key = next(key for key in value if key not in known)
        elsewhere = [name for name in _all_keys(schema()) if key in (name, name.rpartition(".")[2])]
        hint = f" Did you mean {elsewhere[0]!r}?" if elsewhere else did_you_mean(key, known)
        if key in elsewhere and "." in key:
            hint = " In a file, write its parts as nested keys."
        choices = f" The keys there are: {', '.join(known)}."
        return (*path, key), f"unknown key {_dotted((*path, key))!r}.{hint or choices}"
    hint = ""
    if error.validator == "type":
        expected = " or ".join(_TYPES[name] for name in ([rule] if isinstance(rule, str) else rule))
    elif error.validator == "enum":
        expected = "one of " + ", ".join("null" if choice is None else repr(choice) for choice in rule)
        hint = did_you_mean(str(value), filter(None, rule))
    else:
        expected = _EXPECTED[str(error.validator)].format(rule)
    subject = f"each entry of {_dotted(path)}" if path and isinstance(path[-1], int) else _dotted(path)
    shown = "null" if value is None else repr(value)
    return path, f"{subject} must be {expected}, not {shown[:80]}.{hint}"
