"""Writing files so that an interruption never leaves half of one, and knowing them by their content."""

import hashlib
import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError

PARTIAL_SUFFIX = ".partial"


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, which takes its place only if the block succeeds."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: str | Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_bytes(text.encode())


def read_json(path: Path) -> dict[str, Any]:
    """A map that a run stored, or an empty one if it is absent or damaged."""
    with suppress(OSError, ValueError, RecursionError):
        if isinstance(content := json.loads(path.read_bytes()), dict):
            return content
    return {}


def checksum(path: str | Path) -> str:
    """The file's SHA-256. For a table that is a folder of parts, that of their names and checksums."""
    try:
        if Path(path).is_dir():
            parts = [[name, checksum(Path(path, name))] for name in files_in(Path(path))]
            return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: cannot read the file: {error.strerror}.") from None


def files_in(folder: Path) -> list[str]:
    """The files below a folder, without hidden ones and markers such as _SUCCESS."""
    names = [file.relative_to(folder) for file in folder.rglob("*") if file.is_file()]
    return sorted(name.as_posix() for name in names if not name.name.startswith((".", "_")))


def digest(value: Any) -> str:
    """A short name for plain data."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def write_json(path: str | Path, document: Any) -> None:
    write_text(path, json.dumps(document, indent=1, ensure_ascii=False) + "\n")
