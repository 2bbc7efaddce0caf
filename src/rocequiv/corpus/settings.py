"""Checking one section of the configuration, for callers who come without the workflow's schema."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from numbers import Integral, Real
from typing import Any, ClassVar, NoReturn, Self

from rocequiv.errors import InputError, did_you_mean


class Settings:
    """Base of a frozen dataclass whose fields are the keys of one configuration section."""

    section: ClassVar[str]
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @classmethod
    def from_config(cls, config: Mapping[str, Any] | None) -> Self:
        """Build the settings from their section of the configuration. None means the default."""
        known = [field.name for field in fields(cls)]
        for key in config or {}:
            if key not in known:
                raise InputError(f"{cls.section}.{key} is not a setting.{did_you_mean(str(key), known)}")
        return cls(**{key: value for key, value in (config or {}).items() if value is not None})

    def _refuse(self, key: str, wanted: str) -> NoReturn:
        raise InputError(f"{self.section}.{key} must be {wanted}, not {getattr(self, key)!r}.")

    def _check_choice(self, key: str, choices: Sequence[str | bool | None]) -> None:
        if getattr(self, key) not in choices:
            self._refuse(key, "one of " + ", ".join(str(c).lower() for c in choices if c is not None))

    def _check_whole(self, key: str, least: int, most: int | None = None) -> None:
        value = getattr(self, key)
        whole = isinstance(value, Integral) and not isinstance(value, bool)
        if not whole or int(value) < least or (most is not None and int(value) > most):
            self._refuse(key, f"a whole number from {least}" + (f" to {most}" if most else " up"))
        object.__setattr__(self, key, int(value))

    def _check_share(self, key: str) -> None:
        value = getattr(self, key)
        if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
            self._refuse(key, "a number from 0 to 1")
        object.__setattr__(self, key, float(value))

    def _check_texts(self, key: str) -> None:
        """Store a text or a list of texts as a tuple."""
        value = getattr(self, key)
        value = (value,) if isinstance(value, str) else sorted(value) if isinstance(value, set) else value
        if not isinstance(value, list | tuple) or not all(isinstance(v, str) and v.strip() for v in value):
            self._refuse(key, "a list of texts (in YAML, quote words such as 'no', 'on' and '7')")
        object.__setattr__(self, key, tuple(v.strip() for v in value))
