"""How a setting is defined, once, and checked. The options classes, the schema and the messages follow."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import Field, field, fields
from functools import cache
from numbers import Integral, Real
from typing import Annotated, Any, ClassVar, Literal, Self

import pydantic
from typing_extensions import TypedDict

from rocequiv._base.errors import InputError, did_you_mean

KeyPath = tuple[Any, ...]
Direction = Literal["higher", "lower"]
Count = Annotated[int, pydantic.Field(ge=1, lt=2**63)]
Share = Annotated[float, pydantic.Field(gt=0, lt=1)]
Factor = Annotated[float, pydantic.Field(gt=0)]
Text = Annotated[str, pydantic.Field(min_length=1)]
Flag = Annotated[bool, pydantic.BeforeValidator(lambda value: bool(value) if value in (0, 1) else value)]


def _as_tuple(value: Any) -> tuple[Any, ...]:
    if value is None:
        return ()
    return tuple(value) if isinstance(value, list) else (value,)


Names = Annotated[
    tuple[Text, ...], pydantic.BeforeValidator(_as_tuple, json_schema_input_type=str | list[str] | None)
]
Texts = Annotated[Names, pydantic.BeforeValidator(lambda value: plain(value, str.strip))]

RULES = pydantic.ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)
_EXPECTED = {
    "dict_type": "a map of keys to values",
    "list_type": "a list",
    "string_type": "text",
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a number",
    "bool_type": "true or false",
    "is_instance_of": "a path",
    "greater_than_equal": "at least {ge:g}",
    "less_than_equal": "at most {le:.15g}",
    "greater_than": "above {gt:g}",
    "less_than": "below {lt:g}",
    "too_short": "a list of at least {min_length}",
    "too_long": "a list of at most {max_length}",
    "string_too_short": "text that is not empty",
    "string_pattern_mismatch": "a name without spaces or special characters",
    "literal_error": "one of {expected}",
    "value_error": "{error}",
}


def setting(default: Any, description: str, **bounds: Any) -> Any:
    """A dataclass field that is a setting. Its annotation and `bounds` (pydantic's) say what it accepts."""
    how = {"default_factory" if callable(default) else "default": default}
    return field(**how, metadata={"description": description, **bounds})


def shape(name: str, settings: Iterable[Field]) -> Any:
    """The type of a map that holds any of these settings."""
    keys = {each.name: Annotated[each.type, pydantic.Field(**each.metadata)] for each in settings}
    return pydantic.with_config(RULES)(TypedDict(name, keys, total=False))  # type: ignore[operator]


class SettingError(InputError):
    """`path` holds the keys that lead to the setting."""

    path: KeyPath = ()


def plain(value: Any, text: Any = str) -> Any:
    """NumPy's numbers, tuples, sets and other maps as their plain counterparts."""
    if isinstance(value, Mapping):
        return {key: plain(item, text) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return [plain(item, text) for item in (sorted(value, key=str) if isinstance(value, set) else value)]
    if hasattr(value, "tolist"):
        return plain(value.tolist(), text)
    if isinstance(value, Real) and not isinstance(value, Integral):
        return float(value)
    return text(value) if isinstance(value, str) else value


def checked(values: Any, adapter: pydantic.TypeAdapter, section: str = "") -> Any:
    """The values in their declared types. Raises SettingError for the first that does not fit."""
    values = plain(values)
    try:
        return adapter.validate_python(values)
    except pydantic.ValidationError as refusal:
        located = [(_path(error["loc"], values), error) for error in refusal.errors()]
    # A value fails once for each type that it might have had; the deepest failure is the telling one.
    first = located[0][0]
    path = max((path for path, _ in located if path[: len(first)] == first), key=len)
    errors = [error for other, error in located if other == path]
    errors = [e for e in errors if not e["type"].endswith(("_type", "_of"))] or errors
    keys = [part for part in (section, *path) if part and isinstance(part, str)]
    name = ".".join(keys) or "the configuration"
    problem = SettingError(_message(section, name, path, errors, adapter))
    problem.path = path
    raise problem


def _path(location: KeyPath, value: Any) -> KeyPath:
    """The keys in an error's location, without the names of types that pydantic puts among them."""
    path = []
    for part in location:
        is_key = isinstance(value, dict) and part in value
        is_position = isinstance(value, list) and part in range(len(value))
        if is_key or is_position:
            path.append(part)
            value = value[part]
    return tuple(path)


def _message(section: str, name: str, path: KeyPath, errors: list[Any], adapter: pydantic.TypeAdapter) -> str:
    kind = errors[0]["type"]
    value = errors[0]["input"]
    if kind == "extra_forbidden":
        return f"unknown key {name!r}.{_hint(section, path, adapter.json_schema())}"
    if kind == "missing":
        return f"{name} needs the key {errors[0]['loc'][-1]!r}."
    wanted = (_EXPECTED.get(e["type"], "something else").format(**e.get("ctx", {})) for e in errors)
    expected = " or ".join(dict.fromkeys(wanted))
    hint = ""
    if "one of" in expected and isinstance(value, str):
        hint = did_you_mean(value, choices=expected.split("'")[1::2])
    if expected == "text" and isinstance(value, bool | int | float):
        hint = " In YAML, quote words such as 'no', 'on' and '7'."
    subject = f"each entry of {name}" if path and isinstance(path[-1], int) else name
    return f"{subject} must be {expected}, not {'null' if value is None else repr(value)[:80]}.{hint}"


def _hint(section: str, path: KeyPath, schema: Mapping[str, Any]) -> str:
    def keys(node: Mapping[str, Any], parents: KeyPath = ()) -> Iterator[KeyPath]:
        node = schema["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
        for key, child in node.get("properties", {}).items():
            yield (*parents, key)
            yield from keys(child, (*parents, key))
        for alternative in node.get("anyOf", ()):
            yield from keys(alternative, parents)
        if isinstance(entries := node.get("additionalProperties"), dict):
            yield from keys(
                entries, path[: len(parents) + 1] if path[: len(parents)] == parents else (*parents, "NAME")
            )

    known = list(keys(schema))
    key = str(path[-1])
    if tuple(key.split(".")) in known and "." in key:
        return " In a file, write its parts as nested keys."
    if elsewhere := [".".join((section, *other)).lstrip(".") for other in known if other[-1] == key]:
        return f" Did you mean {elsewhere[0]!r}?"
    siblings = [other[-1] for other in known if other[:-1] == path[:-1]]
    return did_you_mean(key, siblings) or f" The keys there are: {', '.join(siblings)}."


class Options:
    """Base of a frozen dataclass of settings. `section` is how messages name them."""

    section: ClassVar[str] = ""
    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __post_init__(self) -> None:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        for name, value in checked(values, _adapter(type(self)), self.section).items():  # type: ignore[arg-type]
            object.__setattr__(self, name, value)

    @classmethod
    def from_config(cls, config: Mapping[str, Any] | None) -> Self:
        """Build the options from their section of the configuration. None means the default."""
        return cls(**checked(given(config), _adapter(cls), cls.section))  # type: ignore[arg-type]


def given(config: Mapping[str, Any] | None, only: Any = None) -> dict[str, Any]:
    """The settings that are not None; with an options class, only its own."""
    names = [each.name for each in fields(only) if each.metadata] if only else config or {}
    return {key: value for key, value in (config or {}).items() if value is not None and key in names}


@cache
def _adapter(options: Any) -> pydantic.TypeAdapter:
    return pydantic.TypeAdapter(shape(options.__name__, fields(options)))
