"""The user's files: found, identified by content, and looked into just far enough to plan."""

import glob
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.files import digest
from rocequiv.locations import EXAMPLE_CONTEXTS, EXAMPLE_TABLE
from rocequiv.settings import Settings, merged
from rocequiv.tables.formats.opening import stored_shape
from rocequiv.tables.formats.parquet import parts_of

FILE_KEYS = ("candidates", "contexts", "corpus", "gold", "score_files")
_TABLES = ("candidates", "gold", "score_files")  # these may be folders of Parquet files
_PACKED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"PK\x03\x04")


@dataclass(frozen=True)
class InputFile:
    path: Path
    sha256: str

    @property
    def identity(self) -> list[str]:
        """All that reading depends on: not the folder or the stem, so projects can share work."""
        return [self.sha256, "".join(self.path.suffixes[-2:]).lower()]

    @property
    def token(self) -> str:
        return digest(self.identity)

    def unpacked_size(self) -> tuple[float, float]:
        """Generous estimates of its bytes and lines."""
        return _unpacked_size(self)


@cache
def _unpacked_size(given: InputFile) -> tuple[float, float]:
    if shape := stored_shape(given.path):
        rows, columns = shape
        return 8 * rows * columns, rows
    size = given.path.stat().st_size
    with given.path.open("rb") as file:
        head = file.read(1 << 20)
    if head.startswith(_PACKED):
        return 8 * size, size / 4
    return size, size * max(head.count(b"\n"), head.count(b"\r"), 1) / max(len(head), 1)


def with_absolute_paths(settings: Mapping[str, Any], base: Path) -> Settings:
    """The settings with their paths taken from `base`, and their globs expanded."""
    result = merged(settings)
    section = result.get("input", {})
    places = [(section, key) for key in FILE_KEYS]
    places.append((result.get("extract", {}), "stop_list"))
    for holder, key in places:
        value = holder.get(key)
        if value is not None and key in ("corpus", "score_files"):
            patterns = [value] if isinstance(value, str) else value
            holder[key] = [path for pattern in patterns for path in _matches(pattern, base, key)]
        elif value is not None:
            holder[key] = str(base / _expanded(value))
    return result


def without_paths(settings: Settings) -> Settings:
    """Keys identify files by their content, never by where they lie."""
    reading = {key: value for key, value in settings["input"].items() if key not in (*FILE_KEYS, "files_are")}
    return settings | {"input": reading, "extract": settings["extract"] | {"stop_list": None}}


def _expanded(path: str) -> Path:
    if "\0" in path:
        raise InputError(f"{path!r} cannot be the name of a file.")
    try:
        return Path(path).expanduser()
    except RuntimeError:  # no such user: a file whose name begins with ~
        return Path(path)


def _matches(pattern: str, base: Path, key: str) -> list[str]:
    path = _expanded(pattern)
    if not glob.has_magic(pattern) or (base / path).exists():
        return [str(base / path)]
    found = sorted(glob.glob(str(path), root_dir=base, recursive=True))  # noqa: PTH207
    if files := [str(base / name) for name in found if (base / name).is_file()]:
        return files
    raise InputError(f"input.{key}: no file matches {pattern!r} in {base}.")


class Inputs:
    """The files of a run, by the name of their setting. Paths in `settings` must be absolute."""

    def __init__(self, settings: Settings, checksum: Callable[[Path], str]) -> None:
        given = {key: settings["input"][key] for key in FILE_KEYS}
        for key in ("candidates", "contexts"):
            if given["corpus"] and given[key]:
                raise InputError(
                    f"input.corpus and input.{key} are both set, but a corpus yields its own {key}."
                )
        self.is_example = not (given["corpus"] or given["candidates"])
        if self.is_example:
            given |= {"candidates": EXAMPLE_TABLE, "contexts": given["contexts"] or EXAMPLE_CONTEXTS}
        given["stop_list"] = settings["extract"]["stop_list"] if given["corpus"] else None
        self.files: dict[str, list[InputFile]] = {}
        for role, value in given.items():
            named = value if isinstance(value, list) else [value]
            paths = [Path(path) for path in named if path]
            self.files[role] = [InputFile(path, checksum(_regular_file(path, role))) for path in paths]
        self.by_token = {file.token: file for file in self.files["corpus"]}

    def paths(self, *roles: str) -> list[str]:
        return [str(file.path) for role in roles or self.files for file in self.files[role]]

    def record(self) -> list[dict[str, Any]]:
        return [
            {"role": role, "path": str(file.path), "sha256": file.sha256}
            for role, files in self.files.items()
            for file in files
        ]

    def sources(self) -> list[str]:
        """The checksums of the table or the corpus."""
        return [file.sha256 for role in ("candidates", "corpus") for file in self.files[role]]

    def about(self) -> dict[str, Any]:
        """As the report shows them: by name, not by place."""
        files = [{"name": Path(entry.pop("path")).name} | entry for entry in self.record()]
        return {"inputs": files, "is_example": self.is_example}

    def estimated_rows(self) -> int:
        if self.files["corpus"]:
            return math.ceil(sum(file.unpacked_size()[0] for file in self.files["corpus"]) / 500)
        return math.ceil(self.files["candidates"][0].unpacked_size()[1])


def _regular_file(path: Path, role: str) -> Path:
    key = "extract.stop_list" if role == "stop_list" else f"input.{role}"
    try:
        if path.is_file() or (role in _TABLES and parts_of(path)):
            return path
        cause = "there is no such file"
        if path.exists():
            cause = "this is a folder" if path.is_dir() else "a pipe or a device cannot be read twice"
    except OSError as error:
        cause = str(error.strerror).lower()
    raise InputError(f"{path}: {cause} ({key}).")
